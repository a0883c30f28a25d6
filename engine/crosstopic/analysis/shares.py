"""How much each corpus uses each topic, with intervals that treat its units as a sample."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from crosstopic.analysis.chance import Chance
from crosstopic.analysis.labels import is_background, key_terms, topic_labels
from crosstopic.analysis.time.timeline import Timeline, timeline
from crosstopic.data.periods import Period, Periods, checked_period
from crosstopic.errors import InputError
from crosstopic.models.evidence import cells_of, few_units, per_fit, topic_usage
from crosstopic.models.sizes import column_blocks
from crosstopic.stats.shares import share_intervals
from crosstopic.stats.units import Cells, membership

if TYPE_CHECKING:
    from crosstopic.models.mtm.model import MTM


def topic_shares(model: "MTM", period: Period | None = None) -> pd.DataFrame:
    """How much of each corpus's words each topic takes.

    Parameters
    ----------
    period : {"day", "week", "month", "quarter", "year"} or int, optional
        Gives a row for each period in which a corpus has documents. An int is a number of years.

    Returns
    -------
    DataFrame
        topic, corpus, share, low, high, words, documents, thin, units. `documents` and `units` count those that use
        the topic. `thin` marks a corpus with too few of either to trust any share. With a period they count all of
        that period, and `step` numbers the periods so that neighbours differ by 1.
    """
    if period is not None:
        return _shares_by_period(model, checked_period(period)).copy()
    cells, usage = cells_of(model), topic_usage(model)
    columns = dict(zip(["share", "low", "high"], corpus_shares(model), strict=True))
    columns["words"] = (membership(cells.group, cells.n_groups) @ cells.members @ usage.words).round().astype(int)
    columns |= {"documents": usage.documents, "thin": np.broadcast_to(few_units(model)[:, None], usage.units.shape)}
    columns["units"] = usage.units
    rows = pd.MultiIndex.from_product([range(usage.words.shape[1]), model.corpora_], names=["topic", "corpus"])
    return pd.DataFrame({name: values.T.ravel() for name, values in columns.items()}, index=rows).reset_index()


@per_fit
def corpus_shares(model: "MTM") -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """(corpora, topics) each share, with its low and high end."""
    return shares_in(model, cells_of(model))


def shares_in(model: "MTM", cells: Cells) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    blocks = column_blocks(topic_usage(model).words, len(cells.group))
    parts = [share_intervals(cells.members @ block, cells.lengths, cells.group, cells.n_groups) for block in blocks]
    share, low, high = (np.hstack(values) for values in zip(*parts, strict=True))
    return share, low, high


@per_fit
def _shares_by_period(model: "MTM", period: Period) -> pd.DataFrame:
    return _shares_along(model, timeline(model, period))


def _shares_along(model: "MTM", line: Timeline) -> pd.DataFrame:
    values = dict(zip(["share", "low", "high"], shares_in(model, line.cells), strict=True))
    n_points, n_topics = values["share"].shape
    topic, point = np.divmod(np.arange(n_topics * n_points), n_points)
    points = line.points.iloc[point].reset_index(drop=True)
    table = points[["corpus", "period"]].assign(**{name: column.T.ravel() for name, column in values.items()})
    table.insert(0, "topic", topic)
    return table.join(points.iloc[:, 2:])


def has_years(model: "MTM") -> bool:
    """Whether the documents come from more than one known year."""
    return _years(model).nunique() > 1


@per_fit
def _years(model: "MTM") -> pd.Series:
    documents = model.counts_.documents
    years = documents["year"] if "year" in documents else pd.Series(np.nan, index=documents.index)
    return pd.to_numeric(years, errors="coerce").astype(float).round()


@per_fit
def _shares_by_year(model: "MTM") -> pd.DataFrame:
    years = _years(model).to_numpy()
    return _shares_along(model, Timeline.of(model.counts_, Periods.from_steps("year", years, np.isfinite(years))))


def shares_over_time(model: "MTM", topic: int) -> pd.DataFrame:
    """A row per corpus and year: corpus, year, share, low, high, documents (all of that year), thin."""
    model._check_topic(topic)
    if not has_years(model):
        raise InputError("The documents do not span several years. Add a column named year to see shares over time.")
    table = _shares_by_year(model).query("topic == @topic").rename(columns={"step": "year"})
    return table[["corpus", "year", "share", "low", "high", "documents", "thin"]].reset_index(drop=True)


def topic_summary(model: "MTM", labels: Sequence[str] | None = None, chance: Chance | None = None) -> pd.DataFrame:
    """A row per topic: topic, label, share (of all words), background, terms, and with `chance` its stability."""
    words = topic_usage(model).words.sum(axis=0)
    topics = range(len(words))
    frame = pd.DataFrame(
        {
            "topic": topics,
            "label": labels or topic_labels(model),
            "share": words / words.sum(),
            "background": [is_background(model, topic) for topic in topics],
            "terms": [", ".join(terms) for terms in key_terms(model, 10)],
        }
    )
    return frame if chance is None else frame.assign(stability=chance.stability)

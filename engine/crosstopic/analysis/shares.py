"""How much each corpus uses each topic, with intervals that treat its units as a sample."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from crosstopic.analysis.chance import Chance
from crosstopic.analysis.labels import is_background, key_terms, topic_labels
from crosstopic.errors import InputError
from crosstopic.models.evidence import THIN_DOCUMENTS, cells_of, few_units, per_fit, topic_usage
from crosstopic.stats.shares import share_intervals
from crosstopic.stats.units import MIN_UNITS, Cells, make_cells, membership

if TYPE_CHECKING:
    from crosstopic.models.mtm.model import MTM


def topic_shares(model: "MTM") -> pd.DataFrame:
    """How much of each corpus's words each topic takes.

    Returns
    -------
    DataFrame
        topic, corpus, share, low, high, words, documents, thin, units. `documents` and `units` count those that use
        the topic. `thin` marks a corpus with too few of either to trust any share.
    """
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
    return share_intervals(cells.members @ topic_usage(model).words, cells.lengths, cells.group, cells.n_groups)


def has_years(model: "MTM") -> bool:
    """Whether the documents come from more than one known year."""
    return _years(model).nunique() > 1


@per_fit
def _years(model: "MTM") -> pd.Series:
    documents = model.counts_.documents
    years = documents["year"] if "year" in documents else pd.Series(np.nan, index=documents.index)
    return pd.to_numeric(years, errors="coerce").astype(float).round()


def shares_over_time(model: "MTM", topic: int) -> pd.DataFrame:
    """A row per corpus and year: corpus, year, share, low, high, documents (all of that year), thin."""
    model._check_topic(topic)
    if not has_years(model):
        raise InputError("The documents do not span several years. Add a column named year to see shares over time.")
    counts, years = model.counts_, _years(model).to_numpy()
    dated = np.isfinite(years) & (counts.lengths > 0)
    distinct, year_index = np.unique(years[dated], return_inverse=True)
    places, groups = np.unique(counts.corpus_index[dated] * len(distinct) + year_index, return_inverse=True)
    group = np.full(len(years), -1)
    group[dated] = groups
    cells = make_cells(counts.unit_index, group, counts.lengths, len(places))
    share, low, high = (values[:, topic] for values in shares_in(model, cells))
    documents, units = np.bincount(groups), np.bincount(cells.group)
    names = {"corpus": np.take(model.corpora_, places // len(distinct)), "year": distinct[places % len(distinct)]}
    frame = pd.DataFrame(names | {"share": share, "low": low, "high": high, "documents": documents})
    return frame.astype({"year": int}).assign(thin=(documents < THIN_DOCUMENTS) | (units < MIN_UNITS))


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

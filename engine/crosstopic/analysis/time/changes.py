"""What rose and fell: the last third of each corpus's time against its first."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from crosstopic.analysis.time.timeline import Timeline, timeline
from crosstopic.data.periods import Period, checked_period
from crosstopic.models.evidence import per_fit, topic_usage
from crosstopic.models.sizes import column_blocks
from crosstopic.stats.changes import beyond_chance, late_minus_early, period_weights, thirds
from crosstopic.stats.regression import Estimates
from crosstopic.stats.units import MIN_UNITS

if TYPE_CHECKING:
    from crosstopic.models.mtm.model import MTM

_COLUMNS = ["topic", "corpus", "early", "late", "change", "low", "high", "p"]


def topic_changes(model: "MTM", period: Period = "year") -> pd.DataFrame:
    """How each topic's share changed in each corpus, from the first third of the corpus's periods to the last.

    Returns
    -------
    DataFrame
        topic, corpus, early, late (the periods compared), change, low, high, significant. The corpus is missing on
        the row that pools the changes within all corpora. One with too few units, or a single period, has no row.
    """
    return _topic_changes(model, checked_period(period)).copy()


@per_fit
def _topic_changes(model: "MTM", period: Period) -> pd.DataFrame:
    return changes(timeline(model, period), topic_usage(model).words)


def changes(line: Timeline, counts: np.ndarray) -> pd.DataFrame:
    """`topic_changes` of any (documents, columns) counts."""
    cells, side = line.cells, _sides(line)[line.cells.group]
    corpus, place = line.corpus[cells.group], line.place[cells.group]
    per_word, sizes = cells.members.multiply(1 / cells.lengths[:, None]).tocsr(), cells.weight * cells.lengths

    def test(name: str | None, chosen: np.ndarray) -> pd.DataFrame:
        rows = np.flatnonzero(chosen & (side != 0))
        own, design = per_word[rows], (sizes[rows], side[rows] > 0, cells.unit[rows], corpus[rows])
        found = Estimates.joined([late_minus_early(own @ block, *design) for block in column_blocks(counts, len(rows))])
        spans = ["" if name is None else line.span(place[chosen & (side == end)]) for end in (-1, 1)]
        values = [range(counts.shape[1]), name, *spans, found.value, *found.interval, found.p_value]
        return pd.DataFrame(dict(zip(_COLUMNS, values, strict=True)))

    parts = [test(line.corpora[own], corpus == own) for own in np.unique(corpus[side != 0])]
    if not parts:
        return pd.DataFrame(columns=_COLUMNS[:-1]).astype({"topic": int, "change": float}).assign(significant=False)
    table = pd.concat([test(None, side != 0), *parts], ignore_index=True).astype({"corpus": "str"})
    table["significant"] = beyond_chance(table.pop("p").to_numpy())
    return table.sort_values("topic", kind="stable", ignore_index=True)


def _sides(line: Timeline) -> np.ndarray:
    """(points,) −1 for early and 1 for late. 0 is between them, or in a corpus that cannot be tested."""
    side, units = np.zeros(len(line.corpus), int), line.points["units"].to_numpy()
    for own in np.unique(line.corpus):
        if len(points := np.flatnonzero(line.corpus == own)) > 1:
            third = thirds(period_weights(units[points]))
            witnesses = (line.cells.unit[np.isin(line.cells.group, points[third == end])] for end in (-1, 1))
            side[points] = third * all(len(np.unique(some)) >= MIN_UNITS for some in witnesses)
    return side


def by_size_of_change(model: "MTM", period: Period, topics: Iterable[int]) -> list[int]:
    """The topics, first the one that changed most within the corpora."""
    size = topic_changes(model, period).groupby("topic")["change"].first().abs()
    return sorted(topics, key=lambda topic: -size.get(topic, 0))


def rising_topics(model: "MTM", period: Period) -> list[int]:
    """Those that surely rose in some corpus, the steepest first."""
    rises = topic_changes(model, period).dropna(subset="corpus").query("significant and change > 0")
    return rises.groupby("topic")["change"].sum().sort_values(ascending=False).index.tolist()

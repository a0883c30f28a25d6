"""When each corpus took up a topic or a phrase, and which was surely before which."""

from functools import cache
from itertools import permutations
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from crosstopic.analysis.time.changes import changes, topic_changes
from crosstopic.analysis.time.phrases import occurrences
from crosstopic.analysis.time.timeline import Timeline, timeline
from crosstopic.data.periods import Period, checked_period, period_name
from crosstopic.models.evidence import per_fit, topic_usage
from crosstopic.stats.changes import half_way

if TYPE_CHECKING:
    from crosstopic.models.mtm.model import MTM

_LEAST_PERIODS = 3
_LEAST_LEAD = 0.5  # periods. A smaller one can come from the shape of the curve
_LEAST_RISE = 1 / 3  # of the follower's. A corpus that barely took it up was not first
_COLUMNS = ["corpus", "period", "step", "low", "high", "before", "entered"]


def first_movers(model: "MTM", subject: int | str, period: Period = "year") -> pd.DataFrame:
    """When each corpus in which a topic, or a word or phrase, surely rose was half-way up. The earliest comes first.

    Returns
    -------
    DataFrame
        corpus, period, step, low, high, before, entered_late. The three numbers count periods: by year, they are years.
        `before` lists the corpora that it was surely ahead of, also on the periods that both cover. `entered_late`
        marks a corpus that has no documents from before the earliest rise.
    """
    if not isinstance(subject, str):
        model._check_topic(subject)
    return _first_movers(model, subject, checked_period(period)).copy()


@per_fit
def _first_movers(model: "MTM", subject: int | str, period: Period) -> pd.DataFrame:
    line = timeline(model, period)
    if isinstance(subject, str):
        counts = occurrences(model, subject)
        tested = changes(line, counts[:, None])
    else:
        counts, tested = topic_usage(model).words[:, subject], topic_changes(model, period).query("topic == @subject")
    risen = tested.query("significant and change > 0").dropna(subset="corpus")
    return _taken_up(line, counts, {line.corpora.index(row.corpus): row.change for row in risen.itertuples()})


def _taken_up(line: Timeline, counts: np.ndarray, risen: dict[int, float]) -> pd.DataFrame:
    """risen: how far it rose in each corpus, by the corpus's place."""
    cells, period = line.cells, line.periods.period
    corpus, step = line.corpus[cells.group], line.periods.steps[line.place[cells.group]]
    found, sizes = cells.weighted_sums(counts), cells.weight * cells.lengths
    cells_of = {own: np.flatnonzero(corpus == own) for own in risen}
    spans = {own: (step[rows].min(), step[rows].max()) for own, rows in cells_of.items()}

    @cache
    def when(own: int, first: int, last: int) -> tuple[float, float, float] | None:
        rows = cells_of[own][(first <= step[cells_of[own]]) & (step[cells_of[own]] <= last)]
        if len(np.unique(step[rows])) < _LEAST_PERIODS:
            return None
        return half_way(found[rows], sizes[rows], step[rows], cells.unit[rows])

    def is_ahead(one: tuple[float, ...] | None, other: tuple[float, ...] | None) -> bool:
        return bool(one and other and one[2] < other[1] and other[0] - one[0] >= _LEAST_LEAD)

    def leads(one: int, other: int) -> bool:
        # A corpus that enters in the middle of a rise would otherwise seem to take it up late.
        shared = max(spans[one][0], spans[other][0]), min(spans[one][1], spans[other][1])
        overall = is_ahead(when(one, *spans[one]), when(other, *spans[other]))
        return (
            overall and risen[one] >= _LEAST_RISE * risen[other] and is_ahead(when(one, *shared), when(other, *shared))
        )

    ahead, rows = [pair for pair in permutations(risen, 2) if leads(*pair)], []
    for own in risen:
        if times := when(own, *spans[own]):
            later = [line.corpora[other] for one, other in ahead if one == own]
            rows.append([line.corpora[own], period_name(round(times[0]), period), *times, later, spans[own][0]])
    table = pd.DataFrame(rows, columns=_COLUMNS).sort_values("step", ignore_index=True)
    return table.assign(entered_late=table.pop("entered") > table["step"].min())


def describe_order(movers: pd.DataFrame) -> str:
    if len(movers) < 2:
        return f"It surely rose in {'only one' if len(movers) else 'no'} corpus with three periods or more."
    leads = [f"{row.corpus} took it up before {', '.join(row.before)}." for row in movers.itertuples() if row.before]
    return " ".join(leads[:3]) or "The data do not tell which corpus was first."

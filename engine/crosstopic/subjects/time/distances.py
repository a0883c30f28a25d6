"""The distance between corpora in each period, all on one scale."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd
from scipy import special

from crosstopic.data.periods import Period, checked_period
from crosstopic.errors import SettingError
from crosstopic.models.comparison import rates_of, whole_rates
from crosstopic.models.evidence import THIN_WORDS
from crosstopic.models.mtm.model import MTM
from crosstopic.runtime.memo import remembered
from crosstopic.runtime.threads import threads
from crosstopic.stats.changes import period_weights
from crosstopic.stats.distances import Distances, Rates, mean_over_topics, measure
from crosstopic.stats.shuffles import discoveries
from crosstopic.stats.units import Cells
from crosstopic.subjects.time.timeline import MOST_PERIODS, Timeline, compared_timeline

MOST_ROWS = 20_000  # pairs of corpora times periods

_MEASURED = {"one": int, "other": int, "distance": float, "error": float, "freedom": float, "thin": bool}
_SHOWN = ["first", "second", "period", "distance", "low", "high", "significant", "thin", "step"]


def distances_by_period(model: MTM, topic: int | None, kind: str, period: Period) -> pd.DataFrame:
    """`corpus_distances` with a period."""
    return series(model, topic, kind, checked_period(period))[_SHOWN]


def series(model: MTM, topic: int | None, kind: str, period: Period) -> pd.DataFrame:
    """With error, freedom, weight, and as `one` and `other` the two points of the timeline."""
    return _tables(model, kind, period, kind == "wording" or topic is not None)[-1 if topic is None else topic]


def can_compare(model: MTM, period: Period) -> bool:
    """Whether any period has two corpora to compare, and there are not too many."""
    return _n_rows(compared_timeline(model, period)) > 0 and not is_too_large(model, period)


def is_too_large(model: MTM, period: Period) -> bool:
    line = compared_timeline(model, period)
    return _n_rows(line) > MOST_ROWS or len(line.periods.steps) > MOST_PERIODS


def _n_rows(line: Timeline) -> int:
    present = np.bincount(line.place[line.points["units"] > 1])
    return int(present @ (present - 1)) // 2


@remembered
def _tables(model: MTM, kind: str, period: Period, by_topic: bool) -> list[pd.DataFrame]:
    line = compared_timeline(model, period)
    if _n_rows(line) and not can_compare(model, period):
        raise SettingError(
            f"Distances can be measured in {MOST_PERIODS:,} periods, and for {MOST_ROWS:,} pairs and periods. "
            "Choose a longer period, or merge some corpora."
        )
    # Terms keep one weight through all periods, so that the distances of two periods can be compared.
    rates = rates_of(model, kind, line.cells) if by_topic else [partial(whole_rates, model, kind, line.cells)]
    rows: list[list[np.ndarray]] = [[] for _ in range(len(rates) + (kind == "wording"))]
    periods = list(_shared_periods(line))

    def over_time(part: Rates) -> list[tuple[Distances, np.ndarray]]:
        return [
            (measure(part.take(members), cells, False), np.bincount(cells.group, part.sizes[members]))
            for _, members, cells in periods
        ]

    with threads(model.n_jobs) as run:
        measured = run(lambda make: over_time(make()), rates)
    for (points, *_), of_period in zip(periods, zip(*measured, strict=True), strict=True):
        found, words = map(list, zip(*of_period, strict=True))
        if kind == "wording":
            found.append(mean_over_topics(found[: model.n_topics]))
            words.append(np.sum(words, axis=0))
        for table, distances, size in zip(rows, found, words, strict=True):
            table.append(_pairs(points, distances, (size < THIN_WORDS) | line.points["thin"].to_numpy()[points]))
    return [_table(line, np.concatenate([np.zeros((0, len(_MEASURED))), *parts])) for parts in rows]


def _shared_periods(line: Timeline) -> Iterator[tuple[np.ndarray, np.ndarray, Cells]]:
    """For each period with corpora to compare: its points, the numbers of their cells, and those cells."""
    cells, enough = line.cells, line.points["units"].to_numpy() > 1
    for members in pd.Series(cells.group).groupby(line.place[cells.group]).indices.values():
        members = members[enough[cells.group[members]]]
        points, group = np.unique(cells.group[members], return_inverse=True)
        if len(points) > 1:
            unit = np.unique(cells.unit[members], return_inverse=True)[1]
            sizes = cells.lengths[members], cells.weight[members]
            yield points, members, Cells(cells.members[members], unit, group, *sizes, len(points))


def _pairs(points: np.ndarray, distances: Distances, thin: np.ndarray) -> np.ndarray:
    """(pairs, columns of `_MEASURED`)."""
    a, b = np.triu_indices(len(points), 1)
    values = (part[a, b] for part in (distances.value, distances.error, distances.freedom))
    rows = np.column_stack([points[a], points[b], *values, thin[a] | thin[b]])
    return rows[(distances.presence[a] > 0) & (distances.presence[b] > 0)]


def _table(line: Timeline, rows: np.ndarray) -> pd.DataFrame:
    table = pd.DataFrame(rows, columns=list(_MEASURED)).astype(_MEASURED)
    order = np.lexsort((table["one"], line.corpus[table["other"]], line.corpus[table["one"]]))
    table = table.iloc[order].reset_index(drop=True)
    one, other = (line.points.iloc[table[name]].reset_index(drop=True) for name in ("one", "other"))
    distance, half = table["distance"], special.stdtrit(table["freedom"], 0.975) * table["error"]
    p = 2 * special.stdtr(table["freedom"], -distance / table["error"].clip(1e-12))
    table = table.assign(first=one["corpus"], second=other["corpus"], period=one["period"], step=one["step"])
    table = table.assign(low=distance - half, high=distance + half)
    table["significant"] = discoveries(np.where(table["thin"], 1, p)) & (table["low"] > 0)
    table["weight"] = period_weights(np.minimum(one["units"], other["units"]))
    table.attrs["period"] = line.periods.period
    return table

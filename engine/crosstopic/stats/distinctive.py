"""Which terms a group says more or less than the others, with the unit as the witness.

If groups use a term at one rate, its occurrences split between them as all their words do. The statistic is the
deviance of that split over the term's dispersion, so that twenty occurrences in one unit weigh about as much as one.
No formula gives its distribution when units are few, so shuffles do.

An excess can also leak in from another topic that the group uses more. So the ratios that are reported are of the part
that remains with the documents' mix of topics held fixed (`mix.py`), and that part must pass a second test.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from scipy import sparse, special

from crosstopic.data.matrices import row_sums
from crosstopic.runtime.spread import has_cluster, spread
from crosstopic.runtime.threads import ThreadMap, serially
from crosstopic.stats.mix import Design, Mix, Mixes
from crosstopic.stats.shares import wilson
from crosstopic.stats.shuffles import (
    FALSE_DISCOVERY_RATE,
    Sums,
    discoveries,
    discovery_threshold,
    family_threshold,
    group_sums,
    labellings,
)
from crosstopic.stats.units import Cells, make_cells

SURE_LEVEL = 0.05 / 4
"""The chance of any false finding of one kind. There are four kinds."""

MUCH_WORK = 5_000_000  # in one labelling. Less is done before a cluster has been sent the tables
_TINY = 1e-9
_LEAST_WITNESSES = 1.5  # what the cells that say a term must be worth, in equal ones
_REMAINING_RATE = (
    0.01  # the second test's false discovery rate. It is low because noise helped its terms pass the first
)
_LEAST_SCORE = 4.0  # about two standard errors. Nothing below it is ever flagged


@dataclass(frozen=True)
class Table:
    """One topic's counts, as (documents, terms).

    sizes: (documents,) their words in the topic. None means the sums of the rows.
    tested: (groups,) those with enough of the topic to be flagged. One alone has none to be compared with.
    mixes: (documents, columns) what to hold fixed, if anything.
    terms: the columns to test, if not all.
    least_size: the sum of `sizes` that a shuffle must deal a group, for it to count where it is not `tested`.
    """

    counts: sparse.csr_matrix
    sizes: np.ndarray | None
    tested: np.ndarray
    mixes: Mixes | None = None
    terms: np.ndarray | None = None
    least_size: float = np.inf

    def totals(self) -> np.ndarray:
        return row_sums(self.counts) if self.sizes is None else self.sizes

    def work(self) -> int:
        """Of one labelling."""
        entries = self.counts.getnnz(axis=0)[slice(None) if self.terms is None else self.terms]
        return int(entries.sum()) + 30 * len(self.tested) * len(entries)


@dataclass(frozen=True)
class Contrast:
    """Each group against the others, as (groups, terms) arrays.

    log_ratio, low, high: the natural log of the ratio of their rates, with its 95% interval.
    score: the statistic, below zero for a term that is said less.
    significant: at a false discovery rate of 5% over all tables. sure: beyond all that shuffles give, as a finding is.
    """

    log_ratio: np.ndarray
    low: np.ndarray
    high: np.ndarray
    score: np.ndarray
    significant: np.ndarray
    sure: np.ndarray


def contrasts(
    tables: Sequence[Table],
    units: np.ndarray,
    groups: np.ndarray,
    lengths: np.ndarray,
    run: ThreadMap = serially,
    rate: float = FALSE_DISCOVERY_RATE,
) -> list[Contrast]:
    """Test all tables as one family. units, groups, lengths: (documents,). The group −1 is left out."""
    n_groups = len(tables[0].tested)
    designs = list(_designs(units, groups, lengths, n_groups))
    entries = sum(table.work() for table in tables) * len(designs)
    family = tables, designs, [labellings(cells.group, entries) for cells in designs]
    if has_cluster() and len(tables) > 1 and entries >= MUCH_WORK:
        found = list(spread(_tested, family, range(len(tables)), is_long=True))
    else:
        found = run(partial(_tested, family), range(len(tables)))
    estimates, scores = zip(*found, strict=True)
    return _calibrated(estimates, scores, n_groups, rate)


def _tested(family: tuple[Sequence[Table], list[Cells], list[np.ndarray]], place: int) -> tuple[np.ndarray, "_Scores"]:
    tables, designs, labels = family
    table = tables[place]
    counts = table.counts if table.terms is None else table.counts[:, table.terms]
    table = replace(table, counts=counts, sizes=table.totals(), terms=None)
    parts = [_scores(table, cells, each) for cells, each in zip(designs, labels, strict=True)]
    keep = slice(None) if len(designs) == 1 else slice(1)
    estimate, score, enough = (np.concatenate([part[at][:, keep] for part in parts], axis=1) for at in range(3))
    return estimate, _Scores.of(score, _comparable(table.tested), enough)


def _comparable(enough: np.ndarray) -> np.ndarray:
    """(…, groups) those that have enough of a table, if another has too."""
    return enough & (enough.sum(axis=-1, keepdims=True) > 1)


def _designs(units: np.ndarray, groups: np.ndarray, lengths: np.ndarray, n_groups: int) -> Iterator[Cells]:
    """One set of cells serves all groups, unless units lie in several.

    Then each group gets its own, in which a unit is one witness among the others however many of them it lies in.
    A unit on both sides makes them more alike than shuffles assume, which errs toward finding nothing.
    """
    cells = make_cells(units, groups, lengths, n_groups)
    if n_groups == 2 or not cells.crossed:
        yield cells
        return
    for group in range(n_groups):
        yield make_cells(units, np.where(groups < 0, -1, groups != group), lengths, 2)


def _scores(table: Table, cells: Cells, labels: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """(4, groups, terms) the log ratios, their ends and what remains of the statistic; (labellings, …) all of it;
    and (shuffles, groups) those that are dealt enough of the table to be compared.
    """
    counts, sizes = cells.weighted_sums(table.counts), cells.weighted_sums(table.totals())
    leaked, inflation = _leaks(table, cells, counts, sizes)
    estimates, scores, done = [], [], 0
    for sums in group_sums(counts, sizes, labels, cells.n_groups):
        real, terms = sums.real(), slice(done, done := done + sums.y.shape[2])
        even = _total(real.y) * _share(real)
        own = np.clip(real.y - leaked[:, terms], np.minimum(real.y, even), np.maximum(real.y, even))
        estimates.append(np.concatenate([*log_ratios(real, own, inflation), deviance_score(real, own) / inflation]))
        scores.append(deviance_score(sums, sums.y))
    enough = _comparable(sums.n[1:, :, 0] >= table.least_size)  # n is the same for every piece of the terms
    return np.concatenate(estimates, axis=2), np.concatenate(scores, axis=2, dtype=np.float32), enough


def _leaks(table: Table, cells: Cells, counts: sparse.csr_matrix, sizes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """(groups, terms) the occurrences that the groups' mixes account for, and (groups, 1) the noise of knowing them."""
    present = np.flatnonzero(sizes > 0)
    mix = None if table.mixes is None else Mix.of(table.mixes, table.totals(), cells).take(present)
    design = Design(sizes[present], cells.group[present], cells.n_groups, mix)
    _, slopes = design.coefficients(sparse.csr_matrix(counts)[present])
    return design.words[:, None] * design.between @ slopes, design.inflation()[:, None]


def deviance_score(sums: Sums, own: np.ndarray) -> np.ndarray:
    """own: each group's occurrences, which are `sums.y` less any leak."""
    total, share = _total(sums.y), _share(sums)
    others, more = np.maximum(total - own, 0), own > total * share
    deviance = 2 * (special.rel_entr(own, total * share) + special.rel_entr(others, total * (1 - share)))
    said, squares = np.where(more, sums.y, total - sums.y), np.where(more, sums.yy, _total(sums.yy) - sums.yy)
    several = said**2 >= _LEAST_WITNESSES * squares  # on the side that says it more
    return np.where(more, 1, -1) * several * deviance / dispersion(sums)


def dispersion(sums: Sums) -> np.ndarray:
    """How many times more a term's count varies between cells than independent words would. At least 1.

    The scatter is about each group's own rate: about the pooled rate it would swallow the very difference tested.
    """
    n = np.maximum(sums.n, _TINY)
    scatter = sums.scatter(sums.y / n) / np.maximum(1 - sums.nn / n**2, 0.05)  # fitting the rate used some of it up
    total, all_scatter, share = _total(sums.y), _total(scatter), _share(sums)
    own = scatter / np.maximum(sums.y, _TINY)
    others = np.maximum(all_scatter - scatter, 0) / np.maximum(total - sums.y, 0.01)
    # A burst in a small group drowns in the pooled figure, yet it is the smaller side that decides the test.
    return np.maximum(np.maximum(all_scatter / total, (1 - share) * own + share * others), 1.0)


def log_ratios(sums: Sums, own: np.ndarray, inflation: np.ndarray) -> list[np.ndarray]:
    """Each group's rate over that of the others, then its low and high end."""
    share, noise = _share(sums), dispersion(sums) * inflation
    # One added occurrence, split evenly by size, keeps ratios finite and draws rare terms toward no difference.
    size = _total(sums.y) / noise + 1
    fraction = (own / noise + share) / size
    freedom = np.maximum(_total(sums.cells) - sums.n.shape[1], 1)
    ends = wilson(fraction, size, special.stdtrit(freedom, 0.975))
    return [special.logit(np.clip(value, _TINY**2, 1 - 1e-15)) - special.logit(share) for value in (fraction, *ends)]


def _total(values: np.ndarray) -> np.ndarray:
    return np.maximum(values.sum(axis=1, keepdims=True), _TINY)


def _share(sums: Sums) -> np.ndarray:
    return np.clip(sums.n / _total(sums.n), _TINY, 1 - _TINY)


@dataclass(frozen=True)
class _Scores:
    """A table's real statistics, and of all labellings only those that could be flagged: size, labelling and group."""

    real: np.ndarray
    size: np.ndarray
    labelling: np.ndarray
    group: np.ndarray
    n_shuffles: int
    tested: np.ndarray

    @classmethod
    def of(cls, scores: np.ndarray, tested: np.ndarray, enough: np.ndarray) -> "_Scores":
        """enough: (shuffles, groups) those that a shuffle would have had tested.

        A small group is tested in the topics that it happens to have much of, where its statistics are large. Shuffles
        must get their own such topics too, or they would understate what chance gives.
        """
        counted = np.vstack([tested, tested | enough])
        large = np.nonzero((np.abs(scores) >= _LEAST_SCORE) & counted[:, :, None])
        return cls(scores[0].copy(), np.abs(scores[large]), large[0], large[1], len(scores) - 1, tested)


def _calibrated(
    estimates: Sequence[np.ndarray], scores: Sequence[_Scores], n_groups: int, rate: float
) -> list[Contrast]:
    size, labelling, group = (
        np.concatenate([getattr(s, name) for s in scores]) for name in ("size", "labelling", "group")
    )
    n_shuffles = scores[0].n_shuffles
    # A group of three units has far wilder statistics than one of thirty, and would set the bar for all.
    # So each is measured against what it reaches itself, about twice in a labelling.
    scale = np.array([_nth_largest(size[group == own], 2 * (n_shuffles + 1)) for own in range(n_groups)])
    size = size / scale[group]
    maxima = np.zeros(n_shuffles + 1)
    np.maximum.at(maxima, labelling, size)
    bar = discovery_threshold(size[labelling == 0], size[labelling > 0], n_shuffles, rate)
    sure_bar = family_threshold(maxima[1:], SURE_LEVEL)
    passed = [
        table.tested[:, None] & (np.abs(table.real) / scale[:, None] >= np.maximum(bar, _LEAST_SCORE / scale[:, None]))
        for table in scores
    ]
    p = [special.chdtrc(1, np.abs(estimate[3])) for estimate in estimates]
    tried = np.concatenate([values[chosen] for values, chosen in zip(p, passed, strict=True)])
    most_p = tried[discoveries(tried, _REMAINING_RATE)].max(initial=-1.0)
    results = []
    for (log_ratio, low, high, remaining), table, chosen, values in zip(estimates, scores, passed, p, strict=True):
        significant = chosen & (values <= most_p) & ((low > 0) | (high < 0))
        sure = significant & (np.abs(table.real) > sure_bar * scale[:, None])
        results.append(Contrast(log_ratio, low, high, remaining, significant, sure))
    return results


def _nth_largest(values: np.ndarray, n: int) -> float:
    return float(np.partition(values, -n)[-n]) if len(values) >= n else _LEAST_SCORE

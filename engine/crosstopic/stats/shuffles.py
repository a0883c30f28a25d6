"""What chance gives: the same statistics under shuffles of the cells' groups.

The first of all labellings is the real one, and is treated like any other. That keeps the error rates exact.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numba import njit
from scipy import sparse

FALSE_DISCOVERY_RATE = 0.05

_SUMS_AT_ONCE = 100_000  # few enough to stay in the processor's cache


def labellings(groups: np.ndarray, entries: int) -> np.ndarray:
    """(1 + shuffles, cells) the real groups, then seeded shuffles. `entries` is the work of one labelling.

    Nineteen shuffles are the fewest that can show anything at 5%. Large data get no more: their noise is well behaved.
    """
    n_shuffles = int(np.clip(6e7 // max(entries, 1), 20, 200)) // 20 * 20 - 1
    random = np.random.default_rng(0)
    return np.array([groups, *(random.permutation(groups) for _ in range(n_shuffles))], np.int32)


@dataclass(frozen=True)
class Sums:
    """Sums over the cells of each group. y is a cell's count of a term, and n all its words.

    y, yy and yn are (labellings, groups, terms); n, nn and cells are (labellings, groups, 1).
    """

    y: np.ndarray
    yy: np.ndarray
    yn: np.ndarray
    n: np.ndarray
    nn: np.ndarray
    cells: np.ndarray

    def scatter(self, rate: np.ndarray) -> np.ndarray:
        """Σ (y − rate · n)²: how far the cells lie from using each term at this rate."""
        return np.maximum(self.yy - 2 * rate * self.yn + rate**2 * self.nn, 0.0)


def group_sums(counts: sparse.csr_matrix, sizes: np.ndarray, labels: np.ndarray, n_groups: int) -> Iterator[Sums]:
    """The sums under each labelling, a few labellings at a time. counts: (cells, terms). sizes: (cells,) n."""
    arrays = counts.indptr.astype(np.int64), counts.indices.astype(np.int32), counts.data.astype(np.float64)
    step = max(_SUMS_AT_ONCE // max(n_groups * counts.shape[1], 1), 1)
    for first in range(0, len(labels), step):
        some = labels[first : first + step]
        by_term, by_group = np.zeros((len(some), n_groups, counts.shape[1], 3)), np.zeros((len(some), n_groups, 1, 3))
        _add_up(*arrays, sizes.astype(np.float64), some, by_term, by_group)
        yield Sums(*np.moveaxis(by_term, -1, 0).copy(), *np.moveaxis(by_group, -1, 0))


@njit(cache=True, nogil=True)
def _add_up(
    indptr: np.ndarray,
    terms: np.ndarray,
    counts: np.ndarray,
    sizes: np.ndarray,
    labels: np.ndarray,
    by_term: np.ndarray,
    by_group: np.ndarray,
) -> None:
    for labelling in range(len(labels)):
        for cell in range(len(sizes)):
            group, size = labels[labelling, cell], sizes[cell]
            if size > 0:
                sums, totals = by_term[labelling, group], by_group[labelling, group, 0]
                totals[0] += size
                totals[1] += size * size
                totals[2] += 1
                for entry in range(indptr[cell], indptr[cell + 1]):
                    term, count = terms[entry], counts[entry]
                    sums[term, 0] += count
                    sums[term, 1] += count * count
                    sums[term, 2] += count * size


def family_threshold(maxima: np.ndarray, level: float = 0.05) -> float:
    """What chance exceeds anywhere with this probability, given each shuffle's largest statistic (Westfall and Young).

    With too few shuffles for the level, it is the largest of them.
    """
    return float(np.sort(maxima)[-max(int(level * (len(maxima) + 1)), 1)])


def family_bounds(shuffled: np.ndarray, tested: np.ndarray, level: float = 0.05) -> np.ndarray:
    """(rows, columns) bounds that chance exceeds anywhere with this probability, from (shuffles, rows, columns).

    Rows and columns are first brought to one spread, so that the noisiest does not set the bar for all.
    """
    squares = np.square(shuffled).mean(axis=0) * tested
    by_row = np.maximum(squares.sum(axis=1, keepdims=True) / np.maximum(tested.sum(axis=1, keepdims=True), 1), 1e-18)
    by_column = (squares / by_row).sum(axis=0) / np.maximum(tested.sum(axis=0), 1)
    # One row is too little to tell a column's spread by, so that is drawn toward the common one.
    spread = np.sqrt(by_row * (len(tested) * by_column + 3) / (len(tested) + 3))
    return spread * family_threshold((shuffled / spread * tested).max(axis=(1, 2)), level)


def discovery_threshold(real: np.ndarray, shuffled: np.ndarray, n_shuffles: int) -> float:
    """The lowest real statistic at which chance would, on average, give at most 5% of those that reach it.

    `shuffled` pools the statistics of all shuffles. It need hold only those that are as large as the least of `real`.
    """
    real, shuffled = np.sort(real), np.sort(shuffled)
    found = len(real) - np.searchsorted(real, real)
    by_chance = (1 + len(shuffled) - np.searchsorted(shuffled, real)) / (1 + n_shuffles)
    return float(real[by_chance <= FALSE_DISCOVERY_RATE * found].min(initial=np.inf))


def discoveries(p: np.ndarray) -> np.ndarray:
    """Which of these p-values pass Benjamini and Hochberg's procedure."""
    ordered = np.sort(p[p <= FALSE_DISCOVERY_RATE])
    passing = ordered[ordered <= FALSE_DISCOVERY_RATE * np.arange(1, len(ordered) + 1) / max(p.size, 1)]
    return p <= passing.max(initial=-1.0)

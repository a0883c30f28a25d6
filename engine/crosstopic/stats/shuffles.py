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
    # In the type and layout that `term_sums` reads, which then need not copy them.
    return np.array([groups, *(random.permutation(groups) for _ in range(n_shuffles))], np.uint16, order="F")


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

    def real(self) -> "Sums":
        """Those of the first labelling."""
        return Sums(*(values[:1] for values in vars(self).values()))

    def scatter(self, rate: np.ndarray) -> np.ndarray:
        """Σ (y − rate · n)²: how far the cells lie from using each term at this rate."""
        return np.maximum(self.yy - 2 * rate * self.yn + rate**2 * self.nn, 0.0)


def group_sums(counts: sparse.csr_matrix, sizes: np.ndarray, labels: np.ndarray, n_groups: int) -> Iterator[Sums]:
    """The sums under all labellings, a few terms at a time. counts: (cells, terms). sizes: (cells,) n."""
    y = sparse.csc_matrix(counts, dtype=float)
    yy, yn = (sparse.csc_matrix((y.data * by, y.indices, y.indptr), y.shape) for by in (y.data, sizes[y.indices]))
    of_cells = [cell_sums(values, labels, n_groups) for values in (sizes, sizes**2, sizes > 0)]
    for of_terms in zip(*(term_sums(values, labels, n_groups) for values in (y, yy, yn)), strict=True):
        yield Sums(*of_terms, *of_cells)


def cell_sums(values: np.ndarray, labels: np.ndarray, n_groups: int) -> np.ndarray:
    """(labellings, groups, 1) from (cells,)."""
    cells = np.flatnonzero(values)
    return next(
        term_sums(sparse.csc_matrix((values[cells], cells, [0, len(cells)]), (len(values), 1)), labels, n_groups)
    )


def term_sums(values: sparse.spmatrix, labels: np.ndarray, n_groups: int) -> Iterator[np.ndarray]:
    """(labellings, groups, terms) from (cells, terms), a few terms at a time."""
    by_term, step = values.tocsc(), max(_SUMS_AT_ONCE // (len(labels) * n_groups), 1)
    starts = by_term.indptr.astype(np.int64)
    # Unsigned, or numba would check each index for being one that counts from the end.
    entries = by_term.indices.astype(np.uint32), by_term.data.astype(float), np.ascontiguousarray(labels.T, np.uint16)
    for first in range(0, values.shape[1] or 1, step):
        sums = np.zeros((min(step, values.shape[1] - first), len(labels), n_groups))
        _add_up(starts[first:], *entries, sums)
        yield sums.transpose(1, 2, 0).copy()


@njit(cache=True, nogil=True)
def _add_up(starts: np.ndarray, cells: np.ndarray, values: np.ndarray, labels: np.ndarray, sums: np.ndarray) -> None:
    """Labellings are innermost: that loop is long and even, and what it adds to stays in the nearest cache."""
    for term in range(len(sums)):
        for entry in range(starts[term], starts[term + 1]):
            cell, value = cells[entry], values[entry]
            for labelling in range(labels.shape[1]):
                sums[term, labelling, labels[cell, labelling]] += value


def family_threshold(maxima: np.ndarray, level: float = 0.05) -> float:
    """What chance exceeds anywhere with this probability, given each shuffle's largest statistic (Westfall and Young).

    With too few shuffles for the level, it is the largest of them.
    """
    return float(np.sort(maxima)[-max(int(level * (len(maxima) + 1)), 1)])


def discovery_threshold(
    real: np.ndarray, shuffled: np.ndarray, n_shuffles: int, rate: float = FALSE_DISCOVERY_RATE
) -> float:
    """The lowest real statistic at which chance would, on average, give at most `rate` of those that reach it.

    `shuffled` pools the statistics of all shuffles. It need hold only those that are as large as the least of `real`.
    """
    real, shuffled = np.sort(real), np.sort(shuffled)
    found = len(real) - np.searchsorted(real, real)
    by_chance = (1 + len(shuffled) - np.searchsorted(shuffled, real)) / (1 + n_shuffles)
    return float(real[by_chance <= rate * found].min(initial=np.inf))


def discoveries(p: np.ndarray, rate: float = FALSE_DISCOVERY_RATE) -> np.ndarray:
    """Which of these p-values pass Benjamini and Hochberg's procedure."""
    ordered = np.sort(p[p <= rate])
    passing = ordered[ordered <= rate * np.arange(1, len(ordered) + 1) / max(p.size, 1)]
    return p <= passing.max(initial=-1.0)

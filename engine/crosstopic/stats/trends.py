"""Whether a rate rises or falls along ordered groups, with the unit as the witness."""

import numpy as np
from scipy import sparse

from crosstopic.stats.mix import Mix, Mixes
from crosstopic.stats.units import Cells, membership

_LEAST_WITNESSES = 10


def trend_scores(counts: sparse.csr_matrix, sizes: np.ndarray, cells: Cells, mixes: Mixes | None = None) -> np.ndarray:
    """(terms,) Cochran and Armitage's z for a trend in the group's number, with a variance summed over units.

    counts: (documents, terms). sizes: (documents,). With `mixes`, only the part of the order counts that they do
    not follow.
    """
    y, n = cells.weighted_sums(counts), cells.weighted_sums(sizes)
    total = np.maximum(np.asarray(y.sum(axis=0)).ravel(), 1e-9)
    rate, step = total / n.sum(), cells.group - np.average(cells.group, weights=n)
    if mixes is not None:
        z = Mix.of(mixes, sizes, cells).take(present := np.flatnonzero(n > 0)).directions(n[present])
        step[present] -= z @ (z.T @ (n * step)[present]) / n.sum()
    units = membership(cells.unit, cells.unit.max() + 1)
    spread = np.maximum(_scatter(units @ y, units @ n, rate) / total, 1.0)
    stepped = (units @ sparse.diags(step)).tocsr()
    variance = np.maximum(_scatter(stepped @ y, stepped @ n, rate), spread * rate * (step**2 @ n))
    # The normal approximation fails for a term that few units use.
    return np.where(total / spread >= _LEAST_WITNESSES, step @ y / np.sqrt(variance + 1e-30), 0.0)


def _scatter(y: sparse.csr_matrix, n: np.ndarray, rate: np.ndarray) -> np.ndarray:
    """(terms,) Σ (y − rate · n)² over the rows."""
    return np.maximum(np.asarray(y.power(2).sum(axis=0)).ravel() - 2 * rate * (n @ y) + rate**2 * (n @ n), 0.0)

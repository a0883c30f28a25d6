"""Which topics share documents more than independent ones would.

Shares sum to one, so even independent topics correlate. But under a Dirichlet, the mean product of two different
topics' shares is u_a · u_b for some u. A pair's lift is its sum of products over the best such fit.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse, special

from crosstopic.stats.units import MIN_UNITS, Cells

LEAST_SHARE = 0.1  # a smaller one may only be doubt between two topics that have words in common
_LEADING = 6  # topics of a document
_ROUNDS = 300
_DOCUMENTS_AT_ONCE = 50_000


@dataclass(frozen=True)
class Meetings:
    """Each is (topics, topics), and filled above the diagonal."""

    lift: np.ndarray
    error: np.ndarray
    p_value: np.ndarray
    units: np.ndarray


def meetings(shares: np.ndarray, cells: Cells, groups: list[int], lengths: np.ndarray | None = None) -> Meetings:
    """From (documents, topics) shares, or from words and their documents' `lengths`.

    Each group has its own u, so that favouring two topics does not link them.
    """
    n_topics = shares.shape[1]
    runs = np.array_split(np.arange(len(shares)), 1 + len(shares) // _DOCUMENTS_AT_ONCE)
    pieces = (shares[rows] if lengths is None else shares[rows] / lengths[rows, None] for rows in runs)
    products = (cells.members @ sparse.vstack([_products(piece) for piece in pieces], format="csr")).tocsr()
    seen, expected, variance, units = np.zeros((4, n_topics**2))
    for group in groups:
        own = products[cells.group == group]
        if own.shape[0] < MIN_UNITS or not own.nnz:
            continue
        totals, sums = np.asarray(own.sum(axis=1)).ravel(), np.asarray(own.sum(axis=0)).ravel()
        fitted = _independent(sums.reshape(n_topics, n_topics)).ravel()
        rate = fitted / totals.sum()
        # Σ (product − rate · total)² over the units.
        variance += (
            np.asarray(own.power(2).sum(axis=0)).ravel() - 2 * rate * (totals @ own) + rate**2 * (totals @ totals)
        )
        seen, expected, units = seen + sums, expected + fitted, units + own.getnnz(axis=0)
    error, expected = np.sqrt(np.maximum(variance, 1e-12)), np.maximum(expected, 1e-12)
    p_value = special.stdtr(np.maximum(units - 1, 1), (expected - seen) / error)
    return Meetings(*(part.reshape(n_topics, n_topics) for part in (seen / expected, error / expected, p_value, units)))


def _products(shares: np.ndarray) -> sparse.csr_matrix:
    """(documents, topics²) the product of the shares of a and b, at a · topics + b for a < b."""
    n_documents, n_topics = shares.shape
    rows = np.flatnonzero((shares >= LEAST_SHARE).sum(axis=1) > 1)
    topics = np.sort(np.argsort(-shares[rows], axis=1)[:, :_LEADING], axis=1)
    values = shares[rows[:, None], topics]
    values[values < LEAST_SHARE] = 0
    first, second = np.triu_indices(topics.shape[1], 1)
    products, pairs = values[:, first] * values[:, second], topics[:, first] * n_topics + topics[:, second]
    places = rows[np.nonzero(products)[0]], pairs[products > 0]
    return sparse.csr_matrix((products[products > 0], places), shape=(n_documents, n_topics**2))


def _independent(upper: np.ndarray) -> np.ndarray:
    """u uᵀ above the diagonal, with each topic's total as it is: iterative proportional fitting."""
    totals = (upper + upper.T).sum(axis=1)
    u = totals / np.sqrt(totals.sum())
    for _ in range(_ROUNDS):
        u = np.sqrt(u * totals / np.maximum(u.sum() - u, 1e-12))
    return np.triu(np.outer(u, u), 1)

"""Which topic each word belongs to, summed so that documents can serve as the units of evidence.

The corpora's own topics were fitted to the corpus labels, so words attributed through them would confirm whatever
the fit found. Here a word goes to topic k in proportion to θ_dk β_kw, with β the topic shared by all corpora.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

_CHUNK = 2048  # entries of the count matrix at a time, so that their rows of θ and β stay in the cache


def membership(groups: np.ndarray, n_groups: int) -> sparse.csr_matrix:
    """(groups, documents): multiplying by it sums the documents of each group."""
    return sparse.csr_matrix((np.ones(len(groups)), (groups, np.arange(len(groups)))), shape=(n_groups, len(groups)))


@dataclass(frozen=True)
class Sums:
    """Sums over the documents of each group, within one topic.

    y is how often a document uses a term in the topic, and n how many of its words are in the topic.
    y, yy and yn are (groups, terms); n and nn are (groups, 1).
    """

    y: np.ndarray
    yy: np.ndarray
    yn: np.ndarray
    n: np.ndarray
    nn: np.ndarray

    def combine(self, weights: np.ndarray) -> "Sums":
        """Join the groups into new ones, given a (new groups, groups) matrix of weights."""
        return Sums(*(weights @ part for part in (self.y, self.yy, self.yn, self.n, self.nn)))

    def scatter(self, rate: np.ndarray) -> np.ndarray:
        """Σ (y − rate · n)²: how far the documents lie from using each term at this rate."""
        return np.maximum(self.yy - 2 * rate * self.yn + rate**2 * self.nn, 0.0)


def count_ratio(matrix: sparse.csr_matrix, theta: np.ndarray, beta: np.ndarray) -> sparse.csr_matrix:
    """Each count over its probability Σ_k θ_dk β_wk."""
    rows = np.repeat(np.arange(matrix.shape[0]), np.diff(matrix.indptr))
    probability = np.empty(matrix.nnz, np.float32)
    for start in range(0, matrix.nnz, _CHUNK):
        part = slice(start, start + _CHUNK)
        probability[part] = np.einsum("ik,ik->i", theta.take(rows[part], 0), beta.take(matrix.indices[part], 0))
    values = matrix.data.astype(np.float32) / np.maximum(probability, 1e-12)
    return sparse.csr_matrix((values, matrix.indices, matrix.indptr), shape=matrix.shape)

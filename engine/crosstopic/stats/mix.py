"""Groups' rates within a topic, with the documents' mix of topics held fixed.

Words are attributed to topics with some doubt. So where a corpus uses topic B a lot, some of B's words leak into its
share of topic A, which then looks differently worded. The leak follows each document's mix of topics, whatever its
corpus. So the cells' counts y are regressed on their groups and on their mix z, weighted by their words n:

    y_c / n_c = β_group(c) + z_c Γ + noise

The β are the groups' wordings at the mean mix. They are linear in the counts, β = A y, so one A serves all terms.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from crosstopic.stats.units import Cells, membership

_MOST_COLUMNS = 64  # of the mix: those that the topic's documents have most of
_MOST_DIRECTIONS = 32
_CELLS_PER_DIRECTION = 10  # with fewer, the regression would mostly fit noise
_RIDGE = 1.0  # cells' worth of doubt about a slope, so that corpora with no mix in common still get an estimate
_TINY = 1e-12


@dataclass(frozen=True)
class TopicMixes:
    """(documents, 2 · topics) θ and √θ, made for the rows that are asked for.

    The roots follow what a trace of another topic brings.
    """

    doc_topics: np.ndarray

    def __getitem__(self, rows: np.ndarray) -> np.ndarray:
        weights = self.doc_topics[rows].astype(np.float32)
        return np.hstack([weights, np.sqrt(weights)])


Mixes = np.ndarray | TopicMixes


@dataclass(frozen=True)
class Mix:
    """words: (cells, documents) each document's weighted words in the topic. values: (documents, columns)."""

    words: sparse.csr_matrix
    values: Mixes

    @classmethod
    def of(cls, values: Mixes, sizes: np.ndarray, cells: Cells) -> "Mix":
        return cls(cells.weighted_sums(sparse.diags(sizes, format="csr")), values)

    def take(self, cells: np.ndarray) -> "Mix":
        return Mix(self.words[cells], self.values)

    def directions(self, sizes: np.ndarray) -> np.ndarray:
        """(cells, directions) the main ways in which the cells' mixes differ, each with mean 0 and variance 1."""
        words, values, share = self.words, self.values[self.words.indices], sizes / sizes.sum()
        sums = (
            sparse.csr_matrix(
                (words.data.astype(values.dtype), np.arange(words.nnz), words.indptr), (len(sizes), words.nnz)
            )
            @ values
        )
        if sums.shape[1] > _MOST_COLUMNS:
            sums = sums.take(np.argsort(-sums.sum(axis=0), kind="stable")[:_MOST_COLUMNS], axis=1)
        root = np.sqrt(share)[:, None]
        means = sums * (root / sizes[:, None])  # each row times the root of its share, for one symmetric product
        means -= root * (root.T @ means)
        variances, axes = np.linalg.eigh(means.T @ means)
        most = min(int(1 / (share @ share) / _CELLS_PER_DIRECTION), _MOST_DIRECTIONS)
        kept = np.flatnonzero(variances > 1e-6 * variances[-1] + _TINY)[::-1][:most]
        return means @ (axes[:, kept] / np.sqrt(variances[kept])) / root


class Design:
    """The regression over cells that have words. Without a mix, β is simply each group's rate.

    within: (cells, directions) z, from the mean of the cell's group. between: (groups, directions) those means.
    weights: (groups, cells) A. leverage: (cells,) h.
    """

    def __init__(self, sizes: np.ndarray, group: np.ndarray, n_groups: int, mix: Mix | None) -> None:
        members = membership(group, n_groups)
        self.sizes, self.group, self.words = sizes, group, members @ sizes
        self._means = sparse.diags(1 / np.maximum(self.words, _TINY)) @ members
        z = np.zeros((len(sizes), 0)) if mix is None or not len(sizes) else mix.directions(sizes)
        self.between = self._means @ (z * sizes[:, None])
        self.within = z - self.between[group]
        ridge = _RIDGE * (sizes @ sizes) / max(sizes.sum(), _TINY) * np.eye(z.shape[1])
        self._slopes = (self.within @ np.linalg.inv((self.within * sizes[:, None]).T @ self.within + ridge)).T
        self.weights = self._means.toarray() - self.between @ self._slopes
        self.leverage = sizes * (1 / self.words[group] + np.einsum("cd,dc->c", self.within, self._slopes))

    def coefficients(self, counts: sparse.csr_matrix) -> tuple[np.ndarray, np.ndarray]:
        """(groups, terms) the groups' plain rates, and (directions, terms) Γ. β is rates − between @ Γ."""
        return (self._means @ counts).toarray(), (counts.T @ self._slopes.T).T

    def inflation(self) -> np.ndarray:
        """(groups,) how many times noisier holding the mix fixed makes a group's difference from all the others."""
        rest = np.maximum(self.words.sum() - self.words, _TINY)
        contrast = self.weights - (self.words @ self.weights - self.words[:, None] * self.weights) / rest[:, None]
        return np.maximum(contrast**2 @ self.sizes / (1 / np.maximum(self.words, _TINY) + 1 / rest), 1.0)

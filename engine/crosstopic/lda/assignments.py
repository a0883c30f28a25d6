"""Each token's distribution over topics (φ), and the expected counts that follow from it."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from crosstopic import simd
from crosstopic.lda.kernels import update_documents
from crosstopic.parallel import ThreadMap, even_ranges

# A shard has a table of counts to itself, which is cleared and merged on every pass.
# It needs many more non-zeros than the table has rows for that to be cheap.
_ENTRIES_PER_TERM = 8
_MAX_SHARDS = 16


@dataclass(frozen=True)
class WordTables:
    """A token of term w in group v sees topic k as max(scale_vk · (weight_vwk − φ_k · slope_vwk), floor_k).

    Topics are the last axis, padded for `simd`. Padding has scale and floor 0, so it takes no tokens.
    """

    weight: np.ndarray  # (groups, terms, width)
    slope: np.ndarray  # (groups, terms or 1, width)
    scale: np.ndarray  # (groups, width)
    floor: np.ndarray  # (width,)


class Assignments:
    """The state of a collapsed fit. Documents fall into groups, each with its own wording of the topics."""

    def __init__(self, matrix: sparse.csr_matrix, group: np.ndarray, alpha: np.ndarray, run: ThreadMap) -> None:
        """group: (documents,) from 0. alpha: (groups, topics)."""
        n_groups, self.n_topics = alpha.shape
        width = simd.padded(self.n_topics)
        self._csr = matrix.indptr.astype(np.int64), matrix.indices.astype(np.int32), matrix.data.astype(np.float32)
        self._alpha, self._group, self._run = simd.pad(alpha), group, run
        self._phi = simd.zeros(matrix.nnz, width)
        self._doc_counts = simd.zeros(matrix.shape[0], width)
        self._n_tokens = max(float(matrix.sum()), 1.0)
        self._shards = _shard(matrix, group, n_groups)
        self.term_counts = simd.zeros(n_groups, matrix.shape[1], width)
        self.totals = np.zeros((n_groups, width))
        # The first shard of a group writes to term_counts itself. The others are added to it.
        self._tables = [
            self.term_counts[v] if index == 0 or self._shards[index - 1][0] != v else simd.zeros(matrix.shape[1], width)
            for index, (v, _) in enumerate(self._shards)
        ]

    def start(self, doc_topics: np.ndarray, topic_terms: np.ndarray) -> None:
        """Set φ ∝ θ_dk · β_kw, from (documents, topics) and (topics, terms)."""
        groups, width = self._alpha.shape
        lengths = np.diff(np.concatenate([[0], np.cumsum(self._csr[2], dtype=np.float64)])[self._csr[0]])
        alpha = self._alpha[self._group, : self.n_topics]
        mass = lengths + alpha.sum(axis=1)
        self._doc_counts[:, : self.n_topics] = doc_topics * mass[:, None] - alpha
        weight = [simd.pad(topic_terms.T)] * groups
        tables = WordTables(
            np.stack(weight),
            simd.zeros(groups, 1, width),
            simd.pad(np.ones((groups, self.n_topics))),
            simd.zeros(width),
        )
        self.update(tables, follow=0.0)

    def update(self, tables: WordTables, passes: int = 1, score: bool = False, follow: float = 1.0) -> float:
        """Update every token. With `score`, return the mean log probability of a token given the others."""

        def update_shard(index: int) -> tuple[float, np.ndarray]:
            (v, rows), counts = self._shards[index], self._tables[index]
            counts.fill(0)
            state = self._phi, self._doc_counts, self._alpha[v]
            words = tables.weight[v], tables.slope[v], tables.scale[v], tables.floor
            fit = update_documents(rows, *self._csr, *state, *words, passes, follow, score, counts)
            return fit, np.einsum("dk->k", self._doc_counts[rows], dtype=np.float64)

        results = self._run(update_shard, range(len(self._shards)))
        self.totals.fill(0)
        np.add.at(self.totals, [v for v, _ in self._shards], [total for _, total in results])
        self._merge()
        return sum(fit for fit, _ in results) / self._n_tokens

    def doc_topics(self) -> np.ndarray:
        """(documents, topics) the posterior mean of each document's topic proportions."""
        weights = (self._doc_counts + self._alpha[self._group])[:, : self.n_topics].astype(np.float64)
        return weights / weights.sum(axis=1, keepdims=True)

    def _merge(self) -> None:
        extra = [
            (v, table)
            for index, ((v, _), table) in enumerate(zip(self._shards, self._tables, strict=True))
            if index and self._shards[index - 1][0] == v
        ]

        def merge_terms(terms: slice) -> None:
            for v, table in extra:
                self.term_counts[v, terms] += table[terms]

        step = max(1, 100_000 // self.term_counts.shape[2])  # a slice stays in the processor's cache
        self._run(merge_terms, [slice(w, w + step) for w in range(0, self.term_counts.shape[1] if extra else 0, step)])


def _shard(matrix: sparse.csr_matrix, group: np.ndarray, n_groups: int) -> list[tuple[int, np.ndarray]]:
    """(group, rows) pairs of about equal work, ordered by group. Their number is fixed by the data."""
    cost = np.diff(matrix.indptr)
    affordable = np.clip(matrix.nnz // (_ENTRIES_PER_TERM * matrix.shape[1]), 2, _MAX_SHARDS)
    size = max(matrix.nnz, 1) / 2 ** int(np.log2(affordable))
    shards = []
    for v in range(n_groups):
        rows = np.flatnonzero(group == v)
        parts = max(1, round(cost[rows].sum() / size))
        shards += [(v, rows[start:stop]) for start, stop in even_ranges(cost[rows], parts)]
    return shards

"""The documents of a collapsed fit, cut into shards, and the expected counts that the shards report."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from crosstopic.models import simd
from crosstopic.models.shard import Shard, Statistics, WordTables
from crosstopic.runtime.keepers import keep
from crosstopic.runtime.threads import ThreadMap, even_ranges

MOST_TOKEN_BYTES = 400e6
"""Keeping φ saves a pass in every round. A fit whose φ would be larger than this does without it."""

# A shard returns a table of counts on every pass. It needs many more non-zeros than that has rows for this to be cheap.
_ENTRIES_PER_TERM = 16
_USUAL_SHARDS = 16
_ENTRIES_PER_SHARD = 2_000_000  # beyond which there are more, so that a cluster has work for every core
_SETTLING_PASSES = 4


def token_bytes(entries: int, n_topics: int) -> int:
    """The size of φ, or 0 if it is not kept."""
    size = 4 * entries * simd.padded(n_topics)
    return size if size <= MOST_TOKEN_BYTES else 0


class Assignments:
    """Documents fall into groups, each with its own wording of the topics.

    term_counts: (groups, terms, width). totals: (groups, width).
    """

    def __init__(self, matrix: sparse.csr_matrix, group: np.ndarray, alpha: np.ndarray, run: ThreadMap) -> None:
        """group: (documents,) from 0. alpha: (groups, topics)."""
        n_groups, n_topics = alpha.shape
        self._shape, self._words, self._run = (matrix.shape[0], n_topics), max(float(matrix.data.sum()), 1), run
        parts = [(v, rows) for v in range(n_groups) for rows in _split(matrix, np.flatnonzero(group == v))]
        self._groups, self._rows = zip(*parts, strict=True)
        self.keeps_tokens = token_bytes(matrix.nnz, n_topics) > 0
        self._shards = keep((Shard(matrix[rows], alpha[v], self.keeps_tokens) for v, rows in parts), run)
        self.term_counts = simd.zeros(n_groups, matrix.shape[1], simd.padded(n_topics))
        self.totals = np.zeros((n_groups, simd.padded(n_topics)))

    def start(self, doc_topics: np.ndarray | None, topic_terms: np.ndarray) -> None:
        """Set φ ∝ θ_dk · β_kw, from (documents, topics) and (topics, terms). Without θ, the documents find theirs."""
        ones, weight = np.ones(self._shape[1]), simd.pad(topic_terms.T)
        tables = WordTables(weight, np.zeros_like(weight), simd.pad(ones), simd.pad(1e-20 * ones))
        own = [(None, _SETTLING_PASSES) if doc_topics is None else (doc_topics[rows], 1) for rows in self._rows]
        self._gather(self._shards.call("start", [(tables, *rest) for rest in own]))

    def lean(self, leaning: np.ndarray) -> None:
        """From now on, add (documents, topics) to each document's α in the updates."""
        self._shards.call("lean", [(leaning[rows],) for rows in self._rows])

    def update(self, tables: Sequence[WordTables], passes: int = 1, score: bool = False) -> float:
        """Update every token, by its group's tables. With `score`, return a token's mean log probability."""
        return self._gather(self._shards.call("update", [(tables[v], passes, score) for v in self._groups]))

    def doc_topics(self) -> np.ndarray:
        """(documents, topics) the posterior mean of each document's topic proportions."""
        weights = np.empty(self._shape)
        for rows, own in zip(self._rows, self._shards.call("doc_weights", [()] * len(self._rows)), strict=True):
            weights[rows] = own
        weights /= weights.sum(axis=1, keepdims=True)
        return weights

    def _gather(self, results: list[Statistics]) -> float:
        """Always in the shards' order, so that the sums do not depend on who computed them."""
        self.totals.fill(0)
        for place, (v, result) in enumerate(zip(self._groups, results, strict=True)):
            self.totals[v] += result.totals
            if place and self._groups[place - 1] == v:
                self.term_counts[v] += result.term_counts
            else:
                self.term_counts[v] = result.term_counts
        return sum(result.log_likelihood for result in results) / self._words


def _split(matrix: sparse.csr_matrix, rows: np.ndarray) -> list[np.ndarray]:
    """`rows` in runs of about equal work. All rows together would make a power of two, which threads share evenly."""
    cost = np.diff(matrix.indptr)[rows]
    most = max(_USUAL_SHARDS, matrix.nnz // _ENTRIES_PER_SHARD)
    affordable = np.clip(matrix.nnz // (_ENTRIES_PER_TERM * matrix.shape[1]), 2, most)
    parts = round(2 ** int(np.log2(affordable)) * cost.sum() / max(matrix.nnz, 1))
    return [rows[start:stop] for start, stop in even_ranges(cost, max(parts, 1))]

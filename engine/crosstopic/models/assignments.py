"""Each token's distribution over topics (φ), and the expected counts that follow from it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import sparse

from crosstopic.models import simd
from crosstopic.models.kernels import update_documents
from crosstopic.runtime.threads import ThreadMap, even_ranges

# A shard has a table of counts to itself, which is cleared and merged on every pass.
# It needs many more non-zeros than the table has rows for that to be cheap.
_ENTRIES_PER_TERM = 16
_MAX_SHARDS = 16
_MERGE_CELLS = 100_000  # a slice this large stays in the processor's cache


@dataclass(frozen=True)
class WordTables:
    """A token of term w sees topic k as max(scale_k · (weight_wk − φ_k · slope_wk), floor_k).

    Topics are the last axis, padded for `simd`. Padding has scale and floor 0, so it takes no tokens.
    """

    weight: np.ndarray  # (terms, width)
    slope: np.ndarray | None  # (terms, width); None means 1
    scale: np.ndarray  # (width,)
    floor: np.ndarray  # (width,)


class _Shard(NamedTuple):
    group: int
    rows: np.ndarray
    counts: np.ndarray  # (terms, width)
    merged: bool  # False for a group's first shard, whose counts are the group's own table


class Assignments:
    """The state of a collapsed fit. Documents fall into groups, each with its own wording of the topics."""

    def __init__(self, matrix: sparse.csr_matrix, group: np.ndarray, alpha: np.ndarray, run: ThreadMap) -> None:
        """group: (documents,) from 0. alpha: (groups, topics)."""
        n_groups, self._n_topics = alpha.shape
        width = simd.padded(self._n_topics)
        self._csr = matrix.indptr.astype(np.int64), matrix.indices.astype(np.int32), matrix.data.astype(np.float32)
        self._lengths = np.asarray(matrix.sum(axis=1), float)
        self._alpha, self._group, self._run = simd.pad(alpha), group, run
        self._phi = simd.zeros(matrix.nnz * width)
        self._doc_counts = simd.zeros(matrix.shape[0], width)
        self.term_counts = simd.zeros(n_groups, matrix.shape[1], width)
        self.totals = np.zeros((n_groups, width))
        self._shards = [
            _Shard(v, rows, simd.zeros(matrix.shape[1], width) if place else self.term_counts[v], place > 0)
            for v in range(n_groups)
            for place, rows in enumerate(_split(matrix, np.flatnonzero(group == v)))
        ]

    def start(self, doc_topics: np.ndarray, topic_terms: np.ndarray) -> None:
        """Set φ ∝ θ_dk · β_kw, from (documents, topics) and (topics, terms)."""
        alpha = self._alpha[self._group, : self._n_topics]
        self._doc_counts[:, : self._n_topics] = doc_topics * (self._lengths + alpha.sum(axis=1, keepdims=True)) - alpha
        ones = np.ones(self._n_topics)
        self.update(
            [WordTables(simd.pad(topic_terms.T), None, simd.pad(ones), simd.pad(1e-20 * ones))] * len(self.totals)
        )

    def update(self, tables: Sequence[WordTables], passes: int = 1, score: bool = False) -> float:
        """Update every token, by its group's tables. With `score`, return a token's mean log probability."""

        def update_shard(shard: _Shard) -> tuple[float, np.ndarray]:
            words, totals = tables[shard.group], np.zeros(self.totals.shape[1])
            slope = words.weight[:0] if words.slope is None else words.slope
            state = self._phi, self._doc_counts, self._alpha[shard.group], words.weight, slope, words.scale, words.floor
            shard.counts.fill(0)
            return update_documents(shard.rows, *self._csr, *state, passes, score, shard.counts, totals), totals

        fits, totals = zip(*self._run(update_shard, self._shards), strict=True)
        self.totals.fill(0)
        np.add.at(self.totals, [shard.group for shard in self._shards], totals)
        self._merge()
        return sum(fits) / max(self._lengths.sum(), 1)

    def doc_topics(self) -> np.ndarray:
        """(documents, topics) the posterior mean of each document's topic proportions."""
        weights = (self._doc_counts + self._alpha[self._group])[:, : self._n_topics].astype(np.float64)
        return weights / weights.sum(axis=1, keepdims=True)

    def _merge(self) -> None:
        def merge_terms(terms: slice) -> None:
            for shard in extra:
                self.term_counts[shard.group, terms] += shard.counts[terms]

        if extra := [shard for shard in self._shards if shard.merged]:
            _, n_terms, width = self.term_counts.shape
            step = _MERGE_CELLS // width
            self._run(merge_terms, [slice(first, first + step) for first in range(0, n_terms, step)])


def _split(matrix: sparse.csr_matrix, rows: np.ndarray) -> list[np.ndarray]:
    """`rows` in runs of about equal work. All rows together would make a power of two, which threads share evenly."""
    cost = np.diff(matrix.indptr)[rows]
    affordable = np.clip(matrix.nnz // (_ENTRIES_PER_TERM * matrix.shape[1]), 2, _MAX_SHARDS)
    parts = round(2 ** int(np.log2(affordable)) * cost.sum() / max(matrix.nnz, 1))
    return [rows[start:stop] for start, stop in even_ranges(cost, max(parts, 1))]

"""Some documents of one group. Tables go in and statistics come out, so a shard works on a thread or on any machine."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from crosstopic.models import simd
from crosstopic.models.kernels import update_documents


@dataclass(frozen=True)
class WordTables:
    """A token of term w sees topic k as max(scale_k · (weight_wk − φ_k · slope_wk), floor_k).

    Topics are the last axis, padded for `simd`. Padding has scale and floor 0, so it takes no tokens.
    """

    weight: np.ndarray  # (terms, width)
    slope: np.ndarray | None  # (terms, width); None means 1
    scale: np.ndarray  # (width,)
    floor: np.ndarray  # (width,)


@dataclass(frozen=True)
class Statistics:
    term_counts: np.ndarray  # (terms, width) expected
    totals: np.ndarray  # (width,)
    log_likelihood: float


class Shard:
    def __init__(self, matrix: sparse.csr_matrix, alpha: np.ndarray, keeps_tokens: bool) -> None:
        """alpha: (topics,). keeps_tokens: whether φ stays from round to round, at K numbers for each non-zero count."""
        self._csr = (
            matrix.indptr.astype(np.int64),
            matrix.indices.astype(np.int32, copy=False),
            matrix.data.astype(np.float32),
        )
        self._lengths = np.asarray(matrix.sum(axis=1), float)
        self._n_topics, self._alpha, self._keeps_tokens = len(alpha), simd.pad(alpha), keeps_tokens
        self._leaning = simd.zeros(0, len(self._alpha))

    def start(self, tables: WordTables, doc_topics: np.ndarray | None, passes: int) -> Statistics:
        """Begin from these (documents, topics) proportions, or from even ones."""
        alpha, width = self._alpha[: self._n_topics], len(self._alpha)
        self._phi = simd.zeros(len(self._csr[1]) * width * self._keeps_tokens)
        self._doc_counts = simd.zeros(len(self._lengths), width)
        shares = 1 / self._n_topics if doc_topics is None else doc_topics
        self._doc_counts[:, : self._n_topics] = shares * (self._lengths + alpha.sum()) - alpha
        return self._sweep(tables, False, passes, score=False)

    def lean(self, leaning: np.ndarray) -> None:
        self._leaning = simd.pad(leaning)

    def update(self, tables: WordTables, passes: int, score: bool) -> Statistics:
        return self._sweep(tables, not self._keeps_tokens, passes, score)

    def _sweep(self, tables: WordTables, recalls: bool, passes: int, score: bool) -> Statistics:
        term_counts, totals = simd.zeros(*tables.weight.shape), np.zeros(len(self._alpha))
        slope = tables.weight[:0] if tables.slope is None else tables.slope
        self._phi, self._doc_counts = _writable(self._phi, self._doc_counts)
        given = _writable(
            *self._csr,
            self._phi,
            self._doc_counts,
            self._alpha,
            self._leaning,
            tables.weight,
            slope,
            tables.scale,
            tables.floor,
        )
        arguments: list[Any] = [*given, recalls, passes, score, term_counts, totals]
        log_likelihood = update_documents(*arguments)
        return Statistics(term_counts, totals, log_likelihood)

    def doc_weights(self) -> np.ndarray:
        """(documents, topics) expected words, plus α."""
        return (self._doc_counts + self._alpha)[:, : self._n_topics]


def _writable(*arrays: np.ndarray) -> list[np.ndarray]:
    """An array that has crossed a network may be read-only, and numba would compile the kernel again for it."""
    return [array if array.flags.writeable else array.copy() for array in arrays]

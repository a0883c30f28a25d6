"""When texts count as short, and when a collection is so large that a step works on a sample of it."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from crosstopic.data.corpus import Counts

SHORT_TEXT = 20  # counted words in the median document
_START_ENTRIES = 1_500_000  # about 20,000 abstracts
_START_DOCUMENTS_PER_TOPIC = 200
EVIDENCE_ENTRIES = 8_000_000  # about 100,000 abstracts
_LEAST_UNITS = 200
_VALUES_AT_ONCE = 4_000_000


@dataclass(frozen=True)
class Cost:
    seconds: float
    bytes: float


def has_short_texts(counts: Counts) -> bool:
    return bool(np.median(counts.lengths[counts.lengths > 0]) < SHORT_TEXT)


def column_blocks(values: np.ndarray, n_rows: int) -> list[np.ndarray]:
    """The columns a few at a time, so that what is worked out for `n_rows` rows of each stays small."""
    return np.array_split(values, min(1 + values.shape[1] * n_rows // _VALUES_AT_ONCE, values.shape[1]), axis=1)


def start_rows(matrix: sparse.csr_matrix, n_topics: int) -> np.ndarray | None:
    """The documents that the topics of a large collection are first found in. None for a small one."""
    n_documents = matrix.shape[0]
    size = max(n_documents * _START_ENTRIES // max(matrix.nnz, 1), _START_DOCUMENTS_PER_TOPIC * n_topics, 5000)
    return (
        None if size > n_documents / 2 else np.sort(np.random.default_rng(0).choice(n_documents, size, replace=False))
    )


def evidence_rows(counts: Counts) -> np.ndarray | None:
    """The documents that terms are compared in: random whole units, fewer only of the larger corpora. None for all."""
    if counts.matrix.nnz <= EVIDENCE_ENTRIES:
        return None
    entries, kept = np.diff(counts.matrix.indptr), np.zeros(len(counts.lengths), bool)
    sizes = np.bincount(counts.corpus_index, entries)
    ordered = np.sort(sizes)
    most = ((EVIDENCE_ENTRIES - (np.cumsum(ordered) - ordered)) / np.arange(len(sizes), 0, -1)).max()
    draw = np.random.default_rng(0).random(counts.unit_index.max() + 1)[counts.unit_index]
    for corpus, size in enumerate(sizes):
        own = counts.corpus_index == corpus
        draws = np.unique(draw[own])
        n_units = min(max(int(len(draws) * most / max(size, 1)), _LEAST_UNITS), len(draws))
        kept |= own & (draw <= draws[n_units - 1])
    return None if kept.all() else np.flatnonzero(kept)

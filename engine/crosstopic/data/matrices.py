"""Matrices of counts, a piece at a time. SciPy would copy one whole, and a million documents make a gigabyte."""

from collections.abc import Iterable, Iterator

import numpy as np
from scipy import sparse

_ENTRIES_AT_ONCE = 2_000_000


def holders(matrix: sparse.csr_matrix) -> np.ndarray:
    """(terms,) the documents that hold each."""
    return _by_term(matrix, False)


def occurrences(matrix: sparse.csr_matrix) -> np.ndarray:
    """(terms,) how often each is said."""
    return _by_term(matrix, True)


def row_sums(matrix: sparse.csr_matrix) -> np.ndarray:
    """(rows,) as floats."""
    return matrix @ np.ones(matrix.shape[1])


def _by_term(matrix: sparse.csr_matrix, is_weighted: bool) -> np.ndarray:
    sums = np.zeros(matrix.shape[1], np.int64)
    for first in range(0, matrix.nnz, _ENTRIES_AT_ONCE):
        piece = slice(first, min(first + _ENTRIES_AT_ONCE, matrix.nnz))
        sums += np.bincount(matrix.indices[piece], matrix.data[piece] if is_weighted else None, len(sums)).astype(int)
    return sums


def row_runs(matrix: sparse.csr_matrix) -> Iterator[slice]:
    """Runs of rows that together are all of them."""
    step = max(_ENTRIES_AT_ONCE * matrix.shape[0] // max(matrix.nnz, 1), 1)
    return (slice(first, first + step) for first in range(0, matrix.shape[0] or 1, step))


def stacked(pieces: Iterable[sparse.csr_matrix], most_entries: int, n_columns: int) -> sparse.csr_matrix:
    """`sparse.vstack`, holding one piece at a time. Room that stays empty takes no memory."""
    data, indices = np.empty(most_entries, np.int32), np.empty(most_entries, np.int32)
    ends, used = [np.zeros(1, np.int64)], 0
    for piece in pieces:
        data[used : used + piece.nnz], indices[used : used + piece.nnz] = piece.data, piece.indices
        ends.append(piece.indptr[1:].astype(np.int64) + used)
        used += piece.nnz
    for values in (data, indices):
        values.resize(used, refcheck=False)
    indptr = np.concatenate(ends)
    return sparse.csr_matrix((data, indices, indptr), (len(indptr) - 1, n_columns))

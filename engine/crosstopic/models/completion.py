"""Document completion: how well topics predict half of a document's words, given the other half."""

import numpy as np
from scipy import sparse

from crosstopic.models.fold_in import fold_in

_BLOCK = 65_536  # matrix entries scored at once; bounds the memory at any size


def complete(
    matrix: sparse.csr_matrix, corpus_index: np.ndarray, topics: np.ndarray, alpha: float | np.ndarray, seed: int
) -> tuple[np.ndarray, sparse.csr_matrix]:
    """(documents,) the log probability of each document's hidden words, and their counts. As `fold_in` takes them."""
    seen, hidden = split_words(matrix, seed)
    weights = fold_in(seen, corpus_index, topics, alpha)
    return _log_likelihood(hidden, corpus_index, topics, weights), hidden


def split_words(matrix: sparse.csr_matrix, seed: int = 0) -> tuple[sparse.csr_matrix, sparse.csr_matrix]:
    """Deal each document's words at random into a seen and a hidden half. An odd word is hidden."""
    lengths = np.asarray(matrix.sum(axis=1), dtype=np.int64).ravel()
    document = np.repeat(np.arange(len(lengths)), lengths)
    entry = np.repeat(np.arange(matrix.nnz), matrix.data)
    entry = entry[np.lexsort((np.random.default_rng([seed, 1]).random(len(entry)), document))]
    place = np.arange(len(entry)) - (np.cumsum(lengths) - lengths)[document]
    seen = matrix.copy()
    seen.data = np.bincount(entry[place < lengths[document] // 2], minlength=matrix.nnz).astype(matrix.dtype)
    hidden = matrix - seen
    seen.eliminate_zeros()
    return seen, hidden


def _log_likelihood(
    matrix: sparse.csr_matrix, corpus_index: np.ndarray, topics: np.ndarray, weights: np.ndarray
) -> np.ndarray:
    """(documents,) Σ_w x_dw ln Σ_k θ_dk β_vkw."""
    entries = matrix.tocoo()
    probability = np.empty(entries.nnz)
    for start in range(0, entries.nnz, _BLOCK):
        block = slice(start, start + _BLOCK)
        rows, terms = entries.row[block], entries.col[block]
        probability[block] = np.einsum("nk,nk->n", weights[rows], topics[corpus_index[rows], :, terms], dtype=float)
    return np.bincount(entries.row, entries.data * np.log(probability), minlength=matrix.shape[0])

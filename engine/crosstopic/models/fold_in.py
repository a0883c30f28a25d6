"""New documents under fitted topics: their proportions, and how well half of their words predict the other half."""

import numpy as np
from numba import njit
from scipy import sparse

_MAX_PASSES = 200
_TOLERANCE = 1e-4  # share of a document's tokens that moved in the last pass
_BLOCK = 65_536  # matrix entries scored at once; bounds the memory at any size


def fold_in(
    matrix: sparse.csr_matrix,
    corpus_index: np.ndarray,
    topic_terms: np.ndarray,
    alpha: float | np.ndarray = 0.2,
    leaning: np.ndarray | None = None,
) -> np.ndarray:
    """(documents, topics) proportions by CVB0. Row d uses topic_terms[corpus_index[d]].

    topic_terms: (corpora, topics, terms). alpha: a number, or (corpora, topics).
    leaning: (documents, topics) is added to α in the updates, and is no part of the result.
    """
    added = np.zeros((0, 0)) if leaning is None else np.ascontiguousarray(leaning, np.float64)
    return _fold_in(*(*kernel_arguments(matrix, corpus_index, topic_terms, alpha), added))


def kernel_arguments(
    matrix: sparse.csr_matrix, corpus_index: np.ndarray, topic_terms: np.ndarray, alpha: float | np.ndarray
) -> tuple[np.ndarray, ...]:
    """CSR arrays, corpora, topics and α in one set of types, so that a kernel is compiled once."""
    corpus = np.array(corpus_index, np.int64)
    in_range = np.all((corpus >= 0) & (corpus < len(topic_terms)))
    if matrix.shape != (len(corpus), topic_terms.shape[2]) or not in_range:
        raise ValueError("The matrix, its corpora and the topics do not fit together.")
    return (
        matrix.indptr.astype(np.int64),
        matrix.indices.astype(np.int32),
        matrix.data.astype(np.float64),
        corpus,
        np.require(topic_terms, np.float64, ["C", "W"]),
        np.full(topic_terms.shape[:2], alpha, np.float64),
    )


@njit(cache=True, nogil=True, error_model="numpy")
def _fold_in(
    indptr: np.ndarray,
    terms: np.ndarray,
    repeats: np.ndarray,
    corpus: np.ndarray,
    topics: np.ndarray,
    alpha: np.ndarray,
    leaning: np.ndarray,
) -> np.ndarray:
    n_topics = topics.shape[1]
    added = np.zeros(n_topics)
    result = np.empty((len(corpus), n_topics))
    joint = np.empty(n_topics)
    for row in range(len(corpus)):
        first, size = indptr[row], indptr[row + 1] - indptr[row]
        word, phi, weight = np.empty((size, n_topics)), np.empty((size, n_topics)), result[row]
        mass, added = 0.0, leaning[row] if len(leaning) else added
        for k in range(n_topics):
            weight[k] = alpha[corpus[row], k]
            for i in range(size):
                word[i, k] = topics[corpus[row], k, terms[first + i]] + 1e-100
                phi[i, k] = 1 / n_topics
                weight[k] += repeats[first + i] / n_topics
            mass += weight[k]
        for _ in range(_MAX_PASSES):
            moved = 0.0
            for i in range(size):
                norm = 0.0
                for k in range(n_topics):
                    joint[k] = (weight[k] - phi[i, k] + added[k]) * word[i, k]
                    norm += joint[k]
                for k in range(n_topics):
                    change = joint[k] / norm - phi[i, k]
                    phi[i, k] += change
                    weight[k] += repeats[first + i] * change
                    moved += repeats[first + i] * abs(change)
            if moved < _TOLERANCE * mass:
                break
        for k in range(n_topics):
            weight[k] /= mass
    return result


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

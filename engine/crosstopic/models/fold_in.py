"""Topic proportions of new documents, with the topics held fixed."""

import numpy as np
from numba import njit
from scipy import sparse

_MAX_PASSES = 200
_TOLERANCE = 1e-4  # share of a document's tokens that moved in the last pass


def fold_in(
    matrix: sparse.csr_matrix, corpus_index: np.ndarray, topic_terms: np.ndarray, alpha: float | np.ndarray = 0.2
) -> np.ndarray:
    """(documents, topics) proportions by CVB0. Row d uses topic_terms[corpus_index[d]].

    topic_terms: (corpora, topics, terms). alpha: a number, or (corpora, topics).
    """
    return _fold_in(*kernel_arguments(matrix, corpus_index, topic_terms, alpha))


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
) -> np.ndarray:
    n_topics = topics.shape[1]
    result = np.empty((len(corpus), n_topics))
    joint = np.empty(n_topics)
    for row in range(len(corpus)):
        first, size = indptr[row], indptr[row + 1] - indptr[row]
        word, phi, weight = np.empty((size, n_topics)), np.empty((size, n_topics)), result[row]
        mass = 0.0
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
                    joint[k] = (weight[k] - phi[i, k]) * word[i, k]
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

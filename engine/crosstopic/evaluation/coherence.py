"""Whether a topic's top words belong together (coherence) and belong to it alone (exclusivity).

Two words occur together when one document holds both. `matrix` is a (documents, terms) CSR of counts, and `words`
is (topics, m): the columns of each topic's m top words, best first. Higher is better for every score.
"""

from collections.abc import Iterator

import numpy as np
from scipy import sparse


def top_words(topic_terms: np.ndarray, n: int = 10) -> np.ndarray:
    """(topics, n) the columns of the likeliest terms of a (topics, terms) array, best first."""
    return np.argsort(-topic_terms, axis=1, kind="stable")[:, :n]


def umass(matrix: sparse.csr_matrix, words: np.ndarray, epsilon: float = 1.0) -> np.ndarray:
    """(topics,) Σ_{b<a} ln((D(a, b) + ε) / D(b)), where D counts documents (Mimno et al., 2011)."""
    a, b = np.tril_indices(np.shape(words)[1], -1)
    return np.array(
        [np.log((both[a, b] + epsilon) / np.maximum(both[b, b], 1)).sum() for both in _together(matrix, words)]
    )


def pmi(matrix: sparse.csr_matrix, words: np.ndarray, epsilon: float = 1e-12) -> np.ndarray:
    """(topics,) the mean over pairs of ln((P(a, b) + ε) / (P(a) P(b))) (Newman et al., 2010)."""
    a, b = np.tril_indices(np.shape(words)[1], -1)
    n = matrix.shape[0]
    scores = []
    for both in _together(matrix, words):
        alone = np.maximum(both.diagonal(), 1) / n
        scores.append(_mean(np.log((both[a, b] / n + epsilon) / (alone[a] * alone[b]))))
    return np.array(scores)


def npmi(matrix: sparse.csr_matrix, words: np.ndarray) -> np.ndarray:
    """(topics,) the mean over pairs of PMI / −ln P(a, b): −1 never together, 0 by chance, 1 always together.

    With two words to a row, this scores the edges of a word graph.
    """
    a, b = np.tril_indices(np.shape(words)[1], -1)
    scores = []
    for both in _together(matrix, words):
        share = both / matrix.shape[0]
        joint = share[a, b]
        with np.errstate(divide="ignore", invalid="ignore"):
            pairs = np.log(joint / (share[a, a] * share[b, b])) / -np.log(joint)
        scores.append(_mean(np.select([joint == 0, joint == 1], [-1.0, 1.0], pairs)))
    return np.array(scores)


def exclusivity(topic_terms: np.ndarray, n: int = 10) -> np.ndarray:
    """(topics,) the mean over a topic's top `n` words of its share of the word's probability in all topics."""
    words = top_words(topic_terms, n)
    own = np.take_along_axis(topic_terms, words, axis=1)
    return (own / np.maximum(topic_terms.sum(axis=0)[words], np.finfo(np.float32).tiny)).mean(axis=1)


def _together(matrix: sparse.csr_matrix, words: np.ndarray) -> Iterator[np.ndarray]:
    """For each topic, (m, m) the documents that hold both words. The diagonal counts each word's documents."""
    used, places = np.unique(words, return_inverse=True)
    present = (sparse.csr_matrix(matrix)[:, used] > 0).astype(np.float64).tocsc()
    for columns in places.reshape(np.shape(words)):
        block = present[:, columns]
        yield (block.T @ block).toarray()


def _mean(pairs: np.ndarray) -> float:
    return float(pairs.mean()) if len(pairs) else np.nan

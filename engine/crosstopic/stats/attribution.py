"""Which topic each word belongs to.

The corpora's own topics were fitted to the corpus labels, so words attributed through them would confirm whatever
the fit found. Here a word goes to topic k in proportion to θ_dk β_kw, with β the topic shared by all corpora.
Labels can then be shuffled without a refit.
"""

from itertools import pairwise

import numpy as np
from numba import njit
from scipy import sparse

LEAST_SHARE = 0.05
"""A smaller share of a word is left out. It is mostly the prior, and would make memory grow with words times topics."""


def attribute(matrix: sparse.csr_matrix, doc_topics: np.ndarray, topic_terms: np.ndarray) -> list[sparse.csr_matrix]:
    """For each topic, (documents, terms) the expected occurrences in it."""
    arrays = (
        matrix.indptr.astype(np.int64),
        matrix.indices.astype(np.int32, copy=False),
        matrix.data.astype(np.int32, copy=False),
        np.require(doc_topics, float, ["C", "W"]),
        np.ascontiguousarray(topic_terms.T, np.float32),
    )
    ends = np.zeros((len(topic_terms), matrix.shape[0] + 1), np.int32)
    _attribute(*arrays, ends, np.zeros(len(ends), np.int64), np.zeros(0, np.int32), np.zeros(0, np.float32))
    starts = np.concatenate([[0], np.cumsum(ends[:, -1], dtype=np.int64)])
    terms, values = np.empty(starts[-1], np.int32), np.empty(starts[-1], np.float32)
    _attribute(*arrays, ends, starts[:-1].copy(), terms, values)
    return [
        sparse.csr_matrix((values[start:stop], terms[start:stop], ends[topic]), shape=matrix.shape)
        for topic, (start, stop) in enumerate(pairwise(starts))
    ]


@njit(cache=True, nogil=True, error_model="numpy")
def _attribute(
    indptr: np.ndarray,
    terms: np.ndarray,
    repeats: np.ndarray,
    doc_topics: np.ndarray,
    term_topics: np.ndarray,
    ends: np.ndarray,
    places: np.ndarray,
    out_terms: np.ndarray,
    out_values: np.ndarray,
) -> None:
    """Write each topic's entries from its place in `places` on, and where each row ends. With no room, only count."""
    n_topics, firsts = len(places), places.copy()
    own = np.empty(n_topics, np.float32)
    for row in range(len(indptr) - 1):
        for k in range(n_topics):
            own[k] = doc_topics[row, k]
        for entry in range(indptr[row], indptr[row + 1]):
            term, total = terms[entry], np.float32(1e-30)
            for k in range(n_topics):
                total += own[k] * term_topics[term, k]
            for k in range(n_topics):
                joint = own[k] * term_topics[term, k]
                if joint >= LEAST_SHARE * total:
                    if len(out_terms):
                        out_terms[places[k]] = term
                        out_values[places[k]] = np.float32(repeats[entry]) * joint / total
                    places[k] += 1
        for k in range(n_topics):
            ends[k, row + 1] = places[k] - firsts[k]


def said_in_topics(
    matrix: sparse.csr_matrix, groups: np.ndarray, doc_topics: np.ndarray, topic_terms: np.ndarray, uses: np.ndarray
) -> np.ndarray:
    """(groups, terms, topics) whether the group says the term in a document that `uses` the topic, or mostly in it."""
    said = np.zeros((groups.max() + 1, *topic_terms.shape[::-1]), bool)
    rows = matrix.indptr.astype(np.int64), matrix.indices.astype(np.int32, copy=False), groups.copy()
    _mark(*rows, np.require(doc_topics, float, ["C", "W"]), np.array(topic_terms.T, float, order="C"), uses, said)
    return said


@njit(cache=True, nogil=True, fastmath={"reassoc"})
def _mark(
    indptr: np.ndarray,
    terms: np.ndarray,
    groups: np.ndarray,
    doc_topics: np.ndarray,
    term_topics: np.ndarray,
    uses: np.ndarray,
    said: np.ndarray,
) -> None:
    for row in range(len(groups)):
        weights, used, of_group = doc_topics[row], uses[row], said[groups[row]]
        for term in terms[indptr[row] : indptr[row + 1]]:
            rates, marks, total = term_topics[term], of_group[term], 0.0
            for k in range(len(used)):
                total += weights[k] * rates[k]
            for k in range(len(used)):
                marks[k] |= used[k] | (2 * weights[k] * rates[k] >= total)

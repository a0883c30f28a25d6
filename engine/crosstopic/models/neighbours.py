"""Every document's vector, and its neighbours in meaning. None of this sees the corpus labels."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd

from crosstopic.data.corpus import Counts
from crosstopic.data.matrices import row_runs
from crosstopic.runtime.memo import remembered
from crosstopic.runtime.progress import Progress
from crosstopic.runtime.threads import serial_algebra
from crosstopic.stats.clusters import NO_CLUSTER, consensus_clusters, rarity, reduced, sampled_rows, smoothed, weighted
from crosstopic.stats.nearest import links_to, most_similar, nearest_others

NEIGHBOURS = 15
MOST_WORTH = 60.0  # words that the neighbours' topics count for. With more, long texts are predicted worse
_WORD_DIMENSIONS, _MOST_WORD_WEIGHT = 100, 0.6
_SMOOTHINGS, _FINALISTS = 3, 12
_SMOOTHED_DIMENSIONS = 100
_LEAST_DOCUMENTS = 4 * NEIGHBOURS


@dataclass(frozen=True)
class Space:
    """Places documents by their words (latent semantic analysis) and, where they have one, by their given vector."""

    rarity: np.ndarray  # (terms,)
    axes: np.ndarray  # (terms, dimensions)
    word_mean: np.ndarray
    given_mean: np.ndarray | None
    word_weight: float  # beside a given vector

    def place(self, matrix: sparse.csr_matrix, given: np.ndarray | None) -> np.ndarray:
        """(documents, dimensions) of length 1."""
        words = normalize(normalize(weighted(matrix, self.rarity) @ self.axes) - self.word_mean)
        words *= (matrix.getnnz(axis=1) > 0)[:, None]
        if self.given_mean is None:
            return words
        meaning = np.zeros((len(words), len(self.given_mean)), np.float32)
        if given is not None:
            meaning = normalize(normalize(given.astype(np.float32)) - self.given_mean)
        return normalize(np.hstack([meaning, self.word_weight * words]))


@remembered
def space_of(counts: Counts) -> Space:
    weights = rarity(counts.matrix)
    sample = weighted(counts.matrix[sampled_rows(counts.matrix)], weights)
    with serial_algebra:
        axes = np.ascontiguousarray(randomized_svd(sample, _WORD_DIMENSIONS, n_iter=4, random_state=0)[2].T)
    given = None if counts.vectors is None else normalize(counts.vectors.astype(np.float32)).mean(axis=0)
    # A few words say little: on titles, a third of the weight raised the NMI with the labels from 0.33 to 0.45.
    word_weight = min(0.1 * _median_length(counts) ** 0.5, _MOST_WORD_WEIGHT)
    return Space(weights, axes, normalize(sample @ axes).mean(axis=0), given, word_weight)


@remembered
def document_vectors(counts: Counts) -> np.ndarray:
    """(documents, dimensions) of length 1."""
    space, given = space_of(counts), counts.vectors
    vectors = np.empty(
        (len(counts.lengths), space.axes.shape[1] + (0 if given is None else given.shape[1])), np.float32
    )
    for rows in row_runs(counts.matrix):
        vectors[rows] = space.place(counts.matrix[rows], None if given is None else given[rows])
    return vectors


@dataclass(frozen=True)
class Neighbourhood:
    """mean: (documents, documents) takes the mean over each one's neighbours. worth: of that mean, in words."""

    counts: Counts
    mean: sparse.csr_matrix
    worth: float

    def leaning(self, doc_topics: np.ndarray) -> np.ndarray:
        """(documents, topics) what the neighbours add to each document's α."""
        return self.worth * (self.mean @ doc_topics)

    def clusters(self, n_clusters: int, seed: int, progress: Progress) -> np.ndarray:
        """(documents,) from vectors that were averaged with their neighbours', which sharpens the groups."""
        points, rows = document_vectors(self.counts), sampled_rows(self.counts.matrix)
        labels = np.full(len(points), NO_CLUSTER)
        with serial_algebra:
            points = smoothed(reduced(points, _SMOOTHED_DIMENSIONS, rows), NEIGHBOURS * self.mean, _SMOOTHINGS)
            points = reduced(points[rows], int(np.clip(3 * n_clusters - 10, 20, 50)))
            labels[rows] = consensus_clusters(points, n_clusters, seed, progress, _FINALISTS)
            # A tight corner can take a cluster. With one more for each of those, they are the first to be merged.
            if spare := int(np.sum(np.bincount(labels[rows]) < 0.1 * len(rows) / n_clusters)):
                labels[rows] = consensus_clusters(points, n_clusters + spare, seed, progress, _FINALISTS)
        return np.where(labels == NO_CLUSTER, labels, np.unique(labels[rows]).searchsorted(labels))


def has_neighbours(counts: Counts) -> bool:
    """Whether neighbours inform the documents' topics."""
    return counts.vectors is not None and int(np.count_nonzero(counts.lengths)) >= _LEAST_DOCUMENTS


@remembered
def neighbourhood(counts: Counts) -> Neighbourhood:
    with serial_algebra:
        nearest = nearest_others(document_vectors(counts), NEIGHBOURS)
    return Neighbourhood(counts, links_to(nearest, len(nearest)) / NEIGHBOURS, _worth(counts))


def leaning_of_new(
    counts: Counts, doc_topics: np.ndarray, matrix: sparse.csr_matrix, given: np.ndarray | None
) -> np.ndarray:
    """(new documents, topics) what their neighbours among the fitted documents add to their α."""
    nearest, _ = most_similar(space_of(counts).place(matrix, given), document_vectors(counts), NEIGHBOURS)
    return _worth(counts) * (links_to(np.sort(nearest), len(doc_topics)) @ doc_topics) / NEIGHBOURS


def _worth(counts: Counts) -> float:
    return min(2 * _median_length(counts), MOST_WORTH)


def _median_length(counts: Counts) -> float:
    return float(np.median(counts.lengths[counts.lengths > 0]))

"""Clusters of documents. Topics that start from them read better, and depend less on the seed.

k-means is ours: scikit-learn's runs one at a time, which for these small problems takes several times as long.
"""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd

from crosstopic.errors import SettingError
from crosstopic.models.lda.collapsed import merge_topics
from crosstopic.models.options import MAX_TOPICS
from crosstopic.runtime.progress import Progress
from crosstopic.runtime.threads import serial_algebra
from crosstopic.stats.units import membership

NO_CLUSTER = -1
DOCUMENTS_PER_CLUSTER = 5  # with fewer, each document holds several topics, and clusters say little of them
_MOST_DOCUMENTS = 10_000
_ROUNDS = 20
_FINALISTS = 4


def cluster_documents(matrix: sparse.csr_matrix, n_clusters: int, seed: int, progress: Progress) -> np.ndarray:
    """(documents,) the consensus of many k-means runs. Documents that are empty, or not sampled, get `NO_CLUSTER`."""
    labels, rows = np.full(matrix.shape[0], NO_CLUSTER), sampled_rows(matrix)
    if n_clusters == 1 or len(rows) < n_clusters:
        labels[rows] = np.arange(len(rows)) % n_clusters
        return labels
    with serial_algebra:
        points = word_vectors(matrix[rows], int(np.clip(2 * n_clusters, 20, 100)))
        labels[rows] = consensus_clusters(points, n_clusters, seed, progress)
    return labels


def word_vectors(matrix: sparse.csr_matrix, dimensions: int) -> np.ndarray:
    """(documents, dimensions) of length 1, by latent semantic analysis. As an exact SVD would, it takes no seed."""
    left, values, _ = randomized_svd(weighted(matrix), dimensions, n_iter=10, random_state=0)
    return normalize(left * values)


def sampled_rows(matrix: sparse.csr_matrix) -> np.ndarray:
    """The rows with words, or an even spread of them. It takes no seed, so that all seeds see the same documents."""
    rows = np.flatnonzero(np.diff(matrix.indptr))
    return rows[np.linspace(0, len(rows) - 1, min(len(rows), _MOST_DOCUMENTS)).round().astype(int)]


def weighted(matrix: sparse.csr_matrix) -> sparse.csr_matrix:
    """Log counts times inverse document frequency, in rows of length 1."""
    rarity = np.log((matrix.shape[0] + 1) / np.maximum(matrix.getnnz(axis=0), 1))
    values = (np.log1p(matrix.data) * rarity[matrix.indices]).astype(np.float32)
    return normalize(sparse.csr_matrix((values, matrix.indices, matrix.indptr), matrix.shape))


def given_clusters(labels: Any, matrix: sparse.csr_matrix) -> np.ndarray:
    """Another tool's labels, numbered from 0. A missing one is no cluster, and nor is −1, as in BERTopic."""
    listed = list(labels) if isinstance(labels, Iterable) and not isinstance(labels, str | dict) else []
    if len(listed) != matrix.shape[0] or not all(map(pd.api.types.is_scalar, listed)):
        raise SettingError(
            f"start must be a pooled LDA, or a cluster label for each of the {matrix.shape[0]:,} rows of "
            "counts.documents. Preparing may have dropped some documents, so label those that are left."
        )
    named = pd.Series(listed, dtype=object)
    clusters, _ = pd.factorize(named.mask(named.isin([-1, "-1"]) | (np.diff(matrix.indptr) == 0)))
    if clusters.max() == NO_CLUSTER:
        raise SettingError("start puts no document in a cluster. Label some, or leave it out.")
    if clusters.max() >= MAX_TOPICS:
        raise SettingError(f"start has {clusters.max() + 1:,} clusters. Merge them to at most {MAX_TOPICS}.")
    return clusters


def with_exactly(
    matrix: sparse.csr_matrix, labels: np.ndarray, n_clusters: int, seed: int, progress: Progress
) -> np.ndarray:
    """The labels, with the most alike clusters merged or the largest halved until there are `n_clusters`."""
    labels, rows = labels.copy(), np.flatnonzero(labels != NO_CLUSTER)
    if (n_given := labels.max() + 1) > n_clusters:
        cluster_counts = (membership(labels[rows], n_given) @ matrix[rows]).toarray()
        labels[rows] = merge_topics(np.eye(n_given), cluster_counts, n_clusters)[0].argmax(axis=1)[labels[rows]]
    for new in range(n_given, n_clusters):
        rows = np.flatnonzero(labels == np.bincount(labels[labels != NO_CLUSTER]).argmax())
        labels[rows[cluster_documents(matrix[rows], 2, seed, lambda *_: progress(0, "Clustering")) == 1]] = new
    return labels


def consensus_clusters(points: np.ndarray, n_clusters: int, seed: int, progress: Progress) -> np.ndarray:
    """(points,) labels. In the last step two points are as near as the runs that put them together are many."""
    n_runs = int(np.clip(900 // n_clusters, _FINALISTS, 40))
    members = lloyd(points, _spread_centres(points, n_clusters, n_runs, np.random.default_rng(seed)), progress)
    votes = members.reshape(-1, len(points)).T
    return lloyd(votes, _means(members[:_FINALISTS], votes), lambda _, stage: progress(1, stage))[0].argmax(axis=0)


def lloyd(points: np.ndarray, centres: np.ndarray, progress: Progress) -> np.ndarray:
    """(runs, clusters, points) memberships from (runs, clusters, dimensions) centres, the tightest run first."""
    for done in range(_ROUNDS):
        progress(done / _ROUNDS, "Clustering the documents")
        nearness = (centres.reshape(-1, points.shape[1]) @ points.T).reshape(*centres.shape[:2], -1)
        nearness -= np.square(centres).sum(axis=2, keepdims=True) / 2  # now −|x − c|² / 2, but for a term in x alone
        nearest = nearness.max(axis=1, keepdims=True)
        members = np.equal(nearness, nearest, out=nearness, casting="unsafe")
        before, centres = centres, _means(members, points)
        if np.array_equal(before, centres):
            break
    return members[np.argsort(-nearest.sum(axis=(1, 2), dtype=float), kind="stable")]


def _means(members: np.ndarray, points: np.ndarray) -> np.ndarray:
    sums = (members.reshape(-1, len(points)) @ points).reshape(*members.shape[:2], -1)
    return sums / np.maximum(members.sum(axis=2, keepdims=True), 1)


def _spread_centres(points: np.ndarray, n_clusters: int, n_runs: int, rng: np.random.Generator) -> np.ndarray:
    """Greedy k-means++ for points of length 1: of a few far points, each run takes the one that helps most."""
    runs, trials = np.arange(n_runs), 2 + int(np.log(n_clusters))
    chosen = [rng.integers(len(points), size=n_runs)]
    gaps = 1 - points[chosen[0]] @ points.T
    for _ in range(n_clusters - 1):
        steps = np.cumsum(np.maximum(gaps, 1e-9), axis=1, dtype=float)
        drawn = np.array([np.searchsorted(row, rng.random(trials) * row[-1]) for row in steps])
        left = np.minimum(1 - (points[drawn.ravel()] @ points.T).reshape(n_runs, trials, -1), gaps[:, None])
        best = left.sum(axis=2).argmin(axis=1)
        chosen.append(drawn[runs, best])
        gaps = left[runs, best]
    return points[np.array(chosen).T]

"""Documents as points, and k-means for them.

k-means is ours: scikit-learn's runs one at a time, which for these small problems takes several times as long.
"""

from typing import TypeAlias

import numpy as np
from numba import njit
from scipy import sparse
from scipy.spatial.distance import cdist
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd

from crosstopic.data.matrices import holders
from crosstopic.runtime.progress import Progress
from crosstopic.stats.nearest import links_to

Points: TypeAlias = np.ndarray | sparse.csr_matrix
NO_CLUSTER = -1
_MOST_DOCUMENTS = 10_000
_ROUNDS = 20
_FINALISTS = 4


def rarity(matrix: sparse.csr_matrix) -> np.ndarray:
    """(terms,) the inverse document frequency."""
    return np.log((matrix.shape[0] + 1) / np.maximum(holders(matrix), 1))


def weighted(matrix: sparse.csr_matrix, by: np.ndarray | None = None) -> sparse.csr_matrix:
    """Log counts times the terms' `rarity`, in rows of length 1."""
    values = (np.log1p(matrix.data) * (rarity(matrix) if by is None else by)[matrix.indices]).astype(np.float32)
    return normalize(sparse.csr_matrix((values, matrix.indices, matrix.indptr), matrix.shape))


def sampled_rows(matrix: sparse.csr_matrix) -> np.ndarray:
    """The rows with words, or an even spread of them. It takes no seed, so that all seeds see the same documents."""
    rows = np.flatnonzero(np.diff(matrix.indptr))
    return rows[np.linspace(0, len(rows) - 1, min(len(rows), _MOST_DOCUMENTS)).round().astype(int)]


def word_vectors(matrix: sparse.csr_matrix, dimensions: int) -> np.ndarray:
    """(documents, dimensions) of length 1, by latent semantic analysis. As an exact SVD would, it takes no seed."""
    left, values, _ = randomized_svd(weighted(matrix), dimensions, n_iter=10, random_state=0)
    return normalize(left * values)


def spectral_vectors(matrix: sparse.csr_matrix, dimensions: int) -> np.ndarray:
    """(documents, dimensions) of length 1, from the regularised graph of documents and terms (Qin and Rohe, 2013).

    On short texts `word_vectors` gives each frequent term a direction of its own. These follow chains of shared terms.
    """
    holds = (matrix > 0).astype(np.float32)
    rows, columns = holds.getnnz(axis=1), holds.getnnz(axis=0)
    scales = [sparse.diags((degree + part * degree.mean()) ** -0.5) for degree, part in ((rows, 0.2), (columns, 0.03))]
    graph = (scales[0] @ holds @ scales[1]).astype(np.float32)
    return normalize(randomized_svd(graph, dimensions, n_iter=10, random_state=0)[0])


def smoothed(points: np.ndarray, links: sparse.csr_matrix, times: int) -> np.ndarray:
    """Each point summed with those that it links to, again and again, which sharpens the groups."""
    for _ in range(times):
        points = normalize(points + links @ points)
    return points


def reduced(points: np.ndarray, dimensions: int, rows: np.ndarray | slice = slice(None)) -> np.ndarray:
    """(points, dimensions) of length 1, along the main axes of these rows."""
    return normalize(points @ main_axes(points[rows], dimensions))


def main_axes(points: np.ndarray, dimensions: int) -> np.ndarray:
    return randomized_svd(points, dimensions, random_state=0)[2].T


def consensus_clusters(
    points: np.ndarray, n_clusters: int, seed: int, progress: Progress, finalists: int = _FINALISTS
) -> np.ndarray:
    """(points,) labels. In the last step two points are as near as the runs that put them together are many."""
    n_runs = int(np.clip(900 // n_clusters, _FINALISTS, 40))
    labels = lloyd(points, _spread_centres(points, n_clusters, n_runs, np.random.default_rng(seed)), progress)
    votes = _votes(labels, n_clusters)
    return lloyd(votes, _means(labels[:finalists], n_clusters, votes), lambda _, stage: progress(1, stage))[0]


def quick_clusters(points: np.ndarray, n_clusters: int) -> np.ndarray:
    """(points,) labels from the tightest of a few runs. It takes no seed, and serves for hundreds of clusters."""
    centres = _spread_centres(points, n_clusters, int(np.clip(300 // n_clusters, 1, 8)), np.random.default_rng(0))
    return lloyd(points, centres, lambda *_: None)[0]


def merged_clusters(centres: np.ndarray, sizes: np.ndarray, n_groups: int) -> np.ndarray:
    """(clusters,) the group of each, by Ward's rule. SciPy's cannot begin from clusters of unequal sizes."""
    centres, sizes, group = centres.astype(float), sizes.astype(float), np.arange(len(centres))
    while len(left := np.unique(group)) > n_groups:
        cost = cdist(centres[left], centres[left], "sqeuclidean") / (1 / sizes[left, None] + 1 / sizes[left])
        np.fill_diagonal(cost, np.inf)
        pair = left[list(np.unravel_index(cost.argmin(), cost.shape))]
        centres[pair[0]], sizes[pair[0]] = np.average(centres[pair], 0, sizes[pair]), sizes[pair].sum()
        group[group == pair[1]] = pair[0]
    return group


def lloyd(points: Points, centres: np.ndarray, progress: Progress) -> np.ndarray:
    """(runs, points) labels from (runs, clusters, dimensions) centres, the tightest run first."""
    (n_runs, n_clusters, dimensions), centres = centres.shape, centres.astype(np.float32)
    labels, tightness, going = (
        np.full((n_runs, points.shape[0]), NO_CLUSTER, np.int32),
        np.zeros(n_runs),
        np.arange(n_runs),
    )
    for done in range(_ROUNDS):
        progress(done / _ROUNDS, "Clustering the documents")
        products = np.ascontiguousarray(centres.reshape(-1, dimensions) @ points.T, np.float32)
        found, tightness[going] = _nearest(products, np.square(centres).sum(axis=2) / 2)
        has_moved, labels[going] = (found != labels[going]).any(axis=1), found
        if not len(going := going[has_moved]):
            break
        centres = _means(labels[going], n_clusters, points)
    return labels[np.argsort(-tightness, kind="stable")]


@njit(cache=True, nogil=True)
def _nearest(products: np.ndarray, halves: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each run's labels and tightness. x · c − |c|² / 2 is −|x − c|² / 2, but for a term in x alone."""
    (n_runs, n_clusters), n_points = halves.shape, products.shape[1]
    labels, tightness = np.zeros((n_runs, n_points), np.int32), np.zeros(n_runs)
    for run in range(n_runs):
        best, own = np.full(n_points, -np.inf, np.float32), labels[run]
        for cluster in range(n_clusters):
            row, half = products[run * n_clusters + cluster], halves[run, cluster]
            for point in range(n_points):
                nearness = row[point] - half
                own[point] = cluster if nearness > best[point] else own[point]
                best[point] = max(best[point], nearness)
        for point in range(n_points):
            tightness[run] += best[point]
    return labels, tightness


def _votes(labels: np.ndarray, n_clusters: int) -> sparse.csr_matrix:
    """(points, runs · clusters) with a 1 at each point's cluster in each run."""
    return links_to(labels.T + n_clusters * np.arange(len(labels), dtype=np.int32), len(labels) * n_clusters)


def _means(labels: np.ndarray, n_clusters: int, points: Points) -> np.ndarray:
    """(runs, clusters, dimensions). An empty cluster's is 0."""
    votes = _votes(labels, n_clusters)
    sums, sizes = votes.T @ points, np.bincount(votes.indices, minlength=votes.shape[1])
    means = (sums.toarray() if sparse.issparse(sums) else sums) / np.maximum(sizes, 1).astype(np.float32)[:, None]
    return means.astype(np.float32, copy=False).reshape(len(labels), n_clusters, -1)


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

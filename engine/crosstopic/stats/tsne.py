"""t-SNE (van der Maaten and Hinton, 2008) of a few thousand points.

Every pair repels, with no approximation. At this size that runs in vector registers several times faster than
scikit-learn's Barnes-Hut tree, and its sums have one order, whatever the number of cores.
"""

import numpy as np
from numba import njit
from scipy import sparse, special

from crosstopic.stats.nearest import nearest_others

_PERPLEXITY = 20
_PHASES = ((150, 4.0, 0.8), (50, 1.0, 0.8))  # steps, exaggeration and momentum


def tsne(points: np.ndarray) -> np.ndarray:
    """(points, 2) from four or more (points, dimensions) of length 1. It starts from their two main axes."""
    links, centred = affinities(points, min(_PERPLEXITY, (len(points) - 1) / 3)), points - points.mean(axis=0)
    places = np.ascontiguousarray(np.linalg.eigh(centred.T @ centred)[1][:, :-3:-1].T @ centred.T, np.float32)
    places *= 1e-4 / max(places[0].std(), 1e-12)
    rate = max(len(points) / 16, 50)
    for n_steps, exaggeration, momentum in _PHASES:
        move, gains = np.zeros_like(places), np.ones_like(places)
        for _ in range(n_steps):
            slope = gradient(places, links.indptr, links.indices, links.data, exaggeration)
            gains = np.maximum(np.where(move * slope < 0, gains + 0.2, gains * 0.8), 0.01)
            move = momentum * move - rate * gains * slope
            places += move
    return places.T


def affinities(points: np.ndarray, perplexity: float) -> sparse.csr_matrix:
    """(points, points) P, which is symmetric and sums to 1, over each point's nearest others."""
    nearest = nearest_others(points, int(min(3 * perplexity + 1, len(points) - 1)))
    gaps = np.column_stack([np.square(points - points[own]).sum(axis=1, dtype=float) for own in nearest.T])
    log_precision = np.zeros((len(points), 1))
    for step in 10 * 0.5 ** np.arange(25):  # by bisection, each point's Gaussian gets the perplexity
        given = special.softmax(-np.exp(log_precision) * gaps, axis=1)
        log_precision += step * np.sign(special.entr(given).sum(axis=1, keepdims=True) - np.log(perplexity))
    starts = nearest.shape[1] * np.arange(len(points) + 1)
    one_way = sparse.csr_matrix((given.ravel(), nearest.ravel(), starts), (len(points), len(points)))
    return ((one_way + one_way.T) / (2 * len(points))).astype(np.float32)


@njit(cache=True, nogil=True, fastmath={"reassoc", "contract"}, error_model="numpy")
def gradient(
    places: np.ndarray, starts: np.ndarray, others: np.ndarray, links: np.ndarray, exaggeration: float
) -> np.ndarray:
    """Of the Kullback-Leibler divergence, at (2, points) places. The next three arrays are those of P."""
    x, y, one, total = places[0], places[1], np.float32(1), np.float64(0)
    push_x, push_y, slope = np.zeros_like(x), np.zeros_like(y), np.empty_like(places)
    for i in range(len(x)):
        own_x, own_y, sum_x, sum_y, sum_near = x[i], y[i], np.float32(0), np.float32(0), np.float32(0)
        for j in range(i):
            across, up = own_x - x[j], own_y - y[j]
            near = one / (one + across * across + up * up)
            across, up = near * near * across, near * near * up
            sum_x, sum_y, sum_near = sum_x + across, sum_y + up, sum_near + near
            push_x[j] -= across
            push_y[j] -= up
        push_x[i], push_y[i], total = sum_x, sum_y, total + 2 * sum_near
    for i in range(len(x)):
        sum_x, sum_y = np.float32(0), np.float32(0)
        for entry in range(starts[i], starts[i + 1]):
            across, up = x[i] - x[others[entry]], y[i] - y[others[entry]]
            pull = links[entry] / (one + across * across + up * up)
            sum_x, sum_y = sum_x + pull * across, sum_y + pull * up
        slope[0, i] = 4 * (exaggeration * sum_x - push_x[i] / total)
        slope[1, i] = 4 * (exaggeration * sum_y - push_y[i] / total)
    return slope

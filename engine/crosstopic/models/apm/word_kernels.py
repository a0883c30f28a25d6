"""Kernels of the word step. With the weights fixed, each word is its own L1 Poisson regression.

A word's coefficients are its K intercepts, then the edges of its working set. Edge f = t · K + j has the
regressor w_ij z_it. Losses and gradients are those of n F (see problem.py).

These do the sparse and small parts, and newton.py the dense part. Each kernel takes a whole block of words, since
threads that come back to Python for every word mostly wait for each other.
"""

# numba's type stubs lack the wrapper options, and miscount an intrinsic's arguments.
# mypy: disable-error-code="call-overload, call-arg, var-annotated"

from typing import NamedTuple

import numpy as np
from numba import njit

from crosstopic.models import simd

_kernel = njit(cache=True, nogil=True, error_model="numpy", no_cfunc_wrapper=True)
# Sums may be reordered, which lets them use vector registers. Without wrappers for Python they compile faster.
_helper = njit(fastmath={"reassoc", "contract"}, error_model="numpy", no_cpython_wrapper=True, no_cfunc_wrapper=True)


class Columns(NamedTuple):
    """z by word, and the weights."""

    starts: np.ndarray
    documents: np.ndarray
    predictors: np.ndarray
    weights: np.ndarray  # (topics, documents)
    rough_by_document: np.ndarray  # the same in float32, transposed, and padded to whole vectors


class WorkingSets(NamedTuple):
    """A row for each word of a block, filled up with edges whose value is 0 and whose penalty is 1."""

    sizes: np.ndarray  # (words,) how many edges are real
    features: np.ndarray  # (words, edges)
    coefficients: np.ndarray  # (words, topics + edges)
    penalties: np.ndarray  # the same. An intercept is not penalised: its entry is only the unit of its violation


@_kernel
def add_edges(data: Columns, sets: WorkingSets, values: np.ndarray, linear: np.ndarray) -> None:
    """Add the edges' part of η to (words, documents) `linear`, with `values` in place of the coefficients."""
    n_topics = len(data.weights)
    for s in range(len(linear)):
        for a in range(sets.sizes[s]):
            value = values[s, n_topics + a]
            if value != 0.0:
                t, j = divmod(sets.features[s, a], n_topics)
                for e in range(data.starts[t], data.starts[t + 1]):
                    i = data.documents[e]
                    linear[s, i] += value * data.predictors[e] * data.weights[j, i]


@_kernel
def edge_gradients(data: Columns, sizes: np.ndarray, features: np.ndarray, residuals: np.ndarray) -> np.ndarray:
    """Shaped as `features`, from (words, documents) rates less targets. Sorted by topic, they are quickest."""
    gradients = np.zeros(features.shape)
    for s in range(len(residuals)):
        for a in range(sizes[s]):
            t, j = divmod(features[s, a], len(data.weights))
            total = 0.0
            for e in range(data.starts[t], data.starts[t + 1]):
                i = data.documents[e]
                total += residuals[s, i] * data.predictors[e] * data.weights[j, i]
            gradients[s, a] = total
    return gradients


@_kernel
def weight_products(rough_by_document: np.ndarray, n_topics: int, out: np.ndarray) -> None:
    """Fill `out` with each document's w_j w_k for k ≤ j. It needs one vector to spare at its end."""
    place, width = 0, rough_by_document.shape[1]
    for i in range(len(rough_by_document)):
        for j in range(n_topics):
            factor = simd.splat(rough_by_document[i, j])
            for k in range(0, j + 1, simd.LANES):  # what this writes past j, the next j overwrites
                simd.store(out, place + k, factor * simd.load(rough_by_document, i * width + k))
            place += j + 1


@_helper
def _add_edge_pairs(data: Columns, features: np.ndarray, rates: np.ndarray, hessian: np.ndarray) -> None:
    """The Hessian's lower triangle among the edges. Two edges meet only in documents that hold both predictors."""
    n_topics, n = data.weights.shape
    size, n_entries = n_topics + len(features), 1
    for feature in features:
        n_entries += data.starts[feature // n_topics + 1] - data.starts[feature // n_topics]
    # Each document has a linked list of its regressors so far. Entry 0 ends a list.
    heads, links, places = np.empty(n, np.uint32), np.empty(n_entries, np.uint32), np.empty(n_entries, np.uint32)
    values = np.empty(n_entries)
    for i in range(n):
        heads[i] = 0
    used = 0
    for a in range(n_topics, size):
        t, j = divmod(features[a - n_topics], n_topics)
        row, diagonal = hessian[a * size :], 0.0
        for e in range(data.starts[t], data.starts[t + 1]):
            i = data.documents[e]
            value, entry = data.predictors[e] * data.weights[j, i], heads[i]
            used += 1
            heads[i], links[used], places[used], values[used] = used, entry, a, value
            scaled = rates[i] * value
            diagonal += scaled * value
            while entry:
                row[places[entry]] += scaled * values[entry]
                entry = links[entry]
        row[a] = diagonal


@_helper
def _hessian(data: Columns, features: np.ndarray, rates: np.ndarray, corner: np.ndarray) -> np.ndarray:
    """Σ_i rate_i x_i x_iᵀ over the regressors x, flattened. It only steers the step, so float32 will do."""
    n_topics, width = len(data.weights), data.rough_by_document.shape[1]
    size = n_topics + len(features)
    hessian, sums = np.empty(size * size), np.empty(simd.LANES, np.float32)
    for a in range(size * size):
        hessian[a] = 0.0
    for j in range(n_topics):
        for k in range(j + 1):
            hessian[j * size + k] = corner[j * (j + 1) // 2 + k]
    for a in range(len(features)):
        t, j = divmod(features[a], n_topics)
        for first in range(0, n_topics, simd.LANES):
            vector = simd.splat(0.0)
            for e in range(data.starts[t], data.starts[t + 1]):
                i = data.documents[e]
                factor = rates[i] * data.predictors[e] * data.weights[j, i]
                vector += factor * simd.load(data.rough_by_document, i * width + first)
            simd.store(sums, 0, vector)
            for k in range(first, min(first + simd.LANES, n_topics)):
                hessian[(n_topics + a) * size + k] = sums[k - first]
    _add_edge_pairs(data, features, rates, hessian)
    for a in range(size):
        hessian[a * size + a] *= 1 + 1e-5  # outweighs the rounding, so the model stays convex
        for b in range(a):
            hessian[b * size + a] = hessian[a * size + b]
    return hessian


@_helper
def _descend(
    hessian: np.ndarray,
    gradient: np.ndarray,
    coefficients: np.ndarray,
    penalties: np.ndarray,
    n_topics: int,
    tolerance: float,
    step: np.ndarray,
) -> None:
    """step = the minimiser of the quadratic model plus the L1 term, by coordinate descent."""
    size = len(step)
    slope = np.empty(size)
    for a in range(size):
        step[a], slope[a] = 0.0, gradient[a]
    for _ in range(200):
        largest = 0.0
        for a in range(size):
            curvature = hessian[a * size + a] + 1e-12
            now = coefficients[a] + step[a]
            new = now - slope[a] / curvature
            if a >= n_topics:
                threshold = penalties[a] / curvature
                new = new - threshold if new > threshold else new + threshold if new < -threshold else 0.0
            if new != now:
                step[a] = new - coefficients[a]
                for b in range(size):
                    slope[b] += (new - now) * hessian[np.uint64(a * size + b)]
                largest = max(largest, abs(new - now) * curvature / penalties[a])
        if largest <= tolerance:
            return


@_kernel
def newton_steps(
    data: Columns,
    sets: WorkingSets,
    rates: np.ndarray,
    corners: np.ndarray,
    ridge: float,
    gradients: np.ndarray,
    tolerances: np.ndarray,
) -> np.ndarray:
    """Each word's proximal Newton step. `corners` are the Hessians among the intercepts, as `weight_products` goes."""
    n_topics, steps = len(data.weights), np.zeros(gradients.shape)
    for s in range(len(steps)):
        size = n_topics + sets.sizes[s]
        hessian = _hessian(data, sets.features[s, : sets.sizes[s]], rates[s], corners[s])
        for j in range(n_topics):
            hessian[j * size + j] += ridge
        step = steps[s, :size]
        _descend(hessian, gradients[s], sets.coefficients[s], sets.penalties[s], n_topics, tolerances[s], step)
    return steps


@njit(cache=True, nogil=True, fastmath={"reassoc", "contract"}, error_model="numpy", no_cfunc_wrapper=True)
def move_if_lower(
    changes: np.ndarray, growth: np.ndarray, allowed: np.ndarray, rates: np.ndarray, residuals: np.ndarray
) -> np.ndarray:
    """(words,) what a step's curvature adds to the loss. Where that is `allowed`, the last two arrays take the step.

    `changes` is what the step adds to each η, and `growth` is exp(change) − 1.
    """
    added = np.zeros(len(rates))
    for s in range(len(rates)):
        total = 0.0
        for i in range(rates.shape[1]):
            total += rates[s, i] * (growth[s, i] - changes[s, i])
        added[s] = total
        if total < allowed[s]:
            for i in range(rates.shape[1]):
                residuals[s, i] += rates[s, i] * growth[s, i]
                rates[s, i] += rates[s, i] * growth[s, i]
    return added

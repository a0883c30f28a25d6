"""Kernels of the word step. With the weights fixed, each word is its own L1 Poisson regression.

A word's coefficients are its K intercepts, then the edges of its working set. Edge f = t · K + j has the
regressor w_ij z_it. Losses and gradients are those of n F (see problem.py).
"""

# numba's type stubs lack the wrapper options, and miscount an intrinsic's arguments.
# mypy: disable-error-code="call-overload, call-arg, var-annotated"

import math
from typing import NamedTuple

import numpy as np
from numba import njit

from crosstopic.models import simd

MAX_RISE = 10.0  # of η in one step
ARMIJO = 1e-4

_kernel = njit(cache=True, nogil=True, error_model="numpy", no_cfunc_wrapper=True)
# Sums may be reordered, which lets them use vector registers. Without wrappers for Python they compile faster.
_helper = njit(fastmath={"reassoc", "contract"}, error_model="numpy", no_cpython_wrapper=True, no_cfunc_wrapper=True)


class Columns(NamedTuple):
    """y and z by word, and what each document adds to them."""

    starts: np.ndarray
    documents: np.ndarray
    responses: np.ndarray
    predictors: np.ndarray
    weights: np.ndarray  # (topics, documents)
    log_exposure: np.ndarray
    rough_by_topic: np.ndarray  # the weights in float32
    rough_by_document: np.ndarray  # and transposed, padded to whole vectors
    # With many topics those are a sum: each document's level, then for each topic the few documents that rise above it.
    heavy_starts: np.ndarray  # (topics + 2,) or empty
    heavy_documents: np.ndarray
    heavy_weights: np.ndarray


@_helper
def _predict(data: Columns, features: np.ndarray, coefficients: np.ndarray, out: np.ndarray) -> None:
    """out = η less its offset."""
    n_topics, n = data.weights.shape
    for i in range(n):
        out[i] = 0.0
    for j in range(n_topics):
        value = coefficients[j]
        for i in range(n):
            out[i] += value * data.weights[j, i]
    for a in range(len(features)):
        value = coefficients[n_topics + a]
        if value != 0.0:
            t, j = divmod(features[a], n_topics)
            for e in range(data.starts[t], data.starts[t + 1]):
                i = data.documents[e]
                out[i] += value * data.predictors[e] * data.weights[j, i]


@_kernel
def evaluate(
    data: Columns, word: int, pseudo_count: float, features: np.ndarray, coefficients: np.ndarray, state: np.ndarray
) -> None:
    """Fill one word's (3, documents) state: η less its offset, the rates (1 + γ) exp(η), and the targets y + β."""
    _predict(data, features, coefficients, state[0])
    for i in range(state.shape[1]):
        state[1, i] = math.exp(state[0, i] + data.log_exposure[i])
        state[2, i] = pseudo_count
    for e in range(data.starts[word], data.starts[word + 1]):
        state[2, data.documents[e]] += data.responses[e]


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
def _fill_gradient(
    data: Columns, features: np.ndarray, rates: np.ndarray, targets: np.ndarray, out: np.ndarray
) -> None:
    n_topics, n = data.weights.shape
    for j in range(n_topics):
        total = 0.0
        for i in range(n):
            total += (rates[i] - targets[i]) * data.weights[j, i]
        out[j] = total
    for a in range(len(features)):
        t, j = divmod(features[a], n_topics)
        total = 0.0
        for e in range(data.starts[t], data.starts[t + 1]):
            i = data.documents[e]
            total += (rates[i] - targets[i]) * data.predictors[e] * data.weights[j, i]
        out[n_topics + a] = total


@_helper
def _add_heavy_pairs(data: Columns, rates: np.ndarray, size: int, hessian: np.ndarray) -> None:
    """The lower triangle among the intercepts, at a few times K operations for a document in place of K²."""
    n_topics, width = len(data.weights), data.rough_by_document.shape[1]
    sums = np.zeros((n_topics + 1, width), np.float32)
    for run in range(n_topics + 1):
        for e in range(data.heavy_starts[run], data.heavy_starts[run + 1]):
            i = data.heavy_documents[e]
            factor = simd.splat(rates[i] * data.heavy_weights[e])
            for k in range(0, run or n_topics, simd.LANES):
                simd.add_to(sums, run * width + k, factor * simd.load(data.rough_by_document, i * width + k))
    for j in range(n_topics):
        for k in range(j + 1):
            hessian[j * size + k] = sums[0, k] + sums[j + 1, k]


@_kernel
def edge_gradient(data: Columns, state: np.ndarray, features: np.ndarray) -> np.ndarray:
    out = np.empty(len(data.weights) + len(features))
    _fill_gradient(data, features, state[1], state[2], out)
    return out[len(data.weights) :]


@_helper
def _hessian(data: Columns, features: np.ndarray, rates: np.ndarray) -> np.ndarray:
    """Σ_i rate_i x_i x_iᵀ over the regressors x, flattened. It only steers the step, so float32 will do."""
    n_topics, n = data.weights.shape
    size, width = n_topics + len(features), data.rough_by_document.shape[1]
    hessian, scaled, sums = np.empty(size * size), np.empty(n, np.float32), np.empty(simd.LANES, np.float32)
    for a in range(size * size):
        hessian[a] = 0.0
    if len(data.heavy_starts):
        _add_heavy_pairs(data, rates, size, hessian)
    else:
        for j in range(n_topics):
            for i in range(n):
                scaled[i] = np.float32(rates[i]) * data.rough_by_topic[j, i]
            for k in range(j + 1):
                total = np.float32(0.0)
                for i in range(n):
                    total += scaled[i] * data.rough_by_topic[k, i]
                hessian[j * size + k] = total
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


@_helper
def _violation(gradient: np.ndarray, coefficients: np.ndarray, penalties: np.ndarray, n_topics: int) -> float:
    """The largest distance from the optimality (KKT) conditions, over the penalty."""
    worst = 0.0
    for a in range(len(gradient)):
        ratio = gradient[a] / penalties[a]
        if a < n_topics:
            worst = max(worst, abs(ratio))
        elif coefficients[a] == 0.0:
            worst = max(worst, abs(ratio) - 1.0)
        else:
            worst = max(worst, abs(ratio + math.copysign(1.0, coefficients[a])))
    return worst


@_kernel
def newton_steps(
    data: Columns,
    state: np.ndarray,
    ridge: float,
    centre: float,
    features: np.ndarray,
    coefficients: np.ndarray,
    penalties: np.ndarray,
    max_steps: int,
    tolerance: float,
) -> tuple[float, int]:
    """Improve one word's `coefficients` in place by proximal Newton. Returns its loss and the steps taken.

    `state` comes from `evaluate`, and is used up. An intercept is not penalised:
    its entry in `penalties` is only the unit of its violation.
    """
    n_topics, n = data.weights.shape
    size = len(coefficients)
    linear, rates, targets = state[0], state[1], state[2]
    change, trial, gradient, step = np.empty(n), np.empty(n), np.empty(size), np.empty(size)
    steps = 0
    while steps < max_steps:
        _fill_gradient(data, features, rates, targets, gradient)
        for j in range(n_topics):
            gradient[j] += ridge * (coefficients[j] - centre)
        violation = _violation(gradient, coefficients, penalties, n_topics)
        if violation <= tolerance:
            break
        hessian = _hessian(data, features, rates)
        for j in range(n_topics):
            hessian[j * size + j] += ridge
        _descend(hessian, gradient, coefficients, penalties, n_topics, 0.01 * violation * min(violation, 1.0), step)
        _predict(data, features, step, change)
        length = _search_line(
            data, targets, linear, change, rates, trial, gradient, coefficients, step, penalties, ridge, centre
        )
        if length == 0.0:
            break
        for a in range(size):
            coefficients[a] += length * step[a]
        for i in range(n):
            linear[i] += length * change[i]
        rates, trial = trial, rates
        steps += 1
    loss = 0.0
    for i in range(n):
        loss += rates[i] - targets[i] * linear[i]
    for a in range(size):
        loss += 0.5 * ridge * (coefficients[a] - centre) ** 2 if a < n_topics else penalties[a] * abs(coefficients[a])
    return loss, steps


@_helper
def _search_line(
    data: Columns,
    targets: np.ndarray,
    linear: np.ndarray,
    change: np.ndarray,
    rates: np.ndarray,
    trial: np.ndarray,
    gradient: np.ndarray,
    coefficients: np.ndarray,
    step: np.ndarray,
    penalties: np.ndarray,
    ridge: float,
    centre: float,
) -> float:
    """The step's length by Armijo backtracking, or 0 if none helps. Leaves the new rates in `trial`."""
    n_topics, n = data.weights.shape
    promised, rise = 0.0, MAX_RISE
    for a in range(len(step)):
        promised += gradient[a] * step[a]
        if a >= n_topics:
            promised += penalties[a] * (abs(coefficients[a] + step[a]) - abs(coefficients[a]))
    for i in range(n):
        rise = max(rise, change[i])
    length = MAX_RISE / rise
    for _ in range(30):
        difference = 0.0  # summed as differences, which keeps the digits that the last steps need
        for i in range(n):
            trial[i] = math.exp(linear[i] + length * change[i] + data.log_exposure[i])
            difference += trial[i] - rates[i] - targets[i] * length * change[i]
        for a in range(len(step)):
            move = length * step[a]
            if a < n_topics:
                difference += ridge * move * (coefficients[a] - centre + 0.5 * move)
            else:
                difference += penalties[a] * (abs(coefficients[a] + move) - abs(coefficients[a]))
        if difference <= ARMIJO * length * promised < 0.0:  # false for a trial that is not finite
            return length
        length *= 0.5
    return 0.0

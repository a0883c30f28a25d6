"""The weight step: each document's weights for fixed θ and B, by Newton's method on the simplex.

Given the topics, η_s = offset + Σ_j w_j a_js is linear in a document's weights, with a_js = θ_sj + Σ_t B_stj z_t.
"""

# numba's type stubs lack the wrapper options.
# mypy: disable-error-code="call-overload"

import math
from typing import NamedTuple

import numpy as np
from numba import njit

from crosstopic.models.apm.problem import Problem, Topics
from crosstopic.runtime.progress import Progress, progress_between
from crosstopic.runtime.threads import ThreadMap

MAX_RISE = 10.0  # of η in one step
MAX_REMOVED = 0.9  # of a weight in one step
ARMIJO = 1e-4
SHARD = 256  # documents
MANY_TOPICS = 16  # beyond which steps steer by a Hessian that leaves out the light topics
_HELD = 10.0

# Sums may be reordered, which lets them use vector registers. Without wrappers for Python they compile faster.
_helper = njit(fastmath={"reassoc", "contract"}, error_model="numpy", no_cpython_wrapper=True, no_cfunc_wrapper=True)


class _Model(NamedTuple):
    """The topics by predictor: B_stj is in t's run, at the place j · words + s of the flattened a."""

    intercepts: np.ndarray  # (topics · words,)
    starts: np.ndarray
    places: np.ndarray
    values: np.ndarray
    pseudo_counts: np.ndarray


class _Rows(NamedTuple):
    """y and z by document."""

    starts: np.ndarray
    words: np.ndarray
    responses: np.ndarray
    predictors: np.ndarray
    log_exposure: np.ndarray
    weight_prior: np.ndarray


def fit_weights(
    problem: Problem,
    topics: Topics,
    weights: np.ndarray,
    run: ThreadMap,
    *,
    full: bool = True,
    progress: Progress | None = None,
) -> np.ndarray:
    """(documents, topics) weights that lower F, starting from `weights`. A `full` step reaches the minimum."""
    weights = weights.copy()
    n_words, n_topics = topics.intercepts.shape
    if n_topics == 1 or n_words == 0:
        return weights
    edges = topics.edges.tocsc()
    places = np.repeat(np.arange(n_words * n_topics) % n_topics, np.diff(edges.indptr)) * n_words + edges.indices
    starts = edges.indptr[::n_topics].astype(np.int64)
    model = _Model(topics.intercepts.T.flatten(), starts, places.astype(np.uint32), edges.data, problem.pseudo_counts)
    y, z = problem.responses, problem.predictors
    rows = _Rows(
        y.indptr.astype(np.int64),
        y.indices.astype(np.uint32),
        y.data,
        z.data,
        problem.log_exposure,
        problem.weight_prior,
    )
    max_steps, tolerance = (50, 1e-9) if full else (1, 0.01)

    def improve(first: int) -> None:
        _improve_documents(model, rows, weights, first, min(first + SHARD, len(weights)), max_steps, tolerance)

    shards = range(0, len(weights), SHARD)
    batch = max(8, int(1e9 / (SHARD * n_words * n_topics * min(n_topics, MANY_TOPICS))))
    for first in range(0, len(shards), batch):
        progress_between(progress)(first / len(shards), "Fitting the documents' weights")
        run(improve, shards[first : first + batch])
    return weights


@njit(cache=True, nogil=True, error_model="numpy", no_cfunc_wrapper=True)
def _improve_documents(
    model: _Model, rows: _Rows, weights: np.ndarray, first: int, stop: int, max_steps: int, tolerance: float
) -> None:
    n_topics, n_words = weights.shape[1], len(model.pseudo_counts)
    basis, hessian = np.empty(n_topics * n_words), np.empty(n_topics * n_topics)
    targets, linear, change = np.empty(n_words), np.empty(n_words), np.empty(n_words)
    rates, trial = np.empty(n_words), np.empty(n_words)
    gradient, step = np.empty(n_topics), np.empty(n_topics)
    for i in range(first, stop):
        w, prior = weights[i], rows.weight_prior[i]
        _fill_document(model, rows, i, basis, targets)
        _mix(basis, w, linear)
        for j in range(n_topics if n_topics > MANY_TOPICS else 0):
            row = basis[j * n_words :]
            for s in range(n_words):
                row[s] -= linear[s]  # no step sees this, as steps sum to zero, but it makes the cross terms small
        for s in range(n_words):
            linear[s] += rows.log_exposure[i]
            rates[s] = math.exp(linear[s])
        for _ in range(max_steps):
            _fill_derivatives(basis, targets, rates, w, prior, gradient, hessian)
            promised = _simplex_step(hessian, gradient, w, step)
            if not promised < -tolerance:  # also stops a new document whose rates overflow
                break
            _mix(basis, step, change)
            length = _search_line(targets, linear, change, rates, trial, w, prior, step, promised)
            if length == 0.0:
                break
            for j in range(n_topics):
                w[j] += length * step[j]
            for s in range(n_words):
                linear[s] += length * change[s]
            rates, trial = trial, rates


@_helper
def _fill_document(model: _Model, rows: _Rows, i: int, basis: np.ndarray, targets: np.ndarray) -> None:
    """basis = a, flattened, and targets = y + β."""
    for place in range(len(basis)):
        basis[place] = model.intercepts[place]
    for s in range(len(targets)):
        targets[s] = model.pseudo_counts[s]
    for e in range(rows.starts[i], rows.starts[i + 1]):
        t = rows.words[e]
        targets[t] += rows.responses[e]
        for f in range(model.starts[t], model.starts[t + 1]):
            basis[model.places[f]] += model.values[f] * rows.predictors[e]


@_helper
def _mix(basis: np.ndarray, w: np.ndarray, out: np.ndarray) -> None:
    n_words = len(out)
    for s in range(n_words):
        out[s] = 0.0
    for j in range(len(w)):
        weight, row = w[j], basis[j * n_words :]
        for s in range(n_words):
            out[s] += weight * row[s]


@_helper
def _fill_derivatives(
    basis: np.ndarray,
    targets: np.ndarray,
    rates: np.ndarray,
    w: np.ndarray,
    prior: np.ndarray,
    gradient: np.ndarray,
    hessian: np.ndarray,
) -> None:
    n_topics, n_words = len(w), len(rates)
    is_free = np.empty(n_topics, np.bool_)
    for j in range(n_topics):
        row, total, curvature = basis[j * n_words :], 0.0, 0.0
        for s in range(n_words):
            total += (rates[s] - targets[s]) * row[s]
            curvature += rates[s] * row[s] * row[s]
        gradient[j], held = total - prior[j] / w[j], prior[j] / w[j] / w[j]
        hessian[j * n_topics + j] = curvature + held
        # Most weights are held by their prior far more than by the words, and need no cross terms.
        is_free[j] = n_topics <= MANY_TOPICS or held < _HELD * curvature
        for k in range(j):
            other, total = basis[k * n_words :], 0.0
            for s in range(n_words if is_free[j] and is_free[k] else 0):
                total += rates[s] * row[s] * other[s]
            hessian[j * n_topics + k] = hessian[k * n_topics + j] = total


@_helper
def _simplex_step(hessian: np.ndarray, gradient: np.ndarray, w: np.ndarray, step: np.ndarray) -> float:
    """Minimise the quadratic model over steps that sum to zero. Returns gradient · step.

    Each move shifts weight to the topic of least slope, from the topic where that gains most.
    """
    n_topics = len(w)
    slope = np.empty(n_topics)
    for j in range(n_topics):
        step[j], slope[j] = 0.0, gradient[j]
    gained = 0.0
    for _ in range(30 * n_topics):
        up, down, amount, best = 0, 0, 0.0, 0.0
        for j in range(n_topics):
            if slope[j] < slope[up]:
                up = j
        for j in range(n_topics):
            gap = slope[j] - slope[up]
            curvature = hessian[j * n_topics + j] + hessian[up * n_topics + up] - 2 * hessian[j * n_topics + up]
            # A weight under 1e-100 stays, so that it never underflows to 0.
            room = step[j] + MAX_REMOVED * w[j] if w[j] > 1e-100 else 0.0
            move = min(gap / max(curvature, 1e-12), room)
            gain = move * (gap - 0.5 * curvature * move)
            if gain > best:
                down, amount, best = j, move, gain
        if best <= 1e-5 * gained:
            break
        gained += best
        step[up] += amount
        step[down] -= amount
        for j in range(n_topics):
            slope[j] += amount * (hessian[up * n_topics + j] - hessian[down * n_topics + j])
    promised = 0.0
    for j in range(n_topics):
        promised += gradient[j] * step[j]
    return promised


@_helper
def _search_line(
    targets: np.ndarray,
    linear: np.ndarray,
    change: np.ndarray,
    rates: np.ndarray,
    trial: np.ndarray,
    w: np.ndarray,
    prior: np.ndarray,
    step: np.ndarray,
    promised: float,
) -> float:
    """The step's length by Armijo backtracking, or 0 if none helps. Leaves the new rates in `trial`."""
    rise = MAX_RISE
    for s in range(len(change)):
        rise = max(rise, change[s])
    length = MAX_RISE / rise
    for _ in range(30):
        difference = 0.0
        for s in range(len(change)):
            trial[s] = math.exp(linear[s] + length * change[s])
            difference += trial[s] - rates[s] - targets[s] * length * change[s]
        for j in range(len(w)):
            difference -= prior[j] * math.log1p(length * step[j] / w[j])
        if difference <= ARMIJO * length * promised:  # false for a trial that is not finite
            return length
        length *= 0.5
    return 0.0

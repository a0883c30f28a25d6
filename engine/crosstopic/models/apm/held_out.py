"""Scores on documents outside the fit, and the published objective's choice of λ by them.

Weights inferred from the very words being scored leak: such a score improves with K on pure noise. So the words
are dealt into folds. Each fold is scored with weights and a length inferred without it, as responses or predictors.
"""

from collections.abc import Callable

import numpy as np
from scipy import sparse, special

from crosstopic.models.apm.options import GraphOptions
from crosstopic.models.apm.problem import Problem, Topics, build_problem, edge_design
from crosstopic.models.apm.solver import alternate, fit_edge_free
from crosstopic.models.apm.weight_step import fit_weights
from crosstopic.models.apm.word_step import largest_penalty
from crosstopic.runtime.progress import Progress, progress_between
from crosstopic.runtime.threads import ThreadMap

FOLDS = 5
MAX_HALVINGS = 10
_PATH_ROUNDS = 8  # at each λ, which starts where the last one ended
_CHUNK = 1000  # documents at a time
_MAX_LOG_RATE = 50.0  # a burst unlike any in the fit gets a very bad score, but a finite one


def held_out_score(
    matrix: sparse.csr_matrix,
    topics: Topics,
    options: GraphOptions,
    mean_counts: np.ndarray,
    start_without: Callable[[np.ndarray], np.ndarray],
    run: ThreadMap,
) -> float:
    """The mean over documents of Σ_s ln Poisson(y_s | the other words). Higher is better.

    `start_without(words)` gives the documents' starting weights, made without those words.
    """
    words = np.arange(matrix.shape[1])
    total = 0.0
    for fold in range(min(FOLDS, len(words))):
        scored, known = words[words % FOLDS == fold], words[words % FOLDS != fold]
        start = start_without(scored)
        blind = build_problem(matrix[:, known], start, options, mean_counts[known])
        weights = fit_weights(blind, topics.over(known), start, run)
        total += _log_likelihood(
            build_problem(matrix, start, options, mean_counts), topics, weights, blind.offset, scored
        )
    return total / matrix.shape[0]


def _log_likelihood(
    problem: Problem, topics: Topics, weights: np.ndarray, offset: np.ndarray, words: np.ndarray
) -> float:
    """Σ_i Σ_{s in words} ln Poisson(y_is | exp η_is)."""
    total, edges = 0.0, topics.edges[words].T
    for first in range(0, len(weights), _CHUNK):
        rows = slice(first, first + _CHUNK)
        eta = (edge_design(problem.predictors[rows], weights[rows]) @ edges).toarray()
        eta += offset[rows, None] + weights[rows] @ topics.intercepts[words].T
        eta, y = np.minimum(eta, _MAX_LOG_RATE), problem.responses[rows][:, words].toarray()
        total += (y * eta - np.exp(eta) - special.gammaln(y + 1)).sum()
    return float(total)


def choose_penalty(
    matrix: sparse.csr_matrix,
    start: np.ndarray,
    options: GraphOptions,
    rng: np.random.Generator,
    run: ThreadMap,
    progress: Progress | None = None,
) -> float:
    """Halve λ down from λ_max while that improves the fit to a fifth of the documents, kept aside.

    Their weights are inferred from all of their words. That leaks, but K is the same for every λ, and the
    published objective's θ is so extreme that the leak-free score explodes at any λ.
    """
    order = rng.permutation(len(start))
    aside, kept = np.split(order, [max(1, len(order) // 5)])
    problem = build_problem(matrix[kept], start[kept], options)
    solution = fit_edge_free(problem, start[kept], run)
    ceiling = max(largest_penalty(problem, solution.topics, solution.weights), 1e-6)
    uniform = np.full((len(aside), start.shape[1]), 1 / start.shape[1])
    unseen = build_problem(matrix[aside], uniform, options, problem.mean_counts)
    scores: dict[float, float] = {}
    for done in range(MAX_HALVINGS):
        penalty = ceiling / 2 ** (done + 1)
        report = progress_between(progress, 1 - 0.75**done, 1 - 0.75 ** (done + 1))
        solution = alternate(problem, solution, penalty, run, report, max_rounds=_PATH_ROUNDS)
        weights = fit_weights(unseen, solution.topics, uniform, run)
        scores[penalty] = _log_likelihood(unseen, solution.topics, weights, unseen.offset, np.arange(matrix.shape[1]))
        best = max(scores, key=scores.__getitem__)
        # The first halvings add so few edges that noise decides between them.
        if best != penalty and solution.topics.edges.nnz > matrix.shape[1]:
            break
    return best

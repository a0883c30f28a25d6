"""Scores on documents outside the fit, and the published objective's choice of λ by them.

Weights inferred from the very words being scored leak: such a score improves with K on pure noise. So the words
are dealt into folds. Each fold is scored with weights and a length inferred without it, as responses or predictors.
"""

from collections.abc import Callable

import numpy as np
from scipy import sparse, special

from crosstopic.apm.options import GraphOptions
from crosstopic.apm.problem import Topics, build_problem
from crosstopic.apm.solver import alternate, fit_edge_free
from crosstopic.apm.weight_step import fit_weights
from crosstopic.apm.word_step import largest_penalty
from crosstopic.parallel import ThreadMap
from crosstopic.progress import Progress, span

FOLDS = 5
MAX_HALVINGS = 10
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
        for first in range(0, len(weights), _CHUNK):
            rows = slice(first, first + _CHUNK)
            whole = build_problem(matrix[rows], start[rows], options, mean_counts)
            eta = (whole.design(weights[rows]) @ topics.edges[scored].T).toarray()
            eta += blind.offset[rows, None] + weights[rows] @ topics.intercepts[scored].T
            eta, y = np.minimum(eta, _MAX_LOG_RATE), whole.responses[:, scored].toarray()
            total += (y * eta - np.exp(eta) - special.gammaln(y + 1)).sum()
    return total / matrix.shape[0]


def choose_penalty(
    matrix: sparse.csr_matrix,
    start: np.ndarray,
    options: GraphOptions,
    rng: np.random.Generator,
    run: ThreadMap,
    progress: Progress | None = None,
) -> float:
    """Halve λ down from λ_max while that improves the score of a fifth of the documents, kept aside."""
    order = rng.permutation(len(start))
    aside, kept = np.split(order, [max(1, len(order) // 5)])
    problem = build_problem(matrix[kept], start[kept], options)
    solution = fit_edge_free(problem, start[kept], run)
    ceiling = max(largest_penalty(problem, solution.topics, solution.weights), 1e-6)
    uniform = np.full((len(aside), start.shape[1]), 1 / start.shape[1])
    scores: list[float] = []
    for halvings in range(MAX_HALVINGS + 1):
        if halvings:
            report = span(progress, 1 - 0.75 ** (halvings - 1), 1 - 0.75**halvings)
            solution = alternate(problem, solution, ceiling / 2**halvings, run, report)
        topics, means = solution.topics, problem.mean_counts
        scores.append(held_out_score(matrix[aside], topics, options, means, lambda _: uniform, run))
        if np.argmax(scores) <= halvings - 2:  # one bad step can be a single bursty document
            break
    return ceiling / 2 ** int(np.argmax(scores))

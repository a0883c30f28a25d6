"""Alternating minimisation. F is convex in the topics or in the weights, not in both."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from crosstopic.models.apm.problem import Problem, Topics
from crosstopic.models.apm.weight_step import fit_weights
from crosstopic.models.apm.word_step import fit_words
from crosstopic.runtime.progress import Progress, progress_between
from crosstopic.runtime.threads import ThreadMap

EDGE_FREE_ROUNDS = 3
MAX_ROUNDS = 100
MOMENTUM = 0.7
TOLERANCE = 1e-4  # relative fall of F in a round
_CELLS_FOR_WEIGHTS = 20_000_000  # documents times words
_LEAST_FOR_WEIGHTS = 300


@dataclass(frozen=True, eq=False)
class Solution:
    """`trace` has the objective and the number of directed edges after each word step."""

    topics: Topics
    weights: np.ndarray
    trace: pd.DataFrame
    converged: bool


def solve(
    problem: Problem, weights: np.ndarray, penalty: float, run: ThreadMap, progress: Progress | None = None
) -> Solution:
    """From starting weights. In a very large problem only the most frequent words move them."""
    n_documents, n_words = problem.responses.shape
    n_leading = leading_words(n_documents, n_words)
    if problem.candidates is None or n_leading == n_words:
        start = fit_edge_free(problem, weights, run, progress_between(progress, 0, 0.1))
        return alternate(problem, start, penalty, run, progress_between(progress, 0.1, 1))
    leading = np.sort(np.argsort(-problem.mean_counts, kind="stable")[:n_leading])
    first = solve(problem.over(leading), weights, penalty, run, progress_between(progress, 0, 0.4))
    step = fit_words(
        problem, problem.edge_free(), first.weights, penalty, run, progress=progress_between(progress, 0.4)
    )
    trace = pd.DataFrame({"objective": [step.objective], "edges": step.topics.edges.nnz})
    return Solution(step.topics, first.weights, trace, first.converged and step.converged)


def leading_words(n_documents: int, n_words: int) -> int:
    enough = max(_CELLS_FOR_WEIGHTS // n_documents, _LEAST_FOR_WEIGHTS)
    return n_words if n_words < 2 * enough else enough


def fit_edge_free(problem: Problem, weights: np.ndarray, run: ThreadMap, progress: Progress | None = None) -> Solution:
    """Topics without edges first, so that edges explain only what the topics' word rates cannot."""
    topics, objectives = problem.edge_free(), []
    rounds = EDGE_FREE_ROUNDS if weights.shape[1] > 1 else 1
    for done in range(rounds):
        report = progress_between(progress, done / rounds, (done + 1) / rounds)
        if done:
            weights = fit_weights(problem, topics, weights, run, full=False, progress=progress_between(report, 0, 0.5))
        last = done == rounds - 1
        step = fit_words(problem, topics, weights, None, run, full=last, progress=progress_between(report, 0.5, 1))
        topics = step.topics
        objectives.append(step.objective)
    return Solution(topics, weights, pd.DataFrame({"objective": objectives, "edges": 0}), converged=False)


def alternate(
    problem: Problem,
    start: Solution,
    penalty: float,
    run: ThreadMap,
    progress: Progress | None = None,
    max_rounds: int = MAX_ROUNDS,
) -> Solution:
    """Word and weight steps in turn until F settles, then a full word step."""
    topics, weights, ahead = start.topics, start.weights, start.weights
    trace: list[tuple[float, int]] = []
    settled = weights.shape[1] == 1  # one topic has no weights to fit
    while not settled and len(trace) < max_rounds:
        # The number of rounds is not known, so each fills a share of what is left of the bar.
        report = progress_between(progress, 0.8 * (1 - 0.85 ** len(trace)), 0.8 * (1 - 0.85 ** (len(trace) + 1)))
        last = trace[-1][0] if trace else np.inf
        step = fit_words(problem, topics, ahead, penalty, run, full=False, progress=progress_between(report, 0, 0.7))
        if not step.objective < last:  # running ahead overshot
            ahead = weights
            step = fit_words(
                problem, topics, ahead, penalty, run, full=False, progress=progress_between(report, 0.7, 0.7)
            )
        topics, settled = step.topics, last - step.objective < TOLERANCE * abs(step.objective)
        trace.append((step.objective, topics.edges.nnz))
        moved = fit_weights(problem, topics, ahead, run, full=False, progress=progress_between(report, 0.7, 1))
        weights, ahead = moved, _run_ahead(weights, moved)
    step = fit_words(problem, topics, weights, penalty, run, progress=progress_between(progress, 0.8, 1))
    trace.append((step.objective, step.topics.edges.nnz))
    rounds = pd.concat([start.trace, pd.DataFrame(trace, columns=["objective", "edges"])], ignore_index=True)
    return Solution(step.topics, weights, rounds, settled and step.converged)


def _run_ahead(before: np.ndarray, after: np.ndarray) -> np.ndarray:
    """Carry the weights' last move further. Plain alternation creeps, and takes a third more rounds."""
    ahead = after * np.clip(after / before, 0.5, 2) ** MOMENTUM
    return ahead / ahead.sum(axis=1, keepdims=True)

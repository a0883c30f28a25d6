"""The word step: θ and B for fixed weights, by proximal Newton on working sets.

Words are independent, so they run in fixed blocks on any number of threads. A block screens all of its edges by
their gradient. Each word then solves for its intercepts, its non-zero edges and the worst violators.
"""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy import sparse

from crosstopic.models import simd
from crosstopic.models.apm.problem import MANY_TOPICS, Problem, Topics
from crosstopic.models.apm.screen import BLOCK, fill_pulls
from crosstopic.models.apm.word_kernels import Columns, edge_gradient, evaluate, newton_steps
from crosstopic.runtime.progress import Progress, progress_between
from crosstopic.runtime.threads import ThreadMap

NEW_EDGES = 15  # a working set grows by this many edges, or doubles
MAX_SCREENS = 30
EXACT = 1e-6  # KKT residual over the penalty, at the end of a full step
ROUGH = 0.02  # the same between rounds, while the weights still move


@dataclass(eq=False)
class _Word:
    """One word's regression: its edges' features, and its intercepts followed by its edges' values."""

    index: int
    features: np.ndarray
    coefficients: np.ndarray
    loss: float = 0.0
    settled: bool = False


@dataclass(frozen=True, eq=False)
class WordStep:
    """The result. `converged` says that no word was left with an edge that should enter."""

    topics: Topics
    objective: float
    converged: bool


def fit_words(
    problem: Problem,
    topics: Topics,
    weights: np.ndarray,
    penalty: float | None,
    run: ThreadMap,
    *,
    full: bool = True,
    progress: Progress | None = None,
) -> WordStep:
    """Lower F over θ and B. A `full` step reaches the minimum. A `penalty` of None fits the intercepts alone."""
    solver = _Solver(problem, weights, penalty, full)
    words = _split(topics)
    open_words = words
    for screen in range(MAX_SCREENS if full else 1):
        report = (
            progress_between(progress, 1 - 0.7**screen, 1 - 0.7 ** (screen + 1)) if full else progress_between(progress)
        )
        # Reports come from this thread, between batches of blocks, so that a callback can cancel.
        blocks = _blocks(open_words)
        batch = max(8, int(2e10 / (BLOCK * (problem.responses.nnz + 1) * weights.shape[1])))
        for first in range(0, len(blocks), batch):
            report(first / len(blocks), "Fitting word graphs")
            run(solver.improve, blocks[first : first + batch])
        open_words = [word for word in open_words if not word.settled]
        if not open_words:
            break
    objective = problem.objective(np.array([word.loss for word in words]), weights)
    return WordStep(_join(words, weights.shape[1]), objective, converged=not open_words)


def largest_penalty(problem: Problem, topics: Topics, weights: np.ndarray) -> float:
    """λ_max: the smallest λ at which edge-free `topics` stay edge-free."""
    solver = _Solver(problem, weights, 1.0, full=True)
    largest = 0.0
    for block in _blocks(_split(topics)):
        states = solver.states(block)
        pulls = solver.pulls(block, states)
        # The screen is float32, so the candidates for the maximum are worked out again in float64.
        for place in np.flatnonzero(pulls.max(axis=0)[: len(block)] >= 0.999 * pulls.max()):
            word = block[place]
            exact = problem.predictors.T @ (weights * (states[place, 1] - states[place, 2])[:, None])
            exact[word.index] = 0
            largest = max(largest, np.abs(exact.ravel() / solver.feature_limits).max() / problem.word_scale[word.index])
    return float(largest)


class _Solver:
    """What the words of one step share. Threads only read it."""

    def __init__(self, problem: Problem, weights: np.ndarray, penalty: float | None, full: bool) -> None:
        self.problem, self.full, self.with_edges = problem, full, penalty is not None
        self.n_topics = weights.shape[1]
        by_topic = np.ascontiguousarray(weights.T)
        self.data = Columns(
            *problem.by_word, by_topic, problem.log_exposure, by_topic.astype(np.float32), *_for_hessians(weights, full)
        )
        limit = len(weights) * (0.01 if penalty is None else penalty)
        self.feature_limits = limit * problem.feature_scale.ravel()
        self.intercept_units = limit * problem.feature_scale.min(axis=0)

    def improve(self, block: list[_Word]) -> None:
        if self.with_edges and (candidates := self.problem.candidates) is not None:
            for word in block:
                (state,), idle = self.states([word]), np.setdiff1d(candidates[word.index], word.features, True)
                pulls = np.abs(edge_gradient(self.data, state, idle)) / self.feature_limits[idle]
                strongest = np.argsort(-pulls, kind="stable")[: max(NEW_EDGES, len(word.features))]
                self._solve(word, state, idle[strongest[pulls[strongest] > self.problem.word_scale[word.index]]])
            return
        states = self.states(block)
        pulls = self.pulls(block, states) if self.with_edges else np.zeros((0, BLOCK))
        features, places = np.divmod(np.flatnonzero(pulls > 1), BLOCK)
        order = np.lexsort((-pulls[features, places], places))
        features, starts = features[order], np.searchsorted(places[order], np.arange(BLOCK + 1))
        for place, word in enumerate(block):
            violators = features[starts[place] : starts[place + 1]]
            self._solve(word, states[place], violators[: max(NEW_EDGES, len(word.features))])

    def states(self, block: list[_Word]) -> np.ndarray:
        """(words of the block, 3, documents), as `evaluate` fills them."""
        states = np.empty((len(block), 3, len(self.data.log_exposure)))
        for word, state in zip(block, states, strict=True):
            pseudo_count = self.problem.pseudo_counts[word.index]
            evaluate(self.data, word.index, pseudo_count, word.features, word.coefficients, state)
        return states

    def pulls(self, block: list[_Word], states: np.ndarray) -> np.ndarray:
        """(features, BLOCK) |gradient| / penalty of each edge now at zero. Over 1, it should enter."""
        data, n_topics = self.data, self.n_topics
        scales = self.problem.word_scale[[word.index for word in block]]
        residuals, pulls = simd.zeros(states.shape[2], BLOCK), simd.zeros(len(self.feature_limits), BLOCK)
        fill_pulls(
            data.starts,
            data.documents,
            data.predictors,
            data.rough_by_topic,
            states,
            scales,
            self.feature_limits,
            residuals,
            pulls,
        )
        for place, word in enumerate(block):
            pulls[word.features, place] = 0
            pulls[word.index * n_topics : (word.index + 1) * n_topics, place] = 0  # no word predicts itself
        return pulls

    def _solve(self, word: _Word, state: np.ndarray, entering: np.ndarray) -> None:
        problem, s = self.problem, word.index
        features = np.concatenate([word.features, entering])
        coefficients = np.concatenate([word.coefficients, np.zeros(len(entering))])
        penalties = problem.word_scale[s] * np.concatenate([self.intercept_units, self.feature_limits[features]])
        max_steps, tolerance = (50, EXACT) if self.full else (1, ROUGH)
        word.loss, steps = newton_steps(
            self.data, state, problem.ridge, problem.centre[s], features, coefficients, penalties, max_steps, tolerance
        )
        word.settled = steps == 0 or not self.with_edges
        kept = coefficients != 0
        kept[: self.n_topics] = True
        word.features, word.coefficients = features[kept[self.n_topics :]], coefficients[kept]


def _for_hessians(weights: np.ndarray, full: bool) -> tuple[np.ndarray, ...]:
    """The last four fields of `Columns`. With many topics, a document's light weights are all taken as their mean.

    A `full` step keeps them: steered by their mean, it would take several times as long to reach the minimum.
    """
    parts = sparse.csc_matrix((0, 0))
    if weights.shape[1] > MANY_TOPICS and not full:
        light = weights <= 2 / weights.shape[1]
        level = weights.mean(axis=1, where=light, keepdims=True)
        weights = np.where(light, level, weights)
        parts = sparse.csc_matrix(np.hstack([level, weights - level]))
    starts = parts.indptr[: None if parts.nnz else 0]
    return simd.pad(weights), starts.astype(np.uint32), parts.indices.astype(np.uint32), parts.data


def _blocks(words: list[_Word]) -> list[list[_Word]]:
    return [words[first : first + BLOCK] for first in range(0, len(words), BLOCK)]


def _split(topics: Topics) -> list[_Word]:
    features, values = topics.edges.indices.astype(np.int64), topics.edges.data
    return [
        _Word(s, features[first:stop], np.concatenate([topics.intercepts[s], values[first:stop]]))
        for s, (first, stop) in enumerate(pairwise(topics.edges.indptr.tolist()))
    ]


def _join(words: list[_Word], n_topics: int) -> Topics:
    starts = np.cumsum([0] + [len(word.features) for word in words])
    values = np.concatenate([word.coefficients[n_topics:] for word in words])
    features = np.concatenate([word.features for word in words])
    edges = sparse.csr_matrix((values, features, starts), shape=(len(words), len(words) * n_topics))
    return Topics(np.array([word.coefficients[:n_topics] for word in words]), edges.sorted_indices())

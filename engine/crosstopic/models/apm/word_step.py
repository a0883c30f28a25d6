"""The word step: θ and B for fixed weights, by proximal Newton on working sets.

Words are independent, so they run in fixed blocks on any number of threads. A block screens all of its edges by
their gradient. Each word then solves for its intercepts, its non-zero edges and the worst violators.
"""

from dataclasses import dataclass
from functools import partial
from itertools import pairwise

import numpy as np
from scipy import sparse

from crosstopic.models import simd
from crosstopic.models.apm.newton import Newton, Word, padded
from crosstopic.models.apm.problem import Problem, Topics
from crosstopic.models.apm.screen import BLOCK, fill_pulls
from crosstopic.models.apm.word_kernels import edge_gradients
from crosstopic.runtime.progress import Progress, progress_between
from crosstopic.runtime.threads import ThreadMap

NEW_EDGES = 15  # a working set grows by this many edges, or doubles
MAX_SCREENS = 30
EXACT = 1e-6  # KKT residual over the penalty, at the end of a full step
ROUGH = 0.02  # the same between rounds, while the weights still move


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
    newton = Newton(problem, weights, 0.01 if penalty is None else penalty)
    improve = partial(_improve, newton, penalty is not None, full)
    words = _split(topics)
    open_words = words
    for screen in range(MAX_SCREENS if full else 1):
        report = (
            progress_between(progress, 1 - 0.7**screen, 1 - 0.7 ** (screen + 1)) if full else progress_between(progress)
        )
        # Reports come from this thread, between batches of blocks, so that a callback can cancel.
        blocks = _blocks(open_words, problem)
        batch = max(8, int(2e10 / (BLOCK * (problem.responses.nnz + 1) * weights.shape[1])))
        for first in range(0, len(blocks), batch):
            report(first / len(blocks), "Fitting word graphs")
            run(improve, blocks[first : first + batch])
        open_words = [word for word in open_words if word.steps and penalty is not None]
        if not open_words:
            break
    objective = problem.objective(np.array([word.loss for word in words]), weights)
    return WordStep(_join(words, weights.shape[1]), objective, converged=not open_words)


def largest_penalty(problem: Problem, topics: Topics, weights: np.ndarray) -> float:
    """λ_max: the smallest λ at which edge-free `topics` stay edge-free."""
    newton = Newton(problem, weights, 1.0)
    largest = 0.0
    for block in _blocks(_split(topics), problem):
        _, residuals = newton.evaluate(block)
        pulls = _pulls(newton, block, residuals)
        # The screen is float32, so the candidates for the maximum are worked out again in float64.
        for place in np.flatnonzero(pulls.max(axis=0)[: len(block)] >= 0.999 * pulls.max()):
            word = block[place]
            exact = problem.predictors.T @ (weights * residuals[place, :, None])
            exact[word.index] = 0
            largest = max(largest, np.abs(exact.ravel() / newton.feature_limits).max() / problem.word_scale[word.index])
    return float(largest)


def _improve(newton: Newton, with_edges: bool, full: bool, block: list[Word]) -> None:
    """Let the worst violators into each word's working set, solve, and drop the edges that end at zero."""
    rates, residuals = newton.evaluate(block)
    if with_edges:
        for word, violators in zip(block, _violators(newton, block, residuals), strict=True):
            entering = violators[: max(NEW_EDGES, len(word.features))]
            word.features = np.concatenate([word.features, entering])
            word.coefficients = np.concatenate([word.coefficients, np.zeros(len(entering))])
    newton.descend(block, rates, residuals, *((50, EXACT) if full else (1, ROUGH)))
    for word in block:
        kept = word.coefficients != 0
        kept[: newton.n_topics] = True
        word.features, word.coefficients = word.features[kept[newton.n_topics :]], word.coefficients[kept]


def _violators(newton: Newton, block: list[Word], residuals: np.ndarray) -> list[np.ndarray]:
    """For each word, the edges now at zero whose gradient exceeds their penalty, the worst first."""
    if (candidates := newton.problem.candidates) is None:
        every = _pulls(newton, block, residuals)
        features, places = np.divmod(np.flatnonzero(every > 1), BLOCK)
        pulls = every[features, places]
    else:
        idle = [np.setdiff1d(candidates[word.index], word.features, assume_unique=True) for word in block]
        sizes, tried = padded([own[np.argsort(own % newton.n_topics, kind="stable")] for own in idle])
        limits = newton.feature_limits[tried] * newton.problem.word_scale[[word.index for word in block], None]
        every = np.abs(edge_gradients(newton.data, sizes, tried, residuals)) / limits
        places, features, pulls = np.nonzero(every > 1)[0], tried[every > 1], every[every > 1]
    order = np.lexsort((-pulls, places))
    return np.split(features[order], np.searchsorted(places[order], np.arange(1, len(block))))


def _pulls(newton: Newton, block: list[Word], residuals: np.ndarray) -> np.ndarray:
    """(features, BLOCK) |gradient| / penalty of each edge now at zero. Over 1, it should enter."""
    data, n_topics, limits = newton.data, newton.n_topics, newton.feature_limits
    scaled, pulls = simd.zeros(residuals.shape[1], BLOCK), simd.zeros(len(limits), BLOCK)
    scales = newton.problem.word_scale[[word.index for word in block]]
    fill_pulls(
        data.starts, data.documents, data.predictors, newton.rough_by_topic, residuals, scales, limits, scaled, pulls
    )
    for place, word in enumerate(block):
        pulls[word.features, place] = 0
        pulls[word.index * n_topics : (word.index + 1) * n_topics, place] = 0  # no word predicts itself
    return pulls


def _blocks(words: list[Word], problem: Problem) -> list[list[Word]]:
    """A screen of all edges takes a whole BLOCK. Large fits have none, and half a block saves them memory."""
    size = BLOCK if problem.candidates is None else BLOCK // 2
    return [words[first : first + size] for first in range(0, len(words), size)]


def _split(topics: Topics) -> list[Word]:
    features, values = topics.edges.indices.astype(np.int64), topics.edges.data
    return [
        Word(s, features[first:stop], np.concatenate([topics.intercepts[s], values[first:stop]]))
        for s, (first, stop) in enumerate(pairwise(topics.edges.indptr.tolist()))
    ]


def _join(words: list[Word], n_topics: int) -> Topics:
    starts = np.cumsum([0] + [len(word.features) for word in words])
    values = np.concatenate([word.coefficients[n_topics:] for word in words])
    features = np.concatenate([word.features for word in words])
    edges = sparse.csr_matrix((values, features, starts), shape=(len(words), len(words) * n_topics))
    return Topics(np.array([word.coefficients[:n_topics] for word in words]), edges.sorted_indices())

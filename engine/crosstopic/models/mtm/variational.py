"""The variational EM of Wang, Thiesson, Meek and Blei (2009), equations 4 to 21.

Symbols: `mean` is m, `posterior_mean` m̂, `precision` Δ, `posterior_covariance` Σ̂ and `scale` g.

Misprints mended: the Jensen term of (7) is Σ̂_vv / 2; the trace in (10) is Tr((Δ + diag(n)/W) Σ̂); the left side
of (11) is Δ̂. One departure: where the paper suggests L-BFGS for m̂, we take a Newton step for each term, and
halve any step that would lower the bound.
"""

from collections.abc import Callable

import numpy as np
from numba import njit

from crosstopic.data.corpus import Counts
from crosstopic.models.lda.variational import MAX_ROUNDS, USUAL_ROUNDS, Documents, as_trace, settled
from crosstopic.models.mtm import structure
from crosstopic.models.mtm.field import Field, Problem
from crosstopic.models.topic_model import TopicFit
from crosstopic.runtime.progress import Progress
from crosstopic.runtime.threads import ThreadMap

_MAX_STEP = 2.0
_MAX_HALVINGS = 12


def fit_variational(
    counts: Counts, problem: Problem, scaled: bool, learn_alpha: bool, run: ThreadMap, progress: Progress
) -> tuple[TopicFit, Field]:
    size, alone = len(problem.edges), np.zeros((1, 1), bool)
    # A background topic is an isolated node of the field, which sees the counts of all corpora.
    topics = [
        Topic(np.log(terms), problem.edges if k < problem.n_fields else alone, scaled)
        for k, terms in enumerate(problem.topic_terms)
    ]
    documents = Documents(counts.matrix, counts.corpus_index, problem.alpha, run)
    documents.start(problem.doc_topics)

    def stacked(part: Callable[[Topic], np.ndarray]) -> np.ndarray:
        return np.stack([np.broadcast_to(rows, (size, rows.shape[1])) for rows in run(part, topics)], axis=1)

    _, expected = documents.update(stacked(Topic.expected_log))
    bounds: list[float] = []
    while len(bounds) < MAX_ROUNDS and not settled(bounds):
        progress(1 - 0.1 ** (len(bounds) / USUAL_ROUNDS), "Fitting each corpus's wording")
        priors = run(lambda pair: pair[0].update(pair[1]), zip(topics, expected.swapaxes(0, 1), strict=True))
        if learn_alpha:
            documents.learn_alpha()
        per_document, expected = documents.update(stacked(Topic.expected_log))
        bounds.append((per_document.sum() + sum(priors)) / counts.lengths.sum())
    topic_terms = stacked(Topic.terms)  # as in the paper's section 4.2
    fields = topics[: problem.n_fields]
    return (
        TopicFit(topic_terms, documents.doc_topics(), documents.alpha, as_trace(bounds), settled(bounds)),
        Field(
            np.stack([topic.precision for topic in fields]),
            np.stack([topic.posterior_covariance for topic in fields]),
            problem.edges,
        ),
    )


class Topic:
    """One topic's parameters. `counts` is always n, the (corpora, terms) expected counts."""

    def __init__(self, mean: np.ndarray, edges: np.ndarray, scaled: bool) -> None:
        self.edges, self.scaled = edges, scaled
        self._beta, self._pi = _Softmax(), _Softmax()
        self.mean, self.posterior_mean = mean, np.tile(mean, (len(edges), 1))
        self.precision, self.posterior_covariance = np.eye(len(edges)), np.eye(len(edges))

    def update(self, counts: np.ndarray) -> float:
        """One E step and one M step. Returns this topic's `prior_terms`."""
        if len(counts) > len(self.edges):
            counts = counts.sum(axis=0, keepdims=True)
        evidence = np.diag(counts.sum(axis=1) / counts.shape[1])
        self.posterior_covariance = structure.symmetric(np.linalg.inv(self.precision + evidence))  # (11)
        self._update_posterior_mean(counts)
        self._update_mean()
        self._update_precision()
        return self.prior_terms()

    def terms(self) -> np.ndarray:
        """(corpora, terms) the estimate of β."""
        return self._beta.of(self.posterior_mean)

    def expected_log(self) -> np.ndarray:
        """(corpora, terms) the lower bound on E[log β] of (7)."""
        return self._beta.log_of(self.posterior_mean) - np.diag(self.posterior_covariance)[:, None] / 2

    def prior_terms(self) -> float:
        """E[log p(β)] + H(q): (8) summed over terms, plus (9)."""
        size, n_terms = self.posterior_mean.shape
        product = self.precision @ self.posterior_covariance
        return self.mean_objective(self.mean) + n_terms / 2 * (np.linalg.slogdet(product)[1] - product.trace() + size)

    def scale(self, mean: np.ndarray) -> np.ndarray:
        return len(mean) * self._pi.of(mean) if self.scaled else np.ones(len(mean))  # (2)

    def posterior_objective(self, posterior_mean: np.ndarray, counts: np.ndarray) -> float:
        """(13), summed over terms."""
        distance = self._distance(posterior_mean - self.mean)
        return float((counts * self._beta.log_of(posterior_mean)).sum() - (self.scale(self.mean) * distance).sum() / 2)

    def posterior_gradient(self, counts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The gradient (14), and the ζ of (15)."""
        zeta = counts.sum(axis=1, keepdims=True) * self.terms()
        return counts - zeta - self.scale(self.mean) * (self.precision @ (self.posterior_mean - self.mean)), zeta

    def mean_objective(self, mean: np.ndarray) -> float:
        """(19)."""
        log_scale = np.log(len(mean)) * len(mean) + self._pi.log_of(mean).sum() if self.scaled else 0.0
        distance = self._distance(self.posterior_mean - mean)
        return float(len(self.edges) * log_scale - (self.scale(mean) * distance).sum()) / 2

    def mean_gradient(self) -> np.ndarray:
        """(21), where f′ = −2 · 1ᵀΔ(m̂ − m1). With g = 1, only that term is left."""
        offset = self.posterior_mean - self.mean
        slope = -2 * (self.precision @ offset).sum(axis=0)
        if not self.scaled:
            return -slope / 2
        scale, distance = self.scale(self.mean), self._distance(offset)
        return len(self.edges) / 2 * (1 - scale) - scale / 2 * (distance + slope - np.mean(scale * distance))

    def _distance(self, offset: np.ndarray) -> np.ndarray:
        return np.einsum("vw,vw->w", offset, self.precision @ offset)  # f of (20)

    def _update_posterior_mean(self, counts: np.ndarray) -> None:
        # With the normaliser held fixed, (13) splits by term.
        gradient, zeta = self.posterior_gradient(counts)
        step = solve_terms(self.precision, self.scale(self.mean), zeta, gradient)
        step /= np.maximum(1, np.abs(step).max(axis=0) / _MAX_STEP)
        self.posterior_mean = _ascend(lambda x: self.posterior_objective(x, counts), self.posterior_mean, step)

    def _update_mean(self) -> None:
        curvature = np.full(len(self.mean), self.precision.sum())
        if self.scaled:
            distance = self._distance(self.posterior_mean - self.mean)
            curvature = self.scale(self.mean) * (curvature + (len(self.edges) + distance) / 2)
        step = np.clip(self.mean_gradient() / curvature, -_MAX_STEP, _MAX_STEP)
        self.mean = _ascend(self.mean_objective, self.mean, step)

    def _update_precision(self) -> None:
        offset = self.posterior_mean - self.mean
        scatter = self.posterior_covariance + (offset * self.scale(self.mean)) @ offset.T / len(self.mean)  # (17)
        candidate = structure.fit_precision(scatter[None], self.edges)[0]  # (18), or Algorithm 1
        # IPF may stop short of its optimum, so (22) decides.
        self.precision = max(candidate, self.precision, key=lambda x: np.linalg.slogdet(x)[1] - (x * scatter).sum())


class _Softmax:
    """Softmax along the last axis. It remembers its last argument, which a round asks about many times."""

    _values: np.ndarray | None = None

    def of(self, values: np.ndarray) -> np.ndarray:
        if values is not self._values:
            shifted = values - values.max(axis=-1, keepdims=True)
            weights = np.exp(shifted)
            total = weights.sum(axis=-1, keepdims=True)
            self._values, self._weights, self._logs = values, weights / total, shifted - np.log(total)
        return self._weights

    def log_of(self, values: np.ndarray) -> np.ndarray:
        self.of(values)
        return self._logs


def _ascend(objective: Callable[[np.ndarray], float], point: np.ndarray, step: np.ndarray) -> np.ndarray:
    """The first of the step, its half, its quarter and so on that does not lower the objective."""
    before = objective(point)
    for halvings in range(_MAX_HALVINGS):
        trial = point + step / 2**halvings
        if objective(trial) >= before:
            return trial
    return point


@njit(cache=True, nogil=True, error_model="numpy")
def solve_terms(precision: np.ndarray, scale: np.ndarray, zeta: np.ndarray, gradient: np.ndarray) -> np.ndarray:
    """Solve (g_w Δ + diag(ζ_w)) x_w = gradient_w for every column w, by elimination on blocks of columns."""
    size, n_terms = zeta.shape
    block = 64
    x, a = gradient.copy(), np.empty((size, size, block))
    for first in range(0, n_terms, block):
        stop = min(first + block, n_terms)
        columns = range(stop - first)
        for i in range(size):
            for j in range(i + 1):
                for w in columns:
                    a[i, j, w] = scale[first + w] * precision[i, j] + (zeta[i, first + w] if i == j else 0.0)
        for j in range(size):
            for i in range(j + 1, size):
                for w in columns:
                    a[j, i, w] = a[i, j, w] / a[j, j, w]
                    x[i, first + w] -= a[j, i, w] * x[j, first + w]
                for k in range(j + 1, i + 1):
                    for w in columns:
                        a[i, k, w] -= a[i, j, w] * a[j, k, w]
        for j in range(size - 1, -1, -1):
            for w in columns:
                x[j, first + w] /= a[j, j, w]
            for i in range(j + 1, size):
                for w in columns:
                    x[j, first + w] -= a[j, i, w] * x[i, first + w]
    return x

"""The slides' solver, kept as the reference for tests and benchmarks: proximal gradient on θ and B.

It is plain NumPy over dense coefficients and shares no code with the Newton kernels. To be a fair baseline it is
accelerated (FISTA with restarts), and each word finds its own step size by backtracking.
"""

from collections.abc import Iterator

import numpy as np
from scipy import sparse

from crosstopic.models.apm.problem import Problem, Topics, edge_design


class DenseWordProblem:
    """F for fixed weights. Coefficients are (topics + features, words): a word's intercepts, then its edges."""

    def __init__(self, problem: Problem, weights: np.ndarray, penalty: float) -> None:
        self.problem, self.weights = problem, weights
        n_words, self.n_topics = problem.feature_scale.shape
        self.design = sparse.hstack(
            [sparse.csr_matrix(weights), edge_design(problem.predictors, weights)], format="csr"
        )
        self.targets = problem.responses.toarray() + problem.pseudo_counts
        scales = np.concatenate([np.zeros(self.n_topics), problem.feature_scale.ravel()])
        self.limits = len(weights) * penalty * np.outer(scales, problem.word_scale)
        predictor = np.arange(len(scales)) // self.n_topics - 1
        self.allowed = predictor[:, None] != np.arange(n_words)  # no word predicts itself

    def coefficients(self, topics: Topics) -> np.ndarray:
        return np.vstack([topics.intercepts.T, topics.edges.T.toarray()])

    def smooth(self, coefficients: np.ndarray, linear: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each word's loss without the L1 term, and the rates. `linear` is design @ coefficients."""
        with np.errstate(over="ignore"):
            rates = np.exp(linear + self.problem.log_exposure[:, None])
            losses = (rates - self.targets * linear).sum(axis=0)
        pulled = coefficients[: self.n_topics] - self.problem.centre
        return losses + self.problem.ridge / 2 * (pulled**2).sum(axis=0), rates

    def gradient(self, coefficients: np.ndarray, rates: np.ndarray) -> np.ndarray:
        gradient = self.design.T @ (rates - self.targets)
        gradient[: self.n_topics] += self.problem.ridge * (coefficients[: self.n_topics] - self.problem.centre)
        return gradient * self.allowed

    def objective(self, coefficients: np.ndarray, smooth_losses: np.ndarray) -> float:
        return self.problem.objective(smooth_losses + (self.limits * np.abs(coefficients)).sum(axis=0), self.weights)


def proximal_gradient(dense: DenseWordProblem, start: Topics) -> Iterator[tuple[float, np.ndarray]]:
    """Yields F and the coefficients after each step, without end."""
    point = ahead = dense.coefficients(start)
    linear = linear_ahead = dense.design @ point
    sizes, ages = np.full(point.shape[1], 1 / len(linear)), np.zeros(point.shape[1])
    while True:
        losses, rates = dense.smooth(ahead, linear_ahead)
        gradient = dense.gradient(ahead, rates)
        moved = ahead - sizes * gradient
        new = np.sign(moved) * np.maximum(np.abs(moved) - sizes * dense.limits, 0)
        linear_new = dense.design @ new
        new_losses, _ = dense.smooth(new, linear_new)
        step = new - ahead
        bound = losses + (step * (gradient + step / (2 * sizes))).sum(axis=0)
        # A word whose step was too long stays and retries with half, so that it does not hold up the others.
        accepted = new_losses <= bound + 1e-12 * np.abs(bound)
        sizes = np.where(accepted, 1.1, 0.5) * sizes
        new, linear_new = np.where(accepted, new, ahead), np.where(accepted, linear_new, linear_ahead)
        ages = np.where((step * (new - point)).sum(axis=0) < 0, 0, ages + accepted)
        momentum = accepted * ages / (ages + 3)
        ahead, linear_ahead = new + momentum * (new - point), linear_new + momentum * (linear_new - linear)
        point, linear = np.where(accepted, new, point), np.where(accepted, linear_new, linear)
        yield dense.objective(new, np.where(accepted, new_losses, losses)), new

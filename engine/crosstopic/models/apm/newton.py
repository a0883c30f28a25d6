"""Proximal Newton for a block of words, each on its own working set of edges.

The words step together. Every word's intercepts have the same regressors, the weights, so their part of the work is a
few matrix products for the block. Word by word, it would read all the weights from memory four times in each step.
"""

from dataclasses import dataclass

import numpy as np

from crosstopic.models import simd
from crosstopic.models.apm import word_kernels as kernels
from crosstopic.models.apm.problem import Problem

MAX_RISE = 10.0  # of η in one step
_HALVINGS = 30
_PRODUCTS_AT_ONCE = 200_000  # few enough to stay in the processor's cache


@dataclass(eq=False)
class Word:
    """One word's regression: its edges' features, and its intercepts followed by its edges' values.

    loss: its part of n F. steps: those that the last `descend` took.
    """

    index: int
    features: np.ndarray
    coefficients: np.ndarray
    loss: float = 0.0
    steps: int = 0


class Newton:
    """What the words of one word step share. Threads only read it."""

    def __init__(self, problem: Problem, weights: np.ndarray, penalty: float) -> None:
        self.problem, self.n_topics = problem, weights.shape[1]
        starts, documents, _, predictors = problem.by_word
        self.data = kernels.Columns(starts, documents, predictors, np.ascontiguousarray(weights.T), simd.pad(weights))
        self.rough_by_topic = self.data.weights.astype(np.float32)
        self.feature_limits = len(weights) * penalty * problem.feature_scale.ravel()
        # An intercept is not penalised: this is only the unit of its violation.
        self._intercept_units = len(weights) * penalty * problem.feature_scale.min(axis=0)

    def evaluate(self, words: list[Word]) -> tuple[np.ndarray, np.ndarray]:
        """(words, documents) the rates (1 + γ) exp(η), and the same less the targets y + β. Sets each word's loss."""
        problem, (starts, documents, responses, _) = self.problem, self.problem.by_word
        rates = self._linear(words, [word.coefficients for word in words])
        residuals = np.empty_like(rates)
        for word, row, residual in zip(words, rates, residuals, strict=True):
            own, pseudo_count = slice(starts[word.index], starts[word.index + 1]), problem.pseudo_counts[word.index]
            intercepts, edges = word.coefficients[: self.n_topics], word.coefficients[self.n_topics :]
            word.loss = 0.5 * problem.ridge * np.square(intercepts - problem.centre[word.index]).sum()
            word.loss += problem.word_scale[word.index] * (self.feature_limits[word.features] @ np.abs(edges))
            word.loss -= responses[own] @ row[documents[own]] + (pseudo_count and pseudo_count * row.sum())
            np.exp(np.add(row, problem.log_exposure, out=row), out=row)  # the row held η less its offset
            word.loss += row.sum()
            np.subtract(row, pseudo_count, out=residual)
            residual[documents[own]] -= responses[own]
        return rates, residuals

    def descend(
        self, words: list[Word], rates: np.ndarray, residuals: np.ndarray, max_steps: int, tolerance: float
    ) -> None:
        """Improve the words in place, until they are within `tolerance` of the optimality conditions.

        The two arrays come from `evaluate`, and are used up.
        """
        penalties = {word: self._penalties(word) for word in words}
        for word in words:
            word.steps = 0
        for done in range(max_steps):
            gradients = dict(zip(words, self._gradients(words, residuals), strict=True))
            distance = {w: kernels.violation(gradients[w], w.coefficients, penalties[w], self.n_topics) for w in words}
            # A word that found no way down in the last step would find none now.
            going = [distance[word] > tolerance and word.steps == done for word in words]
            if not any(going):
                return
            words = [word for word, goes in zip(words, going, strict=True) if goes]
            rates, residuals = _keep_rows(rates, going), _keep_rows(residuals, going)
            steps = [
                kernels.newton_step(
                    self.data,
                    w.features,
                    row,
                    corner,
                    self.problem.ridge,
                    gradients[w],
                    w.coefficients,
                    penalties[w],
                    distance[w],
                )
                for w, row, corner in zip(words, rates, self._intercept_hessians(rates), strict=True)
            ]
            for word, *arrays in zip(words, steps, self._linear(words, steps), rates, residuals, strict=True):
                self._search_line(word, gradients[word], penalties[word], *arrays)

    def _penalties(self, word: Word) -> np.ndarray:
        limits = np.concatenate([self._intercept_units, self.feature_limits[word.features]])
        return self.problem.word_scale[word.index] * limits

    def _linear(self, words: list[Word], coefficients: list[np.ndarray]) -> np.ndarray:
        """(words, documents) what these coefficients add to η."""
        linear = np.array([own[: self.n_topics] for own in coefficients]) @ self.data.weights
        for word, own, row in zip(words, coefficients, linear, strict=True):
            kernels.add_edges(self.data, word.features, own, row)
        return linear

    def _gradients(self, words: list[Word], residuals: np.ndarray) -> list[np.ndarray]:
        off_centre = [word.coefficients[: self.n_topics] - self.problem.centre[word.index] for word in words]
        of_intercepts = residuals @ self.data.weights.T + self.problem.ridge * np.array(off_centre)
        return [
            np.concatenate([first, kernels.edge_gradient(self.data, word.features, residual)])
            for word, first, residual in zip(words, of_intercepts, residuals, strict=True)
        ]

    def _intercept_hessians(self, rates: np.ndarray) -> np.ndarray:
        """(words, pairs) Σ_i rate_i w_ij w_ik for each k ≤ j."""
        n_pairs, n_documents = self.n_topics * (self.n_topics + 1) // 2, rates.shape[1]
        sums, at_once = np.zeros((len(rates), n_pairs)), int(np.clip(_PRODUCTS_AT_ONCE // n_pairs, 128, 2048))
        room = np.empty(at_once * n_pairs + simd.LANES, np.float32)
        for first in range(0, n_documents, at_once):
            weights = self.data.rough_by_document[first : first + at_once]
            kernels.weight_products(weights, self.n_topics, room)
            products = room[: len(weights) * n_pairs].reshape(-1, n_pairs)
            sums += rates[:, first : first + at_once].astype(np.float32) @ products
        return sums

    def _search_line(
        self,
        word: Word,
        gradient: np.ndarray,
        penalties: np.ndarray,
        step: np.ndarray,
        change: np.ndarray,
        rates: np.ndarray,
        residuals: np.ndarray,
    ) -> None:
        """Take as much of the step as Armijo's backtracking allows, which may be none."""
        shorter = MAX_RISE / max(change.max(), MAX_RISE)
        fixed = self.n_topics, self.problem.ridge, gradient, penalties
        for _ in range(_HALVINGS):
            if shorter < 1:
                step, change = shorter * step, shorter * change
            if fall := kernels.try_step(step, change, np.expm1(change), *fixed, word.coefficients, rates, residuals):
                word.loss, word.steps = word.loss - fall, word.steps + 1
                return
            shorter = 0.5


def _keep_rows(rows: np.ndarray, kept: list[bool]) -> np.ndarray:
    """`rows[kept]`, in the memory of `rows`."""
    for new, old in enumerate(np.flatnonzero(kept)):
        if new != old:
            rows[new] = rows[old]
    return rows[: sum(kept)]

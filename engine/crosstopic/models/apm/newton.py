"""Proximal Newton for a block of words, each on its own working set of edges.

The words step together. Every word's intercepts have the same regressors, the weights, so their part of the work is a
few matrix products for the block. Word by word, it would read all the weights from memory four times in each step.
"""

from dataclasses import dataclass
from functools import cached_property
from itertools import compress

import numpy as np
from scipy import sparse

from crosstopic.models import simd
from crosstopic.models.apm import word_kernels as kernels
from crosstopic.models.apm.problem import Problem
from crosstopic.models.apm.word_kernels import WorkingSets

MAX_RISE = 10.0  # of η in one step
ARMIJO = 1e-4
_HALVINGS = 30
_PRODUCTS_AT_ONCE = 200_000  # few enough to stay in the processor's cache


@dataclass(eq=False)
class Word:
    """One word's regression: its edges' features, and its intercepts followed by its edges' values.

    loss: its part of n F. steps: those taken since it was evaluated.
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
        starts, documents, responses, predictors = problem.by_word
        self.data = kernels.Columns(starts, documents, predictors, np.ascontiguousarray(weights.T), simd.pad(weights))
        self.feature_limits = len(weights) * penalty * problem.feature_scale.ravel()
        self._intercept_units = len(weights) * penalty * problem.feature_scale.min(axis=0)
        self._responses = sparse.csr_matrix((responses, documents, starts), problem.responses.shape[::-1])

    @cached_property
    def rough_by_topic(self) -> np.ndarray:
        return self.data.weights.astype(np.float32)

    def evaluate(self, words: list[Word]) -> tuple[np.ndarray, np.ndarray]:
        """(words, documents) the rates (1 + γ) exp(η), and the same less the targets y + β. Sets each word's loss."""
        problem, sets, indices = self.problem, self._working_sets(words), [word.index for word in words]
        linear, targets = self._linear(sets, sets.coefficients), self._responses[indices].toarray()
        targets += problem.pseudo_counts[indices, None]
        losses = 0.5 * problem.ridge * np.square(self._off_centre(words, sets)).sum(axis=1)
        losses += (sets.penalties * np.abs(sets.coefficients))[:, self.n_topics :].sum(axis=1)
        losses -= np.einsum("si,si->s", targets, linear)
        rates = np.exp(np.add(linear, problem.log_exposure, out=linear), out=linear)
        for word, loss in zip(words, losses + rates.sum(axis=1), strict=True):
            word.loss, word.steps = loss, 0
        return rates, np.subtract(rates, targets, out=targets)

    def descend(
        self, words: list[Word], rates: np.ndarray, residuals: np.ndarray, max_steps: int, tolerance: float
    ) -> None:
        """Improve the words in place, until they are within `tolerance` of the optimality conditions.

        The two arrays come from `evaluate`, and are used up.
        """
        sets, falls = self._working_sets(words), np.ones(len(words))
        for _ in range(max_steps):
            gradients = self._gradients(words, sets, residuals)
            violations = self._violations(sets, gradients)
            going = (violations > tolerance) & (falls > 0)  # a word that found no way down would find none now
            if not going.any():
                return
            words, sets = list(compress(words, going)), WorkingSets(*(part[going] for part in sets))
            rates, residuals, gradients = _keep_rows(rates, going), _keep_rows(residuals, going), gradients[going]
            exactness = 0.01 * violations[going] * np.minimum(violations[going], 1)
            corners = self._intercept_hessians(rates)
            steps = kernels.newton_steps(self.data, sets, rates, corners, self.problem.ridge, gradients, exactness)
            falls = self._search_lines(sets, gradients, steps, rates, residuals)
            for word, coefficients, fall in zip(words, sets.coefficients, falls.tolist(), strict=True):
                word.coefficients = coefficients[: len(word.coefficients)]
                word.loss, word.steps = word.loss - fall, word.steps + (fall > 0)

    def _working_sets(self, words: list[Word]) -> WorkingSets:
        sizes, features = padded([word.features for word in words])
        scales = self.problem.word_scale[[word.index for word in words], None]
        limits = np.where(np.arange(features.shape[1]) < sizes[:, None], scales * self.feature_limits[features], 1)
        penalties = np.hstack([scales * self._intercept_units, limits])
        return WorkingSets(sizes, features, padded([word.coefficients for word in words])[1], penalties)

    def _off_centre(self, words: list[Word], sets: WorkingSets) -> np.ndarray:
        return sets.coefficients[:, : self.n_topics] - self.problem.centre[[word.index for word in words], None]

    def _linear(self, sets: WorkingSets, values: np.ndarray) -> np.ndarray:
        """(words, documents) what these values of the coefficients add to η."""
        linear = values[:, : self.n_topics] @ self.data.weights
        kernels.add_edges(self.data, sets, values, linear)
        return linear

    def _gradients(self, words: list[Word], sets: WorkingSets, residuals: np.ndarray) -> np.ndarray:
        of_intercepts = residuals @ self.data.weights.T + self.problem.ridge * self._off_centre(words, sets)
        return np.hstack([of_intercepts, kernels.edge_gradients(self.data, sets.sizes, sets.features, residuals)])

    def _violations(self, sets: WorkingSets, gradients: np.ndarray) -> np.ndarray:
        """(words,) the largest distance from the optimality (KKT) conditions, over the penalty."""
        is_edge = np.arange(gradients.shape[1]) >= self.n_topics
        distances = np.abs(gradients / sets.penalties + is_edge * np.sign(sets.coefficients))
        return (distances - (is_edge & (sets.coefficients == 0))).max(axis=1)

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

    def _search_lines(
        self, sets: WorkingSets, gradients: np.ndarray, steps: np.ndarray, rates: np.ndarray, residuals: np.ndarray
    ) -> np.ndarray:
        """Take as much of each step as Armijo's backtracking allows. Returns how far each loss fell, perhaps 0."""
        changes = self._linear(sets, steps)
        lengths = MAX_RISE / np.maximum(changes.max(axis=1), MAX_RISE)
        for row in np.flatnonzero(lengths < 1):
            steps[row], changes[row] = lengths[row] * steps[row], lengths[row] * changes[row]
        arrays = gradients, steps, changes, rates, residuals
        falls = self._try_steps(sets, *arrays)
        for row in np.flatnonzero(falls == 0):
            own, views = WorkingSets(*(part[row : row + 1] for part in sets)), [part[row : row + 1] for part in arrays]
            for _ in range(_HALVINGS):
                steps[row], changes[row] = steps[row] / 2, changes[row] / 2
                if fall := self._try_steps(own, *views)[0]:
                    falls[row] = fall
                    break
        return falls

    def _try_steps(
        self,
        sets: WorkingSets,
        gradients: np.ndarray,
        steps: np.ndarray,
        changes: np.ndarray,
        rates: np.ndarray,
        residuals: np.ndarray,
    ) -> np.ndarray:
        # The loss changes by what the slope promises, plus what curvature adds. Summed apart, and from differences,
        # these keep the digits that the last steps need.
        on_edges = sets.penalties * (np.abs(sets.coefficients + steps) - np.abs(sets.coefficients))
        promised = (gradients * steps).sum(axis=1) + on_edges[:, self.n_topics :].sum(axis=1)
        by_ridge = 0.5 * self.problem.ridge * np.square(steps[:, : self.n_topics]).sum(axis=1)
        allowed = (ARMIJO - 1) * promised - by_ridge
        by_rates = kernels.move_if_lower(changes, np.expm1(changes), allowed, rates, residuals)
        taken = by_rates < allowed
        sets.coefficients[taken] += steps[taken]
        return np.where(taken, -(promised + by_ridge + by_rates), 0)


def padded(rows: list[np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
    """The rows' lengths, and the rows filled up with zeros to the longest."""
    sizes = np.array([len(row) for row in rows])
    table = np.zeros((len(rows), sizes.max()), rows[0].dtype)
    table[np.arange(sizes.max()) < sizes[:, None]] = np.concatenate(rows)
    return sizes, table


def _keep_rows(rows: np.ndarray, kept: np.ndarray) -> np.ndarray:
    """`rows[kept]`, in the memory of `rows`."""
    for new, old in enumerate(np.flatnonzero(kept)):
        if new != old:
            rows[new] = rows[old]
    return rows[: kept.sum()]

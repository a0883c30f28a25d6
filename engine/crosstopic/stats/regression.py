"""Least squares for many outcomes at once, with errors that hold for few and unequal units.

The errors are Bell and McCaffrey's (2002): each unit's residuals are scaled up by its leverage (CR2), and each contrast
has its own degrees of freedom.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import linalg, special

from crosstopic.stats.units import membership

_FEW = 30  # degrees of freedom


@dataclass(frozen=True)
class Estimates:
    """Each is (outcomes,)."""

    value: np.ndarray
    error: np.ndarray
    freedom: float

    @classmethod
    def joined(cls, parts: Sequence["Estimates"]) -> "Estimates":
        """Of several outcomes under one design."""
        return cls(
            np.hstack([part.value for part in parts]), np.hstack([part.error for part in parts]), parts[0].freedom
        )

    @property
    def interval(self) -> tuple[np.ndarray, np.ndarray]:
        half = special.stdtrit(self.freedom, 0.975) * self.error
        return self.value - half, self.value + half

    @property
    def p_value(self) -> np.ndarray:
        return 2 * special.stdtr(self.freedom, -np.abs(self.value) / np.maximum(self.error, 1e-9))


class Regression:
    def __init__(self, design: np.ndarray, outcomes: np.ndarray, units: np.ndarray) -> None:
        """design: (rows, columns) of full rank. outcomes: (rows, outcomes). units: (rows,)."""
        units = np.unique(units, return_inverse=True)[1]
        self._basis, self._triangle = np.linalg.qr(design)
        self._projected = self._basis.T @ outcomes
        self._residuals = self._basis @ -self._projected
        self._residuals += outcomes
        self._units, self._scaled = membership(units, units.max() + 1), _scaled_by_leverage(self._basis, units)

    def contrast(self, weights: np.ndarray) -> Estimates:
        """The sum of the coefficients with these (columns,) weights."""
        direction = linalg.solve_triangular(self._triangle, weights, trans="T")
        influence = self._scaled @ direction
        by_unit = self._units.multiply(influence).tocsr() @ self._residuals
        variance = np.einsum("uk,uk->k", by_unit, by_unit)
        # Satterthwaite's tr(M)² / tr(M²), for the (units, units) matrix M = diag(own) − across acrossᵀ.
        own, across = self._units @ influence**2, self._units @ (influence[:, None] * self._basis)
        shared = np.square(across).sum(axis=1)
        trace_of_square = own @ own - 2 * own @ shared + np.square(across.T @ across).sum()
        freedom = max((own - shared).sum() ** 2 / max(trace_of_square, 1e-300), 1.0)
        if freedom < _FEW:  # a few units that all lack a topic agree closely, and prove little
            spare = len(self._basis) - len(direction)
            variance = np.maximum(variance, direction @ direction * np.square(self._residuals).sum(axis=0) / spare)
        return Estimates(direction @ self._projected, np.sqrt(variance), freedom)


def _scaled_by_leverage(basis: np.ndarray, units: np.ndarray) -> np.ndarray:
    """(I − Q Qᵀ)^(−1/2) Q for each unit's rows Q of the basis."""
    scaled = basis / np.sqrt(np.maximum(1 - np.square(basis).sum(axis=1, keepdims=True), 1e-9))
    shared = np.flatnonzero(np.bincount(units)[units] > 1)
    shared = shared[np.argsort(units[shared], kind="stable")]
    for rows in filter(len, np.split(shared, np.flatnonzero(np.diff(units[shared])) + 1)):
        left, values, right = np.linalg.svd(basis[rows], full_matrices=False)
        scaled[rows] = left * (values / np.sqrt(np.maximum(1 - values**2, 1e-9))) @ right
    return scaled

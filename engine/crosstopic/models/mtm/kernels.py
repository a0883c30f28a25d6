"""The collapsed topic step, for eight topics at a time: one small Newton step for every term.

With V corpora, a term's Hessian is H = A − z zᵀ / s, where A = √g Δ + diag(z) has the field's sparsity.
So H⁻¹ = A⁻¹ + y yᵀ / c, with y = A⁻¹ z and c = s − zᵀy. That difference cancels in float32, so c is computed
as η / τ + √g · 1ᵀΔ y, which is equal. Square matrices are (V, V, LANES); vectors are (V, LANES).
"""

import numpy as np
from numba import njit

from crosstopic.models.simd import LANES, add_to, at_least, exp, load, maximum, minimum, splat, sqrt, store, total

MIN_COUNT = 0.5  # below this a term says nothing about how the corpora differ
MAX_DEVIATION = 15.0  # far beyond real data, and keeps exp() inside float32


@njit(cache=True, nogil=True, error_model="numpy")
def invert(matrix: np.ndarray, band: int, inverse: np.ndarray) -> None:
    """Invert positive definite matrices that are zero beyond `band` places from the diagonal.

    Reads the lower triangle and overwrites it with L of L D Lᵀ, then applies Takahashi's recurrence.
    """
    size = matrix.shape[0]
    row = size * LANES
    for j in range(size):
        end = min(size, j + band + 1)
        pivot = 1.0 / load(matrix, j * row + j * LANES)
        store(matrix, j * row + j * LANES, pivot)
        for i in range(j + 1, end):
            below = load(matrix, i * row + j * LANES)
            store(matrix, j * row + i * LANES, below * pivot)  # row j of Lᵀ, kept above the diagonal
            for k in range(j + 1, i + 1):
                at = i * row + k * LANES
                store(matrix, at, load(matrix, at) - below * load(matrix, j * row + k * LANES))
    for i in range(size - 1, -1, -1):
        end = min(size, i + band + 1)
        for j in range(size - 1, i - 1, -1):
            value = load(matrix, i * row + i * LANES) if i == j else splat(0.0)
            for k in range(i + 1, end):
                value -= load(matrix, i * row + k * LANES) * load(inverse, j * row + k * LANES)
            store(inverse, i * row + j * LANES, value)
            store(inverse, j * row + i * LANES, value)


@njit(cache=True, nogil=True, error_model="numpy")
def update_terms(
    first: int,
    stop: int,
    counts: np.ndarray,
    exposure: np.ndarray,
    precision: np.ndarray,
    band: int,
    skips_rare: bool,
    varies: np.ndarray,
    eta: float,
    tau: float,
    deviation: np.ndarray,
    weight: np.ndarray,
    slope: np.ndarray,
    norms: np.ndarray,
    spread: np.ndarray,
    uncertainty: np.ndarray,
    n_frequent: np.ndarray,
) -> None:
    """Update π and d of the terms from `first` to `stop`, and the tables that the document step reads.

    counts, deviation (d), weight (π e^d) and slope (weight · u) are (V, terms, width). exposure is N / Z, (V, width).
    precision is Δ, (width / LANES, V, V, LANES). `varies` is 1 for a topic with a field and 0 for the others.
    With `skips_rare`, terms that are frequent in none of a vector's topics are left to `update_rare_terms`.
    Adds the weights to norms (V, width). Over the frequent terms, adds √g d dᵀ to `spread`, √g H⁻¹ to
    `uncertainty` (lower triangles, shaped as `precision`) and 1 to n_frequent (width,).
    """
    size, n_terms, width = counts.shape
    row, plane = size * LANES, n_terms * width
    matrix, inverse = np.empty((size, size, LANES), np.float32), np.empty((size, size, LANES), np.float32)
    z, y, d = np.empty(row, np.float32), np.empty(row, np.float32), np.empty(row, np.float32)
    gradient, step, tie = np.empty(row, np.float32), np.empty(row, np.float32), np.empty(row, np.float32)
    for term in range(first, stop):
        for k in range(0, width, LANES):
            at, field = term * width + k, k * size * size
            count, expected = splat(0.0), splat(n_terms * eta)
            for v in range(size):
                count += load(counts, v * plane + at)
            active = at_least(count, MIN_COUNT) * load(varies, k)
            frequent = at_least(count, 2 * size) * active
            if skips_rare and total(frequent) == 0 < total(active):
                continue
            if total(active) == 0:
                for v in range(size):
                    expected += load(exposure, v * width + k)
                mean = (count + eta) / expected
                for v in range(size):
                    store(deviation, v * plane + at, splat(0.0))
                    store(weight, v * plane + at, mean)
                    store(slope, v * plane + at, 1.0 / expected)
                    add_to(norms, v * width + k, mean)
                continue

            for v in range(size):
                store(d, v * LANES, load(deviation, v * plane + at) * active)
                store(z, v * LANES, load(exposure, v * width + k) * exp(load(d, v * LANES)))
                expected += load(z, v * LANES)
            mean = (count + eta) / expected  # π
            root = sqrt(mean * n_terms)  # √g
            for v in range(size):
                own = load(z, v * LANES) * mean * (1 / tau)
                slope_v, tie_v = load(counts, v * plane + at) * (1 / tau) - own, splat(0.0)
                for u in range(max(0, v - band), min(size, v + band + 1)):
                    entry = root * load(precision, field + v * row + u * LANES)
                    store(matrix, v * row + u * LANES, entry)
                    slope_v -= entry * load(d, u * LANES)
                    tie_v += entry
                add_to(matrix, v * row + v * LANES, own)
                store(z, v * LANES, own)
                store(gradient, v * LANES, slope_v)
                store(tie, v * LANES, tie_v)
            invert(matrix, band, inverse)

            s, c, along = splat(eta / tau), splat(eta / tau), splat(0.0)
            for v in range(size):
                y_v, step_v = splat(0.0), splat(0.0)
                for u in range(size):
                    y_v += load(inverse, v * row + u * LANES) * load(z, u * LANES)
                    step_v += load(inverse, v * row + u * LANES) * load(gradient, u * LANES)
                store(y, v * LANES, y_v)
                store(step, v * LANES, step_v)
                s += load(z, v * LANES)
                c += y_v * load(tie, v * LANES)
                along += y_v * load(gradient, v * LANES)
            over_c, over_s, over_count = 1.0 / maximum(c, eta / tau), 1.0 / s, 1.0 / (count + eta)
            expected = splat(n_terms * eta)
            for v in range(size):
                move = load(step, v * LANES) + load(y, v * LANES) * along * over_c
                new = load(d, v * LANES) + minimum(maximum(move, -1.0), 1.0)
                new = minimum(maximum(new, -MAX_DEVIATION), MAX_DEVIATION) * active
                store(d, v * LANES, new)
                store(deviation, v * plane + at, new)
                store(step, v * LANES, exp(new))
                expected += load(exposure, v * width + k) * load(step, v * LANES)
            mean = (count + eta) / expected  # π again, since the step in d counted on it to follow
            for v in range(size):
                # u = 1 / (n + η) + (e_v − z/s)ᵀ H⁻¹ (e_v − z/s) / τ
                rest = 1.0 - load(y, v * LANES)
                leverage = load(inverse, v * row + v * LANES) + rest * rest * over_c - over_s
                value = mean * load(step, v * LANES)
                store(weight, v * plane + at, value)
                store(slope, v * plane + at, value * (over_count + active * leverage * (1 / tau)))
                add_to(norms, v * width + k, value)

            if total(frequent) > 0:
                add_to(n_frequent, k, frequent)
                root *= frequent
                for v in range(size):
                    d_v, y_v = load(d, v * LANES) * root, load(y, v * LANES) * over_c
                    for u in range(v + 1):
                        cell = v * row + u * LANES
                        add_to(spread, field + cell, d_v * load(d, u * LANES))
                        add_to(uncertainty, field + cell, root * (load(inverse, cell) + y_v * load(y, u * LANES)))

"""The topic step for rare terms among many corpora, at V² operations for a term in place of V³.

Such a term says nothing of the field, so it needs no posterior covariance. Its deviations get one Gauss–Seidel sweep
in each round, which has the Newton step's fixed point. Shapes and names are those of `kernels.update_terms`.
"""

import numpy as np
from numba import njit

from crosstopic.models.mtm.kernels import MAX_DEVIATION, MIN_COUNT
from crosstopic.models.simd import LANES, add_to, at_least, exp, load, maximum, minimum, splat, sqrt, store, total


@njit(cache=True, nogil=True, error_model="numpy")
def update_rare_terms(
    first: int,
    stop: int,
    counts: np.ndarray,
    exposure: np.ndarray,
    precision: np.ndarray,
    variance: np.ndarray,
    varies: np.ndarray,
    eta: float,
    tau: float,
    deviation: np.ndarray,
    weight: np.ndarray,
    slope: np.ndarray,
    norms: np.ndarray,
) -> None:
    """variance: (V, width) the diagonal of Σ."""
    size, n_terms, width = counts.shape
    row, plane = size * LANES, n_terms * width
    d, growth = np.empty(row, np.float32), np.empty(row, np.float32)
    for k in range(0, width, LANES):  # outermost, so that these topics' Δ stays in the cache
        for term in range(first, stop):
            at, count, expected = term * width + k, splat(0.0), splat(n_terms * eta)
            for v in range(size):
                count += load(counts, v * plane + at)
            active = at_least(count, MIN_COUNT) * load(varies, k)
            if total(active) == 0 or total(at_least(count, 2 * size) * active) > 0:
                continue
            for v in range(size):
                store(d, v * LANES, load(deviation, v * plane + at) * active)
                store(growth, v * LANES, exp(load(d, v * LANES)))
                expected += load(exposure, v * width + k) * load(growth, v * LANES)
            mean = (count + eta) / expected  # π
            root = sqrt(mean * n_terms)  # √g
            for v in range(size):
                own, line = (
                    load(exposure, v * width + k) * load(growth, v * LANES) * mean * (1 / tau),
                    (k * size + v * LANES) * size,
                )
                pull, more = splat(0.0), splat(0.0)  # two sums, so that neither waits for the other
                for u in range(0, row - LANES, 2 * LANES):
                    pull += load(precision, line + u) * load(d, u)
                    more += load(precision, line + u + LANES) * load(d, u + LANES)
                if size % 2:
                    pull += load(precision, line + row - LANES) * load(d, row - LANES)
                gradient = load(counts, v * plane + at) * (1 / tau) - own - root * (pull + more)
                move = gradient / (root * load(precision, line + v * LANES) + own)
                new = load(d, v * LANES) + minimum(maximum(move, -1.0), 1.0)
                store(d, v * LANES, minimum(maximum(new, -MAX_DEVIATION), MAX_DEVIATION) * active)
            expected = splat(n_terms * eta)
            for v in range(size):
                store(growth, v * LANES, exp(load(d, v * LANES)))
                expected += load(exposure, v * width + k) * load(growth, v * LANES)
            mean = (count + eta) / expected
            for v in range(size):
                value = mean * load(growth, v * LANES)
                # The variance of d_v given this corpus's own words. The others' few words would barely lower it.
                leverage = 1.0 / (
                    root / load(variance, v * width + k) + load(exposure, v * width + k) * value * (1 / tau)
                )
                store(deviation, v * plane + at, load(d, v * LANES))
                store(weight, v * plane + at, value)
                store(slope, v * plane + at, value * (1.0 / (count + eta) + active * leverage * (1 / tau)))
                add_to(norms, v * width + k, value)

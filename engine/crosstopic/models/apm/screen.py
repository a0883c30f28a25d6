"""The gradient of every edge, to find those that should enter a working set.

This is the only step that costs p² K, so it runs in float32 on a block of words at once.
"""

# numba's type stubs lack the wrapper options, and miscount an intrinsic's arguments.
# mypy: disable-error-code="call-overload, call-arg, var-annotated"

import numpy as np
from numba import njit

from crosstopic.models.simd import LANES, add_to, load, maximum, splat, store

BLOCK = 8 * LANES  # words: their sums fill half of the vector registers
_CHUNK = 64  # documents, whose residuals stay in the first-level cache from topic to topic


@njit(cache=True, nogil=True, error_model="numpy", no_cfunc_wrapper=True)
def fill_pulls(
    starts: np.ndarray,
    documents: np.ndarray,
    predictors: np.ndarray,
    weights: np.ndarray,
    residuals: np.ndarray,
    word_scales: np.ndarray,
    limits: np.ndarray,
    scaled: np.ndarray,
    out: np.ndarray,
) -> None:
    """out[t · K + j, s] = |Σ_i z_it w_ij (rate_is − target_is)| / (word_scales[s] · limits[t · K + j]).

    z comes by column, `weights` is (topics, documents), and `residuals` (words, documents) are rates less targets.
    `scaled` (documents, BLOCK) and `out` (features, BLOCK) must be zero.
    """
    n_topics, n = weights.shape
    for first in range(0, n, _CHUNK):
        for s in range(len(residuals)):
            scale = 1 / word_scales[s]
            for i in range(first, min(first + _CHUNK, n)):
                scaled[i, s] = residuals[s, i] * scale
    for t in range(len(starts) - 1):
        stop = np.int64(starts[t + 1])
        for first in range(np.int64(starts[t]), stop, _CHUNK):
            for j in range(n_topics):
                a = b = c = d = e = f = g = h = splat(0.0)
                for entry in range(np.uint32(first), np.uint32(np.minimum(first + _CHUNK, stop))):
                    row = documents[entry] * BLOCK
                    factor = splat(np.float32(predictors[entry]) * weights[j, documents[entry]])
                    a += factor * load(scaled, row)
                    b += factor * load(scaled, row + LANES)
                    c += factor * load(scaled, row + 2 * LANES)
                    d += factor * load(scaled, row + 3 * LANES)
                    e += factor * load(scaled, row + 4 * LANES)
                    f += factor * load(scaled, row + 5 * LANES)
                    g += factor * load(scaled, row + 6 * LANES)
                    h += factor * load(scaled, row + 7 * LANES)
                place = (t * n_topics + j) * BLOCK
                for vector in (a, b, c, d, e, f, g, h):
                    add_to(out, place, vector)
                    place += LANES
    for feature in range(len(limits)):
        for place in range(feature * BLOCK, (feature + 1) * BLOCK, LANES):
            ratio = load(out, place) * (1 / limits[feature])
            store(out, place, maximum(ratio, 0.0 - ratio))

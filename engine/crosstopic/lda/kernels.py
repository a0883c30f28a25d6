"""The collapsed document step (CVB0: Asuncion, Welling, Smyth and Teh, 2009), shared by LDA and MTM."""

import math

import numpy as np
from numba import njit

from crosstopic.simd import LANES, add_to, load, maximum, splat, store, total


@njit(cache=True, nogil=True, error_model="numpy")
def update_documents(
    rows: np.ndarray,
    indptr: np.ndarray,
    terms: np.ndarray,
    repeats: np.ndarray,
    phi: np.ndarray,
    doc_counts: np.ndarray,
    alpha: np.ndarray,
    weight: np.ndarray,
    slope: np.ndarray,
    scale: np.ndarray,
    floor: np.ndarray,
    passes: int,
    follow: float,
    score: bool,
    term_counts: np.ndarray,
) -> float:
    """Update each token of `rows`, leaving the token out of its own update:

        φ_k ∝ (n_dk − φ_k + α_k) · max(scale_k · (weight_wk − φ_k · slope_wk), floor_k)

    phi (non-zeros, width) and doc_counts (documents, width) change in place, and the new expected counts are
    added to term_counts (terms, width). `slope` has a row per term, or one row for all. With `follow` 0, n_dk stays
    fixed during a pass, which is how φ gets its first value. With `score`, returns the log probability of the
    tokens, each given all the others.
    """
    width = phi.shape[1]
    slope_stride = width if slope.shape[0] > 1 else 0
    running = np.empty(width, np.float32)  # n_dk + α, kept current token by token
    product = np.empty(width, np.float32)
    alpha_sum = splat(0.0)
    for k in range(0, width, LANES):
        alpha_sum += load(alpha, k)
    log_likelihood = 0.0
    for row in rows:
        document = row * width
        for sweep in range(passes):
            last = sweep == passes - 1
            for k in range(0, width, LANES):
                store(running, k, load(doc_counts, document + k) + load(alpha, k))
                store(doc_counts, document + k, splat(0.0))  # summed afresh, or float32 errors would pile up
            length = 0.0
            for entry in range(indptr[row], indptr[row + 1]):
                token, term, sloped = entry * width, terms[entry] * width, terms[entry] * slope_stride
                mass = splat(0.0)
                for k in range(0, width, LANES):
                    own = load(phi, token + k)
                    word = load(scale, k) * (load(weight, term + k) - own * load(slope, sloped + k))
                    joint = maximum(load(running, k) - own, load(alpha, k)) * maximum(word, load(floor, k))
                    store(product, k, joint)
                    mass += joint
                norm = total(mass)
                inverse, count = np.float32(1.0) / norm, repeats[entry]
                pull = count * np.float32(follow)
                for k in range(0, width, LANES):
                    new = load(product, k) * inverse
                    add_to(running, k, (new - load(phi, token + k)) * pull)
                    store(phi, token + k, new)
                    add_to(doc_counts, document + k, new * count)
                    if last:
                        add_to(term_counts, term + k, new * count)
                if score and last:
                    log_likelihood += count * math.log(norm)
                    length += count
            if length > 0:
                log_likelihood -= length * math.log(length - 1 + total(alpha_sum))
    return log_likelihood

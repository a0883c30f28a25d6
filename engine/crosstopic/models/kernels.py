"""The collapsed document step (CVB0: Asuncion, Welling, Smyth and Teh, 2009), shared by LDA and MTM.

A document's tokens are updated together, from the counts of the pass before. That takes about a tenth more passes
than updating them in turn, but no token waits for the one before it, which makes a pass up to three times faster.
"""

import math

import numpy as np
from numba import njit

from crosstopic.models.simd import LANES, add_to, load, maximum, prefetch, splat, store, total


@njit(cache=True, nogil=True, error_model="numpy")
def update_documents(
    indptr: np.ndarray,
    terms: np.ndarray,
    repeats: np.ndarray,
    phi: np.ndarray,
    doc_counts: np.ndarray,
    alpha: np.ndarray,
    leaning: np.ndarray,
    weight: np.ndarray,
    slope: np.ndarray,
    scale: np.ndarray,
    floor: np.ndarray,
    recalls: bool,
    passes: int,
    score: bool,
    term_counts: np.ndarray,
    totals: np.ndarray,
) -> float:
    """Update each token, leaving the token out of its own update:

        φ_k ∝ (n_dk − φ_k + α_k) · max(scale_k · (weight_wk − φ_k · slope_wk), floor_k)

    `phi` and doc_counts (documents, width) change in place. A document's part of `phi` is laid out as
    (width / LANES, its non-zeros, LANES), so that the inner loops run over tokens and read memory in order.
    With an empty `phi`, each document's φ starts at 0 and is not kept. `recalls` adds a pass that only works it out.
    `leaning` (documents, width) is added to α, unless it is empty.
    An empty `slope` means 1. The new expected counts are added to term_counts (terms, width) and totals (width,).
    With `score`, returns the log probability of the tokens, each given all the others.
    """
    width, sloped, forgets = doc_counts.shape[1], len(slope) > 0, len(phi) == 0
    longest, alpha_sum, log_likelihood = 0, 0.0, 0.0
    for row in range(len(doc_counts)):
        longest = max(longest, indptr[row + 1] - indptr[row])
    for k in range(width):
        alpha_sum += alpha[k]
    mass, inverse = np.zeros((longest, LANES), np.float32), np.empty(longest, np.float32)
    term, count = np.empty(longest, np.int64), np.empty(longest, np.float32)
    if forgets:
        phi = np.empty(longest * width, np.float32)
    for row in range(len(doc_counts)):
        first, size = indptr[row], indptr[row + 1] - indptr[row]
        for i in range(size):
            term[i], count[i] = terms[first + i] * width, repeats[first + i]
        if forgets:
            first = 0
            for i in range(0, size * width, LANES):
                store(phi, i, splat(0.0))
        for sweep in range(-1 if recalls else 0, passes):
            for k in range(0, width, LANES):
                block = first * width + k * size
                prior, scale_k, floor_k = load(alpha, k), load(scale, k), load(floor, k)
                if len(leaning):
                    prior = prior + load(leaning, row * width + k)
                document = load(doc_counts, row * width + k) + prior
                for i in range(size):
                    prefetch(term_counts, term[i] + k)
                    prefetch(phi, block + size * width + i * LANES)  # about here in the next document
                    own = load(phi, block + i * LANES)
                    left_out = own * load(slope, term[i] + k) if sloped else own
                    word = maximum(scale_k * (load(weight, term[i] + k) - left_out), floor_k)
                    joint = maximum(document - own, prior) * word
                    store(phi, block + i * LANES, joint)
                    add_to(mass, i * LANES, joint)
            for i in range(size):
                inverse[i] = np.float32(1) / total(load(mass, i * LANES))
                store(mass, i * LANES, splat(0.0))
            for k in range(0, width, LANES):
                block, document = first * width + k * size, splat(0.0)
                for i in range(size):
                    own = load(phi, block + i * LANES) * inverse[i]
                    store(phi, block + i * LANES, own)
                    document += own * count[i]
                    if sweep == passes - 1:
                        add_to(term_counts, term[i] + k, own * count[i])
                if sweep >= 0:
                    store(doc_counts, row * width + k, document)
        for k in range(width):
            totals[k] += doc_counts[row, k]
        if score and size > 0:
            length = 0.0
            for i in range(size):
                log_likelihood -= count[i] * math.log(inverse[i])
                length += count[i]
            leant = leaning[row].sum() if len(leaning) else 0.0
            log_likelihood -= length * math.log(length - 1 + alpha_sum + leant)
    return log_likelihood

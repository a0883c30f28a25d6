"""A number of topics to begin with, in a second or two and without a fit."""

import numpy as np
from sklearn.utils.extmath import randomized_svd

from crosstopic.data.corpus import Counts
from crosstopic.runtime.memo import remembered
from crosstopic.runtime.threads import serial_algebra
from crosstopic.stats.clusters import sampled_rows, weighted

_MOST = 60
_MARGIN = 1.02


@remembered
def proposed_topics(counts: Counts) -> int:
    """As many themes as stand out from chance, but no more than this much text can word well.

    Real text has ever finer themes, so there its size mostly decides: a fifth of the cube root of the words.
    """
    rows = sampled_rows(counts.matrix)
    most = int(min(max(round(np.cbrt(counts.lengths.sum()) / 5), 3), _MOST, len(rows), len(counts.vocabulary)))
    if most < 3:
        return max(most, 1)
    real = counts.matrix[rows]
    # Horn's parallel analysis: the same words, dealt to the documents at random.
    dealt, order = real.copy(), np.random.default_rng(0).permutation(real.nnz)
    dealt.indices, dealt.data = dealt.indices[order], dealt.data[order]
    dealt.sum_duplicates()
    with serial_algebra:  # on matrices this thin, more threads only wait for each other
        values, by_chance = (randomized_svd(weighted(one), most, n_iter=4, random_state=0)[1] for one in (real, dealt))
    # The first direction is the common wording, and K themes need K − 1 more.
    return max(2, 1 + int(np.count_nonzero(values[1:] > _MARGIN * by_chance[1:])))

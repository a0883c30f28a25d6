"""Which terms a corpus says more or less than others within a topic, with the document as the unit of evidence.

If two groups of documents use a term at one rate, its occurrences split between them like the topic's words do.
That is a binomial test, but words come in bursts. So counts are first divided by their dispersion over documents
(a quasi-binomial test): twenty occurrences in one document then weigh about as much as one.
"""

from dataclasses import dataclass

import numpy as np
from scipy import special

from crosstopic.stats.attribution import Sums

FALSE_DISCOVERY_RATE = 0.05
Z_95 = 1.959964
_TINY = 1e-9


@dataclass(frozen=True)
class Contrast:
    """First against second, as (groups, terms) arrays.

    log_ratio, low, high: the natural log of the ratio of their rates, with its 95% interval.
    score: the difference in standard errors, for ranking.
    p: two-sided, and 1 wherever the interval holds zero.
    """

    log_ratio: np.ndarray
    low: np.ndarray
    high: np.ndarray
    score: np.ndarray
    p: np.ndarray


def contrast(first: Sums, second: Sums) -> Contrast:
    share = np.clip(first.n / np.maximum(first.n + second.n, _TINY), _TINY, 1 - _TINY)
    spread = dispersion(first, second, share)
    a, b = first.y / spread, second.y / spread
    # One added occurrence, split evenly by size, keeps ratios finite and draws rare terms toward no difference.
    size = a + b + 1
    fraction = (a + share) / size
    log_ratio, low, high = (
        special.logit(np.clip(value, _TINY**2, 1 - 1e-15)) - special.logit(share)
        for value in (fraction, *wilson(fraction, size, Z_95))
    )
    score = (fraction - share) * np.sqrt(size / (share * (1 - share)))
    p = np.ones_like(score)
    share = np.broadcast_to(share, p.shape)
    more, less = low > 0, high < 0
    p[more] = 2 * _upper_tail(a[more], b[more], share[more])
    p[less] = 2 * _upper_tail(b[less], a[less], 1 - share[less])
    return Contrast(log_ratio, low, high, score, np.minimum(p, 1.0))


def _upper_tail(a: np.ndarray, b: np.ndarray, share: np.ndarray) -> np.ndarray:
    """The binomial mid-p of `a` or more out of `a + b`. The beta function extends it to fractional counts."""
    return (special.betainc(a, b + 1, share) + special.betainc(a + 1, b + _TINY, share)) / 2


def dispersion(first: Sums, second: Sums, share: np.ndarray) -> np.ndarray:
    """How many times more a term's count varies between documents than independent words would. At least 1."""
    total = np.maximum(first.y + second.y, _TINY)
    rate = total / np.maximum(first.n + second.n, _TINY)
    pooled = (first.scatter(rate) + second.scatter(rate)) / total
    # A burst in a small corpus drowns in the pooled figure, yet it is the smaller side that decides the test.
    own = [side.scatter(side.y / np.maximum(side.n, _TINY)) / np.maximum(side.y, _TINY) for side in (first, second)]
    return np.maximum(np.maximum(pooled, (1 - share) * own[0] + share * own[1]), 1.0)


def wilson(fraction: np.ndarray, size: np.ndarray, z: float | np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Wilson's interval for a fraction of `size` trials. It lies inside 0 to 1."""
    pull = z**2 / size
    half = np.sqrt(pull * fraction * (1 - fraction) + pull**2 / 4)
    low, high = ((fraction + pull / 2 + side * half) / (1 + pull) for side in (-1, 1))
    return np.clip(low, 0, fraction), np.clip(high, fraction, 1)


def discoveries(p: np.ndarray) -> np.ndarray:
    """Which of these p-values pass Benjamini and Hochberg's procedure."""
    ordered = np.sort(p[p <= FALSE_DISCOVERY_RATE])
    passing = ordered[ordered <= FALSE_DISCOVERY_RATE * np.arange(1, len(ordered) + 1) / max(p.size, 1)]
    return p <= passing.max(initial=-1.0)

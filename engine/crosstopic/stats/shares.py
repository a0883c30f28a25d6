"""Shares of words, with intervals that treat the units as a sample."""

import numpy as np
from scipy import special

from crosstopic.stats.units import membership

Z_95 = 1.959964
_USUAL_KURTOSIS = 10
_SHORT_CELL = 100  # words
_BORROWED_CELLS = 3


def share_intervals(
    words: np.ndarray, lengths: np.ndarray, groups: np.ndarray, n_groups: int, level: float = 0.95
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """(groups, columns) each group's share of words in each column, with its low and high end.

    words: (cells, columns). lengths, groups: (cells,). The variance is the jackknife's over cells. Wilson's interval
    for as many independent words as would give this variance keeps the ends inside 0 to 1, as Korn and Graubard do.
    """
    members, n = membership(groups, n_groups), lengths[:, None].astype(float)
    total, cells = np.maximum(members @ n, 1.0), members @ np.ones_like(n)
    share = np.clip(members @ words / total, 0, 1)
    left_out = (words - share[groups] * n) / np.maximum(total[groups] - n, 1.0)  # how far the share moves without it
    variance = (cells - 1) / np.maximum(cells, 1) * (members @ left_out**2)
    # A group may have missed the long or odd cells, so one is added that is as far out as those of all groups are.
    mixing = share * (1 - share)
    squares = np.square(words - share[groups] * n)
    usual = squares.sum(axis=0) / np.maximum((cells * mixing).sum(axis=0), 1e-9)
    # And a quarter of a short one at each extreme: ten cells without a topic do not prove that its share is zero.
    extreme = (1 - 2 * mixing) / 4 * np.minimum(members @ n**2 / np.maximum(cells, 1), _SHORT_CELL**2)
    variance += (usual * mixing + extreme) / total**2
    steady = (share * cells + 0.25) / (cells + 0.5)
    freedom = np.maximum(total**2 / np.maximum(members @ n**2, 1) - 1, 1)  # Kish's, for cells of unequal length
    z = special.stdtrit(freedom, (1 + level) / 2)
    upward = variance + _missed_giants(squares, cells) * cells * usual * mixing / total**2
    low, _ = wilson(share, steady * (1 - steady) / np.maximum(variance, 1e-12), z)
    _, high = wilson(share, steady * (1 - steady) / np.maximum(upward, 1e-12), z)
    return share, np.where(cells > 1, low, 0.0), np.where(cells > 1, high, 1.0)


def _missed_giants(squares: np.ndarray, cells: np.ndarray) -> np.ndarray:
    """(groups, columns) from 0 to 1: how far a group's own variance may hide how high its share could be.

    A few huge texts can hold much of a topic. A group without one looks steady, so it borrows the variance of all.
    """
    kurtosis = len(squares) * np.square(squares).sum(axis=0) / np.maximum(squares.sum(axis=0) ** 2, 1e-12) + 1e-12
    return np.maximum(1 - _USUAL_KURTOSIS / kurtosis, 0) * np.exp(-cells / kurtosis / 3)


def rate_intervals(
    counts: np.ndarray, lengths: np.ndarray, groups: np.ndarray, n_groups: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """(groups,) a term's occurrences per word, with the low and high end, from (cells,) counts.

    A term is rare and comes in bursts. So this is Jeffreys's interval for a Poisson count, after dividing the count by
    its dispersion over cells. Where few of a group's cells have the term, the dispersion is mostly that of all groups.
    """
    members = membership(groups, n_groups)
    found, total = members @ counts, np.maximum(members @ lengths, 1.0)
    rate = found / total
    usual = np.square(counts - counts.sum() / total.sum() * lengths).sum() / max(counts.sum(), 1)
    squares = np.square(counts - rate[groups] * lengths) / np.maximum(1 - lengths / total[groups], 1e-9)
    witnesses = np.maximum(members @ (counts > 0) - 1, 0)
    own = members @ squares / np.maximum(found, 1)
    burst = np.maximum((witnesses * own + _BORROWED_CELLS * usual) / (witnesses + _BORROWED_CELLS), 1)
    burst *= (special.stdtrit(np.maximum(members.getnnz(axis=1) - 1, 1) + _BORROWED_CELLS, 0.975) / Z_95) ** 2
    low, high = (special.gammaincinv(found / burst + 0.5, level) * burst / total for level in (0.025, 0.975))
    return rate, np.minimum(low, rate), high


def wilson(fraction: np.ndarray, size: np.ndarray, z: float | np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Wilson's interval for a fraction of `size` trials. It lies inside 0 to 1."""
    pull = z**2 / size
    half = np.sqrt(pull * fraction * (1 - fraction) + pull**2 / 4)
    low, high = ((fraction + pull / 2 + side * half) / (1 + pull) for side in (-1, 1))
    return np.clip(low, 0, fraction), np.clip(high, fraction, 1)

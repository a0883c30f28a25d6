"""Whether a rate is higher late than early, and when it rose. The unit is the witness."""

from dataclasses import replace

import numpy as np
from scipy import sparse, special

from crosstopic.stats.regression import Estimates, Regression
from crosstopic.stats.shuffles import discoveries

_AMPLE_UNITS = 30
_DRAWS = 400
_BLOCKS = 256  # units are dealt into this many blocks for the bootstrap, so that its size does not grow with theirs
_CENTRES = 201


def period_weights(units: np.ndarray) -> np.ndarray:
    """Periods with ample units count alike, so that a corpus that grows is not judged by its last years alone."""
    return np.minimum(units, _AMPLE_UNITS)


def thirds(weights: np.ndarray) -> np.ndarray:
    """(periods,) −1 for the first third of their weight, 1 for the last, and 0 between. Needs two periods."""
    middle = (np.cumsum(weights) - weights / 2) / weights.sum()
    side = (middle > 2 / 3).astype(int) - (middle < 1 / 3)
    side[0], side[-1] = -1, 1
    return side


def beyond_chance(p: np.ndarray) -> np.ndarray:
    """Changes of rates and of distances are two families of tests, which share a false discovery rate of 2.5%."""
    return discoveries(p, 0.0125)


def late_minus_early(
    rates: np.ndarray, sizes: np.ndarray, late: np.ndarray, units: np.ndarray, groups: np.ndarray
) -> Estimates:
    """The change within groups, so that a group which enters or grows adds nothing.

    rates: (cells, columns), which are used up. sizes, late, units, groups: (cells,).
    """
    groups = np.unique(groups, return_inverse=True)[1]
    members = sparse.csr_matrix((sizes, (groups, np.arange(len(groups)))))
    design = late[:, None].astype(float)
    for values in (design, rates):
        values -= (members @ values / (members @ np.ones(len(groups)))[:, None])[groups]
        values *= np.sqrt(sizes)[:, None]
    found = Regression(design, rates, units).contrast(np.ones(1))
    left = 1 - members.shape[0] / len(groups)  # of the freedom, after the groups' means
    return replace(found, error=found.error / np.sqrt(left), freedom=max(found.freedom * left, 1.0))


def half_way(counts: np.ndarray, sizes: np.ndarray, steps: np.ndarray, units: np.ndarray) -> tuple[float, float, float]:
    """The step at which a rising rate was half-way up, with its 95% interval. All arrays are (cells,).

    The rise is an S-curve fitted to the periods' rates. The interval is from a Bayesian bootstrap over units.
    """
    periods, place = np.unique(steps, return_inverse=True)
    unit = np.unique(units, return_inverse=True)[1]
    random = np.random.default_rng(0)
    block = random.permutation(unit.max() + 1)[unit] % _BLOCKS
    draws = np.column_stack([np.ones(_BLOCKS), random.exponential(size=(_BLOCKS, _DRAWS))])
    above, below = (sparse.csr_matrix((v, (place, block)), (len(periods), _BLOCKS)) @ draws for v in (counts, sizes))
    weights = period_weights(np.bincount(place))[:, None] * below / below[:, :1]
    times = _best_curve(periods.astype(float), above / below, weights)
    grain = (periods[-1] - periods[0]) / _CENTRES / 2
    low, high = np.quantile(times[1:], [0.025, 0.975]) + np.array([-grain, grain])
    return times[0], _gap_around(periods, min(low, times[0]))[0], _gap_around(periods, max(high, times[0]))[1]


def _best_curve(steps: np.ndarray, rates: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """(draws,) the half-way step of the rising curve that fits best. rates, weights: (periods, draws)."""
    first, last = steps[0], steps[-1]
    grid = np.meshgrid(np.linspace(first, last, _CENTRES), np.geomspace(0.2, max((last - first) / 3, 0.4), 10))
    centre, width = (values.reshape(-1, 1) for values in grid)
    curves = special.expit((steps - centre) / width)
    weights = weights / weights.sum(axis=0)
    along = (weights * (rates - (weights * rates).sum(axis=0))).T @ curves.T
    mean, spread = weights.T @ curves.T, weights.T @ np.square(curves).T
    spread -= np.square(mean, out=mean)
    along /= np.sqrt(np.maximum(spread, 1e-12, out=spread), out=spread)
    # Half-way between the curve's ends, not its centre, which is unknown while the rise goes on.
    times = centre + width * special.logit((curves[:, :1] + curves[:, -1:]) / 2)
    return times[along.argmax(axis=1), 0]


def _gap_around(steps: np.ndarray, time: float) -> tuple[float, float]:
    """Within a stretch without documents, a rise can have come at any time."""
    after = int(np.clip(np.searchsorted(steps, time), 1, len(steps) - 1))
    first, last = steps[after - 1], steps[after]
    return (min(first, time), max(last, time)) if last - first > 1 else (time, time)

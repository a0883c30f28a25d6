"""From distances between corpora to correlations: the prior of the field, and the evidence behind a heatmap."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import special

from crosstopic.stats.distances import Distances, Rates, mean_over_topics
from crosstopic.stats.units import Cells, membership

_DRAWS = 100
_INDEPENDENCE = 0.07  # of the noise is added to every direction, so that no correlation is certain
_WEIGHT_OF_ALL = 3.0  # times a topic's noise: how much the overall likeness counts beside the topic's own


def correlation(covariance: np.ndarray) -> np.ndarray:
    deviation = np.sqrt(np.einsum("...vv->...v", covariance))
    return covariance / (deviation[..., :, None] * deviation[..., None, :])


def pin_common_shift(covariance: np.ndarray) -> np.ndarray:
    """Replace the variance of a shift common to all corpora, which no data can tell from the topic's mean.

    It gets the mean variance of the other directions, so that unrelated corpora correlate at 0.
    """
    size = covariance.shape[-1]
    if size == 1:
        return covariance
    centre = np.eye(size) - 1 / size
    centred = centre @ covariance @ centre
    return centred + np.einsum("...vv->...", centred)[..., None, None] / (size * (size - 1))


def departures(distances: np.ndarray) -> np.ndarray:
    """The covariance of points that lie at these squared distances, measured from their own mean."""
    return pin_common_shift(-distances / 2)


def field_priors(topics: Sequence[Distances]) -> np.ndarray:
    """(topics, corpora, corpora) the correlations that each topic's field is shrunk toward.

    They are those of all topics together, and the topic's own as far as it has evidence. Without any, they are 0.
    """
    overall, size = mean_over_topics(topics), len(topics[0].value)
    priors = np.tile(np.eye(size), (len(topics), 1, 1))
    known = np.flatnonzero(overall.presence > 0)
    if len(known) > 2:
        overall = overall.among(known)
        shared = _likeness(overall.value, overall, _support(overall))
        for prior, topic in zip(priors, topics, strict=True):
            own = topic.among(known).or_else(overall)
            prior[np.ix_(known, known)] = _likeness(own.value, own, _support(own), _WEIGHT_OF_ALL * shared)
    return priors


def _likeness(values: np.ndarray, distances: Distances, support: float, rest: np.ndarray | None = None) -> np.ndarray:
    """The correlation of the `departures` that exceed the noise. `rest` fills in, in units of that noise."""
    size = values.shape[-1]
    noise = max(np.median(distances.error[np.triu_indices(size, 1)]), 1e-9)
    centre = np.eye(size) - 1 / size
    variances, directions = np.linalg.eigh(-centre @ values @ centre / 2)
    variances = support * np.maximum(variances - noise * np.sqrt(size) / 2, 0)
    beyond = pin_common_shift((directions * variances[..., None, :]) @ directions.swapaxes(-1, -2))
    return correlation(beyond + noise * (_INDEPENDENCE * np.eye(size) if rest is None else rest))


def _support(distances: Distances) -> float:
    """From 0 to 1: whether any two corpora clearly differ.

    Noise alone exceeds its allowance in one shuffle of ten, and a correlation would blow that up into a pattern.
    """
    pairs = np.triu_indices(len(distances.value), 1)
    t = distances.value[pairs] / np.maximum(distances.error[pairs], 1e-12)
    clearest = -special.ndtri(special.stdtr(distances.freedom[pairs], -t).min())
    return float(np.clip(clearest - max(3.0, -special.ndtri(0.025 / len(t))), 0, 1))


def correlation_errors(overall: Distances, topic: Distances | None = None) -> np.ndarray:
    """(corpora, corpora) the half width of a cell's 95% interval, on Fisher's z.

    A refit for each draw would be too slow. So this is a wild bootstrap, over blocks of units, of the correlations
    that the fit starts from and largely keeps.
    """
    signs = np.random.default_rng(0).choice([-1.0, 1.0], (_DRAWS, len(overall.influence)))
    drawn = _likeness(overall.value + np.tensordot(signs, overall.influence, 1), overall, 1.0)
    if topic is not None:
        drawn = _likeness(topic.value + np.tensordot(signs, topic.influence, 1), topic, 1.0, _WEIGHT_OF_ALL * drawn)
    spread = np.arctanh(drawn.clip(-0.999, 0.999)).std(axis=0, ddof=1)
    return special.stdtrit((topic or overall).freedom, 0.975) * spread


@dataclass(frozen=True)
class OwnEvidence:
    """What one set of distances says by itself, with no prior. All are (corpora, corpora).

    known: whether both corpora's departures from the others can be told from noise.
    reach: how far from 0 `correlation` must lie to rule out chance.
    """

    correlation: np.ndarray
    known: np.ndarray
    reach: np.ndarray


def term_luck(rates: Rates, cells: Cells, kept: np.ndarray) -> np.ndarray:
    """(corpora, corpora) the variance of `departures` if the terms that carry them had come out otherwise.

    Shuffling removes every difference. Corpora that do differ, and are unrelated, still correlate by this luck.
    """
    members = membership(cells.group, cells.n_groups)
    own = (members @ rates.counts).toarray() / np.maximum(members @ rates.sizes, 1e-9)[:, None]
    squares = rates.weights * np.square(own - own[kept].sum(axis=0) / max(kept.sum(), 1))
    return squares @ squares.T


def own_evidence(distances: Distances, by_shuffles: np.ndarray, luck: np.ndarray, n_tests: int) -> OwnEvidence:
    """`by_shuffles` is what shuffled labels reach in `departures`, and `luck` is `term_luck`."""
    covariance = departures(distances.value)
    error = np.sqrt(np.square(departures(distances.influence.astype(float))).sum(axis=0))
    clear = np.diag(covariance) > 2 * np.diag(error)
    scale = np.sqrt(np.outer(*[np.maximum(np.diag(covariance), 1e-12)] * 2))
    by_luck = -special.ndtri(0.025 / n_tests) * np.maximum(error, np.sqrt(luck))
    return OwnEvidence(covariance / scale, np.outer(clear, clear), np.maximum(by_shuffles, by_luck) / scale)


def departure_noise(noise: np.ndarray) -> np.ndarray:
    """(…, corpora, corpora) the relative size of the sampling error of `departures`, from each corpus's `noise`."""
    centre = np.eye(noise.shape[-1]) - 1 / noise.shape[-1]
    centred = (centre * noise[..., None, :]) @ centre
    own = np.einsum("...vv->...v", centred)
    return np.sqrt(own[..., :, None] * own[..., None, :] + centred**2)

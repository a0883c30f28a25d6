"""The prior of the field: how alike the corpora's departures from the shared topics are, from their distances."""

from collections.abc import Sequence

import numpy as np
from scipy import special

from crosstopic.stats.distances import Distances, mean_over_topics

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


def field_variance(topics: Sequence[Distances], topic_terms: np.ndarray) -> float:
    """The variance of a field that would give the corpora's distances, at their cautious ends.

    Departures d_w of variance σ² / √(W π_w) put two corpora at a distance of 2 σ² / (√W Σ_w π_w^1.5).
    """
    overall = mean_over_topics(topics)
    known = np.flatnonzero(overall.presence > 0)
    if len(known) < 2:
        return 0.0
    distance = np.maximum(overall.among(known).interval()[0], 0)[np.triu_indices(len(known), 1)].mean()
    return float(distance / 2 * np.sqrt(topic_terms.shape[1]) * np.median(np.sum(topic_terms**1.5, axis=1)))


def _likeness(values: np.ndarray, distances: Distances, support: float, rest: np.ndarray | None = None) -> np.ndarray:
    """The correlation of the departures that exceed the noise. `rest` fills in, in units of that noise."""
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

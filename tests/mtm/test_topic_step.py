"""The collapsed topic step against a plain NumPy twin."""

import networkx as nx
import numpy as np
import pytest

from crosstopic.models import simd
from crosstopic.models.mtm.collapsed import Topics
from crosstopic.models.mtm.field import Guess, Problem
from crosstopic.models.mtm.structure import fit_precision
from crosstopic.runtime.threads import serially

V, W, K, ETA, TAU = 5, 30, 11, 0.2, 1.7


def twin(n, d, norms, precision):
    """One topic. n and d: (V, W)."""
    exposure, new = n.sum(axis=1) / norms, np.zeros((V, W))
    weight, slope, spread, uncertainty = np.empty((V, W)), np.empty((V, W)), np.zeros((V, V)), np.zeros((V, V))
    for w in range(W):
        count, u = n[:, w].sum(), 1 / (n[:, w].sum() + ETA)
        if count >= 0.5 and precision is not None:
            pi = (count + ETA) / (exposure @ np.exp(d[:, w]) + W * ETA)
            root, z = np.sqrt(W * pi), exposure * pi * np.exp(d[:, w]) / TAU
            s = z.sum() + ETA / TAU
            inverse = np.linalg.inv(root * precision + np.diag(z) - np.outer(z, z) / s)
            new[:, w] = d[:, w] + np.clip(inverse @ (n[:, w] / TAU - z - root * precision @ d[:, w]), -1, 1)
            contrast = np.eye(V) - z / s
            u += np.diag(contrast @ inverse @ contrast.T) / TAU
            if count >= 2 * V:
                spread += root * np.outer(new[:, w], new[:, w])
                uncertainty += root * inverse
        weight[:, w] = np.exp(new[:, w]) * (count + ETA) / (exposure @ np.exp(new[:, w]) + W * ETA)
        slope[:, w] = weight[:, w] * u
    return new, weight, slope, spread, uncertainty


@pytest.mark.parametrize("graph", [nx.complete_graph(V), nx.path_graph(V), nx.cycle_graph(V), nx.empty_graph(V)])
def test_topic_step(graph):
    random = np.random.default_rng(1)
    counts = random.gamma(0.5, 1, (V, W, K)) * np.geomspace(1e-3, 1e4, W)[:, None]
    edges, factors = nx.to_numpy_array(graph, dtype=bool), random.normal(0, 0.2, (K - 1, V, 3 * V))
    problem = Problem(
        None, None, K - 1, np.ones((V, K)), edges, False, Guess(np.eye(V))
    )  # the last topic is a background topic
    topics = Topics((V, W, 16), problem, TAU, serially)
    topics.precision = fit_precision(factors @ factors.swapaxes(1, 2), edges)
    topics.deviation[..., : K - 1] = random.normal(0, 0.3, (V, W, K - 1))
    topics.norms = random.uniform(0.8, 1.2, (V, 16))
    before, norms = topics.deviation.astype(float), topics.norms.copy()
    topics.update_terms(simd.pad(counts), simd.pad(counts.sum(axis=1)))
    for k in range(K):
        precision = topics.precision[k] if k < K - 1 else None
        new, weight, slope, spread, uncertainty = twin(counts[..., k], before[..., k], norms[:, k], precision)
        np.testing.assert_allclose(topics.deviation[..., k], new, atol=2e-3)
        np.testing.assert_allclose(topics.weight[..., k], weight, rtol=2e-3)
        np.testing.assert_allclose(topics.slope[..., k], slope, rtol=2e-3)
        np.testing.assert_allclose(topics.norms[:, k], weight.sum(axis=1), rtol=2e-3)
        if precision is not None:
            np.testing.assert_allclose(topics.spread[k], spread, rtol=2e-3, atol=2e-3)
            np.testing.assert_allclose(topics.uncertainty[k], uncertainty, rtol=2e-3, atol=1e-4)

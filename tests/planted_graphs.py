"""Synthetic counts from an admixture of Poisson MRFs with known graphs."""

from dataclasses import dataclass

import numpy as np

from crosstopic.data.corpus import Counts


@dataclass(frozen=True, eq=False)
class Planted:
    """doc_topics: (documents, topics). intercepts: (topics, words). edges: (topics, words, words), symmetric."""

    counts: Counts
    doc_topics: np.ndarray
    intercepts: np.ndarray
    edges: np.ndarray


def gibbs_sample(
    intercepts: np.ndarray,
    edges: np.ndarray,
    weights: np.ndarray,
    rng: np.random.Generator,
    max_count: int = 4,
    sweeps: int = 30,
) -> np.ndarray:
    """(documents, words) counts, each row from the joint ∝ exp(θᵀx + ½ xᵀBx) / Π x! of its mixed θ and B.

    B is the conditional's coefficient, hence the half. Counts stop at `max_count`: with a positive edge, the
    distribution over all counts does not exist.
    """
    values = np.arange(max_count + 1)
    log_factorials = np.cumsum(np.log(np.maximum(values, 1)))
    counts = np.zeros((len(weights), intercepts.shape[1]))
    for _ in range(sweeps):
        for s in range(counts.shape[1]):
            near = np.flatnonzero(edges[:, s].any(axis=0))
            eta = (weights * (intercepts[:, s] + counts[:, near] @ edges[:, s, near].T)).sum(axis=1)
            logits = eta[:, None] * values - log_factorials
            cumulative = np.exp(logits - logits.max(axis=1, keepdims=True)).cumsum(axis=1)
            counts[:, s] = (cumulative < rng.random((len(weights), 1)) * cumulative[:, -1:]).sum(axis=1)
    return counts.astype(np.int32)


def simulate(n_documents: int = 4000, n_topics: int = 3, words_per_topic: int = 20, seed: int = 0) -> Planted:
    """Each topic has its own words at rate 0.6 (the rest 0.05), in a chain of edges alternating +0.3 and −0.45."""
    rng = np.random.default_rng(seed)
    n_words = n_topics * words_per_topic
    intercepts, edges = np.full((n_topics, n_words), np.log(0.05)), np.zeros((n_topics, n_words, n_words))
    for topic, own in enumerate(np.arange(n_words).reshape(n_topics, -1)):
        intercepts[topic, own] = np.log(0.6)
        chain = np.resize([0.3, -0.45], len(own) - 1)
        edges[topic, own[:-1], own[1:]] = edges[topic, own[1:], own[:-1]] = chain
    weights = rng.dirichlet(np.full(n_topics, 0.1), n_documents)
    matrix = gibbs_sample(intercepts, edges, weights, rng)
    counts = Counts.from_matrix(matrix, [f"w{s}" for s in range(n_words)], ["synthetic"] * n_documents)
    return Planted(counts, weights, intercepts, edges)

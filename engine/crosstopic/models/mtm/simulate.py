"""Synthetic corpora drawn from the model, with the answer that a fit should find."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from crosstopic.data.corpus import Counts

_CORRELATION = 0.8


@dataclass(frozen=True)
class Planted:
    counts: Counts
    topic_terms: np.ndarray  # (corpora, topics, terms)
    doc_topics: np.ndarray  # (documents, topics)
    covariance: np.ndarray  # (topics, corpora, corpora)
    camps: np.ndarray  # (topics, corpora) 0 or 1. Only a field of camps uses them.
    shares: np.ndarray  # (corpora, topics) the mean of the distribution that doc_topics were drawn from


def simulate(
    n_corpora: int = 6,
    n_topics: int = 6,
    n_terms: int = 1500,
    n_documents: int = 500,
    length: int = 90,
    variance: float = 0.25,
    field: str = "camps",
    seed: int = 0,
) -> Planted:
    """`n_documents` for each corpus, of `length` words.

    With field "camps", each topic splits the corpora at random in two, and those in a camp correlate at 0.8.
    With "chain", neighbours do. With "none", no two do.
    """
    random = np.random.default_rng(seed)
    camps = np.stack([random.permutation(n_corpora) % 2 for _ in range(n_topics)])
    steps = np.abs(np.subtract.outer(np.arange(n_corpora), np.arange(n_corpora)))
    correlations = {
        "camps": np.where(steps == 0, 1, _CORRELATION * (camps[:, :, None] == camps[:, None, :])),
        "chain": np.tile(_CORRELATION**steps, (n_topics, 1, 1)),
        "none": np.tile(np.eye(n_corpora), (n_topics, 1, 1)),
    }[field]
    noise = np.linalg.cholesky(correlations) @ random.standard_normal((n_topics, n_corpora, n_terms))
    topics = random.dirichlet(np.full(n_terms, 0.05), n_topics) * np.exp(np.sqrt(variance) * noise.swapaxes(0, 1))
    topics /= topics.sum(axis=2, keepdims=True)
    doc_topics = random.dirichlet(np.full(n_topics, 0.2), (n_corpora, n_documents))
    blocks = [sparse.csr_matrix(random.multinomial(length, doc_topics[v] @ topics[v])) for v in range(n_corpora)]
    labels = np.repeat([f"corpus {v + 1}" for v in range(n_corpora)], n_documents)
    counts = Counts.from_matrix(sparse.vstack(blocks), [f"term{w}" for w in range(n_terms)], labels)
    shares = np.full((n_corpora, n_topics), 1 / n_topics)
    return Planted(counts, topics, doc_topics.reshape(-1, n_topics), variance * correlations, camps, shares)

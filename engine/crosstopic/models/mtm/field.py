"""What an MTM estimator is asked for, and what it returns beside the topics."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Guess:
    """What is known of the fields before they are fitted."""

    likeness: np.ndarray  # (n_fields, corpora, corpora) the correlations that a field is shrunk toward
    variance: float = 0.0  # what the fields' variance is at least


@dataclass(frozen=True)
class Problem:
    """The start's first `n_fields` topics get a field. The rest are background topics."""

    doc_topics: np.ndarray  # (documents, topics) of the start
    topic_terms: np.ndarray  # (topics, terms) of the start
    n_fields: int
    alpha: np.ndarray  # (corpora, topics)
    edges: np.ndarray  # (corpora, corpora)
    learn_edges: bool
    guess: Guess
    holds_documents: bool = False  # whether only the wordings are wanted, so that words may stay in their topics
    leaning: np.ndarray | None = None  # (documents, topics) what each document's neighbours add to its α


@dataclass(frozen=True)
class Field:
    precision: np.ndarray  # (topics, corpora, corpora) Δ
    posterior_covariance: np.ndarray  # (topics, corpora, corpora) Σ̂
    edges: np.ndarray  # (corpora, corpora)

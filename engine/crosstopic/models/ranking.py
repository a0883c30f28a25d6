"""Which terms of a topic come first."""

from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from crosstopic.models.topic_model import TopicModel

RELEVANCE = 0.6  # Sievert and Shirley's λ, at the value that their readers did best with


def largest(values: np.ndarray, n: int) -> np.ndarray:
    """The places of the `n` largest values, largest first."""
    places = np.sort(np.argpartition(-values, n)[:n]) if n < len(values) else np.arange(len(values))
    return places[np.argsort(-values[places], kind="stable")]


def by_relevance(model: "TopicModel", probability: np.ndarray, relevance: float = RELEVANCE) -> np.ndarray:
    """Scores for (…, terms) probabilities. At 1 they rank by probability, and at 0 by lift over all text."""
    overall = model.topic_tokens_.sum(axis=0) @ model.shared_terms_
    return probability / np.maximum(overall, 1e-12) ** (1 - relevance)


def relevant_terms(model: "TopicModel", n: int) -> list[np.ndarray]:
    """The columns of each topic's `n` most relevant terms, over all corpora."""
    return [largest(scores, n) for scores in by_relevance(model, model.shared_terms_)]

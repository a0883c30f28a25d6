"""What topics are called, and which topics of two fits are the same."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

if TYPE_CHECKING:
    from crosstopic.models.mtm.model import MTM

CLEAR_MATCH = 0.6
CLEAR_LEAD = 0.1
_LABEL_RELEVANCE = 0.4


def is_background(model: "MTM", topic: int) -> bool:
    return topic >= model.n_topics


def key_terms(model: "MTM", n: int) -> list[list[str]]:
    """Each topic's `n` most probable terms, over all corpora."""
    terms = model.shared_terms_
    return [[model.vocabulary_[term] for term in largest(row, n)] for row in terms]


def _telling_terms(model: "MTM") -> list[list[str]]:
    """Three of each topic's top terms, chosen by relevance, so that a word common to all topics names none."""
    terms, sizes = model.shared_terms_, model.topic_tokens_.sum(axis=0)
    tops = [largest(row, 12) for row in terms]
    scores = [
        row[top] / (sizes @ terms[:, top]) ** (1 - _LABEL_RELEVANCE) for row, top in zip(terms, tops, strict=True)
    ]
    return [[model.vocabulary_[w] for w in top[largest(score, 3)]] for top, score in zip(tops, scores, strict=True)]


def largest(values: np.ndarray, n: int) -> np.ndarray:
    """The places of the `n` largest values, largest first."""
    places = np.sort(np.argpartition(-values, n)[:n]) if n < len(values) else np.arange(len(values))
    return places[np.argsort(-values[places], kind="stable")]


def topic_labels(model: "MTM", names: Mapping[int, str] | None = None) -> list[str]:
    """Each topic's number with the user's name for it, or else with three telling terms."""
    labels = []
    for topic, terms in enumerate(_telling_terms(model)):
        name = (names or {}).get(topic) or ", ".join(terms)
        labels.append(f"{topic}{' (background)' if is_background(model, topic) else ''} · {name}")
    return labels


def topic_overlap(
    first: np.ndarray, first_vocabulary: Sequence[str], second: np.ndarray, second_vocabulary: Sequence[str]
) -> np.ndarray:
    """(first's topics, second's topics) the probability that two topics put on the same terms, from 0 to 1.

    Only terms in both vocabularies count, so a new stop word does not part a topic from itself.
    """
    places = pd.Index(second_vocabulary).get_indexer(first_vocabulary)
    left, right = first[:, places >= 0], second[:, places[places >= 0]]
    # A topic that lost most of its terms is no longer the same, so scaling up stops at double.
    left, right = (side / np.maximum(side.sum(axis=1, keepdims=True), 0.5) for side in (left, right))
    return np.array([np.minimum(topic, right).sum(axis=1) for topic in left])


def match_topics(
    old: np.ndarray, old_vocabulary: Sequence[str], new: np.ndarray, new_vocabulary: Sequence[str]
) -> dict[int, int]:
    """Old topic -> new topic, where two overlap well and neither has a close rival. Arrays are (topics, terms)."""
    overlap = topic_overlap(old, old_vocabulary, new, new_vocabulary)
    matches = {}
    for topic, best in enumerate(overlap.argmax(axis=1)):
        rivals = np.concatenate([np.delete(overlap[topic], best), np.delete(overlap[:, best], topic)])
        if overlap[topic, best] >= max(CLEAR_MATCH, rivals.max(initial=0.0) + CLEAR_LEAD):
            matches[topic] = int(best)
    return matches

"""From fitted coefficients to graphs: symmetry, the test of evidence, and the order of edges and words."""

import numpy as np
import pandas as pd
from scipy import sparse, special

from crosstopic.models.apm.problem import Topics

MIN_EVIDENCE = 16.0  # G; about four standard errors
MIN_OVERALL_EVIDENCE = 10.0  # G with every document counted in full; about three
_PLAIN_LIFT = 1.5  # an edge must be this much more at home in its topic than elsewhere to rank high
_CHUNK = 5000  # pairs of words at a time


def symmetric_edges(topics: Topics) -> pd.DataFrame:
    """topic, source, target (source < target) and mean weight of the edges fitted both ways with one sign."""
    n_topics = topics.intercepts.shape[1]
    entries = topics.edges.tocoo()
    target, topic = np.divmod(entries.col.astype(np.int64), n_topics)
    directed = pd.DataFrame(
        {"topic": topic, "source": entries.row.astype(np.int64), "target": target, "weight": entries.data}
    )
    back = directed.rename(columns={"source": "target", "target": "source", "weight": "back"})
    both = directed.merge(back, on=["topic", "source", "target"])
    both = both[(both["source"] < both["target"]) & (both["weight"] * both["back"] > 0)]
    return both.assign(weight=(both["weight"] + both["back"]) / 2).drop(columns="back").reset_index(drop=True)


def weigh_evidence(edges: pd.DataFrame, presence: sparse.csr_matrix, weights: np.ndarray) -> pd.DataFrame:
    """`edges` with what the documents say about each, best first within a topic.

    The L1 penalty alone keeps as many edges in shuffled text as in real text. So an edge is `supported` only if its
    words meet in the topic's documents more often than chance (less often, if negative), by a likelihood-ratio test.
    A document counts as much as its weight in the topic.

    The weights were fitted to the same words, so a document that holds two of a topic's words by chance counts for
    more. A positive edge must therefore also pass a milder test that uses no weights.
    """
    topic, source, target = (edges[column].to_numpy() for column in ("topic", "source", "target"))
    documents, support = _meetings(presence.tocsc(), weights, topic, source, target)
    size, alone = weights.sum(axis=0), presence.T @ weights
    positive = edges["weight"].to_numpy() > 0
    expected = alone[source, topic] * alone[target, topic] / size[topic]
    expected[~positive] = _expected_from_weights(alone, weights, topic[~positive], source[~positive], target[~positive])
    frequency = alone.sum(axis=1)
    by_chance = frequency[source] * frequency[target] / len(weights)
    overall = (documents > by_chance) & (2 * special.kl_div(documents, by_chance) > MIN_OVERALL_EVIDENCE)
    # size / Σ w² turns weighted counts into as many whole documents as have the same variance.
    deviance = 2 * special.kl_div(support, expected) * (size / (weights**2).sum(axis=0))[topic]
    lift = support / (np.maximum(documents, 1) * weights.mean(axis=0)[topic])
    # Without the lift, stock phrases lead every topic. A topic that is most of the text has no lift to show.
    dominant = weights.mean(axis=0).max() > 2 / 3
    at_home = 1.0 if dominant else np.log(np.maximum(lift, 1e-6) / _PLAIN_LIFT)
    table = edges.assign(
        documents=documents,
        support=support,
        expected=expected,
        lift=lift,
        evidence=deviance,
        supported=(deviance > MIN_EVIDENCE) & np.where(positive, (support > expected) & overall, support < expected),
        priority=edges["weight"].abs() * np.where(positive, support * at_home, expected - support),
    )
    return table.sort_values(["topic", "priority"], ascending=[True, False], kind="stable", ignore_index=True)


def term_scores(responses: sparse.csr_matrix, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """(topics, words) u, a word's share in the topic, and its relevance u ln(u / q), with q its share overall."""
    counted = (responses.T @ weights).T
    shares = counted / counted.sum(axis=1, keepdims=True)
    return shares, special.rel_entr(shares, counted.sum(axis=0) / counted.sum())


def _meetings(
    presence: sparse.csc_matrix, weights: np.ndarray, topic: np.ndarray, source: np.ndarray, target: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """For each edge, the documents that hold both words, and the sum of their weights in its topic."""
    documents, support = np.zeros(len(topic), np.int64), np.zeros(len(topic))
    for first in range(0, len(topic), _CHUNK):
        part = slice(first, first + _CHUNK)
        both = presence[:, source[part]].multiply(presence[:, target[part]]).tocoo()
        documents[part] = np.bincount(both.col, minlength=both.shape[1])
        support[part] = np.bincount(both.col, weights[both.row, topic[part][both.col]], both.shape[1])
    return documents, support


def _expected_from_weights(
    alone: np.ndarray, weights: np.ndarray, topic: np.ndarray, source: np.ndarray, target: np.ndarray
) -> np.ndarray:
    """Σ_i w_ij p_is p_it, where p is a word's presence regressed on the weights. `alone` is presenceᵀ weights.

    Two words of one topic meet more often than f_s f_t / N merely because documents hold more or less of the topic.
    That would hide every negative edge.
    """
    slopes = alone @ np.linalg.pinv(weights.T @ weights, hermitian=True)
    expected = np.zeros(len(topic))
    for j in np.unique(topic):
        own = topic == j
        moments = (weights * weights[:, [j]]).T @ weights
        expected[own] = ((slopes[source[own]] @ moments) * slopes[target[own]]).sum(axis=1)
    return np.maximum(expected, 1e-9)

"""Which edges a large fit considers at all.

Among p² K edges, nearly all that the penalty lets in are chance meetings of rare words. They cost most of the time,
and the tests of evidence then hide them. So a large fit asks half of that evidence before it solves.
"""

import numpy as np
from scipy import special

from crosstopic.models.apm.edges import MIN_EVIDENCE, MIN_OVERALL_EVIDENCE
from crosstopic.models.apm.options import GraphOptions
from crosstopic.models.apm.problem import Problem

_MOST_UNSCREENED = 15_000  # terms times topics
_MARGIN = 0.5
_LEAST_SUPPORT = 2.0  # documents; among millions of pairs of rare words, fewer often look like evidence


def is_screened(n_terms: int, n_topics: int, options: GraphOptions) -> bool:
    """Only with the length term, since without it negative edges are shown too."""
    return options.has_length_term and n_terms * n_topics > _MOST_UNSCREENED


def candidate_edges(problem: Problem, weights: np.ndarray, penalty: float) -> list[np.ndarray]:
    """For each word, the features t · K + j whose word meets it clearly more than by chance, and in topic j too."""
    presence = (problem.responses > 0).astype(np.float32)
    (n, n_words), n_topics = presence.shape, weights.shape[1]
    rough, size = weights.astype(np.float32), weights.sum(axis=0)
    alone, worth = presence.T @ weights, size / (weights**2).sum(axis=0)
    frequency, (starts, documents, responses, _) = alone.sum(axis=1), problem.by_word
    candidates = []
    for s in range(n_words):
        own = slice(starts[s], starts[s + 1])
        rows = presence[documents[own]]
        met = np.bincount(rows.indices, minlength=n_words)
        met[s] = 0
        others = np.flatnonzero(met > 1)
        others = others[_excess(met[others], frequency[s] * frequency[others] / n) > _MARGIN * MIN_OVERALL_EVIDENCE]
        support, expected = rows[:, others].T @ rough[documents[own]], alone[s] * alone[others] / size
        # In a large collection much is significant that the penalty would never let in. Counts are at most 3, z is 2.
        most_pull = 2 * responses[own].mean() * (support - expected)
        strong = most_pull > _MARGIN * n * penalty * problem.word_scale[s] * problem.feature_scale[others]
        t, j = np.nonzero(
            strong & (support > _LEAST_SUPPORT) & (_excess(support, expected) * worth > _MARGIN * MIN_EVIDENCE)
        )
        candidates.append(others[t] * n_topics + j)
    return candidates


def _excess(seen: np.ndarray, expected: np.ndarray) -> np.ndarray:
    """The likelihood-ratio statistic G, or 0 where less was seen than expected."""
    return 2 * special.kl_div(seen, expected) * (seen > expected)

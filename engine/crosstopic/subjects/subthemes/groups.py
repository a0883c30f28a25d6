"""Sub-themes: clusters of the documents that a topic leads. They are found without the corpus labels."""

from dataclasses import dataclass

import numpy as np
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd

from crosstopic.models.mtm.model import MTM
from crosstopic.models.naming import group_phrases, group_terms, naming_phrases
from crosstopic.models.neighbours import document_vectors
from crosstopic.runtime.memo import remembered
from crosstopic.runtime.progress import progress_between
from crosstopic.runtime.threads import serial_algebra
from crosstopic.stats.clusters import consensus_clusters
from crosstopic.stats.nearest import nearest_others
from crosstopic.stats.units import membership

OTHER = "Other"
_MOST_GROUPS = 8
_LEAST_DOCUMENTS = 5
_MOST_CLUSTERED = 2000  # documents of a topic. The rest join the nearest centre
_LEAST_COVER = 0.2  # of a group's documents must say one of its first phrases, or it is a leftover
_NEIGHBOURS, _SMOOTHINGS = 8, 3


@dataclass(frozen=True)
class Subtheme:
    """number: within its topic, from 0 and by size, with any leftovers last. rows: the most typical come first."""

    topic: int
    number: int
    label: str
    terms: list[str]
    rows: np.ndarray


@remembered
def subthemes_of(model: MTM, topic: int) -> list[Subtheme]:
    """A topic that leads too few documents to part has one, and a topic that leads none has none."""
    model.check_topic(topic)
    if stored := getattr(model, "subthemes_", None):  # in an export without the text, which they need
        return [Subtheme(**one) for one in stored[topic]]
    rows = np.flatnonzero((model.doc_topics_.argmax(axis=1) == topic) & (model.counts_.lengths > 0))
    if not len(rows):
        return []
    with serial_algebra:
        vectors = document_vectors(model.counts_)[rows]
        clusters = _clusters(normalize(vectors - vectors.mean(axis=0)))
    named, leftovers = [], np.zeros(len(rows), bool)
    for cluster in np.argsort(-np.bincount(clusters), kind="stable")[: len(set(clusters))]:
        own = clusters == cluster
        phrases = group_phrases(model, rows[own])
        cover = max((share for _, share in phrases[:3]), default=0)
        if own.sum() < _LEAST_DOCUMENTS or cover < _LEAST_COVER:
            leftovers |= own
        else:
            named.append((", ".join(naming_phrases(phrases)), own))
    groups = named + [(OTHER, leftovers)] * bool(leftovers.any())
    return [
        Subtheme(topic, number, label, group_terms(model, rows[own]), _by_typicality(rows[own], vectors[own]))
        for number, (label, own) in enumerate(groups)
    ]


def _clusters(points: np.ndarray) -> np.ndarray:
    n_groups = min(round(np.sqrt(len(points) / 5)), _MOST_GROUPS)
    if n_groups < 2:
        return np.zeros(len(points), int)
    taken = np.unique(np.linspace(0, len(points) - 1, _MOST_CLUSTERED).astype(int))
    sample = points[taken]
    near = nearest_others(sample, min(_NEIGHBOURS, len(sample) // n_groups // 3))
    for _ in range(_SMOOTHINGS):
        sample = normalize(sample + sample[near].sum(axis=1))
    left, values, _ = randomized_svd(sample, 2 * n_groups, random_state=0)
    found = consensus_clusters(normalize(left * values), n_groups, 0, progress_between(None))
    if len(taken) == len(points):
        return found
    return (points @ normalize(membership(found, n_groups) @ points[taken]).T).argmax(axis=1)


def _by_typicality(rows: np.ndarray, vectors: np.ndarray) -> np.ndarray:
    return rows[np.argsort(-vectors @ vectors.mean(axis=0), kind="stable")]


def every_subtheme(model: MTM) -> list[Subtheme]:
    model.check_fitted()
    return [one for topic in range(len(model.shared_terms_)) for one in subthemes_of(model, topic)]


@remembered
def cohesion(model: MTM, topic: int) -> float:
    """How alike two documents of different sub-themes are, over how alike two of the same one are."""
    vectors, groups = document_vectors(model.counts_), subthemes_of(model, topic)
    if len(groups) < 2:
        return 1.0
    sums, sizes = (
        np.array([vectors[one.rows].sum(axis=0) for one in groups]),
        np.array([len(one.rows) for one in groups]),
    )
    pairs = sums @ sums.T
    across = (pairs.sum() - np.trace(pairs)) / (sizes.sum() ** 2 - sizes @ sizes)
    return float(across / max((np.trace(pairs) - sizes.sum()) / max(sizes @ (sizes - 1), 1), 1e-9))

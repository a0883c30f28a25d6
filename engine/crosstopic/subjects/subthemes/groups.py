"""Sub-themes: groups of the documents that a topic leads. They are found without the corpus labels.

All documents are first put into small clusters, which know neither the topics nor the seed. A topic's sub-themes are
its clusters, with the most alike merged. So they stay much the same after a repair or a refit.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from sklearn.preprocessing import normalize

from crosstopic.data.corpus import Counts
from crosstopic.data.matrices import row_runs
from crosstopic.models.mtm.model import MTM
from crosstopic.models.naming import group_columns, group_label, group_terms
from crosstopic.models.neighbours import NEIGHBOURS, document_vectors
from crosstopic.runtime.memo import remembered
from crosstopic.runtime.threads import serial_algebra
from crosstopic.stats.clusters import (
    NO_CLUSTER,
    main_axes,
    merged_clusters,
    quick_clusters,
    sampled_rows,
    smoothed,
)
from crosstopic.stats.nearest import links_to, most_similar, nearest_others
from crosstopic.stats.units import membership

OTHER = "Other"
_MOST_GROUPS = 8
_LEAST_DOCUMENTS = 5
_LEAST_HELD = 0.3  # of a cluster's documents must be the topic's, or they join its other clusters
_LEAST_COVER = 0.35  # of a group's documents must say one of its three best terms, or it is a leftover
_DIMENSIONS, _SMOOTHINGS = 100, 2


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
    rows = np.flatnonzero(_main_topics(model) == topic)
    if not len(rows):
        return []
    vectors, clusters = document_vectors(model.counts_)[rows], _groups(model, rows)
    named, leftovers = [], np.zeros(len(rows), bool)
    for cluster in np.argsort(-np.bincount(clusters), kind="stable")[: len(set(clusters))]:
        own = clusters == cluster
        leading = group_columns(model, rows[own], 3)
        cover = np.mean(model.counts_.matrix[rows[own]][:, leading].getnnz(axis=1) > 0)
        if own.sum() >= _LEAST_DOCUMENTS and cover >= _LEAST_COVER and (label := group_label(model, rows[own])):
            named.append((label, own))
        else:
            leftovers |= own
    groups = named + [(OTHER, leftovers)] * bool(leftovers.any())
    return [
        Subtheme(topic, number, label, group_terms(model, rows[own]), _by_typicality(rows[own], vectors[own]))
        for number, (label, own) in enumerate(groups)
    ]


@remembered
def _main_topics(model: MTM) -> np.ndarray:
    """(documents,) −1 for one without words."""
    return np.where(model.counts_.lengths > 0, model.doc_topics_.argmax(axis=1), -1)


def _handful(n_documents: float) -> int:
    return min(round(np.sqrt(n_documents / _LEAST_DOCUMENTS)), _MOST_GROUPS)


def _groups(model: MTM, rows: np.ndarray) -> np.ndarray:
    """(rows,) labels."""
    n_documents, n_topics = np.count_nonzero(model.counts_.lengths), len(model.shared_terms_)
    if _handful(len(rows)) < 2:
        return np.zeros(len(rows), int)
    wanted = max(1.5 * np.sqrt(len(sampled_rows(model.counts_.matrix))), n_topics * _handful(n_documents / n_topics))
    step = 1.5 ** np.round(np.log(wanted) / np.log(1.5))  # coarse, so that one more topic seldom changes the clusters
    points, clusters, centres = _small_clusters(model.counts_, max(int(min(step, n_documents / 8)), 2))
    sizes, own = (np.bincount(some[some >= 0], minlength=len(centres)) for some in (clusters, clusters[rows]))
    kept = np.flatnonzero((own >= _LEAST_DOCUMENTS) & (own >= _LEAST_HELD * sizes))
    if len(kept) < 2:
        return np.zeros(len(rows), int)
    group = np.full(len(centres), NO_CLUSTER)
    group[kept] = merged_clusters(centres[kept], sizes[kept], _handful(len(rows)))
    nearest = kept[most_similar(points(rows), centres[kept], 1)[0][:, 0]]
    return group[np.where(group[clusters[rows]] == NO_CLUSTER, nearest, clusters[rows])]


@remembered
def _small_clusters(
    counts: Counts, n_clusters: int
) -> tuple[Callable[[np.ndarray], np.ndarray], np.ndarray, np.ndarray]:
    """What gives the points of rows, each document's cluster, and the centres. Beyond a sample it is the nearest."""
    sample, vectors = sampled_rows(counts.matrix), document_vectors(counts)

    def points(rows: np.ndarray) -> np.ndarray:
        placed, is_sampled = normalize(vectors[rows] @ axes), np.isin(rows, sample)
        placed[is_sampled] = sharp[sample.searchsorted(rows[is_sampled])]
        return placed

    with serial_algebra:
        axes = main_axes(vectors[sample], _DIMENSIONS)
        near = nearest_others(vectors[sample], min(NEIGHBOURS, len(sample) // n_clusters // 2))
        sharp = smoothed(normalize(vectors[sample] @ axes), links_to(near, len(sample)), _SMOOTHINGS)
        found = quick_clusters(sharp, n_clusters)
        centres = normalize(membership(found, n_clusters) @ sharp).astype(np.float32)
        clusters = np.concatenate(
            [(vectors[run] @ (axes @ centres.T)).argmax(axis=1) for run in row_runs(counts.matrix)]
        )
    clusters[sample] = found
    return points, np.where(counts.lengths > 0, clusters, NO_CLUSTER), centres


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

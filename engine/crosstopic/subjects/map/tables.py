"""A map on which documents with like topics lie near each other, and what a part of it holds."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import special
from sklearn.preprocessing import normalize

from crosstopic.models.mtm.model import MTM
from crosstopic.models.neighbours import document_vectors
from crosstopic.models.topic_model import largest
from crosstopic.runtime.memo import remembered
from crosstopic.runtime.threads import serial_algebra
from crosstopic.stats.clusters import reduced
from crosstopic.stats.nearest import most_similar
from crosstopic.stats.tsne import tsne

MOST_DOCUMENTS = 100_000
LANDMARKS = 6000  # documents that t-SNE lays out. The rest are placed among them
_DIMENSIONS, _VECTOR_WEIGHT = 40, 0.8
_TELLING_TERMS = 12


def document_map(model: MTM) -> pd.DataFrame:
    """x and y of the documents, by t-SNE of their topics and vectors. Distances between far clusters mean little.

    The index is the row of `counts.documents`. Beyond 100,000 documents, a random sample is laid out.
    """
    return _document_map(model).copy()


@remembered
def _document_map(model: MTM) -> pd.DataFrame:

    random = np.random.default_rng(model.random_state)
    rows = np.flatnonzero(model.counts_.lengths)
    if len(rows) > MOST_DOCUMENTS:
        rows = np.sort(random.choice(rows, MOST_DOCUMENTS, replace=False))
    landmarks = np.sort(random.choice(len(rows), min(len(rows), LANDMARKS), replace=False))
    with serial_algebra:
        points = _points(model, rows, landmarks, random)
        places = points[:, :2].astype(float)
        if len(rows) > 3:
            known = tsne(points[landmarks])
            places = _among(points, landmarks, known, random) if len(landmarks) < len(rows) else known
    return pd.DataFrame(places.astype(float), index=rows, columns=["x", "y"])


def _points(model: MTM, rows: np.ndarray, landmarks: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """Of length 1. The topics keep the map in regions, and the vectors arrange each region by its sub-themes."""
    vectors = reduced(document_vectors(model.counts_)[rows], _DIMENSIONS, landmarks)
    # Roots make the distance Hellinger's. The noise parts documents that are the same.
    points = np.hstack([np.sqrt(model.doc_topics_[rows]), _VECTOR_WEIGHT * vectors])
    return normalize(points + random.normal(0, 1e-3, points.shape)).astype(np.float32)


def _among(points: np.ndarray, landmarks: np.ndarray, known: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """Each point goes to the median of its nearest landmarks, which unlike their mean is never between two clusters."""
    around = known[most_similar(points, points[landmarks], 5)[0]]
    centre = np.median(around, axis=1)
    spread = np.median(np.abs(around - centre[:, None]).mean(axis=2), axis=1, keepdims=True)
    places = centre + random.normal(size=centre.shape) * np.minimum(spread, np.median(spread))
    places[landmarks] = known
    return places


def mapped_documents(model: MTM, places: pd.DataFrame) -> pd.DataFrame:
    """`places` with each document's corpus and largest topic."""
    corpora = np.array(model.corpora_, object)[model.counts_.corpus_index[places.index]]
    return places.assign(corpus=corpora, topic=model.doc_topics_[places.index].argmax(axis=1))


@dataclass(frozen=True)
class Selection:
    """rows: the most typical of the selection first. corpora: documents by name. terms: frequent here, rare outside."""

    rows: np.ndarray
    corpora: pd.Series
    terms: list[str]


def describe_selection(model: MTM, rows: Sequence[int]) -> Selection:
    counts, chosen = model.counts_, np.asarray(rows)
    matrix, weights = counts.matrix[chosen], np.sqrt(model.doc_topics_[chosen])
    here = np.asarray(matrix.sum(axis=0)).ravel() / max(matrix.sum(), 1)
    overall = model.topic_tokens_.sum(axis=0) @ model.shared_terms_ / model.topic_tokens_.sum()
    score = special.rel_entr(here, overall) * (matrix.getnnz(axis=0) >= min(2, len(chosen)))
    terms = [model.vocabulary_[term] for term in largest(score, _TELLING_TERMS) if score[term] > 0]
    order = np.argsort(-weights @ weights.mean(axis=0), kind="stable")
    return Selection(chosen[order], counts.documents["corpus"].iloc[chosen].value_counts(), terms)

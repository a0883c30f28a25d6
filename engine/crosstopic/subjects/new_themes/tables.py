"""Groups of added documents that have few earlier neighbours, and that the topics explain badly."""

import numpy as np
import pandas as pd
from scipy import sparse, stats
from scipy.sparse.csgraph import connected_components
from sklearn.preprocessing import normalize

from crosstopic.errors import InputError
from crosstopic.models.mtm.model import MTM
from crosstopic.models.naming import group_label, group_terms
from crosstopic.runtime.memo import remembered
from crosstopic.runtime.progress import progress_between
from crosstopic.runtime.threads import serial_algebra
from crosstopic.stats.clusters import consensus_clusters, sampled_rows, word_vectors
from crosstopic.stats.units import membership

_LEAST_DOCUMENTS = 8
_LEAST_ODDS = 4  # times those of being an added document anywhere else
_LEVEL = 0.01
_SAME_THEME = 0.45  # cosine of two clusters' centres
_SCORED = 200  # documents of a cluster


def new_themes(model: MTM) -> pd.DataFrame:
    """After `extend`, a row for each theme of the added documents that the topics lack, the largest first.

    Columns: label, documents (their number), terms, and rows (those of `counts.documents`, the most typical first).
    """
    model.check_fitted()
    if not model.n_added_:
        raise InputError("New themes are sought among added documents, and this fit has none. Call extend first.")
    return _themes(model).copy()


@remembered
def _themes(model: MTM) -> pd.DataFrame:
    groups = sorted(_groups(model), key=len, reverse=True)
    rows = [(group_label(model, own), len(own), group_terms(model, own), own.tolist()) for own in groups]
    return pd.DataFrame(rows, columns=["label", "documents", "terms", "rows"])


def _groups(model: MTM) -> list[np.ndarray]:
    """All documents are clustered without knowing which were added, so more of the same fills no cluster."""
    matrix, first_added = model.counts_.matrix, len(model.doc_topics_) - model.n_added_
    rows = np.r_[sampled_rows(matrix[:first_added]), first_added + sampled_rows(matrix[first_added:])]
    is_added, n_clusters = rows >= first_added, int(np.clip(np.sqrt(len(rows) / 2), 2, 80))
    if min(is_added.sum(), (~is_added).sum()) < _LEAST_DOCUMENTS:
        return []
    with serial_algebra:
        points = word_vectors(matrix[rows], min(2 * n_clusters, 100))
        clusters = consensus_clusters(points, n_clusters, 0, progress_between(None))
    added, earlier = (_units(model, rows[own], clusters[own], n_clusters) for own in (is_added, ~is_added))
    p = stats.hypergeom.sf(added - 1, added.sum() + earlier.sum(), added.sum(), added + earlier)
    is_rich = added * earlier.sum() >= _LEAST_ODDS * earlier * added.sum()
    is_new = (p < _LEVEL / n_clusters) & is_rich & (added >= _LEAST_DOCUMENTS)
    if not is_new.any():
        return []
    gains = np.array([_gain(model, rows[clusters == cluster]) for cluster in range(n_clusters)])
    found = np.flatnonzero(is_new & (gains > np.nanmedian(gains[~is_new])))
    centres = normalize(membership(clusters, n_clusters) @ (points - points.mean(axis=0)))
    n_themes, theme = connected_components(centres[found] @ centres[found].T > _SAME_THEME)
    groups = []
    for one in range(n_themes):
        own = is_added & np.isin(clusters, found[theme == one])
        groups.append(rows[own][np.argsort(-points[own] @ points[own].mean(axis=0), kind="stable")])
    return groups


def _units(model: MTM, rows: np.ndarray, clusters: np.ndarray, n_clusters: int) -> np.ndarray:
    """(clusters,) how many units have a document in each."""
    return np.bincount(np.unique(model.counts_.unit_index[rows] * n_clusters + clusters) % n_clusters, None, n_clusters)


def _gain(model: MTM, rows: np.ndarray) -> float:
    """How much better a word is predicted with the help of the cluster's other documents than by the topics alone."""
    if len(rows) < 2:
        return np.nan
    rows = rows[np.unique(np.linspace(0, len(rows) - 1, _SCORED).astype(int))]
    own = sparse.coo_matrix(model.counts_.matrix[rows])
    by_topics = np.einsum("nk,kn->n", model.doc_topics_[rows[own.row]], model.shared_terms_[:, own.col])
    others = (np.bincount(own.col, own.data)[own.col] - own.data) / (own.sum() - model.counts_.lengths[rows[own.row]])
    return float(np.average(np.log(0.7 + 0.3 * others / by_topics), weights=own.data))

"""Our t-SNE against the paper's formulas, and against scikit-learn's."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist, squareform
from sklearn.manifold import TSNE, _t_sne, trustworthiness
from sklearn.preprocessing import normalize

from crosstopic.stats.tsne import affinities, gradient, tsne


def blobs(size, spread=0.15):
    random = np.random.default_rng(0)
    centres = normalize(random.normal(size=(6, 12)))
    return normalize(centres[np.arange(size) % 6] + random.normal(0, spread, (size, 12))).astype(np.float32)


def test_the_affinities_are_those_of_scikit_learn():
    points = blobs(31)  # so few that every point is a neighbour
    theirs = squareform(_t_sne._joint_probabilities(cdist(points, points, "sqeuclidean"), 10, 0))
    assert affinities(points, 10).toarray() == pytest.approx(theirs, abs=1e-6)


def test_the_gradient_is_the_papers():
    links, places = affinities(blobs(70), 8), np.random.default_rng(1).normal(size=(2, 70)).astype(np.float32)
    near = 1 / (1 + cdist(places.T, places.T, "sqeuclidean")) - np.eye(70)
    forces = (3 * links.toarray() - near / near.sum()) * near
    plain = 4 * (forces.sum(axis=1) * places - places @ forces)
    assert gradient(places, links.indptr, links.indices, links.data, 3.0) == pytest.approx(plain, abs=1e-6)


def test_neighbours_stay_as_true_as_with_scikit_learn():
    points = blobs(300)
    theirs = TSNE(perplexity=20, max_iter=300, early_exaggeration=4, random_state=0).fit_transform(points)
    assert trustworthiness(points, tsne(points)) > trustworthiness(points, theirs) - 0.005


@pytest.mark.parametrize("points", [blobs(4), blobs(50, spread=0), np.tile(blobs(1), (9, 1))])
def test_few_or_equal_points_get_places(points):
    assert np.isfinite(tsne(points)).all()

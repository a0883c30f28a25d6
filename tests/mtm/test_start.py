"""Topics that start from clusters: ours, or another tool's."""

import numpy as np
import pytest
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score
from sklearn.preprocessing import normalize

import crosstopic as ct
import toy
from crosstopic.errors import SettingError
from crosstopic.report import Results
from crosstopic.report.catalogue import methods_text
from crosstopic.stats.clusters import consensus_clusters, lloyd


@pytest.fixture(scope="module")
def counts():
    return toy.counts(themes=tuple(toy.THEMES))


def themes_of(counts):
    return [toy.theme_of(text) for text in counts.documents["text"]]


def test_each_run_of_k_means_is_scikit_learns_from_the_same_centres():
    points = normalize(np.random.default_rng(0).normal(size=(60, 5)))
    centres = np.stack([points[:4], points[4:8], points[8:12]])
    theirs = sorted(
        (KMeans(4, init=start, n_init=1, tol=0).fit(points) for start in centres), key=lambda run: run.inertia_
    )
    ours = lloyd(points, centres, lambda *_: None)
    np.testing.assert_array_equal(ours, [run.labels_ for run in theirs])


def test_the_consensus_finds_planted_clusters_of_unequal_size():
    planted = np.repeat(range(6), [200, 100, 50, 20, 20, 10])
    points = normalize(np.eye(6)[planted] + np.random.default_rng(0).normal(0, 0.1, (400, 6)))
    assert adjusted_rand_score(planted, consensus_clusters(points, 6, 0, lambda *_: None)) == 1


def test_given_clusters_decide_which_themes_share_a_topic(counts):
    for together in ({"sea", "farm"}, {"sea", "music"}):
        model = ct.MTM(2).fit(counts, start=[theme in together for theme in themes_of(counts)])
        assert {theme for theme in toy.THEMES if toy.topic_of(model, theme) == toy.topic_of(model, "sea")} == together
    assert "clusters that we supplied" in methods_text(Results(model))


@pytest.mark.parametrize(
    "relabel",
    [
        lambda row, theme: -1 if row % 3 else theme,
        lambda row, theme: None if row % 3 else theme,
        lambda row, theme: f"{theme}{row % 3}",
        lambda row, theme: theme == "sea",
    ],
    ids=["outliers", "missing", "too many", "too few"],
)
def test_any_tools_labels_lead_to_the_themes(counts, relabel):
    model = ct.MTM(4).fit(counts, start=[relabel(*pair) for pair in enumerate(themes_of(counts))])
    assert adjusted_rand_score(themes_of(counts), model.doc_topics_.argmax(axis=1)) == 1


@pytest.mark.parametrize("start", [[0, 1], "labels", 3, [-1] * 180, np.zeros((180, 2))])
def test_labels_that_do_not_fit_are_refused(counts, start):
    with pytest.raises(SettingError, match="start"):
        ct.MTM(4).fit(counts, start=start)


def test_equal_documents_and_tiny_vocabularies_still_give_distributions():
    for matrix in (np.ones((40, 3)), np.ones((40, 1)), np.eye(2)[[0, 1] * 20]):
        np.testing.assert_allclose(ct.MTM(4).fit(matrix).shared_terms_.sum(axis=1), 1)


def test_short_texts_get_a_lower_alpha_and_the_methods_say_why(counts):
    titles = ct.prepare(counts.documents.assign(text=counts.documents["text"].str[:50]))
    short, long = ct.MTM(4).fit(titles), ct.MTM(4).fit(counts)
    assert (short.alpha_.max(), long.alpha_.min()) == (0.05, 0.2)
    assert "under 20 counted words" in methods_text(Results(short))
    assert "under 20 counted words" not in methods_text(Results(long))

"""The estimator's contract, and bad input."""

import numpy as np
import pandas as pd
import pytest

import crosstopic as ct
from crosstopic.errors import Cancelled, SettingError
from crosstopic.models.apm.cost import estimate_cost
from crosstopic.runtime import memory
from crosstopic.subjects.graphs.tables import drawn_graph, edge_table, empty_reason, support_table
from planted_graphs import simulate

OBJECTIVES = [{}, {"objective": "published"}]


def as_counts(matrix, corpus=None):
    return ct.Counts.from_matrix(matrix, [f"w{s}" for s in range(matrix.shape[1])], corpus or ["a"] * len(matrix))


@pytest.fixture(scope="module")
def small():
    return as_counts(simulate(600, 2, 8).counts.matrix.toarray(), ["a", "b"] * 300)


def test_threads_do_not_change_the_result():
    counts = simulate(700, 3, 50).counts  # several blocks of words, and several shards of documents
    one, three = (ct.APM(3, n_jobs=n_jobs).fit(counts) for n_jobs in (1, 3))
    assert len(one.edges_)
    assert np.array_equal(one.doc_topics_, three.doc_topics_)
    pd.testing.assert_frame_equal(one.edges_, three.edges_, check_exact=True)


def test_a_saved_model_answers_as_the_fitted_one(planted, planted_fit, tmp_path):
    planted_fit.save(tmp_path / "model")
    loaded, new = ct.APM.load(tmp_path / "model"), planted.counts.take(np.arange(50))
    assert list(loaded.graph(1).edges(data=True)) == list(planted_fit.graph(1).edges(data=True))
    assert np.array_equal(loaded.transform(new), planted_fit.transform(new))
    pd.testing.assert_frame_equal(edge_table(loaded), edge_table(planted_fit))


def test_transform_finds_the_weights_of_new_documents_by_term_name(planted, planted_fit):
    new = simulate(300, seed=5)
    matrix = np.hstack([new.counts.matrix.toarray()[:, ::-1], np.ones((300, 1))])
    reordered = ct.Counts.from_matrix(matrix, [*new.counts.vocabulary[::-1], "unknown"], ["other"] * 300)
    weights = planted_fit.transform(reordered)
    match = (planted_fit.doc_topics_.T @ planted.doc_topics).argmax(axis=1)
    np.testing.assert_allclose(weights.sum(axis=1), 1)
    assert np.corrcoef(weights.ravel(), new.doc_topics[:, match].ravel())[0, 1] > 0.9
    assert np.abs(planted_fit.transform(planted.counts) - planted_fit.doc_topics_).mean() < 0.01


def test_top_terms_are_the_topics_own_words(planted, planted_fit):
    match = (planted_fit.doc_topics_.T @ planted.doc_topics).argmax(axis=1)
    for topic in range(3):
        assert {int(term[1:]) // 20 for term in planted_fit.top_terms(topic, 15)} == {match[topic]}


def test_evidence_is_the_weighted_likelihood_ratio(planted, planted_fit):
    edge = planted_fit.edges_.query("drawn").iloc[0]
    s, t = (planted.counts.matrix_over([edge["source"], edge["target"]]).toarray() > 0).T
    w = planted_fit.doc_topics_[:, edge["topic"]]
    together, expected = w[s & t].sum(), w[s].sum() * w[t].sum() / w.sum()
    g = 2 * (together * np.log(together / expected) - (together - expected)) * w.sum() / (w**2).sum()
    lift = together / ((s & t).sum() * w.mean())
    assert edge["documents"] == (s & t).sum()
    assert [edge["support"], edge["evidence"], edge["lift"]] == pytest.approx([together, g, lift])
    assert edge["priority"] == pytest.approx(edge["weight"] * together * np.log(lift / 1.5))


def test_the_vocabulary_is_the_most_frequent_terms_not_in_most_documents():
    matrix = np.random.default_rng(0).poisson([3, 0.1, 0.5, 0.3, 0], (200, 5))
    assert ct.APM(1, 2).fit(as_counts(matrix)).terms_ == ["w2", "w3"]
    assert ct.APM(1, 50).fit(as_counts(matrix)).terms_ == ["w1", "w2", "w3"]


def test_background_topics_of_the_start_get_graphs_too(small):
    start = ct.MTM(2, n_background=1, n_jobs=1).fit(small)
    assert ct.APM(2).fit(small, start=start).doc_topics_.shape == (600, 3)


def test_a_start_fitted_on_other_documents_serves(small):
    start = ct.LDA(2, n_jobs=1).fit(small.take(np.arange(300)))
    model = ct.APM(2).fit(small, start=start)
    assert np.corrcoef(model.doc_topics_[:300, 0], start.doc_topics_[:, 0])[0, 1] > 0.9


def test_progress_rises_to_one_and_can_cancel(small):
    seen = []
    ct.APM(2).fit(small, progress=lambda fraction, _: seen.append(fraction))
    assert np.diff(seen).min() >= -1e-12
    assert seen[-1] == 1

    def cancel(fraction, _):
        if fraction > 0.4:
            raise Cancelled

    model = ct.APM(2, n_jobs=2)
    with pytest.raises(Cancelled):
        model.fit(small, progress=cancel)
    with pytest.raises(ct.CrosstopicError, match="not fitted"):
        model.graph(0)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("settings", OBJECTIVES)
def test_bursts_very_long_and_empty_documents_stay_finite(small, settings):
    matrix = small.matrix.toarray()
    matrix[0, :2], matrix[1], matrix[2], matrix[3, 5] = 5000, 100_000, 0, 2_000_000_000
    wild = as_counts(matrix)
    model = ct.APM(2, n_jobs=1, **settings).fit(wild)
    assert np.diff(model.trace_["objective"]).max() <= 1e-9 * model.trace_["objective"].abs().max()
    assert np.isfinite([model.trace_["objective"].sum(), model.intercepts_.sum(), model.coefficients_.sum()]).all()
    calm = ct.APM(2, n_jobs=1, **settings).fit(small)
    for weights in (model.doc_topics_, calm.transform(wild)):
        np.testing.assert_allclose(weights.sum(axis=1), 1)
    assert np.isfinite(calm.score(wild))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("settings", OBJECTIVES)
@pytest.mark.parametrize("n_documents", [1, 2, 3, 25])
def test_too_few_documents_give_an_empty_graph_and_the_reason(small, settings, n_documents, tmp_path):
    few = small.take(np.flatnonzero(small.lengths)[:n_documents])
    ct.APM(min(2, n_documents), **settings).fit(few).save(tmp_path / "model")
    model = ct.APM.load(tmp_path / "model")
    assert len(model.graph(0)) == len(drawn_graph(model, 0)) == len(edge_table(model)) == len(support_table(model)) == 0
    assert "Too few documents" in empty_reason(model, 0)
    np.testing.assert_allclose(model.transform(small).sum(axis=1), 1)


def test_a_vocabulary_too_large_for_memory_is_refused_before_the_fit(conferences, monkeypatch):
    small, large = (estimate_cost(conferences, 10, n_terms, n_jobs=1) for n_terms in (100, 4000))
    assert small.seconds < large.seconds
    monkeypatch.setattr(memory, "memory_limit", lambda: 2 * small.bytes)
    with pytest.raises(SettingError, match=r"memory.*n_terms"):
        ct.APM(10, 4000, n_jobs=1).fit(conferences, progress=lambda *_: pytest.fail("The fit began"))


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("n_topics", 0),
        ("n_terms", 1),
        ("n_terms", 2.5),
        ("objective", "slides"),
        ("penalty", 0),
        ("penalty", float("nan")),
        ("adjust_length", "yes"),
        ("pseudo_counts", -1),
        ("prior_strength", float("inf")),
        ("doc_topic_prior", 0.5),
        ("n_jobs", 0),
    ],
)
def test_a_bad_setting_is_named(small, name, value):
    with pytest.raises(SettingError, match=name):
        ct.APM(**{"n_topics": 2, name: value}).fit(small)


def test_a_bad_start_or_topic_is_explained(small, planted_start, planted_fit):
    for start in ("mtm", ct.LDA(2), ct.LDA(2, per_corpus=True).fit(small)):
        with pytest.raises(SettingError, match="fitted MTM or pooled LDA"):
            ct.APM(2).fit(small, start=start)
    with pytest.raises(SettingError, match="Set n_topics=3"):
        ct.APM(2).fit(small, start=planted_start)
    with pytest.raises(SettingError, match="from 0 to 2"):
        planted_fit.graph(3)

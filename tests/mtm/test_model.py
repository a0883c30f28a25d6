import numpy as np
import pytest
from threadpoolctl import threadpool_info, threadpool_limits

import crosstopic as ct
from crosstopic.errors import Cancelled
from crosstopic.models.mtm.base import split_topics
from crosstopic.models.mtm.simulate import simulate
from crosstopic.runtime import memory
from crosstopic.runtime.threads import serial_algebra
from planted import match

both_estimators = pytest.mark.parametrize("estimator", ["collapsed", "variational"])


@pytest.fixture(scope="module")
def small():
    return simulate(n_corpora=3, n_topics=3, n_terms=1200, n_documents=40).counts


@pytest.mark.parametrize("seed", range(3))
def test_topics_and_their_two_camps_are_recovered(seed):
    planted = simulate(seed=seed)
    model = ct.MTM(6).fit(planted.counts)
    order, overlap = match(planted.topic_terms.mean(axis=0), model.shared_terms_)
    assert overlap.min() > 0.98
    for camps, topic in zip(planted.camps, order, strict=True):
        together, correlation = camps[:, None] == camps, model.correlation(topic).to_numpy()
        assert correlation[together].min() > correlation[~together].max()
    own_error = np.abs(model.topic_terms_[:, order] - planted.topic_terms).sum()
    assert own_error < 0.8 * np.abs(model.shared_terms_[order] - planted.topic_terms).sum()
    assert model.converged_
    assert model.warnings_ == []


@both_estimators
def test_results_have_their_shapes_and_order(small, estimator):
    model = ct.MTM(2, estimator, n_background=2).fit(small)
    assert model.topic_terms_.shape == (3, 4, 1200)
    assert model.precision_.shape == (2, 3, 3)
    np.testing.assert_allclose(model.topic_terms_.sum(axis=2), 1)
    np.testing.assert_allclose(model.doc_topics_.sum(axis=1), 1)
    sizes = model.topic_tokens_.sum(axis=0)
    assert sizes.sum() == pytest.approx(small.matrix.sum(), rel=1e-5)
    assert sizes[0] >= sizes[1]
    assert sizes[2] >= sizes[3]
    assert (model.topic_terms_[:, 2:] == model.topic_terms_[0, 2:]).all()
    assert (model.topic_terms_[1, :2] != model.topic_terms_[0, :2]).any(axis=1).all()
    assert model.top_terms(0, n=5)["corpus 2"][0] == small.vocabulary[model.topic_terms_[1, 0].argmax()]
    with pytest.raises(ct.CrosstopicError, match="Topic 2 is a background topic"):
        model.correlation(2)


@both_estimators
def test_one_seed_gives_one_result_whatever_the_threads(small, estimator):
    one, three = (ct.MTM(3, estimator, n_jobs=n_jobs).fit(small) for n_jobs in (1, 3))
    started = ct.MTM(3, estimator).fit(small, start=ct.LDA(3).fit(small))
    for name in ("topic_terms_", "doc_topics_", "precision_"):
        np.testing.assert_array_equal(getattr(one, name), getattr(three, name))
        np.testing.assert_array_equal(getattr(one, name), getattr(started, name))
    assert not np.array_equal(one.doc_topics_, ct.MTM(3, estimator, random_state=1).fit(small).doc_topics_)


@both_estimators
def test_progress_rises_to_one_and_can_cancel(small, estimator):
    seen = []
    ct.MTM(3, estimator).fit(small, progress=lambda done, stage: seen.append(done))
    assert len(seen) > 20
    assert seen == sorted(seen)
    assert seen[-1] == 1

    def cancel(done, stage):
        if done > 0.6:
            raise Cancelled

    model = ct.MTM(3, estimator)
    with pytest.raises(Cancelled):
        model.fit(small, progress=cancel)
    assert not hasattr(model, "topic_terms_")


def test_transform_matches_terms_by_name(small):
    model = ct.MTM(3).fit(small)
    backwards = ct.Counts.from_matrix(small.matrix[:, ::-1], small.vocabulary[::-1], small.documents["corpus"])
    np.testing.assert_allclose(model.transform(backwards), model.doc_topics_, atol=0.05)
    np.testing.assert_allclose(model.transform(small.relabel(["new"] * 120)), model.doc_topics_, atol=0.1)
    np.testing.assert_allclose(model.transform(ct.Counts.from_matrix([[4]], ["unknown"], ["new"])), 1 / 3)


@both_estimators
@pytest.mark.parametrize("structure", ["dense", "learned"])
@pytest.mark.parametrize(
    ("X", "corpus", "n_topics"),
    [
        ([[3, 1, 0], [0, 2, 5], [1, 1, 1]], "aaa", 2),
        ([[3, 1, 0], [0, 0, 0], [1, 1, 0], [0, 0, 0]], "aabc", 2),
        ([[1], [2]], "ab", 1),
        ([[10**8, 1, 0], [0, 1, 10**8], [1, 0, 0]], "abc", 3),
    ],
    ids=["one corpus", "empty rows, column and corpus", "one term", "huge counts"],
)
def test_degenerate_counts_give_finite_results(X, corpus, n_topics, structure, estimator):
    counts = ct.Counts.from_matrix(X, [f"t{w}" for w in range(len(X[0]))], list(corpus))
    model = ct.MTM(n_topics, estimator, structure, n_jobs=1).fit(counts)
    np.testing.assert_allclose(model.topic_terms_.sum(axis=2), 1)
    np.testing.assert_allclose(model.doc_topics_.sum(axis=1), 1)
    assert (model.correlation(kind="posterior").abs() <= 1 + 1e-9).all(axis=None)
    assert not (model.correlation().abs() > 1).any(axis=None)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"n_topics": 0}, "n_topics"),
        ({"n_topics": 2.5}, "n_topics"),
        ({"n_topics": 121}, "only 120 documents"),
        ({"n_topics": 120, "n_background": 1}, "n_background"),
        ({"n_background": -1}, "n_background"),
        ({"estimator": "gibbs"}, "estimator must be one of"),
        ({"random_state": -1}, "random_state"),
        ({"n_jobs": 0}, "n_jobs"),
        ({"learn_alpha": True}, "learn_alpha"),
        ({"doc_topic_prior": 0}, "doc_topic_prior"),
        ({"doc_topic_prior": {"corpus 1": 1}}, "'corpus 2'"),
    ],
)
def test_an_impossible_setting_is_named(small, settings, message):
    with pytest.raises(ct.CrosstopicError, match=message):
        ct.MTM(**settings).fit(small)


def test_a_start_of_another_shape_is_refused(small):
    with pytest.raises(ct.CrosstopicError, match="pooled LDA with 3 topics"):
        ct.MTM(3).fit(small, start=ct.LDA(2).fit(small))


def test_a_fit_too_large_for_memory_is_refused(small, monkeypatch):
    monkeypatch.setattr(memory, "memory_limit", lambda: 5e6)
    ct.MTM(3).fit(small)
    with pytest.raises(ct.CrosstopicError, match=r"memory.*n_topics"):
        ct.MTM(100).fit(small)


def test_corpora_that_no_longer_share_a_topic_are_named():
    falling = np.linspace(2, 0, 40) / 40
    topics = np.array([[falling, falling], [falling, falling[::-1]], [falling[::-1], falling]])
    (warning,) = split_topics(topics, np.array([[900, 900], [900, 900], [10, 10]]), ["A", "B", "barely"])
    assert "in topic 1 (A and B)." in warning


@pytest.mark.slow
@pytest.mark.parametrize(("estimator", "n_corpora", "n_terms"), [("collapsed", 100, 1000), ("variational", 18, 6000)])
def test_the_threads_of_the_linear_algebra_change_nothing(estimator, n_corpora, n_terms):
    """Its routines share out only large products, and then add in another order."""
    counts = simulate(n_corpora=n_corpora, n_topics=2, n_terms=n_terms, n_documents=20, length=400).counts
    fits = []
    for n_threads in (1, 2):
        with threadpool_limits(n_threads):
            fits.append(ct.MTM(2, estimator=estimator).fit(counts))
    np.testing.assert_array_equal(fits[0].precision_, fits[1].precision_)


def test_a_fit_that_ends_leaves_the_limit_on_threads_to_one_that_goes_on(small):
    def n_threads():
        return {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}

    with threadpool_limits(2):
        with serial_algebra:
            ct.MTM(2).fit(small)
            assert n_threads() == {1}
        assert n_threads() == {2}

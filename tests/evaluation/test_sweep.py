from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import crosstopic as ct
from crosstopic.errors import Cancelled
from crosstopic.evaluation.held_out import bound_score, completion_score, split_fold
from crosstopic.evaluation.options import SweepOptions, parse_topic_numbers
from crosstopic.evaluation.sweep import Sweep, cached_points, estimate_seconds, run_sweep
from crosstopic.evaluation.verdicts import overall, summarise
from crosstopic.models.mtm.simulate import simulate

OPTIONS = SweepOptions(n_topics=(2, 3), folds=2)


def sweep(options, seed=0):
    return Sweep(options, ct.MTM(random_state=seed, n_jobs=1))


@pytest.fixture(scope="module")
def counts():
    return simulate(n_corpora=3, n_topics=3, n_terms=120, n_documents=30, length=30).counts


@pytest.fixture(scope="module")
def points(counts):
    return run_sweep(counts, sweep(OPTIONS))


@pytest.fixture
def lda_fits(monkeypatch):
    """Each LDA fit from here on, as its model and training counts."""
    fits, fit = [], ct.LDA.fit
    monkeypatch.setattr(ct.LDA, "fit", lambda self, c, **kw: fits.append((self, c)) or fit(self, c, **kw))
    return fits


def test_the_curve_has_a_row_for_each_model_k_fold_and_corpus(counts):
    curve = ct.perplexity_curve(counts, n_topics=np.array([3, 2]), folds=2, n_jobs=1)
    assert list(curve) == ["model", "n_topics", "fold", "corpus", "perplexity"]
    assert set(curve["model"]) == {"mtm", "mtm-bg", "lda", "lda-per-corpus"}
    assert len(curve) == 4 * 2 * 2 * 4
    assert curve["corpus"].isna().sum() == 4 * 2 * 2
    assert curve["perplexity"].between(1, 120).all()


@pytest.mark.parametrize(
    ("name", "model"),
    [
        ("mtm", ct.MTM(3)),
        ("mtm-bg", ct.MTM(3, n_background=1)),
        ("lda", ct.LDA(3)),
        ("lda-per-corpus", ct.LDA(3, per_corpus=True)),
    ],
)
def test_a_point_is_the_public_model_fitted_to_the_training_documents_alone(counts, points, name, model):
    train, test = split_fold(counts, 1, 2)
    score = completion_score(model.fit(train).topic_terms_, test)
    rows = points.query("model == @name and n_topics == 3 and fold == 1")
    assert list(rows["corpus"][1:]) == counts.corpora
    assert list(rows["perplexity"]) == pytest.approx([score.perplexity, *score.corpus_perplexity])


def test_a_sweep_scores_the_model_that_will_be_fitted(counts):
    settings = {"structure": "chain", "n_background": 1, "doc_topic_prior": 0.7}
    curve = ct.perplexity_curve(counts, [3], 2, models=["mtm", "lda"], like=ct.MTM(**settings), n_jobs=1)
    train, test = split_fold(counts, 0, 2)
    for name, model in {"mtm": ct.MTM(3, **settings), "lda": ct.LDA(3, doc_topic_prior=0.7)}.items():
        expected = completion_score(model.fit(train).topic_terms_, test, alpha=0.7).perplexity
        assert curve.loc[curve["model"] == name, "perplexity"].iloc[0] == pytest.approx(expected)


def test_the_papers_protocol_scores_its_estimators_by_the_bound(counts):
    models = {
        "mtm-no-edges": ct.MTM(3, estimator="variational", structure="none"),
        "lda": ct.LDA(3, estimator="variational"),
    }
    curve = ct.perplexity_curve(counts, [3], 2, models=models, estimator="variational", measure="bound", n_jobs=1)
    train, test = split_fold(counts, 0, 2)
    for name, model in models.items():
        expected = bound_score(model.fit(train).topic_terms_, test, alpha=2).perplexity
        assert curve.loc[curve["model"] == name, "perplexity"].iloc[0] == pytest.approx(expected)


def test_no_model_beats_chance_on_noise():
    matrix = np.random.default_rng(0).multinomial(20, np.full(100, 0.01), 200)
    noise = ct.Counts.from_matrix(matrix, map(str, range(100)), ["a", "b"] * 100)
    assert overall(summarise(ct.perplexity_curve(noise, [2, 12], 2, n_jobs=1)))["perplexity"].min() > 100


def test_mtm_reuses_the_pooled_fit(counts, lda_fits):
    run_sweep(counts, sweep(replace(OPTIONS, models=("mtm", "lda"))))
    assert [(model.n_topics, len(train.documents)) for model, train in lda_fits] == [(2, 45), (3, 45)] * 2


def test_a_cancelled_sweep_resumes_and_extends(counts, points, lda_fits):
    cache = {}

    def cancel(fraction, stage):
        if len(cache) >= 8:
            raise Cancelled

    whole = estimate_seconds(counts, sweep(OPTIONS), cache)
    with pytest.raises(Cancelled):
        run_sweep(counts, sweep(OPTIONS), cache=cache, progress=cancel)
    pd.testing.assert_frame_equal(
        cached_points(sweep(OPTIONS), cache), points.query("fold == 0").reset_index(drop=True)
    )
    assert estimate_seconds(counts, sweep(OPTIONS), cache) == pytest.approx(whole / 2)

    lda_fits.clear()
    pd.testing.assert_frame_equal(run_sweep(counts, sweep(OPTIONS), cache=cache), points)
    assert len(lda_fits) == 2 * 3
    run_sweep(counts, sweep(replace(OPTIONS, n_topics=(2, 3, 5))), cache=cache)
    assert {model.n_topics for model, _ in lda_fits[6:]} == {5, 6}
    for other in ({"folds": 3}, {"measure": "bound"}, {"estimator": "variational"}):
        assert cached_points(sweep(replace(OPTIONS, **other)), cache).empty
    assert cached_points(sweep(OPTIONS, seed=1), cache).empty


def test_an_executor_gives_the_same_points(counts, points):
    with ThreadPoolExecutor(3) as pool:
        pd.testing.assert_frame_equal(run_sweep(counts, sweep(OPTIONS), executor=pool), points, check_exact=True)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"n_topics": []}, "n_topics is empty"),
        ({"n_topics": [0]}, "n_topics"),
        ({"n_topics": [2.5]}, "n_topics"),
        ({"n_topics": [3, 80]}, "go up to 80.*more than 71"),
        ({"folds": 1}, "folds"),
        ({"folds": 31}, '"corpus 1" has 30 documents'),
        ({"models": ["stm"]}, "'lda-per-corpus'"),
        ({"measure": "elbo"}, "measure"),
        ({"random_state": -1}, "seed"),
    ],
)
def test_bad_settings_are_refused_before_any_fit(counts, lda_fits, settings, message):
    with pytest.raises(ct.CrosstopicError, match=message):
        ct.perplexity_curve(counts, **settings)
    assert not lda_fits


def test_numbers_of_topics_are_read_as_people_type_them():
    assert parse_topic_numbers("3, 5;8-10  20,") == (3, 5, 8, 9, 10, 20)
    for text in ("ten", "3.5", "0", "1-99999999999", "-3"):
        with pytest.raises(ct.CrosstopicError, match="is not a number of topics"):
            parse_topic_numbers(text)


@pytest.mark.slow
def test_mtm_predicts_conference_abstracts_better_than_its_baselines(conferences):
    train, test = split_fold(conferences)
    for n_topics, most in ((3, 0.985), (10, 0.995), (40, 1.005)):
        lda = ct.LDA(n_topics, n_jobs=1).fit(train)
        ours = ct.MTM(n_topics, n_jobs=1).fit(train, start=lda).score(test)
        assert np.exp(lda.score(test) - ours) <= most
        assert ours > ct.LDA(n_topics, per_corpus=True, n_jobs=1).fit(train).score(test)

"""The heatmap and the distances: planted answers, unequal sizes, and nothing where nothing is."""

import copy

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import crosstopic as ct
import wording_checks as checks
from crosstopic.analysis import corpus_correlations, corpus_distances, strongest_findings
from crosstopic.evaluation.held_out import split_fold
from crosstopic.models import comparison, evidence
from crosstopic.models.mtm import collapsed
from crosstopic.models.mtm.simulate import simulate
from crosstopic.subjects.wording.correlations import describe_pair, dividing_topics
from crosstopic.subjects.wording.distances import distances_by_topic
from dealing import deal, of_one_venue, significant_terms, unequal_pairs
from planted_study import planted_counts, theme


def n_significant(model):
    return sum(corpus_correlations(model, topic)["significant"].sum() for topic in [None, *range(model.n_topics)])


@pytest.mark.parametrize("estimator", ["collapsed", "variational"])
def test_the_cell_its_interval_its_test_and_the_distance_are_one_estimate(estimator):
    model = ct.MTM(3, estimator, n_jobs=1).fit(planted_counts())
    for topic in (None, 0, 1, 2):
        cells, apart, matrix = (
            corpus_correlations(model, topic),
            corpus_distances(model, topic),
            model.correlation(topic),
        )
        assert list(cells) == ["first", "second", "correlation", "low", "high", "significant", "thin"]
        assert cells["correlation"].tolist() == [matrix.loc[row.second, row.first] for row in cells.itertuples()]
        np.testing.assert_allclose(
            cells[["correlation", "low", "high"]], 1 / (1 + apart[["distance", "high", "low"]] / 2)
        )
        assert (
            (cells["low"] <= cells["correlation"]) & (cells["correlation"] <= cells["high"]) & (cells["high"] <= 1)
        ).all()
        assert cells["significant"].equals(apart["significant"])
        assert (cells["high"][cells["significant"]] < 1).all()
    assert dividing_topics(model)[0] == theme(model, "sea")
    assert (
        model.correlation(theme(model, "city")).min(axis=None)
        > 0.98
        > 0.95
        > model.correlation(theme(model, "sea")).min(axis=None)
    )
    assert "word this topic alike" in describe_pair(model, theme(model, "city"), "2001", "2002")
    assert "word this topic differently (correlation 0." in describe_pair(model, theme(model, "sea"), "2002", "2001")


def test_the_cells_are_the_correlations_of_the_planted_wordings():
    planted = simulate(n_corpora=4, n_topics=3, n_terms=600, n_documents=500, variance=0.5)
    model = ct.MTM(3, n_jobs=1).fit(planted.counts)
    for topic in range(3):
        truth = planted.topic_terms[:, (planted.topic_terms.mean(axis=0) @ model.shared_terms_[topic]).argmax()]
        shared = truth.mean(axis=0)
        squares = ((truth[:, None] - truth) ** 2 / np.sqrt(shared)).sum(axis=2) / (shared**1.5).sum()
        np.testing.assert_allclose(model.correlation(topic), 1 / (1 + squares / 2), atol=0.04)
    assert "likeness" in {finding.kind for finding in strongest_findings(model)}


def test_nothing_differs_when_the_labels_mean_nothing(shuffled):
    for topic in (0, 1, 2, None):
        for kind in ("wording", "use", "total"):
            assert not corpus_distances(shuffled, topic, kind)["significant"].any()
    assert (shuffled.correlation().min(axis=None) >= 0.98, strongest_findings(shuffled)) == (True, [])


def test_unlike_use_of_one_wording_gives_nothing_though_plain_rates_would(monkeypatch):
    model = ct.MTM(4).fit(checks.one_wording(0, n_documents=6000))
    assert (n_significant(model), significant_terms(model)) == (0, 0)
    assert {finding.kind for finding in strongest_findings(model)} == {"usage"}
    for module in (comparison, evidence):
        monkeypatch.setattr(module, "topic_mixes", lambda model: None)
    assert n_significant(copy.copy(model)) > 2
    assert significant_terms(copy.copy(model)) > 20


@pytest.mark.slow
def test_unlike_use_is_not_told_as_a_sub_theme():
    """A sub-theme can be just those documents of a topic that have much of another, which one corpus uses more."""
    for seed in range(1, 9):
        model = ct.MTM(4).fit(checks.one_wording(seed, n_documents=6000))
        assert {finding.kind for finding in strongest_findings(model)} == {"usage"}


def test_camps_planted_in_real_posts_show_in_their_own_topics_only(real_data):
    cells = checks.planted_camps(pd.read_csv(real_data / "20news.csv.gz"), seed=0)
    for name, table in cells.items():
        within, across = (table["correlation"][table["within"] == side] for side in (True, False))
        assert within.min() >= 0.96
        assert abs(within.mean() - across.mean()) <= 0.02 if name == "hardware" else across.max() <= within.min() - 0.08
        assert table["significant"].tolist() == (~table["within"] & (name != "hardware")).tolist()


def test_cells_hardly_move_when_other_corpora_are_left_out(conferences):
    assert checks.moved_by_others(conferences.documents, ["CIKM", "SIGIR", "WWW"]) <= 0.05


@pytest.mark.slow
def test_dealt_abstracts_are_alike(conferences):
    start = ct.LDA(10).fit(conferences)
    dealt = [ct.MTM(10).fit(deal(conferences, seed), start=start) for seed in range(20)]
    assert min(model.correlation().min(axis=None) for model in dealt) >= 0.98
    assert sum(n_significant(model) > 0 for model in dealt) <= 1


@pytest.mark.slow
def test_a_small_sample_of_a_venue_is_like_a_large_one(recent_abstracts):
    model = ct.MTM(10).fit(unequal_pairs(recent_abstracts, ["ICML", "KDD", "AAAI", "WWW"], seed=0))
    cells = corpus_correlations(model)
    assert cells["correlation"][of_one_venue(cells)].min() >= 0.97
    for kind in ("wording", "use", "total"):
        apart = corpus_distances(model, kind=kind)["significant"]
        assert not apart[of_one_venue(cells)].any()
        assert apart[~of_one_venue(cells)].mean() > 0.75


@pytest.mark.parametrize("n_topics", [1, 5])
def test_a_corpus_with_no_word_in_common_cannot_be_compared_and_breaks_no_fit(conferences, n_topics, monkeypatch):
    words = [f"wortschatz{letter}" for letter in "abcdefghijklmnopqrtu"]
    texts = [" ".join(np.random.default_rng(row).choice(words, 60)) for row in range(100)]
    venues = conferences.documents.query("corpus in ['ICML', 'SIGIR']")[["corpus", "text"]]
    monkeypatch.setattr(collapsed, "_TOLERANCE", 0)  # the field shrank round by round
    monkeypatch.setattr(collapsed, "_MAX_ROUNDS", 60)
    model = ct.MTM(n_topics).fit(ct.prepare(pd.concat([venues, pd.DataFrame({"corpus": "German", "text": texts})])))
    assert np.linalg.cond(model.covariance_).max() < 2e4
    apart = corpus_distances(model)
    assert apart["thin"].tolist() == apart["distance"].isna().tolist() == [True, True, False]
    assert "cannot be compared" in describe_pair(model, None, "German", "ICML")
    assert ct.figures.correlation_overview(model).data


def test_use_and_wording_are_told_apart(model):
    use = corpus_distances(model, kind="use")
    assert set(use.query("significant")["first"]) == {"2001"}  # the one that has more of the sea
    parts = sum(corpus_distances(model, topic, "use")["distance"] for topic in range(3))
    np.testing.assert_allclose(parts, use["distance"], atol=1e-9)
    apart = distances_by_topic(model).groupby("topic")["significant"].sum()
    assert (apart[theme(model, "city")], apart[theme(model, "sea")]) == (0, 5)  # all pairs but the last two corpora
    assert corpus_distances(model, kind="total")["significant"][:5].all()


def test_two_corpora_stand_apart_only_where_they_differ():
    model = ct.MTM(3, n_jobs=1).fit(planted_counts(names=["a", "b"]))
    table = distances_by_topic(model)
    assert table["significant"][theme(model, "sea")]
    assert not table["significant"][theme(model, "city")]
    assert len(corpus_distances(model)) == 1
    with pytest.raises(ct.CrosstopicError, match="'wording', 'use', 'total'"):
        corpus_distances(model, kind="style")


@pytest.mark.slow
def test_the_fields_prior_costs_no_perplexity_and_makes_no_pattern_of_noise(conferences, monkeypatch):
    train, test = split_fold(conferences)
    start = ct.LDA(10).fit(train)
    new, noise = ct.MTM(10).fit(train, start=start).score(test), ct.MTM(10).fit(deal(train, 0), start=start)
    monkeypatch.setattr("crosstopic.models.mtm.base.field_priors", lambda topics: np.eye(len(topics[0].value)))
    old, before = ct.MTM(10).fit(train, start=start).score(test), ct.MTM(10).fit(deal(train, 0), start=start)
    assert np.exp(old - new) <= 1.01
    assert corpus_correlations(noise, kind="posterior")["correlation"].abs().max() <= 0.1
    assert (
        max(
            (noise.correlation(topic, "posterior") - before.correlation(topic, "posterior")).abs().max(axis=None)
            for topic in range(10)
        )
        <= 0.01
    )


@pytest.mark.slow
def test_intervals_hold_what_other_samples_of_the_same_corpora_give():
    whole = simulate(n_corpora=4, n_topics=2, n_terms=600, n_documents=8 * 150, variance=0.3)
    tables = []
    for part in range(8):
        model = ct.MTM(2, n_jobs=1).fit(whole.counts.take(np.arange(4 * 8 * 150) % 8 == part))
        topics = (whole.topic_terms.mean(axis=0) @ model.shared_terms_.T).argmax(axis=1)
        tables.append(pd.concat([corpus_correlations(model, topic) for topic in [None, *topics]], ignore_index=True))
    usual = np.mean([table["correlation"] for table in tables], axis=0)
    assert np.mean([(table["low"] <= usual) & (usual <= table["high"]) for table in tables]) >= 0.9
    assert np.median([table["high"] - table["low"] for table in tables]) < 0.15


@pytest.mark.parametrize("variance", [0, 0.1, 0.4])
def test_the_guess_at_the_fields_variance_is_cautious_and_near_a_planted_one(variance):
    random = np.random.default_rng(0)
    shared, sizes = random.dirichlet(np.full(800, 0.5)), [400, 400, 400, 30]
    wordings = shared * np.exp(random.normal(0, np.sqrt(variance / np.sqrt(np.maximum(800 * shared, 0.01))), (4, 800)))
    rows = np.vstack([random.multinomial(80, own / own.sum(), n) for own, n in zip(wordings, sizes, strict=True)])
    counts = ct.Counts.from_matrix(
        sparse.csr_matrix(rows), [f"w{w}" for w in range(800)], np.repeat(list("abcd"), sizes)
    )
    guess = ct.MTM(1)._guess(counts, np.ones((len(rows), 1)), shared[None])
    assert 0.6 * variance <= guess.variance <= 1.1 * variance + 0.002


@pytest.mark.slow
def test_starting_the_field_from_that_guess_saves_rounds_and_predicts_as_well(conferences, monkeypatch):
    train, test = split_fold(conferences)
    start = ct.LDA(50).fit(train)
    ahead, null_ahead = (ct.MTM(50).fit(counts, start=start) for counts in (train, deal(train, 0)))
    monkeypatch.setattr(collapsed, "_HEAD_START", 0)
    plain, null_plain = (ct.MTM(50).fit(counts, start=start) for counts in (train, deal(train, 0)))
    assert len(ahead.trace_) <= 0.75 * len(plain.trace_)
    assert np.exp(plain.score(test) - ahead.score(test)) <= 1.002
    np.testing.assert_array_equal(null_ahead.topic_terms_, null_plain.topic_terms_)

"""The heatmap and the distances: planted answers, unequal sizes, and nothing where nothing is."""

import numpy as np
import pandas as pd
import pytest

import crosstopic as ct
from crosstopic.analysis import corpus_correlations, corpus_distances, strongest_findings
from crosstopic.evaluation.held_out import split_fold
from crosstopic.models.mtm.simulate import simulate
from crosstopic.subjects.wording.correlations import describe_pair
from crosstopic.subjects.wording.distances import distances_by_topic
from dealing import deal, of_one_venue, unequal_pairs
from planted_study import planted_counts, theme


def test_planted_camps_that_differ_from_topic_to_topic_stand_out_and_become_findings():
    planted = simulate(n_corpora=4, n_topics=3, n_terms=1500, n_documents=250, variance=0.5)
    model, found = ct.MTM(3, n_jobs=1).fit(planted.counts), 0
    assert len({tuple(camps == camps[0]) for camps in planted.camps}) > 1
    for topic in range(3):
        truth = planted.camps[(planted.topic_terms.mean(axis=0) @ model.shared_terms_[topic]).argmax()]
        alike = corpus_correlations(model, topic).query("stands_out and correlation > 0")
        found += len(alike)
        for pair in alike.itertuples():
            assert truth[model.corpora_.index(pair.first)] == truth[model.corpora_.index(pair.second)]
            assert "stands out" in describe_pair(model, topic, pair.second, pair.first)
    assert found >= 5  # of six pairs within camps
    assert "likeness" in {finding.kind for finding in strongest_findings(model)}


def test_the_cells_are_the_models_correlations_inside_their_intervals(model):
    for topic in (None, 0, 1, 2):
        cells, expected = corpus_correlations(model, topic), model.correlation(topic)
        assert list(cells)[:5] == ["first", "second", "correlation", "low", "high"]
        assert cells["correlation"].tolist() == [expected.loc[row.first, row.second] for row in cells.itertuples()]
        assert (
            (cells["low"] >= -1) & (cells["low"] < cells["correlation"]) & (cells["correlation"] < cells["high"])
        ).all()


def test_intervals_hold_what_other_samples_of_the_same_corpora_give():
    whole = simulate(n_corpora=4, n_topics=2, n_terms=600, n_documents=8 * 150, variance=0.3)
    tables = []
    for part in range(8):
        model = ct.MTM(2, n_jobs=1).fit(whole.counts.take(np.arange(4 * 8 * 150) % 8 == part))
        topics = (whole.topic_terms.mean(axis=0) @ model.shared_terms_.T).argmax(axis=1)
        tables.append(pd.concat([corpus_correlations(model, topic) for topic in [None, *topics]], ignore_index=True))
    usual = np.mean([table["correlation"] for table in tables], axis=0)
    assert np.mean([(table["low"] <= usual) & (usual <= table["high"]) for table in tables]) >= 0.9
    assert np.median([table["high"] - table["low"] for table in tables]) < 0.6


def test_a_topic_that_all_word_alike_only_borrows_its_cells(model):
    assert corpus_correlations(model, theme(model, "city"))["borrowed"].all()
    assert not corpus_correlations(model, theme(model, "sea"))["borrowed"].any()
    assert describe_pair(model, theme(model, "city"), "2001", "2002").startswith("Too little evidence")


def test_nothing_stands_out_when_the_labels_mean_nothing(shuffled):
    for topic in (0, 1, 2, None):
        assert not corpus_correlations(shuffled, topic)["stands_out"].any()
        assert not any(
            corpus_distances(shuffled, topic, kind)["significant"].any() for kind in ("wording", "use", "total")
        )
    assert strongest_findings(shuffled) == []


@pytest.mark.parametrize("seed", range(3))
def test_corpora_that_differ_but_are_unrelated_are_not_called_alike(seed):
    model = ct.MTM(4, n_jobs=1).fit(simulate(n_topics=4, n_terms=1000, n_documents=200, field="none", seed=seed).counts)
    assert corpus_distances(model)["significant"].all()
    assert "likeness" not in {finding.kind for finding in strongest_findings(model)}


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
def test_a_small_sample_of_a_venue_is_like_a_large_one(recent_abstracts):
    counts = unequal_pairs(recent_abstracts, ["ICML", "KDD", "AAAI", "WWW"], seed=0)
    model = ct.MTM(10).fit(counts)
    cells = corpus_correlations(model)
    assert cells["correlation"][of_one_venue(cells)].min() >= 0.7 > cells["correlation"][~of_one_venue(cells)].max()
    for kind in ("wording", "use", "total"):
        apart = corpus_distances(model, kind=kind)["significant"]
        assert not apart[of_one_venue(cells)].any()
        assert apart[~of_one_venue(cells)].mean() > 0.75


@pytest.mark.slow
def test_the_new_prior_costs_no_perplexity_and_makes_no_pattern_of_noise(conferences, monkeypatch):
    train, test = split_fold(conferences)
    start = ct.LDA(10).fit(train)
    new, noise = ct.MTM(10).fit(train, start=start).score(test), ct.MTM(10).fit(deal(train, 0), start=start)
    monkeypatch.setattr(ct.MTM, "_likeness", lambda self, counts, *_: np.eye(len(counts.corpora)))
    old, before = ct.MTM(10).fit(train, start=start).score(test), ct.MTM(10).fit(deal(train, 0), start=start)
    assert np.exp(old - new) <= 1.01
    assert corpus_correlations(noise)["correlation"].abs().max() <= 0.1
    assert (
        max((noise.correlation(topic) - before.correlation(topic)).abs().max(axis=None) for topic in range(10)) <= 0.01
    )

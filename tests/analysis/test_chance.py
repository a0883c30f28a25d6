from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import crosstopic as ct
from crosstopic.analysis.chance import STABLE, ChanceOptions, chance_range, check_chance
from crosstopic.analysis.findings import strongest_findings
from crosstopic.analysis.pairs import corpus_pairs, describe_pair, wording_distances
from crosstopic.errors import Cancelled
from crosstopic.models.mtm.simulate import simulate
from planted_study import planted_counts, theme


@pytest.fixture(scope="module")
def planted():
    return simulate(n_corpora=4, n_topics=3, n_terms=1500, n_documents=250, variance=0.5)


@pytest.fixture(scope="module")
def camps(planted):
    model = ct.MTM(3, n_jobs=1).fit(planted.counts)
    return model, check_chance(model, n_jobs=1)


def test_pure_noise_stands_out_anywhere_in_one_check_of_twenty():
    random, alarms = np.random.default_rng(0), []
    for _ in range(2000):
        fits = 0.7 + random.standard_t(4, (20, 5, 6)) * np.arange(1, 6)[:, None]
        low, high = chance_range(fits[0], fits[1:])
        alarms.append(((fits[0] < low) | (fits[0] > high)).any())
    assert 0.035 < np.mean(alarms) < 0.065


def test_planted_camps_stand_out_and_become_findings(planted, camps):
    (model, chance), found = camps, 0
    for topic in range(3):
        truth = planted.camps[(planted.topic_terms.mean(axis=0) @ model.shared_terms_[topic]).argmax()]
        alike = corpus_pairs(model, topic, chance=chance).query("stands_out and correlation > 0")
        found += len(alike)
        for pair in alike.itertuples():
            assert truth[model.corpora_.index(pair.first)] == truth[model.corpora_.index(pair.second)]
            assert "stands out" in describe_pair(model, topic, pair.second, pair.first, chance=chance)
    assert found >= 5  # of six pairs within camps
    assert "likeness" in {finding.kind for finding in strongest_findings(model, chance=chance)}
    assert "likeness" not in {finding.kind for finding in strongest_findings(model)}


def test_nothing_stands_out_when_the_labels_mean_nothing(shuffled):
    chance = check_chance(shuffled, n_jobs=1)
    assert not any(corpus_pairs(shuffled, topic, chance=chance)["stands_out"].any() for topic in (0, 1, 2, None))
    assert strongest_findings(shuffled, chance=chance) == []


def test_corpora_that_differ_but_are_unrelated_are_not_called_alike():
    model = ct.MTM(4, n_jobs=1).fit(simulate(n_topics=4, n_terms=1000, n_documents=200, field="none").counts)
    chance = check_chance(model, ChanceOptions(n_seeds=1), n_jobs=1)
    assert corpus_pairs(model, chance=chance)["correlation"].min() > chance.shuffled[:, 0, -1].max()
    assert "likeness" not in {finding.kind for finding in strongest_findings(model, chance=chance)}


def test_real_topics_are_stable_and_surplus_ones_less_so(camps):
    assert camps[1].stability.min() > 0.95
    surplus = ct.MTM(12, n_jobs=1).fit(planted_counts(names=["only"]))
    assert check_chance(surplus, n_jobs=1).stability.min() < STABLE


def test_two_corpora_stand_apart_only_where_they_differ():
    model = ct.MTM(3, n_jobs=1).fit(planted_counts(names=["a", "b"]))
    table = wording_distances(model, check_chance(model, n_jobs=1))
    assert table["stands_out"][theme(model, "sea")]
    assert not table["stands_out"][theme(model, "city")]


def test_a_cancelled_check_resumes_on_an_executor_with_the_same_result(camps):
    model, expected = camps
    cache = {}

    def cancel(fraction, stage):
        if len(cache) == 15:
            raise Cancelled

    with pytest.raises(Cancelled):
        check_chance(model, cache=cache, progress=cancel, n_jobs=1)
    kept = dict(cache)
    with ThreadPoolExecutor(2) as pool:
        chance = check_chance(model, executor=pool, cache=cache)
    assert all(cache[name] is result for name, result in kept.items())
    np.testing.assert_array_equal(chance.shuffled, expected.shuffled)
    np.testing.assert_array_equal(chance.stability, expected.stability)


def test_too_few_shuffles_and_a_foreign_check_are_refused(camps):
    with pytest.raises(ct.CrosstopicError, match="n_shuffles"):
        ChanceOptions(n_shuffles=5)
    with pytest.raises(ct.CrosstopicError, match="another fit"):
        corpus_pairs(ct.MTM(2, n_jobs=1).fit(camps[0].counts_), chance=camps[1])

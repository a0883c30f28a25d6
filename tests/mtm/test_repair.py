"""A repair does what it says to the topics that it names, and nothing to the others."""

import numpy as np
import pytest

import crosstopic as ct
import toy
from crosstopic.analysis import corpus_correlations, corpus_distances, strongest_findings, topic_shares
from crosstopic.errors import SettingError
from crosstopic.models.mtm.history import Repair
from crosstopic.models.mtm.repair import repaired
from crosstopic.report import Results
from crosstopic.report.catalogue import methods_text
from crosstopic.subjects.topics.labels import topic_labels, topic_overlap
from dealing import deal, significant_terms

REPAIRS = [
    Repair("merge", (2, 7)),
    Repair("split", (0,)),
    Repair("drop", (4,)),
    Repair("seed", name="Fairness", words=("Fair", "fairness")),
    Repair("remove", words=("models",)),
]


@pytest.fixture(scope="module")
def model():
    return ct.MTM(4).fit(toy.counts(themes=tuple(toy.THEMES)))


def overlap(first, second):
    return topic_overlap(first.shared_terms_, first.vocabulary_, second.shared_terms_, second.vocabulary_)


def shares(model):
    return model.topic_tokens_.sum(axis=0) / model.topic_tokens_.sum()


@pytest.mark.parametrize("estimator", ["collapsed", "variational"])
def test_splitting_a_merged_topic_gives_the_two_back(model, estimator):
    model = ct.MTM(4, estimator).fit(model.counts_)
    merged = model.merge([0, 2])
    assert merged.origins_ == [[0, 2], [1], [3]]
    np.testing.assert_allclose(shares(merged), shares(model) @ np.eye(3)[[0, 1, 0, 2]], atol=1e-6)
    again = merged.split(0)
    assert overlap(model, again).max(axis=1).min() > 0.95
    np.testing.assert_allclose(np.sort(shares(again)), np.sort(shares(model)), atol=0.01)
    assert (model.n_topics, merged.n_topics, again.n_topics, model.repairs_) == (4, 3, 4, [])


@pytest.mark.parametrize("repair", REPAIRS, ids=lambda repair: repair.kind)
def test_untouched_topics_stay_and_every_view_is_of_the_new_ones(conference_model, repair, tmp_path):
    old, new = conference_model, repaired(conference_model, repair)
    assert new.n_topics == 10 + {"merge": -1, "split": 1, "drop": -1, "seed": 1, "remove": 0}[repair.kind]
    for topic, origins in enumerate(new.origins_):
        if origins and origins[0] not in repair.topics:
            assert overlap(old, new)[origins[0], topic] > 0.95
            np.testing.assert_allclose(new.correlation(topic, "posterior"), old.correlation(origins[0], "posterior"))
            assert (new.correlation(topic) - old.correlation(origins[0])).abs().stack().median() < 0.03
    assert sum(origins not in ([], [topic]) for topic, origins in enumerate(new.origins_)) <= 2
    np.testing.assert_allclose(new.topic_tokens_.sum(), new.counts_.lengths.sum(), rtol=1e-4)
    np.testing.assert_allclose(topic_shares(new).groupby("corpus")["share"].sum(), 1)
    assert len(corpus_correlations(new, new.n_topics - 1)) == len(corpus_distances(new, new.n_topics - 1)) == 15
    new.save(tmp_path / "model")
    assert topic_labels(ct.MTM.load(tmp_path / "model")) == topic_labels(new)
    assert new.repairs_[0] in methods_text(Results(new))


def test_a_seeded_topic_is_about_its_words_and_a_removed_term_is_nowhere(conference_model):
    seeded, without = (repaired(conference_model, repair) for repair in REPAIRS[3:])
    assert topic_labels(seeded)[10] == "10 · Fairness"
    assert {"fair", "fairness", "group"} <= set(seeded.top_terms(10)["ICML"])
    assert "model" not in [*without.vocabulary_, *" ".join(topic_labels(without)).replace(",", "").split()]
    assert "models" not in " ".join(topic_labels(without)).replace(",", "").split()


def test_seeds_name_a_topic_that_is_there_and_make_one_that_is_not(conferences):
    model = ct.MTM(10, seeds={"Graphs": ["graph", "nodes"], "Speech": ["speech", "audio"]}).fit(conferences)
    graphs, speech = map(model.seed_names_.index, ["Graphs", "Speech"])
    assert (len(model.shared_terms_), model.repairs_) == (10, [])
    assert shares(model)[graphs] > 0.05 > shares(model)[speech]
    assert {"speech", "audio"} <= set(model.top_terms(speech, 5)["AAAI" if "AAAI" in model.corpora_ else "ICML"])
    assert "seeded a topic “Speech” with speech and audio" in methods_text(Results(model))


def test_with_shuffled_labels_no_repair_makes_a_finding(conferences):
    model = ct.MTM(10, seeds={"Speech": ["speech", "audio"]}).fit(deal(conferences, 0))
    for repair in REPAIRS:
        model = repaired(model, repair)
    assert not strongest_findings(model)
    assert significant_terms(model) <= 1


def test_background_topics_stay_last(model):
    fitted = ct.MTM(3, n_background=1).fit(model.counts_)
    assert fitted.split(0).origins_ == [[0], [1], [2], [0], [3]]
    assert fitted.drop(0).origins_ == [[2], [1], [3]]
    assert (fitted.drop(3).n_topics, fitted.drop(3).n_background) == (3, 0)
    with pytest.raises(SettingError, match="background"):
        fitted.merge([0, 3])


@pytest.mark.parametrize(
    ("attempt", "says"),
    [
        (lambda model: model.merge([1, 1]), "two or more different"),
        (lambda model: model.merge(1), "two or more different"),
        (lambda model: model.split(4), "topic"),
        (lambda model: model.drop("sea"), "topic"),
        (lambda model: model.merge(range(4)).drop(0), "last topic"),
        (lambda model: ct.MTM(2).fit(model.counts_.take(np.arange(6))).split(1), "too few documents"),
        (
            lambda model: ct.MTM(4, seeds={"A": ["violins", "zzz"]}).fit(model.counts_),
            "“violins” .near it: violin.; “zzz”",
        ),
        (lambda model: ct.MTM(4, seeds={"A": "violin"}).fit(model.counts_), "list of words"),
        (lambda model: ct.MTM(1, seeds={"A": ["goat"], "B": ["drum"]}).fit(model.counts_), "n_topics is 1"),
        (lambda model: repaired(model, Repair("remove", words=tuple(model.vocabulary_))), "fewer than two"),
        (lambda model: repaired(model, Repair("drop", (0,), (("law", "court", "judge"),))), "is now about"),
    ],
)
def test_an_impossible_repair_says_why_and_changes_nothing(model, attempt, says):
    before = model.topic_terms_.copy()
    with pytest.raises(SettingError, match=says):
        attempt(model)
    np.testing.assert_array_equal(model.topic_terms_, before)

"""Labels, marks on faulty topics and the proposed number of topics, on planted cases."""

import copy

import numpy as np
import pytest

import crosstopic as ct
import toy
from crosstopic.models.mtm.repair import repaired
from crosstopic.models.mtm.simulate import simulate
from crosstopic.subjects.sweep.proposal import proposed_topics
from crosstopic.subjects.topics.labels import key_terms, topic_labels
from crosstopic.subjects.topics.marks import quality_marks

ALL = tuple(toy.THEMES)


def marks(model, *chance):
    return [(mark.topic, mark.kind) for mark in quality_marks(model, *chance)]


@pytest.mark.parametrize("seed", range(3))
def test_sound_topics_get_no_mark(seed):
    assert not marks(ct.MTM(4).fit(toy.counts(seed=seed, themes=ALL)))
    assert not marks(ct.MTM(6).fit(simulate(n_documents=100, seed=seed).counts))


def test_two_themes_in_one_topic_are_marked_and_the_repair_parts_them():
    model = ct.MTM(3).fit(toy.counts(themes=ALL))
    assert marks(model) == [(0, "mixture")]
    mended = repaired(model, quality_marks(model)[0].repair)
    assert len({toy.topic_of(mended, theme) for theme in ALL}) == 4
    assert not marks(mended)


def test_one_theme_in_two_topics_is_marked_and_the_repair_joins_them():
    counts = toy.counts()
    start = [
        (theme := toy.theme_of(text)) + str(row % 2 * (theme == "sea"))
        for row, text in enumerate(counts.documents["text"])
    ]
    model = ct.MTM(4).fit(counts, start=start)
    assert [kind for _, kind in marks(model)] == ["duplicate"] * 2
    assert not marks(repaired(model, quality_marks(model)[0].repair))


def test_a_notice_in_every_document_is_marked(monkeypatch):
    documents, random = toy.counts().documents, np.random.default_rng(0)
    notice = ["subscribe", "newsletter", "cookies", "advertisement", "login", "sponsor"]
    added = [" ".join(random.choice(notice, random.integers(2, 20))) for _ in documents.index]
    counts = ct.prepare(documents.assign(text=documents["text"] + " " + added))
    with monkeypatch.context() as patch:  # a random start gives the notice a topic of its own
        patch.setattr(ct.LDA, "_clusters", lambda *_: False)
        model = ct.MTM(4).fit(counts)
    assert set(key_terms(model, 6)[3]) == set(notice)
    assert marks(model) == [(3, "boilerplate")]


def test_only_a_topic_that_does_not_come_back_is_unstable():
    assert marks(ct.MTM(3).fit(toy.counts()), np.array([0.9, 0.4, 0.6])) == [(1, "unstable")]


def test_labels_use_phrases_and_never_repeat(conference_model):
    assert any("graph neural network" in label.lower() for label in topic_labels(conference_model))
    twins = copy.copy(conference_model)
    twins.phrases_ = [["sea", "tide", "reef", "whale"], ["tide", "sea", "reef", "coral"]]
    assert topic_labels(twins) == ["0 · sea, tide, reef", "1 · tide, sea, reef, coral"]


def test_nine_in_ten_shown_terms_belong_to_one_topic(conference_model):
    _, topics = np.unique(key_terms(conference_model, 10), return_counts=True)
    assert (topics == 1).sum() >= 90


def test_the_proposal_is_the_planted_number_and_grows_with_real_text(conferences):
    assert [proposed_topics(toy.counts(themes=ALL[:k], n_documents=900)) for k in (2, 3, 4)] == [2, 3, 4]
    assert 3 <= proposed_topics(conferences.take(np.arange(0, 2500, 25))) < 8 < proposed_topics(conferences) < 20

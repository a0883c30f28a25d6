"""A repair on the Topic page keeps what she wrote, can be undone, and travels with the project."""

import numpy as np
import pytest

import toy
from crosstopic.workflow import Repair, Store, Study, describe_model, export_project, import_project
from pages import Tab


@pytest.fixture
def study():
    study = toy.study(n_topics=4, themes=tuple(toy.THEMES))
    study.run("fit")
    for topic, name in enumerate("ABCD"):
        study.annotate(topic, name=name, note=name.lower())
    return study


def written(study):
    return {topic: (note.name, note.note) for topic, note in study.topic_notes().items()}


def test_a_merge_keeps_names_says_which_number_changed_and_can_be_undone_and_done_again(study):
    tab = Tab("topic", study, topic=0).fill("Merge with", 1).click("Apply").wait_for_jobs()
    merged = tab.study()
    assert written(merged) == {0: ("A and B", "a\nb"), 1: ("D", "d"), 2: ("C", "c")}
    assert "Topic 3 is now topic 1." in tab.text()
    assert describe_model(merged.settings).startswith("3 topics, 1 repair")
    assert tab.go("corpora").click("Show topics").query["fit"] == merged.fit_id
    tab.go("topic").click("Undo")
    assert (tab.query["fit"], "Undo" in tab.buttons()) == (study.fit_id, False)
    assert written(study) == {topic: (name, name.lower()) for topic, name in enumerate("ABCD")}
    assert tab.fill("Merge with", 1).click("Apply").query["fit"] == merged.fit_id


def test_a_merge_with_nothing_says_so_and_changes_nothing(study):
    tab = Tab("topic", study).click("Apply")
    assert "two or more different topics" in tab.text()
    assert list(study.project.record()["fits"]) == [study.fit_id]


def test_a_mark_offers_its_repair():
    study = toy.study(n_topics=3, themes=tuple(toy.THEMES))
    study.run("fit")
    assert "mixture?" in Tab("overview", study).text()
    tab = Tab("topic", study, topic=0).click("Split it").wait_for_jobs()
    assert "The new topic is number 3." in tab.text()
    assert "Mixture" not in tab.text()


@pytest.mark.parametrize("page", ["overview", "correlations", "documents", "word_graphs", "export", "projects"])
def test_pages_show_a_fit_from_which_a_term_and_a_topic_are_gone(study, page):
    for repair in (Repair("remove", words=("whale",)), Repair("drop", (3,))):
        study = study.with_repair(repair, study.run("fit"))
    assert len(study.run("graphs").doc_topics_.T) == study.run("fit").n_topics == 3
    tab = Tab(page, study, fit=study.fit_id, topic=toy.topic_of(study.run("fit"), "sea"))
    assert not tab.test.error
    assert not tab.test.warning


def test_a_coauthor_without_the_text_can_undo_and_a_new_fit_has_no_repairs(study):
    first = study.run("fit")
    split = study.with_repair(Repair("split", (0,)), first)
    split.run("fit")
    theirs = import_project(Store.default(), export_project(split, with_text=False), "shared.crosstopic")
    tab = Tab("topic", theirs).click("Undo").wait_for_jobs()
    np.testing.assert_array_equal(tab.study().load("fit").topic_terms_, first.topic_terms_)
    assert not Study.open(theirs.store, theirs.project).afresh().settings.repairs


def test_the_proposed_number_of_topics_is_one_click_away():
    study = toy.study(n_topics=10)
    assert Tab("corpora", study).click("Use 3").field("Number of topics").value == 3


def test_a_fit_is_described_with_the_topics_that_each_repair_leaves():
    study = toy.study(n_topics=3, themes=tuple(toy.THEMES)).with_options("model", n_background=1)
    seed = Repair("seed", name="Own", words=tuple(study.run("fit").vocabulary_[:3]))
    for repair in (Repair("split", (0,)), Repair("drop", (4,)), seed, Repair("merge", (0, 1, 2)), Repair("drop", (0,))):
        study = study.with_repair(repair, study.run("fit"))
        assert describe_model(study.settings).startswith(f"{study.run('fit').n_topics} topics")

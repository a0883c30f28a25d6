"""A repair on the Topic page keeps what she wrote, can be undone, and travels with the project."""

import numpy as np
import pytest

import toy
from crosstopic.models.mtm.history import Repair
from crosstopic.project.draft import Draft
from crosstopic.project.store import Store
from crosstopic.project.tasks import Task
from crosstopic.project.transfer import export_file, import_project
from pages import Tab


@pytest.fixture
def fit():
    fit = toy.fit(n_topics=4, themes=tuple(toy.THEMES))
    for topic, name in enumerate("ABCD"):
        fit.annotate(topic, name=name, note=name.lower())
    return fit


def repaired(fit, repair):
    return Task.repairing(fit, fit.results().model, repair).run()


def written(fit):
    return {topic: (note.name, note.note) for topic, note in fit.notes().items()}


def test_a_merge_keeps_names_says_which_number_changed_and_can_be_undone_and_done_again(fit):
    tab = Tab("topic", fit, topic=0).fill("Merge with", 1).click("Apply").wait_for_jobs()
    merged = tab.shown_fit()
    assert written(merged) == {0: ("A and B", "a\nb"), 1: ("D", "d"), 2: ("C", "c")}
    assert "“D” is now topic 1." in tab.text()
    assert merged.title.startswith("3 topics, after 1 step")
    assert tab.go("corpora").click("Show topics").query["fit"] == merged.id
    tab.go("topic").click("Undo")
    assert (tab.query["fit"], any(label.startswith("Undo") for label in tab.buttons())) == (fit.id, False)
    assert written(fit) == {topic: (name, name.lower()) for topic, name in enumerate("ABCD")}
    assert tab.fill("Merge with", 1).click("Apply").query["fit"] == merged.id


def test_a_merge_with_nothing_says_so_and_changes_nothing(fit):
    tab = Tab("topic", fit).click("Apply")
    assert "two or more different topics" in tab.text()
    assert list(fit.project.record()["fits"]) == [fit.id]


def test_a_mark_offers_its_repair():
    fit = toy.fit(n_topics=3, themes=tuple(toy.THEMES))
    assert "mixture?" in Tab("overview", fit).text()
    tab = Tab("topic", fit, topic=0).click("Split it").wait_for_jobs()
    assert "The new topic is number 3." in tab.text()
    assert "Mixture" not in tab.text()


@pytest.mark.parametrize("page", ["overview", "correlations", "documents", "word_graphs", "export", "projects"])
def test_pages_show_a_fit_from_which_a_term_and_a_topic_are_gone(fit, page):
    for repair in (Repair("remove", words=("whale",)), Repair("drop", (3,))):
        fit = repaired(fit, repair)
    assert len(Task.of(fit, "graphs").run().doc_topics_.T) == fit.results().model.n_topics == 3
    tab = Tab(page, fit, fit=fit.id, topic=toy.topic_of(fit.results().model, "sea"))
    assert not tab.test.error
    assert not tab.test.warning


def test_a_coauthor_without_the_text_can_undo_and_a_new_fit_has_no_repairs(fit):
    sent = export_file(repaired(fit, Repair("split", (0,))), "project", with_text=False)
    theirs = import_project(Store.default(), sent, "shared.crosstopic")
    tab = Tab("topic", theirs).click("Undo").wait_for_jobs()
    np.testing.assert_array_equal(tab.results().model.topic_terms_, fit.results().model.topic_terms_)
    assert not Draft.of(theirs.project).settings.repairs
    assert "came without its original files" in tab.go("corpora").text()
    assert tab.fill("Number of topics", 2).fit().results().model.n_topics == 2


def test_the_proposed_number_of_topics_is_one_click_away():
    assert Tab("corpora", toy.draft(n_topics=10)).click("Use 3").field("Number of topics").value == 3


def test_a_fit_is_described_with_the_topics_that_each_repair_leaves():
    fit = Task("fit", toy.draft(themes=tuple(toy.THEMES)).with_settings(model={"n_background": 1})).run()
    seed = Repair("seed", name="Own", words=tuple(fit.results().model.vocabulary_[:3]))
    for repair in (Repair("split", (0,)), Repair("drop", (4,)), seed, Repair("merge", (0, 1, 2)), Repair("drop", (0,))):
        fit = repaired(fit, repair)
        assert fit.title.startswith(f"{fit.results().model.n_topics} topics")

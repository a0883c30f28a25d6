"""Fit again, added documents, Undo and the list of fits, on the pages."""

import toy
from crosstopic.models.mtm.history import Repair
from crosstopic.project.draft import Draft, add_files, change_settings
from crosstopic.project.tasks import Task
from pages import Tab


def test_fit_again_keeps_her_repair_and_undo_survives_back():
    first = toy.fit()
    split = Task.repairing(first, first.results().model, Repair("split", (0,))).run()
    split.annotate(3, name="Half")
    change_settings(Draft.of(first.project), {"text.stop_words": ["violin"]})
    tab = Tab("corpora", split)
    assert "stay behind with the earlier fit: you split topic 0" in tab.text()
    again = tab.fit().query["fit"]
    assert tab.results().labels[3] == "3 · Half"
    assert "violin" not in tab.results().model.vocabulary_
    assert tab.click("Undo").query["fit"] == split.id
    assert Tab("overview", first, fit=again).query["fit"] == split.id
    listed = tab.go("projects").fill("Compare two fits", True).text()
    assert "You fitted again, carrying the topics on (Your stop words: added violin)" in listed
    assert listed.count("stayed") >= 2


def test_added_files_keep_the_topics_and_their_new_theme_becomes_one():
    fit = toy.fit()
    add_files(fit.project, [toy.source("later.csv", seed=1, themes=("sea", "space"), n_documents=90)])
    tab = Tab("overview", fit)
    assert tab.buttons()[2:5] == ["Add the new documents", "Fit again", "Start afresh"]
    tab.click("Add the new documents").wait_for_jobs().click("Make it a topic").wait_for_jobs()
    assert (tab.title, toy.topic_of(tab.results().model, "space")) == ("Topic", 3)
    assert "Make it a topic" not in tab.go("overview").buttons()


def test_the_start_screen_offers_her_project_and_a_fit_that_was_cut_off_says_so():
    fit = toy.fit()
    fit.project.mark_begun("key", "5 topics")
    tab = Tab("corpora").click("Open")
    assert tab.query["fit"] == fit.id
    assert "stopped during a fit (5 topics)" in tab.text()
    assert "stopped during" not in tab.click("Dismiss").text()

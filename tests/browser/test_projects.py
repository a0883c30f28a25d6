"""Fits, addresses and projects, in one tab and in two."""

from playwright.sync_api import expect

import toy
from crosstopic.store import Store
from crosstopic.workflow import ModelOptions
from driver import App, held


def test_a_fit_survives_page_changes_and_a_reload_and_two_tabs_share_it(app, browser):
    study = toy.study(app.server.store, seed=11)
    other = App(browser, app.server, context=app.context)
    for tab in (other, app):
        tab.open(f"topic?project={study.project.id}")
    with held(study):
        app.click("Fit topics")
        app.click("Cancel")
        assert "This page needs fitted topics" in app.text()
        for tab in (app, other):
            tab.click("Fit topics")
        app.go("Projects")
        app.go("Topic")
        app.reload()
        other.go("Topic")
        expect(app.button("Cancel")).to_be_visible()
        assert "queue" not in app.text() + other.text()  # with one worker, a second job would have to wait
    for tab in (app, other):
        tab.page.wait_for_selector("table.terms")
        tab.settle()
    assert app.top_terms() == other.top_terms() == study.load("fit").top_terms(0).to_dict("list")

    other.choose("Topic", "1 · ")
    for tab, name in [(app, "First"), (other, "Second")]:
        tab.click("Name and notes")
        tab.page.get_by_label("Name", exact=True).fill(name)
    for tab in (app, other):
        tab.page.get_by_label("Name", exact=True).press("Enter")
    for tab in (app, other):
        tab.settle()
    assert {topic: note.name for topic, note in study.topic_notes().items()} == {0: "First", 1: "Second"}


def test_a_refit_carries_names_and_the_old_address_still_opens_the_old_fit(app, tmp_path):
    first = app.open_fitted(toy.write(tmp_path), "topic", n_topics=3, topic=1)
    app.name_topic("Mine")
    address, tables = app.page.url, app.top_terms()

    app.go("Corpora")
    app.page.get_by_text("Advanced", exact=True).last.click()
    app.choose("Links between corpora", "A chain")
    assert "order" in app.page.get_by_test_id("stAlertContentError").inner_text()
    expect(app.button("Fit topics")).to_be_disabled()
    app.choose("Links between corpora", "The links that I list")
    app.fill("Seed", 7)
    assert "GB of memory" in app.text()
    app.fit()
    second = app.study()
    assert second.settings.model == ModelOptions(3, structure="custom", edges=(("North", "South"), ("South", "West")))
    assert second.load("fit").precision_[0, 0, 2] == 0
    assert "“Mine” is now topic" in app.text()
    app.click("Got it")
    assert "is now topic" not in app.text()

    app.open(address)
    assert (app.study(), app.top_terms()) == (first, tables)
    app.go("Projects")
    assert "3 topics, structure: custom, seed 7" in app.text()
    app.page.go_back()
    app.settle()
    assert app.top_terms() == tables


def test_projects_and_fits_are_reopened_renamed_and_deleted(app):
    store, study = app.server.store, toy.study(app.server.store)
    study.record_fit(study.run)
    app.open("projects")
    app.click("Rename")
    app.fill("Name of the project", "![Thesis](x.png)")
    app.click("Save")
    assert "![Thesis](x.png)" in app.text()
    app.page.keyboard.press("Escape")
    app.fill("Limit for saved results (MB)", 4321)
    assert Store(store.root).limits().cache_mb == 4321

    app.click("Open")
    assert app.study() == study
    address = app.page.url
    app.go("Projects")
    app.page.get_by_test_id("stExpander").get_by_role("button", name="Delete").click()
    app.click("Delete the fit")
    assert not study.ready("fit")
    app.click("Delete")
    app.click("Delete the project")
    assert not study.project.folder.exists()
    app.open(address)
    assert "There is no project at this address" in app.text()
    expect(app.button("Choose files or a sample")).to_be_visible()

"""Fits, addresses and projects, in one tab and in two."""

import re

import toy
from crosstopic.workflow import ModelOptions, Settings, Store, Study, bundled, change_settings, gather
from crosstopic_app.state.server import job_queue
from driver import held
from pages import Tab


def test_a_fit_survives_page_changes_and_a_reload_and_two_tabs_share_it():
    study = toy.study(seed=11)
    tab, other = Tab("topic", study), Tab("topic", study)
    with held(study):
        assert "This page needs fitted topics" in tab.click("Fit topics").click("Cancel").text()
        for each in (tab, other):
            each.click("Fit topics") if "Fit topics" in each.buttons() else each.run()
        tab = Tab("topic", **tab.go("projects").query)
        assert "Cancel" in tab.buttons()
        assert "Cancel" in other.go("topic").buttons()
        assert len(job_queue().active()) == 1
    assert tab.wait_for_jobs().top_terms() == other.run().top_terms() == toy.shown_terms(study.load("fit"), 0)

    other.choose("Topic", "1 · ")
    tab.fill("Name", "First")
    other.fill("Name", "Second")
    assert {topic: note.name for topic, note in study.topic_notes().items()} == {0: "First", 1: "Second"}


def test_a_refit_carries_names_and_the_old_address_still_opens_the_old_fit():
    first = toy.study()
    first.run("fit")
    tab = Tab("topic", first, topic=1).fill("Name", "Mine")
    address, tables = tab.query, tab.top_terms()
    tab.go("corpora").choose("Links between corpora", "A chain")
    assert "order" in tab.test.error[0].value
    assert tab.test.button("fit").disabled
    assert "GB of memory" in tab.choose("Links between corpora", "The links that I list").fill("Seed", 7).text()
    second = tab.fit().study()
    assert second.settings.model == ModelOptions(3, structure="custom", edges=(("North", "South"), ("South", "West")))
    assert second.load("fit").precision_[0, 0, 2] == 0
    assert "“Mine” is now topic" in tab.text()
    assert "is now topic" not in tab.click("Got it").text()

    old = Tab("topic", **address)
    assert (old.study(), old.top_terms()) == (first, tables)
    assert "3 topics, links between corpora: The links that I list, seed: 7" in old.go("projects").text()


def test_projects_and_fits_are_reopened_renamed_and_deleted():
    study = toy.study()
    study.run("fit")
    tab = Tab("projects")
    tab.field("Name of the project").set_value("![Thesis](x.png)")
    assert r"\!\[Thesis\]\(x\.png\)" in tab.click("Save").test.markdown[0].value
    tab.fill("Limit for saved results (MB)", 4321)
    assert Store.default().limits().cache_mb == 4321
    assert tab.click("Open").study() == study
    address = tab.query
    tab.go("projects").click("Delete the fit")
    assert not study.ready("fit")
    assert "The fit at this address was deleted" in Tab("overview", **address).text()
    tab.click("Delete the project")
    assert not study.project.folder.exists()
    gone = Tab("overview", **address)
    assert "There is no project at this address" in gone.text()
    assert "Choose files or a sample" in gone.buttons()


def test_a_corrupt_result_is_fitted_again_with_its_names():
    study = toy.study(seed=1)
    expected = toy.shown_terms(study.run("fit"), 0)
    study.annotate(0, name="Kept")
    study.path("fit").write_bytes(study.path("fit").read_bytes()[:5000])
    with held(study):
        tab = Tab("topic", study)
        assert "is missing or damaged. They are being computed again" in tab.text()
        assert "Cancel" not in tab.click("Cancel").buttons()  # it does not start again by itself
    assert tab.click("Compute them again").wait_for_jobs().top_terms() == expected
    assert tab.field("Topic").options[0] == "0 · Kept"


def test_a_sweep_is_estimated_extended_and_fitted_with_one_click():
    study = Study.create(Store.default(), "", gather(sorted(bundled("sample_data").glob("*.csv"))[:3]), Settings())
    change_settings(study, {"sweep.n_topics": (2, 5), "sweep.folds": 2, "sweep.models": ("mtm", "lda")})
    tab = Tab("corpora", study).choose("Links between corpora", "No links").go("number_of_topics")
    assert "with links between corpora: No links" in tab.text()
    assert "once three numbers" in tab.click("Compare them").wait_for_jobs().text()
    assert "'nine' is not a number of topics" in tab.fill("Numbers of topics to try", "2, 5, nine").text()
    assert any(
        re.match(r"Compute the rest \(about \d+ s", label)
        for label in tab.fill("Numbers of topics to try", "2, 5, 9").buttons()
    )
    assert re.search(r"Try \d+ to \d+ topics", tab.click("Compute the rest").wait_for_jobs().text())
    assert [[line["name"], line["x"]] for line in tab.charts()[0]["data"]] == [
        ["MTM", [2, 5, 9]],
        ["Pooled LDA", [2, 5, 9]],
    ]

    results = tab.click("Fit 5 topics").wait_for_jobs().study().results()
    assert (results.model.n_topics, results.model.structure, results.sweep.attrs["structure"]) == (5, "none", "none")

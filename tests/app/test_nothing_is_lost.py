"""Ways in which a user once lost work, step by step."""

import json
import shutil
from dataclasses import asdict
from pathlib import Path

import pytest
import streamlit as st

import crosstopic
import toy
from crosstopic.project.draft import Draft, add_files, change_settings
from crosstopic.project.fit import fit_of, listed_fits
from crosstopic.project.store import Store
from crosstopic.project.tasks import Task
from crosstopic.project.transfer import export_file, import_project
from crosstopic_app.state.server import job_queue
from driver import held, stored_bytes, wait_until
from pages import Tab

MORE = toy.source("more.csv", seed=1)
SAVED = Path(__file__).parents[1] / "system"


@pytest.fixture
def fitted():
    return toy.fit()


def draft_of(older):
    return Draft.of(older.project)


@pytest.mark.slow
def test_deleting_the_newer_fit_leaves_the_upload_that_only_it_used(fitted):
    tab = Tab("corpora", fitted).upload(MORE).fit()
    newer = tab.query["fit"]
    assert newer != fitted.id
    tab.go("projects").click("Delete the fit")
    assert [fit.id for fit in listed_fits(fitted.project)] == [fitted.id] == [tab.query["fit"]]
    assert MORE in draft_of(fitted).sources()
    assert tab.go("corpora").field("File").options == ["more.csv", "toy.csv"]


def test_the_confirmation_names_a_removed_file_that_would_go_with_the_fit(fitted):
    tab = Tab("corpora", fitted).upload(MORE).choose("File", "toy.csv").click("Remove")
    assert "the last copy of toy.csv" in tab.go("projects").text()


def test_a_second_tab_on_an_earlier_fit_undoes_nothing(fitted):
    first = Tab("corpora", fitted)
    second = Tab("corpora", fitted, fit=fitted.id).open_tab("Vocabulary")
    first.upload(MORE).open_tab("Vocabulary").fill("Your stop words", "ocean")
    second.fill("Your stop words", "goat").fill("Minimum count", 2)
    draft = draft_of(fitted)
    assert (len(draft.files), draft.settings.text.stop_words, draft.settings.text.min_count) == (
        2,
        ("goat", "ocean"),
        2,
    )
    assert first.run().field("Your stop words").value == "goat, ocean"


@pytest.mark.parametrize("choice", ["Open that project", "Keep the new one", None])
def test_the_file_of_an_old_project_gives_a_choice_and_never_changes_it(fitted, choice):
    tab = Tab("corpora").upload(toy.source())
    assert "Your project “Toy” has this file too" in tab.text()
    tab.click(choice) if choice else tab.upload(MORE)
    assert "has this file too" not in tab.text()
    assert (tab.query["project"] == fitted.project.id) == (choice == "Open that project")
    assert len(Store.default().projects()) == (1 if choice == "Open that project" else 2)
    assert draft_of(fitted) == fitted.inputs


def test_results_stay_under_one_notice_that_says_what_changed(fitted):
    tab = Tab("topic", fitted)
    terms = tab.top_terms()
    tab.go("corpora").upload(MORE).choose("File", "toy.csv").click("Remove")
    for page in ("overview", "correlations", "documents", "word_graphs", "export", "topic"):
        notices = [notice.value.replace("\\", "") for notice in tab.go(page).test.warning]
        assert notices == ["These results are from before your changes. Files: added more.csv and removed toy.csv."]
    assert tab.top_terms() == terms
    assert "before your changes" not in tab.fit().text()
    assert tab.shown_fit().inputs.sources() == [MORE]
    back = Tab("topic", fitted, fit=fitted.id)
    assert back.top_terms() == terms
    assert back.click("Show the newer fit").query["fit"] == tab.query["fit"]


@pytest.mark.parametrize("cancel", [False, True])
def test_a_running_fit_stays_in_view_when_a_setting_changes(cancel):
    draft = toy.draft()
    with held(Task("fit", draft)):
        tab = Tab("corpora", draft).click("Fit topics").go("corpora").open_tab("Vocabulary").fill("Minimum count", 2)
        for page in ("corpora", "projects", "topic"):
            assert "3 topics · " in tab.go(page).text()
            assert tab.buttons().count("Cancel") == 1
        if cancel:
            tab.click("Cancel")
    tab.wait_for_jobs()
    assert bool(fit_of(draft)) != cancel
    assert ("This page needs fitted topics" if cancel else "Minimum count: 2, was automatic") in tab.text()


def test_a_cancelled_or_failed_refit_goes_back_to_the_fit_in_hand(fitted):
    with held(Task("fit", fitted.inputs.with_settings(model={"n_topics": 2}))):
        tab = Tab("corpora", fitted).fill("Number of topics", 2).click("Fit topics")
        assert "fit" not in tab.query
        assert tab.click("Cancel").query["fit"] == fitted.id
    add_files(fitted.project, [MORE])
    tab.go("corpora")
    Store.default().cache.trim(0)
    fitted.project.file_path(draft_of(fitted).files[0]).unlink()
    assert "more.csv is missing or damaged" in tab.click("Fit topics").wait_for_jobs().text()
    assert tab.query["fit"] == fitted.id


@pytest.mark.slow
def test_finished_curves_stay_while_a_wider_sweep_runs_and_after_it_is_cancelled():
    draft = toy.draft()
    change_settings(draft, {"sweep.n_topics": [2, 3], "sweep.folds": 2, "sweep.models": ["mtm"]})
    Task("sweep", draft_of(draft)).run()
    tab = Tab("number_of_topics", draft).fill("Numbers of topics to try", "2-4").fill("Numbers of topics to try", "2-5")
    with held(Task("sweep", draft_of(draft))):
        assert tab.click("Compute the rest").charts()[1]["data"][0]["x"] == [2, 3]  # below the live chart
        tab.click("Cancel")
    assert tab.charts()[0]["data"][0]["x"] == [2, 3]
    assert "made with other files or settings" in tab.text()
    assert tab.click("Compute the rest").wait_for_jobs().charts()[0]["data"][0]["x"] == [2, 3, 4, 5]
    assert tab.go("corpora").upload(MORE).go("number_of_topics").charts()[0]["data"][0]["x"] == [2, 3, 4, 5]


def test_finished_graphs_stay_when_others_are_cancelled(fitted):
    Task.of(fitted, "graphs").run()
    tab = Tab("word_graphs", fitted).fill("Vocabulary size", 20)
    with held(Task.of(fitted, "graphs", graph={"n_terms": 20})):
        tab.click("Fit with these settings")
        assert "The graphs above have a sparsity" in tab.text()
        tab.click("Cancel")
    assert "The graphs above have a sparsity" in tab.text()
    assert len(tab.results().graphs.terms_) == 36
    assert len(tab.click("Fit with these settings").wait_for_jobs().results().graphs.terms_) == 20


def test_hiding_the_first_topic_stays_on_it(fitted):
    tab = Tab("topic", fitted)
    terms = tab.top_terms()
    tab.fill("Hide this topic", True)
    assert (tab.top_terms(), tab.field("Topic").options[0].endswith("(hidden)")) == (terms, True)
    assert "Hidden from charts" in tab.text()


def test_leaving_out_the_text_is_kept_with_the_project_and_lists_the_columns(fitted):
    Tab("export", fitted).fill("Include the full text of the documents", False).go("topic")
    tab = Tab("export", fitted)
    assert tab.field("Include the full text of the documents").value is False
    assert "these columns: corpus. Documents" in tab.text()
    assert "these columns: id, text, title, source, venue." in tab.text()


def test_an_old_address_opens_its_topics_and_they_outlast_the_cache(private_store):
    shutil.unpack_archive(SAVED / "format_1" / "whole_store.zip", private_store)
    old = json.loads((SAVED / "format_1" / "whole_store.json").read_text())[0]
    address = {"project": old["project"], "fit": old["fit"], "topic": "0"}
    expected = Tab("topic", **address).top_terms()
    shutil.rmtree(private_store / "cache")
    st.cache_resource.clear()
    tab = Tab("topic", **address)
    assert (tab.query, tab.top_terms()) == (address, expected)
    assert tab.field("Topic").options[0] == "0 · First theme"
    assert tab.go("number_of_topics").title == "Number of topics"


def test_an_old_address_into_a_backup_without_the_cache_rebuilds_the_fit_with_its_names_and_says_so_once(private_store):
    shutil.unpack_archive(SAVED / "format_2" / "backup.zip", private_store)
    fits = json.loads((SAVED / "format_2" / "expected.json").read_text())["fits"]
    old = next(fit for fit in fits if fit["fit"] == "1604bdd87ba6")  # five repairs, the last a regrouping
    address = {"project": old["project"], "fit": old["fit"], "topic": "0"}
    assert "rebuilt when opened" in Tab("projects", **address).text()
    tab = Tab("topic", **address).wait_for_jobs()
    assert (tab.query, list(tab.top_terms())) == (address, old["corpora"])
    assert {str(topic): asdict(note) for topic, note in tab.shown_fit().notes().items()} == old["notes"]
    assert tab.field("Topic").options[0] == old["labels"][0]
    assert tab.text().count("it was rebuilt") == 1
    stored = tab.shown_fit().entry["stored"]
    for each in (tab.click("Got it"), Tab("overview", **address)):
        assert "rebuilt" not in each.text()
    assert (job_queue().active(), tab.shown_fit().entry["stored"]) == ([], stored)


def test_an_old_fit_stays_beside_a_new_one_of_its_settings_and_its_names_follow(private_store):
    shutil.unpack_archive(SAVED / "format_1" / "whole_store.zip", private_store)
    old = json.loads((SAVED / "format_1" / "whole_store.json").read_text())[2]
    tab = Tab("corpora", project=old["project"], fit=old["fit"]).fill("Number of topics", 4)
    earlier = tab.shown_fit()
    before = stored_bytes(earlier)
    assert "“First theme” is now topic" in tab.fit().text()
    assert tab.results().model.software_.startswith(f"Crosstopic {crosstopic.__version__} ")
    assert (tab.shown_fit() != earlier, stored_bytes(earlier)) == (True, before)


def test_fitting_again_takes_the_number_of_topics_that_she_has_typed_since(fitted):
    tab = Tab("corpora", fitted).upload(MORE).fill("Number of topics", 4).go("overview")
    assert "Number of topics: 4, was 3" in tab.text()
    assert tab.fit().results().settings.model.n_topics == 4


def test_a_fit_that_is_deleted_while_it_is_rebuilt_stays_deleted_with_its_removed_file(fitted):
    tab = Tab("corpora", fitted).upload(MORE).choose("File", "toy.csv").click("Remove")
    (fitted.project.folder / fitted.entry["stored"]["model"]).unlink()
    st.cache_resource.clear()
    with held(Task.of(fitted, "rebuild")):
        tab.go("topic").click("Rebuild the topics").go("projects").click("Delete the fit")
    wait_until(lambda: toy.passage() not in toy.texts_in(fitted.project.folder), "the file to be erased")
    assert not listed_fits(fitted.project)


def test_a_file_that_was_spared_for_a_job_is_erased_when_that_is_cancelled():
    draft = toy.draft()
    with held(Task("fit", draft)):
        tab = Tab("corpora", draft).click("Fit topics").go("corpora").upload(MORE)
        tab.choose("File", "toy.csv").click("Remove")
        assert draft.sources() == [toy.source()]
        tab.click("Cancel")
        wait_until(lambda: not draft.project.file_path(draft.files[0]).exists(), "the file to be erased")


def test_two_tabs_that_write_a_note_keep_both(fitted):
    first, second = Tab("topic", fitted), Tab("topic", fitted)
    first.fill("Note", "Mine")
    second.fill("Note", "Yours").fill("Note", "Mine\nOurs")
    assert fitted.notes()[0].note == "Mine\nOurs"
    assert first.fill("Note", "Mine too").field("Note").value == "Mine\nOurs\nMine too"


def test_an_imported_project_takes_new_files_after_its_own_are_removed(fitted):
    copy = import_project(Store.default(), export_file(fitted, "project", True), "toy.crosstopic")
    tab = Tab("corpora", copy).choose("File", "toy.csv").click("Remove")
    assert "without its" not in tab.text()
    assert "180 documents" in tab.upload(MORE).text()

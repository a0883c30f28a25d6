"""Ways in which a user once lost work, step by step."""

import json
import shutil
from pathlib import Path

import pytest

import toy
from crosstopic.workflow import Store, Study, add_files, change_settings, export_project, import_project, listed_fits
from driver import held, wait_until
from pages import Tab

MORE = toy.source("more.csv", seed=1)


@pytest.fixture
def fitted():
    study = toy.study()
    study.run("fit")
    return study


def draft_of(study):
    return Study.open(study.store, study.project)


def test_deleting_the_newer_fit_leaves_the_upload_that_only_it_used(fitted):
    tab = Tab("corpora", fitted).upload(MORE).fit()
    newer = tab.query["fit"]
    assert newer != fitted.fit_id
    tab.go("projects").click("Delete the fit")
    assert [fit.id for fit in listed_fits(fitted.store, fitted.project)] == [fitted.fit_id] == [tab.query["fit"]]
    assert MORE in draft_of(fitted).sources()
    assert tab.go("corpora").field("File to remove").options == ["more.csv", "toy.csv"]


def test_the_confirmation_names_a_removed_file_that_would_go_with_the_fit(fitted):
    tab = Tab("corpora", fitted).upload(MORE).choose("File to remove", "toy.csv").click("Remove")
    assert "the last copy of toy.csv" in tab.go("projects").text()


def test_a_second_tab_on_an_earlier_fit_undoes_nothing(fitted):
    first = Tab("corpora", fitted)
    second = Tab("corpora", fitted, fit=fitted.fit_id).open_tab("Vocabulary")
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
    assert len(fitted.store.projects()) == (1 if choice == "Open that project" else 2)
    assert draft_of(fitted) == fitted


def test_results_stay_under_one_notice_that_says_what_changed(fitted):
    tab = Tab("topic", fitted)
    terms = tab.top_terms()
    tab.go("corpora").upload(MORE).choose("File to remove", "toy.csv").click("Remove")
    for page in ("overview", "correlations", "documents", "word_graphs", "export", "topic"):
        notices = [notice.value.replace("\\", "") for notice in tab.go(page).test.warning]
        assert notices == ["These results are from before your changes. Files: added more.csv and removed toy.csv."]
    assert tab.top_terms() == terms
    assert "before your changes" not in tab.fit().text()
    assert tab.study().sources() == [MORE]
    back = Tab("topic", fitted, fit=fitted.fit_id)
    assert back.top_terms() == terms
    assert back.click("Show the newer fit").query["fit"] == tab.query["fit"]


@pytest.mark.parametrize("cancel", [False, True])
def test_a_running_fit_stays_in_view_when_a_setting_changes(cancel):
    study = toy.study()
    with held(study):
        tab = Tab("corpora", study).click("Fit topics").go("corpora").open_tab("Vocabulary").fill("Minimum count", 2)
        for page in ("corpora", "projects", "topic"):
            assert "3 topics · " in tab.go(page).text()
            assert tab.buttons().count("Cancel") == 1
        if cancel:
            tab.click("Cancel")
    tab.wait_for_jobs()
    assert study.is_fitted != cancel
    assert ("This page needs fitted topics" if cancel else "Minimum count: 2, was 5") in tab.text()


def test_a_cancelled_or_failed_refit_goes_back_to_the_fit_in_hand(fitted):
    with held(fitted.with_options("model", n_topics=2)):
        tab = Tab("corpora", fitted).fill("Number of topics", 2).click("Fit topics")
        assert "fit" not in tab.query
        assert tab.click("Cancel").query["fit"] == fitted.fit_id
    add_files(fitted, [MORE])
    tab.go("corpora")
    fitted.store.cache.trim(0)
    fitted.project.file_path(draft_of(fitted).files[0]).unlink()
    assert "more.csv is missing or damaged" in tab.click("Fit topics").wait_for_jobs().text()
    assert tab.query["fit"] == fitted.fit_id


def test_finished_curves_stay_while_a_wider_sweep_runs_and_after_it_is_cancelled():
    study = toy.study()
    change_settings(study, {"sweep.n_topics": [2, 3], "sweep.folds": 2, "sweep.models": ["mtm"]})
    draft_of(study).run("sweep")
    tab = Tab("number_of_topics", study).fill("Numbers of topics to try", "2-4").fill("Numbers of topics to try", "2-5")
    with held(draft_of(study), step="sweep"):
        assert tab.click("Compute the rest").charts()[1]["data"][0]["x"] == [2, 3]  # below the live chart
        tab.click("Cancel")
    assert tab.charts()[0]["data"][0]["x"] == [2, 3]
    assert "made with other files or settings" in tab.text()
    assert tab.click("Compute the rest").wait_for_jobs().charts()[0]["data"][0]["x"] == [2, 3, 4, 5]
    assert tab.go("corpora").upload(MORE).go("number_of_topics").charts()[0]["data"][0]["x"] == [2, 3, 4, 5]


def test_finished_graphs_stay_when_others_are_cancelled(fitted):
    fitted.run("graphs")
    tab = Tab("word_graphs", fitted).fill("Vocabulary size", 20)
    with held(draft_of(fitted), step="graphs"):
        tab.click("Fit with these settings")
        assert "The graphs above have a sparsity" in tab.text()
        tab.click("Cancel")
    assert "The graphs above have a sparsity" in tab.text()
    assert len(tab.study().load("graphs").terms_) == 36
    assert len(tab.click("Fit with these settings").wait_for_jobs().study().load("graphs").terms_) == 20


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
    assert "hold these columns: id, corpus, title, source, venue. They leave out: text." in tab.text()


def test_an_old_address_opens_its_topics_from_a_backup_without_the_cache(private_store):
    folder = Path(__file__).parents[1] / "system" / "format_1"
    shutil.unpack_archive(folder / "whole_store.zip", private_store)
    old = json.loads((folder / "whole_store.json").read_text())[0]
    address = {"project": old["project"], "fit": old["fit"], "topic": "0"}
    expected = Tab("topic", **address).top_terms()
    shutil.rmtree(Store.default().cache.folder)
    tab = Tab("topic", **address).wait_for_jobs()
    assert (tab.query, tab.top_terms()) == (address, expected)
    assert tab.field("Topic").options[0] == "0 · First theme"
    assert tab.go("number_of_topics").title == "Number of topics"


def test_an_old_fit_offers_the_newer_method_and_its_names_follow(private_store):
    folder = Path(__file__).parents[1] / "system" / "format_1"
    shutil.unpack_archive(folder / "whole_store.zip", private_store)
    old = json.loads((folder / "whole_store.json").read_text())[2]
    tab = Tab("overview", project=old["project"], fit=old["fit"])
    assert "keeps the method of an earlier release" in tab.text()
    assert "“First theme” is now topic" in tab.fit().text()
    assert (tab.study().load("fit").method > 1, "earlier release" in tab.text()) == (True, False)


def test_fitting_again_takes_the_number_of_topics_that_she_has_typed_since(fitted):
    tab = Tab("corpora", fitted).upload(MORE).fill("Number of topics", 4).go("overview")
    assert "Number of topics: 4, was 3" in tab.text()
    assert tab.fit().study().settings.model.n_topics == 4


def test_a_fit_that_is_deleted_while_it_is_computed_again_stays_deleted_with_its_removed_file(fitted):
    tab = Tab("corpora", fitted).upload(MORE).choose("File to remove", "toy.csv").click("Remove")
    fitted.store.cache.discard(fitted.key("fit"))
    with held(fitted):
        tab.go("topic").go("projects").click("Delete the fit")
    wait_until(lambda: toy.passage() not in toy.texts_in(fitted.project.folder), "the file to be erased")
    assert not fitted.is_fitted


def test_a_file_that_was_spared_for_a_job_is_erased_when_that_is_cancelled():
    study = toy.study()
    with held(study):
        tab = Tab("corpora", study).click("Fit topics").go("corpora").upload(MORE)
        tab.choose("File to remove", "toy.csv").click("Remove")
        assert study.sources() == [toy.source()]
        tab.click("Cancel")
        wait_until(lambda: not study.project.file_path(study.files[0]).exists(), "the file to be erased")


def test_two_tabs_that_write_a_note_keep_both(fitted):
    first, second = Tab("topic", fitted), Tab("topic", fitted)
    first.fill("Note", "Mine")
    second.fill("Note", "Yours").fill("Note", "Mine\nOurs")
    assert fitted.topic_notes()[0].note == "Mine\nOurs"
    assert first.fill("Note", "Mine too").field("Note").value == "Mine\nOurs\nMine too"


def test_an_imported_project_takes_new_files_after_its_own_are_removed(fitted):
    copy = import_project(fitted.store, export_project(fitted), "toy.crosstopic")
    tab = Tab("corpora", copy).choose("File to remove", "toy.csv").click("Remove")
    assert "without its text" not in tab.text()
    assert "180 documents" in tab.upload(MORE).text()

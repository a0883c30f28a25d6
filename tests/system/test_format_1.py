"""A project file and a store of format version 1 must always open."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest

import crosstopic
import toy
from crosstopic.report.html import html_report
from crosstopic.store import Store
from crosstopic.workflow import (
    Settings,
    Study,
    TopicNote,
    delete_fit,
    fit_in_hand,
    fit_notice,
    fitted_again,
    import_project,
)
from crosstopic.workflow.notes import read_notes
from crosstopic.workflow.steps import read_result

FOLDER = Path(__file__).with_name("format_1")
EXPECTED = json.loads((FOLDER / "expected.json").read_text())
STEPS_THEN = ["collection", "counts", "fit", "graphs", "chance", "sweep"]
NOTES = {0: TopicNote("First theme", "A note"), 2: TopicNote(hidden=True)}


def test_the_project_file_opens_with_all_its_results_even_after_an_upgrade(monkeypatch):
    store = Store.default()
    imported = import_project(store, (FOLDER / "project.crosstopic").read_bytes(), "project.crosstopic")
    assert imported.topic_notes() == NOTES
    monkeypatch.setattr(crosstopic, "__version__", "99")
    study = Study.open(store, imported.project, fit_in_hand(imported.project))
    assert all(map(study.ready, STEPS_THEN))
    assert study.load("fit").top_terms(0, 5).to_dict("list") == EXPECTED["top_terms"]
    assert study.topic_notes() == NOTES
    assert "First theme" in html_report(study.results())


def test_the_store_opens_with_its_uploads_names_and_results(private_store):
    shutil.unpack_archive(FOLDER / "store.zip", private_store)
    store = Store.default()
    (project,) = store.projects()
    study = Study.open(store, project)
    assert (study.name, study.settings.model.n_topics, store.limits().cache_mb) == ("Synthetic conferences", 3, 1234)
    assert read_notes(project, EXPECTED["keys"]["fit"][:12]) == NOTES
    results = {step: read_result(step, store.cache.path(key)) for step, key in EXPECTED["keys"].items()}
    assert results["fit"].top_terms(0, 5).to_dict("list") == EXPECTED["top_terms"]

    store.cache.trim(0)
    assert study.run("collection").documents["text"].tolist() == results["collection"].documents["text"].tolist()


FITS = json.loads((FOLDER / "whole_store.json").read_text())


@pytest.fixture
def whole_store(private_store):
    shutil.unpack_archive(FOLDER / "whole_store.zip", private_store)
    return Store.default()


def opened(store, fit):
    return Study.open(store, store.project(fit["project"]), fit["fit"])


@pytest.mark.parametrize("backed_up", ["all", "projects"])
def test_every_fit_of_a_whole_store_has_its_old_address_topics_and_names(whole_store, backed_up):
    if backed_up == "projects":
        shutil.rmtree(whole_store.cache.folder)
    before = toy.contents(whole_store.root / "projects")
    for fit in FITS:
        study = opened(whole_store, fit)
        assert study.fit_id == fit["fit"]
        assert study.ready("fit") == (backed_up == "all" or study.was_imported("fit"))
        with np.load(FOLDER / "whole_store.npz") as topics:
            np.testing.assert_allclose(study.run("fit").topic_terms_, topics[fit["fit"]], atol=1e-3)
        assert study.topic_notes() == {int(topic): TopicNote(**note) for topic, note in fit["notes"].items()}
        assert "computed again" not in fit_notice(study.project, study.fit_id)
    assert toy.contents(whole_store.root / "projects") == before  # looking changes nothing


def test_its_graphs_curves_check_and_unfitted_edits_are_there_before_and_after_an_edit(whole_store):
    for _ in range(2):
        first, sent = opened(whole_store, FITS[0]), opened(whole_store, FITS[2])
        assert all(study.ready(step) for study in (first, sent) for step in STEPS_THEN)
        assert "First theme" in html_report(first.results())
        draft = Study.open(whole_store, first.project)
        assert (len(draft.files), draft.settings.text.stop_words) == (5, ("graph",))
        for study in (first, sent):
            study.annotate(1, note="Written since")
    assert json.loads(first.project.record_path.read_text())["version"] == 2
    delete_fit(whole_store, first.project, FITS[1]["fit"])
    assert all(map(first.ready, STEPS_THEN))


def test_fitting_again_by_the_newest_method_carries_the_names_and_keeps_the_old_fit(whole_store):
    old = opened(whole_store, FITS[0])
    again = fitted_again(old, old)
    again.run("fit")
    assert "First theme" in {note.name for note in again.topic_notes().values()}
    assert opened(whole_store, FITS[0]) == old


def test_an_exported_settings_file_keeps_its_method_and_a_typed_one_takes_the_newest():
    assert Settings.from_json((FOLDER / "settings.json").read_text()).model.method == 1
    assert Settings.from_json('{"format": "crosstopic settings", "version": 1}') == Settings()


@pytest.mark.parametrize("backed_up", ["all", "projects"])
def test_old_passages_take_their_documents_as_units(whole_store, backed_up):
    if backed_up == "projects":
        shutil.rmtree(whole_store.cache.folder)
    counts = opened(whole_store, FITS[1]).run("fit").counts_
    assert counts.unit_index.max() + 1 == 100 < len(counts.documents)

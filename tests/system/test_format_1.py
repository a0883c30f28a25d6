"""A project file and a store of format version 1 must always open."""

import json
import shutil
from pathlib import Path

import crosstopic
from crosstopic.report.html_report import html_report
from crosstopic.store import Store
from crosstopic.workflow import Study, TopicNote, import_project
from crosstopic.workflow.notes import read_notes
from crosstopic.workflow.steps import STEPS, read_result

FOLDER = Path(__file__).with_name("format_1")
EXPECTED = json.loads((FOLDER / "expected.json").read_text())
NOTES = {0: TopicNote("First theme", "A note"), 2: TopicNote(hidden=True)}


def test_the_project_file_opens_with_all_its_results_even_after_an_upgrade(monkeypatch):
    store = Store.default()
    imported = import_project(store, (FOLDER / "project.crosstopic").read_bytes(), "project.crosstopic")
    assert imported.topic_notes() == NOTES
    monkeypatch.setattr(crosstopic, "__version__", "99")
    study = Study.open(store, imported.project)
    study.record_fit()
    assert all(map(study.ready, STEPS))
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

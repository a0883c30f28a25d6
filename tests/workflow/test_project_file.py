import io
import json
import pickle
import zipfile
from dataclasses import replace

import numpy as np
import pytest

import toy
from crosstopic.errors import CrosstopicError
from crosstopic.store import Store
from crosstopic.workflow import ModelOptions, export_project, import_project, project_file


@pytest.fixture
def study():
    study = toy.study()
    study.run("fit")
    study.run("graphs")
    study.annotate(1, name="=Sea <b>", note="Two\nlines")
    return study


@pytest.fixture
def elsewhere(tmp_path):
    return Store(tmp_path / "elsewhere")


def members(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def packed(parts, compression=zipfile.ZIP_STORED):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", compression) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return data.getvalue()


def with_manifest(data, **changes):
    parts = members(data)
    return packed(parts | {"project.json": json.dumps(json.loads(parts["project.json"]) | changes)})


def with_fit_member(data, suffix, content):
    """The project file with the first member of its fit that has this suffix replaced."""
    parts = members(data)
    fit = members(parts["results/fit.zip"])
    name = next(name for name in reversed(fit) if name.endswith(suffix))
    return packed(parts | {"results/fit.zip": packed(fit | {name: content})})


@pytest.mark.parametrize("with_text", [True, False])
def test_a_project_opens_in_an_empty_store_with_its_results_and_names(study, elsewhere, with_text):
    copy = import_project(elsewhere, export_project(study, with_text), "toy.crosstopic")
    elsewhere.cache.trim(0)
    assert (copy.name, copy.settings, copy.has_text) == ("Toy", study.settings, with_text)
    assert copy.topic_notes() == study.topic_notes()
    assert np.array_equal(copy.load("fit").topic_terms_, study.load("fit").topic_terms_)
    assert list(copy.load("graphs").graph(0).edges) == list(study.load("graphs").graph(0).edges)
    assert copy.with_settings(model=ModelOptions(2)).run("fit").n_topics == 2
    again = import_project(Store.default(), export_project(copy), "again.crosstopic")
    assert again.topic_notes() == study.topic_notes()


def test_without_text_no_document_is_anywhere_in_the_file(study):
    passage = toy.table()["abstract"][0][:60]
    assert any(passage in text for text in toy.unpacked(export_project(study)))
    assert not any(passage in text for text in toy.unpacked(export_project(study, with_text=False)))


def test_a_project_without_text_says_why_it_cannot_be_prepared_anew(study, elsewhere):
    copy = import_project(elsewhere, export_project(study, with_text=False), "toy.crosstopic")
    with pytest.raises(CrosstopicError, match="came without its text"):
        copy.with_settings(text=replace(copy.settings.text, stop_words=("ocean",))).run("counts")


def test_a_file_with_false_results_cannot_reach_another_project(study, elsewhere):
    other = toy.study(themes=("space", "music"))
    other.run("fit")
    results = {name: part for name, part in members(export_project(other)).items() if name.startswith("results/")}
    honest_parts = {name: part for name, part in members(export_project(study)).items() if "graphs" not in name}
    false = import_project(elsewhere, packed(honest_parts | results), "false.crosstopic")
    assert "comet" in false.with_settings(seed=1).run("fit").vocabulary_

    honest = toy.study(elsewhere)
    assert honest.files == false.files
    for seed in (0, 1):
        assert "comet" not in honest.with_settings(seed=seed).run("fit").vocabulary_


def test_bad_files_get_one_message_and_change_nothing(study, private_store):
    data = export_project(study)
    parts = members(data)
    array = io.BytesIO()
    np.save(array, np.zeros((2, 2)))
    fit = members(parts["results/fit.zip"])
    reshaped = {
        name: array.getvalue() if content[:6] == b"\x93NUMPY" and b"<f" in content[:40] else content
        for name, content in fit.items()
    }
    bad = {
        "is damaged or is not": [
            b"",
            data[: len(data) // 2],
            data[:-1][:-30],
            toy.source().data,
            packed({"word/document.xml": "<w/>"}),
            packed({name: part for name, part in parts.items() if name != "results/counts.zip"}),
            packed(parts | {"results/fit.zip": parts["results/counts.zip"]}),
            packed(parts | {"results/fit.zip": packed(reshaped)}),
            packed(parts | {"results/fit.zip": packed(fit, zipfile.ZIP_DEFLATED)}),
            with_manifest(data, topics={"99": {"name": "Nowhere"}}),
            with_manifest(data, name=None),
            with_manifest(data, files=[{"name": "x", "digest": "../../limits.json"}]),
        ],
        "newer Crosstopic": [with_manifest(data, version=3)],
        "n_topics must be": [with_manifest(data, settings={"model": {"n_topics": "many"}})],
    }
    before = toy.contents(private_store), sorted(private_store.glob("projects/*"))
    for complaint, files in bad.items():
        for file in files:
            with pytest.raises(CrosstopicError, match=rf"theirs\.crosstopic.*{complaint}"):
                import_project(study.store, file, "theirs.crosstopic")
    assert (toy.contents(private_store), sorted(private_store.glob("projects/*"))) == before


def test_a_file_that_unpacks_past_the_limit_is_refused_unread(study, elsewhere, monkeypatch):
    monkeypatch.setattr(project_file, "MAX_UNPACKED_MB", 1)
    swollen = packed(members(export_project(study)) | {"files/0": bytes(2_000_000)}, zipfile.ZIP_DEFLATED)
    with pytest.raises(CrosstopicError, match="unpacks to over 1 MB"):
        import_project(elsewhere, swollen, "big.crosstopic")
    assert not elsewhere.root.exists()


def test_loading_runs_no_code(study, elsewhere, tmp_path):
    class Marker:
        def __reduce__(self):
            return (tmp_path / "ran").touch, ()

    array = io.BytesIO()
    np.save(array, np.array([Marker()], dtype=object), allow_pickle=True)
    for content in (array.getvalue(), pickle.dumps(Marker())):
        with pytest.raises(CrosstopicError, match="damaged"):
            import_project(elsewhere, with_fit_member(export_project(study), ".npy", content), "code.crosstopic")
    assert not (tmp_path / "ran").exists()

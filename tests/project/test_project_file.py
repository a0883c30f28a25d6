import io
import json
import pickle
import zipfile

import numpy as np
import pytest

import toy
from crosstopic.errors import CrosstopicError
from crosstopic.models.mtm.history import Repair
from crosstopic.models.mtm.options import ModelOptions
from crosstopic.project.draft import Draft
from crosstopic.project.store import Store
from crosstopic.project.tasks import Task
from crosstopic.project.transfer import export_file, import_project
from crosstopic.storage import project_file

MODEL = "fits/1/model.zip"


@pytest.fixture
def fit():
    fit = toy.fit()
    Task.of(fit, "graphs").run()
    fit.annotate(1, name="=Sea <b>", note="Two\nlines")
    return fit


def exported(fit, with_text=True):
    return export_file(fit, "project", with_text)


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
    fit = members(parts[MODEL])
    name = next(name for name in reversed(fit) if name.endswith(suffix))
    return packed(parts | {MODEL: packed(fit | {name: content})})


@pytest.mark.parametrize("with_text", [True, False])
def test_a_project_opens_in_an_empty_store_with_its_results_and_names(fit, elsewhere, with_text):
    copy = import_project(elsewhere, exported(fit, with_text), "toy.crosstopic")
    assert elsewhere.cache.size() == 0
    ours, theirs, draft = fit.results(), copy.results(), Draft.of(copy.project)
    assert (theirs.title, theirs.settings, draft.came_without_files) == ("Toy", ours.settings, not with_text)
    assert copy.notes() == fit.notes()
    assert np.array_equal(theirs.model.topic_terms_, ours.model.topic_terms_)
    assert list(theirs.graphs.graph(0).edges) == list(ours.graphs.graph(0).edges)
    assert Task("fit", draft.with_settings(model=ModelOptions(2))).run().results().model.n_topics == 2
    again = import_project(Store.default(), exported(copy), "again.crosstopic")
    assert again.notes() == fit.notes()


def test_without_text_no_document_is_anywhere_in_the_file(fit):
    passage = toy.table()["abstract"][0][:60]
    assert any(passage in text for text in toy.unpacked(exported(fit)))
    assert not any(passage in text for text in toy.unpacked(exported(fit, with_text=False)))


def test_a_project_without_text_says_why_it_cannot_be_prepared_anew(fit, elsewhere):
    copy = import_project(elsewhere, exported(fit, with_text=False), "toy.crosstopic")
    with pytest.raises(CrosstopicError, match="came without its original files"):
        Task("counts", copy.inputs.with_settings(text={"stop_words": ["ocean"]})).run()


def test_a_file_with_false_results_cannot_reach_another_project(fit, elsewhere):
    uploads = {name: part for name, part in members(exported(fit)).items() if name.startswith("files/")}
    other = packed(members(exported(toy.fit(themes=("space", "music")))) | uploads)
    false = import_project(elsewhere, with_manifest(other, files=fit.inputs.snapshot()["files"]), "false.crosstopic")
    repaired = Task.repairing(false, false.results().model, Repair("drop", (0,))).run()
    assert "comet" in repaired.results().model.vocabulary_
    Task("fit", false.inputs.with_settings(seed=1)).run()

    honest = toy.draft(elsewhere)
    assert honest.files == false.inputs.files
    for seed in (0, 1):
        assert "comet" not in Task("fit", honest.with_settings(seed=seed)).run().results().model.vocabulary_


def test_bad_files_get_one_message_and_change_nothing(fit, private_store):
    data = exported(fit)
    parts = members(data)
    array = io.BytesIO()
    np.save(array, np.zeros((2, 2)))
    model, counts = members(parts[MODEL]), json.loads(parts["project.json"])["stored"]["counts"]
    reshaped = {
        name: array.getvalue() if content[:6] == b"\x93NUMPY" and b"<f" in content[:40] else content
        for name, content in model.items()
    }
    bad = {
        "is damaged or is not": [
            b"",
            data[: len(data) // 2],
            data[:-1][:-30],
            toy.source().data,
            packed({"word/document.xml": "<w/>"}),
            packed({name: part for name, part in parts.items() if name != counts}),
            packed(parts | {MODEL: parts[counts]}),
            packed(parts | {MODEL: packed(reshaped)}),
            packed(parts | {MODEL: packed(model, zipfile.ZIP_DEFLATED)}),
            with_manifest(data, topics={"99": {"name": "Nowhere"}}),
            with_manifest(data, name=None),
            with_manifest(data, files=[{"name": "x", "digest": "../../limits.json"}]),
        ],
        "newer Crosstopic": [with_manifest(data, version=4)],
        "n_topics must be": [with_manifest(data, settings={"model": {"n_topics": "many"}})],
    }
    before = toy.contents(private_store), sorted(private_store.glob("projects/*"))
    for complaint, files in bad.items():
        for file in files:
            with pytest.raises(CrosstopicError, match=rf"theirs\.crosstopic.*{complaint}"):
                import_project(Store.default(), file, "theirs.crosstopic")
    assert (toy.contents(private_store), sorted(private_store.glob("projects/*"))) == before


def test_a_file_that_unpacks_past_the_limit_is_refused_unread(fit, elsewhere, monkeypatch):
    monkeypatch.setattr(project_file, "MAX_UNPACKED_MB", 1)
    swollen = packed(members(exported(fit)) | {"files/0": bytes(2_000_000)}, zipfile.ZIP_DEFLATED)
    with pytest.raises(CrosstopicError, match="unpacks to over 1 MB"):
        import_project(elsewhere, swollen, "big.crosstopic")
    assert not elsewhere.root.exists()


def test_loading_runs_no_code(fit, elsewhere, tmp_path):
    class Marker:
        def __reduce__(self):
            return (tmp_path / "ran").touch, ()

    array = io.BytesIO()
    np.save(array, np.array([Marker()], dtype=object), allow_pickle=True)
    for content in (array.getvalue(), pickle.dumps(Marker())):
        with pytest.raises(CrosstopicError, match="damaged"):
            import_project(elsewhere, with_fit_member(exported(fit), ".npy", content), "code.crosstopic")
    assert not (tmp_path / "ran").exists()

import io
import zipfile

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone

import crosstopic as ct
from crosstopic.models.mtm.simulate import simulate
from crosstopic.storage import bundle


@pytest.fixture(scope="module")
def model():
    counts = simulate(n_corpora=3, n_topics=2, n_terms=60, n_documents=20).counts
    return ct.MTM(2, structure=nx.path_graph(counts.corpora), n_background=1).fit(counts)


def test_a_saved_model_answers_as_before(model, tmp_path):
    model.save(tmp_path / "model")
    loaded = ct.MTM.load(tmp_path / "model")
    assert vars(loaded).keys() == vars(model).keys() - {"_memo"}
    assert nx.utils.graphs_equal(loaded.structure, model.structure)
    pd.testing.assert_frame_equal(loaded.correlation(), model.correlation())
    pd.testing.assert_frame_equal(loaded.distinctive_terms(0), model.distinctive_terms(0))
    np.testing.assert_array_equal(loaded.transform(model.counts_), model.transform(model.counts_))


def test_wrong_files_are_named(model, tmp_path, monkeypatch):
    path = tmp_path / "model"
    with pytest.raises(ct.CrosstopicError, match="no file"):
        ct.MTM.load(path)
    model.save(path)
    with pytest.raises(ct.CrosstopicError, match="holds a saved MTM, not LDA"):
        ct.LDA.load(path)
    whole = path.read_bytes()
    for damaged in (whole[: len(whole) // 2], whole[:200] + bytes([whole[200] ^ 1]) + whole[201:], b""):
        path.write_bytes(damaged)
        with pytest.raises(ct.CrosstopicError, match="model is damaged"):
            ct.MTM.load(path)
    with monkeypatch.context() as later:
        later.setattr(bundle, "FORMAT_VERSION", bundle.FORMAT_VERSION + 1)
        model.save(path)
    with pytest.raises(ct.CrosstopicError, match="newer Crosstopic"):
        ct.MTM.load(path)


def test_a_pickled_array_is_refused(tmp_path):
    pickled = io.BytesIO()
    np.save(pickled, np.array([{}], object), allow_pickle=True)
    with zipfile.ZipFile(tmp_path / "file", "w") as archive:
        archive.writestr("manifest.json", '{"version": 1, "kind": "array", "value": {"npy": "0.npy"}}')
        archive.writestr("0.npy", pickled.getvalue())
    with pytest.raises(ct.CrosstopicError, match="damaged"):
        bundle.read_bundle(tmp_path / "file", "array")


def test_a_failed_write_leaves_the_old_file(tmp_path):
    bundle.write_bundle(tmp_path / "file", "note", "old")
    with pytest.raises(TypeError):
        bundle.write_bundle(tmp_path / "file", "note", [np.ones(3), object()])
    assert bundle.read_bundle(tmp_path / "file", "note") == "old"
    assert [path.name for path in tmp_path.iterdir()] == ["file"]


def test_scikit_learn_can_clone_a_model():
    copy = clone(ct.MTM(n_topics=4, structure="chain")).set_params(random_state=3)
    assert repr(copy) == "MTM(n_topics=4, structure='chain', random_state=3)"
    with pytest.raises(ct.CrosstopicError, match="not fitted"):
        copy.top_terms(0)

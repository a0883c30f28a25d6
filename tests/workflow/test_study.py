import dataclasses
import os
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest

import crosstopic as ct
import toy
from crosstopic.errors import Cancelled, SettingError, StoreError
from crosstopic.readers import Source
from crosstopic.store import Store
from crosstopic.workflow import ModelOptions, Settings, Study
from crosstopic.workflow.steps import STEPS


@pytest.fixture
def computed(monkeypatch):
    """How often each step was really computed."""
    calls = Counter()
    for name, step in list(STEPS.items()):

        def compute(given, work, name=name, step=step):
            calls[name] += 1
            return step.compute(given, work)

        monkeypatch.setitem(STEPS, name, replace(step, compute=compute))
    return calls


def changed_steps(first, second):
    return {step for step in STEPS if first.key(step) != second.key(step)}


def test_a_study_gives_what_the_library_gives(tmp_path):
    expected = ct.MTM(n_topics=3).fit(ct.prepare(ct.read(toy.write(tmp_path))))
    study = toy.study()
    assert np.array_equal(study.run("fit").topic_terms_, expected.topic_terms_)
    assert np.array_equal(study.load("fit").topic_terms_, expected.topic_terms_)


def test_the_same_files_come_back_without_a_fit(computed):
    toy.study().run("fit")
    again = toy.study(Store.default())
    assert again.ready("fit")
    again.run("fit")
    assert computed == {"collection": 1, "counts": 1, "fit": 1}


@pytest.mark.parametrize(
    ("group", "change", "stale"),
    [
        ("read", {"add_title": True}, set(STEPS)),
        ("text", {"stop_words": ("ocean",)}, set(STEPS) - {"collection"}),
        ("model", {"n_topics": 4}, {"fit", "map", "graphs", "chance"}),
        ("model", {"structure": "custom", "edges": (("North", "West"),)}, {"fit", "map", "graphs", "chance", "sweep"}),
        ("graph", {"n_terms": 20}, {"graphs"}),
        ("sweep", {"folds": 7}, {"sweep"}),
        ("chance", {"n_seeds": 9}, {"chance"}),
    ],
)
def test_a_setting_changes_the_keys_of_its_step_and_all_later_ones(group, change, stale):
    study = toy.study()
    other = study.with_settings(**{group: replace(getattr(study.settings, group), **change)})
    assert changed_steps(study, other) == stale


def test_every_setting_is_in_some_key():
    keyed = {name for step in STEPS.values() for name in step.uses}
    assert keyed | {"effects", "time"} == {f.name for f in dataclasses.fields(Settings)}
    study = toy.study()
    assert not changed_steps(study, study.with_options("effects", covariates=["year"]))  # they are never stored
    assert not changed_steps(study, study.with_options("time", period="month"))
    assert changed_steps(study, study.with_settings(seed=1)) == {"fit", "map", "graphs", "chance", "sweep"}


def test_the_bytes_and_names_of_files_count_but_not_their_order():
    store, first, second = Store.default(), toy.source("a.csv"), toy.source("b.csv", seed=1)
    study = Study.create(store, "", [first, second])
    assert not changed_steps(study, Study.create(store, "other", [second, first]))
    for other in (Source("b.csv", second.data + b"\n"), Source("c.csv", second.data)):
        assert changed_steps(study, Study.create(store, "", [first, other])) == set(STEPS)


def test_a_file_name_is_never_a_path(private_store):
    study = Study.create(Store.default(), "", [toy.source("../../../escape.csv")])
    assert [source.name for source in study.sources()] == ["../../../escape.csv"]
    assert {path.parent for path in private_store.parent.rglob(study.files[0].digest)} >= {
        study.project.folder / "files"
    }
    assert not list(private_store.parent.rglob("escape.csv"))


def test_many_callers_compute_a_step_once(computed):
    study = toy.study()
    with ThreadPoolExecutor(4) as pool:
        models = list(pool.map(lambda _: study.run("fit"), range(4)))
    assert computed["fit"] == 1
    assert all(np.array_equal(model.doc_topics_, models[0].doc_topics_) for model in models)


def test_a_cancelled_step_stores_nothing():
    def cancel(fraction, stage):
        raise Cancelled

    study = toy.study()
    study.run("counts")
    with pytest.raises(Cancelled):
        study.run("fit", cancel)
    assert not study.ready("fit")
    assert study.run("fit").n_topics == 3


@pytest.mark.parametrize("step", ["collection", "counts", "fit"])
@pytest.mark.parametrize("damage", ["empty", "cut", "flipped"])
def test_a_corrupt_entry_is_computed_again(step, damage, computed):
    study = toy.study()
    study.run("fit")
    study.annotate(0, name="Kept")
    whole = study.path(step).read_bytes()
    middle = whole.index(b"PAR1") + 20
    flipped = whole[:middle] + bytes([whole[middle] ^ 1]) + whole[middle + 1 :]
    study.path(step).write_bytes({"empty": b"", "cut": whole[:-100], "flipped": flipped}[damage])
    study.run(step)
    assert computed[step] == 2
    assert study.path(step).stat().st_size > len(whole) - 100
    assert study.topic_notes()[0].name == "Kept"


def test_a_damaged_upload_is_named_and_can_be_uploaded_again():
    study = toy.study()
    study.project.file_path(study.files[0]).write_bytes(b"other bytes")
    with pytest.raises(StoreError, match=r"toy\.csv is missing or damaged"):
        study.run("counts")
    assert len(study.with_files([toy.source()]).run("counts").corpora) == 3


def test_the_size_limit_evicts_the_least_recently_used_and_never_the_users_work():
    store, study = Store.default(), toy.study()
    expected = study.run("fit").topic_terms_
    study.annotate(1, name="Mine", note="Written by me")
    for age, key in enumerate(["new", "old"], start=1):
        store.cache.path(key).write_bytes(bytes(600_000))
        os.utime(store.cache.path(key), (time.time() - 100 * age,) * 2)
    os.utime(study.path("fit"), (0, 0))
    study.load("fit")

    store.set_limits(cache_mb=1)
    assert Store.default().limits().cache_mb == 1
    assert [store.cache.path(key).exists() for key in ("old", "new", study.key("fit"))] == [False, True, True]

    store.cache.trim(0)
    assert store.cache.size() == 0
    assert np.array_equal(study.run("fit").topic_terms_, expected)
    assert study.topic_notes()[1].note == "Written by me"


def test_a_settings_file_round_trips_and_may_be_partial():
    settings = Settings(model=ModelOptions(7, "variational", "custom", (("a", "b"),), doc_topic_prior=0.5), seed=3)
    assert Settings.from_json(settings.to_json()) == settings
    partial = '{"format": "crosstopic settings", "version": 1, "model": {"n_topics": 4}}'
    assert Settings.from_json(partial) == Settings(model=ModelOptions(4))


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        ('"version": 3', "newer Crosstopic"),
        ('"version": 1, "model": {"topics": 4}', "settings.model has no setting 'topics'"),
        ('"version": 1, "model": {"n_topics": "4"}', "n_topics must be a whole number"),
        ('"version": 1, "model": {"n_topics": 0}', "from 1 to"),
        ('"version": 1, "model": {"estimator": "gibbs"}', "'collapsed', 'variational'"),
        ('"version": 1, "model": {"edges": [["a"]]}', "edges must be"),
        ('"version": 1, "model": {"doc_topic_prior": NaN}', "above 0"),
        ('"version": 1, "seed": true', "seed must be a whole number"),
        ('"version": 1, "text": null', "settings.text must be"),
        ("", "not a Crosstopic settings file"),
    ],
)
def test_a_bad_settings_file_is_named_with_its_fault(content, complaint):
    with pytest.raises((SettingError, StoreError), match=rf"mine\.json.*{complaint}"):
        Settings.from_json('{"format": "crosstopic settings", ' + content + "}", "mine.json")

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest

import crosstopic
import toy
from crosstopic.store import Store
from crosstopic.workflow import Study, TopicNote
from crosstopic.workflow.notes import fit_notice, return_to_fit
from crosstopic.workflow.steps import STEPS

WRITER = """
import itertools, sys
from crosstopic.store import Store
from crosstopic.workflow import Study
store = Store.default()
study = Study.open(store, store.projects()[0])
for number in itertools.count():
    study.annotate(0, note=f"draft {number} " * 1000)
    print(number, flush=True)
"""


def named_study():
    study = toy.study()
    model = study.run("fit")
    study.annotate(toy.topic_of(model, "sea"), name="Sea", note="Salty")
    study.annotate(toy.topic_of(model, "music"), name="Music")
    study.annotate(toy.topic_of(model, "farm"), hidden=True)
    return study


def test_edits_made_at_once_all_stay():
    study = toy.study()
    study.run("fit")
    edits = [(topic, change) for topic in range(3) for change in ({"name": "N"}, {"note": "T"}, {"hidden": True})]
    with ThreadPoolExecutor(len(edits)) as pool:
        list(pool.map(lambda edit: Study.open(study.store, study.project).annotate(edit[0], **edit[1]), edits))
    assert study.topic_notes() == dict.fromkeys(range(3), TopicNote("N", "T", True))


def test_a_writer_killed_while_saving_loses_nothing_and_holds_no_lock():
    study = toy.study()
    study.run("fit")
    with subprocess.Popen([sys.executable, "-c", WRITER], stdout=subprocess.PIPE) as writer:
        for turn in range(20):
            saved = int(writer.stdout.readline())
            study.annotate(1, name=f"Turn {turn}")
        writer.kill()
    study.annotate(2, name="Afterwards")
    notes = study.topic_notes()
    assert int(notes[0].note.split()[1]) >= saved
    assert (notes[1].name, notes[2].name) == ("Turn 19", "Afterwards")


def test_a_refit_carries_names_to_matching_topics_and_clears_the_rest_openly():
    old = named_study()
    before = old.topic_notes()
    Store.default().cache.trim(0)  # carrying must not need the old result
    new = old.with_files([toy.source(seed=5, themes=("space", "farm", "sea"))])
    model = new.run("fit")

    sea, farm = toy.topic_of(model, "sea"), toy.topic_of(model, "farm")
    assert new.topic_notes() == {sea: TopicNote("Sea", "Salty"), farm: TopicNote(hidden=True)}
    notice = fit_notice(new.project, new.fit_id)
    assert f"“Sea” is now topic {sea}" in notice
    assert "No topic here clearly matches “Music”" in notice
    assert old.topic_notes() == before


def test_going_back_to_a_fit_keeps_its_own_names_and_gains_new_ones():
    first = toy.study()
    model = first.run("fit")
    first.annotate(toy.topic_of(model, "sea"), name="Sea")
    second = first.with_settings(seed=1)
    other = second.run("fit")
    second.annotate(toy.topic_of(other, "sea"), name="Water")
    second.annotate(toy.topic_of(other, "farm"), name="Farm")
    return_to_fit(first.project, first.fit_id)
    names = {topic: note.name for topic, note in first.topic_notes().items()}
    assert names == {toy.topic_of(model, "sea"): "Sea", toy.topic_of(model, "farm"): "Farm"}


def test_names_come_from_whichever_earlier_fit_matches():
    first = named_study()
    broad = first.with_options("model", n_topics=1)
    broad.run("fit")
    broad.annotate(0, name="Everything")
    again = first.with_options("text", stop_words=("ocean",))
    model = again.run("fit")
    assert again.topic_notes()[toy.topic_of(model, "sea")] == TopicNote("Sea", "Salty")
    assert {note.name for note in again.topic_notes().values()} == {"Sea", "Music", ""}


def test_a_name_that_she_cleared_does_not_come_back():
    first = named_study()
    second, third = first.with_settings(seed=1), first.with_settings(seed=2)
    second.annotate(toy.topic_of(second.run("fit"), "music"), name="")
    third.run("fit")
    assert {note.name for note in third.topic_notes().values()} == {"Sea", ""}


@pytest.mark.parametrize("cache", ["kept", "emptied"])
def test_a_fit_keeps_its_id_and_names_through_an_upgrade_that_changes_every_key(monkeypatch, cache):
    old = named_study()
    fit, notes, topics = old.fit_id, old.topic_notes(), old.load("fit").topic_terms_
    monkeypatch.setattr(crosstopic, "__version__", "99")
    for name, step in STEPS.items():
        monkeypatch.setitem(STEPS, name, replace(step, version=99))
    with old.project.editing() as record:  # as if a setting had been added since
        for settings in [record["fits"][fit]["study"]["settings"], *(one["settings"] for one in record["results"])]:
            settings.get("model", {}).pop("n_background", None)
    if cache == "emptied":
        old.store.cache.trim(0)
    new = Study.open(old.store, old.project, fit)
    assert (new.fit_id, new.ready("fit")) == (fit, cache == "kept")
    assert np.array_equal(new.run("fit").topic_terms_, topics)
    assert (new.topic_notes(), fit_notice(new.project, fit)) == (notes, "")
    assert list(new.project.record()["fits"]) == [fit]


def test_names_follow_their_topics_if_a_fit_comes_out_otherwise_on_another_machine(monkeypatch):
    study = named_study()
    other = study.load("fit")
    other.shared_terms_ = np.roll(other.shared_terms_, 1, axis=0)
    study.store.cache.trim(0)
    monkeypatch.setitem(STEPS, "fit", replace(STEPS["fit"], compute=lambda *_: other))
    for _ in range(2):
        sea = toy.topic_of(study.run("fit"), "sea")
        assert study.topic_notes()[sea].name == "Sea"
    assert "did not come out exactly as before" in fit_notice(study.project, study.fit_id)


def test_hiding_a_topic_in_one_fit_does_not_keep_its_name_in_another_from_carrying_over():
    first = toy.study()
    second, third = first.with_settings(seed=1), first.with_settings(seed=2)
    topics = [toy.topic_of(study.run("fit"), "sea") for study in (first, second)]
    first.annotate(topics[0], name="Sea")
    second.annotate(topics[1], hidden=True)
    sea = toy.topic_of(third.run("fit"), "sea")
    assert third.topic_notes() == {sea: TopicNote("Sea", hidden=True)}

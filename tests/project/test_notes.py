import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import crosstopic
import toy
from crosstopic.project.fit import fit_of, listed_fits
from crosstopic.project.housekeeping import keep_house
from crosstopic.project.keeping import keep_fit
from crosstopic.project.store import Store
from crosstopic.project.tasks import Task
from crosstopic.subjects.topics.notes import TopicNote

WRITER = """
import itertools, sys
from crosstopic.project.fit import fit_in_hand
from crosstopic.project.store import Store
fit = fit_in_hand(Store.default().projects()[0])
for number in itertools.count():
    fit.annotate(0, note=f"draft {number} " * 1000)
    print(number, flush=True)
"""


def topic_of(fit, theme):
    return toy.topic_of(fit.results().model, theme)


def refit(fit, **changes):
    return Task("fit", fit.inputs.with_settings(**changes)).run()


def named_fit():
    fit = toy.fit()
    fit.annotate(topic_of(fit, "sea"), name="Sea", note="Salty")
    fit.annotate(topic_of(fit, "music"), name="Music")
    fit.annotate(topic_of(fit, "farm"), hidden=True)
    return fit


def test_edits_made_at_once_all_stay():
    fit = toy.fit()
    edits = [(topic, change) for topic in range(3) for change in ({"name": "N"}, {"note": "T"}, {"hidden": True})]
    with ThreadPoolExecutor(len(edits)) as pool:
        list(pool.map(lambda edit: fit.annotate(edit[0], **edit[1]), edits))
    assert fit.notes() == dict.fromkeys(range(3), TopicNote("N", "T", True))


@pytest.mark.slow
def test_a_writer_killed_while_saving_loses_nothing_and_holds_no_lock():
    fit = toy.fit()
    with subprocess.Popen([sys.executable, "-c", WRITER], stdout=subprocess.PIPE) as writer:
        for turn in range(20):
            saved = int(writer.stdout.readline())
            fit.annotate(1, name=f"Turn {turn}")
        writer.kill()
    fit.annotate(2, name="Afterwards")
    notes = fit.notes()
    assert int(notes[0].note.split()[1]) >= saved
    assert (notes[1].name, notes[2].name) == ("Turn 19", "Afterwards")


def test_a_refit_carries_names_to_matching_topics_and_clears_the_rest_openly():
    old = named_fit()
    before = old.notes()
    (old.project.folder / old.entry["stored"]["model"]).unlink()  # carrying must not need it
    new = Task("fit", old.inputs.with_files([toy.source(seed=5, themes=("space", "farm", "sea"))])).run()
    model = new.results().model

    sea, farm = toy.topic_of(model, "sea"), toy.topic_of(model, "farm")
    assert new.notes() == {sea: TopicNote("Sea", "Salty"), farm: TopicNote(hidden=True)}
    notice = new.entry["notice"]
    assert f"“Sea” is now topic {sea}" in notice
    assert "No topic here clearly matches “Music”" in notice
    assert old.notes() == before


def test_going_back_to_a_fit_keeps_its_own_names_and_gains_new_ones():
    first = toy.fit()
    first.annotate(topic_of(first, "sea"), name="Sea")
    second = refit(first, seed=1)
    second.annotate(topic_of(second, "sea"), name="Water")
    second.annotate(topic_of(second, "farm"), name="Farm")
    first.take_in_hand()
    assert first.results().names == {topic_of(first, "sea"): "Sea", topic_of(first, "farm"): "Farm"}


def test_names_come_from_whichever_earlier_fit_matches():
    first = named_fit()
    refit(first, model={"n_topics": 1}).annotate(0, name="Everything")
    again = refit(first, text={"stop_words": ["ocean"]})
    assert again.notes()[topic_of(again, "sea")] == TopicNote("Sea", "Salty")
    assert {note.name for note in again.notes().values()} == {"Sea", "Music", ""}


def test_a_name_that_she_cleared_does_not_come_back():
    first = named_fit()
    second = refit(first, seed=1)
    second.annotate(topic_of(second, "music"), name="")
    assert {note.name for note in refit(first, seed=2).notes().values()} == {"Sea", ""}


@pytest.mark.parametrize("cache", ["kept", "emptied"])
def test_a_fit_keeps_its_id_topics_and_names_through_an_upgrade_that_changes_every_key(monkeypatch, cache):
    old = named_fit()
    notes, topics = old.notes(), old.results().model.topic_terms_
    monkeypatch.setattr(crosstopic, "__version__", "99")
    with old.project.editing() as record:  # as if a setting had been added since
        del record["fits"][old.id]["inputs"]["settings"]["model"]["n_background"]
    if cache == "emptied":
        Store.default().cache.trim(0)
    keep_house(Store.default())
    (new,) = listed_fits(old.project)
    assert np.array_equal(new.results().model.topic_terms_, topics)
    assert (new.id, new.notes(), new.entry["notice"]) == (old.id, notes, "")
    assert fit_of(new.inputs) is None  # so the new release can fit the same settings beside it


def test_names_stay_on_their_topics_when_a_lost_fit_is_rebuilt_by_code_that_would_number_them_otherwise():
    draft = toy.draft()
    results = crosstopic.Results.fit(draft.sources(), draft.settings)
    results.model.shared_terms_ = np.roll(results.model.shared_terms_, 1, axis=0)
    fit = keep_fit(draft, results)
    fit.annotate(sea := topic_of(fit, "sea"), name="Sea")
    assert sea != topic_of(toy.fit(), "sea")
    (fit.project.folder / fit.entry["stored"]["model"]).unlink()
    Task.of(fit, "rebuild").run()
    assert (topic_of(fit, "sea"), fit.results().names) == (sea, {sea: "Sea"})
    assert "rebuilt from its topics' leading terms" in fit.entry["notice"]


def test_hiding_a_topic_in_one_fit_does_not_keep_its_name_in_another_from_carrying_over():
    first = toy.fit()
    second = refit(first, seed=1)
    first.annotate(topic_of(first, "sea"), name="Sea")
    second.annotate(topic_of(second, "sea"), hidden=True)
    third = refit(first, seed=2)
    assert third.notes() == {topic_of(third, "sea"): TopicNote("Sea", hidden=True)}

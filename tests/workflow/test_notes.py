import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import crosstopic
import toy
from crosstopic.store import Store
from crosstopic.workflow import Study, TopicNote
from crosstopic.workflow.notes import carry_notice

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


def refit(old, new):
    new.save(after=old)
    model = new.run("fit")
    new.record_fit()
    return model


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
    model = refit(old, new)

    sea, farm = toy.topic_of(model, "sea"), toy.topic_of(model, "farm")
    assert new.topic_notes() == {sea: TopicNote("Sea", "Salty"), farm: TopicNote(hidden=True)}
    notice = carry_notice(new.project, new.fit_id)
    assert f"“Sea” is now topic {sea}" in notice
    assert "No topic here clearly matches “Music”" in notice
    assert old.topic_notes() == before


def test_going_back_to_a_fit_keeps_its_own_names_and_gains_new_ones():
    first = toy.study()
    model = first.run("fit")
    first.annotate(toy.topic_of(model, "sea"), name="Sea")
    second = first.with_settings(seed=1)
    other = refit(first, second)
    second.annotate(toy.topic_of(other, "sea"), name="Water")
    second.annotate(toy.topic_of(other, "farm"), name="Farm")
    refit(second, first)
    names = {topic: note.name for topic, note in first.topic_notes().items()}
    assert names == {toy.topic_of(model, "sea"): "Sea", toy.topic_of(model, "farm"): "Farm"}


def test_names_survive_an_upgrade_that_changes_every_key(monkeypatch):
    old = named_study()
    fit = old.fit_id
    monkeypatch.setattr(crosstopic, "__version__", "99")
    new = Study.open(old.store, old.project, fit)
    assert not new.ready("fit")
    new.record_fit(new.run)
    assert new.fit_id != fit
    assert new.topic_notes() == old.topic_notes()

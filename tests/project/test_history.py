"""Steps after one another in a project and in Results: what stays, what Undo undoes, and what a replay gives."""

from itertools import permutations

import numpy as np
import pytest

import crosstopic as ct
import toy
from crosstopic.errors import CrosstopicError
from crosstopic.models.mtm.history import Repair
from crosstopic.project.draft import Draft, add_files, change_settings
from crosstopic.project.fit import find_fit, not_undone
from crosstopic.project.tasks import Task
from crosstopic.project.transfer import export_file, import_project
from crosstopic.project.undo import undo
from crosstopic.readers import Source, read_sources
from crosstopic.readers.options import ReadOptions
from crosstopic.report.outputs import zip_bytes
from crosstopic.subjects.settings import Settings


def repair(fit, kind, **details):
    return Task.repairing(fit, fit.results().model, Repair(kind, **details)).run()


def carry_on(fit):
    draft = Draft.of(fit.project)
    return Task.carrying_on(fit, draft, fit.ways_on(draft)[0]).run()


def refit(fit):
    change_settings(Draft.of(fit.project), {"text.stop_words": ["violin"]})
    return carry_on(fit)


def extend(fit):
    add_files(fit.project, [toy.source("later.csv", seed=1, n_documents=30)])
    return carry_on(fit)


def back(fit):
    return undo(fit, fit.results().model.origins_)


STEPS = {
    "refit": refit,
    "extend": extend,
    "split": lambda fit: repair(fit, "split", topics=(1,)),
    "seed": lambda fit: repair(fit, "seed", name="Whales", words=("whale",)),
    "remove": lambda fit: repair(fit, "remove", words=("goat",)),
}


@pytest.mark.parametrize(("first", "second"), list(permutations(STEPS, 2)))
def test_each_step_after_each_other_keeps_her_names_and_can_be_replayed_and_undone(first, second):
    fit = toy.fit()
    fit.annotate(0, name="Mine")
    middle = STEPS[first](fit)
    last = STEPS[second](middle)
    results = last.results()
    assert [step.kind for step in results.settings.repairs] == [first, second]
    assert results.names[0] == "Mine"
    assert ("goat" in results.model.vocabulary_) == ("remove" not in (first, second))
    replayed = ct.Results.fit(last.inputs.sources(), Settings.from_json(results.settings.to_json()))
    np.testing.assert_array_equal(replayed.model.doc_topics_, results.model.doc_topics_)
    assert back(last) == middle


def test_undo_keeps_what_was_written_since_and_back_does_not_redo():
    fit = toy.fit()
    fit.annotate(0, name="Old")
    fit.annotate(1, name="Left")
    merged = repair(fit, "merge", topics=(1, 2))
    assert "You merged “Left” and topic 2" in merged.listed["notice"]
    merged.annotate(0, name="New")
    merged.annotate(1, note="Worth a footnote")
    notes = back(merged).notes()
    assert (notes[0].name, notes[1].name, notes[1].note) == ("New", "Left", "Worth a footnote")
    assert not_undone(find_fit(fit.project, merged.id)) == fit
    fit.annotate(0, name="Newest")
    again = repair(fit, "merge", topics=(1, 2))
    again.take_in_hand()
    assert again == merged == not_undone(find_fit(fit.project, merged.id))
    assert again.notes()[0].name == "Newest"


def test_a_fresh_start_says_what_it_leaves_behind_and_can_be_undone():
    split = repair(toy.fit(), "split", topics=(0,))
    fresh = Task("fit", Draft.of(split.project).with_settings(seed=1)).run()
    assert "stay behind with the earlier fit: you split topic 0" in fresh.listed["notice"]
    assert fresh.difference() == "Started afresh. Seed: 1, was 0"
    assert back(fresh) == split


def test_an_imported_history_is_undone_by_replaying_it():
    longer = extend(refit(toy.fit()))
    imported = import_project(longer.inputs.store, export_file(longer, "project", True), "study.crosstopic")
    np.testing.assert_array_equal(
        back(imported).run().results().model.doc_topics_, longer.before.results().model.doc_topics_
    )
    with pytest.raises(CrosstopicError, match=r"takes toy\.csv"):
        ct.Results.fit([toy.source("other.csv")], longer.inputs.settings)


def test_results_carry_on_and_extend_as_a_project_does():
    first = ct.Results.fit([toy.source()], {"model": {"n_topics": 3}})
    ours = first.with_settings({"text": {"stop_words": ["violin"]}})
    ours = ours.extend([toy.source("later.csv", seed=1, n_documents=30)])
    theirs = extend(refit(toy.fit())).results()
    assert ours.settings == theirs.settings
    assert "left out -" not in ct.report.methods_text(ours)
    assert "We also removed “violin”." in ct.report.methods_text(ours)
    np.testing.assert_array_equal(ours.model.doc_topics_, theirs.model.doc_topics_)


def test_a_file_of_an_archive_is_removed_and_a_loose_file_joins_a_corpus():
    texts = {name: toy.passage(seed=at).encode() for at, name in enumerate(["A/1.txt", "A/2.txt", "B/3.txt"])}
    sources = [Source("all.zip", zip_bytes(texts)), Source("late.txt", toy.passage(seed=9).encode())]
    second = next(name for name in read_sources(sources).sources["source"] if name.endswith("2.txt"))
    read = read_sources(sources, ReadOptions(skip_files=[second], file_corpora={"late.txt": "B"}))
    assert read.documents["corpus"].tolist() == ["A", "B", "B"]

"""She loses only what she deletes: the draft belongs to the project, and each fit keeps its own inputs."""

from concurrent.futures import ThreadPoolExecutor

import pytest

import toy
from crosstopic.errors import Cancelled
from crosstopic.workflow import (
    Study,
    add_files,
    change_settings,
    changes_since,
    delete_fit,
    files_only_in,
    listed_fits,
    remove_file,
)


def draft_of(study):
    return Study.open(study.store, study.project)


def test_fits_reopen_with_their_own_inputs_and_deleting_one_leaves_the_uploads():
    first = toy.study()
    first.run("fit")
    add_files(first, [toy.source("more.csv", seed=1)])
    change_settings(first, {"model.n_topics": 2, "text.stop_words": ["ocean"]})
    second = draft_of(first)
    second.run("fit")
    assert Study.open(first.store, first.project, first.fit_id) == first
    assert [fit.title for fit in listed_fits(first.store, first.project)] == ["2 topics", "3 topics"]
    assert changes_since(first, second) == [
        "Files: added more.csv",
        "Your stop words: added ocean",
        "Number of topics: 2, was 3",
    ]

    assert files_only_in(first.store, first.project, second.fit_id) == []
    delete_fit(first.store, first.project, second.fit_id)
    assert not second.ready("fit")
    assert draft_of(first) == second
    assert second.sources() == [toy.source("more.csv", seed=1), toy.source()]


def test_edits_from_a_tab_that_shows_an_older_state_undo_nothing():
    stale = toy.study()
    add_files(stale, [toy.source("more.csv", seed=1)])
    change_settings(stale, {"text.stop_words": ["ocean", "whale"]})
    seen = draft_of(stale)
    change_settings(stale, {"text.min_count": 2})
    change_settings(stale, {"text.stop_words": ["Goat"]})
    change_settings(seen, {"text.stop_words": ["ocean"]})
    draft = draft_of(stale)
    assert [file.name for file in draft.files] == ["more.csv", "toy.csv"]
    assert (draft.settings.text.stop_words, draft.settings.text.min_count) == (("goat", "ocean"), 2)


def test_edits_made_at_once_all_stay():
    study, words = toy.study(), toy.THEMES["sea"].split()
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(lambda word: change_settings(study, {"text.stop_words": [word]}), words))
        list(pool.map(lambda seed: add_files(study, [toy.source(seed=seed, n_documents=3)]), range(1, 5)))
    assert set(draft_of(study).settings.text.stop_words) == set(words)
    assert len(draft_of(study).sources()) == 5


def test_a_setting_that_loses_its_effect_goes_back_to_its_default():
    study = toy.study()
    change_settings(study, {"model.estimator": "variational", "model.learn_alpha": True})
    assert draft_of(study).settings.model.learn_alpha
    change_settings(study, {"model.estimator": "collapsed"})
    assert draft_of(study) == study


def test_a_removed_file_stays_for_as_long_as_a_fit_or_a_job_reads_it():
    study = toy.study()
    remove_file(study, "toy.csv", busy=[study])
    study.run("fit")
    remove_file(study, "toy.csv")
    assert files_only_in(study.store, study.project, study.fit_id) == list(study.files)
    assert study.sources() == [toy.source()]
    delete_fit(study.store, study.project, study.fit_id)
    assert toy.passage() not in toy.texts_in(study.store.root)


def test_finished_graphs_stay_with_the_fit_until_others_are_finished():
    def cancel(fraction, stage):
        raise Cancelled

    study = toy.study()
    study.run("fit")
    first, second = (study.with_options("graph", n_terms=size) for size in (10, 20))
    first.run("graphs")
    with pytest.raises(Cancelled):
        second.run("graphs", cancel)
    assert Study.open(study.store, study.project, study.fit_id) == first
    for newest in (second, first):
        newest.run("graphs")
        assert Study.open(study.store, study.project, study.fit_id) == newest

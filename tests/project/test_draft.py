"""She loses only what she deletes: the draft belongs to the project, and each fit keeps its own inputs."""

from concurrent.futures import ThreadPoolExecutor

import pytest

import toy
from crosstopic.errors import Cancelled
from crosstopic.project.draft import Draft, add_files, change_settings, changes_since
from crosstopic.project.fit import find_fit, fit_of, listed_fits
from crosstopic.project.housekeeping import delete_fit, files_only_in, remove_file
from crosstopic.project.tasks import Task


def draft_of(older):
    return Draft.of(older.project)


def test_fits_reopen_with_their_own_inputs_and_deleting_one_leaves_the_uploads():
    before = toy.draft()
    project, first = before.project, Task("fit", before).run()
    add_files(project, [toy.source("more.csv", seed=1)])
    change_settings(before, {"model.n_topics": 2, "text.stop_words": ["ocean"]})
    after = Draft.of(project)
    second = Task("fit", after).run()
    assert find_fit(project, first.id).inputs == before
    assert [fit.title for fit in listed_fits(project)] == ["2 topics", "3 topics"]
    assert changes_since(before, after) == [
        "Files: added more.csv",
        "Your stop words: added ocean",
        "Number of topics: 2, was 3",
    ]

    assert files_only_in(second) == []
    delete_fit(second)
    assert fit_of(after) is None
    assert Draft.of(project) == after
    assert after.sources() == [toy.source("more.csv", seed=1), toy.source()]


def test_edits_from_a_tab_that_shows_an_older_state_undo_nothing():
    stale = toy.draft()
    add_files(stale.project, [toy.source("more.csv", seed=1)])
    change_settings(stale, {"text.stop_words": ["ocean", "whale"]})
    seen = draft_of(stale)
    change_settings(stale, {"text.min_count": 2})
    change_settings(stale, {"text.stop_words": ["Goat"]})
    change_settings(seen, {"text.stop_words": ["ocean"]})
    draft = draft_of(stale)
    assert [file.name for file in draft.files] == ["more.csv", "toy.csv"]
    assert (draft.settings.text.stop_words, draft.settings.text.min_count) == (("goat", "ocean"), 2)


def test_edits_made_at_once_all_stay():
    draft, words = toy.draft(), toy.THEMES["sea"].split()
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(lambda word: change_settings(draft, {"text.stop_words": [word]}), words))
        list(pool.map(lambda seed: add_files(draft.project, [toy.source(seed=seed, n_documents=3)]), range(1, 5)))
    assert set(draft_of(draft).settings.text.stop_words) == set(words)
    assert len(draft_of(draft).sources()) == 5


def test_a_setting_that_loses_its_effect_goes_back_to_its_default():
    draft = toy.draft()
    change_settings(draft, {"model.estimator": "variational", "model.learn_alpha": True})
    assert draft_of(draft).settings.model.learn_alpha
    change_settings(draft, {"model.estimator": "collapsed"})
    assert draft_of(draft) == draft


def test_a_removed_file_stays_for_as_long_as_a_fit_or_a_job_reads_it():
    draft = toy.draft()
    remove_file(draft.project, "toy.csv", busy=[draft])
    fit = Task("fit", draft).run()
    remove_file(draft.project, "toy.csv")
    assert files_only_in(fit) == list(draft.files)
    assert draft.sources() == [toy.source()]
    delete_fit(fit)
    assert toy.passage() not in toy.texts_in(draft.store.root)


def test_finished_graphs_stay_with_the_fit_until_others_are_finished():
    def cancel(fraction, stage):
        raise Cancelled

    def sizes():
        results = fit.results()
        return (
            results.settings.graph.n_terms,
            len(results.graphs.terms_),
            len(list(fit.project.folder.rglob("graphs*"))),
        )

    fit = toy.fit()
    first, second = (Task.of(fit, "graphs", graph={"n_terms": size}) for size in (10, 20))
    first.run()
    with pytest.raises(Cancelled):
        second.run(cancel)
    assert sizes() == (10, 10, 1)
    for newest, size in ((second, 20), (first, 10)):
        newest.run()
        assert sizes() == (size, size, 1)


def test_each_grouping_keeps_its_own_names_and_ticks():
    def names():
        read = draft_of(draft).settings.read
        return read.rename, read.leave_out

    draft = toy.draft()
    change_settings(draft, {"read.corpus": "treatment"})
    change_settings(draft_of(draft), {"read.rename": {"0": "Control", "1": "Treated"}, "read.leave_out": ["2"]})
    stale, given = draft_of(draft), names()
    change_settings(stale, {"read.corpus": "female"})
    change_settings(stale, {"read.leave_out": ["2", "0"]})
    assert names() == ((), ())
    change_settings(draft_of(draft), {"read.corpus": "treatment"})
    assert names() == given == ((("0", "Control"), ("1", "Treated")), ("2",))
    assert stale.settings.changed(read={"corpus": "female"}).read.rename == ()  # as a flag does to a settings file
    add_files(draft.project, [toy.source("other.csv", seed=1)])
    assert names() == given
    remove_file(draft.project, "toy.csv")
    assert names() == ((), ())


def test_of_keeping_a_word_and_dropping_it_the_later_choice_wins():
    draft = toy.draft()
    change_settings(draft, {"text.keep_words": ["ocean", "whale"]})
    change_settings(draft_of(draft), {"text.stop_words": ["Ocean"]})
    text = draft_of(draft).settings.text
    assert (text.stop_words, text.keep_words) == (("ocean",), ("whale",))

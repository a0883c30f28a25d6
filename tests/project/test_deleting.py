"""What she deletes is gone: from the projects, the cache, the downloads and the temporary files."""

import os
import signal
import subprocess

import pytest

import toy
from crosstopic.errors import StoreError
from crosstopic.models.mtm.history import Repair
from crosstopic.project import tasks
from crosstopic.project.draft import change_settings
from crosstopic.project.housekeeping import delete_fit, delete_project, find_project, keep_house
from crosstopic.project.store import Store
from crosstopic.project.tasks import Task
from crosstopic_app.cli import main
from driver import CROSSTOPIC, wait_until


@pytest.mark.parametrize("how", ["deleted", "expired"])
def test_all_that_was_made_from_a_project_goes_with_it(private_store, how):
    draft, other = toy.draft(owner="her"), toy.fit(seed=1)
    Task("fit", draft.with_settings(text={"stop_words": ["ocean"]})).run()
    Task("sweep", draft.with_settings(sweep={"n_topics": [2], "folds": 2, "models": ["lda"]})).run()
    change_settings(draft, {"read.add_title": True})
    (draft.store.cache.folder / f".{'0' * 32}.zip.{'0' * 32}.tmp").write_bytes(toy.source().data)
    (private_store / "downloads").mkdir()
    (private_store / "downloads" / "toy.csv").write_bytes(toy.source().data)
    if how == "deleted":
        delete_project(draft.project)
    else:
        os.utime(draft.project.record_path, (0, 0))
        keep_house(draft.store)
    assert toy.passage() not in toy.texts_in(private_store)
    assert {path.stem for path in private_store.glob("cache/**/*.zip")} == set(
        map(other.inputs.key, ["collection", "counts"])
    )


def test_a_project_of_the_same_files_keeps_all_it_has_until_it_goes_too(private_store):
    store, fit, twin = Store.default(), toy.fit(), toy.fit()
    before = toy.contents(twin.project.folder)
    delete_fit(fit)
    delete_project(fit.project)
    assert toy.contents(twin.project.folder) == before
    assert Task("counts", twin.inputs).result() is not None
    assert find_project(store, [toy.source()], None) == twin.inputs
    delete_project(twin.project)
    assert not any(toy.contents(private_store).values())
    with pytest.raises(StoreError, match="no project at this address"):
        twin.project.rename("Back from the dead")


def test_deleting_a_fit_removes_its_parts_but_not_the_counts_that_another_uses():
    def stored():
        return set(toy.contents(project.folder)) - {"project.json", ".lock", ".results.lock", f"files/{upload}"}

    first = toy.fit()
    project, upload = first.project, first.inputs.files[0].digest
    Task.of(first, "map").run()
    repair = Task.repairing(first, first.results().model, Repair("drop", (0,))).run()
    other = Task("fit", first.inputs.with_settings(text={"stop_words": ["ocean"]})).run()
    delete_fit(first)
    assert stored() == {*repair.entry["stored"].values(), *other.entry["stored"].values()}
    assert not (project.folder / "fits" / first.id).exists()
    assert repair.results().model.n_topics == 2
    delete_fit(repair)
    assert stored() == set(other.entry["stored"].values())
    assert "ocean" not in other.results().model.vocabulary_
    delete_fit(other)
    assert stored() == set()


@pytest.mark.parametrize("stage", ["read_sources", "prepare_with", "fit_topics"])
def test_work_that_ends_after_the_deletion_does_not_bring_the_text_back(private_store, monkeypatch, stage):
    draft, compute = toy.draft(), getattr(tasks, stage)

    def delete_meanwhile(*arguments):
        delete_project(draft.project)
        return compute(*arguments)

    monkeypatch.setattr(tasks, stage, delete_meanwhile)
    with pytest.raises(StoreError, match="was deleted"):
        Task("fit", draft).run()
    assert toy.passage() not in toy.texts_in(private_store)
    assert not draft.project.folder.exists()


@pytest.mark.slow
def test_a_killed_command_leaves_nothing_once_a_project_is_deleted(private_store, tmp_path):
    draft, temporary = toy.draft(), tmp_path / "temporary"
    temporary.mkdir()
    arguments = ["fit", str(toy.write(tmp_path)), "--topics", "3", "--out", str(tmp_path / "out")]
    with subprocess.Popen([*CROSSTOPIC, *arguments], env=os.environ | {"TMPDIR": str(temporary)}) as command:
        (scratch,) = wait_until(lambda: list(private_store.glob("scratch/*/")), "the command to begin")
        command.send_signal(signal.SIGSTOP)
        try:
            (scratch / "spooled").write_bytes(toy.source().data)
            delete_project(toy.draft(seed=1).project)
            assert (scratch / "spooled").exists()  # a deletion spares a command that is alive
        finally:
            command.kill()
    assert not list(temporary.iterdir())
    delete_project(draft.project)
    assert toy.passage() not in toy.texts_in(private_store)


def test_a_command_that_ends_leaves_no_temporary_files(private_store, tmp_path):
    assert main(["fit", str(toy.write(tmp_path)), "--topics", "1", "--no-figures", "--out", str(tmp_path / "out")]) == 0
    assert not list(private_store.glob("scratch/*"))

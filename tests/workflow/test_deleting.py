"""What she deletes is gone: from the projects, the cache, the downloads and the temporary files."""

import os
import subprocess
from dataclasses import replace

import pytest

import toy
from crosstopic.errors import StoreError
from crosstopic.workflow import STEPS, Store, change_settings, delete_fit, delete_project, find_project, keep_house
from crosstopic_app.cli import main
from driver import CROSSTOPIC, held, wait_until


@pytest.mark.parametrize("how", ["deleted", "expired"])
def test_results_that_nothing_lists_any_more_go_with_the_project(private_store, how):
    study, other = toy.study(owner="her"), toy.study(seed=1)
    other.run("fit")
    study.with_options("text", stop_words=("ocean",)).run("counts")
    study.with_options("sweep", n_topics=(2,), folds=2, models=("lda",)).run("sweep")
    change_settings(study, {"read.add_title": True})
    (private_store / "cache" / f".{'0' * 32}.zip.{'0' * 32}.tmp").write_bytes(toy.source().data)
    (private_store / "downloads").mkdir()
    (private_store / "downloads" / "toy.csv").write_bytes(toy.source().data)
    if how == "deleted":
        delete_project(study.store, study.project)
    else:
        os.utime(study.project.record_path, (0, 0))
        keep_house(study.store)
    assert toy.passage() not in toy.texts_in(private_store)
    assert {path.stem for path in private_store.glob("cache/*.zip")} == set(
        map(other.key, ["collection", "counts", "fit"])
    )


def test_results_that_another_project_has_stay_until_it_goes_too(private_store):
    store, study, twin = Store.default(), toy.study(), toy.study()
    for each in (study, twin):
        each.run("fit")
    delete_fit(store, study.project, study.fit_id)
    delete_project(store, study.project)
    assert twin.ready("fit")
    assert find_project(store, [toy.source()], None) == twin
    delete_project(store, twin.project)
    assert not any(toy.contents(private_store).values())
    with pytest.raises(StoreError, match="no project at this address"):
        twin.project.rename("Back from the dead")


def test_work_that_ends_after_the_deletion_does_not_bring_the_text_back(private_store, monkeypatch):
    study, step = toy.study(), STEPS["fit"]

    def delete_meanwhile(counts, context):
        delete_project(study.store, study.project)
        return step.compute(counts, context)

    monkeypatch.setitem(STEPS, "fit", replace(step, compute=delete_meanwhile))
    with pytest.raises(StoreError, match="was deleted"):
        study.run("fit")
    assert toy.passage() not in toy.texts_in(private_store)


def test_a_killed_command_leaves_nothing_once_the_project_is_deleted(private_store, tmp_path):
    study, temporary = toy.study(), tmp_path / "temporary"
    temporary.mkdir()
    arguments = ["fit", str(toy.write(tmp_path)), "--topics", "3", "--out", str(tmp_path / "out")]
    with (
        held(study),
        subprocess.Popen([*CROSSTOPIC, *arguments], env=os.environ | {"TMPDIR": str(temporary)}) as command,
    ):
        wait_until(lambda: study.ready("counts"), "the command to reach its fit")
        delete_project(study.store, toy.study(seed=1).project)
        assert len(study.store.running_commands()) == 1  # a deletion spares a command that is alive
        command.kill()
    assert not list(temporary.iterdir())
    delete_project(study.store, study.project)
    assert toy.passage() not in toy.texts_in(private_store)


def test_a_command_that_ends_leaves_no_temporary_files(private_store, tmp_path):
    assert main(["inspect", str(toy.write(tmp_path))]) == 0
    assert not list(private_store.glob("scratch/*"))

import gzip
import os
import time

import pytest

import toy
from crosstopic.errors import StoreError
from crosstopic.models.mtm.history import Repair
from crosstopic.project.draft import Draft
from crosstopic.project.housekeeping import delete_fit, find_project, keep_house
from crosstopic.project.store import Store
from crosstopic.project.tasks import Task
from crosstopic.project.transfer import export_file, import_project
from crosstopic.readers import Source
from driver import stored_bytes


def filler(name, megabytes):
    return Source(name, name.encode().ljust(int(megabytes * 10**6)))


def test_a_visitor_finds_only_their_own_projects():
    store, hers = Store.default(), toy.draft(owner="her")
    toy.draft()
    assert store.projects("her") == [hers.project]
    assert store.projects("him") == []
    assert find_project(store, [toy.source()], "him") is None


@pytest.mark.parametrize("project_id", ["", "..", "../cache", "/tmp", "0" * 31, "0" * 32 + "\n"])
def test_an_address_cannot_name_a_path(project_id):
    with pytest.raises(StoreError, match="no project at this address"):
        Store.default().project(project_id)


def test_uploads_and_storage_are_limited_for_each_visitor():
    store = Store.default()
    store.set_limits(upload_mb=1, visitor_mb=2, visitor_projects=2, all_visitors_mb=3)
    with pytest.raises(StoreError, match="at most 1 MB at once"):
        Draft.create(store, "", [filler("a", 1.1)], owner="her")
    draft = Draft.create(store, "", [filler("a", 0.9)], owner="her").with_files([filler("b", 0.9)])
    with pytest.raises(StoreError, match="at most 2 MB for each visitor"):
        draft.with_files([filler("c", 0.9)])
    small = toy.fit(owner="her")
    with pytest.raises(StoreError, match="at most 2 projects"):
        toy.draft(owner="her")
    with pytest.raises(StoreError, match="at most 2 projects"):
        import_project(store, export_file(small, "project", True), "toy.crosstopic", owner="her")
    Draft.create(store, "", [filler("a", 0.9)], owner="him")
    with pytest.raises(StoreError, match="server is full"):
        Draft.create(store, "", [filler("a", 0.9)], owner="a third")
    assert Draft.create(store, "", [filler("a", 5)]).files[0].size == 5 * 10**6


def test_a_visitors_archives_are_limited_by_what_they_unpack_to():
    store = Store.default()
    store.set_limits(visitor_mb=2)
    first, second = (Source(f"{name}.gz", gzip.compress(filler(name, 1.5).data)) for name in "ab")
    draft = Draft.create(store, "", [first], owner="her")
    with pytest.raises(StoreError, match="2 MB for a project, once unpacked"):
        draft.with_files([second])
    with pytest.raises(StoreError, match="once unpacked"):
        Draft.create(store, "", [first, second], owner="him")
    assert len(Draft.create(store, "", [first, second]).files) == 2


def test_a_file_too_large_to_load_keeps_its_reason_in_the_store():
    draft = Draft.create(Store.default(), "", [toy.source(), Source("huge.csv", b"", "It is too large. Split it.")])
    assert Task("collection", draft).run().skipped["reason"].str.contains("too large").sum() == 1


def test_only_visitors_unopened_projects_expire_with_their_results():
    store = Store.default()
    old, visited, local = (toy.draft(owner=owner, seed=seed) for seed, owner in enumerate(["her", "her", None]))
    Task("collection", old).run()
    for draft in (old, visited, local):
        os.utime(draft.project.record_path, (time.time() - 8 * 24 * 3600,) * 2)
    visited.project.touch()
    keep_house(store)
    assert set(store.projects()) == {visited.project, local.project}
    assert not old.project.folder.exists()
    assert Task("collection", old).result() is None


def test_litter_of_killed_processes_is_cleared_once_it_is_old():
    store, draft = Store.default(), toy.draft()
    Task("collection", draft).run()
    orphan = store.unused_project().folder
    orphan.mkdir()
    halves = [draft.project.folder / "files" / ".a.tmp", store.cache.folder / ".b.tmp"]
    fresh = store.cache.folder / ".c.tmp"
    for path in [*halves, fresh]:
        path.touch()
    for path in [orphan, draft.project.folder, *halves]:
        os.utime(path, (0, 0))
    store.clear_litter()
    store.trim()
    assert [path.exists() for path in [orphan, *halves, fresh]] == [False, False, False, True]
    assert draft.sources() == [toy.source()]


def test_a_visitors_fits_count_and_one_that_would_pass_the_limit_is_refused_and_leaves_nothing():
    fit = toy.fit(owner="her")
    project, store = fit.project, fit.inputs.store
    assert project.size() > len(toy.source().data) + sum(map(len, stored_bytes(fit).values()))
    store.set_limits(visitor_mb=1)
    Draft.create(store, "", [filler("a", (10**6 - project.size() - 5000) / 10**6)], owner="her")
    before = toy.contents(project.folder), sorted(project.folder.rglob("*"))
    refused = [
        Task("fit", fit.inputs.with_settings(text={"stop_words": ["ocean"]})),
        Task.repairing(fit, fit.results().model, Repair("drop", (0,))),
        Task.of(fit, "graphs"),
    ]
    for task in refused:
        with pytest.raises(StoreError, match="at most 1 MB for each visitor"):
            task.run()
        assert (toy.contents(project.folder), sorted(project.folder.rglob("*"))) == before
    with pytest.raises(StoreError, match="at most 1 MB for each visitor"):
        toy.draft(owner="her")  # which would have room beside her uploads alone
    delete_fit(fit)
    toy.draft(owner="her")

import gzip
import os
import time

import pytest

import toy
from crosstopic.errors import StoreError
from crosstopic.readers import Source
from crosstopic.store import Store
from crosstopic.workflow import Study, export_project, import_project
from crosstopic.workflow.housekeeping import find_project, keep_house


def filler(name, megabytes):
    return Source(name, name.encode().ljust(int(megabytes * 10**6)))


def test_a_visitor_finds_only_their_own_projects():
    store, hers = Store.default(), toy.study(owner="her")
    toy.study()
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
        Study.create(store, "", [filler("a", 1.1)], owner="her")
    study = Study.create(store, "", [filler("a", 0.9)], owner="her").with_files([filler("b", 0.9)])
    with pytest.raises(StoreError, match="at most 2 MB for each visitor"):
        study.with_files([filler("c", 0.9)])
    small = toy.study(owner="her")
    with pytest.raises(StoreError, match="at most 2 projects"):
        toy.study(owner="her")
    with pytest.raises(StoreError, match="at most 2 projects"):
        import_project(store, export_project(small), "toy.crosstopic", owner="her")
    Study.create(store, "", [filler("a", 0.9)], owner="him")
    with pytest.raises(StoreError, match="server is full"):
        Study.create(store, "", [filler("a", 0.9)], owner="a third")
    assert Study.create(store, "", [filler("a", 5)]).files[0].size == 5 * 10**6


def test_a_visitors_archives_are_limited_by_what_they_unpack_to():
    store = Store.default()
    store.set_limits(visitor_mb=2)
    first, second = (Source(f"{name}.gz", gzip.compress(filler(name, 1.5).data)) for name in "ab")
    study = Study.create(store, "", [first], owner="her")
    with pytest.raises(StoreError, match="2 MB for a project, once unpacked"):
        study.with_files([second])
    with pytest.raises(StoreError, match="once unpacked"):
        Study.create(store, "", [first, second], owner="him")
    assert len(Study.create(store, "", [first, second]).files) == 2


def test_a_file_too_large_to_load_keeps_its_reason_in_the_store():
    study = Study.create(Store.default(), "", [toy.source(), Source("huge.csv", b"", "It is too large. Split it.")])
    assert study.run("collection").skipped["reason"].str.contains("too large").sum() == 1


def test_only_visitors_unopened_projects_expire_with_their_results():
    store = Store.default()
    old, visited, local = (toy.study(owner=owner, seed=seed) for seed, owner in enumerate(["her", "her", None]))
    old.run("collection")
    for study in (old, visited, local):
        os.utime(study.project.record_path, (time.time() - 8 * 24 * 3600,) * 2)
    visited.project.touch()
    keep_house(store)
    assert set(store.projects()) == {visited.project, local.project}
    assert not old.project.folder.exists()
    assert not old.ready("collection")


def test_litter_of_killed_processes_is_cleared_once_it_is_old():
    store, study = Store.default(), toy.study()
    study.run("collection")
    orphan = store.unused_project().folder
    orphan.mkdir()
    drafts = [study.project.folder / "files" / ".a.tmp", store.cache.folder / ".b.tmp"]
    fresh = store.cache.folder / ".c.tmp"
    for path in [*drafts, fresh]:
        path.touch()
    for path in [orphan, study.project.folder, *drafts]:
        os.utime(path, (0, 0))
    store.clear_litter()
    store.trim()
    assert [path.exists() for path in [orphan, *drafts, fresh]] == [False, False, False, True]
    assert study.sources() == [toy.source()]

import errno
import itertools
import json
from pathlib import Path

import pytest

import crosstopic as ct
from crosstopic.report.folder import MANIFEST, check_folder, write_files


def contents(folder):
    paths = [path for path in folder.rglob("*") if path.is_file() and path.name != MANIFEST]
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def test_a_second_run_replaces_the_first_and_nothing_else(tmp_path):
    write_files({"report.html": b"1", "tables/old.csv": b"1", "graphs/9.graphml": b"1"}, tmp_path)
    write_files({"tables/curve.csv": b"sweep"}, tmp_path, "sweep")
    mine = {"notes.txt": b"mine", "tables/mine.csv": b"mine"}
    for name, content in mine.items():
        (tmp_path / name).write_bytes(content)
    write_files({"report.html": b"2"}, tmp_path)
    assert contents(tmp_path) == {"report.html": b"2", "tables/curve.csv": b"sweep", **mine}
    assert not (tmp_path / "graphs").exists()


def test_a_users_file_of_the_same_name_stops_the_run_before_any_change(tmp_path):
    write_files({"a.csv": b"1"}, tmp_path)
    (tmp_path / "report.html").write_bytes(b"mine")
    with pytest.raises(ct.CrosstopicError, match=r"report\.html was not written by Crosstopic"):
        write_files({"a.csv": b"2", "report.html": b"2"}, tmp_path)
    assert contents(tmp_path) == {"a.csv": b"1", "report.html": b"mine"}


@pytest.mark.parametrize("failing", ["write_bytes", "replace"])
@pytest.mark.parametrize("after", range(5))
def test_a_failure_at_any_point_leaves_the_old_run_or_the_new_one(tmp_path, monkeypatch, failing, after):
    old, new = {"a.csv": b"1", "t/b.csv": b"1", "t/c.csv": b"1"}, {"a.csv": b"2", "t/b.csv": b"2", "d.csv": b"2"}
    write_files(old, tmp_path)
    calls, works = itertools.count(), getattr(Path, failing)

    def fail_once(*arguments):
        if next(calls) == after:
            raise OSError(errno.ENOSPC, "No space left on device")
        return works(*arguments)

    monkeypatch.setattr(Path, failing, fail_once)
    try:
        write_files(new, tmp_path)
        expected = new
    except ct.CrosstopicError:
        expected = old
    assert contents(tmp_path) == expected
    assert expected is old or (failing, after >= 3) == ("write_bytes", True)


def test_a_full_disk_in_the_middle_of_a_long_table_leaves_the_old_run(tmp_path):
    def pieces():
        yield b"2"
        raise OSError(errno.ENOSPC, "No space left on device")

    write_files({"a.csv": b"1"}, tmp_path)
    with pytest.raises(ct.CrosstopicError, match="No space left"):
        write_files({"a.csv": pieces()}, tmp_path)
    assert contents(tmp_path) == {"a.csv": b"1"}


def test_the_next_run_clears_up_after_one_that_died(tmp_path):
    (tmp_path / ".crosstopic-writing" / "new").mkdir(parents=True)
    (tmp_path / ".crosstopic-writing" / "new" / "b.csv").write_bytes(b"half")
    (tmp_path / f".c.csv.{'0' * 32}.tmp").write_bytes(b"half")
    write_files({"c.csv": b"2"}, tmp_path)
    assert contents(tmp_path) == {"c.csv": b"2"}


def test_a_list_of_files_cannot_reach_outside_its_folder(tmp_path):
    out, outside = tmp_path / "out", tmp_path / "thesis.tex"
    out.mkdir()
    outside.write_bytes(b"mine")
    (out / "link").symlink_to(tmp_path)
    (out / MANIFEST).write_text(json.dumps({"fit": ["../thesis.tex", str(outside), "link/thesis.tex"]}))
    write_files({"a.csv": b"1"}, out)
    assert outside.read_bytes() == b"mine"


def test_a_file_is_refused_as_the_folder(tmp_path):
    (tmp_path / "taken").touch()
    with pytest.raises(ct.CrosstopicError, match="taken is a file"):
        check_folder(tmp_path / "taken" / "results")


def test_a_file_that_was_edited_since_is_neither_replaced_nor_removed(tmp_path):
    write_files({"methods.txt": b"A draft"}, tmp_path)
    (tmp_path / "methods.txt").write_bytes(b"Her own words")
    for files in ({"methods.txt": b"Another draft"}, {"report.html": b""}):
        with pytest.raises(ct.CrosstopicError, match=r"methods\.txt was changed after"):
            write_files(files, tmp_path)
    assert (tmp_path / "methods.txt").read_bytes() == b"Her own words"

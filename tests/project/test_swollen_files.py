"""Small files that stand for very large tables are refused before those are built."""

import io
import json
import zipfile

import numpy as np
import pandas as pd
import pyarrow as pa
import pyreadstat
import pytest
from pyarrow import parquet

import toy
from crosstopic.errors import CrosstopicError
from crosstopic.project import transfer
from crosstopic.project.draft import Draft
from crosstopic.project.jobs.errands import Errands
from crosstopic.project.store import Store
from crosstopic.project.tasks import Task
from crosstopic.readers import Source, limits, read_sources
from crosstopic.readers.parquet_size import parquet_size

TEXT = "synthetic harbour " * 5000


def repeated(rows, text=TEXT):
    return pa.DictionaryArray.from_arrays(np.zeros(rows, np.int32), [text])


def as_parquet(cells, **options):
    parquet.write_table(pa.table({"text": cells}), file := io.BytesIO(), store_schema=False, **options)
    return file.getvalue()


def understated(data):
    """With every size in its footer that gives it away written as 1, in as many bytes."""
    group, start = parquet.read_metadata(io.BytesIO(data)).row_group(0), -8 - int.from_bytes(data[-8:-4], "little")
    footer = data[start:]
    for size in (group.total_byte_size, group.column(0).total_uncompressed_size):
        digits = [2 * size >> shift & 127 for shift in range(0, (2 * size).bit_length(), 7)]
        written = bytes([*(digit | 128 for digit in digits[:-1]), digits[-1]])
        footer = footer.replace(written, b"\x82" + b"\x80" * (len(written) - 2) + b"\0")
    assert parquet.read_metadata(io.BytesIO(data[:start] + footer)).row_group(0).total_byte_size == 1
    return data[:start] + footer


def zipped(members, method=zipfile.ZIP_STORED):
    with zipfile.ZipFile(file := io.BytesIO(), "w", method) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return file.getvalue()


def unzipped(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def with_text_part(project, value, members):
    parts = unzipped(project)
    manifest = json.dumps({"format": "crosstopic", "version": 3, "kind": "text", "value": value})
    path = json.loads(parts["project.json"])["stored"]["text"]
    return zipped(parts | {path: zipped(members | {"manifest.json": manifest})}, zipfile.ZIP_DEFLATED)


@pytest.fixture
def store():
    Store.default().set_limits(visitor_mb=5)
    return Store.default()


SWOLLEN = {
    "dictionary": lambda: as_parquet(repeated(10_000)),
    "list": lambda: as_parquet(pa.ListArray.from_arrays([0, 10_000], repeated(10_000))),
    "struct": lambda: as_parquet(pa.StructArray.from_arrays([repeated(10_000)], ["inner"])),
    "compressed": lambda: as_parquet([TEXT] * 100, use_dictionary=False, compression="zstd"),
    "understated": lambda: understated(SWOLLEN["compressed"]()),
    "prefixes": lambda: as_parquet([TEXT] * 100, use_dictionary=False, column_encoding="DELTA_BYTE_ARRAY"),
    "zipped": lambda: zipped({f"{n}.parquet": as_parquet(repeated(20)) for n in range(4)}),
}


@pytest.mark.parametrize("kind", SWOLLEN)
def test_a_visitors_table_is_limited_by_what_it_holds_once_read(store, kind):
    draft = Draft.create(store, "", [Source("small", SWOLLEN[kind]())], owner="her")
    with pytest.raises(CrosstopicError, match="at most 5 MB for a project, once unpacked"):
        Task("collection", draft).run()
    assert store.cache.size() == 0


def test_so_are_value_labels_and_the_cells_that_passages_repeat(store, tmp_path):
    labels = {"text": {1: TEXT[:20_000]}}
    pyreadstat.write_dta(pd.DataFrame({"text": [1] * 400}), tmp_path / "a.dta", variable_value_labels=labels)
    table = pd.DataFrame({"text": ["One synthetic sentence. " * 4000], "remark": [TEXT]}).to_csv(index=False)
    for data, passages in (((tmp_path / "a.dta").read_bytes(), None), (table.encode(), 20)):
        draft = Draft.create(store, "", [Source("small.csv", data)], owner="her")
        with pytest.raises(CrosstopicError, match="at most 5 MB"):
            Task("collection", draft.with_settings(read={"passage_words": passages, "text": "text"})).run()


def test_measuring_builds_no_text_and_a_local_user_has_a_limit_too():
    data = as_parquet(repeated(100_000))
    assert limits.UNPACKED_BYTES < parquet_size(data, 10**12) == pytest.approx(100_000 * len(TEXT), rel=0.01)
    with pytest.raises(CrosstopicError, match="unpacks to more than"):
        read_sources([Source("small.parquet", data)])


@pytest.mark.parametrize("names", [("mimetype", "content.xml"), ("[Content_Types].xml", "word/document.xml")])
def test_an_office_file_whose_unpacking_cannot_be_stopped_is_not_unpacked(store, monkeypatch, names):
    source = Source("small.docx", zipped(dict.fromkeys(names, TEXT), zipfile.ZIP_BZIP2))
    monkeypatch.setattr(zipfile.ZipFile, "open", lambda *_: pytest.fail("It was unpacked"))
    with pytest.raises(CrosstopicError, match="unusual method"):
        Task("collection", Draft.create(store, "", [source], owner="her")).run()


def test_a_project_file_is_limited_by_what_it_holds_once_read(store):
    project = transfer.export_file(toy.fit(), "project", True)
    np.lib.format.write_array_header_1_0(
        header := io.BytesIO(), {"descr": "<f8", "fortran_order": False, "shape": (10**9,)}
    )
    swollen = [
        with_text_part(project, {"parquet": "0"}, {"0": as_parquet(repeated(10_000))}),
        with_text_part(project, [{"bytes": "0"}] * 100, {"0": TEXT}),
        with_text_part(project, {"npy": "0"}, {"0": header.getvalue()}),
        with_text_part(project, [[]] * 100_000, {}),
    ]
    for data in swollen:
        with pytest.raises(CrosstopicError, match="unpacks to over 5 MB"):
            transfer.import_project(store, data, "small.crosstopic", "her")
    with pytest.raises(CrosstopicError, match="damaged"):
        transfer.import_project(store, zipped(unzipped(project), zipfile.ZIP_BZIP2), "small.crosstopic", "her")
    assert store.projects("her") == []


@pytest.mark.slow
def test_a_shared_server_opens_project_files_apart(store, monkeypatch):
    errands, project = Errands(1), transfer.export_file(toy.fit(), "project", True)
    monkeypatch.delattr(transfer, "Results")
    with pytest.raises(CrosstopicError, match="unpacks to over 5 MB"):
        errands.import_project(
            store, with_text_part(project, {"parquet": "0"}, {"0": as_parquet(repeated(10_000))}), "small", "her"
        )
    opened = errands.import_project(store, project, "toy.crosstopic", "her")
    assert [one.id for one in store.projects("her")] == [opened]

"""Seeded properties: no bytes raise a foreign error, no record vanishes, and tables survive any cells."""

import gzip
import json
from contextlib import suppress
from unittest import mock

import pytest
from hypothesis import given, settings, strategies as st

import crosstopic as ct
from crosstopic.readers import formats
from files import EXPORTS, HEADER, RECORDS, ROWS, delimited, load, pdf, word, workbook, zipped

SEEDED = settings(derandomize=True, database=None, deadline=None, max_examples=150)
NAMES = st.sampled_from(["f", "f.csv", "f.txt", "f.md", "f.html", "f.xml", "f.json", "f.pdf", "a/f.bib"])
VALID = [
    *(text.encode() for text in [*EXPORTS.values(), delimited(), json.dumps(RECORDS), "<html><tr><td>Tides</html>"]),
    *[workbook(Sheet=[HEADER, *ROWS]), word("<w:p><w:t>Tides</w:t></w:p>"), pdf("Tides")],
    *[zipped({"a/b.csv": delimited()}), gzip.compress(delimited().encode(), mtime=0), delimited().encode("utf-16")],
]
KEYS = st.sampled_from(
    ["text", "abstract", "title", "year", "id", "data", "results", "abstract_inverted_index", "", "a.b"]
)
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(st.characters(), max_size=9),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=4),
    max_leaves=12,
)


def check(name, data):
    with mock.patch.object(formats, "explain", pytest.fail), suppress(ct.CrosstopicError):  # no fault of our own
        collection = load({name: data})
        documents = collection.documents
        assert len(documents) + collection.skipped["record"].count() == collection.sources["records"].sum()
        assert documents["id"].is_unique
        assert documents["corpus"].str.strip().all()
        ct.prepare(collection, min_count=1, min_documents=1, phrases=True)


@SEEDED
@given(NAMES, st.binary(max_size=200) | st.text('ab ,;\t|"\n{}[]<>@=-:\\$', max_size=60))
def test_any_bytes(name, data):
    check(name, data)


@SEEDED
@given(
    NAMES,
    st.sampled_from(VALID),
    st.lists(st.tuples(st.floats(0, 1), st.integers(0, 99), st.binary(max_size=4)), max_size=3),
)
@pytest.mark.slow
def test_any_damage_to_a_valid_file(name, data, edits):
    for share, removed, inserted in edits:
        place = int(share * len(data))
        data = data[:place] + inserted + data[place + removed :]
    check(name, data)


@SEEDED
@given(JSON)
def test_any_json(value):
    check("f.json", json.dumps(value))


@SEEDED
@given(st.lists(st.text('aé字 ,;\t|"\n\\', max_size=20), min_size=1, max_size=5), st.sampled_from(",;\t|"), NAMES)
def test_any_cells_survive_a_round_trip(cells, mark, name):
    texts = [f"Tide{cell}s" for cell in cells]
    data = delimited([["venue", "text"], *[["A", text] for text in texts]], delimiter=mark)
    assert load({name: data}).documents["text"].tolist() == texts

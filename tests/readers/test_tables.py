"""However a table was saved, it gives the same documents, or a message that says why not."""

import csv
import gzip
import itertools
import json
import random

import pandas as pd
import pytest

import crosstopic as ct
from files import HEADER, RECORDS, ROWS, TEXTS, delimited, load, texts, workbook


def essentials(collection):
    return collection.documents[["corpus", "year", "title", "text"]].astype(str).to_numpy().tolist()


def test_every_way_of_saving_gives_the_same_documents():
    ways = itertools.product(
        ",;\t|",
        ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32", "cp1252"],
        ["\n", "\r\n", "\r"],
        [str.lower, str.upper, str.title],
        [
            [],
            [["Our abstracts"]],
            [["Abstracts"], [], ["Exported", "in May", "", ""]],
            [["Tides, bees; and more", "", "", ""]],
        ],
        [[], [[]], [["", "", "", ""]]],
        [csv.QUOTE_MINIMAL, csv.QUOTE_ALL],
        [".csv", ".tsv", ".txt", ".dat", "", ".xls", ".json"],
    )
    for way in random.Random(0).sample(list(ways), 200):
        mark, encoding, end, case, titles, gap, quoting, suffix = way
        encoding = "utf-8" if (encoding, end) == ("cp1252", "\r") else encoding  # a lone \r is the sign of an old Mac
        rows = [*titles, list(map(case, HEADER)), *gap, *ROWS[:2], *gap, *ROWS[2:], *gap]
        data = delimited(rows, delimiter=mark, lineterminator=end, quoting=quoting).encode(encoding)
        collection = load({f"file{suffix}": data})
        assert (essentials(collection), len(collection.skipped)) == (ROWS, 0), way


FRAME = pd.DataFrame(RECORDS)
OTHER_FORMS = {
    "xlsx": workbook(Sheet=[["Our abstracts"], [], HEADER, *[[v, float(y), t, a] for v, y, t, a in ROWS]]),
    "xlsx away from the corner": workbook(Sheet=[[], *[[None, *row] for row in [HEADER, *ROWS]]]),
    "gzip": gzip.compress(delimited().encode()),
    "json lines": FRAME.to_json(orient="records", lines=True),
    "json lines, gzip": gzip.compress(FRAME.to_json(orient="records", lines=True).encode()),
    **{f"json {how}": FRAME.to_json(orient=how, indent=1) for how in ["records", "columns", "index", "split", "table"]},
    "json lists": json.dumps(FRAME.to_dict("list")),
    "json wrapped": json.dumps({"status": "ok", "message": {"facets": {}, "total": 4, "items": RECORDS}}),
    "json titled": json.dumps({"title": "Ours", "description": "Four abstracts of ours", "works": RECORDS}),
    "json nested": json.dumps([{"content": {k: {"value": v} for k, v in record.items()}} for record in RECORDS]),
    "html": FRAME.to_html(index=False),
    "pandas index": FRAME.to_csv(),
    "excel's hint": "sep=;\n" + delimited(delimiter=";"),
    "trailing separators": delimited([HEADER, *[[*row, "", ""] for row in ROWS]]),
    "row names of R": delimited([HEADER, *[[number, *row] for number, row in enumerate(ROWS, 1)]]),
    "two files joined": delimited([HEADER, *ROWS[:2], HEADER, *ROWS[2:]]),
    "spaces after commas": delimited(quoting=csv.QUOTE_ALL).replace('","', '", "'),
    "backslashes": delimited(quoting=csv.QUOTE_ALL, doublequote=False, escapechar="\\"),
    "inner quotes not doubled": delimited(quoting=csv.QUOTE_ALL).replace('""', '"'),
}


@pytest.mark.parametrize("form", OTHER_FORMS)
def test_other_forms_of_the_table(form):
    assert essentials(load({"file.dat": OTHER_FORMS[form]})) == ROWS


@pytest.mark.parametrize("name", ["one.csv", "one.txt", "one"])
@pytest.mark.parametrize("quoted", [True, False])
def test_one_column_is_not_split_at_its_commas(name, quoted):
    data = delimited([["abstract"], *zip(TEXTS)]) if quoted else "\n".join(["abstract", *TEXTS])
    assert texts(data, name) == TEXTS


def test_a_table_without_a_header_keeps_its_first_row():
    for rows in (ROWS, [[text] for text in TEXTS]):
        collection = load({"file.csv": delimited(rows)})
        assert collection.documents["text"].tolist() == TEXTS
        assert "no header" in collection.notes[0]


@pytest.mark.parametrize("name", ["file.csv", "file.txt"])
def test_unfamiliar_columns_are_guessed_from_their_cells(name):
    rows = [["Ort", "What did you notice on your way to the laboratory this morning, if anything at all?"]]
    collection = load({name: delimited(rows + [[row[0], row[3]] for row in ROWS], delimiter=";")})
    assert collection.documents[["corpus", "text"]].to_numpy().tolist() == [[row[0], row[3]] for row in ROWS]


def test_a_huge_cell_and_line_breaks_are_read_whole():
    long, broken = "tide, " * 40_000, "First line,\n\nsecond line."
    assert texts(delimited([["venue", "text"], ["A", long], ["B", broken]])) == [long, broken]


@pytest.mark.parametrize("closing", ["Bridges", 'Bridges of 12"'])
def test_an_unmatched_quote_in_web_of_science_swallows_no_rows(closing):
    titles = ['"Tides', "Bees", closing, "Bread"]
    rows = [f"J\t{title}\t{text.replace(chr(34), '')}\t2020\t" for title, text in zip(titles, TEXTS, strict=True)]
    assert load({"savedrecs.txt": "\n".join(["PT\tTI\tAB\tPY", *rows])}).documents["title"].tolist() == titles


def test_a_stray_quote_among_commas_is_reported():
    collection = load({"file.csv": 'venue,text\nA,"Tides rise\nB,Bees fly\nC,"Bread, rising"\n'})
    assert collection.documents["text"].tolist() == ['"Tides rise', "Bees fly", "Bread, rising"]
    assert "Line 2" in collection.notes[0]


def test_one_field_more_than_the_header_leaves_the_abstract_in_place():
    collection = load({"file.csv": delimited([[*HEADER, "funding"], *[[*row, "grant", "more"] for row in ROWS]])})
    assert essentials(collection) == ROWS
    assert "more fields" in collection.notes[0]


def test_unquoted_commas_are_mended_in_the_text_and_reported_elsewhere():
    lines = [
        "title,text,venue",
        "Tides,They rise, and fall,A",
        "Bees, again,They fly,A",
        "Bread,It rises,B",
        "Rain,It falls,B",
    ]
    collection = load({"file.csv": "\n".join(lines)})
    assert collection.documents["text"].tolist() == ["They rise, and fall", "It rises", "It falls"]
    assert collection.skipped["record"].tolist() == [2]
    assert "4 fields" in collection.skipped["reason"][0]


def test_blank_cells_and_placeholders_are_skipped_and_numbers_are_text():
    cells = ["Tides rise", None, 42, "[No abstract available]", "  ", "N/A", "No abstract is needed to see this."]
    collection = load({"file.xlsx": workbook(Sheet=[["id", "text"], *[[f"d{n}", c] for n, c in enumerate(cells)]])})
    assert collection.documents[["id", "text"]].to_numpy().tolist() == [
        ["d0", cells[0]],
        ["d2", "42"],
        ["d6", cells[6]],
    ]
    assert collection.skipped["record"].tolist() == [2, 4, 5, 6]


def test_a_broken_json_line_costs_only_itself():
    lines = [json.dumps(record) for record in RECORDS]
    collection = load({"file.jsonl": "\n".join([lines[0], lines[1][:30], *lines[2:]])})
    assert collection.documents["id"].tolist() == ["file.jsonl:1", "file.jsonl:3", "file.jsonl:4"]
    assert collection.skipped["reason"].tolist() == ["line 2 is not valid JSON"]


SENTENCES = {
    "cp1252": "Die Größe der Häuser überrascht Müller.",
    "mac_roman": "Die Größe der Häuser überrascht Müller, der für schöne Bäume schwärmt.",
    "cp1250": "Zażółć gęślą jaźń, powiedział człowiek, który właśnie wrócił z Łodzi późną jesienią.",
    "cp1251": "Мосты качаются во время шторма, и инженеры ищут способ это остановить.",
    "cp932": "嵐の中で古い橋が揺れるので、技術者はその対策を研究している。これは私たちの町にとって大きな問題です。",
    "gb18030": "老桥在暴风雨中摇晃，工程师们正在研究如何解决这个问题。",
}


@pytest.mark.parametrize("encoding", SENTENCES)
def test_older_encodings_are_recognised_and_shown(encoding):
    collection = load({"file.csv": delimited([["venue", "text"], ["A", SENTENCES[encoding]]]).encode(encoding)})
    assert collection.documents["text"][0] == SENTENCES[encoding]
    assert "guessed" in collection.notes[0]


def test_the_encoding_can_be_chosen_without_spoiling_unicode_files():
    collection = load({"old.txt": "Łódź".encode("cp1250"), "new.txt": "Łódź"}, encoding="cp1250")
    assert collection.documents["text"].tolist() == ["Łódź", "Łódź"]
    assert collection.sources["encoding"].tolist() == ["cp1250", "utf-8"]


def test_a_broken_character_gets_a_note_and_the_setting_mends_it():
    file = {"file.csv": delimited().encode().replace(b"Bread", b"Br\xffad")}
    assert "encoding was guessed" in load(file).notes[0]
    assert load(file, encoding="utf_8").documents["text"].tolist() == TEXTS


@pytest.mark.parametrize(
    ("data", "options", "message"),
    [
        ("", {}, "file.csv: It is empty"),
        ("venue,abstract\n", {}, "no records"),
        ("a,b\n1,2\n3,4\n", {}, "no column of text.*a, b"),
        (delimited(), {"text": "summary"}, "no column 'summary'.*abstract"),
        (delimited(), {"corpus": "party"}, "no column 'party'.*venue"),
        (delimited(), {"encoding": "klingon"}, "encoding 'klingon'"),
        (bytes(range(256)) * 9, {}, "file.csv: It is not text"),
        ("<!DOCTYPE html><html><body>Please sign in</body></html>", {}, "not the .csv file"),
    ],
)
def test_what_cannot_be_read_gets_a_message(data, options, message):
    with pytest.raises(ct.CrosstopicError, match=message):
        load({"file.csv": data}, **options)

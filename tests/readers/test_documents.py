"""Files that are one document each, and the folders and archives that hold them."""

import gzip

import pytest

import crosstopic as ct
from crosstopic.readers import Source, archives, gather, limits, read_sources
from crosstopic.readers.passages import split_text
from files import HEADER, ROWS, TEXTS, corpora, delimited, load, pdf, texts, word, workbook, zipped

TREE = {"north/a.txt": TEXTS[0], "north/deep/b.md": TEXTS[1], "süd/c.txt": TEXTS[2]}
LITTER = {".DS_Store": "x", "__MACOSX/north/._a.txt": "x", "north/~$a.docx": "x", "north/Thumbs.db": "x"}


def test_pdf_word_html_and_markdown_give_what_a_reader_sees():
    assert texts(pdf("Tides are pre-", "dictable."), "paper") == ["Tides are predictable."]
    body = "<w:p><w:r><w:t>Ti</w:t></w:r><w:r><w:t>des</w:t><w:delText>no</w:delText></w:r></w:p>"
    assert texts(word(body + "<w:tbl><w:p><w:r><w:t>rise</w:t></w:r></w:p></w:tbl>"), "paper") == ["Tides\n\nrise"]
    page = (
        "<html><title>T</title><style>p{}</style><nav>Home</nav><p>Ti<b>des</b> &amp; bees<p>rise<script>x()</script>"
    )
    assert load({"page": page}).documents[["title", "text"]].to_numpy().tolist() == [["T", "Tides & bees\n\nrise"]]
    note = load({"note.md": "---\ntitle: 'T'\ndate: 2020-01-02\n---\n# Tides"}).documents
    assert note[["title", "year", "text"]].to_numpy().tolist() == [["T", 2020, "# Tides"]]


@pytest.mark.parametrize(
    "text",
    [
        "\n".join(TEXTS),
        "Dear Ann,\nyes, we rose\nno, we fell\nwell, so be it\nlove, Bo",
        "Abstract\n\n" + "\n\nMethods\n\n".join(TEXTS),
        "[Applause] Thank you, thank you.",
        "[1] Tides rise.",
        "<unclear> and so we left",
        "\tTides rise.\n\tBees fly.\n\tBread bakes.\n\tRain falls.",
        "Our tool.\n\nCite it:\n\n```\n@article{a,\n title={Tides}\n}\n```",
        "Title, author, year\n\n" + "\n".join(TEXTS),
    ],
)
def test_running_text_is_one_document_whatever_it_resembles(text):
    assert texts(text, "letter.txt") == [text]


@pytest.mark.parametrize("around", ["", "all/", "all/of/it/"])
def test_a_zip_has_no_phantom_corpus_or_document(around):
    files = {around + name: text for name, text in (TREE | LITTER | {"README.md": "About"}).items()}
    collection = load({"texts.zip": zipped(files)})
    assert collection.documents["corpus"].tolist() == ["north", "north", "süd"]
    assert collection.skipped["source"].tolist() == [f"texts.zip/{around}README.md"]


def test_folders_name_corpora_however_they_are_given(tmp_path):
    for name, text in (TREE | LITTER | {"süd/a.txt": TEXTS[3]}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text, encoding="utf-8")
    files = [tmp_path / name for name in [*TREE, "süd/a.txt"]]
    for paths in (tmp_path, [tmp_path / "north", str(tmp_path / "süd")], files):
        assert ct.read(paths).documents["corpus"].tolist() == ["north", "north", "süd", "süd"]
    assert [source.name for source in gather([files[0], files[0]])] == ["a.txt"]


def test_a_missing_path_or_an_empty_folder_is_named(tmp_path):
    for paths, message in [(tmp_path / "x.csv", "x.csv"), (tmp_path, "no files"), ([], "path"), (None, "path")]:
        with pytest.raises(ct.CrosstopicError, match=message):
            ct.read(paths)


def test_archives_and_sheets_name_corpora():
    assert corpora({"a.zip": zipped({"1.txt": "Tides"}), "b.zip": zipped({"1.txt": "Bees"})}) == ["a", "b"]
    sheets = workbook(Tides=[["text"], TEXTS[:1]], Empty=[], Notes=[["About"], TEXTS[2:3]], Bees=[["text"], TEXTS[1:2]])
    assert corpora({"book.xlsx": sheets}) == ["Tides", "Bees"]


def encrypted_zip():
    data = bytearray(zipped({"a.txt": "Tides"}))
    data[data.index(b"PK\x01\x02") + 8] |= 1
    return bytes(data)


BAD_FILES = {
    "scan.pdf": (pdf(), "scan"),
    "locked.pdf": (pdf("Tides", encrypted=True), "encrypted"),
    "cut.pdf": (pdf("Tides")[:200], "incomplete"),
    "locked.zip": (encrypted_zip(), "encrypted"),
    "cut.zip": (zipped(TREE)[:-40], "incomplete"),
    "cut.csv.gz": (gzip.compress(delimited().encode())[:-20], "incomplete"),
    "cut.xlsx": (workbook(Sheet=[HEADER, *ROWS])[:-99], "incomplete"),
    "cut.json": ('[{"text": "Tides"}, {"te', "cut short"),
    "cut.xml": ("<?xml version='1.0'?><feed><entry>", "cut short"),
    "deep.json": ("[" * 100_000, "json"),
    "old.doc": (b"\xd0\xcf\x11\xe0" + bytes(600), "docx"),
    "empty.txt": (b"", "empty"),
    "photo.png": (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "not text"),
    "nested.zip": (zipped({"a.zip": zipped({"b.zip": zipped({"c.zip": zipped(TREE)})})}), "other archives"),
    "entities.xml": ('<!DOCTYPE a [<!ENTITY b "tide"><!ENTITY c "&b;&b;">]><a>&c;</a>', "entities"),
    "corner.xlsx": (workbook(Sheet=[["text"], *[[]] * 20_000, {"XFD": "far"}]), "columns"),
}


@pytest.mark.parametrize("name", BAD_FILES)
def test_a_bad_file_is_reported_and_the_others_load(name):
    data, reason = BAD_FILES[name]
    collection = load({name: data, "good.csv": delimited()})
    assert collection.documents["text"].tolist() == TEXTS
    assert collection.skipped["source"].item().startswith(name)
    assert reason in collection.skipped["reason"].item()


@pytest.mark.parametrize(
    ("limit", "data", "reason"),
    [
        ("FILE_BYTES", b"tide " * 300, "larger than"),
        ("UNPACKED_BYTES", gzip.compress(bytes(1001)), "unpacks to more"),
        ("UNPACKED_BYTES", zipped({name: gzip.compress(b"tide " * 120) for name in "ab"}), "unpacks to more"),
        ("ARCHIVE_ENTRIES", zipped({str(number): "" for number in range(1001)}), "more than 1,000 files"),
    ],
    ids=["size", "gzip", "nested", "entries"],
)
def test_limits(monkeypatch, limit, data, reason):
    monkeypatch.setattr(limits, limit, 1000)
    with pytest.raises(ct.CrosstopicError, match=f"big: .*{reason}"):
        read_sources([Source("big", data)])


def test_a_long_gzip_file_is_measured_and_then_read_whole(monkeypatch):
    monkeypatch.setattr(archives, "_READ_UNMEASURED", 10)
    data = gzip.compress(delimited().encode())
    assert load({"long.csv.gz": data}).documents["text"].tolist() == TEXTS
    monkeypatch.setattr(limits, "UNPACKED_BYTES", len(delimited().encode()) - 1)
    with pytest.raises(ct.CrosstopicError, match="unpacks to more"):
        load({"long.csv.gz": data})


def test_archives_write_nothing_and_xml_opens_nothing(tmp_path, monkeypatch):
    (inner := tmp_path / "inner").mkdir()
    monkeypatch.chdir(inner)
    assert load({"a.zip": zipped({"../out.txt": "Tides"})}).documents["id"].tolist() == ["a.zip/out.txt"]
    assert list(tmp_path.rglob("*")) == [inner]
    (tmp_path / "own.dtd").write_text('<!ENTITY word "private">')
    with pytest.raises(ct.CrosstopicError, match="XML is broken"):
        texts(f'<!DOCTYPE a SYSTEM "{(tmp_path / "own.dtd").as_uri()}"><a>&word;</a>', "a.xml")


@pytest.mark.parametrize("text", [" ".join(TEXTS * 20), "\n\n".join(TEXTS * 20), "tide " * 999, "桥在风中摇晃。" * 300])
def test_passages_lose_nothing_and_are_of_about_the_size_asked(text):
    passages = split_text(text, 50)
    assert "".join("".join(passages).split()) == "".join(text.split())
    assert len(passages) > 15
    assert max(len(passage.split()) for passage in passages) < 85


def test_passages_keep_their_documents_metadata():
    documents = load(
        {"f.csv": delimited([HEADER, [*ROWS[0][:3], " ".join(TEXTS)], ROWS[2]])}, passage_words=20
    ).documents
    assert documents[["id", "title"]].to_numpy().tolist() == [
        ["f.csv:1#1", "Tides"],
        ["f.csv:1#2", "Tides"],
        ["f.csv:2", "Bridges"],
    ]


def test_a_fault_of_our_own_is_not_called_damage_and_costs_no_other_file(monkeypatch, caplog):
    monkeypatch.setattr("crosstopic.readers.formats.read_json", lambda text: None + 1)
    files = {"a.json": '[{"text": "Tides"}]', "b.txt": "Tides and bees"}
    problems = load(files).sources.set_index("source")["problem"]
    assert "fault of its own (TypeError)" in problems["a.json"]
    assert ("damaged" in problems["a.json"], problems["b.txt"]) == (False, "")
    assert "Traceback" in caplog.text

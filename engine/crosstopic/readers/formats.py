"""Recognise a file by its content and hand it to its reader. The name only settles what content leaves open."""

import re
from itertools import chain

from crosstopic.errors import InputError, explain
from crosstopic.readers.archives import office_kind, opened_office_file
from crosstopic.readers.bibtex import is_bibtex, read_bibtex
from crosstopic.readers.decoding import Lines, decode, is_utf_8
from crosstopic.readers.delimited import read_delimited, read_lines
from crosstopic.readers.json_records import read_json
from crosstopic.readers.prose import read_html, read_pdf, read_text, read_word
from crosstopic.readers.source import Source
from crosstopic.readers.spreadsheet import read_workbook
from crosstopic.readers.table import Table
from crosstopic.readers.tagged import read_tagged
from crosstopic.readers.xml_records import read_xml

LONG_TABLE = 20_000_000  # bytes

_HEAD = 500_000
_TABLES = (".csv", ".tsv", ".tab", ".psv")
_EXPORTS = (".ris", ".bib", ".nbib", ".ciw", ".enw", ".json", ".jsonl", ".ndjson", ".xml", ".xlsx", ".xls", ".ods")
_BINARY = (".pdf", ".docx", ".doc", ".zip")
_JSON = re.compile(r'\s*(?:\{\s*["}]|\[\s*(?:\{\s*["}]|\[\s*["\d\]]|"[^\n]*"\s*[,\]]|\]\s*$))')
_HTML = re.compile(r"<(?:!doctype html|html|head|body|div|p|table|h1|article|meta)[\s>]", re.IGNORECASE)
_REFUSED = {
    b"{\\rtf": "It is RTF. Save it as docx or plain text.",
    b"Rar!": "It is a RAR archive. Pack the files as a ZIP.",
    b"7z\xbc\xaf": "It is a 7z archive. Pack the files as a ZIP.",
    b"PAR1": "It is a Parquet file. Save it as CSV, or pass its DataFrame to prepare.",
    b"version https://git-lfs": "It is only Git's pointer to a large file. Fetch the file itself.",
}


def read_tables(source: Source, encoding: str | None = None) -> list[Table]:
    """The records of one unpacked file. Whatever the bytes, the only error is an InputError that says what to do."""
    if source.problem:
        raise InputError(source.problem)
    try:
        return _read_binary(source.data) or [_read_long_table(source) or _read_text(source, encoding)]
    except InputError:
        raise
    except RecursionError as error:
        raise InputError("It is nested too deeply to read. Export or save it again.") from error
    except Exception as error:  # a fault of our own, which is logged and must not cost the other files
        raise InputError(f"It was not read, though it may be sound. {explain(error)}") from error


def _read_binary(data: bytes) -> list[Table] | None:
    for start, message in _REFUSED.items():
        if data.startswith(start):
            raise InputError(message)
    if data[257:262] == b"ustar":
        raise InputError("It is a tar archive. Unpack it, or pack the files as a ZIP.")
    if data[:1024].lstrip().startswith(b"%PDF-"):
        return [read_pdf(data)]
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        return read_workbook(data)
    if not data.startswith(b"PK\x03"):
        return None
    with opened_office_file(data) as archive:
        kind = office_kind(archive)
    if kind == "other":
        raise InputError("It is an office file of a kind that Crosstopic does not read. Save it as docx, xlsx or PDF.")
    return read_workbook(data) if kind == "workbook" else [read_word(data)]


def _read_long_table(source: Source) -> Table | None:
    """Line by line, if the file is long, is in UTF-8 and opens as a table."""
    if len(source.data) < LONG_TABLE or source.suffix not in _TABLES or not is_utf_8(source.data):
        return None
    head = _read_text(Source(source.name, source.data[: source.data.rfind(b"\n", 0, _HEAD) + 1 or _HEAD]), "utf-8")
    if not head.format.startswith("Table") or (table := read_lines(Lines(source.data), expected=True)) is None:
        return None
    table.encoding = "utf-8"
    if "\ufffd".encode() not in source.data and any("\ufffd" in cell for cell in chain(*table.columns.values())):
        table.notes.append("It has bytes that are not utf-8. They are shown as \ufffd.")
    return table


def _read_text(source: Source, encoding: str | None) -> Table:
    text, name = decode(source.data, encoding)
    if not text.strip():
        raise InputError("It is empty. Export or save it again.")
    table = _read_structure(text, source.suffix)
    if table is None or (table.format == "HTML" and source.suffix in _TABLES + _EXPORTS + _BINARY):
        if source.suffix in _TABLES + _EXPORTS + _BINARY:
            raise InputError(f"It is not the {source.suffix} file that its name promises. Export or download it again.")
        table = read_text(text, markdown=source.suffix in (".md", ".markdown"))
    table.encoding = name
    if not name.startswith("utf") and encoding is None:
        table.notes.append(f"Its encoding was guessed to be {name}. If letters look wrong, choose another.")
    if name.startswith("utf") and "\ufffd" in text and "\ufffd".encode(name)[-2:] not in source.data:
        line = text.count("\n", 0, text.index("\ufffd")) + 1
        table.notes.append(f"Line {line:,} has bytes that are not {name}. They are shown as \ufffd.")
    return table


def _read_structure(text: str, suffix: str) -> Table | None:
    head = text[:2000].lstrip()
    if _JSON.match(text):
        return read_json(text)
    if head.startswith("<") and suffix not in (".md", ".markdown"):
        if re.search(r"<(?:!doctype html|html)[\s>]", head, re.IGNORECASE):
            return read_html(text)
        if head.startswith(("<?xml", "<!DOCTYPE")) or suffix == ".xml" or _is_one_element(text):
            return read_html(text) if suffix != ".xml" and _HTML.match(head) else read_xml(text)
    if suffix in (".html", ".htm", ".xhtml") and _HTML.search(text):
        return read_html(text)
    if is_bibtex(text):
        return read_bibtex(text)
    tagged = read_tagged(text)
    return read_delimited(text, expected=suffix in _TABLES) if tagged is None else tagged


def _is_one_element(text: str) -> bool:
    root = re.match(r"\s*<([\w:-]+)[\s>]", text)
    return root is not None and text.rstrip().endswith(f"</{root[1]}>")

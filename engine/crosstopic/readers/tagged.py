"""Exports that put each field on lines of its own, behind a tag or under a label.

One reader serves them all. A dialect says what a field's first line looks like and where records part. RIS has
libraries, but they drop records at what databases really write: counters between records, a missing last ER.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from crosstopic.errors import InputError
from crosstopic.readers import names
from crosstopic.readers.table import Table, from_records

_DASHED = r"([A-Z][A-Z0-9]{1,3})\s{0,3}[-–—](?:\s+|$)(.*)"
_SPACED = r"([A-Z][A-Z0-9])(?: (.*)|$)"
_BILINGUAL = r"([A-Za-z]{2,20}-[\u4e00-\u9fff]{1,8}): *(.*)"
_COUNTER = r"<\d+\.? ?>"
_RIS = (
    "abstract=AB N2, title=TI T1, year=PY Y1 YR DA, journal=JF T2 JO JA BT, doi=DO DI L3 M3, keywords=KW, authors=AU A1"
)
_MEDLINE = "abstract=AB OAB, title=TI BTI, year=DP, journal=JT TA, doi=LID AID, keywords=OT MH, authors=FAU AU"
_OVID = "abstract=AB, title=TI, year=YR DP, journal=JN SO, doi=DO DI DOI, keywords=KW KF KY ID, authors=AU"


@dataclass(frozen=True)
class _Dialect:
    """Patterns for whole lines. signs: all must occur. field: gives tag and value. boundary: starts or ends a record.

    tags: each column's tags, best first. Without them, the tags are the column names.
    """

    name: str
    signs: tuple[str, ...]
    field: str
    boundary: str
    tags: str = ""


_DIALECTS = [
    _Dialect("RIS", (r"TY {1,3}- +\w.*", r"(?:TI|T1|AB|N2|AU|A1|ER) {1,3}-.*"), _DASHED, r"(?:TY|ER) {1,3}-.*", _RIS),
    _Dialect("Ovid", (_COUNTER, r"(?:TI|AB) {1,3}- .*"), _DASHED, _COUNTER, _OVID),
    _Dialect("PubMed", (r"PMID- *\d+",), _DASHED, r"PMID-.*", _MEDLINE),
    _Dialect("ERIC", (r"OWN {1,3}- .*", r"TI {1,3}- .*"), _DASHED, r"OWN {1,3}-.*", _MEDLINE),
    _Dialect(
        "Web of Science", (r"PT [A-Z]", r"(?:TI|AU|AB) .*"), _SPACED, r"PT [A-Z]|E[RF]",
        "abstract=AB, title=TI, year=PY EA, journal=SO, doi=DI, keywords=DE ID, authors=AF AU",
    ),
    _Dialect("RefWorks", (r"RT [A-Z].{2,40}", r"T1 .*"), _SPACED, r"RT [A-Z].{2,40}", _RIS.replace("KW", "K1")),
    _Dialect(
        "EndNote", (r"%0 [A-Z].*", r"%T .*"), r"%(\S) (.*)", r"%0 .*",
        "abstract=X, title=T, year=D, journal=J B, doi=R, keywords=K, authors=A",
    ),
    _Dialect("Cochrane", (r"Record #\d+ of \d+", r"TI: .*"), r"([A-Z]{2,3}): +(.*)", r"Record #\d+ of \d+", _OVID),
    _Dialect("Ovid", (_COUNTER, r"Title"), r"([A-Z][\w /()&,'-]{1,60})()", _COUNTER),
    _Dialect("Embase", (r"RECORD \d+", r"TITLE"), r"([A-Z][A-Z /()&,'-]{1,60})()", r"RECORD \d+"),
    _Dialect("CNKI", (r"Title-题名: .*",), _BILINGUAL, r"(?:SrcDatabase-来源库|DataType): .*"),
    _Dialect("Scopus", (r"EXPORT DATE:.*", r"SOURCE: Scopus"), r"([A-Z][A-Z /'-]{1,40}): +(.*)", r"SOURCE: Scopus"),
]  # fmt: skip
_LISTS = ("keywords", "authors")
# Where labels are free words, these belong to the abstract above them.
_SECTION = re.compile(r"(?i)(?:method|result|conclusion|objective|background|aim|purpose|finding|discussion|design)s?")
_HEAD = 300_000
# Scopus gives these no labels: the title's line, and then "(2024) Journal, 29 (2), pp. 121 - 137".
_CITATION = re.compile(r"(?m)^(.+)\n\((\d{4})\) (.*?)(?:, (?:\d|pp?\.|art\. no|Cited |\(|\.|Part ).*|[,. ]*)$")


def read_tagged(text: str) -> Table | None:
    """The records, or None if the text is in none of these dialects."""
    head = text[:_HEAD]
    for dialect in _DIALECTS:
        if all(re.search(_line(sign), head) for sign in dialect.signs):
            if dialect.name == "Scopus":
                text = _CITATION.sub(r"TITLE: \1\nYEAR: \2\nSOURCE TITLE: \3", text)
            records = (_name_fields(fields, dialect) for fields in _records(text, dialect))
            return from_records(dialect.name, filter(None, records), export=True)
    if re.match(r"\s*1\. ", head) and re.search(r"^(?:DOI: .*\n)?PMID: \d+", head, re.MULTILINE):
        raise InputError("It is PubMed's text for reading, which has no fields. Save it again with Format: PubMed.")
    return None


def _records(text: str, dialect: _Dialect) -> Iterator[dict[str, list[str]]]:
    """Each record's tags with their values. A line without a tag carries on the value before it."""
    field = re.compile(dialect.field)
    starts = [line.start() for line in re.finditer(_line(dialect.boundary), text)]
    for start, end in pairwise([0, *starts, len(text)]):
        tagged: list[tuple[str, list[str]]] = [("", [])]
        for line in filter(None, map(str.rstrip, text[start:end].split("\n"))):
            match = field.fullmatch(line)
            if match and not (tagged[-1][0].lower() == "abstract" and _SECTION.fullmatch(match[1])):
                tagged.append((match[1], [match[2] or ""]))
            else:
                tagged[-1][1].append(line.strip())
        fields = defaultdict(list)
        for tag, lines in tagged[1:]:
            fields[tag].append(" ".join(lines).strip())
        yield fields


def _name_fields(fields: dict[str, list[str]], dialect: _Dialect) -> dict[str, str]:
    """The record under our column names. Empty for what lies between records."""
    if not dialect.tags:
        record = {label: " ".join(values) for label, values in fields.items()}
        return record if any(names.role(label) in ("title", "abstract", "citation") for label in record) else {}
    record = {}
    for column, tags in (part.split("=") for part in dialect.tags.split(", ")):
        found = [fields[tag] for tag in tags.split() if any(fields.get(tag, []))]
        if column == "doi":  # PubMed lists other identifiers under the same tags
            dois = (doi[0] for values in found for value in values if (doi := re.search(r"\b10\.\d+/\S+", value)))
            record[column] = next(dois, "")
        else:
            record[column] = ("; " if column in _LISTS else " ").join(found[0]) if found else ""
    return record if any(record.values()) else {}


def _line(pattern: str) -> str:
    return rf"(?m)^(?:{pattern})[ \t]*$"

"""ProQuest's text export: labelled fields, of which the full text may hold anything, labels included."""

import re

from crosstopic.readers.columns import missing_reason
from crosstopic.readers.table import Table, from_records

_RULE = re.compile(r"(?m)^_{20,}[ \t]*$")
_LABEL = re.compile(r"([A-Z][\w /()&-]{1,40}): +(.*)", re.DOTALL)
_PROSE = ("Abstract", "Full text")
# Only these end an abstract or a full text.
_KNOWN = re.compile(
    r"Links|Full text|Subject|Location|People|Company / organization|Title|Author|Publication \w+|Source type|Credit"
    r"|(?:Business indexing term|Identifier / keyword|MeSH|Classification|Ethnicity|Advisor|Database|Copyright|DOI)"
    r"|ProQuest document ID|Document \w+|Language of publication"
)


def read_proquest(text: str) -> Table | None:
    if not (_RULE.search(text, 0, 100_000) and re.search(r"(?m)^ProQuest document ID: ", text)):
        return None
    between = "\n\n" if "\n\nProQuest document ID: " in text else "\n"
    found = (_fields(record, between) for record in _RULE.split(text))
    records = [record for record in found if record.keys() & {"Title", *_PROSE}]
    whole = [record for record in records if record.get("Full text") and not _is_study(record)]
    if 2 * len(whole) <= len(records):
        return from_records("ProQuest", records, export=True)
    return from_records("ProQuest", map(_article, records))


def _fields(record: str, between: str) -> dict[str, str]:
    fields, label = {"": ""}, ""
    for block in filter(None, map(str.strip, record.split(between))):
        found = _LABEL.fullmatch(block)
        if found and (label not in _PROSE or _KNOWN.fullmatch(found[1])):
            label, block = found[1], found[2]
        fields[label] = f"{fields.get(label, '')}\n{block}".strip()
    return {name: value if name == "Full text" else " ".join(value.split()) for name, value in fields.items() if name}


def _is_study(record: dict[str, str]) -> bool:
    """Then its abstract is the text, as in any other database."""
    is_scholarly = re.search("Scholarly|Dissertation|Conference|Working", record.get("Source type", "Scholarly"))
    return is_scholarly is not None and not missing_reason(record.get("Abstract", ""))


def _article(record: dict[str, str]) -> dict[str, str]:
    full, abstract = record.pop("Full text", ""), record.pop("Abstract", "")
    paper = record.get("Publication title", "").partition(";")[0]  # its place follows
    return {"newspaper": paper, "text": abstract if missing_reason(full) else full} | record

"""BibTeX, as reference managers, databases, PMLR and the ACL Anthology write it."""

import logging
import re
from collections.abc import Iterator

import bibtexparser
from bibtexparser import model

from crosstopic.readers.table import Table, from_records
from crosstopic.readers.tex import tex_letters

_ENTRY = re.compile(r"^[ \t]*@[A-Za-z]{3,20}[ \t]*[{(][^\n=]{0,300}?,\s{0,50}[\w-]{1,40}\s{0,50}=", re.MULTILINE)
_KEY = re.compile(r"^([ \t]*@(?!string|comment|preamble)[A-Za-z]{3,20}[ \t]*\{)[^\n=]{0,300},", re.MULTILINE | re.I)

logging.getLogger("bibtexparser").addHandler(logging.NullHandler())  # failures are reported as skipped records


def is_bibtex(text: str) -> bool:
    """Whether entries make up the text, unlike a README that ends with how to cite it."""
    entry = _ENTRY.search(text[:100_000])
    if not entry:
        return False
    before = [line for line in text[: entry.start()].split("\n") if line.strip() and line.lstrip()[0] not in "%@"]
    return "```" not in "".join(before) and (len(before) <= 4 or len(_ENTRY.findall(text[:100_000])) >= 3)


def read_bibtex(text: str) -> Table:
    """A record for each entry. An @Proceedings entry without an abstract describes the volume, and is not one."""
    # Keys are of no use here, and exports repeat them or put anything in them.
    library = bibtexparser.parse_string(_KEY.sub(lambda entry: f"{entry[1]}k{entry.start()},", text))
    return from_records("BibTeX", _records(library), export=True)


def _records(library: bibtexparser.Library) -> Iterator[dict[str, str] | str]:
    volume: dict[str, str] = {}
    for block in library.blocks:
        entry = block.ignore_error_block if isinstance(block, model.ParsingFailedBlock) else block
        if isinstance(entry, model.Entry):
            record = {field.key.lower(): _value(field.key.lower(), str(field.value)) for field in entry.fields}
            if entry.entry_type.lower() != "proceedings" or record.get("abstract"):
                yield volume | record
            elif "shortname" in record:  # PMLR's header gives what its papers leave out
                volume = {"venue": record["shortname"], "year": record.get("year", "")}
        elif isinstance(block, model.ParsingFailedBlock) and entry is None:
            yield f"the entry at line {(block.start_line or 0) + 1:,} is broken: check its braces"


def _value(name: str, value: str) -> str:
    """Line breaks are layout. The abstract keeps its TeX for `prepare`; names and titles are for reading."""
    value = " ".join(value.split())
    if name == "abstract":
        return re.sub(r"^\{([^{}]*)\}$", r"\1", value)
    return re.sub(r"\\([&%_#$])|[{}]", r"\1", tex_letters(value))

"""Books from Project Gutenberg, without the header and the licence around them."""

import re

from crosstopic.readers.table import Table, one_document
from crosstopic.readers.transcripts import read_transcript

_START = re.compile(r"(?im)^ *(?:\*{3} ?START OF TH\w+ PROJECT GUTENBERG[^*]{0,300}\*{3}|\*END\*.*SMALL PRINT.*)")
_END = re.compile(r"(?im)^[ \t]*(?:\*{3} ?)?END OF (?:TH(?:E|IS) )?PROJECT GUTENBERG")
_CREDIT = re.compile(r"\A(?:Produced by|E-?text prepared by) (?:.+\n){1,6}\n")


def read_gutenberg(text: str) -> Table | None:
    if (start := _START.search(text[:30_000])) is None:
        return None
    body = _CREDIT.sub("", _END.split(text[start.end() :], maxsplit=1)[0].strip()).strip()
    fields = {name.lower(): value for name, value in re.findall(r"(?m)^(Title|Author): (.+)", text[: start.start()])}
    play = read_transcript(body)
    table = one_document("Project Gutenberg", play.columns["text"][0] if play else body, fields)
    table.notes = ["Project Gutenberg's header and licence were left out.", *(play.notes if play else [])]
    return table

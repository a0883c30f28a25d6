"""Downloads from Factiva, with or without its field codes. Each article ends with its accession number."""

import re

from crosstopic.readers.table import Table, from_records

_END = re.compile(r"(?m)^(?:AN[ \t\xa0]+)?Do[ck]umento? [A-Za-z0-9]{20,30}[ \t]*$")
_CODE = re.compile(
    r"(?m)^[ \t]*(SE|CLM|HD|BY|CR|WC|PD|ET|SN|SC|NGC|GC|ED|PG|VOL|LA|CY|LP|TD|CT|RF|ART|CO|IN|NS|RE|IPC|IPD|PUB|AN)"
    r"(?:[ \t\xa0]*$|[\t\xa0][ \t]*)"
)
_LENGTH = re.compile(r"[\d,. ]+ (?:words|Wörter|mots|palabras|parole|palavras|woorden)")
_NOTICE = re.compile(r"(?i)©|\(c\)|copyright|all rights reserved")
_HEAD_LINES = 12


def read_factiva(text: str) -> Table | None:
    articles = _END.split(text)[:-1]
    records = [_coded(article) or _plain(article) for article in articles]
    if not any(records):
        return None
    return from_records("Factiva", [record or "its heading is not laid out as Factiva's are" for record in records])


def _coded(article: str) -> dict[str, str] | None:
    parts = _CODE.split(article)
    fields = {code: value.strip() for code, value in zip(parts[1::2], parts[2::2], strict=True)}
    if not {"PD", "SN"} <= fields.keys():
        return None
    columns = {"newspaper": "SN", "date": "PD", "title": "HD", "author": "BY", "section": "SE"}
    record = {column: fields.get(code, "") for column, code in columns.items()}
    return record | {"text": "\n\n".join(fields[code] for code in ("LP", "TD") if fields.get(code))}


def _plain(article: str) -> dict[str, str] | None:
    """Headline, perhaps a byline, the length, the date, perhaps a time, the paper, and codes down to the copyright."""
    lines = [line.strip() for line in article.split("\n") if line.strip()]
    length = next((place for place, line in enumerate(lines[:-3]) if _LENGTH.fullmatch(line)), None)
    if length is None:
        return None
    paper = length + 2 + bool(re.match(r"\d\d?:\d\d", lines[length + 2]))
    head = list(enumerate(lines))[paper + 1 : paper + _HEAD_LINES]
    body = next((place + 1 for place, line in head if _NOTICE.search(line)), None)
    body = body or next((place for place, line in head if len(line.split()) > 5), paper + 1)
    above = lines[max(length - 3, 0) : length]
    author = above.pop() if len(above) > 1 and (above[-1].startswith("By ") or len(above[-1].split()) < 4) else ""
    record = {"newspaper": lines[paper], "date": lines[length + 1], "title": " ".join(above[-1:]), "author": author}
    return record | {"text": "\n\n".join(lines[body:])}

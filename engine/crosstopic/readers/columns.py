"""Decide which column of a table is the text, and which hold its title, year, DOI and keywords."""

import re
from dataclasses import dataclass

import pandas as pd

from crosstopic.data.dates import date_column, read_dates
from crosstopic.errors import InputError
from crosstopic.readers import names
from crosstopic.readers.options import ReadOptions
from crosstopic.readers.table import Table

_PLACEHOLDER = re.compile(
    r"\W*(?:(?:no|without) (?:abstract|summary|text)s?(?: (?:is )?(?:available|provided|found))?(?: for this \w+)?"
    r"|(?:an |the )?(?:abstract|summary) (?:is )?(?:not available|unavailable|missing|not provided)(?: for this \w+)?"
    r"|this (?:article|paper) (?:has no|does not have an) abstract|(?:not|none) available|n/a|na|nan|null|none"
    r"|abstract|)\W*|\s*\[ ?(?:deleted|removed)(?: by \w+)? ?\]\s*",
    re.IGNORECASE,
)
_YEAR = re.compile(
    r"(?<![\d.])(1[4-9]\d\d|20\d\d)(?:[01]\d[0-3]\d)?(?!\d)|(?<=\d\.)(?<!\d{5}\.)(1[4-9]\d\d|20\d\d)(?!\d)"
)
_SAMPLE = 2000


class NoText(InputError):
    """No file has text where it was looked for. `columns` are the other places to look; `has_titles`, one of them."""

    def __init__(self, message: str, columns: tuple[str, ...] = (), has_titles: bool = False) -> None:
        super().__init__(message)
        self.columns, self.has_titles = columns, has_titles


@dataclass(frozen=True)
class Roles:
    """The column that has each role in one table, or None."""

    text: str | None
    title: str | None
    year: str | None
    doi: str | None
    keywords: str | None
    id: str | None
    export: bool


def assign_roles(table: Table, options: ReadOptions) -> Roles:
    """The columns that the user named, where this table has them, and guesses for the rest."""
    title, year, doi = (find(table, getattr(options, role)) or best(table, role) for role in ("title", "year", "doi"))
    year = year or date_column(list(table.columns), lambda name: pd.Series(_cells(table, name)))
    found = {names.role(name) for name in table.columns}
    export = table.export or ("title" in found and len(found & {"doi", "citation", "journal"}) >= 2)
    text = "text" if table.whole else find(table, options.text) or _guess_text(table, title, export)
    ids = None if export else best(table, "id")
    return Roles(text, title, year, doi, best(table, "keywords"), ids, export)


def find(table: Table, wanted: str | None) -> str | None:
    """The column of this name in any spelling. "title" also finds "Article Title", and so for the other roles."""
    if wanted is None or wanted in table.columns:
        return wanted
    same = next((name for name in table.columns if names.key(name) == names.key(wanted)), None)
    role = names.role(wanted)
    return same or (best(table, role) if role in ("abstract", "title", "year", "doi", "journal", "keywords") else None)


def best(table: Table, role: str) -> str | None:
    """The column with the best name for this role, among those that hold anything."""
    return next((name for name in names.with_role(list(table.columns), role) if any(table.columns[name])), None)


def other_texts(table: Table, roles: Roles) -> dict[str, int]:
    """The columns of prose that were not taken for the text, with their letters."""
    if roles.export or table.whole or not roles.text:
        return {}
    rest = [name for name in table.columns if name not in (roles.text, roles.title) and "bibtex" not in name.lower()]
    rest = [name for name in rest if names.role(name) in (None, "text", "abstract") and is_prose(table, name)]
    varied = [name for name in rest if 2 * len(set(cells := _cells(table, name))) > min(len(cells), 20)]
    return {name: _letters(table, name) for name in varied}


def missing_reason(text: str) -> str | None:
    """Why this cell is no text, or None if it is."""
    if len(text) > 80 and not text.isspace():
        return None
    return "no text" if not text.strip() else "only a placeholder for text" if _PLACEHOLDER.fullmatch(text) else None


def years_in(cells: list[str]) -> list[int | None]:
    """As written, or else of a date that does not spell it out, such as 3/14/21 or Unix seconds."""
    year = {cell: year_in(cell) for cell in set(cells)}
    rest = [cell for cell, found in year.items() if found is None and cell.strip()]
    for cell, day in zip(rest, read_dates(pd.Series(rest, dtype=object)).days.tolist(), strict=True):
        year[cell] = day and day.year
    return [year[cell] for cell in cells]


def year_in(cell: str) -> int | None:
    """The year in a number or a date of any layout."""
    match = _YEAR.search(re.sub(r"^([12])[,.' ](\d{3})(?:[.,]0+)?$", r"\1\2", cell.strip()))
    return int(match[1] or match[2]) if match else None


def _guess_text(table: Table, title: str | None, export: bool) -> str | None:
    """In an export only the abstract will do, since its references and addresses are long too."""
    named = names.with_role(list(table.columns), "abstract")
    named = [name for name in named if not all(map(missing_reason, table.columns[name]))]
    named = named[:1] or names.with_role(list(table.columns), "text")
    if export:
        named = named or [name for name in table.columns if "abstract" in name.lower() and is_prose(table, name)]
        return max(named, key=lambda name: _letters(table, name), default=None)
    if not named and names.with_role(list(table.columns), "abstract"):
        return None
    prose = [name for name in table.columns if name != title and names.role(name) is None and is_prose(table, name)]
    longest = max(prose, key=lambda name: _letters(table, name), default=None)
    chosen = max(named, key=lambda name: _letters(table, name), default=None)
    # A column called "document" or "comment" may hold only file names or the odd remark.
    if chosen is None or (
        longest
        and names.key(chosen) != "text"
        and _letters(table, longest) > 5 * _letters(table, chosen)
        and not is_prose(table, chosen)
    ):
        return longest
    return chosen


def _cells(table: Table, name: str) -> list[str]:
    column = table.columns[name]
    return [cell for cell in column[:: 1 + len(column) // _SAMPLE] if cell.strip()] or list(filter(str.strip, column))


def _letters(table: Table, name: str) -> int:
    return sum(map(len, filter(str.strip, table.columns[name])))


def is_prose(table: Table, name: str) -> bool:
    """Several words in a typical cell, or a run of characters in a script without spaces."""
    cells = _cells(table, name)
    wordy = sum(
        bool(re.search(r"(?:[^\W\d]\S{0,40}\s+){2}[^\W\d]|[\u0e00-\u0eff\u3040-\u9fff]{6}", cell[:300]))
        for cell in cells
    )
    return wordy > len(cells) / 2

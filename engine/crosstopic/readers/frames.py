"""The three tables of a Collection."""

import re
from collections import defaultdict
from itertools import compress
from typing import Any

import pandas as pd

from crosstopic.data.columns import PASSAGE_OF
from crosstopic.data.corpus import Collection
from crosstopic.readers import names
from crosstopic.readers.options import GROUPINGS
from crosstopic.readers.part import Part
from crosstopic.readers.table import check_size

OWN_COLUMNS = ("id", "corpus", "text", "title", "year", "doi", "source")
_ROWS_AT_ONCE = 100_000
_DOI_PREFIX = re.compile(r"(?i)^\s*(?:https?://(?:dx\.)?doi\.org/|doi:\s*)")


def documents_frame(parts: list[Part]) -> pd.DataFrame:
    """id, corpus, text; title, year and doi where any file has them; source; then every other column."""
    own_ids = _own_ids(parts)
    columns: dict[str, list[Any]] = defaultdict(list)
    spelling: dict[str, str] = {}
    total = 0
    for part in parts:
        kept = [not reason for reason in part.reasons]
        for name, cells in _columns(part, own_ids).items():
            column = columns[spelling.setdefault(names.key(name), name)]
            column += [None] * (total - len(column))
            column += compress(cells, kept)
        total += sum(kept)
        check_size(total, len(columns))
    order = [name for name in OWN_COLUMNS if name in columns] + [name for name in columns if name not in OWN_COLUMNS]
    series = {}
    for name in order:
        cells = columns[name] + [None] * (total - len(columns[name]))
        series[name] = pd.Series(cells, dtype="Int64") if name == "year" else _strings(cells)
    return pd.DataFrame(series)


def _strings(cells: list[str | None]) -> pd.Series:
    """Converted in pieces, since a growing column would for a moment take three times its size."""
    pieces = [
        pd.Series(cells[first : first + _ROWS_AT_ONCE], dtype=str).fillna("")
        for first in range(0, len(cells) or 1, _ROWS_AT_ONCE)
    ]
    return pd.concat(pieces, ignore_index=True)


def skipped_frame(parts: list[Part], problems: dict[str, str]) -> pd.DataFrame:
    """source, record (from 1, not counting headers and empty rows; missing for a whole file) and reason."""
    rows: list[tuple[str, int | None, str]] = []
    listed = set()
    for part in parts:
        whole_file = problems.get(part.name, "").partition(". ")[0]  # the cure is said once, in `sources`
        for row, reason in enumerate(part.reasons):
            if reason:
                rows.append((part.name, row + 1, part.table.faults.get(row) or whole_file or reason))
                listed.add(part.name)
    rows += [(name, None, problem) for name, problem in problems.items() if name not in listed]
    table = pd.DataFrame(rows, columns=["source", "record", "reason"])
    return table.astype({"source": str, "record": "Int64", "reason": str})


def sources_frame(parts: list[Part], lacking: dict[str, str], problems: dict[str, str]) -> pd.DataFrame:
    """For each file or sheet: its format, encoding and size, the column of each role, its problem and warning."""
    rows = [
        {
            "source": part.name,
            "format": part.table.format,
            "encoding": part.table.encoding,
            "records": len(part.table),
            "documents": part.reasons.count(""),
            "corpus": part.grouping,
            **{
                role: None if part.table.whole else getattr(part.roles, role)
                for role in ("text", "title", "year", "doi")
            },
            "problem": lacking.get(part.name),
            "warning": part.table.warning,
        }
        for part in parts
    ]
    rows += [{"source": name, "records": 0, "documents": 0, "problem": problem} for name, problem in problems.items()]
    table = pd.DataFrame(rows)
    words = table.columns.difference(["records", "documents"])
    return table.assign(**{name: table[name].astype(str).fillna("") for name in words})


def reading_warnings(collection: Collection) -> list[str]:
    """A line for each file that may have been read wrongly. A collection that an earlier release stored has none."""
    sources = collection.sources
    pairs = zip(sources["source"], sources["warning"], strict=True) if "warning" in sources else ()
    return [f"{name}: {warning}" for name, warning in pairs if warning]


def chosen_columns(collection: Collection, role: str) -> list[str]:
    """The columns that have this role in the files that were read, commonest first."""
    return [name for name in collection.sources[role].value_counts().index if name]


def column_names(collection: Collection) -> list[str]:
    """The files' own columns that hold anything, under the names that they have there."""
    chosen = [name for role in ("text", "title", "year", "doi") for name in chosen_columns(collection, role)]
    chosen += [name for name in chosen_columns(collection, "corpus") if name not in GROUPINGS]
    others = [name.removesuffix(" (column)") for name in collection.documents if name not in (*OWN_COLUMNS, PASSAGE_OF)]
    return sorted({names.key(name): name for name in others + chosen}.values(), key=str.casefold)


def _own_ids(parts: list[Part]) -> bool:
    """Whether the files bring ids that tell all their documents apart."""
    ids = [
        cell.strip()
        for part in parts
        for cell, fault in zip(part.column(part.roles.id), part.reasons, strict=True)
        if not fault
    ]
    return all(ids) and len(set(ids)) == len(ids)


def _columns(part: Part, own_ids: bool) -> dict[str, list[Any]]:
    roles, table = part.roles, part.table
    numbered = [part.name] if table.whole else [f"{part.name}:{row + 1}" for row in range(len(table))]
    columns: dict[str, list[Any]] = {
        "id": [cell.strip() for cell in part.column(roles.id)] if own_ids else numbered,
        "corpus": part.labels,
        "text": part.texts,
        "source": [part.name] * len(table),
    }
    if roles.title or table.whole:
        columns["title"] = (
            [" ".join(cell.split()) for cell in part.column(roles.title)] if roles.title else part.path[-1:]
        )
    if roles.year:
        columns["year"] = part.years
    if roles.doi:
        columns["doi"] = [_DOI_PREFIX.sub("", cell).strip() for cell in part.column(roles.doi)]
    # A date says more than its year, so it stays.
    used = {roles.text, roles.title, roles.doi, roles.id if own_ids else None}
    used |= {name for name in (roles.year, part.grouping) if name and names.key(name) in ("year", "corpus")}
    taken = {*OWN_COLUMNS}
    for name, cells in table.columns.items():
        if name not in used and any(cells):
            while names.key(name) in taken:
                name += " (column)"
            taken.add(names.key(name))
            columns[name] = cells
    return columns

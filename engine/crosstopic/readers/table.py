"""What every format is read into, before any column has a meaning."""

import datetime
from collections.abc import Iterable
from dataclasses import dataclass, field

from crosstopic.errors import InputError
from crosstopic.readers import limits, names


@dataclass
class Table:
    """The records of one file or sheet, as columns of strings.

    faults: the rows that hold no record, and why. Their cells are blank, so that later rows keep their numbers.
    export: the format is bibliographic, so the text is the abstract.
    whole: the file is one document.
    part: the sheet's name, in a workbook with several.
    groupings: the only columns that may be guessed to name the corpus, where a program has added many of its own.
    corpus: the column that the file itself marks as the class of each record.
    problem: why none of it was read. warning: why it may have been read wrongly.
    """

    format: str
    columns: dict[str, list[str]]
    faults: dict[int, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    export: bool = False
    whole: bool = False
    encoding: str = ""
    part: str = ""
    groupings: list[str] | None = None
    corpus: str | None = None
    problem: str = ""
    warning: str = ""

    def __len__(self) -> int:
        return len(next(iter(self.columns.values()), []))

    def size(self) -> int:
        """Letters and cells. Cells that share one string, as value labels do, will each get a copy of it."""
        return sum(len(cells) + sum(map(len, cells)) for cells in self.columns.values())


def from_records(format: str, records: Iterable[dict[str, str] | str], export: bool = False) -> Table:
    """A table of records with any fields. A string in place of a record says why it could not be read."""
    listed = list(records)
    faults = {row: record for row, record in enumerate(listed) if isinstance(record, str)}
    rows = [{} if isinstance(record, str) else record for record in listed]
    spelling: dict[str, str] = {}  # Title in one record and title in the next are one column
    column = {name: spelling.setdefault(names.key(name), name) for row in rows for name in row}
    check_size(len(rows), len(spelling))
    columns = {name: [""] * len(rows) for name in spelling.values() or ["text"]}
    for place, row in enumerate(rows):
        for name, value in row.items():
            columns[column[name]][place] = columns[column[name]][place] or value
    return Table(format, columns, faults, export=export)


def one_document(format: str, text: str, fields: dict[str, str] | None = None) -> Table:
    columns = {name: [value] for name, value in (fields or {}).items() if value}
    return Table(format, columns | {"text": [text]}, whole=True)


def as_typed(cell: object) -> str:
    """A spreadsheet's or data frame's value, as it would stand in a CSV file."""
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    if isinstance(cell, datetime.date):
        return cell.isoformat()
    return cell.replace("\r\n", "\n") if isinstance(cell, str) else str(cell)


def check_size(rows: int, columns: int, most_cells: int | None = None) -> None:
    """Refuse a table that would not fit in memory, before it is built."""
    most_cells = min(most_cells or limits.CELLS, limits.CELLS)
    if columns > limits.COLUMNS or rows * columns > most_cells:
        raise InputError(
            f"It spans {rows:,} rows and {columns:,} columns; the most is {limits.COLUMNS:,} columns and "
            f"{most_cells:,} cells. Delete what you do not need and save it again."
        )

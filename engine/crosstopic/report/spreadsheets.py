"""Tables as CSV and xlsx, in which text stays text: no cell becomes a formula or a link."""

import codecs
import csv
import io
import re
from collections.abc import Iterable, Iterator, Mapping
from datetime import datetime
from typing import Any

import numpy as np
import pandas as pd
import xlsxwriter

_FORMULA = re.compile(r"[\t\r]|\s*[=+\-@]")
_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?")
_ROWS_AT_ONCE = 5000
MOST_SHEET_CELLS = 1_000_000  # a larger table takes long to write, and as long to open


def csv_bytes(table: pd.DataFrame) -> bytes:
    return b"".join(csv_pieces(table))


def csv_pieces(table: pd.DataFrame) -> Iterator[bytes]:
    """UTF-8 with a byte-order mark, without which Excel garbles accents. The index is left out.

    Text that a spreadsheet would run as a formula gets a leading apostrophe.
    """
    yield codecs.BOM_UTF8 + _lines([[_as_text(str(name)) for name in table.columns]])
    for first in range(0, len(table), _ROWS_AT_ONCE):
        columns = (_cells(column) for _, column in table.iloc[first : first + _ROWS_AT_ONCE].items())
        yield _lines(zip(*columns, strict=True))


def _lines(rows: Iterable[Iterable[Any]]) -> bytes:
    csv.writer(file := io.StringIO()).writerows(rows)
    return file.getvalue().encode()


def _cells(column: pd.Series) -> list[Any]:
    """Several times quicker than `to_csv` with a `float_format`."""
    if pd.api.types.is_float_dtype(column):
        cells = ("%.6g " * len(column) % tuple(column.fillna(0).tolist())).split()
    else:
        cells = column.tolist() if pd.api.types.is_numeric_dtype(column) else list(map(_as_text, column.tolist()))
    for place in np.flatnonzero(column.isna()):
        cells[place] = ""
    return cells


def _as_text(value: Any) -> Any:
    if isinstance(value, str) and _FORMULA.match(value) and not _NUMBER.fullmatch(value):
        return "'" + value
    return value


def workbook_bytes(tables: Mapping[str, pd.DataFrame]) -> bytes:
    """A sheet for each table. That of a very large one points to its CSV file."""
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"constant_memory": True}) as book:
        book.set_properties({"created": datetime(2000, 1, 1)})  # a fixed date keeps the bytes the same
        bold = book.add_format({"bold": True})
        for name, table in tables.items():
            pointer = pd.DataFrame({"note": [f"This table has {len(table):,} rows. It is in {name}.csv."]})
            _fill(book.add_worksheet(name), table if table.size <= MOST_SHEET_CELLS else pointer, bold)
    return file.getvalue()


def _fill(sheet: Any, table: pd.DataFrame, bold: Any) -> None:
    sheet.freeze_panes(1, 0)
    for column, name in enumerate(table.columns):
        longest = max([len(str(name)), *(len(v) for v in table.iloc[:200, column] if isinstance(v, str))])
        sheet.set_column(column, column, min(max(longest + 2, 10), 50))
        sheet.write_string(0, column, str(name), bold)
    for row, values in enumerate(table.itertuples(index=False, name=None), start=1):
        for column, value in enumerate(values):
            if isinstance(value, bool | np.bool_):
                sheet.write_boolean(row, column, bool(value))
            elif isinstance(value, float | np.floating):
                if np.isfinite(value):
                    sheet.write_number(row, column, float(f"{value:.6g}"))
            elif isinstance(value, int | np.integer):
                sheet.write_number(row, column, value)
            elif value is not None and value is not pd.NA and value is not pd.NaT:
                sheet.write_string(row, column, str(value))

"""Excel and OpenDocument workbooks."""

import datetime
import io
import re

from python_calamine import CalamineWorkbook, PasswordError, SheetVisibleEnum

from crosstopic.errors import InputError
from crosstopic.readers import grid
from crosstopic.readers.archives import opened_office_file
from crosstopic.readers.table import Table, check_size

_CELL = re.compile(rb"""<(?:\w+:)?c\s[^>]{0,200}?\br=["']([A-Za-z]{1,7})(\d{1,10})["'][^>]{0,200}?(?<!/)>""")


def read_workbook(data: bytes) -> list[Table]:
    """A table for each visible sheet that is not empty."""
    if data.startswith(b"PK"):
        _check_extent(data)
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        visible = [sheet.name for sheet in book.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible]
        sheets = {name: book.get_sheet_by_name(name).to_python() for name in visible}
    except PasswordError as error:
        raise InputError("It is encrypted. Save a copy without a password.") from error
    except (KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # a panic in the Rust parser is not an Exception
        raise InputError(
            "It is a damaged or encrypted Office file, or an old .doc. Save it as xlsx or docx."
        ) from error
    sheets = {name: rows for name, rows in sheets.items() if rows}
    if not sheets:
        raise InputError("The workbook is empty. Choose another file.")
    tables = [grid.from_rows("Spreadsheet", [list(map(_as_typed, row)) for row in rows]) for rows in sheets.values()]
    for table, name in zip(tables, sheets, strict=True):
        table.part = name if len(tables) > 1 else ""
    if any(grid.roles(list(table.columns)) & {"abstract", "text"} for table in tables):
        for table in tables:
            if len(table.columns) == 1 and not grid.roles(list(table.columns)):
                table.faults = dict.fromkeys(range(len(table)), "the sheet looks like notes: if not, head it 'text'")
    return tables


def _check_extent(data: bytes) -> None:
    """The parser allocates the whole rectangle, so one cell in the far corner would exhaust the memory."""
    with opened_office_file(data) as archive:
        for entry in archive.infolist():
            with archive.open(entry) as file:
                cells = _CELL.findall(file.read(entry.file_size + 1))
            last = max((letters.upper() for letters, _ in cells), key=lambda name: (len(name), name), default=b"")
            columns = sum((letter - 64) * 26**place for place, letter in enumerate(last[::-1]))
            check_size(max((int(row) for _, row in cells), default=0), columns)


def _as_typed(cell: object) -> str:
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    if isinstance(cell, datetime.date):
        return cell.isoformat()
    return cell.replace("\r\n", "\n") if isinstance(cell, str) else str(cell)

"""Excel and OpenDocument workbooks."""

import io
import re
from xml.etree.ElementTree import Element

from python_calamine import CalamineWorkbook, PasswordError, SheetVisibleEnum

from crosstopic.errors import InputError
from crosstopic.readers import grid, limits
from crosstopic.readers.archives import opened_office_file
from crosstopic.readers.table import Table, as_typed, check_size
from crosstopic.readers.xml_records import parse_xml

_CELL = re.compile(rb"""<(?:\w+:)?c\s[^>]{0,200}?\br=["']([A-Za-z]{1,7})(\d{1,10})["'][^>]{0,200}?(?<!/)>""")


def read_workbook(data: bytes) -> list[Table]:
    """A table for each visible sheet that is not empty. A hidden sheet is listed, and not read."""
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
    tables = [grid.from_rows("Spreadsheet", [list(map(as_typed, row)) for row in rows]) for rows in sheets.values()]
    for table, name in zip(tables, sheets, strict=True):
        table.part = name if len(tables) > 1 else ""
    if any(grid.roles(list(table.columns)) & {"abstract", "text"} for table in tables):
        for table in tables:
            if len(table.columns) == 1 and not grid.roles(list(table.columns)):
                table.faults = dict.fromkeys(range(len(table)), "the sheet looks like notes: if not, head it 'text'")
    hidden = "The sheet is hidden. To read it, unhide it and save the workbook."
    unseen = [name for name in book.sheet_names if name not in visible]
    return tables + [Table("Spreadsheet", {}, part=name, problem=hidden) for name in unseen]


def _check_extent(data: bytes) -> None:
    """The parser allocates the whole rectangle, so one cell in the far corner would exhaust the memory."""
    with opened_office_file(data) as archive:
        for entry in archive.infolist():
            with archive.open(entry) as file:
                content = file.read(entry.file_size + 1)
            if entry.filename == "content.xml":
                _check_repeats(content)
            cells = _CELL.findall(content)
            last = max((letters.upper() for letters, _ in cells), key=lambda name: (len(name), name), default=b"")
            columns = sum((letter - 64) * 26**place for place, letter in enumerate(last[::-1]))
            check_size(max((int(row) for _, row in cells), default=0), columns, limits.SHEET_CELLS)


def _check_repeats(content: bytes) -> None:
    """In ods a row or cell can say that it is repeated. Empty ones at the end cost nothing, and are usual."""
    size = 0
    for sheet in parse_xml(content).iter("table"):
        rows = last_row = widest = 0
        for row in sheet.iter("table-row"):
            columns, times = 0, _repeats(row, "number-rows-repeated")
            rows += times
            for cell in row:
                columns += (across := _repeats(cell, "number-columns-repeated"))
                if len(cell) or any(name.endswith("value-type") for name in cell.attrib):
                    last_row, widest = rows, max(widest, columns)
                    size += (times * across - 1) * (50 + sum(map(len, cell.itertext())))
        check_size(last_row, widest, limits.SHEET_CELLS)
    if size > limits.REPEATED_BYTES:
        raise InputError("Its rows or cells are repeated so often that they would fill the memory. Delete the copies.")


def _repeats(element: Element, name: str) -> int:
    return next((int(value) for key, value in element.items() if key.endswith(name) and value.isdecimal()), 1)

"""Workbooks of Excel and LibreOffice."""

import datetime
import io
import re
import zipfile
from typing import Any

from strooplab.data.readers.core import archives
from strooplab.data.readers.core.cells import CellTable
from strooplab.data.readers.core.options import ReadOptions
from strooplab.data.readers.core.problems import NotData, Remedy, doubt, quoted
from strooplab.data.readers.formats import grids
from strooplab.errors import failure, nearest
from strooplab.text.messages import Quoted, message

# We put this in the keywords of each workbook that we write, where it survives being saved again.
EXPORT_MARK = "strooplab export, format 1"
# A sheet is held as a rectangle from A1 to its last filled row and column.
MOST_CELLS = 50_000_000
_MOST_EMPTY_CELLS = 5_000_000  # beyond these, at least one cell in twenty must be filled
_MOST_RATIO = 50  # real workbooks unpack to 5 to 20 times their size
_FILLED = re.compile(
    rb"""<(?:\w+:)?c\s(?:[^<>]*?\s)??r=["']([A-Za-z]+)(\d+)["'][^<>]*(?<!/)>(?!</)"""
)
_UNPLACED = re.compile(rb"<(?:\w+:)?c(?:>|\s(?![^<>]*\br=))")
_ERROR_TYPE = b' t="e"'


def is_workbook(data: bytes) -> bool:
    """Whether the bytes begin as those of an xlsx, ods or xls file do."""
    return data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0"))


def is_export(data: bytes) -> bool:
    try:
        with (
            zipfile.ZipFile(io.BytesIO(data)) as archive,
            archive.open("docProps/core.xml") as core,
        ):
            return b"strooplab export" in core.read(100_000)
    except (zipfile.BadZipFile, KeyError):
        return False


def read_workbook(data: bytes, options: ReadOptions, *, named: bool) -> CellTable:
    if not named and is_export(data):
        raise NotData(message("reading.workbook.own_export"))
    return table_among(_sheets(data), options)


def table_among(sheets: dict[str, list[list[Any]]], options: ReadOptions) -> CellTable:
    """The sheet that the options name, or else the one that looks most like trials."""
    title = _sheet_with_trials(sheets, options) if options.sheet is None else options.sheet
    if title not in sheets:
        raise failure("reading.workbook.no_sheet", nearest(title, sheets), name=title)
    rows, layout = _rows(sheets[title]), message("reading.layout.sheet", name=Quoted(title))
    return grids.arrange(rows, range(1, len(rows) + 1), options, layout, "row")


def sheet_rows(data: bytes) -> dict[str, list[list[str]]]:
    """Every sheet's cells as text, by its title."""
    return {title: _rows(sheet) for title, sheet in _sheets(data).items()}


def _sheet_with_trials(sheets: dict[str, list[list[Any]]], options: ReadOptions) -> str:
    tops = {title: _rows(rows[: grids.HEADER_WITHIN]) for title, rows in sheets.items() if rows}
    scores = {title: grids.best_header(rows, options)[0] for title, rows in tops.items()}
    if not scores:
        raise failure("reading.file.empty")
    best = [title for title, score in scores.items() if score == max(scores.values())]
    if len(best) > 1 and (scores[best[0]] or options.header):
        raise doubt(
            "reading.workbook.several_sheets",
            Remedy("sheet", (), tuple(best), "reading.advice.choose_sheet"),
            names=quoted(best),
        )
    return best[0]


def _sheets(data: bytes) -> dict[str, list[list[Any]]]:
    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum

    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(_checked(data)))
        return {
            sheet.name: book.get_sheet_by_name(sheet.name).to_python(skip_empty_area=False)
            for sheet in book.sheets_metadata
            if sheet.typ == SheetTypeEnum.WorkSheet
        }
    except (CalamineError, *archives.DAMAGE) as error:
        raise failure("reading.workbook.unreadable", error=str(error)) from None


def _checked(data: bytes) -> bytes:
    """The workbook, once it is known to fit in memory, and with its error codes as text."""
    if not data.startswith(b"PK"):  # an xls file is not packed, and has at most 256 columns
        return data
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        members = archive.infolist()
        archives.check_size(sum(member.file_size for member in members), len(data), _MOST_RATIO)
        if {"xl/workbook.xml", "content.xml"}.isdisjoint(archive.namelist()):
            raise failure("reading.workbook.other_zip")
        area, errors = 0, False
        for member in (member for member in members if member.filename.lower().endswith(".xml")):
            xml = archive.read(member)
            if b"sheetData" in xml:
                area, errors = area + _area(xml), errors or _ERROR_TYPE in xml
            elif member.filename == "content.xml":
                area += sum(map(_ods_area, re.split(rb"<table:table[\s>]", xml)[1:]))
        if area > MOST_CELLS:
            raise failure("reading.workbook.too_large", most_cells=MOST_CELLS)
        if not errors:
            return data
        # calamine gives #DIV/0! as an empty cell, which would pass for a miss.
        rewritten = io.BytesIO()
        with zipfile.ZipFile(rewritten, "w") as copy:
            for name in dict.fromkeys(archive.namelist()):
                copy.writestr(name, archive.read(name).replace(_ERROR_TYPE, b' t="str"'))
        return rewritten.getvalue()


def _area(xml: bytes) -> int:
    """How many cells calamine would hold for this sheet, which it allocates without a limit."""
    filled, height, columns = 0, 0, {b"A"}
    for start in range(0, len(xml), 1 << 22):  # in pieces, as the matches take much memory
        found = _FILLED.findall(xml, start, start + (1 << 22) + 1000)
        columns |= {column.upper() for column, _ in found}
        height = max([height, *(int(row[:10]) for row in {row for _, row in found})])
        filled += len(found)
    last = max(columns, key=lambda column: (len(column), column))[:6]
    width = sum((letter - 64) * 26**power for power, letter in enumerate(reversed(last)))
    if _UNPLACED.search(xml):  # a cell with no address follows the one before it
        rows = re.split(rb"<(?:\w+:)?row\b", xml)
        sizes = [len(_UNPLACED.findall(row)) for row in rows]
        numbers = (re.match(rb"""[^<>]*\br=["'](\d{1,10})""", row) for row in rows)
        height = max([height, len(rows), *(int(number[1]) for number in numbers if number)])
        width, filled = width + max(sizes), filled + sum(sizes)
    return _unless_sparse(width, height, filled)


def _ods_area(xml: bytes) -> int:
    """As `_area`. In an ods file a few bytes can repeat a cell or a row a million times."""

    def times(element: bytes) -> int:
        found = re.match(rb"""[^<>]*-repeated\s*=\s*["']\+?0*(\d{1,10})""", element)
        return int(found[1]) if found else 1

    filled = width = height = reach = 0
    for row in xml.split(b"<table:table-row")[1:]:
        head, *cells = re.split(rb"<table:(?:covered-)?table-cell", row)
        reach += times(head)
        if used := [n for n, cell in enumerate(cells, 1) if b"value" in cell or b"formula" in cell]:
            filled, height = filled + len(used), reach
            width = max(width, sum(map(times, cells[: used[-1]])))
    return _unless_sparse(width, height, filled)


def _unless_sparse(width: int, height: int, filled: int) -> int:
    if width * height > max(_MOST_EMPTY_CELLS, 20 * filled):
        from openpyxl.utils import get_column_letter

        column = get_column_letter(min(width, 16_384))
        raise failure("reading.workbook.stray_cells", column=column, height=height)
    return width * height


def _rows(rows: list[list[Any]]) -> list[list[str]]:
    texts = ([cell if type(cell) is str else _text(cell) for cell in row] for row in rows)
    return [row if any(row) else [] for row in texts]


def _text(cell: object) -> str:
    if isinstance(cell, float):
        return str(int(cell)) if cell.is_integer() else str(cell)
    return f"{cell} 00:00:00" if type(cell) is datetime.date else str(cell)

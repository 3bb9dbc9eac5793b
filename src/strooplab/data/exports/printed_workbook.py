"""A workbook that is laid out to be read and printed: headings, sentences and small tables."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from openpyxl import Workbook
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE
from openpyxl.styles import Alignment, Border, Font, PatternFill, Side
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.page import PageMargins
from openpyxl.worksheet.pagebreak import Break

from strooplab.data.exports.workbook import check_place, mark_as_export
from strooplab.store.drafts import replacing
from strooplab.text.numbers import half_up

_LINE_PT = 15
_FONTS = {"title": 14, "heading": 12, "header": 11, "strong": 11}  # these are bold
_SHADE = PatternFill("solid", fgColor="E4E8EF")
_GAP = Border(left=Side("medium", color="FFFFFF"))  # or long headings run into each other
_RULE = Border(bottom=Side("thin", color="D0D0D0"))


@dataclass(frozen=True)
class Rounded:
    value: float
    digits: int


Cell = str | int | float | Rounded | None


@dataclass(frozen=True)
class Line:
    """A `title` begins a printed page. A `header` and a `row` belong to a table. In all other
    kinds of line, the last cell reaches to the sheet's right edge."""

    kind: Literal["title", "heading", "text", "strong", "step", "header", "row"] = "text"
    cells: Sequence[Cell] = ()


@dataclass(frozen=True)
class PrintedSheet:
    title: str
    widths: Sequence[int]  # of its columns, in letters
    lines: Sequence[Line]


def write_printed(sheets: Sequence[PrintedSheet], path: Path) -> None:
    check_place(path)
    book = Workbook()
    book.remove(book.worksheets[0])
    mark_as_export(book)
    for sheet in sheets:
        _fill(book.create_sheet(sheet.title), sheet)
    with replacing(path) as draft, draft.open("wb") as file:
        book.save(file)


def _fill(page: Any, sheet: PrintedSheet) -> None:
    for place, width in enumerate(sheet.widths, 1):
        page.column_dimensions[get_column_letter(place)].width = width
    for row, line in enumerate(sheet.lines, 1):
        _write(page, row, line, sheet.widths)
        if line.kind == "title" and row > 1:
            page.row_breaks.append(Break(row - 1))
    if sheet.lines[0].kind == "header":
        page.freeze_panes, page.print_title_rows = "B2", "1:1"
    page.sheet_view.showGridLines = sheet.lines[0].kind == "header"
    page.sheet_properties.pageSetUpPr.fitToPage = True
    page.page_setup.fitToHeight, page.page_setup.paperSize = 0, page.PAPERSIZE_A4
    page.page_setup.orientation = "landscape" if sum(sheet.widths) > 110 else "portrait"
    page.page_margins = PageMargins(0.5, 0.5, 0.6, 0.6)


def _write(page: Any, row: int, line: Line, widths: Sequence[int]) -> None:
    in_table, size, high = line.kind in ("header", "row"), _FONTS.get(line.kind, 11), 1
    for column, value in enumerate(line.cells, 1):
        cell, room = page.cell(row, column), widths[column - 1]
        reaches = not in_table and column == len(line.cells) and isinstance(value, str)
        if reaches:
            page.merge_cells(
                start_row=row, end_row=row, start_column=column, end_column=len(widths)
            )
            room = sum(widths[column - 1 :])
        if isinstance(value, str):
            cell.value = ILLEGAL_CHARACTERS_RE.sub("\ufffd", value)
            cell.data_type = "s"  # openpyxl would take =... for a formula
            # No spreadsheet fits a row's height to merged cells, so it is estimated.
            letters = room * 11 / size * (0.75 if line.kind == "header" else 0.95)
            high = max(high, sum(math.ceil(len(part) / letters) for part in value.split("\n")))
        elif isinstance(value, Rounded):
            cell.value = half_up(value.value, value.digits) if math.isfinite(value.value) else None
            cell.number_format = f"0.{'0' * value.digits}"
        else:
            cell.value = value
        left = column == 1 or reaches
        indent = int(reaches and column > 1)
        cell.alignment = Alignment(
            "left" if left else "right", "top", wrap_text=True, indent=indent
        )
        if line.kind in _FONTS:
            cell.font = Font("Calibri", size, bold=True)
        if line.kind in ("header", "heading"):
            cell.fill, cell.border = _SHADE, _GAP
        elif line.kind == "row":
            cell.border = _RULE
    page.row_dimensions[row].height = high * _LINE_PT * size / 11

"""An Excel workbook in which text stays text and numbers stay numbers, in any locale."""

import math
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any

import pandas as pd
from openpyxl import Workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE
from openpyxl.styles import Font
from openpyxl.utils import get_column_letter

from strooplab.data.readers.formats.workbooks import EXPORT_MARK
from strooplab.errors import failure
from strooplab.store.drafts import replacing
from strooplab.text.messages import Option, message

MOST_ROWS = 1_048_575  # Excel's limit, less the header


def check_place(path: Path) -> None:
    if path.suffix.lower() != ".xlsx":
        raise failure("writing.workbook_name", path=path)
    # Even our own export may by now hold a user's formulas and charts.
    if path.exists():
        raise failure(
            "writing.workbook_exists",
            message("writing.workbook_exists_remedy", option=Option("out")),
            path=path,
        )


def mark_as_export(book: Workbook) -> None:
    """So that it is passed over when its folder is read."""
    book.properties.creator, book.properties.keywords = "strooplab", EXPORT_MARK


def write_workbook(
    sheets: Mapping[str, pd.DataFrame],
    path: Path,
    progress: Callable[[int, int], None] | None = None,
) -> None:
    check_place(path)
    if (longest := max(map(len, sheets.values()))) > MOST_ROWS:
        raise failure(
            "writing.too_many_rows",
            most_rows=MOST_ROWS,
            longest=longest,
            option=Option("to", "bids"),
        )
    total, done = sum(map(len, sheets.values())), 0
    with replacing(path) as draft, draft.open("wb") as file:
        book = Workbook(write_only=True)
        mark_as_export(book)
        for title, frame in sheets.items():
            sheet = book.create_sheet(title)
            for row in _rows(sheet, frame):
                sheet.append(row)
                done += 1
                if progress and done % 1000 == 0:
                    progress(done, total)
        book.save(file)


def _rows(sheet: Any, frame: pd.DataFrame) -> Iterator[list[Any]]:
    sheet.freeze_panes = "A2"
    for place, name in enumerate(frame.columns, 1):
        width = max(len(str(value)) for value in [name, *frame[name].head(200).dropna()])
        if pd.api.types.is_numeric_dtype(frame[name]):
            width = max(len(name), 9)
        sheet.column_dimensions[get_column_letter(place)].width = min(width + 3, 100)
    header = [_text(sheet, name) for name in frame.columns]
    for cell in header:
        cell.font = Font(bold=True)
    yield header
    for row in frame.itertuples(index=False, name=None):
        yield [_cell(sheet, value) for value in row]


def _cell(sheet: Any, value: Any) -> Any:
    if isinstance(value, str):
        # A plain word is safe as it is, and twice as fast to write.
        return (value or None) if not value or value.isalpha() else _text(sheet, value)
    return None if pd.isna(value) or not math.isfinite(value) else value


def _text(sheet: Any, text: str) -> Any:
    cell = WriteOnlyCell(sheet, ILLEGAL_CHARACTERS_RE.sub("\ufffd", text))
    # openpyxl would take =... for a formula. The format keeps 001 text when someone edits it.
    cell.data_type, cell.number_format = "s", "@"
    return cell

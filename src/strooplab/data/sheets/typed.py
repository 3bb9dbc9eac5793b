"""A small table that someone made in a spreadsheet, such as a list of items or of people."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from strooplab.data.readers.core.cells import clean, located
from strooplab.data.readers.formats.delimited import find_separator, numbered_rows
from strooplab.data.readers.formats.grids import HEADER_WITHIN
from strooplab.data.readers.formats.workbooks import is_workbook, sheet_rows
from strooplab.errors import StrooplabError, failure
from strooplab.store.row import factor_name
from strooplab.text.decoding import decode
from strooplab.text.messages import Message, Quoted, about, joined, listed, message

MOST_BYTES = 20_000_000
# Columns by their own names, each with its other names as patterns, the likeliest first.
Spellings = Mapping[str, Sequence[str]]
Rows = list[list[str]]


@dataclass(frozen=True)
class Sheet:
    columns: tuple[str, ...]  # as they are written, but the known ones by their own names
    rows: tuple[dict[str, str], ...]
    places: tuple[Message, ...]  # such as "row 7", as a spreadsheet numbers them
    warnings: tuple[Message, ...] = ()  # about letters that may have been misread


def read_sheet(
    path: Path, needed: Spellings, most_rows: int, optional: Spellings | None = None
) -> Sheet:
    """The table under the first row that names all the needed columns, in CSV or a workbook."""
    if not path.is_file():
        raise failure("reading.sheet.missing", path=path)
    try:
        if path.stat().st_size > MOST_BYTES:
            raise failure("reading.sheet.too_large", most_bytes=MOST_BYTES)
        return _sheet(path, needed, optional or {}, most_rows)
    except StrooplabError as error:
        raise StrooplabError(about(path, error.message)) from None


def text_rows(text: str, fit: Callable[[Rows], Any]) -> Rows:
    """The rows under the separator that gives the highest `fit`."""
    text = re.sub(r"(?m)^```.*$", "", text)
    return _cleaned(row for _, row in numbered_rows(text, find_separator(text, fit)))


def workbook_rows(data: bytes) -> dict[str, Rows]:
    return {title: _cleaned(rows) for title, rows in sheet_rows(data).items()}


def row_place(index: int) -> Message:
    return located("row", [index + 1])


def _cleaned(rows: Iterable[list[str]]) -> Rows:
    return [list(map(clean, row)) for row in rows]


def _sheet(path: Path, needed: Spellings, optional: Spellings, most_rows: int) -> Sheet:
    def width(rows: Rows) -> tuple[int, int]:
        index = _header_row(_cleaned(rows), needed)
        return 0 if index is None else len(rows[index]), max(map(len, rows[:1]), default=0)

    data, warnings = path.read_bytes(), []
    if is_workbook(data):
        sheets = workbook_rows(data)
    elif not (decoded := decode(data)).encoding:
        raise failure("reading.sheet.no_text")
    else:
        sheets = {"": text_rows(decoded.text, width)}
        if not decoded.is_unicode:
            odd = {cell: 0 for row in sheets[""] for cell in row if not cell.isascii()}
            words = listed(map(Quoted, odd), 12)
            warnings.append(message("reading.sheet.not_unicode", file=path.name, words=words))
    found = {t: n for t, rows in sheets.items() if (n := _header_row(rows, needed)) is not None}
    if not found:
        names = listed(map(Quoted, needed))
        said = [message("reading.sheet.no_header", names=names, count=len(needed))]
        for row in [row for rows in sheets.values() for row in rows if len(row) > 1][:1]:
            cells = listed(Quoted(cell, 30) for cell in row[:12])
            said.append(message("reading.sheet.first_row", cells=cells))
        raise StrooplabError(joined([*said, *warnings]))
    if len(found) > 1:
        raise failure("reading.sheet.several", names=listed(map(Quoted, found)))
    ((title, top),) = found.items()
    rows = sheets[title]
    keys = list(map(factor_name, rows[top]))
    for key in (key for key in keys if key and keys.count(key) > 1):
        raise failure("reading.sheet.same_name", name=key)
    known = _known_columns(rows[top], {**needed, **optional})
    columns = [known.get(place, name) for place, name in enumerate(rows[top])]
    body = [n for n in range(top + 1, len(rows)) if any(rows[n]) and rows[n] != rows[top]]
    if len(body) > most_rows:
        raise failure("reading.sheet.too_long", count=len(body), most_rows=most_rows)
    records = tuple(_record(n, rows[n], columns) for n in body)
    return Sheet(tuple(filter(None, columns)), records, tuple(map(row_place, body)), (*warnings,))


def _known_columns(row: list[str], spellings: Spellings) -> dict[int, str]:
    """The own name of each known column, by its place in this row."""
    keys, found = list(enumerate(map(factor_name, row))), {}
    for name, others in spellings.items():
        places = (n for each in (name, *others) for n, key in keys if re.fullmatch(each, key))
        if (place := next((n for n in places if n not in found), None)) is not None:
            found[place] = name
    return found


def _header_row(rows: Rows, needed: Spellings) -> int | None:
    # Above a table of several columns, a row with one cell is a title.
    fewest = 2 if any(sum(map(bool, row)) > 1 for row in rows[:50]) else 1
    for index, row in enumerate(rows[:HEADER_WITHIN]):
        if sum(map(bool, row)) >= fewest and len(_known_columns(row, needed)) == len(needed):
            return index
    return None


def _record(index: int, row: list[str], columns: list[str]) -> dict[str, str]:
    for number, cell in enumerate(row):
        # R and pandas number the rows in a first column that has no name.
        if cell and not "".join(columns[number : number + 1]) and (number or not cell.isdecimal()):
            raise failure("reading.sheet.unnamed", place=row_place(index), cell=cell[:40])
    cells = [*row, *[""] * len(columns)]
    return {name: cell for name, cell in zip(columns, cells, strict=False) if name}

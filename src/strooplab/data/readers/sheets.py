"""A small table that someone made in a spreadsheet, such as a list of items or of people."""

import csv
import io
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from strooplab.data.readers.core.cells import clean
from strooplab.data.readers.core.decoding import decode
from strooplab.data.readers.formats.excel import sheet_rows
from strooplab.data.readers.formats.grids import HEADER_WITHIN
from strooplab.errors import StrooplabError, failure
from strooplab.store.row import factor_name
from strooplab.text.messages import Quoted, about, joined, listed, message

MOST_BYTES = 20_000_000
# Each column that must be there, with its other names as patterns, the likeliest first.
Needed = Mapping[str, Sequence[str]]
Grid = list[tuple[str, list[str]]]  # each row's place for messages, and its cells


@dataclass(frozen=True)
class Sheet:
    columns: tuple[str, ...]  # as they are written, but the needed ones by their own names
    rows: tuple[dict[str, str], ...]
    places: tuple[str, ...]  # such as "row 7", as a spreadsheet numbers them


def read_sheet(path: Path, needed: Needed, most_rows: int) -> Sheet:
    """The table under the first row that names all the needed columns, in CSV or xlsx."""
    if not path.is_file():
        raise failure("reading.sheet.missing", path=path)
    try:
        if path.stat().st_size > MOST_BYTES:
            raise failure("reading.sheet.too_large", most_bytes=MOST_BYTES)
        return _sheet(path.read_bytes(), needed, most_rows)
    except csv.Error as error:
        raise StrooplabError(
            about(path, message("reading.table.invalid", error=str(error)))
        ) from None
    except StrooplabError as error:
        raise StrooplabError(about(path, error.message)) from None


def _sheet(data: bytes, needed: Needed, most_rows: int) -> Sheet:
    if data.startswith(b"\xd0\xcf"):
        raise failure("reading.sheet.old_workbook")
    workbook = data.startswith(b"PK\x03\x04")
    grids = sheet_grids(data)
    found = {name: top for name, grid in grids.items() if (top := _header(grid, needed))}
    if not found:
        first = next((row for grid in grids.values() for _, row in grid if len(row) > 1), [])
        has = (
            [message("reading.sheet.first_row", cells=listed(Quoted(c, 30) for c in first[:12]))]
            if first
            else []
        )
        raise StrooplabError(
            joined(
                [
                    message(
                        "reading.sheet.no_header",
                        names=listed(map(Quoted, needed)),
                        count=len(needed),
                    ),
                    *has,
                ]
            )
        )
    if workbook and len(found) > 1:
        raise failure("reading.sheet.several", names=listed(map(Quoted, found)))
    name = max(found, key=lambda name: len(found[name][1]))
    index, columns = found[name]
    written, body = grids[name][index][1], grids[name][index + 1 :]
    body = [(place, row) for place, row in body if any(row) and row != written]
    if len(body) > most_rows:
        raise failure("reading.sheet.too_long", count=len(body), most_rows=most_rows)
    rows = tuple(_record(place, row, columns) for place, row in body)
    return Sheet(tuple(filter(None, columns)), rows, tuple(place for place, _ in body))


def sheet_grids(data: bytes) -> dict[str, Grid]:
    """A workbook's sheets by their titles, or a text's rows under each separator that it has."""
    return _of_workbook(data) if data.startswith(b"PK\x03\x04") else dict(_of_text(data))


def _of_workbook(data: bytes) -> dict[str, Grid]:
    return {
        title: [(f"row {n}", list(map(clean, row))) for n, row in enumerate(rows, 1)]
        for title, rows in sheet_rows(data).items()
    }


def _of_text(data: bytes) -> Iterator[tuple[str, Grid]]:
    """The rows under each separator that the text has."""
    text = re.sub(r"(?m)^```.*$", "", decode(data, None)[0])
    for separator in (mark for mark in "\t;,|" if mark in text or mark == ","):
        rows = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
        yield separator, [(f"row {n}", list(map(clean, row))) for n, row in enumerate(rows, 1)]


def _header(grid: Grid, needed: Needed) -> tuple[int, list[str]] | None:
    """The header's place and its names. A column without a name gets an empty one."""
    for index, (_, row) in enumerate(grid[:HEADER_WITHIN]):
        keys, names = list(map(factor_name, row)), list(row)
        if len(row) - row.count("") < 2 and any(len(r) - r.count("") > 1 for _, r in grid[:50]):
            continue  # a title above the table
        for name, others in needed.items():
            fitting = (key for each in (name, *others) for key in keys if re.fullmatch(each, key))
            spelt = next(fitting, None)
            if spelt is None:
                break
            names[keys.index(spelt)] = name
        else:
            for key in (key for key in keys if key and keys.count(key) > 1):
                raise failure("reading.sheet.same_name", name=key)
            return index, names
    return None


def _record(place: str, row: list[str], columns: list[str]) -> dict[str, str]:
    cells = [*row, *[""] * len(columns)]
    for number, cell in enumerate(row):
        # R and pandas number the rows in a first column that has no name.
        if cell and not "".join(columns[number : number + 1]) and (number or not cell.isdecimal()):
            raise failure("reading.sheet.unnamed", place=place, cell=cell[:40])
    return {name: cell for name, cell in zip(columns, cells, strict=False) if name}

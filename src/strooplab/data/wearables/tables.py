"""The tables in an export. Fitbit puts several into one file, each under a title."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import timedelta
from itertools import pairwise
from pathlib import Path

from strooplab.data.readers.formats.workbooks import is_workbook
from strooplab.data.sheets.typed import MOST_BYTES, Rows, row_place, text_rows, workbook_rows
from strooplab.data.wearables.dates import SPREADSHEET_DAY_0
from strooplab.errors import failure
from strooplab.store.row import factor_name
from strooplab.text.decoding import decode

MOST_DAYS = 50_000
MOST_COLUMNS = 100
# Names of the column of dates, the likeliest first.
DATE_NAMES = (
    "date",
    "day|datum|fecha|jour|dag|d[ií]a",
    "(.*_)?(date|datum|fecha)(_.*)?",
    ".*(date|datum|_day)|timestamp|date_?time|time|tag",
)
START = "(bedtime|sleep)_(start|onset)|start(_?time|_?date|zeit)?|beginn|début|inicio|from"
END = "(bedtime|sleep)_end|wake_(onset|time)|end(_?time|_?date|zeit|e)?|fin|einde|to"
_HEADINGS = (*DATE_NAMES, START, END)
_SERIAL = re.compile(r"\d{5}[.,]\d+")
# Garmin's year has rows such as "Aug 7-13", which would pass for 7 August 2013.
_WEEK = re.compile(r"[^\W\d]{3,}\.? \d\d?\s*[-–]\s*([^\W\d]{3,}\.? )?\d\d?(, \d{4})?")


@dataclass(frozen=True)
class ExportTable:
    columns: dict[str, list[str]]  # each with its cells
    decimal_comma: bool  # as in a file whose cells are parted by semicolons

    def named(self, *patterns: str) -> str | None:
        """The first column that fits the first pattern that fits any."""
        return _named(list(self.columns), patterns)


def tables_in(path: Path) -> Iterator[ExportTable]:
    if path.stat().st_size > MOST_BYTES:
        raise failure("reading.sheet.too_large", most_bytes=MOST_BYTES)
    data, semicolons = path.read_bytes(), False
    if is_workbook(data):
        grids = list(workbook_rows(data).values())
    elif (decoded := decode(data)).encoding:
        grids = [text_rows(decoded.text, lambda rows: sum(len(row) > 1 for row in rows))]
        semicolons = decoded.text.count(";") >= sum(map(any, grids[0])) - 1
    else:
        raise failure("reading.sheet.no_text")
    for grid in grids:
        widths = [sum(map(bool, row)) for row in grid]
        titles = [n for n in range(1, len(grid)) if widths[n - 1 : n + 1] == [0, 1]]
        # A lone date after a gap is a day with nothing to say, and no title.
        titles = [n for n in titles if re.search(r"[^\W\d]{3}", "".join(grid[n]))]
        for start, end in pairwise([0, *titles, len(grid)]):
            wide = [n for n in range(start, end) if widths[n] >= min(max(widths), 2) and widths[n]]
            dated = (n for n in wide[:20] if _named(grid[n], _HEADINGS))
            if wide:
                yield ExportTable(_columns(grid, next(dated, wide[0]), end), semicolons)


def _named(names: Sequence[str], patterns: Sequence[str]) -> str | None:
    return next((n for p in patterns for n in names if re.fullmatch(p, factor_name(n))), None)


def _columns(grid: Rows, top: int, end: int) -> dict[str, list[str]]:
    head = grid[top]
    body = {n: grid[n] for n in range(top + 1, end) if any(grid[n]) and grid[n] != head}
    if len(body) > MOST_DAYS:
        raise failure("reading.sheet.too_long", count=len(body), most_rows=MOST_DAYS)
    if (count := sum(map(bool, head))) > MOST_COLUMNS:
        raise failure("reading.days.too_wide", count=count, most_columns=MOST_COLUMNS)
    if any(_WEEK.fullmatch(row[0]) for row in body.values()):
        raise failure("wearables.weeks")
    if head[0] or _named(head, _HEADINGS):
        for n, row in body.items():
            # R and pandas number the rows in a first column that has no name.
            for at, cell in enumerate(row):
                if cell and not "".join(head[at : at + 1]) and (at or not cell.isdecimal()):
                    raise failure("reading.sheet.unnamed", place=row_place(n), cell=cell[:40])
    columns, seen = {}, Counter[str]()
    for at, name in enumerate(head):
        seen[name.lower()] += 1
        # Oura has two columns called Sleep Timing.
        own = name if seen[name.lower()] == 1 else f"{name} ({seen[name.lower()]})"
        if name:
            cells = ["".join(row[at : at + 1]) for row in body.values()]
            columns[own] = list(map(_spelt_out, cells)) if _named([name], (START, END)) else cells
    return columns


def _spelt_out(moment: str) -> str:
    """A spreadsheet's number of days, as a date with a time. Anything else stays as it is."""
    if not _SERIAL.fullmatch(moment):
        return moment
    seconds = round(float(moment.replace(",", ".")) * 86_400)
    return str(SPREADSHEET_DAY_0 + timedelta(seconds=seconds))

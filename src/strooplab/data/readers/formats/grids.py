"""Makes a table from rows of cells, by finding the header and fitting each row to it."""

import re
from collections import Counter
from collections.abc import Sequence

from strooplab.data.readers.core import names
from strooplab.data.readers.core.cells import CellTable, clean, located
from strooplab.data.readers.core.options import ReadOptions
from strooplab.data.readers.core.problems import NotData, Refusal, Remedy
from strooplab.data.readers.formats.headerless import guess_header
from strooplab.data.tables import MARK
from strooplab.errors import StrooplabError, failure
from strooplab.text.messages import Option, Text, message

Cells = Sequence[str]
# Titles and export details may stand above the header, in at most this many rows.
HEADER_WITHIN = 200
_NUMBER = re.compile(r"\s*-?[.,]?\d[\d.,]*\s*")
_TUPLE = re.compile(r"[(\[][^()\[\]]{1,200}[)\]]")


def names_times(name: str) -> bool:
    return bool(names.time_in(name) or names.bare_time_in(name))


def header_score(row: Cells, options: ReadOptions) -> int:
    """How many kinds of column this row names. 0 unless it names times or a user's column."""
    cells = [cell for cell in map(clean, row) if 0 < len(cell) < 100]
    given = {names.key(name) for chosen in options.columns.values() for name in chosen}
    named = sum(names.key(cell) in given for cell in cells)
    bare = any(map(names.bare_time_in, cells)) and any(map(names.score_in, cells))
    bare |= {"sender", "duration"} <= set(map(names.key, cells))  # lab.js
    if len(cells) < 2 or not (named or bare or any(map(names.time_in, cells))):
        return 0
    people = names.PARTICIPANT + names.MAYBE_PARTICIPANT
    tests = (names.score_in, names.is_condition, lambda cell: names.key(cell) in people)
    return 1 + named + sum(any(map(test, cells)) for test in tests)


def best_header(rows: Sequence[Cells], options: ReadOptions) -> tuple[int, int]:
    """The highest score among the first rows, and the first row that has it."""
    best = (0, 0)
    for index, row in enumerate(rows[:HEADER_WITHIN]):
        if (score := header_score(row, options)) > best[0]:
            best = (score, index)
        if score >= 3:  # a title would not name so many kinds of column
            break
    return best


def usual_width(rows: Sequence[Cells]) -> tuple[int, int]:
    """The commonest width among rows of two or more cells, and how many rows have it."""
    widths = Counter(len(row) for row in rows if len(row) > 1).most_common(1)
    return widths[0] if widths else (1, 0)


def find_header(rows: Sequence[Cells], options: ReadOptions) -> tuple[int, list[str]]:
    """How many rows come up to and with the header, and the columns' names."""
    if options.header:
        if (width := usual_width(rows := rows[:HEADER_WITHIN])[0]) < len(options.header) or any(
            len(row) == width and row[-1] and width > len(options.header) for row in rows
        ):
            option, count = Option("header"), len(options.header)
            raise failure("reading.table.other_width", option=option, count=count, width=width)
        return 0, _distinct(options.header)
    if rows and MARK in rows[0]:
        raise NotData(message("reading.table.results"))
    score, index = best_header(rows, options)
    if score:
        return index + 1, _distinct(rows[index])
    width, count = usual_width(rows)
    if not count:
        raise failure("reading.table.none")
    index = next(index for index, row in enumerate(rows) if len(row) == width)
    if any(map(_NUMBER.fullmatch, rows[index])):
        # A script may write its header last, and sorting a sheet can put it anywhere.
        for index, row in enumerate(rows):
            if not any(map(_NUMBER.fullmatch, row)) and header_score(row, options):
                return index + 1, _distinct(row)
        raise _no_header([row for row in rows[:HEADER_WITHIN] if len(row) == width])
    return index + 1, _distinct(rows[index])


def _no_header(rows: Sequence[Cells]) -> Refusal:
    guess = guess_header(rows)
    if {"condition", "rt"} <= set(guess):
        remedy = Remedy("header", (), guess, "reading.advice.header", whole=True)
        said = message("reading.table.no_header", count=len(guess))
        return Refusal(said, remedy, first_rows=rows)
    # Only the user knows what number codes stand for, so no names can be tried for them.
    said = message("reading.table.no_header_to_guess", count=len(guess), option=Option("header"))
    return Refusal(said, first_rows=rows)


def trials_above(rows: Sequence[Cells], before: int, header: Sequence[str]) -> list[int]:
    """Which of the rows above the header are trials, and not titles."""
    timed = [n for n, name in enumerate(header) if names_times(name)]
    if not before or len(header) < 3:
        return []
    above = [
        index
        for index, row in enumerate(rows[: before - 1])
        if len(row) <= len(header) and sum(map(bool, row)) > max(2, len(header) / 3)
        if any(place < len(row) and _NUMBER.fullmatch(row[place]) for place in timed)
    ]
    # A single line may be the settings of an export. Among trials, one without a time is a miss.
    return list(range(above[0], before - 1)) if len(above) > 1 else []


def arrange(
    rows: Sequence[Cells], lines: Sequence[int], options: ReadOptions, layout: Text, place: str
) -> CellTable:
    """The table in these rows, wherever its header is. Each joined file goes by its own."""
    before, header = find_header(rows, options)
    kept = [*trials_above(rows, before, header), *range(before, len(rows))]
    filled = [(lines[n], rows[n]) for n in kept if "".join(rows[n]).strip()]
    if _has_row_names([row for _, row in filled], header):
        filled = [(line, row[-len(header) :]) for line, row in filled]
    known = {name for name in header if not _NUMBER.fullmatch(name)}
    own, records, too_long = header, {}, {}
    for line, row in filled:
        if not known.isdisjoint(row) and _is_another_header(row, known):
            own = header if _is_written_over(row, header) else _distinct(row)
            records[line] = {name: name for name in header}  # to be counted as a repeated header
            continue
        row = _rejoin_brackets(row) if len(row) != len(own) else row
        if "".join(row[len(own) :]).strip():
            too_long[line] = len(row)
        else:  # spreadsheets leave out the empty cells at a row's end
            records[line] = dict(zip(own, row, strict=False))
    table = CellTable.of_records(list(records.values()), records, layout, place)
    table.cells = {name: [""] * len(table) for name in header} | table.cells
    for line, count in list(too_long.items())[:1]:
        where = located(place, [line])
        said = message("reading.table.too_many_cells", line=where, count=count, width=len(header))
        if len(too_long) > 1 or not records:
            raise StrooplabError(said)
        table.warnings.append(message("reading.table.left_out", fault=said, count=1))
    return table


def _distinct(header: Cells) -> list[str]:
    seen: Counter[str] = Counter()
    result = []
    for place, name in enumerate(map(clean, header), 1):
        name = name or f"column {place}"
        seen[name] += 1
        result.append(name if seen[name] == 1 else f"{name}#{seen[name]}")
    return result


def _is_another_header(row: Cells, known: set[str]) -> bool:
    cells = set(filter(None, map(clean, row)))
    timed = any(map(names_times, cells))
    alike = len(cells & known) >= max(2, len(cells) / 2) and (timed or len(cells & known) > 2)
    return alike and not any(map(_NUMBER.fullmatch, cells - known))


def _is_written_over(row: Cells, header: Cells) -> bool:
    """Whether this is the header with a note, such as a person's code, in place of one name."""
    odd = [(old, new) for old, new in zip(header, _distinct(row), strict=False) if old != new]
    measures = (names_times, names.score_in, names.is_condition)
    alike = len(odd) == 1 and len(row) == len(header)
    return alike and not any(test(name) for test in measures for name in odd[0])


def _has_row_names(rows: Sequence[Cells], header: Cells) -> bool:
    """R's write.table numbers the rows in a first column that has no name, anew in each file."""
    body = [row for row in rows if row != header]
    if len(body) < 3 or any(len(r) != len(header) + 1 or not r[0].isdecimal() for r in body):
        return False
    most = max(Counter(row[0] for row in body).values())
    return any(row[-1] for row in body) and most <= 1 + len(rows) - len(body)


def _rejoin_brackets(row: Cells) -> Cells:
    """Scripts often write a colour such as (255, 0, 0) without quotes."""
    line = "\0".join(cell.replace("\0", "") for cell in row)
    return _TUPLE.sub(lambda found: found[0].replace("\0", ","), line).split("\0")

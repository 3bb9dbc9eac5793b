"""Makes a table from rows of cells, by finding the header and fitting each row to it."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from strooplab.data.readers.core import names
from strooplab.data.readers.core.cells import CellTable, clean
from strooplab.data.readers.core.options import ReadOptions
from strooplab.data.readers.core.problems import NotData, Refusal, Remedy
from strooplab.data.readers.formats.headerless import guess_header
from strooplab.data.tables import MARK
from strooplab.errors import failure
from strooplab.text.messages import Option, message

Cells = Sequence[str]
# Titles and export details may stand above the header, in at most this many rows.
HEADER_WITHIN = 200
_NUMBER = re.compile(r"\s*-?[.,]?\d[\d.,]*\s*")
_TUPLE = re.compile(r"[(\[][^()\[\]]{1,200}[)\]]")


def header_score(row: Cells, options: ReadOptions) -> int:
    """How many kinds of column this row names. 0 unless it names times or a user's column."""
    cells = [cell for cell in map(clean, row) if 0 < len(cell) < 100]
    given = {names.key(name) for chosen in options.columns.values() for name in chosen}
    named = sum(names.key(cell) in given for cell in cells)
    bare = any(map(names.bare_time_in, cells)) and any(map(names.score_in, cells))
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
            raise failure(
                "reading.table.other_width",
                option=Option("header"),
                count=len(options.header),
                width=width,
            )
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
        advice = "reading.advice.header"
        return Refusal(
            message("reading.table.no_header", count=len(guess)),
            Remedy("header", (), guess, advice, whole=True),
            first_rows=rows[:5],
        )
    # Only the user knows what number codes stand for, so no names can be tried for them.
    return Refusal(
        message("reading.table.no_header_to_guess", count=len(guess), option=Option("header")),
        first_rows=rows[:5],
    )


def trials_above(rows: Sequence[Cells], before: int, header: Sequence[str]) -> list[int]:
    """Which of the rows above the header are trials, and not titles."""
    timed = [n for n, name in enumerate(header) if names.time_in(name) or names.bare_time_in(name)]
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
    rows: Sequence[Cells], lines: Sequence[int], options: ReadOptions, layout: str, place: str
) -> CellTable:
    """The table in these rows, wherever its header is."""
    before, header = find_header(rows, options)
    kept = [*trials_above(rows, before, header), *range(before, len(rows))]
    return tabulate(header, [rows[n] for n in kept], [lines[n] for n in kept], layout, place)


def _distinct(header: Cells) -> list[str]:
    seen: Counter[str] = Counter()
    result = []
    for place, name in enumerate(map(clean, header), 1):
        name = name or f"column {place}"
        seen[name] += 1
        result.append(name if seen[name] == 1 else f"{name}#{seen[name]}")
    return result


def tabulate(
    header: list[str], rows: Sequence[Cells], lines: Sequence[int], layout: str, place: str = "line"
) -> CellTable:
    """A table of the rows. Where files were joined, each part goes by its own header."""
    filled = [(line, row) for line, row in zip(lines, rows, strict=True) if "".join(row).strip()]
    if _has_row_names([row for _, row in filled], len(header)):
        filled = [(line, row[1:]) for line, row in filled]
    known = {name for name in header if not _NUMBER.fullmatch(name)}
    parts: list[tuple[list[str], list[Cells]]] = [(header, [])]
    for line, row in filled:
        if not known.isdisjoint(row) and _is_another_header(row, known):
            # It stays as a row that repeats the first header, and so marks where a part begins.
            own = _distinct(row)
            parts += [(header, [header]), (own, [])]
        else:
            parts[-1][1].append(_fitted(row, len(parts[-1][0]), f"{place} {line}"))
    cells: dict[str, list[str]] = {name: [] for own, _ in parts for name in own}
    for own, part in parts:
        columns = dict(zip(own, zip(*part, strict=True), strict=False))
        for name, column in cells.items():
            column += columns.get(name) or [""] * len(part)
    return CellTable(cells, np.array([line for line, _ in filled], np.int64), layout, place)


def _is_another_header(row: Cells, known: set[str]) -> bool:
    cells = set(filter(None, map(clean, row)))
    timed = any(names.time_in(cell) or names.bare_time_in(cell) for cell in cells)
    alike = len(cells & known) >= max(2, len(cells) / 2) and (timed or len(cells & known) > 2)
    return alike and not any(map(_NUMBER.fullmatch, cells - known))


def _fitted(row: Cells, width: int, line: str) -> Cells:
    """Short rows are filled up, since spreadsheets leave out empty cells at a row's end."""
    if len(row) == width:
        return row
    row = _rejoin_brackets(row)
    if "".join(row[width:]).strip():
        raise failure("reading.table.too_many_cells", line=line, count=len(row), width=width)
    return [*row, *[""] * width][:width]


def _has_row_names(rows: Sequence[Cells], width: int) -> bool:
    """R's write.table numbers the rows in a first column that has no name."""
    if len(rows) < 3 or any(len(row) != width + 1 or not row[0].isdecimal() for row in rows):
        return False
    return any(row[-1] for row in rows) and len({row[0] for row in rows}) == len(rows)


def _rejoin_brackets(row: Cells) -> Cells:
    """Scripts often write a colour such as (255, 0, 0) without quotes."""
    line = "\0".join(cell.replace("\0", "") for cell in row)
    return _TUPLE.sub(lambda found: found[0].replace("\0", ","), line).split("\0")

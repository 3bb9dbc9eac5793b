"""Text with a separator between cells: CSV, TSV, Expyriment's and Inquisit's files."""

import csv
import io
import re
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.csv

from strooplab.data.readers.core.cells import CellTable
from strooplab.data.readers.core.options import SEPARATORS, ReadOptions
from strooplab.data.readers.formats import grids
from strooplab.errors import failure
from strooplab.text.messages import Message, message

# Comments, a code fence, or the line that tells Excel the separator.
_PREAMBLE = re.compile(r"(?:(?:#(?![,;\t]).*|```.*|\"?sep=.*|[ \t]*)\n)*")
_TEXT = pa.dictionary(pa.int32(), pa.string())

# jsPsych puts whole pages and images into a cell.
csv.field_size_limit(max(csv.field_size_limit(), 2**27))


def numbered_rows(text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    """Each row, with the number of the line on which it ends."""
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    try:
        for row in reader:
            yield reader.line_num, row
    except csv.Error as error:
        raise failure("reading.table.invalid", error=str(error)) from None


def _first_rows(text: str, separator: str, most: int = 250) -> list[list[str]]:
    return [row for _, row in islice(numbered_rows(text[:1_000_000], separator), most) if row]


def find_separator(text: str, fit: Callable[[list[list[str]]], Any], most_rows: int = 250) -> str:
    """The separator under which the first rows fit best, by the caller's measure.

    A tie goes to the earlier one: commas that fit no better than semicolons are decimal marks.
    """
    present = [mark for mark in "\t;,|" if mark in text[:1_000_000] or mark == ","]
    if not present[1:]:
        return ","
    return max(present, key=lambda mark: fit(_first_rows(text, mark, most_rows)))


def layout_of(separator: str) -> Message:
    name = next(name for name, character in SEPARATORS.items() if character == separator)
    return message(f"reading.layout.{name}")


def read_delimited(text: str, options: ReadOptions) -> CellTable:
    preamble = found[0] if (found := _PREAMBLE.match(text)) else ""
    text, skipped = text[len(preamble) :], preamble.count("\n")
    if "```" in preamble:
        text = text.rstrip().removesuffix("```")
    separator = _separator(text, options)
    if separator == " ":  # columns that are padded to one width end in spaces too
        text = re.sub(r"(?m)^ +| +$", "", text)
    table = _regular(text, separator, skipped, options)
    table = _ragged(text, separator, skipped, options) if table is None else table
    table.tool = "Expyriment" if preamble.startswith("#Expyriment") else ""
    return table


def parse(
    body: bytes, separator: str, names: list[str], kept: list[str], numbers: Sequence[str] = ()
) -> dict[str, Any] | None:
    """The kept columns as Arrow arrays, or None unless each row has a cell for each name."""
    try:
        table = pyarrow.csv.read_csv(
            pa.py_buffer(body),
            pyarrow.csv.ReadOptions(column_names=names, use_threads=len(body) > 2_000_000),
            pyarrow.csv.ParseOptions(delimiter=separator, newlines_in_values=b'"' in body),
            pyarrow.csv.ConvertOptions(
                column_types={name: pa.float64() if name in numbers else _TEXT for name in kept},
                include_columns=kept,
                null_values=[""],
            ),
        )
    except pa.ArrowInvalid:
        return None
    return dict(zip(kept, table.columns, strict=True))


def _regular(text: str, separator: str, skipped: int, options: ReadOptions) -> CellTable | None:
    """The table, if it has one header near the top, and every row has that header's width."""
    first = list(islice(numbered_rows(text[:100_000], separator), 20))
    rows = [row for _, row in first]
    # Arrow takes neither a run of spaces for one separator, nor a space before a quote.
    if separator == " " or ('"' in text and (f'{separator} "' in text or text.count('"') % 2)):
        return None
    if not options.header and grids.best_header(rows, options)[0] < 2:
        return None
    before, header = grids.find_header(rows, options)
    above = first[before - 1][0] if before else 0
    body = [*text.split("\n", above), ""][above].encode()
    if grids.trials_above(rows, before, header) or not (
        cells := parse(body, separator, header, header)
    ):
        return None
    count = len(cells[header[0]])
    table = CellTable(cells, np.arange(count) + skipped + above + 1, [layout_of(separator)])
    if count != body.count(b"\n") + (not body.endswith(b"\n")):  # some lines are no rows
        table.lines, table.place = np.arange(count) + 1, "record"
    # Where files were joined end to end, a further header may have another order.
    timed = [name for name in header if grids.names_times(name)] or header
    again = [name for name in timed if before and name.encode() in body]
    return None if again and any(table[name].has_any(again) for name in header) else table


def _ragged(text: str, separator: str, skipped: int, options: ReadOptions) -> CellTable:
    """The table in rows of unequal width, such as titles, joined files or a line cut short."""
    numbered = list(numbered_rows(text, separator))
    lines, rows = [skipped + line for line, _ in numbered], [row for _, row in numbered]
    before, header = grids.find_header(rows, options)
    # A quote that is never closed would silently swallow the rows after it.
    if rows[before:] and "\n" in "".join(rows[-1][-1:]).rstrip() and text.count('"') % 2:
        raise failure("reading.table.open_quote", line=str([skipped, *lines][-2] + 1))
    torn = []
    unfinished = rows[before:] and text.rpartition("\n")[2].strip()
    if unfinished and len(rows[-1]) < min(len([header, *rows][-2]), len(header)):
        rows.pop()
        torn.append(message("reading.table.torn_line", line=str(lines.pop())))
    table = grids.arrange(rows, lines, options, layout_of(separator), "line")
    table.warnings += torn
    return table


def _separator(text: str, options: ReadOptions) -> str:
    if options.separator:
        return SEPARATORS.get(options.separator, options.separator)

    def fit(rows: list[list[str]]) -> tuple[bool, int, int]:
        width, count = grids.usual_width(rows)
        if options.header:
            return width >= len(options.header), 0, count
        wide = [row for row in rows if len(row) >= min(width, 3)][:12]
        return True, grids.best_header(wide, options)[0], count

    best = find_separator(text, fit, 60)
    rows = _first_rows(text, best, 60)
    # Names and cells may hold spaces, so these part columns only if nothing else fits every row.
    regular = len({*map(len, rows)}) == 1 and len(rows[0]) > 2 and not options.header
    if regular or (own := fit(rows)) >= (True, 2, 0):
        return best
    spaced = fit(rows := _first_rows(text, " ", 60))
    after_marks = any(row[0].endswith(best) for row in rows[:1])
    return " " if spaced > own and 2 * spaced[2] >= own[2] and not after_marks else best

"""Text with a separator between cells: CSV, TSV, Expyriment's and Inquisit's files."""

import re
from contextlib import suppress
from itertools import islice
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.csv

from strooplab.data.readers.core import names
from strooplab.data.readers.core.cells import CellTable
from strooplab.data.readers.core.options import SEPARATORS, ReadOptions
from strooplab.data.readers.formats import grids
from strooplab.data.readers.formats.separators import find_separator, first_rows, numbered_rows
from strooplab.errors import StrooplabError, failure
from strooplab.text.messages import message

# Comments, a code fence, or the line that tells Excel the separator.
_PREAMBLE = re.compile(r"(?:(?:#(?![,;\t]).*|```.*|\"?sep=.*|[ \t]*)\n)*")
_LARGE_BYTES = 2_000_000
_NAMES = {character: f"{name}s" for name, character in SEPARATORS.items()}


def read_delimited(text: str, options: ReadOptions) -> CellTable:
    preamble = found[0] if (found := _PREAMBLE.match(text)) else ""
    body = text[len(preamble) :]
    if "```" in preamble:
        body = body.rstrip().removesuffix("```")
    table = _read(body, preamble.count("\n"), options)
    if preamble.startswith("#Expyriment"):
        table.tool = "Expyriment"
    return table


def _read(text: str, skipped: int, options: ReadOptions) -> CellTable:
    separator = _separator(text[:1_000_000], options)
    layout = f"{_NAMES[separator]} between cells"
    if separator == " ":  # columns that are padded to one width end in spaces too
        text = re.sub(r"(?m)^ +| +$", "", text)
    if table := _read_in_one_go(text, separator, skipped, layout, options):
        return table
    rows = list(numbered_rows(text, separator))
    before, header = grids.find_header([row for _, row in rows], options)
    # A quote that is never closed would silently swallow the rows after it.
    if rows[before:] and "\n" in "".join(rows[-1][1][-1:]).rstrip() and text.count('"') % 2:
        line = skipped + (rows[-2][0] if len(rows) > 1 else 0) + 1
        raise failure("reading.table.open_quote", line=str(line))
    torn = None
    if rows[before:] and text[text.rfind("\n") + 1 :].strip():
        expected = len(rows[-2][1]) if len(rows) > 1 else len(header)
        if len(rows[-1][1]) < min(expected, len(header)):
            torn = skipped + rows.pop()[0]
    lines = [skipped + line for line, _ in rows]
    table = grids.arrange([row for _, row in rows], lines, options, layout, "line")
    if torn:
        table.warnings.append(message("reading.table.torn_line", line=str(torn)))
    return table


def _read_in_one_go(
    text: str, separator: str, skipped: int, layout: str, options: ReadOptions
) -> CellTable | None:
    """The table, if it is a regular one under a header near the top."""
    first = list(islice(numbered_rows(text[:1_000_000], separator), 20))
    rows = [row for _, row in first]
    if not options.header and grids.best_header(rows, options)[0] < 2:
        return None
    try:
        before, header = grids.find_header(rows, options)
    except StrooplabError:
        return None
    above = first[before - 1][0] if before else 0
    *top, body = [*text.split("\n", above), ""][: above + 1]
    if grids.trials_above(rows, before, header) or _has_other_header(body, top, header):
        return None
    table = parse(body.encode(), separator, header)
    if table is None or len(table) != body.count("\n") + (not body.endswith("\n")):
        return None
    lines = np.arange(len(table)) + skipped + above + 1
    return CellTable(
        dict(zip(header, table.columns, strict=True)), lines, layout, separator=separator
    )


def _has_other_header(body: str, top: list[str], header: list[str]) -> bool:
    """Whether a column's name comes again, other than in a line that repeats the header."""
    if not top:
        return False
    # Searching for every name would be slow, and any header has one of the times.
    times = [name for name in header if names.time_in(name) or names.bare_time_in(name)]
    edge = r"""[\s,;|"\ufeff]"""
    for name in times[:3] or header[:3]:
        for found in re.finditer(f"{re.escape(name)}(?={edge}|$)", body):
            start, end = body.rfind("\n", 0, found.start()) + 1, body.find("\n", found.end())
            whole_cell = found.start() == start or re.match(edge, body[found.start() - 1])
            if whole_cell and body[start:end] != top[-1]:
                return True
    return False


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
    rows = first_rows(text, best, 60)
    # Names and cells may hold spaces, so these part columns only if nothing else fits every row.
    regular = len({*map(len, rows)}) == 1 and len(rows[0]) > 2 and not options.header
    if regular or (own := fit(rows)) >= (True, 2, 0):
        return best
    spaced = fit(first_rows(text, " ", 60))
    return " " if spaced > own and 2 * spaced[2] >= own[2] else best


def parse(body: bytes, separator: str, header: list[str]) -> Any:
    """The rows as an Arrow table of text, or None unless all have the header's width."""
    has_quotes = b'"' in body
    if separator == " " or (has_quotes and f'{separator} "'.encode() in body):
        return None

    def read(data: bytes, types: dict[str, Any]) -> Any:
        return pyarrow.csv.read_csv(
            pa.py_buffer(data),
            pyarrow.csv.ReadOptions(column_names=header, use_threads=len(data) > _LARGE_BYTES),
            pyarrow.csv.ParseOptions(delimiter=separator, newlines_in_values=has_quotes),
            pyarrow.csv.ConvertOptions(column_types=types),
        )

    types = dict.fromkeys(header, pa.string())
    if len(body) > _LARGE_BYTES:
        # Columns with few values are encoded as they are parsed, which uses every core.
        with suppress(pa.ArrowInvalid):
            start = read(body[: body.rfind(b"\n", 0, 200_000) + 1], types)
            few = (name for name in header if len(start[name].unique()) < len(start) / 4)
            types |= dict.fromkeys(few, pa.dictionary(pa.int32(), pa.string()))
    try:
        return read(body, types)
    except pa.ArrowInvalid:
        return None

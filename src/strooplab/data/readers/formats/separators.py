"""Which character stands between the cells of a table that was saved as text."""

import csv
import io
from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any

from strooplab.errors import failure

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


def first_rows(text: str, separator: str, most: int = 250) -> list[list[str]]:
    return [row for _, row in islice(numbered_rows(text[:1_000_000], separator), most) if row]


def find_separator(text: str, fit: Callable[[list[list[str]]], Any], most_rows: int = 250) -> str:
    """The separator under which the first rows fit best, by the caller's measure.

    A tie goes to the earlier one: commas that fit no better than semicolons are decimal marks.
    """
    present = [mark for mark in "\t;,|" if mark in text[:1_000_000] or mark == ","]
    if not present[1:]:
        return ","
    return max(present, key=lambda mark: fit(first_rows(text, mark, most_rows)))

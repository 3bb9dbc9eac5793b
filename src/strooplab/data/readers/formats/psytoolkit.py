"""The data file of the Stroop task in PsyToolkit's experiment library, which has no header."""

import re

from strooplab.data.readers.core.cells import CellTable
from strooplab.data.readers.formats.delimited import layout_of

_NAMES = ("block", "word", "colour", "congruent", "table_row", "key", "status", "rt")
_LINE = re.compile(r" *\S+ +[^\W\d]+ +[^\W\d]+ +[01] +\d+ +\d+ +[123] +\d+ *")


def fits(text: str) -> bool:
    return bool(_LINE.match(text)) and all(map(_LINE.fullmatch, filter(None, text.split("\n"))))


def read(text: str) -> CellTable:
    rows = {n: line.split() for n, line in enumerate(text.split("\n"), 1) if line}
    records = [dict(zip(_NAMES, row, strict=True)) for row in rows.values()]
    table = CellTable.of_records(records, rows, layout_of(" "), "line")
    # The status is 1 for a right answer, 2 for a wrong one and 3 for none.
    table.cells["correct"] = table["status"].recode(lambda status: str(int(status == "1")))
    # The library calls its only block "training", and that is no practice.
    if len(table["block"].counts()) == 1:
        table.cells["block"] = table["block"].recode(lambda _: "1")
    table.tool = "PsyToolkit"
    return table

"""Writes result tables as CSV that is safe in a spreadsheet and is never taken for trials."""

from pathlib import Path

import pandas as pd

from strooplab.errors import failure
from strooplab.store.drafts import replacing
from strooplab.text.messages import Option, message

# The last column of every table that we write. It holds the tables' format number.
MARK = "strooplab_table"
FORMAT = 1


def write_csv(frame: pd.DataFrame, path: Path) -> None:
    """Write a table, without its index. It may replace one of our tables, and no other file."""
    path = Path(path)
    if path.exists() and not is_our_table(path):
        raise failure(
            "writing.table_exists",
            message("writing.table_exists_remedy", option=Option("out")),
            path=path,
        )
    columns = {
        inert(name): column
        if pd.api.types.is_numeric_dtype(column)
        else column.astype(object).map(inert)
        for name, column in frame.reset_index(drop=True).items()
    }
    safe = pd.DataFrame({**columns, MARK: FORMAT}, pd.RangeIndex(len(frame)))
    with replacing(path) as draft:
        # Excel takes a file for UTF-8 only by its byte order mark, which plain ASCII can spare.
        text = safe.to_csv(index=False, lineterminator="\r\n")
        draft.write_bytes(text.encode("ascii" if text.isascii() else "utf-8-sig"))


def is_our_table(path: Path) -> bool:
    """Whether the file's last column is MARK."""
    if not path.is_file():
        return False
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        return file.readline(1_000_000).rstrip().rstrip('"').endswith(MARK)


def inert(value: object) -> object:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    if isinstance(value, str) and (
        value.lstrip().startswith(("=", "+", "-", "@")) or value.startswith(("\t", "\r"))
    ):
        return f"'{value}"
    return value

"""Counts of the rows that a reading leaves out, so that a report can say who is missing."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

from strooplab.data.readers.core.cells import Column, Mask

COUNTED_BY = ("file", "participant", "session", "variant", "phase", "condition", "bot")


@dataclass(frozen=True, kw_only=True)
class Removal:
    """Rows that are alike in the fields of COUNTED_BY. What a file does not tell is empty."""

    reason: str  # "keep" or "drop" for a filter, "cut-try", or the standing of their session
    column: str = ""  # that a filter tested
    detail: tuple[str, ...] = ()  # a filter's values, or why the session was set aside
    rows: int
    are_trials: bool = True  # another tool's rows may also be screens of instructions
    file: str = ""
    participant: str = ""
    session: str = ""
    variant: str = ""
    phase: str = ""
    condition: str = ""
    bot: str = ""


def counted(columns: Mapping[str, Any] | pd.DataFrame, rows: Mask, **why: Any) -> list[Removal]:
    """`why` has the fields that all these rows share."""
    if not rows.any():
        return []
    cells = {name: _texts(columns[name], rows) for name in COUNTED_BY if name in columns}
    counts = pd.DataFrame(cells).value_counts(sort=False).reset_index(name="rows")
    records: Iterable[Any] = counts.to_dict("records")
    return [Removal(**row, **why) for row in records]


def _texts(column: Column | pd.Series, rows: Mask) -> Any:
    return column.take(rows).texts() if isinstance(column, Column) else column[rows].to_numpy()


def renamed(removed: Iterable[Removal], codes: pd.DataFrame) -> list[Removal]:
    """Where namesakes were told apart. `codes` has each row's file, its code, and its new one."""
    new = {(file, old): code for file, old, code in codes.drop_duplicates().to_numpy()}
    return [
        replace(r, participant=new.get((r.file, r.participant), r.participant)) for r in removed
    ]

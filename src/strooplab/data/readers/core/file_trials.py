"""The trials that were read from files, and how they are joined into one DataFrame."""

import math
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, fields
from typing import Any

import numpy as np
import pandas as pd

from strooplab.data.readers.core.cells import Column, Mask, Numbers
from strooplab.data.readers.core.file_state import FileState, Origin
from strooplab.data.readers.core.labels import truth_in
from strooplab.data.readers.core.problems import Caution
from strooplab.data.readers.core.removals import Removal
from strooplab.data.readers.core.times import read_numbers
from strooplab.store.row import COLUMNS, OWN_TIMES, Row, header, is_own_column
from strooplab.text.messages import Text

NEEDED = ("participant", "condition", "correct", "rt_ms")
ALWAYS = (*NEEDED, "session", "variant", "phase", "block", "trial", "source", "file")
NUMBERS = frozenset(each.name for each in fields(Row) if each.type is not str) & set(COLUMNS)
NUMBERS |= frozenset(OWN_TIMES)
DEFAULTS = {"variant": "stroop", "phase": "test", "source": "imported"}

Columns = dict[str, Column | Numbers]


@dataclass
class FileTrials:
    """One chunk of the result: the trials of a file, or of several that were parsed together."""

    columns: Columns
    files: Sequence[str]
    description: Text  # how each column was read; empty for our own files, if unchanged
    left_out: Counter[Text]  # the number of rows, by reason
    cautions: Sequence[Caution]
    origins: dict[str, Origin]  # where each role was read from
    filtered: Sequence[Removal]  # what `keep` and `drop` left out
    matched: set[tuple[str, str]]  # and those of their values that occur
    size: int
    ours: bool = False
    native: bool = False  # strooplab recorded it. A table may also just borrow our column names
    reviewed: bool = False  # a listener's corrections were applied
    nameless: bool = False  # the file's whole name stands in for a participant
    clues: dict[str, Column] = field(default_factory=dict)  # columns that may split the trials
    names: Sequence[str] = ()  # all the columns of another tool's table

    @classmethod
    def of(cls, state: FileState, columns: Columns, description: Text, **more: Any) -> "FileTrials":
        """The rows that are still in."""
        columns = {**columns, "file": state.labels}
        if state.options.variant:
            columns.setdefault("variant", Column.constant(state.options.variant, len(state.table)))
        if not state.rows.all():
            columns = {
                name: column.take(state.rows) if isinstance(column, Column) else column[state.rows]
                for name, column in columns.items()
            }
        account = state.left_out, state.cautions, state.origins, state.filtered, state.matched
        return cls(
            columns, state.labels.values, description, *account, int(state.rows.sum()), **more
        )


def is_wanted(name: str, columns: Collection[str] | None) -> bool:
    return columns is None or name in ALWAYS or name in columns


def as_numbers(column: Column) -> Numbers:
    """Counts and flags, in whatever form a spreadsheet left them. NaN for anything else."""
    column = column.outline
    values = read_numbers(filter(None, column.values))
    return column.numbers(
        lambda text: truth_in(text) if math.isnan(values.get(text, math.nan)) else values[text]
    )


def as_ordinals(column: Column, rows: Mask) -> Numbers:
    """Blocks or trials as numbers. Those with names count from 1, as they appear."""
    numbers = as_numbers(column)
    if np.isnan(numbers[rows]).all():
        named = rows & column.where(bool)
        numbers[:] = np.nan
        numbers[named] = pd.factorize(column.texts()[named])[0] + 1
    return numbers


def counts_by_one(numbers: Numbers) -> bool:
    return bool(2 * np.count_nonzero(np.diff(numbers) == 1) >= len(numbers) - 1)


def assemble(chunks: Sequence[FileTrials]) -> pd.DataFrame:
    """Join the chunks. This empties them, so that the trials are never in memory twice."""
    present = dict.fromkeys([*ALWAYS, *(name for chunk in chunks for name in chunk.columns)])
    order = (*header(list(filter(is_own_column, present))), "file")
    data: dict[str, pd.Categorical | Numbers] = {}
    for name in filter(present.__contains__, order):
        pieces = [
            c.columns.pop(name) if name in c.columns else _absent(name, c.size) for c in chunks
        ]
        texts = [piece for piece in pieces if isinstance(piece, Column)]
        numbers = [piece for piece in pieces if not isinstance(piece, Column)]
        data[name] = (
            categorical(texts, DEFAULTS.get(name, "")) if texts else np.concatenate(numbers)
        )
    return pd.DataFrame(data, copy=False)


def _absent(name: str, length: int) -> Column | Numbers:
    return np.full(length, np.nan) if name in NUMBERS else Column.constant("", length)


def categorical(pieces: Sequence[Column], default: str = "") -> pd.Categorical:
    """Join the pieces end to end. The categories are the texts that occur, sorted."""
    pieces = [piece.recode(lambda text: text or default) if default else piece for piece in pieces]
    used = {
        piece.values[code]
        for piece in pieces
        for code in np.flatnonzero(np.bincount(piece.codes)).tolist()
    }
    place = {text: code for code, text in enumerate(sorted(used))}
    kind = np.min_scalar_type(-len(place) - 1)
    codes = [
        np.array([place.get(text, 0) for text in piece.values], kind)[piece.codes]
        for piece in pieces
    ]
    return pd.Categorical.from_codes(np.concatenate(codes), pd.Index(list(place), dtype="str"))

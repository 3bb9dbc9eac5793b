"""The first rows of another tool's file, with the role that each column was given."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from strooplab.data.readers.core import names
from strooplab.data.readers.core.archives import Scratch
from strooplab.data.readers.core.discovery import FoundFile, find
from strooplab.data.readers.core.file_state import FileState
from strooplab.data.readers.core.options import ROLES, ReadOptions
from strooplab.data.readers.core.problems import Refusal
from strooplab.data.readers.formats.headerless import guess_header
from strooplab.data.readers.formats.loading import load
from strooplab.data.readers.other_tools import read_other_tool
from strooplab.data.readers.own_files import is_ours
from strooplab.errors import StrooplabError

_ROWS, _MOST_FILES = 5, 20


@dataclass(frozen=True)
class Preview:
    file: str
    names: Sequence[str]
    rows: Sequence[Sequence[str]]
    roles: Mapping[str, str]  # by column
    headerless: bool = False  # the names are made up, and the roles are only guessed


def preview(paths: Sequence[Path], options: ReadOptions, label: str = "") -> Preview | None:
    """Of the file whose path ends in `label`, or else of the first table that is not ours."""
    with Scratch() as scratch:
        files = sorted(find(paths, scratch)[0], key=lambda file: not file.label.endswith(label))
        for file in files[:_MOST_FILES]:
            with suppress(StrooplabError):
                return _of_file(file, options)
    return None


def _of_file(file: FoundFile, options: ReadOptions) -> Preview | None:
    try:
        table = load(file, file.read(), options)
    except Refusal as error:
        if not error.first_rows:
            raise
        guess = {f"column{n}": role for n, role in enumerate(guess_header(error.first_rows), 1)}
        rows = [row[: len(guess)] for row in error.first_rows[:_ROWS]]
        roles = {name: role for name, role in guess.items() if role in ROLES}
        return Preview(file.path.name, list(guess), rows, roles, headerless=True)
    if is_ours(table, options):
        return None
    state = FileState.of(table, options, file)
    with suppress(StrooplabError):
        read_other_tool(state, ())
    roles = state.hints | state.roles
    # Where the reading stopped early, the remaining roles go by the columns' names.
    for role, fits in (("rt", names.time_in), ("correct", names.score_in)):
        if role not in state.origins and not {role, "error"} & options.columns.keys():
            roles |= dict.fromkeys(list(filter(fits, table.own_names))[:1], role)
    roles |= {table.find(name) or "": r for r, own in options.columns.items() for name in own}
    shown = np.flatnonzero(state.rows)[:_ROWS].tolist() or range(min(_ROWS, len(table)))
    rows = [[table[name][row] for name in table.own_names] for row in shown]
    return Preview(file.path.name, table.own_names, rows, roles)

"""Whose trials a file holds, and of which session and task: from its name or its columns."""

import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from strooplab.data.readers.core import dialects, names
from strooplab.data.readers.core.cells import CellTable, Column, clean, combined
from strooplab.data.readers.core.discovery import printable
from strooplab.data.readers.core.file_state import FROM_NAME, FileState, Origin, origin_in
from strooplab.data.readers.core.file_trials import as_numbers
from strooplab.data.readers.core.options import ReadOptions, name_regex
from strooplab.data.readers.core.problems import Refusal, Remedy, column_remedy
from strooplab.data.readers.formats.json_records import RESULT
from strooplab.data.readers.roles import places
from strooplab.errors import failure
from strooplab.text.messages import Option, Quoted, message

_ENTITIES = {"sub": "participant", "ses": "session", "task": "task", "run": "run"}
_SERVED = re.compile("prolific|worker|jatos")
_TWO_NUMBERS = re.compile(r"([A-Za-z]+[_-]?)\d+([_-]?[a-fA-F]*[g-zG-Z][A-Za-z]*[_-]?)\d+$")
_OUR_GAMES = ("stroop", "confusion", "meschugge", "simple-rt")


def in_name(path: Path, options: ReadOptions) -> dict[str, str]:
    """What the user's pattern, or else BIDS's, finds in a file's name."""
    if options.name_pattern:
        regex, whole = name_regex(options.name_pattern), path.absolute()
        for form in (whole.with_suffix(""), whole):
            if found := regex.search(clean(printable(form.as_posix()))):
                return found.groupdict()
        return {}
    pairs = re.findall(r"(?:^|_)(sub|ses|task|run)-([a-zA-Z0-9+]+)", path.stem)
    return {_ENTITIES[entity]: label for entity, label in pairs}


def add_name_parts(state: FileState) -> dict[str, Column]:
    """Add what the file's name says as columns, so that filters can use it.

    What the user's name pattern finds replaces a column of the same name.
    """
    table, pattern = state.table, state.options.name_pattern
    parts = in_name(state.file.plain_path, state.options)
    if pattern and not parts:
        raise failure("reading.roles.unfit_name", option=Option("name_pattern", pattern))
    columns = {role: Column.constant(text, len(table)) for role, text in parts.items()}
    for role, column in columns.items():
        if pattern or (role in ("task", "run") and not table.find(role)):
            table.add(role, column)
    return columns


def find_identity(state: FileState) -> dict[str, Column]:
    table, options, named, found = state.table, state.options, add_name_parts(state), {}
    if RESULT in table.cells:  # each file counts its results from 1
        table.cells[RESULT] = table[RESULT].recode(lambda text: f"{state.file.person}-{text}")
    session = state.column_for("session", *names.SESSION)
    for role, name in (
        ("participant", _participant_column(state)),
        ("session", session if session and table[session].counts() else None),
        ("variant", _variant_column(state)),
    ):
        by_bids = state.dialect is dialects.BIDS and role not in options.columns
        if role in named and (options.name_pattern or by_bids or not name):
            found[role], state.origins[role] = named[role], FROM_NAME
        elif name:
            found[role], state.origins[role] = _filled(table, name), origin_in(role, name)
    if "participant" not in found:
        found["participant"] = _by_file_name(state)
    for role, column in found.items():
        if not table.find(role):
            table.add(role, column)
    return found


def _participant_column(state: FileState) -> str | None:
    if (given := state.given("participant")) is not None:
        return next(iter(given), None)
    table = state.table
    sure, maybe = _with_codes(table, names.PARTICIPANT), _with_codes(table, names.MAYBE_PARTICIPANT)
    if sure and len(table[sure[0]].counts()) == 1:
        # Run online, a study may give everyone the number 0, beside the server's own code.
        served = (name for name in sure + maybe if _SERVED.search(names.key(name)))
        return next((name for name in served if len(table[name].counts()) > 1), sure[0])
    likely = sure or [name for name in maybe if _groups_rows(state, name)]
    return likely[0] if likely else _code_of_people(state)


def _with_codes(table: CellTable, keys: Sequence[str]) -> list[str]:
    """The columns of these names, and of two spellings of one name the fuller first."""
    # Browsers write null or undefined if the link had no code.
    found = [
        n
        for n in table.names
        if names.key(n) in keys and {*table[n].counts()} - {"null", "undefined"}
    ]
    return sorted(found, key=lambda n: (keys.index(names.key(n)), -table[n].filled().sum()))


def _code_of_people(state: FileState) -> str | None:
    """A column such as `ResponseId`, if each of its codes has the same trial numbers again."""
    coded = list(filter(names.is_code, state.table.names))
    if not coded or not (counter := places.find_counter(state)):
        return None
    rows = state.rows & state.table[counter].where(bool)
    place = combined([state.table[counter], *places.part_columns(state, counter)])
    repeats = places.repeats(place[rows])
    for name in coded:
        codes = state.table[name]
        people, left = len(codes.counts(rows)), places.repeats(combined([codes], place)[rows])
        # Within a person, practice or a block may start the count again.
        apart = left <= repeats / 20 or (left < repeats and codes.stretches(rows) == people)
        if apart and 1 < people <= min(repeats, rows.sum() / 3):
            return name
    return None


def _groups_rows(state: FileState, name: str) -> bool:
    """Whether the column can name people: each has several rows, in a tool's file adjacent."""
    table, people = state.table, len(state.table[name].counts())
    shuffled = state.dialect in (dialects.PLAIN, dialects.LABJS) and names.key(name) == "id"
    return people <= len(table) / 2 and (shuffled or table[name].stretches() <= people + 2)


def _by_file_name(state: FileState) -> Column:
    table, person = state.table, state.file.person
    state.origins["participant"] = FROM_NAME
    if "participant" in state.options.columns:
        return Column.constant(person, len(table))
    if state.dialect is dialects.JSPSYCH and (index := table.find("trial_index")):
        # A server joins everyone's results into one file, and the count starts again for each.
        numbers = pd.Series(as_numbers(table[index])).where(state.rows)
        runs = np.cumsum(np.asarray(numbers <= numbers.ffill().shift()), dtype=np.int64)
        if 0 < runs[-1] == numbers.value_counts().max() - 1:
            said = message("reading.origin.restarts", name=Quoted(index))
            state.origins["participant"] = Origin(said)
            return Column(runs, [f"{person}-{run + 1}" for run in range(runs[-1] + 1)])
    if state.dialect in (dialects.PLAIN, dialects.BIDS) or RESULT in table.cells:
        free = (name for name in table.own_names if _may_name_people(table, name))
        state.warn(
            "reading.roles.no_participant",
            column_remedy("participant", free, "reading.advice.participant_column"),
            *_two_numbers(state.file.plain_path),
        )
    return Column.constant(person, len(table))


def _two_numbers(path: Path) -> list[Remedy]:
    """A name such as P7Stroop2 may hold a person and a session, unlike the hex code ee7e2."""
    if not (found := _TWO_NUMBERS.search(path.stem)):
        return []
    pattern = f"{'*' if found.start() else ''}{found[1]}{{participant}}{found[2]}{{session}}"
    return [Remedy("name_pattern", (), (pattern,), "reading.advice.name_pattern")]


def _may_name_people(table: CellTable, name: str) -> bool:
    """Whether the column has few values, and is called like a code or has each in one stretch."""
    count = len(table[name].values)
    if not 1 < count <= len(table) / 4 or names.is_of_the_task(name) or names.score_in(name):
        return False
    return names.is_code(name) or table[name].stretches() == count


def _variant_column(state: FileState) -> str | None:
    name = state.column_for("variant", "variant")
    toolless = state.dialect in (dialects.PLAIN, dialects.BIDS)
    if not name or toolless or "variant" in state.options.columns:
        return name
    # In another tool's file it is more often the name of a counterbalancing list.
    return name if all(t.startswith(_OUR_GAMES) for t in state.table[name].counts()) else None


def _filled(table: CellTable, name: str) -> Column:
    """Online studies often record the participant in only one row of a file, or of a result."""
    column = table[name]
    if "" not in column.values:
        return column
    results = table[RESULT].codes if RESULT in table.cells else np.zeros(len(table))
    codes = pd.Series(column.codes).where(column.where(bool)).groupby(results)
    only = codes.transform("first").where(codes.transform("nunique") == 1, column.codes)
    return Column(only.to_numpy(np.int64), column.values)


def leave_out_nameless(state: FileState, participant: Column) -> None:
    nameless = state.rows & ~participant.where(bool)
    if count := int(nameless.sum()):
        name = state.origins.get("participant", FROM_NAME).column or "participant"
        said = message("reading.roles.nameless", count=count, lines=state.table.at(nameless))
        if count > 1 or count == state.rows.sum():
            raise Refusal(said, Remedy("drop", (name,), ("",), "reading.advice.drop"))
        state.lose(nameless, said)

"""Whose trials a file holds, and of which session and task: from its name or its columns."""

import re
from itertools import pairwise
from pathlib import Path

import numpy as np
import pandas as pd

from strooplab.data.readers.core import names
from strooplab.data.readers.core.cells import CellTable, Column, clean
from strooplab.data.readers.core.discovery import printable
from strooplab.data.readers.core.file_state import FileState
from strooplab.data.readers.core.file_trials import as_numbers
from strooplab.data.readers.core.options import ReadOptions, name_regex
from strooplab.data.readers.core.problems import Refusal, Remedy, column_remedy
from strooplab.data.readers.roles import counters, dialects
from strooplab.data.readers.roles.dialects import Dialect
from strooplab.errors import failure
from strooplab.text.messages import Option, message

_ENTITIES = {"sub": "participant", "ses": "session", "task": "task", "run": "run"}
_SERVED = re.compile("prolific|worker|jatos")
_OUR_GAMES = ("stroop", "confusion", "meschugge", "simple-rt")
_CODE = re.compile(r"(id|uid|code|name|token)$")
_NO_PERSON = re.compile(r"trial|stim|item|bloc?k|task|cond|sess|phase|exp|list|node|word|colo|file")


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
    """Add what the files' names say as columns, so that filters can use it.

    What the user's name pattern finds replaces a column of the same name.
    """
    table, pattern = state.table, state.options.name_pattern
    parts = [in_name(file.plain_path, state.options) for file in state.files]
    if pattern and not all(parts):
        raise failure("reading.roles.unfit_name", option=Option("name_pattern", pattern))
    columns = {role: state.per_file([each.get(role, "") for each in parts]) for role in parts[0]}
    for role, column in columns.items():
        if pattern or (role in ("task", "run") and not table.find(role)):
            table.add(role, column)
    return columns


def find_identity(state: FileState, dialect: Dialect) -> dict[str, Column]:
    table, options = state.table, state.options
    named = add_name_parts(state)
    found = {}
    for role, name in (
        ("participant", _participant_column(state, dialect)),
        ("session", _session_column(state)),
        ("variant", _variant_column(state, dialect)),
    ):
        first = options.name_pattern or (dialect is dialects.BIDS and role not in options.columns)
        if role in named and (first or not name):
            found[role], state.origins[role] = named[role], "the file's name"
        elif name:
            found[role], state.origins[role] = _filled(state, table[name]), f"'{name}'"
    if "participant" not in found:
        found["participant"] = _by_file_name(state, dialect)
    for role, column in found.items():
        if not table.find(role):
            table.add(role, column)
    return found


def _participant_column(state: FileState, dialect: Dialect) -> str | None:
    if (given := state.given("participant")) is not None:
        return next(iter(given), None)
    table = state.table
    by_key = {names.key(name): name for name in reversed(table.names)}
    sure, maybe = (
        [by_key[key] for key in keys if key in by_key and _names_someone(table[by_key[key]])]
        for keys in (names.PARTICIPANT, names.MAYBE_PARTICIPANT)
    )
    if sure and len(table[sure[0]].counts()) == 1:
        # Run online, a study may give everyone the number 0, beside the server's own code.
        served = (name for name in sure + maybe if _SERVED.search(names.key(name)))
        return next((name for name in served if len(table[name].counts()) > 1), sure[0])
    likely = sure or [name for name in maybe if _groups_rows(table, name, dialect)]
    return likely[0] if likely else _code_at_restarts(state)


def _code_at_restarts(state: FileState) -> str | None:
    """A column such as `ResponseId`, if it has a new code wherever the trial count starts again."""
    table = state.table
    coded = [n for n in table.names if _CODE.search(names.key(n))]
    coded = [name for name in coded if not _NO_PERSON.search(names.key(name))]
    if not coded or not (counter := counters.find_counter(state)):
        return None
    restarts = counters.restarts(counter[1][state.rows])
    files = state.per_file([file.label for file in state.files]).codes[state.rows]
    for name in coded:
        codes = table[name].codes[state.rows]
        changes = codes[1:] != codes[:-1]
        within = changes & (files[1:] == files[:-1])
        once_each = changes.sum() + 1 == len(table[name].counts(state.rows))
        if within.any() and once_each and restarts[1:][within].all():
            return name
    return None


def _names_someone(column: Column) -> bool:
    """Whether the column holds a code. Browsers write null or undefined if the link had none."""
    return bool(column.counts().keys() - {"null", "undefined"})


def _groups_rows(table: CellTable, name: str, dialect: Dialect) -> bool:
    """Whether the column can name people: each has several rows, in a tool's file adjacent."""
    codes, people = table[name].codes, len(table[name].counts())
    together = np.count_nonzero(codes[1:] != codes[:-1]) <= people + 1
    shuffled = dialect is dialects.PLAIN and names.key(name) == "id"
    return people <= len(table) / 2 and bool(together or shuffled)


def _by_file_name(state: FileState, dialect: Dialect) -> Column:
    table, people = state.table, state.per_file([file.person for file in state.files])
    state.origins["participant"] = "the file's name"
    if "participant" in state.options.columns:
        return people
    if dialect is dialects.JSPSYCH and (index := table.find("trial_index")):
        # A server joins everyone's results into one file.
        numbers = np.where(state.rows, as_numbers(table[index]), np.nan)
        starts = counters.restarts(numbers) | (numbers == 0)
        first_rows = np.cumsum([0, *state.sizes[:-1]])
        starts[first_rows] = True
        if starts.sum() > len(first_rows):
            state.origins["participant"] += f", and a new one wherever '{index}' starts again"
            owners = people.take(starts).texts()
            runs = pd.Series(owners).groupby(owners).cumcount() + 1
            texts = [f"{owner}-{run}" for owner, run in zip(owners, runs, strict=True)]
            return Column(np.cumsum(starts) - 1, texts)
    if dialect is dialects.PLAIN:
        state.warn(
            message("reading.roles.no_participant"),
            column_remedy(
                "participant", _may_name_people(state), "reading.advice.participant_column"
            ),
            *_two_numbers(state.files[0].plain_path),
        )
    return people


def _two_numbers(path: Path) -> list[Remedy]:
    """A name such as P7Stroop2 may hold a person and a session."""
    if not (found := re.search(r"([A-Za-z]+[_-]?)\d+([_-]?[A-Za-z]+[_-]?)\d+$", path.stem)):
        return []
    pattern = f"{'*' if found.start() else ''}{found[1]}{{participant}}{found[2]}{{session}}"
    advice = "reading.advice.name_pattern"
    return [Remedy("name_pattern", (), (pattern,), advice)]


def _may_name_people(state: FileState) -> list[str]:
    """The columns of no known meaning whose values each fill one stretch of a file."""
    found = []
    for name in state.table.own_names:
        codes = state.table[name].codes[: state.sizes[0]]
        stretches = np.count_nonzero(codes[1:] != codes[:-1]) + 1
        once_each = 1 < stretches == len(np.unique(codes)) <= len(codes) / 4
        if once_each and not _NO_PERSON.search(names.key(name)) and not names.score_in(name):
            found.append(name)
    return found


def _session_column(state: FileState) -> str | None:
    name = state.column_for("session", *names.SESSION)
    return name if name and state.table[name].counts() else None


def _variant_column(state: FileState, dialect: Dialect) -> str | None:
    name = state.column_for("variant", "variant")
    if not name or "variant" in state.options.columns or dialect in (dialects.PLAIN, dialects.BIDS):
        return name
    # In another tool's file it is more often the name of a counterbalancing list.
    ours = all(text.startswith(_OUR_GAMES) for text in state.table[name].counts())
    return name if ours else None


def _filled(state: FileState, column: Column) -> Column:
    """Online studies often record the participant in one row of a file only."""
    if "" not in column.values:
        return column
    ends = np.cumsum([0, *state.sizes])
    found = [column.take(slice(start, end)).counts() for start, end in pairwise(ends)]
    only = state.per_file([next(iter(texts)) if len(texts) == 1 else "" for texts in found])
    return column.replace(only.where(bool), only)


def refuse_nameless(state: FileState, participant: Column) -> None:
    nameless = np.flatnonzero(state.rows & ~participant.where(bool))
    if len(nameless):
        origin = state.origins.get("participant", "").strip("'")
        name = state.table.find(origin, "participant") or "participant"
        raise Refusal(
            message(
                "reading.roles.nameless",
                place=state.table.place,
                line=str(state.table.lines[nameless[0]]),
                count=len(nameless),
            ),
            Remedy("drop", (name,), ("",), "reading.advice.drop"),
        )

"""A trial's number occurs once for a person, session and block, whatever the order of the rows."""

import re
from collections.abc import Iterable

import numpy as np
import pandas as pd

from strooplab.data.readers.core import names
from strooplab.data.readers.core.cells import Codes, Column, Mask, Numbers, combined
from strooplab.data.readers.core.file_state import FROM_NAME, FileState
from strooplab.data.readers.core.file_trials import as_numbers
from strooplab.data.readers.core.problems import column_remedy, doubt
from strooplab.text.messages import Quoted

# These count screens or rows too, so they show repeats but are not taken as the trial's number.
_OTHER_COUNTS = names.words("""
    trialindex trialid trialidx trialcount trialcounter subjecttrialnumber tasknumber countlogger
    senderid
""")
_CLOCKS = names.words("trialindex eventindex countlogger timeelapsed onset")
_OCCASIONS = re.compile(r"sess|day|date|time|visit|wave|week|id$|name$|code$")


def session_order(state: FileState, identity: Iterable[Column]) -> Codes | None:
    """The rows as they happened, if they are in another order and each has a place of its own."""
    table, trial = state.table, state.column_for("trial", *names.TRIAL)
    clock, block = table.find(*_CLOCKS), state.column_for("block", *names.BLOCK)
    if not (name := clock or trial):
        return None
    place = as_numbers(table[name]) + (1e6 * as_numbers(table[block]) if block and not clock else 0)
    who = pd.factorize(combined(identity))[0]

    def rises(rows: Codes | slice) -> bool:
        step = np.diff(who[rows])
        return bool(((step > 0) | ((step == 0) & (np.diff(place[rows]) > 0))).all())

    return None if rises(slice(None)) or not rises(order := np.lexsort((place, who))) else order


def find_counter(state: FileState) -> str | None:
    """The column that numbers the trials or the screens."""
    table = state.table
    loops = [name for name in table.names if name.endswith(".thisN")]
    loops.sort(key=lambda name: -len(table[name].values))
    usual = [state.column_for("trial", *names.TRIAL), table.find(*_OTHER_COUNTS), *loops]
    for name in filter(None, usual):
        numbered = state.rows & table[name].outline.where(lambda text: text[:1].isdigit())
        if np.count_nonzero(np.bincount(table[name].codes[numbered])) >= 4:
            return name
    return None


def repeats(key: Codes) -> int:
    """How many rows have the same key as another, not counting the first of each."""
    return int(np.count_nonzero(np.diff(np.sort(key)) == 0))


def part_columns(state: FileState, counter: str) -> list[Column]:
    """Those that mark a session's parts, and those that the user has dealt with."""
    table, seen = state.table, state.looked_at
    parts = [n for n in table.own_names if names.is_part(n) and n != counter and n not in seen]
    parts = [name for name in parts if state.roles.get(name) != "condition"]
    few = [table[name] for name in parts if len(table[name].values) <= len(table) / 4 + 2]
    return [*few, *(table[name] for name in seen if name != counter)]


def check_places(
    state: FileState, identity: Iterable[Column], condition: Column, rt_ms: Numbers
) -> None:
    """If numbers repeat, find the column that tells the rows apart, and warn or ask."""
    if not (counter := find_counter(state)):
        return
    table, session = state.table, combined(identity)
    rows = state.rows & ~table[counter].outline.missing()
    place = combined([table[counter], *part_columns(state, counter)], session)
    if not repeats(place[rows]):
        return
    # A trial that is there twice is counted once later.
    cells = pd.DataFrame({"place": combined([condition], place)[rows], "rt": rt_ms[rows]})
    rows[rows] = ~cells.duplicated()
    again = pd.Series(place[rows]).duplicated().groupby(session[rows])
    rows[rows] = (again.transform("mean") >= 0.05) & (again.transform("sum") > 1)
    if not rows.any() or not repeats(combined([condition], place)[rows]):
        return
    where = {"counter": Quoted(counter)}
    if not (apart := _telling_apart(state, rows, session, place)):
        state.warn("reading.places.repeated", count=repeats(place[rows]), **where)
        return
    roles = [
        column_remedy(role, apart, f"reading.advice.{role}_apart")
        for role in ("participant", "session", "block")
    ]
    where["name"] = Quoted(apart[0])
    if state.origins.get("participant") == FROM_NAME and "participant" not in state.options.columns:
        raise doubt("reading.places.nameless", *roles, **where)
    # Any other column is a factor that changes from block to block.
    if any(_OCCASIONS.search(names.key(name)) for name in apart):
        state.warn("reading.places.pooled", *roles[:2], **where)


def _telling_apart(state: FileState, rows: Mask, session: Codes, place: Codes) -> list[str]:
    """The columns with which nearly no place repeats, and that have few values beyond need."""
    most = 2 * len(np.unique(session[rows])) * pd.Series(place[rows]).value_counts().max()
    return [
        name
        for name in state.table.own_names
        if name not in state.roles and (names.may_split(name) or names.is_code(name))
        if len(state.table[name].counts(rows)) <= min(most, rows.sum() / 2)
        if repeats(combined([state.table[name]], place)[rows]) <= repeats(place[rows]) / 20
    ]

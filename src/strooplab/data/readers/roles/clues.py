"""Picks the columns of another tool's file that may split its trials into parts."""

import re

from strooplab.data.readers.core import labels, names
from strooplab.data.readers.core.cells import Column
from strooplab.data.readers.core.file_state import FileState
from strooplab.data.readers.roles.colours import colour_in

_TASK = re.compile(r"task|stroop(type|kind|mode)|^rule$|^exp(id|name|eriment|erimentname)$|aufgabe")
_ABOUT_TASKS = re.compile(r"order|version|list|group|number|num$|^is|switch|transition")
# What a person answered, and what follows from their speed, goes with the times by itself.
_OF_THE_ANSWER = re.compile(
    r"resp|answer|key|press|button|corr|slow|fast|late|time|outlier|feedback|point|score|reward"
    r"|duration|frame|bin$|quant|started|stopped|onset|offset|exclu|valid|error|miss"
)
_OF_THE_ITEM = re.compile(r"word|text|colou?r|ink|stimulus$|item|image|thisindex|thistrialn")
_FEW = 12


def names_tasks(name: str) -> bool:
    """Whether a column of this name says which task a trial is from."""
    return bool(_TASK.search(names.key(name))) and not _ABOUT_TASKS.search(names.key(name))


def find_clues(state: FileState) -> dict[str, Column]:
    """The columns that have no role, and either a few values or long stretches of one."""
    table, rows, clues = state.table, state.rows, {}
    used = {*state.looked_at, *(name for name, role in state.roles.items() if role != "block")}
    for name in (name for name in table.own_names if name not in used and may_split(name)):
        column = table[name].take(rows)
        changes = column.stretches() - 1
        few = len(column.values) <= 2 * _FEW and len(column.counts()) <= _FEW
        if not (changes or names_tasks(name)) or not (few or changes <= len(column.codes) / 8):
            continue
        values = column.counts()
        if not all(map(colour_in, values)) and not all(map(labels.condition_in, values)):
            clues[name] = column.recode(lambda text: "" if labels.is_missing(text) else text)
    return clues


def may_split(name: str) -> bool:
    if names.time_in(name) or names.score_in(name):
        return False
    # `Running` is E-Prime's list of trials, and Inquisit and OpenSesame note when a run began.
    if names_tasks(name) or names.key(name) in ("running", "time", "datetime", "starttime"):
        return True
    key = names.key(name)
    return not (names.is_derived(name) or _OF_THE_ANSWER.search(key) or _OF_THE_ITEM.search(key))

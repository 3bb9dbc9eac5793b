"""The columns of our BIDS events files, in order, as their JSON file describes them."""

from collections.abc import Collection, Mapping
from typing import Any

from strooplab.data.readers.own_files import BIDS_NAMES, BIDS_TAKEN
from strooplab.store.row import COLUMNS, OWN_TIMES, column_help, spare_name

_FIRST = ("onset_ms", "duration_ms", "condition", "rt_ms", "correct")
_LEFT_OUT = ("participant", "session", "audio", "format")
# By the trial file's names. Their milliseconds are seconds in BIDS. A study's own times stay in
# milliseconds, as they are the levels that its protocol names.
USUAL = (*_FIRST, *(name for name in COLUMNS if name not in (*_FIRST, *_LEFT_OUT)))
_MOST_LEVELS = 50


def name_of(column: str) -> str:
    """What a column of the trials is called in an events file."""
    return spare_name(column) if column in BIDS_TAKEN else BIDS_NAMES.get(column, column)


def in_seconds(column: str) -> bool:
    return column in USUAL and column.endswith("_ms")


def describe(names: list[str], levels: Mapping[str, Collection[str]]) -> dict[str, Any]:
    """`levels` has the values of each of the study's factors, as the events files spell them."""
    described = {}
    for name in names:
        text = str(column_help(name)).replace("`", "")
        about: dict[str, Any] = {"Description": text}
        if in_seconds(name) or name in OWN_TIMES:
            about["Units"] = "s" if in_seconds(name) else "ms"
        if 0 < len(levels.get(name, ())) <= _MOST_LEVELS:
            about["Levels"] = {level: f"{name} is {level}" for level in levels[name]}
        described[name_of(name)] = about
    return described

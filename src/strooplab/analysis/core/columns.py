"""Working with the trial table's columns, most of which are optional and categorical."""

import re
from collections.abc import Callable, Mapping
from datetime import UTC, datetime
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from strooplab.data.readers.core.labels import level_key
from strooplab.rules.base import CONDITIONS
from strooplab.store.row import SIMULATED

Mask = NDArray[np.bool_]

PERSON = ["variant", "participant"]
SESSION = [*PERSON, "session"]

# What the analysis reads beside the columns that every table has.
USED = (
    *("word", "colour", "rule", "die_colour", "circle", "action", "hand", "expected"),
    *("response", "called", "starter", "kind", "error", "bot", "input", "timestamp"),
    *("planned_onset_ms", "onset_ms", "dropped_frames", "flags", "shown"),
)
_BASELINES_FIRST = (
    *("baseline", "none", CONDITIONS[0], "control", *CONDITIONS[1:]),
    *("pre", "before", "post", "after", "low", "medium", "high", "young", "old"),
)


def text(trials: pd.DataFrame, name: str) -> pd.Series:
    """A categorical column, all empty if the table lacks it."""
    if name in trials:
        return trials[name]
    return labelled(trials, {}, "")


def numbers(trials: pd.DataFrame, name: str) -> pd.Series:
    return trials[name] if name in trials else pd.Series(np.nan, index=trials.index)


def where(column: pd.Series, test: Callable[[str], bool]) -> Mask:
    """Which cells pass, testing each distinct text once."""
    passes = np.array([test(value) for value in column.cat.categories], dtype=bool)
    codes = column.cat.codes.to_numpy()
    # Most tests pass one text or none, and comparing is many times quicker than looking up.
    if passes.sum() > 1:
        return passes.take(codes)
    found: Mask = codes == int(passes.argmax()) if passes.any() else np.zeros(len(codes), bool)
    return found


def filled(trials: pd.DataFrame, name: str) -> Mask:
    return where(text(trials, name), bool)


def equals(trials: pd.DataFrame, name: str, *values: str) -> Mask:
    return where(text(trials, name), lambda value: value in values)


def simulated(trials: pd.DataFrame) -> Mask:
    """Which trials no real person played."""
    return equals(trials, "source", SIMULATED) | filled(trials, "bot")


def flagged(trials: pd.DataFrame, flag: str) -> Mask:
    return where(text(trials, "flags"), lambda flags: flag in flags.split("|"))


def same_text(first: pd.Series, second: pd.Series) -> Mask:
    """Row by row, for columns whose categories may differ."""
    codes = first.cat.categories.get_indexer(second.cat.categories)
    return np.asarray(first.cat.codes.to_numpy() == codes[second.cat.codes.to_numpy()])


def labelled(trials: pd.DataFrame, cases: Mapping[str, Mask], otherwise: str | None) -> pd.Series:
    """For each row, the name of the first case that holds."""
    names = [*cases] if otherwise is None else [*cases, otherwise]
    codes = np.full(len(trials), -1 if otherwise is None else len(cases), dtype=np.int8)
    for code, mask in reversed(list(enumerate(cases.values()))):
        codes[mask] = code
    return pd.Series(pd.Categorical.from_codes(codes, pd.Index(names)), index=trials.index)


def in_order(trials: pd.DataFrame) -> pd.DataFrame:
    """Order the categories, and so every table, whatever the order of the files."""
    keys: dict[str, Callable[[str], Any]] = {
        # The classic task comes first, as the one that the games are held against.
        "variant": lambda name: (not name.startswith("stroop"), _natural(name)),
        "participant": _natural,
        "session": chronological,
        "condition": level_order,
    }
    return trials.assign(
        **{
            name: trials[name].cat.reorder_categories(sorted(trials[name].cat.categories, key=key))
            for name, key in keys.items()
        }
    )


def level_order(level: str) -> tuple[int, float, list[tuple[int, str]]]:
    """Sorts a factor's levels: a baseline first, numbers by size, and the others by name."""
    if level.casefold() in _BASELINES_FIRST:
        return (0, _BASELINES_FIRST.index(level.casefold()), [])
    if re.fullmatch(r"[+-]?[0-9]+(\.[0-9]+)?", number := level_key(level)):
        return (1, float(number), [])
    return (2, 0, _natural(level))


def _natural(name: str) -> list[tuple[int, str]]:
    """Sorts p2 before p10."""
    return [(len(run.lstrip("0")), run.lstrip("0")) if run.isdigit() else (-1, run)
            for run in re.split(r"([0-9]+)", name)]  # fmt: skip


def is_time(session: str) -> bool:
    return bool(chronological(session)[0])


def chronological(session: str) -> tuple[float, tuple[Any, ...]]:
    try:
        start = datetime.fromisoformat(session)
    except ValueError:
        return (0.0, level_order(session))
    return (start.replace(tzinfo=start.tzinfo or UTC).timestamp(), ())

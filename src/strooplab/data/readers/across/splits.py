"""Warns of columns that divide another tool's trials into tasks or blocks.

A column does so if its values name tasks, if it marks a short first part, or if a person's times
or accuracy differ greatly between its values.
All files are judged together, as one person's blocks can differ greatly by chance.
"""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from strooplab.data.readers.across.trial_groups import IDENTITY, group_numbers
from strooplab.data.readers.core import labels, names
from strooplab.data.readers.core.cells import Column, Mask, Numbers
from strooplab.data.readers.core.file_state import FileState
from strooplab.data.readers.core.file_trials import FileTrials, categorical
from strooplab.data.readers.core.names import may_split, names_tasks
from strooplab.data.readers.core.problems import Ambiguous, Caution, Remedy, column_remedy, quoted
from strooplab.data.readers.roles.colours import colour_in
from strooplab.text.messages import Message, Quoted, listed, message

_PARTS = names.words("block blockcode blocktype blockname phase expstage running")
# In these columns, false may mark practice or true a pilot run, so they only get a warning.
_MAIN_PART = names.words(
    "test istest testtrial istesttrial ismain istask isexperiment experimental"
)
_REPETITION = re.compile(r"\.this(Rep)?N$|^repeat_cycle$|\.Cycle$")  # a loop's pass through a list
_STROOP_KINDS = re.compile(r"revers|invers|reading|naming")
# The ratio of typical times that counts as large. Practice alone makes later blocks faster.
_LARGE, _LARGE_FOR_BLOCKS = 1.2, 1.5
_SURE = 4.0  # standard errors
_FEW = 12  # values
_FEWEST = 4  # trials with each value
_MOST_CLUES = 60


@dataclass(frozen=True)
class _Pool:
    """The pooled trials of other tools' files, and the values that the checks share."""

    trials: pd.DataFrame
    starts: Mask  # the first row of each stretch of one group
    slowness: Numbers  # a correct trial's log time, less the mean of its person and condition

    def file(self, rows: Mask) -> str:
        return str(self.trials["file"].iloc[int(np.argmax(rows))])


def find_clues(state: FileState) -> dict[str, Column]:
    """The columns that have no role, and either a few values or long stretches of one."""
    table, rows, clues = state.table, state.rows, {}
    used = {name for name, role in state.roles.items() if role != "block"}
    used |= set(filter(None, map(table.find, (*state.options.keep, *state.options.factors))))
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


def check_splits(trials: pd.DataFrame, chunks: Sequence[FileTrials], kept: Mask) -> list[Caution]:
    """Warns of what is pooled, and asks about several tasks. `trials` are the chunks' kept rows."""
    foreign = np.repeat([not chunk.native for chunk in chunks], [chunk.size for chunk in chunks])
    others, clues = [chunk for chunk in chunks if not chunk.native], {}
    for name, _ in Counter(n for chunk in others for n in chunk.clues).most_common(_MOST_CLUES):
        whole = categorical([c.clues.get(name) or Column.constant("", c.size) for c in others])
        clues[name] = Column(whole.codes[kept[foreign]], list(whole.categories))
    if not clues or not foreign[kept].any():
        return []
    trials = trials if foreign.all() else trials[foreign[kept]]
    group = group_numbers(trials, ("file", *IDENTITY))
    pool = _Pool(trials, np.r_[True, group[1:] != group[:-1]], _slowness(trials))
    cautions: dict[str, Caution] = {}
    for name, column in clues.items():
        _refuse_tasks(pool, name, column)
    for name, column in sorted(clues.items(), key=lambda clue: not names.is_part(clue[0])):
        # Two columns may mark the same parts, as a block's name and its number do.
        if not _REPETITION.search(name) and not any(_alike(column, clues[n]) for n in cautions):
            checks = (_short_first_part, _unequal_parts, _named_parts)
            if caution := next(filter(None, (check(pool, name, column) for check in checks)), None):
                cautions[name] = caution
    return list(cautions.values())


def _slowness(trials: pd.DataFrame) -> Numbers:
    times = trials["rt_ms"].to_numpy()
    counts = (times > 0) & (trials["correct"].to_numpy() == 1)
    conditions = trials["condition"].cat
    cells = (
        group_numbers(trials, IDENTITY) * len(conditions.categories) + conditions.codes.to_numpy()
    )
    logs = np.log(np.where(counts, times, 1))
    means = np.bincount(cells, logs) / np.maximum(1, np.bincount(cells, counts))
    return np.where(counts, logs - means[cells], np.nan)


def _changes(column: Column) -> Mask:
    return np.concatenate([[False], column.codes[1:] != column.codes[:-1]])


def _alike(one: Column, other: Column) -> bool:
    return bool((_changes(one) == _changes(other)).all())


def _pooled(pool: _Pool, name: str, column: Column, text: Message) -> Caution:
    """A warning of pooled parts, which offers to read one of them alone."""
    remedy = Remedy("keep", (name,), tuple(column.counts()), "reading.advice.one_alone")
    return Caution(text, (remedy,), pool.file(column.where(bool)))


def _refuse_tasks(pool: _Pool, name: str, column: Column) -> None:
    values = column.counts()
    if len(values) < 2:
        return
    keys = [names.key(text) for text in values]
    named = names_tasks(name) or any("stroop" in key for key in keys)
    other = (named or names.key(name) in _PARTS) and any(map(names.OTHER_TASKS.search, keys))
    kinds = {tuple(_STROOP_KINDS.findall(key)) for key in keys}
    reverse = named and len(kinds) > 1 and not names.BLOCKS.search(names.key(name))
    if other or reverse or (names_tasks(name) and _difference(pool, column, _LARGE)):
        raise Ambiguous(
            message("reading.across.column_of_tasks", name=name, values=quoted(values)),
            Remedy("keep", (name,), tuple(values), "reading.advice.choose"),
            column_remedy("variant", [name], "reading.advice.apart"),
            Remedy("keep", (name,), ("*",), "reading.advice.pool"),
            example=pool.file(column.where(bool)),
        )


def _difference(pool: _Pool, column: Column, large: float) -> tuple[str, str, float] | None:
    """The slowest value, the fastest and their ratio, if that is large and no chance."""
    rows = ~np.isnan(pool.slowness) & column.where(bool)
    codes, slowness = column.codes[rows], pool.slowness[rows]
    sizes = np.bincount(codes, minlength=1)
    means = np.bincount(codes, slowness, minlength=1) / np.maximum(1, sizes)
    enough = np.flatnonzero(sizes >= _FEWEST).tolist()
    if len(enough) < 2:
        return None
    slow, fast = max(enough, key=means.__getitem__), min(enough, key=means.__getitem__)
    variance = ((slowness - means[codes]) ** 2).sum() / (len(codes) - np.count_nonzero(sizes))
    gap, error = means[slow] - means[fast], np.sqrt(variance * (1 / sizes[slow] + 1 / sizes[fast]))
    # The extremes of many values lie further apart by chance.
    if gap < np.log(large) or gap < error * (_SURE + np.log10(len(enough) / 2)):
        return None
    return column.values[slow], column.values[fast], float(np.exp(gap))


def _unequal_parts(pool: _Pool, name: str, column: Column) -> Caution | None:
    values = column.counts()
    numbered = names.BLOCKS.search(names.key(name)) and len(_kinds(values)) < 2
    if found := _difference(pool, column, _LARGE_FOR_BLOCKS if numbered else _LARGE):
        slow, fast, ratio = found
        ends = {"slow": Quoted(slow), "fast": Quoted(fast)}
        text = message("reading.across.slower_part", share=ratio - 1, name=name, **ends)
        return _pooled(pool, name, column, text)
    sizes = np.bincount(column.codes)
    right = np.bincount(column.codes, pool.trials["correct"].to_numpy() == 1) / np.maximum(1, sizes)
    accuracy = {column.values[code]: right[code] for code in np.flatnonzero(sizes >= 20).tolist()}
    accuracy.pop("", None)
    # A second coding of the score foretells every answer, and changes all through the session.
    changes = (_changes(column) & ~pool.starts).sum()
    if set(accuracy.values()) == {0, 1} and changes > pool.starts.sum():
        return None
    if accuracy and min(accuracy.values()) < 0.25 < 0.75 < max(accuracy.values()):
        worst = min(accuracy, key=accuracy.__getitem__)
        text = message(
            "reading.across.wrong_part", share=accuracy[worst], name=name, worst=Quoted(worst)
        )
        return _pooled(pool, name, column, text)
    return None


def _kinds(values: Mapping[str, int]) -> set[str]:
    return {re.sub(r"[-\d.]", "", text) for text in values}


def _named_parts(pool: _Pool, name: str, column: Column) -> Caution | None:
    values, key = column.counts(), names.key(name)
    stroop = any("stroop" in text.lower() for text in values)
    blocked = names.is_stage(name) and min(values.values(), default=0) >= _FEWEST
    blocked = blocked and 0 < (_changes(column) & ~pool.starts).mean() <= 1 / 8
    # In a file that is sorted by the condition, the column may only be another spelling of that.
    blocked = blocked and pool.trials["condition"][column.among(column[0])].nunique() > 1
    named = (key in _PARTS or names_tasks(name) or stroop or blocked) and len(_kinds(values)) > 1
    if len(values) < 2 or not (named or key in _MAIN_PART):
        return None
    parts = listed(
        message("reading.across.part", value=Quoted(text), count=count)
        for text, count in values.items()
    )
    text = message("reading.across.parts", parts=parts, name=name)
    return _pooled(pool, name, column, text)


def _short_first_part(pool: _Pool, name: str, column: Column) -> Caution | None:
    """A value that opens most groups, with far fewer trials than the next, may be practice."""
    begins = np.flatnonzero(pool.starts | _changes(column))
    lengths, codes = np.diff([*begins, len(pool.starts)]), column.codes[begins]
    opening = pool.starts[begins]
    followed = np.flatnonzero(opening[:-1] & ~opening[1:])
    short = followed[(lengths[followed] > 1) & (lengths[followed] <= 0.6 * lengths[followed + 1])]
    if not len(short):
        return None
    code = int(np.bincount(codes[short]).argmax())
    value, count = column.values[code], np.count_nonzero(codes[short] == code)
    # A value that comes again later is no first part.
    if not value or 2 * count < opening.sum() or (codes[~opening] == code).any():
        return None
    rows = column.codes == code
    size = int(rows.sum())
    text = message("reading.across.short_first_part", name=name, value=Quoted(value), count=size)
    remedy = Remedy("drop", (name,), (value,), "reading.advice.practice")
    return Caution(text, (remedy,), pool.file(rows))

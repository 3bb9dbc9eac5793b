"""Which columns hold the answer's time, and which score goes with each."""

import re
from dataclasses import dataclass

import numpy as np

from strooplab.data.readers.core import dialects, labels, names
from strooplab.data.readers.core.cells import Column, Mask, Numbers
from strooplab.data.readers.core.file_state import FileState
from strooplab.data.readers.core.names import Measure
from strooplab.data.readers.core.problems import (
    Ambiguous,
    Refusal,
    Remedy,
    column_remedy,
    doubt,
    quoted,
    refusal,
)
from strooplab.data.readers.core.times import look_like_times
from strooplab.data.readers.roles.scores import (
    Correctness,
    column_score,
    find_score,
    is_time,
    other_scores,
    score_by_ink,
    score_columns,
)
from strooplab.data.readers.roles.word_and_ink import WordAndInk
from strooplab.errors import StrooplabError
from strooplab.text.messages import Option, Quoted, listed, message

_PLANNED = re.compile(r"onset|offset|isi|iti\b|soa|delay|jitter|fix|started|stopped|std", re.I)


@dataclass(frozen=True)
class ResponseColumns:
    """One way of answering, such as one of PsychoPy's keyboard components."""

    time: Measure
    score: Correctness
    recorded: Mask  # the rows in which it has a time or a score


def find_responses(
    state: FileState, trials: Mask, stimuli: WordAndInk | None, people: Column
) -> list[ResponseColumns]:
    """The columns that record these trials' answers. If there are several, no row has two."""
    given = state.given("rt") or []
    if not given and state.dialect is dialects.LABJS:
        own = state.table.find(dialects.LABJS.rt)
        given = [own] if own and not any(map(names.time_in, state.table.names)) else []
    chosen = [names.time_in(n) or names.bare_time_in(n) or Measure(n, ()) for n in given]
    times = chosen or _times(state, trials)
    found, doubts = [], []
    for tier in [times] if given else _tiers(state, times):
        for time in tier:
            try:
                found.append(_response(state, time, trials, stimuli, alone=len(tier) == 1))
            except StrooplabError as error:
                if given:
                    raise
                doubts.append(error)
        if found:
            return found if given else _choose(state, found, trials, people)
    raise next((error for error in doubts if isinstance(error, Ambiguous)), doubts[0])


def _times(state: FileState, trials: Mask) -> list[Measure]:
    table = state.table
    named = [time for time in map(names.time_in, table.names) if time]
    times = [time for time in named if not names.says_practice(time.name)]
    filled = [time for time in times if any(map(is_time, table[time.name].outline.counts(trials)))]
    if filled or len(times) == 1:
        return filled or times
    plausible = _like_times(state, trials)
    if bare := [time for time in map(names.bare_time_in, plausible) if time and not named]:
        return bare
    elsewhere = column_remedy("rt", state.varying(plausible), "reading.advice.time_column")
    if named:
        raise refusal(
            "reading.roles.practice_times", elsewhere, names=quoted(time.name for time in named)
        )
    if means := [name for name in table.own_names if names.is_mean_time(name)]:
        raise refusal("reading.roles.means", elsewhere, names=quoted(means))
    scored = any(column_score(state, each, trials) for each in score_columns(state))
    key = "reading.roles.no_times" if scored else "reading.roles.no_times_or_scores"
    raise refusal(key, elsewhere, names=quoted(table.own_names, 12))


def _like_times(state: FileState, trials: Mask) -> list[str]:
    free = [n for n in state.table.own_names if not (names.is_derived(n) or _PLANNED.search(n))]
    return [name for name in free if look_like_times(_numbers(state, name)[trials])]


def _numbers(state: FileState, name: str) -> Numbers:
    return state.table[name].outline.numbers(labels.number_in)


def _tiers(state: FileState, times: list[Measure]) -> list[list[Measure]]:
    """The candidates by preference: the tool's own, those called just RT, named components'."""
    own = [time for time in times if time.name.lower() == state.dialect.rt]
    plain = [time for time in times if not time.stem and time not in own]
    return [own, plain, [time for time in times if time.stem]]


def _response(
    state: FileState, time: Measure, trials: Mask, stimuli: WordAndInk | None, alone: bool
) -> ResponseColumns:
    timed = ~state.table[time.name].outline.missing()
    if time.name.endswith(".time"):
        lists = state.table[time.name].where(lambda text: text[:1] == "[" and "," in text)
        if (lists & trials).sum() > (timed & trials).sum() / 2:
            click = column_remedy("rt", _like_times(state, trials), "reading.advice.click_column")
            raise refusal("reading.roles.mouse_path", click, name=time.name)
    score = find_score(state, time, trials, alone) or score_by_ink(state, stimuli, trials)
    if score is None:
        keys = message("reading.advice.keys", option=Option("levels", {"red": "KEY"}))
        hints = [keys] if stimuli and state.column_for("response", *names.RESPONSE) else []
        raise Refusal(
            message("reading.roles.no_scores", *hints, names=quoted(state.table.own_names, 12)),
            *other_scores(state, "", trials),
            column_remedy("correct", [""], "reading.advice.all_right"),
        )
    return ResponseColumns(time, score, timed | ~np.isnan(score.correct))


def _choose(
    state: FileState, found: list[ResponseColumns], trials: Mask, people: Column
) -> list[ResponseColumns]:
    # Times with no correct answer beside them are from a screen that only waits for a key.
    idle = [each.time.name for each in found if not (each.score.correct[trials] == 1).any()]
    if 0 < len(idle) < len(found):
        found = [each for each in found if each.time.name not in idle]
        voice_key = column_remedy("rt", idle, "reading.advice.voice_key")
        state.warn("reading.roles.idle_times", voice_key, names=quoted(idle))
    if len(found) == 1:
        return found
    times: dict[str, Numbers] = {}
    for each in sorted(found, key=lambda each: each.time.unit != "ms"):
        numbers = _numbers(state, each.time.name)[trials]
        if not any(_same_times(numbers, other) for other in times.values()):
            times[each.time.name] = numbers
    # No trial takes 20 seconds, so such a column is a clock.
    usual = [name for name, own in times.items() if not np.median([*own[own > 0], 0]) > 20_000]
    found = [each for name in usual or times for each in found if each.time.name == name]
    # A score that several columns share does not show to which of them a row belongs.
    shared = len({each.score.origin.column for each in found}) < len(found)
    rows = [times[each.time.name] > 0 if shared else each.recorded[trials] for each in found]
    sizes = {each.time.name: int(own.sum()) for each, own in zip(found, rows, strict=True)}
    overlap = (np.sum(rows, axis=0) > 1).any()
    # A column that other people have was renamed, and those with equally many rows may be blocks.
    # Otherwise the shorter one may be practice or another task.
    owners = [code for own in rows for code in np.unique(people.codes[trials][own])]
    if not overlap and len(set(owners)) == len(owners):
        return found
    if not overlap and len(set(sizes.values())) == 1:
        alone = column_remedy("rt", sizes, "reading.advice.one_alone")
        state.warn("reading.roles.pooled_times", alone, names=listed(map(Quoted, sizes)))
        return found
    sized = listed(message("reading.roles.sized", name=n, count=size) for n, size in sizes.items())
    pooled = Remedy("columns", ("rt",), tuple(sizes), "reading.advice.or_pool", whole=True)
    remedies = [column_remedy("rt", sizes), *([] if overlap else [pooled])]
    raise doubt("reading.roles.several_times", *remedies, sized=sized)


def _same_times(one: Numbers, other: Numbers) -> bool:
    """Whether the two columns hold the same times, perhaps rounded or in another unit."""
    return bool((one > 0).any()) and any(
        np.allclose(one, other * factor, rtol=0.005, atol=0, equal_nan=True)
        for factor in (1, 1000, 0.001)
    )

"""Which column holds the condition, and in which coding."""

import math
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

import numpy as np

from strooplab.data.readers.core import labels, names
from strooplab.data.readers.core.cells import Column
from strooplab.data.readers.core.file_state import FileState, Origin, origin_in, together
from strooplab.data.readers.core.labels import CONGRUENT, INCONGRUENT, NEUTRAL
from strooplab.data.readers.core.options import matcher
from strooplab.data.readers.core.problems import (
    Ambiguous,
    Refusal,
    Remedy,
    column_remedy,
    doubt,
    quoted,
    refusal,
)
from strooplab.data.readers.roles.colours import colour_in
from strooplab.data.readers.roles.word_and_ink import WordAndInk
from strooplab.errors import StrooplabError, failure
from strooplab.text.messages import Option, Quoted, joined, listed, message

_NO_CONDITION = re.compile(
    r"resp|answer|^key|corrans|file|path|^exp|title|^stimulus$|^word$|^text$"
    r"|started$|stopped$|elapsed$"
)
_BOOKKEEPING = re.compile(r"bloc?k|blk|sess|time|date|onset|num|count|index|this(rep|trial)?n$")
_PICTURE = re.compile(r"stim|image|img|pic|file", re.I)
_FILE = re.compile(r"[^<>]+\.(png|jpe?g|bmp|gif|svg|wav|mp3)", re.I)


@dataclass(frozen=True)
class Conditions:
    condition: Column  # empty where the row's condition is missing or unknown
    cells: Column  # as the file spells it
    origin: Origin


def find_conditions(state: FileState, stimuli: WordAndInk | None) -> Conditions:
    table, given = state.table, state.given("condition")
    if given:
        return _in_chosen_columns(state, given, stimuli)
    asked_for_words = given == [] or {"word", "colour"} <= state.options.columns.keys()
    fitting = [] if asked_for_words else [name for name in table.names if _may_be_condition(name)]
    decoded = {name: _decode(state, name, stimuli, chosen=False) for name in fitting}
    levels = {name: len(each.condition.counts(state.rows)) for name, each in decoded.items()}
    likely = sorted(filter(names.is_condition, fitting), key=lambda name: -levels[name])
    exact = [name for name in likely if len(names.tokens(name)) == 1 or "type" in name.lower()]
    others = [name for name in fitting if name not in likely and levels[name] > 1]
    if stimuli:  # in a column of another name, `same` or `conflict` may not be the condition
        clashes = {n: _opposed(state, decoded[n].condition, stimuli.condition) for n in others}
        others = [name for name, (wrong, compared) in clashes.items() if wrong <= compared / 10]
    for tier in (exact, likely, others):
        if found := [decoded[name] for name in tier if levels[name] > 1]:
            return _check(state, _merge(state, found), stimuli, chosen=False)
    if stimuli:
        by_ink = Conditions(stimuli.condition, stimuli.condition, stimuli.origin)
        # In an emotional Stroop task, word and ink make every trial neutral.
        uniform = len(stimuli.condition.counts(state.rows)) < 2
        return (uniform and _as_given(state, ["condition"])) or by_ink
    for name in likely:  # a file of one block may hold a single condition
        known = decoded[name].condition.where(bool) | table[name].missing()
        if levels[name] and known[state.rows].all():
            return decoded[name]
    if not asked_for_words and (in_names := _in_stimulus_names(state)):
        return in_names
    factors = state.options.factors
    if own := _as_given(state, ["condition", *(() if "condition" in factors else factors)]):
        return own
    raise _no_condition(state, likely)


def _origin(key: str, name: str, **values: object) -> Origin:
    said = message(f"reading.origin.{key}", name=Quoted(name, 80), **values)
    return Origin(said, {name: "condition"})


def _in_chosen_columns(
    state: FileState, given: list[str], stimuli: WordAndInk | None
) -> Conditions:
    best = _merge(state, [_decode(state, name, stimuli, chosen=True) for name in given])
    if best.condition.counts(state.rows):
        return _check(state, best, stimuli, chosen=True)
    if own := _as_given(state, given[:1]):
        return own
    raise _unknown_coding(state, given[0])


def _as_given(state: FileState, candidates: Iterable[str]) -> Conditions | None:
    """A design needs no congruency. Without it, a factor that was asked for is the condition."""
    for name in filter(None, map(state.table.find, candidates)):
        cells = state.table[name]
        if _is_asked_for(state, name) and len(cells.counts(state.rows)) > 1:
            return Conditions(cells.recode(_own_name), cells, _origin("as_it_is", name))
    return None


def _is_asked_for(state: FileState, name: str) -> bool:
    factors = state.options.factors
    return not by_levels(state) and (
        "condition" in factors or name in map(state.table.find, factors)
    )


def _own_name(text: str) -> str:
    return "" if labels.says_no_trial(text) else labels.level_in(text).lower()


def with_other_names(state: FileState, found: Conditions) -> Conditions:
    """Where the conditions are asked for as a factor, those beyond the usual three stay in."""
    if not _is_asked_for(state, found.origin.column):
        return found
    unknown = ~found.condition.where(bool)
    return replace(found, condition=found.condition.replace(unknown, found.cells.recode(_own_name)))


def _in_stimulus_names(state: FileState) -> Conditions | None:
    """The conditions in the names of pictures, as in `img/12_congruent.png`."""
    for name in filter(_PICTURE.search, state.table.names):
        cells = state.table[name]
        if len(cells.values) <= 5000 and not by_levels(state):
            found = cells.recode(lambda t: labels.condition_in(t) if _FILE.fullmatch(t) else "")
            if {CONGRUENT, INCONGRUENT} <= found.counts(state.rows).keys():
                return Conditions(found, cells, _origin("file_names", name))
    return None


def _no_condition(state: FileState, likely: list[str]) -> StrooplabError:
    table = state.table
    varied = [name for name in likely if _may_be_codes(state, name, 40)]
    if likely and not any(map(state.counts, likely)):  # a session that was stopped early
        return failure("reading.table.no_trial")
    if varied and any(names.time_in(name) or names.bare_time_in(name) for name in table.names):
        return _unknown_coding(state, min(varied, key=lambda name: "type" in name.lower()))
    if {CONGRUENT, INCONGRUENT} <= set(map(labels.condition_in, table.names)):
        return failure("reading.roles.wide")
    said = [message("reading.roles.no_condition", names=quoted(table.own_names, 12))]
    if state.left_out:
        said.append(message("reading.roles.left_out_before", reasons=listed(state.left_out)))
    return Refusal(joined(said), _another_column(state, "", "reading.advice.condition_column"))


def _another_column(state: FileState, besides: str, advice: str) -> Remedy:
    """The columns that could code conditions: a few values, which vary within a person."""
    table, taken = state.table, (*state.roles, state.table.find(*names.TRIAL))
    found = [
        name
        for name in table.own_names
        if name not in (besides, *taken) and _may_be_condition(name)
        if not _BOOKKEEPING.search(names.key(name))
        if len(table[name].values) <= 24 and _may_be_codes(state, name, 24)
        if not all(map(colour_in, state.counts(name)))
    ]
    return column_remedy("condition", state.varying(found), advice)


def _may_be_codes(state: FileState, name: str, most: int) -> bool:
    """Conditions' codes recur, unlike a summary's figures, and do not name another task."""
    values = state.counts(name)
    most = min(16 if all(map(str.isdecimal, values)) else most, max(3, state.rows.sum() // 2))
    return 1 < len(values) <= most and not names.OTHER_TASKS.search(" ".join(values).lower())


def _may_be_condition(name: str) -> bool:
    if names.is_derived(name) and names.key(name) != "running":  # E-Prime's list of trials
        return False
    if names.says_practice(name) or names.time_in(name) or names.score_in(name):
        return False
    return names.is_condition(name) or not _NO_CONDITION.search(names.key(name))


def _unknown_coding(state: FileState, name: str) -> Refusal:
    values = tuple(sorted(state.counts(name)))
    other = _another_column(state, name, "reading.advice.other_column")
    state.hints[name] = "condition"
    if values and all(map(colour_in, values)):
        inks = column_remedy("colour", [name], "reading.advice.inks")
        return refusal("reading.roles.colours", inks, other, name=name, values=quoted(values))
    levels = Remedy("levels", (CONGRUENT, INCONGRUENT), values, "reading.advice.levels")
    return doubt("reading.roles.unknown_coding", levels, other, name=name, values=quoted(values))


def by_levels(state: FileState) -> Callable[[str], str] | None:
    """The user's own coding of the conditions, if they gave one."""
    levels = state.options.levels
    tests = {name: matcher(levels[name]) for name in labels.CONDITIONS if name in levels}

    def decode(text: str) -> str:
        hits = [name for name, test in tests.items() if test(text)]
        if len(hits) > 1:
            both = {"value": Quoted(text), "levels": listed(hits)}
            raise doubt("reading.roles.two_levels", option=Option("levels"), **both)
        usual = labels.condition_in(text)
        # A level that the user has not spelt out keeps its usual words.
        known = usual if usual not in tests or text.lower() == usual else ""
        return hits[0] if hits else text if text in labels.CONDITIONS else known

    return decode if tests else None


def _decode(state: FileState, name: str, stimuli: WordAndInk | None, chosen: bool) -> Conditions:
    cells = state.table[name]
    likely = chosen or names.is_condition(name)
    meaning: dict[str, str] = {}
    if likely or len(cells.values) <= 200:
        values = [text for text in cells.counts(state.rows) if not labels.is_missing(text)]
        if decode := by_levels(state):
            # Codes such as 0 and 1 fit many columns, so only a likely one may have them.
            meaning = {text: decode(text) for text in values if likely or not text.isdecimal()}
        else:
            meaning = _by_words(values, likely) or _by_flag(name, values)
            if not meaning and chosen and stimuli:
                meaning = _by_stimuli(state, cells, stimuli)
    origin = origin_in("condition", name)
    if not meaning:  # which spares reading a column of many values
        return Conditions(Column.constant("", len(state.table)), cells, origin)
    if any(level and text.lower() != level for text, level in meaning.items()):
        pairs = [f"{text} = {level}" for text, level in sorted(meaning.items()) if level]
        origin = _origin("coded", name, codes=listed(pairs, 5, "comma"))
    return Conditions(cells.recode(lambda text: meaning.get(text, "")), cells, origin)


def _by_words(values: list[str], likely: bool) -> dict[str, str]:
    meaning = {text: labels.condition_in(text) for text in values}
    initials = {text: labels.INITIALS.get(text.lower(), "") for text in values}
    if INCONGRUENT in initials.values() and (likely or all(initials.values())):
        meaning = {text: meaning[text] or initials[text] for text in values}
    return meaning if any(meaning.values()) else {}


def _by_flag(name: str, values: list[str]) -> dict[str, str]:
    """Decode yes and no in a column that is named after a condition, such as `congruent`."""
    if (asks := labels.condition_in(name)) not in (CONGRUENT, INCONGRUENT):
        return {}
    truths = {text: labels.truth_in(text) for text in values}
    # A stray cell, as in a row of totals, is reported later. A third code is another coding.
    odd = [text for text, truth in truths.items() if math.isnan(truth)]
    if len(odd) > 1 or any(len(t) < 3 for t in odd):
        return {}
    # Under `congruent`, 1 means yes. Under `congruency` it is a code, which labs use differently.
    if re.search(r"(ency|ence|enz|ility|encia)$", names.key(name)) and {"0", "1"} & set(values):
        return {}
    other = INCONGRUENT if asks == CONGRUENT else CONGRUENT
    return {text: asks if truth else other for text, truth in truths.items() if text not in odd}


def _by_stimuli(state: FileState, cells: Column, stimuli: WordAndInk) -> dict[str, str]:
    """Decode each code by word and ink, if these give one condition in all of its rows."""
    meaning = {}
    for text in list(cells.counts(state.rows))[:24]:
        seen = stimuli.condition.counts(state.rows & cells.among(text))
        meaning[text] = next(iter(seen)) if len(seen) == 1 else ""
    return meaning


def _opposed(state: FileState, one: Column, other: Column) -> tuple[int, int]:
    """Count the rows in which the columns disagree, and those in which they can be compared."""
    sign = {CONGRUENT: 1.0, INCONGRUENT: -1.0}
    first, second = (each.numbers(lambda text: sign.get(text, 0)) for each in (one, other))
    product = (first * second)[state.rows]
    return int((product < 0).sum()), int(np.count_nonzero(product))


def _merge(state: FileState, found: list[Conditions]) -> Conditions:
    """Fill the first column's gaps from the others, as when each block has its own column."""
    best = found[0]
    for other in found[1:]:
        if _opposed(state, best.condition, other.condition)[0]:
            one, two = best.origin, other.origin
            either = column_remedy("condition", [one.column, two.column])
            raise doubt("reading.roles.two_conditions", either, one=one.text, other=two.text)
        gaps = best.cells.missing() & other.condition.where(bool) & state.rows
        if gaps.any():
            best = Conditions(
                best.condition.replace(gaps, other.condition),
                best.cells.replace(gaps, other.cells),
                together([best.origin, other.origin]),
            )
    return best


def _check(
    state: FileState, found: Conditions, stimuli: WordAndInk | None, chosen: bool
) -> Conditions:
    """Check the labels against the condition that follows from word and ink."""
    if stimuli is None:
        return found
    wrong, compared = _opposed(state, found.condition, stimuli.condition)
    clash = message(
        "reading.roles.clash", one=found.origin.text, other=stimuli.origin.text, count=wrong
    )
    by_ink = column_remedy("condition", [""], "reading.advice.by_ink")
    if wrong > compared / 2 and not chosen and not by_levels(state):
        trust = column_remedy("condition", [found.origin.column], "reading.advice.trust")
        raise Ambiguous(clash, trust, by_ink)
    if wrong:
        state.warn("reading.roles.label_counts", by_ink, clash=clash)
    # A column of yes and no cannot mark neutral trials, so word and ink decide those.
    hidden = stimuli.condition.among(NEUTRAL) & found.cells.where(lambda t: labels.truth_in(t) == 0)
    if (hidden & state.rows).any() and not by_levels(state):
        said = message("reading.origin.neutral", one=found.origin.text, other=stimuli.origin.text)
        condition = found.condition.replace(hidden, stimuli.condition)
        return Conditions(condition, found.cells, Origin(said, found.origin.roles))
    return found


def leave_out_unknown(state: FileState, found: Conditions) -> None:
    """Leave out and report trials whose condition is empty or unknown. It is never guessed."""
    lacking = state.rows & ~found.condition.where(bool)
    unknown = lacking & ~found.cells.missing()
    if unknown.any():
        values, known = sorted(found.cells.counts(unknown)), found.condition.counts(state.rows)
        absent = [level for level in (CONGRUENT, INCONGRUENT) if level not in known]
        advice = "reading.advice.levels" if absent else "reading.advice.neutral"
        remedy = Remedy("levels", tuple(absent or [NEUTRAL]), tuple(values), advice)
        count, shown = int(unknown.sum()), quoted(values)
        if len(known) < 2 and not by_levels(state):
            raise doubt("reading.roles.unclear_condition", remedy, values=shown)
        state.warn("reading.roles.unknown_condition", remedy, count=count, values=shown)
    state.leave_out(unknown, "reading.rows.unknown_condition")
    state.leave_out(lacking, "reading.rows.no_condition")

"""Which column says whether an answer was right, or from what that follows."""

import math
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from strooplab.data.readers.core import dialects, labels, names
from strooplab.data.readers.core.cells import Column, Mask, Numbers
from strooplab.data.readers.core.file_state import FileState, Origin, origin_in
from strooplab.data.readers.core.names import Measure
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
from strooplab.data.readers.core.times import time_cells
from strooplab.data.readers.roles.colours import colour_in
from strooplab.data.readers.roles.word_and_ink import WordAndInk, by_inks
from strooplab.text.messages import Quoted, message


@dataclass(frozen=True)
class Correctness:
    correct: Numbers  # NaN where the cell is empty or unknown
    cells: Column
    origin: Origin


def is_time(text: str) -> bool:
    return not labels.says_no_answer(text) and text[0] != "-" and text.strip("0.") != ""


def score_columns(state: FileState) -> list[Measure]:
    return [score for score in map(names.score_in, state.table.names) if score]


def find_score(state: FileState, time: Measure, trials: Mask, alone: bool) -> Correctness | None:
    given, errors = state.given("correct"), state.given("error")
    compared = any(map(state.options.columns.get, ("response", "expected")))
    if errors:
        measure = Measure(errors[0], (), inverse=True)
        return column_score(state, measure, trials) or _refuse(state, errors[0], trials)
    if given == [] and not compared:
        cells = time_cells(state, time.name)
        right = np.where(cells.where(bool), cells.where(is_time), math.nan)
        return Correctness(right, cells, Origin(message("reading.origin.nothing")))
    if given:
        times = state.given("rt") or []
        name = given[times.index(time.name)] if len(given) == len(times) else given[0]
        measure = names.score_in(name) or Measure(name, ())
        return column_score(state, measure, trials) or _refuse(state, name, trials)
    if compared:
        return _by_comparison(state, time, trials)
    return _usual_score(state, time, trials, alone)


def _usual_score(state: FileState, time: Measure, trials: Mask, alone: bool) -> Correctness | None:
    scores = score_columns(state)
    if state.dialect is dialects.OPENSESAME:  # these two are running totals
        scores = [each for each in scores if each.name not in ("acc", "accuracy")]
    paired = [each for each in scores if each.stem == time.stem]
    # OpenSesame scores every keyboard item, so an item with no score of its own is no trial.
    spare = alone or state.dialect is not dialects.OPENSESAME
    loose = [each for each in scores if spare and not paired and _is_general(each, time)]
    for group in (paired, loose):
        if found := [s for each in group if (s := column_score(state, each, trials))]:
            best = _agreed(found, trials)
            # A voice key that the user names is never right by itself: someone else scored it.
            idle = "rt" in state.options.columns and not (best.correct[trials] == 1).any()
            return (idle and _only_score(state, scores, trials)) or best
    if score := _by_comparison(state, time, trials) or _in_label(state, trials):
        return score
    for each in paired or loose:
        if not all(map(labels.is_missing, state.table[each.name].counts(trials))):
            _refuse(state, each.name, trials)
    return None


def _only_score(state: FileState, scores: list[Measure], trials: Mask) -> Correctness | None:
    """The one column that has right answers among these trials, if there is just one."""
    found = (column_score(state, each, trials) for each in scores)
    used = [score for score in found if score and (score.correct[trials] == 1).any()]
    return used[0] if len(used) == 1 else None


def _is_general(score: Measure, time: Measure) -> bool:
    """Whether this score can go with the time, because its name points to no other component."""
    general = set(score.stem) <= {"response", "resp", "answer", "trial", "key", *time.stem}
    return general or not (time.stem or names.says_practice(score.name) or score.inverse)


def scoring(state: FileState) -> Callable[[str], float]:
    """The user's own coding of correctness, or else the usual ones."""
    levels = state.options.levels
    if not {"correct", "error"} & levels.keys():
        return labels.score_of
    right, wrong = matcher(levels.get("correct", ())), matcher(levels.get("error", ()))
    rest = 0.0 if "error" not in levels else 1.0 if "correct" not in levels else math.nan

    def score(text: str) -> float:
        if right(text) or wrong(text):
            return float(right(text))
        return math.nan if labels.is_missing(text) else rest

    return score


def column_score(state: FileState, measure: Measure, trials: Mask) -> Correctness | None:
    cells, score = state.table[measure.name], scoring(state)
    counts = {text: n for text, n in cells.counts(trials).items() if not labels.is_missing(text)}
    unknown = [text for text in counts if math.isnan(score(text))]
    # A few unknown values are reported later. Many mean that the column is not a score.
    if len(unknown) == len(counts) or sum(map(counts.__getitem__, unknown)) > trials.sum() / 4:
        return None
    correct = cells.numbers(score)
    if measure.inverse and score is labels.score_of:
        flag = ~np.isnan(cells.numbers(labels.truth_in))
        correct = np.where(flag, 1 - correct, correct)
        # If it only ever marks errors, an empty cell may be a right answer or no trial.
        said = message("reading.origin.reversed", name=Quoted(measure.name, 80))
        found = Correctness(correct, cells, Origin(said, {measure.name: "error"}))
        return found if (correct[trials] == 1).any() or (correct[trials] == 0).all() else None
    return Correctness(correct, cells, origin_in("correct", measure.name))


def _score_remedy(values: Iterable[str]) -> Remedy:
    found = sorted(values)
    # Which number means "right" is for the user to say. The word `correct` speaks for itself.
    said = [text for text in found if labels.score_of(text) == 1 and text[:2].isalpha()]
    return Remedy("levels", ("correct",), tuple(said or found), "reading.advice.right_values")


def other_scores(state: FileState, besides: str, trials: Mask) -> list[Remedy]:
    """The columns that could say whether an answer was right, or which one was due."""
    table, taken = state.table, state.roles
    few = {
        name: table[name].counts(trials)
        for name in table.own_names
        if name != besides and len(table[name].values) <= 24
    }
    free = [name for name in few if name not in taken and not names.is_derived(name)]
    # Most answers are right, whereas the levels of a design occur about equally often.
    scores = [n for n in free if 1 < len(few[n]) <= 3 and max(few[n].values()) > 0.6 * trials.sum()]
    scores = [n for n in scores if not (_is_design(n) or any(map(colour_in, few[n])))]
    given = table.find(*names.RESPONSE)
    answers = {_key_name(text) for text in few.get(given or "", ())}
    due = [
        name for name in few if name != given and len(answers & set(map(_key_name, few[name]))) > 1
    ]
    return [
        column_remedy("correct", scores, "reading.advice.correct_column"),
        column_remedy("expected", due, "reading.advice.expected_column"),
    ]


def _is_design(name: str) -> bool:
    return names.is_condition(name) or names.is_stage(name) or names.key(name) in names.RESPONSE


def _refuse(state: FileState, name: str, trials: Mask) -> Correctness:
    found = state.table[name].counts(trials)
    values = quoted(sorted(found)) if found else message("reading.roles.nothing")
    others = other_scores(state, name, trials)
    if any(labels.number_in(text) % 1 > 0 for text in found):
        raise refusal("reading.roles.shares", *others, name=name, values=values)
    # A column that marks only errors leaves the right answers empty.
    empty = [""] if (trials & ~state.table[name].where(bool)).any() else []
    due = column_remedy("expected", [name], "reading.advice.expected")
    remedies = _score_remedy([*found, *empty]), due, others[0]
    raise doubt("reading.roles.unknown_scores", *remedies, name=name, values=values)


def _agreed(found: list[Correctness], trials: Mask) -> Correctness:
    # A column of errors may mark only some kinds of them.
    found = [score for score in found if "error" not in score.origin.roles.values()] or found
    for one, other in combinations(found, 2):
        if (np.abs(one.correct - other.correct)[trials] == 1).any():
            either = column_remedy("correct", [one.origin.column, other.origin.column])
            raise doubt(
                "reading.roles.two_scores", either, one=one.origin.text, other=other.origin.text
            )
    return found[0]


def _by_comparison(state: FileState, time: Measure, trials: Mask) -> Correctness | None:
    stem = " ".join(time.stem)
    spellings = [f"{stem} {word}" for word in names.RESPONSE]
    given = state.column_for("response", *spellings, *(f"{word} {stem}" for word in names.RESPONSE))
    due = state.column_for("expected", f"{stem} cresp", *names.EXPECTED)
    if not given or not due:
        return None
    cells = state.table[given]
    pressed, expected = (state.table[name].recode(_key_name) for name in (given, due))
    asked = ~expected.missing() & (cells.where(bool) | (not time.stem))
    correct = np.where(asked, pressed.equals(expected), np.nan).astype(float)
    # With no match at all, the two are in different codes, such as keys and colours.
    if not (correct[trials] == 1).any():
        return None
    said = message("reading.origin.compared", name=Quoted(given), due=Quoted(due))
    origin = Origin(said, {given: "response", due: "expected"})
    return Correctness(correct, Column.constant("", len(correct)), origin)


def score_by_ink(state: FileState, stimuli: WordAndInk | None, trials: Mask) -> Correctness | None:
    """Score answers that stand for colours against the ink, if that is plainly what was asked."""
    given = state.column_for("response", *names.RESPONSE)
    if not stimuli or not given or state.options.columns.get("expected"):
        return None
    keys = by_inks(state)
    initials = [ink[0] for ink in stimuli.colour.counts(trials)]
    by_initial = {i[0]: i for i in stimuli.colour.counts(trials) if initials.count(i[0]) == 1}

    def meant(text: str) -> str:
        if keys:
            return colour_in(keys(text))
        return colour_in(text) or by_initial.get(_key_name(text), "")

    said = state.table[given].recode(meant)
    answered = trials & ~state.table[given].where(labels.says_no_answer)
    conflict = trials & said.where(bool) & stimuli.condition.among(labels.INCONGRUENT)
    correct = said.equals(stimuli.colour) & said.where(bool)
    by_ink, by_word = (correct & conflict).sum(), (said.equals(stimuli.word) & conflict).sum()
    if by_ink < max(1, 0.7 * conflict.sum()) or by_word > max(2, 0.2 * conflict.sum()):
        return None
    # A key that is no ink's initial may stand for an ink all the same.
    by_keys = not any(map(colour_in, state.table[given].counts(answered)))
    if by_keys and not set(stimuli.colour.counts(answered)) <= set(said.counts(answered)):
        return None
    origin = Origin(message("reading.origin.by_ink", name=Quoted(given)), {given: "response"})
    return Correctness(correct.astype(float), Column.constant("", len(correct)), origin)


def _key_name(text: str) -> str:
    """jsPsych before version 7 writes a capital's ASCII code, and Expyriment a small letter's."""
    text = text.strip("[]'").casefold().removesuffix(".0")
    is_code = re.fullmatch("[0-9]{2,3}", text) and int(text) < 123 and chr(int(text)).isalpha()
    return chr(int(text)).lower() if is_code else text


def _in_label(state: FileState, trials: Mask) -> Correctness | None:
    """Scores in a column of any name, alone or as in the label `incongruent_correct`."""

    def score(text: str) -> float:
        scores = (labels.score_of(word) for word in names.tokens(text) if len(word) > 3)
        return next((value for value in scores if not math.isnan(value)), math.nan)

    table = state.table
    labelled = list(filter(None, map(table.find, ("trial_type", "status", "response"))))
    few = [n for n in table.names if len(table[n].values) <= 8 and not names.is_derived(n)]
    for name in (*labelled, *few):
        convert = score if name in labelled else labels.score_of
        if any({"correct", "incorrect"} & {*names.tokens(text)} for text in table[name].values):
            correct = table[name].numbers(convert)
            if not np.isnan(correct[trials]).any():
                return Correctness(correct, table[name], origin_in("correct", name))
    return None


def leave_out_odd_scores(state: FileState, score: Correctness, rows: Mask) -> None:
    odd = rows & np.isnan(score.correct) & ~score.cells.missing()
    if not (count := odd.sum()):
        return
    cells = state.table.cite(score.cells, odd)
    said = message("reading.roles.odd_scores", origin=score.origin.text, cells=cells)
    remedy = _score_remedy(score.cells.counts(rows))
    # A further code, such as 99 for a miss, will be in the study's other files too, so it
    # stops the whole reading and not just this file.
    if count > 1 and all(text.lstrip("-").isdecimal() for text in score.cells.counts(odd)):
        raise Ambiguous(said, remedy)
    if count > max(1, rows.sum() / 4):
        raise Refusal(said, remedy)
    state.lose(odd, said)

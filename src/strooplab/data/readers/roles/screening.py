"""Finds the rows of another tool's file that are not test trials of this task."""

import re

import numpy as np

from strooplab.data.readers.core import dialects, labels, names
from strooplab.data.readers.core.cells import Column, Mask
from strooplab.data.readers.core.file_state import FileState
from strooplab.data.readers.core.options import matcher
from strooplab.data.readers.core.problems import Remedy, column_remedy, doubt, quoted
from strooplab.data.readers.roles.conditions import Conditions
from strooplab.data.readers.roles.word_and_ink import WordAndInk, visible_text
from strooplab.text.messages import Quoted

_FEWEST = 4  # rows that can be a task
_LOOP = re.compile(r"(.+)\.(thisN|thisTrialN|thisRepN)", re.I)
_FLAG_WORDS = {"is", "trial", "trials", "block", "mode", "phase", "flag"}
_TASK_IN_LABEL = re.compile(r"reading|naming|stroop|flanker|simon")
_SCREEN_TEXT = re.compile(r"^\W?$|\b(in)?correct\b|\bwrong\b|too slow|faster", re.I)


def leave_out_practice(state: FileState, participant: Column) -> None:
    everyone = participant.counts(state.rows)
    _leave_out_named_practice(state)
    remaining = participant.counts(state.rows)
    if remaining and (lost := [name for name in everyone if name not in remaining]):
        state.warn(
            "reading.roles.all_practice",
            column_remedy("phase", [""], "reading.advice.no_practice"),
            codes=quoted(lost),
        )


def _leave_out_named_practice(state: FileState) -> None:
    table, given = state.table, state.given("phase")
    own = state.options.levels.get("practice")
    for name in table.names if given is None else given:
        stage = given is not None or names.is_stage(name)
        if own is not None:
            rows = table[name].where(matcher(own)) if stage else None
        elif loop := _LOOP.fullmatch(name):
            if names.says_practice(loop[1]):
                rows = ~table[name].outline.missing()
                state.leave_out(rows, "reading.rows.practice_loop", name=loop[1])
            continue
        elif _is_practice_flag(name):
            rows = table[name].where(lambda t: labels.truth_in(t) == 1 or names.says_practice(t))
        else:
            few = stage and len(table[name].values) <= 500
            rows = table[name].where(_says_practice) if few else None
        if rows is not None:
            state.leave_out(rows, "reading.rows.practice", name=name)


def _says_practice(text: str) -> bool:
    return len(text) < 60 and names.says_practice(text)


def _is_practice_flag(name: str) -> bool:
    rest = [word for word in names.tokens(name) if word not in _FLAG_WORDS]
    return len(rest) == 1 and names.says_practice(rest[0]) and not rest[0].endswith("list")


def leave_out_unanswered_senders(state: FileState) -> None:
    """lab.js writes a row for every screen, loop and sequence, each with the trial's variables."""
    if not (found := state.table.find("sender")) or not (how := state.table.find("ended_on")):
        return
    sender, ended = state.table[found], state.table[how]
    answered = state.rows & ended.among("response")
    if (name := state.table.find("correct")) and state.table[name].counts(answered):
        answered &= ~state.table[name].missing()
    trials = answered | sender.among(*sender.counts(answered))
    trials &= ended.among("response", "timeout")
    state.leave_out(~trials & trials.any(), "reading.rows.screens_by", name=found)


def leave_out_screens(state: FileState, condition: Column, answered: Mask, correct: Mask) -> None:
    """Leave out fixation and feedback rows, which often carry their trial's condition and score."""
    table, right = state.table, answered & correct
    if state.dialect is dialects.INQUISIT and (name := table.find("response")):
        right &= ~table[name].among("0")  # its code for no key
        # Ctrl+Q ends the script and Ctrl+B the block, yet that trial is timed and scored.
        aborted = table[name].where(lambda text: text.lower() in ("ctrl+'q'", "ctrl+'b'"))
        state.leave_out(aborted, "reading.rows.aborted")
    for name in filter(names.is_stage, table.names):
        if len(table[name].values) > 500 or name in state.hints:
            continue
        rows = table[name].where(labels.says_no_trial)
        # Inquisit scores every screen. Elsewhere, `feedback` with right answers is a block.
        if names.key(name) == "trialcode":
            rows &= ~table[name].where(lambda text: names.key(text).endswith(("trial", "test")))
        elif (blocks := rows & right & state.rows).any():
            rows &= ~table[name].among(*table[name].counts(blocks))
        rows |= _between_trials(table[name], state.rows, condition, right)
        state.leave_out(rows, "reading.rows.screens_by", name=name)
    if state.dialect is dialects.JSPSYCH and (answered & state.rows).any():
        trials = answered | (~correct & _like_trials(state, answered))
        if (correct & ~answered)[1:][(right & state.rows)[:-1]].all() and right[:-1].any():
            # Feedback repeats each trial's score, so after an error it looks like a miss.
            for row in np.flatnonzero(trials & ~answered):
                trials[row] = row == 0 or not trials[row - 1]
        state.leave_out(~trials, "reading.rows.screens")


def _between_trials(kinds: Column, rows: Mask, condition: Column, right: Mask) -> Mask:
    """Rows of a kind that comes with every trial and is never answered correctly: a screen."""
    screens, answers = np.zeros(len(rows), bool), kinds.counts(rows & right)
    for kind, count in kinds.counts(rows).items():
        if answers and kind not in answers and count >= max(_FEWEST, (rows & right).sum()):
            own = rows & kinds.among(kind)
            # Real trials can be all wrong too, but then they are adjacent (a block on the wrong
            # keys) or all of one condition.
            if not (own[1:] & own[:-1]).any() and len(condition.counts(own)) > 1:
                screens |= own
    return screens


def _like_trials(state: FileState, answered: Mask) -> Mask:
    """Rows from the same plug-in and with the same fields as the answered ones: the misses."""
    table, trials = state.table, answered & state.rows
    alike = np.ones(len(table), bool)
    for name in table.names:
        column = table[name]
        if name == "trial_type":
            alike &= column.among(*column.counts(trials))
        elif name == "stimulus":
            seen = column.counts(trials)
            screens = {t for t in column.values if _SCREEN_TEXT.search(visible_text(t))}
            images = {text for text in screens if "<img" in text}
            if seen:
                alike &= ~column.among(*(screens - images - set(seen)))
        elif not (names.time_in(name) or names.score_in(name) or _is_answer(name)):
            filled = column.filled()
            if filled[trials].all():
                alike &= filled
    return alike


def _is_answer(name: str) -> bool:
    return bool(re.search("resp|key|button|answer|choice", name, re.I)) and "corr" not in name


def refuse_passed_over_stroop(state: FileState, rows: Mask, stimuli: WordAndInk | None) -> None:
    """Stop if these left-out rows have times and answers, and seem to be the Stroop task."""
    table = state.table
    for test in (
        names.time_in,
        lambda name: names.score_in(name) or names.key(name) in names.RESPONSE,
    ):
        if rows.sum() < _FEWEST:
            return
        filled = [
            ~table[name].outline.where(labels.says_no_answer) for name in filter(test, table.names)
        ]
        rows = rows & np.any(filled, axis=0)
    for name in table.own_names if rows.sum() >= _FEWEST else ():
        named = "stroop" in name.lower()
        if not named and len(table[name].values) > 500:
            continue
        lost, kept = (
            {text: n for text, n in table[name].counts(own).items() if _is_stroop(text, named)}
            for own in (rows, state.rows)
        )
        if sum(lost.values()) >= _FEWEST and not kept:
            values = tuple(sorted(lost)) if len(lost) <= 12 else ("*",)
            keep = Remedy("keep", (name,), values, "reading.advice.read_those", True)
            drop = Remedy("drop", (name,), values, "reading.advice.drop", True)
            count = sum(lost.values())
            raise doubt("reading.roles.passed_over", keep, drop, count=count, name=Quoted(name))
    if stimuli and not stimuli.condition.counts(state.rows):
        count = sum(stimuli.condition.counts(rows).values())
        if count >= _FEWEST:
            by_ink = column_remedy("condition", [""], "reading.advice.by_ink")
            raise doubt("reading.roles.passed_over", by_ink, count=count, name=stimuli.origin.text)


def _is_stroop(text: str, named: bool) -> bool:
    if named:
        return not labels.is_missing(text)
    return len(text) < 60 and "stroop" in text.lower() and not labels.says_no_trial(text)


def check_pooling(state: FileState, found: Conditions) -> None:
    """Warn, or stop, if the remaining rows may be of more than one task."""
    if "congruent" not in state.options.levels:
        _check_labels(state, found.cells, found.origin.column)
    _check_loops(state)


def _check_labels(state: FileState, spelt: Column, name: str) -> None:
    """A label such as `word_reading_cong` names the task as well as the condition."""
    by_level: dict[str, set[str]] = {}
    for text in spelt.counts(state.rows):
        if tasks := _TASK_IN_LABEL.findall(names.key(text)):
            by_level.setdefault(labels.condition_in(text), set()).add("*".join(tasks))
    for level, found in by_level.items():
        if level and len(found) > 1 and name not in map(state.table.find, state.options.keep):
            values = sorted(spelt.counts(state.rows))
            patterns = tuple(f"*{task}*" for task in sorted(found))
            raise doubt(
                "reading.roles.conditions_of_tasks",
                Remedy("keep", (name,), patterns[:1], "reading.advice.choose_task"),
                Remedy("keep", (name,), patterns[1:2], "reading.advice.another_task"),
                Remedy("keep", (name,), ("*",), "reading.advice.pool"),
                values=quoted(values),
            )


def _check_loops(state: FileState) -> None:
    counters = [name for name in state.table.names if name.startswith("count_")]
    unmarked = not (
        state.left_out or state.table.find("practice") or "phase" in state.options.columns
    )
    if unmarked and (practice := list(filter(names.says_practice, counters))):
        state.warn("reading.roles.unmarked_practice", name=quoted(practice[:1]))
    if len(loops := [name for name in state.table.names if name.endswith(".thisN")]) < 2:
        return
    sizes = {name: int((state.rows & ~state.table[name].outline.missing()).sum()) for name in loops}
    largest = max(sizes.values())
    for name, size in sizes.items():
        if 0 < size < largest / 2 and largest < state.rows.sum():
            state.warn(
                "reading.roles.short_loop",
                Remedy("drop", (name,), ("*",), "reading.advice.practice"),
                name=name.removesuffix(".thisN"),
            )

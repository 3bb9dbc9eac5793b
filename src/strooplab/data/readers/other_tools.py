"""Turns another tool's table into trials, and notes how each column was read."""

from collections.abc import Collection

import numpy as np

from strooplab.data.readers.across.splits import find_clues
from strooplab.data.readers.core import dialects, labels, names
from strooplab.data.readers.core.cells import Column, Numbers, combined
from strooplab.data.readers.core.file_state import FileState, Origin, origin_in, together
from strooplab.data.readers.core.file_trials import (
    NUMBERS,
    Columns,
    FileTrials,
    as_numbers,
    as_ordinals,
    counts_by_one,
    is_wanted,
)
from strooplab.data.readers.core.problems import Ambiguous, Refusal, column_remedy, refusal
from strooplab.data.readers.core.times import read_times, time_cells, unit_name
from strooplab.data.readers.roles import conditions, places, screening
from strooplab.data.readers.roles.conditions import Conditions
from strooplab.data.readers.roles.identity import find_identity, in_name, leave_out_nameless
from strooplab.data.readers.roles.responses import ResponseColumns, find_responses
from strooplab.data.readers.roles.scores import is_time, leave_out_odd_scores
from strooplab.data.readers.roles.word_and_ink import find_word_and_ink
from strooplab.errors import failure
from strooplab.store.row import SIMULATED, is_own_column, spare_name
from strooplab.text.messages import joined, listed, message

# As factors these mean what they do in our files, whatever another tool has under their names.
_ROLES = ("participant", "session", "variant", "condition")


def read_other_tool(state: FileState, wanted: Collection[str] | None) -> FileTrials:
    table, path = state.table, state.file.plain_path
    state.dialect = dialects.recognise(table, path.name, state.options)
    state.skip_filler(next(iter(table.names), ""))
    if not state.rows.any():
        one_line = sum(name[0].isdigit() for name in table.names) > 3
        raise failure("reading.table.one_line" if one_line else "reading.table.no_rows")
    identity = find_identity(state)
    if (order := places.session_order(state, identity.values())) is not None:
        state.table, state.rows = table.take(order), state.rows[order]
        identity = {role: column.take(order) for role, column in identity.items()}
    state.apply_filters(identity, are_trials=False)
    columns: Columns = {"rt_ms": np.zeros(len(table))}
    if state.rows.any():
        columns = {**identity, **_trials(state, identity)}
    columns = {name: column for name, column in columns.items() if is_wanted(name, wanted)}
    taken = joined(
        (message(f"reading.taken.{role}", origin=own.text) for role, own in state.origins.items()),
        "; ",
    )
    layout = joined(table.layout, ", ")
    return FileTrials.of(
        state,
        columns | _asked_factors(state),
        message("reading.table.read_as", tool=state.dialect.tool, layout=layout, taken=taken),
        nameless=not state.origins["participant"].roles
        and "participant" not in in_name(path, state.options),
        clues=find_clues(state),
        names=table.own_names,
    )


def _asked_factors(state: FileState) -> Columns:
    """The columns that the options ask for as factors, if the table has them."""
    found: Columns = {}
    for name in state.options.factors:
        if name not in _ROLES and (spelt := state.table.find(name)):
            # Another tool's `hand` or `block` need not mean what ours does.
            own, cells = name if is_own_column(name) else spare_name(name), state.table[spelt]
            found[own] = as_numbers(cells) if own in NUMBERS else cells.recode(labels.level_in)
    return found


def _trials(state: FileState, identity: dict[str, Column]) -> Columns:
    screening.leave_out_practice(state, identity["participant"])
    if not state.rows.any():
        raise refusal(
            "reading.table.only_left_out",
            column_remedy("phase", [""], "reading.advice.as_test"),
            reasons=listed(state.left_out),
        )
    if state.dialect is dialects.LABJS:
        screening.leave_out_unanswered_senders(state)
    candidates, stimuli = state.rows, find_word_and_ink(state)
    state.hints |= stimuli.origin.roles if stimuli else {}
    found = conditions.find_conditions(state, stimuli)
    state.origins["condition"] = found.origin
    trials = state.rows & found.condition.where(bool)
    try:
        responses = find_responses(state, trials, stimuli, identity["participant"])
    except Refusal as error:
        if isinstance(error, Ambiguous):
            raise
        counts = sorted(found.condition.counts(state.rows).items())
        has = listed(message("reading.table.some", count=n, name=name) for name, n in counts)
        said = message("reading.table.trials_but", found=has, why=error.why)
        raise Refusal(said, *error.remedies) from None
    correct, rt_ms, found = _answers(state, responses, found)
    candidates = candidates & ~state.rows & ~found.cells.where(labels.says_no_trial)
    screening.refuse_passed_over_stroop(state, candidates, stimuli)
    screening.check_pooling(state, found)
    leave_out_nameless(state, identity["participant"])
    columns: Columns = {"condition": found.condition, "correct": correct, "rt_ms": rt_ms}
    columns |= _block_and_trial(state, identity)
    places.check_places(state, identity.values(), found.condition, rt_ms)
    if stimuli:
        columns |= {"word": stimuli.word, "colour": stimuli.colour}
    # Simulated rows stay marked as such, whatever a user has done to the file.
    if (name := state.table.find("source")) and SIMULATED in state.table[name].values:
        columns["source"] = state.table[name]
    return columns


def _answers(
    state: FileState, responses: list[ResponseColumns], found: Conditions
) -> tuple[Numbers, Numbers, Conditions]:
    """Correctness, time and condition per row. Rows that turn out to be no trials are left out."""
    first, name = responses[0], responses[0].time.name
    correct, recorded, cells = first.score.correct, first.recorded, time_cells(state, name)
    for other in responses[1:]:
        times = time_cells(state, other.time.name)
        rows = other.recorded & cells.missing()
        rows &= np.isnan(correct) | ~times.missing()
        correct = np.where(rows, other.score.correct, correct)
        cells, recorded = cells.replace(rows, times), recorded | rows
    # A time-out that is scored as right was a trial without a key, as a spoken one is.
    missed = state.dialect.timeouts(state.table) & (correct != 1)
    cells = cells.replace(missed, Column.constant("", len(missed))) if missed.any() else cells
    answered = cells.where(lambda text: not labels.says_no_answer(text) and text[0] != "-")
    scored, labelled = ~np.isnan(correct), found.condition.where(bool)
    state.leave_out(~labelled & ~(scored & recorded), "reading.rows.screens")
    screening.leave_out_screens(state, found.condition, answered & scored, correct == 1)
    if state.dialect is not dialects.JSPSYCH and (state.dialect.logs_screens or first.time.stem):
        state.leave_out(~recorded, "reading.rows.unrecorded")
    elif (block := state.column_for("block", *names.BLOCK)) and not recorded.all():
        blockless = state.table[block].missing()  # a miss would have its block
        state.leave_out(~recorded & blockless & ~blockless.all(), "reading.rows.unrecorded")
    found = conditions.with_other_names(state, found)
    conditions.leave_out_unknown(state, found)
    for response in responses:
        leave_out_odd_scores(state, response.score, state.rows & response.recorded)
    unscored = state.rows & ~scored & cells.where(is_time)
    if unscored.any() and state.dialect is not dialects.JSPSYCH:
        state.warn("reading.table.unscored", count=int(unscored.sum()))
    state.leave_out(unscored, "reading.rows.unscored")
    if not state.rows.any():
        raise failure("reading.table.no_trial")
    state.origins["correct"] = together(each.score.origin for each in responses)
    # A script's own column need not be in the unit of the tool's.
    of_script = state.dialect is dialects.PSYCHOPY and not name.lower().endswith(".rt")
    usual = None if of_script else state.dialect.unit
    rt_ms, unit = read_times(state, cells, name, stated=first.time.unit, usual=usual)
    timed = origin_in("rt", *(each.time.name for each in responses))
    said = message("reading.origin.unit", origin=timed.text, unit=unit_name(unit))
    state.origins["rt"] = Origin(said, timed.roles)
    return np.nan_to_num(correct), rt_ms, found  # what is still unscored is a miss


def _block_and_trial(state: FileState, identity: dict[str, Column]) -> Columns:
    found: Columns = {}
    groups = list(identity.values())
    for role, usual in (("block", names.BLOCK), ("trial", names.TRIAL)):
        if name := state.column_for(role, *usual):
            numbers = as_ordinals(state.table[name], state.rows)
            own = numbers[state.rows]
            sure = role == "block" or role in state.options.columns or counts_by_one(own)
            # A counter that also counts fixation crosses would make every trial look isolated.
            if sure or counts_by_one(own[np.lexsort((own, combined(groups)[state.rows]))]):
                found[role], state.origins[role] = numbers, origin_in(role, name)
            groups.append(state.table[name])
    return found

"""Turns another tool's table into trials, and notes how each column was read."""

from collections.abc import Collection

import numpy as np

from strooplab.data.readers.core import labels, names
from strooplab.data.readers.core.cells import Column, Mask, Numbers
from strooplab.data.readers.core.file_state import FileState
from strooplab.data.readers.core.file_trials import (
    Columns,
    FileTrials,
    as_ordinals,
    is_wanted,
    take,
)
from strooplab.data.readers.core.problems import Ambiguous, Refusal, column_remedy, first_few
from strooplab.data.readers.core.times import UNIT_NAMES, read_times, time_cells
from strooplab.data.readers.roles import clues, counters, dialects, factors, screening
from strooplab.data.readers.roles.conditions import (
    Conditions,
    find_conditions,
    leave_out_unknown,
    with_other_names,
)
from strooplab.data.readers.roles.dialects import Dialect
from strooplab.data.readers.roles.identity import find_identity, in_name, refuse_nameless
from strooplab.data.readers.roles.responses import ResponseColumns, find_responses
from strooplab.data.readers.roles.scores import refuse_unknown_scores
from strooplab.data.readers.roles.word_and_ink import WordAndInk, find_word_and_ink
from strooplab.errors import failure
from strooplab.store.row import SIMULATED
from strooplab.text.messages import message


def read_other_tool(state: FileState, wanted: Collection[str] | None) -> FileTrials:
    table, files = state.table, [file.label for file in state.files]
    dialect = dialects.recognise(table, state.files[0].plain_path.name)
    if len(table):
        state.skip_filler(table.names[0])
    if not state.rows.any():
        raise failure("reading.table.no_rows")
    identity = find_identity(state, dialect)
    state.apply_filters(identity, are_trials=False)
    columns: Columns = {"rt_ms": np.zeros(len(table))}
    if state.rows.any():
        columns = {**identity, **_trials(state, dialect, identity["participant"])}
        refuse_nameless(state, identity["participant"])
    columns = {name: column for name, column in columns.items() if is_wanted(name, wanted)}
    columns |= factors.asked_columns(state)
    columns["file"] = state.per_file(files)
    taken = "; ".join(f"{role} from {origin}" for role, origin in state.origins.items())
    counter = counters.find_counter(state)
    return FileTrials(
        take(columns, state.rows),
        files,
        message("reading.table.read_as", tool=dialect.tool, layout=table.layout, taken=taken),
        state.left_out,
        table.warnings,
        nameless=state.origins["participant"].startswith("the file's name")
        and "participant" not in in_name(state.files[0].plain_path, state.options),
        remedies=state.remedies,
        filtered=state.filtered,
        origins=state.origins | ({"counter": f"'{counter[0]}'"} if counter else {}),
        clues=clues.find_clues(state),
        counter=counter[1][state.rows] if counter else None,
        names=table.own_names,
    )


def _trials(state: FileState, dialect: Dialect, participant: Column) -> Columns:
    screening.leave_out_practice(state, participant)
    if not state.rows.any():
        raise Refusal(
            message("reading.table.only_left_out", reasons=first_few(state.left_out)),
            column_remedy("phase", [""], "reading.advice.as_test"),
        )
    stimuli = find_word_and_ink(state)
    conditions = find_conditions(state, stimuli)
    state.origins["condition"] = conditions.origin
    responses = _responses(state, dialect, conditions, stimuli)
    correct, rt_ms, conditions = _answers(state, dialect, responses, conditions)
    screening.check_pooling(state, conditions.cells)
    columns: Columns = {"condition": conditions.condition, "correct": correct, "rt_ms": rt_ms}
    if stimuli:
        columns |= {"word": stimuli.word, "colour": stimuli.colour}
    # Simulated rows stay marked as such, whatever a user has done to the file.
    if (name := state.table.find("source")) and SIMULATED in state.table[name].values:
        columns["source"] = state.table[name]
    return columns | _block_and_trial(state)


def _responses(
    state: FileState, dialect: Dialect, conditions: Conditions, stimuli: WordAndInk | None
) -> list[ResponseColumns]:
    trials = state.rows & conditions.condition.where(bool)
    try:
        return find_responses(state, dialect, trials, stimuli)
    except Ambiguous:
        raise
    except Refusal as error:
        counts = conditions.condition.counts(state.rows)
        found = " and ".join(f"{count:,} {name}" for name, count in sorted(counts.items()))
        raise Refusal(
            message("reading.table.trials_but", found=found, why=error.why), *error.remedies
        ) from None


def _answers(
    state: FileState, dialect: Dialect, responses: list[ResponseColumns], conditions: Conditions
) -> tuple[Numbers, Numbers, Conditions]:
    """Correctness, time and condition per row. Rows that turn out to be no trials are left out."""
    first = responses[0]
    correct, recorded = first.score.correct, first.recorded
    cells = time_cells(state, first.time.name)
    for other in responses[1:]:
        times = time_cells(state, other.time.name)
        rows = other.recorded & cells.where(labels.is_missing)
        rows &= np.isnan(correct) | ~times.where(labels.is_missing)
        correct = np.where(rows, other.score.correct, correct)
        cells, recorded = cells.replace(rows, times), recorded | rows
    answered = cells.where(lambda text: not labels.says_no_answer(text) and text[0] != "-")
    scored, labelled = ~np.isnan(correct), conditions.condition.where(bool)
    state.leave_out(~labelled & ~(scored & recorded), message("reading.rows.screens"))
    screening.leave_out_screens(
        state, dialect, conditions.condition, answered & scored, correct == 1
    )
    if dialect is not dialects.JSPSYCH and (dialect.logs_screens or first.time.stem):
        state.leave_out(~recorded, message("reading.rows.unrecorded"))
    conditions = with_other_names(state, conditions)
    leave_out_unknown(state, conditions)
    for response in responses:
        refuse_unknown_scores(state, response.score, state.rows & response.recorded)
    _leave_out_unscored(state, dialect, answered & ~scored & cells.where(lambda t: t.strip("0.")))
    if not state.rows.any():
        raise failure("reading.table.no_trial")

    name = first.time.name
    # A script's own column need not be in the unit of the tool's.
    is_tools = name.lower().endswith(".rt") or dialect is not dialects.PSYCHOPY
    usual = dialect.unit if is_tools else None
    rt_ms, unit = read_times(state, cells, name, stated=first.time.unit, usual=usual)
    state.origins["correct"] = " and ".join(dict.fromkeys(each.score.origin for each in responses))
    timed = " and ".join(f"'{each.time.name}'" for each in responses)
    state.origins["RT"] = f"{timed}, in {UNIT_NAMES[unit]}"
    return np.nan_to_num(correct), rt_ms, conditions  # what is still unscored is a miss


def _leave_out_unscored(state: FileState, dialect: Dialect, rows: Mask) -> None:
    count = int((rows & state.rows).sum())
    if count and dialect is not dialects.JSPSYCH:
        state.warn(message("reading.table.unscored", count=count))
    state.leave_out(rows, message("reading.rows.unscored"))


def _block_and_trial(state: FileState) -> dict[str, Column | Numbers]:
    found: Columns = {}
    files = np.repeat(np.arange(len(state.sizes)), state.sizes)
    for role, usual in (("block", names.BLOCK), ("trial", names.TRIAL)):
        if name := state.column_for(role, *usual):
            numbers = as_ordinals(state.table[name], state.rows, files)
            # A counter that also counts fixation crosses would make every trial look isolated.
            steps = np.diff(numbers[state.rows])
            if (
                role == "block"
                or role in state.options.columns
                or 2 * (steps == 1).sum() >= len(steps)
            ):
                found[role], state.origins[role] = numbers, f"'{name}'"
    return found

"""What was heard, as columns of the trial's row."""

from dataclasses import asdict, replace

from strooplab.experiments.design.spoken_answers import Script
from strooplab.lab.voice.listening import Heard
from strooplab.store import spoken
from strooplab.store.row import Row, named_cells


def with_heard(row: Row, heard: Heard, script: Script) -> Row:
    flags = {*row.flags.split("|"), *heard.flags} - {""}
    if script.with_card:
        flags.add(spoken.CARD_AND_CALL)
    answer, doubt = heard.answer, heard.doubt
    if doubt and answer and row.game == "confusion" and row.expected not in script.words:
        answer, doubt = spoken.OTHER, ""  # where silence is due, it does not matter what was said
    if row.called:
        flags, doubt = flags | {spoken.CALLED_BY_KEY}, ""
    row = replace(row, heard=heard.answer, confidence=heard.confidence, flags=_joined(flags))
    columns = named_cells(row)
    row = replace(row, **asdict(spoken.outcome(columns, answer, heard.onset_ms)))
    if not doubt:
        return row
    if script.stays_open(doubt):
        flags.add(spoken.LEFT_OPEN)
    return replace(
        row,
        response=row.response if spoken.sound_is_call(columns) else "",
        called=False,
        correct=None,
        error="",
        flags=_joined(flags | {spoken.UNSURE + doubt}),
    )


def _joined(flags: set[str]) -> str:
    return "|".join(sorted(flags))

"""Scores a trial from what was heard, in the same way for a live session and a correction."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Any

from strooplab.rules.confusion import ACTIONS
from strooplab.rules.rescore import rescore
from strooplab.store.record import SessionRecord, record_if_any

VOICE = "voice"  # the `input` of a spoken response
AUDIO_ONSET = "audio-onset"  # the `timestamp` of a spoken response
CONTRA = "contra"
OTHER = "other"  # a sound that was meant as an answer, and is none of those on offer
CARD_AND_CALL = "card-and-call"  # the flag on trials that asked for a card and its spoken name
CALLED_BY_KEY = "called-by-key"  # the flag on a "contra" that was pressed, not spoken
LEFT_OPEN = "left-open"  # the flag on a trial that went on after a sound in doubt
REVIEWED = "reviewed"  # the flag that a correction adds
UNSURE = "unsure-"  # begins the flag on a trial in doubt; the reason follows
LEAD_MS = 500  # a trial's recording begins this long before its stimulus; part of format 1


@dataclass(frozen=True)
class HeardColumns:
    """The columns that depend on what was heard."""

    response: str
    rt_ms: float | None
    called: bool
    call_ms: float | None
    correct: bool
    error: str
    input: str
    timestamp: str


def audio_folder(session_file: Path) -> Path:
    return session_file.with_name(f"{session_file.stem}-audio")


def first_named(session_file: Path, audio: str) -> Path:
    """The trial file as it was named when the recording in this `audio` cell was made."""
    stem = PurePosixPath(audio).parent.name.removesuffix("-audio")
    return session_file.parent / f"{stem}.csv" if stem else session_file


def session_record(session_file: Path, audio: str) -> SessionRecord:
    """Even if only the trial file was renamed. It is empty if there is none."""
    paths = (session_file, first_named(session_file, audio))
    return next(filter(None, map(record_if_any, paths)), SessionRecord())


def milliseconds(cell: str) -> float | None:
    try:
        return float(cell.replace(",", "."))
    except ValueError:
        return None


def sound_is_call(row: Mapping[str, str]) -> bool:
    """Whether the row's sound goes with a card, and is not the response itself."""
    return bool(row.get("hand")) or bool(row.get("response") and row.get("input") != VOICE)


def heard_onset_ms(row: Mapping[str, str]) -> float | None:
    """When the row's sound began, by the session's own reckoning."""
    return milliseconds(row.get("call_ms" if sound_is_call(row) else "rt_ms", ""))


def latest_onset_ms(row: Mapping[str, str], record: SessionRecord) -> float | None:
    """The last moment at which a sound could begin and count, or None if that is not known."""
    rt_ms = milliseconds(row.get("rt_ms", ""))
    try:
        parts = [record.table] if record.table else record.protocol["part"]
        part = [each for each in parts if _is_of(row, each)][-1]
        if rt_ms and sound_is_call(row) and (row.get("hand") or row["response"] in ACTIONS):
            limit = rt_ms + float(part["call_ms"])
        else:
            limit = float(part["deadline_ms" if row["expected"] else "nogo_ms"])
    except (LookupError, TypeError, ValueError):
        # The stimulus goes when the time is up, except before a call or after a brief exposure.
        shown_ms = milliseconds(row.get("duration_ms", ""))
        if shown_ms is None or row.get("hand") or row.get("exposure_ms"):
            return None
        limit = shown_ms
    return round(max(limit, heard_onset_ms(row) or 0), 3)


def _is_of(row: Mapping[str, str], part: Mapping[str, Any]) -> bool:
    """Parts of one variant may have different deadlines, if their columns differ."""
    own = {**part.get("factors", {}), "group": part.get("group")}
    told = all(row.get(name, value) == value for name, value in own.items() if value)
    return bool(part["variant"] == row["variant"] and told)


def ended_by_sound(row: Mapping[str, str]) -> bool:
    """Whether the trial was over as soon as its sound was, and so before its time was up."""
    flags = row.get("flags", "")
    if not row.get("heard") or row.get("hand") or LEFT_OPEN in flags:
        return False
    return CARD_AND_CALL not in flags or sound_is_call(row) or row["heard"] in ACTIONS


def outcome(row: Mapping[str, str], heard: str, onset_ms: float | None) -> HeardColumns:
    """The trial's columns if `heard` began at `onset_ms`. `heard` is empty if nothing was said."""
    onset_ms = onset_ms if heard else None
    if not sound_is_call(row):
        error = rescore({**row, "response": heard, "called": "0"}).error
        if heard == OTHER:
            error = "not-silent" if row.get("expected") == "wow" else "other"
        elif not error and CARD_AND_CALL in row.get("flags", "") and heard not in ACTIONS:
            error = "missed-card"
        timestamp = AUDIO_ONSET if heard else ""
        return HeardColumns(heard, onset_ms, False, None, not error, error, VOICE, timestamp)

    if CALLED_BY_KEY in row.get("flags", ""):
        heard, onset_ms = CONTRA, milliseconds(row.get("call_ms", ""))
    key, called = row.get("response", ""), heard == CONTRA
    error = rescore({**row, "called": str(int(called))}).error
    if row.get("hand"):
        onset_ms = onset_ms if called else None
    elif not error and key in ACTIONS:
        error = "not-silent" if heard else ""
    elif not error and heard != key:
        error = "wrong-call" if heard else "missed-call"
    rt_ms, source = milliseconds(row.get("rt_ms", "")), row.get("input", "")
    return HeardColumns(
        key, rt_ms, called, onset_ms, not error, error, source, row.get("timestamp", "")
    )

"""Each person's sessions in order: when, with which setup and tags, and whether they count."""

import math
from collections.abc import Iterator, Mapping, Sequence
from datetime import UTC, datetime, timedelta
from statistics import median
from typing import Any

import pandas as pd

from strooplab.analysis.trend.session_scores import measures
from strooplab.analysis.trend.setups import Setup, changes, setup_of
from strooplab.data.readers import Reading
from strooplab.errors import failure
from strooplab.store.diary.experiment import experiment_in
from strooplab.store.record import SessionRecord
from strooplab.text.messages import Option, Quoted, Text, listed, message

Session = Mapping[Any, Any]

HISTORY = ["participant", "measure"]  # a person has a history for each of their measures
MIN_RTS = 5
LONGEST_BREAK = timedelta(hours=1)
_DATED = message("diary.dated")


def diary(reading: Reading) -> tuple[pd.DataFrame, list[Text]]:
    """A row per dated session, sorted by person and time, and warnings about undated ones."""
    table = measures(reading.trials, reading.records)
    starts = [_start(session) for session in table["session"]]
    undated = table.loc[[start is None for start in starts], "session"]
    examples = listed(map(Quoted, undated.unique()), 3)
    if len(undated) == len(table):
        found = (
            message("diary.have", examples=examples)
            if any(undated)
            else message("diary.name_no_sessions")
        )
        raise failure(
            "diary.no_dates",
            message("diary.choose_column", option=Option("columns", {"session": "NAME"})),
            found=found,
            dated=_DATED,
        )
    warnings: list[Text] = []
    if len(undated):
        warnings.append(
            message("diary.undated", sessions=len(undated), examples=examples, dated=_DATED)
        )
    table["start"] = pd.Series(starts, dtype=object)
    table = table.drop(undated.index)
    table = table.assign(
        moment=[_moment(start).timestamp() for start in table["start"]],
        # The day and the hour are those on the person's own clock.
        day=[start.toordinal() for start in table["start"]],
        hour=[_hour(*pair) for pair in zip(table["session"], table["start"], strict=True)],
    ).sort_values(["participant", "moment"], ignore_index=True)
    entries = {
        place: entry
        for _, own in table.groupby(HISTORY)
        for place, entry in zip(own.index, _entries(own, reading), strict=True)
    }
    table = table.join(pd.DataFrame(entries.values(), index=list(entries)))
    table["joined"] = pd.Series([{}] * len(table))  # the tags from a wearable's table
    # A session that was stopped during its simple reactions never got to its task.
    unfinished = table["only_simple"] & ~table["left_out"].isin(["", "discarded"])
    table.loc[unfinished, ["task_rt_ms", "accuracy"]] = math.nan
    return table, warnings


def session_rows(sessions: pd.DataFrame) -> Iterator[Session]:
    """Rows as plain Python values, several times faster than `to_dict`."""
    names = list(sessions)
    for row in zip(*(sessions[name].tolist() for name in names), strict=True):
        yield dict(zip(names, row, strict=True))


def _start(session: str) -> datetime | None:
    try:
        start = datetime.fromisoformat(session)
    except ValueError:
        return None
    # Outside these years it is a code that only looks like a date, and no figure could show it.
    return start if 1900 <= start.year <= 2200 else None


def _moment(start: datetime) -> datetime:
    return start if start.tzinfo else start.replace(tzinfo=UTC)


def _hour(session: str, start: datetime) -> float:
    return start.hour + start.minute / 60 if len(session) > len("2031-05-17") else math.nan


def _entries(own: pd.DataFrame, reading: Reading) -> Iterator[dict[str, Any]]:
    numbers: dict[Setup, int] = {}
    lengths: dict[str, list[float]] = {}
    rates: list[float] = []
    last = None
    earlier: list[float] = []
    for row in session_rows(own):
        record = next(
            (reading.records[f] for f in row["files"] if f in reading.records), SessionRecord()
        )
        if not row["only_simple"]:
            earlier = lengths.setdefault(row["variant"], [])
        edit = reading.edits.get((row["participant"], row["session"]))
        left_out = _why_left_out(record, row, earlier[-5:])
        left_out = left_out or ("discarded" if edit and edit.left_out else "")
        earlier.append(row["trials"])
        number, changed = 0, []
        if not left_out:
            setup = setup_of(record, row["variant"], row["source"], row["input"], rates)
            number = numbers.setdefault(setup, len(numbers) + 1)
            changed, last = changes(last or setup, setup), setup
        yield {
            "left_out": left_out,
            "setup": number,
            "changed": changed,
            "tags": _numeric(edit.tags if edit and edit.tags is not None else record.tags),
            "experiment": experiment_in(record),
        }


def _why_left_out(record: SessionRecord, row: Session, earlier: Sequence[float]) -> str:
    finished = record.finished
    if finished is None:
        # With no JSON file to tell, a session of under a quarter of the recent length was stopped.
        finished = not earlier or 4 * row["trials"] >= median(earlier)
    if not finished:
        return "stopped"
    if record.resumes:
        again = _start(record.resumes[-1].at)
        if again and _moment(again) - _moment(row["start"]) > LONGEST_BREAK:
            return "resumed"
    # In another tool's file, one date may hold a morning's run and an evening's.
    if record.session and row["longest_wait_ms"] > 1000 * LONGEST_BREAK.total_seconds():
        return "resumed"
    return "too-few" if row["task_rts"] < MIN_RTS else ""


def _numeric(tags: Mapping[str, object]) -> dict[str, float | bool]:
    return {name: x for name, x in tags.items() if isinstance(x, int | float) and abs(x) < 1e100}

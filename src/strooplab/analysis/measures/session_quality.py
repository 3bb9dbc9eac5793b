"""Each session's timing quality, and whether it ran to its end."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from strooplab.analysis.core import columns
from strooplab.store.devices import (
    MAX_FAULTY_SHARE,
    MOST_JITTER_MS,
    RECOLOURED,
    SLOW_FRAMES,
    SLOW_HZ,
    device_faults,
)
from strooplab.store.record import SessionRecord, colour_checks
from strooplab.store.row import BODY
from strooplab.text.messages import message

KEYS = ["participant", "session"]
LATE_MS = 20.0  # more than a frame at 60 Hz
EARLY_MS = 3.0  # a window's onset can only come that early if its flip did not wait for the blank

_KINDS = ("late", "early", "jitter", "hidden", "no-vblank", "polled", "unstamped", "slow")
PROBLEMS = {
    kind: message(f"terms.problem.{kind}", share=MAX_FAULTY_SHARE, hz=SLOW_HZ)
    for kind in (*_KINDS, "recoloured")
}
_IN_COLUMN = {kind: str(problem) for kind, problem in PROBLEMS.items()}  # always in English


def problems_in(cell: str) -> list[str]:
    """The keys of `PROBLEMS` that a cell of the column `problems` names."""
    return [kind for kind, text in _IN_COLUMN.items() if text in cell]


def quality(scored: pd.DataFrame, records: Mapping[str, SessionRecord]) -> pd.DataFrame:
    """A row per participant and session, over their test trials."""
    delay = columns.numbers(scored, "onset_ms") - columns.numbers(scored, "planned_onset_ms")
    dropped = columns.numbers(scored, "dropped_frames")
    groups = (
        scored[KEYS]
        .assign(
            delay=delay,
            dropped=dropped,
            late=(delay > LATE_MS) | (dropped > 0) | columns.flagged(scored, "late-onset"),
            early=(columns.equals(scored, "source", "window") & (delay < -EARLY_MS))
            | columns.flagged(scored, "unsure-onset"),
        )
        .groupby(KEYS, observed=True)
    )
    session = groups.ngroup().to_numpy()
    table = groups.size().reset_index(name="trials")
    found = {
        name: _tally(session, columns.text(scored, name), len(table))
        for name in ("file", "source", "input", "timestamp", "flags")
    }
    notes = [[records[file] for file in files if file in records] for files in found["file"]]
    table = table.assign(
        **{name: [", ".join(values) for values in found[name]] for name in list(found)[:-1]},
        finished=pd.array([_finished(note) for note in notes], dtype="boolean"),
        resumed=[
            "resumed" in flags or any(each.resumes for each in note)
            for note, flags in zip(notes, found["flags"], strict=True)
        ],
        onset_delay_mean_ms=groups["delay"].mean().to_numpy(),
        onset_delay_max_ms=groups["delay"].max().to_numpy(),
        late_onsets=groups["late"].sum().where(groups["delay"].count() > 0).to_numpy(),
        early_onsets=groups["early"].sum().where(groups["delay"].count() > 0).to_numpy(),
        dropped_frames=groups["dropped"].sum(min_count=1).to_numpy(),
        flags=[", ".join(f"{k} × {n}" for k, n in flags.items()) for flags in found["flags"]],
    )
    hidden = np.array([flags.get("page-hidden", 0) for flags in found["flags"]])
    unrecorded = [SessionRecord()]
    devices = [
        {fault for record in note or unrecorded for fault in device_faults(flags, trials, record)}
        for note, flags, trials in zip(notes, found["flags"], table["trials"], strict=True)
    ]
    faults = zip(
        groups["late"].mean() > MAX_FAULTY_SHARE,
        groups["early"].mean() > MAX_FAULTY_SHARE,
        [any((each.display.jitter_ms or 0) > MOST_JITTER_MS for each in note) for note in notes],
        hidden / table["trials"] > MAX_FAULTY_SHARE,
        ["no-vblank" in flags for flags in found["flags"]],
        ["poll" in stamps for stamps in found["timestamp"]],
        ["browser-handler" in stamps for stamps in found["timestamp"]],
        [SLOW_FRAMES in device for device in devices],
        [RECOLOURED in device for device in devices],
        strict=True,
    )
    words = np.array(list(_IN_COLUMN.values()))
    # Timing cannot be doubtful where nothing was timed.
    pairs = zip(faults, table["input"] != BODY, strict=True)
    problems = ["; ".join(words[list(own)]) if timed else "" for own, timed in pairs]
    checks = [next(iter(colour_checks(note).values()), "") for note in notes]
    return table.assign(
        problems=pd.array(problems, dtype="str"), colour_check=pd.array(checks, dtype="str")
    )


def _tally(session: np.ndarray, column: pd.Series, sessions: int) -> list[dict[str, int]]:
    """For each session, how many of its trials have each value. Flags are split at `|`."""
    values = list(column.cat.categories)
    pairs = pd.Series(session * len(values) + column.cat.codes.to_numpy()).value_counts(sort=False)
    tallies: list[dict[str, int]] = [{} for _ in range(sessions)]
    for pair, count in zip(pairs.index.tolist(), pairs.tolist(), strict=True):
        tally, value = tallies[pair // len(values)], values[pair % len(values)]
        for part in filter(None, value.split("|") if column.name == "flags" else [value]):
            tally[part] = tally.get(part, 0) + count
    return tallies


def _finished(records: list[SessionRecord]) -> bool | None:
    known = [each.finished for each in records if each.finished is not None]
    return all(known) if known else None

"""A BIDS data set of behavioural events files."""

import json
import math
import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import UTC, datetime
from itertools import accumulate, count
from pathlib import Path
from typing import Any

import pandas as pd

from strooplab import __version__
from strooplab.data.exports import bids_columns
from strooplab.data.tables import inert
from strooplab.store.drafts import filled_whole
from strooplab.store.record import ScannerRun, SessionRecord, colour_checks
from strooplab.store.row import SIMULATED, is_own_column

BIDS_VERSION = "1.10.0"
_REQUIRED = ("onset_ms", "duration_ms", "condition", "rt_ms", "correct")


def write_bids(
    trials: pd.DataFrame,
    folder: Path,
    records: Mapping[str, SessionRecord],
    progress: Callable[[int, int], None] | None = None,
    answers: pd.DataFrame | None = None,
) -> None:
    """`answers` has a row of text for each participant, from their questionnaires."""
    with filled_whole(folder) as draft:
        _write(trials, draft, records, progress)
        people = pd.DataFrame() if answers is None else answers
        if checks := colour_checks(records.values()):
            people = people.join(pd.Series(checks, name="colour_check"), how="outer")
        _describe_people(trials, draft, people)


def labels(names: Iterable[str]) -> dict[str, str]:
    """A label of letters and digits for each name, distinct even where case is ignored."""
    result: dict[str, str] = {}
    used: set[str] = set()
    # A name that is a label already has the first claim to it.
    for name in sorted(names, key=lambda name: not (name.isascii() and name.isalnum())):
        stem = re.sub("[^a-zA-Z0-9]", "", unicodedata.normalize("NFKD", name))[:40]
        label, number = stem or "x1", 1
        while label.lower() in used:
            number += 1
            label = f"{stem}x{number}"
        result[name] = label
        used.add(label.lower())
    return result


def _write(
    trials: pd.DataFrame,
    root: Path,
    records: Mapping[str, SessionRecord],
    progress: Callable[[int, int], None] | None,
) -> None:
    people, tasks = (labels(trials[name].unique()) for name in ("participant", "variant"))
    trials = trials.assign(**{name: math.nan for name in _REQUIRED if name not in trials})
    names = [name for name in bids_columns.USUAL if name in trials]
    own = list(filter(is_own_column, trials.columns))
    names += own
    has_sessions = bool((trials["session"] != "").any())
    for done, (code, theirs) in enumerate(trials.groupby("participant", observed=True), 1):
        subject = f"sub-{people[str(code)]}"
        _write_person(theirs, root / subject, tasks, names, has_sessions, records)
        if progress:
            progress(done, len(people))
    for variant, task in tasks.items():
        cells = trials.loc[trials["variant"] == variant, own].select_dtypes("category")
        levels = {n: sorted(set(map(_text, cells[n].unique())) - {"n/a"}) for n in cells.columns}
        content = {"TaskName": variant, **bids_columns.describe(names, levels)}
        _write_json(root / f"task-{task}_events.json", content)
    _describe(root, trials, list(tasks), [run for each in records.values() for run in each.runs])


def _describe_people(trials: pd.DataFrame, root: Path, answers: pd.DataFrame) -> None:
    people = labels(trials["participant"].unique())
    simulated = set(trials.loc[trials["source"] == SIMULATED, "participant"])
    cells = answers.reindex(list(people)).fillna("")
    rows = [
        (f"sub-{people[code]}", _text(code), str(int(code in simulated)), *map(_text, own))
        for code, own in zip(people, cells.to_numpy().tolist(), strict=True)
    ]
    header = ("participant_id", "code", "simulated", *answers.columns)
    _write_tsv(root / "participants.tsv", header, sorted(rows))
    about = {
        "code": "The participant's code as it was recorded.",
        "simulated": "1 if the trials are simulated, and of no real person.",
        **dict.fromkeys(answers.columns, "An answer, or a score from the study's questionnaires."),
    }
    if "colour_check" in about:
        about["colour_check"] = "Whether the participant passed or failed the colour check."
    _write_json(root / "participants.json", {k: {"Description": text} for k, text in about.items()})


def _write_person(
    trials: pd.DataFrame,
    home: Path,
    tasks: Mapping[str, str],
    names: list[str],
    sessions: bool,
    records: Mapping[str, SessionRecord],
) -> None:
    starts = {session: _start(session) for session in trials["session"].unique()}
    if dated := {session: start for session, start in starts.items() if start}:
        order = sorted(dated, key=lambda name: dated[name].astimezone(UTC))
        order += [session for session in starts if session not in dated]
        # A session that was set aside keeps its number, so that "after" does not become "before".
        own = (records[file] for file in trials["file"].unique() if file in records)
        missing = {record.session: record.sessions_missing for record in own}
        gaps = accumulate((missing.get(session, 0) for session in order), max)
        visits = {s: str(n + gap) for n, (s, gap) in enumerate(zip(order, gaps, strict=True), 1)}
    else:
        visits = labels(starts)
    for (session, variant), task in trials.groupby(["session", "variant"], observed=True):
        visit = [f"ses-{visits[str(session)]}"] if sessions else []
        files = task.groupby("file", observed=True, sort=False)
        stem, scans = "_".join([home.name, *visit, f"task-{tasks[str(variant)]}"]), count(1)
        for number, (file, rest) in enumerate(files, 1):
            for run, own_trials in _scanner_runs(rest, records.get(str(file))):
                path = home.joinpath(*visit, "func", f"{stem}_run-{next(scans)}_events.tsv")
                rest = rest.drop(own_trials.index)
                _write_events(path, _from_first_volume(own_trials, run), names)
            name = f"{stem}_run-{number}_events.tsv" if len(files) > 1 else f"{stem}_events.tsv"
            if len(rest):
                _write_events(home.joinpath(*visit, "beh", name), rest, names)
    if dated:
        times = {session: start.isoformat(timespec="seconds") for session, start in dated.items()}
        rows = [(f"ses-{label}", times.get(session, "n/a")) for session, label in visits.items()]
        _write_tsv(home / f"{home.name}_sessions.tsv", ("session_id", "acq_time"), rows)


def _scanner_runs(
    trials: pd.DataFrame, record: SessionRecord | None
) -> list[tuple[ScannerRun, pd.DataFrame]]:
    """One variant's trials in one file, by run. Practice is in none."""
    found, left = [], trials[trials["phase"] == "test"]
    for run in reversed(record.runs if record else ()):
        is_own = (left["variant"] == run.variant) & (left["block"] == run.block)
        if (is_own := is_own & (left["trial"] >= run.first_trial)).any():
            found.append((run, left[is_own]))
            left = left[~is_own]
    return found[::-1]


def _from_first_volume(trials: pd.DataFrame, run: ScannerRun) -> pd.DataFrame:
    times = trials.columns.intersection(["onset_ms", "planned_onset_ms"])
    return trials.assign(**{name: trials[name] - run.zero_ms for name in times})


def _write_events(path: Path, trials: pd.DataFrame, names: list[str]) -> None:
    cells = zip(*(_cells(name, trials[name]) for name in names), strict=True)
    _write_tsv(path, list(map(bids_columns.name_of, names)), cells)


def _start(session: str) -> datetime | None:
    try:
        return datetime.fromisoformat(session) if "T" in session else None
    except ValueError:
        return None


def _cells(name: str, column: pd.Series) -> list[str]:
    if isinstance(column.dtype, pd.CategoricalDtype):
        texts = {text: _text(text) for text in column.unique()}
        return [texts[text] for text in column.tolist()]
    values = (column / 1000 if bids_columns.in_seconds(name) else column).tolist()
    return [f"{v:.9f}".rstrip("0").rstrip(".") if math.isfinite(v) else "n/a" for v in values]


def _text(text: str) -> str:
    """Replace whatever would need quoting, since BIDS has no quoting that all readers honour."""
    if re.fullmatch(r"[+-][0-9.]+", text):
        return text  # a level such as -1 is a number, which no spreadsheet runs
    return str(inert(re.sub(r"[\0-\x1f\x85\u2028\u2029]", " ", text).replace('"', "”"))) or "n/a"


def _describe(
    root: Path, trials: pd.DataFrame, variants: list[str], runs: list[ScannerRun]
) -> None:
    simulated = int((trials["source"] == SIMULATED).sum())
    name = f"{'SIMULATED response' if simulated else 'Response'} times in {', '.join(variants)}"
    description = {
        "Name": name,
        "BIDSVersion": BIDS_VERSION,
        "DatasetType": "raw",
        "GeneratedBy": [{"Name": "strooplab", "Version": __version__}],
    }
    _write_json(root / "dataset_description.json", description)
    paragraphs = [
        name,
        *(
            [f"{simulated:,} of the trials are simulated, and of no real person."]
            if simulated
            else []
        ),
        f"Participants: {trials['participant'].nunique():,}. Trials: {len(trials):,}.",
        "Each events file has a row per trial, untrimmed. Times are in seconds, and n/a marks a "
        "missing value. Rows whose phase is 'practice' are not test trials. The files "
        "task-*_events.json describe the columns.",
    ]
    if runs:
        paragraphs.append("In func/, each run's onsets count from its first stored volume.")
    if any(run.simulated for run in runs):
        paragraphs.append("The scanner's pulses of some or all runs are SIMULATED.")
    (root / "README").write_bytes(("\n\n".join(paragraphs) + "\n").encode())


def _write_tsv(path: Path, header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes("".join("\t".join(row) + "\n" for row in (header, *rows)).encode())


def _write_json(path: Path, content: Mapping[str, Any]) -> None:
    path.write_bytes((json.dumps(content, indent=2, ensure_ascii=False) + "\n").encode())

"""The recorded trials of some sessions, as the review page lists them."""

import wave
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from strooplab.data.readers.core.discovery import FoundFile, find
from strooplab.data.readers.core.options import ReadOptions
from strooplab.data.readers.formats.loading import load
from strooplab.errors import StrooplabError
from strooplab.store import spoken
from strooplab.store.corrections import Correction, corrections_path, read_corrections
from strooplab.store.record import SessionRecord
from strooplab.store.row import SIMULATED
from strooplab.text.messages import about

_NAMING = ("participant", "session", "variant", "phase", "trial")


@dataclass(frozen=True)
class Recorded:
    session_file: Path
    row: Mapping[str, str]
    answers: Mapping[str, str]  # what could be said, each with the participant's word for it
    latest_ms: float | None  # a sound that begins later is no answer

    @property
    def unsure(self) -> bool:
        return not self.row["correct"]

    def audio_path(self) -> Path | None:
        """The recording, or None. A file may name any path, so only WAVs under its folder count."""
        folder = self.session_file.parent.resolve()
        named = folder / self.row["audio"]
        # The folder of recordings may have been renamed along with the trial file.
        for path in map(Path.resolve, (named, spoken.audio_folder(self.session_file) / named.name)):
            if path.is_relative_to(folder) and path.suffix == ".wav" and path.is_file():
                return path
        return None

    def ends_ms(self) -> float | None:
        """When the recording ends, counted from the stimulus. None if it cannot be read."""
        if path := self.audio_path():
            with suppress(OSError, EOFError, wave.Error), wave.open(str(path)) as sound:
                return float(sound.getnframes() / sound.getframerate() * 1000 - spoken.LEAD_MS)
        return None

    def listing(self, correction: Correction | None) -> dict[str, Any]:
        """The trial as JSON. It omits the stimulus and right answer, which sway a listener."""
        row = self.row
        flags = row.get("flags", "").split("|")
        doubts = [f.removeprefix(spoken.UNSURE) for f in flags if f.startswith(spoken.UNSURE)]
        return {
            **{name: row.get(name, "") for name in _NAMING},
            "file": self.session_file.name,
            "simulated": row.get("source") == SIMULATED,
            "answers": list(self.answers.items()),
            "unsure": self.unsure,
            "doubt": next(iter(doubts), ""),
            "heard": row.get("heard", ""),
            "onset_ms": spoken.heard_onset_ms(row),
            "latest_ms": self.latest_ms,
            # Not for all, as that would open every recording before the page could be shown.
            "ends_ms": self.ends_ms() if correction else None,
            "correction": correction
            and {"heard": correction.heard, "onset_ms": correction.onset_ms},
        }


def recorded_trials(paths: Iterable[Path]) -> tuple[list[Recorded], int]:
    """The trials that have a recording, and how many unsure ones have none."""
    trials: dict[Path, Recorded] = {}  # by recording, so that a copied file adds none
    lost = 0
    for file in find(paths)[0]:
        rows = _spoken_rows(file)
        lost += sum(not row["audio"] and not row["correct"] for row in rows)
        if not (heard := [row for row in rows if row["audio"]]):
            continue
        record = spoken.session_record(file.path, heard[0]["audio"])
        labels = _labels(record, rows)
        for row in heard:
            latest_ms = spoken.latest_onset_ms(row, record)
            trial = Recorded(file.path, row, labels[row["variant"]], latest_ms)
            key = file.path.parent.absolute() / row["audio"]
            trials[key] = max(trials[key], trial, key=_standing) if key in trials else trial
    # A damaged file of corrections must stop us before the listener begins.
    stored_corrections(list(trials.values()))
    return sorted(trials.values(), key=lambda trial: trial.session_file), lost


def _standing(trial: Recorded) -> tuple[bool, bool]:
    """A copy's rank. The copy with corrections is reviewed, or else the original."""
    path = trial.session_file
    return corrections_path(path).exists(), spoken.first_named(path, trial.row["audio"]) == path


def stored_corrections(trials: Sequence[Recorded]) -> list[Correction | None]:
    """Each trial's correction, as it is on disk now."""
    recordings: dict[Path, set[str]] = defaultdict(set)
    for trial in trials:
        recordings[trial.session_file].add(trial.row["audio"])
    stored = {path: read_corrections(path, cells) for path, cells in recordings.items()}
    return [stored[trial.session_file].get(trial.row["audio"]) for trial in trials]


def _spoken_rows(file: FoundFile) -> list[dict[str, str]]:
    try:
        table = load(file, file.read(), ReadOptions())
    except StrooplabError as error:
        if file.named:
            raise StrooplabError(about(file.label, error.message)) from None
        return []
    needed = {"audio", "heard", "variant", "correct", "expected", "format"}
    if not needed <= set(table.names) or not (table["audio"].counts() or table["heard"].counts()):
        return []
    rows = ({name: table[name][index] for name in table.names} for index in range(len(table)))
    return [row for row in rows if row["format"] and (row["audio"] or row["heard"])]


def _labels(record: SessionRecord, rows: list[dict[str, str]]) -> dict[str, dict[str, str]]:
    """Each variant's spoken answers: from the JSON file or, if that is lost, from the rows."""
    labels: dict[str, dict[str, str]] = {}
    for row in rows:
        said = [spoken.CONTRA] if row.get("hand") else [row["heard"], *row["expected"].split("|")]
        labels.setdefault(row["variant"], {}).update(
            {a: a for a in said if a and a != spoken.OTHER}
        )
    return labels | record.spoken

"""A listener's corrections of spoken answers, in NAME.corrections.json beside the raw NAME.csv.

A correction names its trial by the `audio` cell, which holds the session's first name and never
changes. So corrections are found in the same folder whatever the files are called by now.
"""

from collections.abc import Collection, Mapping
from dataclasses import asdict, dataclass
from pathlib import Path

from strooplab.errors import failure
from strooplab.rules.confusion import ACTIONS
from strooplab.store import spoken
from strooplab.store.json_files import read_json, write_json
from strooplab.text.messages import message

FORMAT = 1
_LATEST_MS = 120_000
_ENDING = ".corrections.json"


@dataclass(frozen=True)
class Correction:
    audio: str  # the trial's `audio` cell, which no other trial of the session shares
    heard: str  # empty if nothing was meant as an answer
    onset_ms: float | None  # from the stimulus

    def __post_init__(self) -> None:
        if not isinstance(self.audio, str) or not isinstance(self.heard, str) or not self.audio:
            raise ValueError("'audio' and 'heard' must be text")
        timed = type(self.onset_ms) in (int, float) and 0 < (self.onset_ms or 0) <= _LATEST_MS
        if not timed and (self.heard or self.onset_ms is not None):
            raise ValueError("an answer's onset must lie after the stimulus")


def corrections_path(session_file: Path) -> Path:
    return session_file.with_suffix(_ENDING)


def read_corrections(session_file: Path, recordings: Collection[str] = ()) -> dict[str, Correction]:
    """The session's corrections, keyed by each trial's `audio` cell.

    Given those cells as `recordings`, it also finds the ones stored under an earlier name.
    """
    found: dict[str, Correction] = {}
    for path in _earlier_files(session_file, recordings):
        found |= {audio: entry for audio, entry in _read(path).items() if audio in recordings}
    return found | _read(corrections_path(session_file))


def store_correction(session_file: Path, audio: str, correction: Correction | None) -> None:
    """Set one trial's correction, or withdraw it with None, in every file that has one for it."""
    own = corrections_path(session_file)
    first = corrections_path(spoken.first_named(session_file, audio))
    home = first if first.exists() and not own.exists() else own
    stored = {path: _read(path) for path in (*_earlier_files(session_file, [audio]), own)}
    for path, entries in stored.items():
        if audio in entries or (correction and path == home):
            trials = [asdict(entry) for entry in {**entries, audio: correction}.values() if entry]
            write_json(path, {"format": FORMAT, "trials": trials})


def _earlier_files(session_file: Path, recordings: Collection[str]) -> list[Path]:
    """Files of corrections that have lost their trial file, or have this session's first name."""
    if not recordings:
        return []
    names = {path.name for path in session_file.parent.iterdir()}
    first = {corrections_path(spoken.first_named(session_file, audio)).name for audio in recordings}
    stems = (name.removesuffix(_ENDING) for name in names if name.endswith(_ENDING))
    # macOS leaves files that begin with "._" on other systems' drives.
    orphans = {stem + _ENDING for stem in stems if f"{stem}.csv" not in names and stem[:1] != "."}
    earlier = [*sorted(first & names), *sorted(orphans - first)]
    own = corrections_path(session_file).name
    return [session_file.with_name(name) for name in earlier if name != own]


def _read(path: Path) -> dict[str, Correction]:
    try:
        content = read_json(path)
        if float(content["format"]) != FORMAT:
            found = str(content["format"])
            raise failure("store.newer_corrections", name=path.name, found=found, known=FORMAT)
        entries = [Correction(e["audio"], e["heard"], e["onset_ms"]) for e in content["trials"]]
    except FileNotFoundError:
        return {}
    except (OSError, ValueError, KeyError, TypeError) as error:
        cause = message("store.key_missing", key=error) if isinstance(error, KeyError) else error
        raise failure("store.damaged_corrections", name=path.name, cause=cause) from None
    return {entry.audio: entry for entry in entries}


def corrected(
    row: Mapping[str, str], correction: Correction, latest_ms: float | None = None
) -> dict[str, str]:
    """The cells that the correction changes, spelt as in the file.

    A sound that began after `latest_ms` counts as none, as it would have in the session.
    """
    onset_ms = correction.onset_ms or 0
    late = latest_ms is not None and onset_ms > latest_ms
    heard = "" if late else correction.heard
    if heard in ACTIONS and _card_came_after(row, onset_ms):
        # Had the action been understood, the trial would have been over before that card.
        row = {**row, "response": "", "input": spoken.VOICE}
    cells = asdict(spoken.outcome(row, heard, correction.onset_ms))
    cells |= {name: str(int(cells[name])) for name in ("called", "correct")}
    cells |= {n: "" if cells[n] is None else f"{cells[n]:.3f}" for n in ("rt_ms", "call_ms")}
    if _was_cut_off(row, correction.heard, cells["error"]):
        cells |= {"correct": "", "error": ""}
    flags = {f for f in row.get("flags", "").split("|") if f and not f.startswith(spoken.UNSURE)}
    joined = "|".join(sorted(flags | {spoken.REVIEWED}))
    return {**cells, "heard": correction.heard, "confidence": "", "flags": joined}


def _card_came_after(row: Mapping[str, str], onset_ms: float) -> bool:
    waited = spoken.LEFT_OPEN in row.get("flags", "") and spoken.sound_is_call(row)
    return waited and onset_ms < (spoken.milliseconds(row.get("rt_ms", "")) or 0)


def _was_cut_off(row: Mapping[str, str], heard: str, error: str) -> bool:
    """Whether a misheard sound took away the chance to answer, so that the trial has no score."""
    if not spoken.ended_by_sound(row):
        return False
    if not heard:
        return error in ("too-late", "missed-call")
    # A colour was taken for an action before its card. Wrong colours must stay out together with
    # the right ones, or accuracy would be too low.
    card_was_due = (
        spoken.CARD_AND_CALL in row.get("flags", "") and row.get("expected") not in ACTIONS
    )
    return card_was_due and not spoken.sound_is_call(row) and heard not in (*ACTIONS, spoken.OTHER)

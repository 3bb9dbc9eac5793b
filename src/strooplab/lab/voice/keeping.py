"""A session's audio files, in NAME-audio/ beside NAME.csv. None is ever overwritten."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import count
from pathlib import Path

from strooplab.speech.sound import Sound, wav_bytes
from strooplab.store.row import Row
from strooplab.store.spoken import audio_folder
from strooplab.store.writer import file_part


def keep_trial(session_file: Path, row: Row, sound: Sound) -> str:
    """The row's `audio` cell. It is empty if the disk refused, since the row matters more."""
    stem = f"{file_part(row.variant)}-{row.phase}-{row.trial:04}"
    path = _unused(audio_folder(session_file), stem, ".wav")
    return path.relative_to(session_file.parent).as_posix() if _write(path, sound) else ""


def keep_examples(
    session_file: Path, variant: str, examples: Mapping[str, Sequence[Sound]]
) -> None:
    """Saves the examples in the layout that `score-audio --examples` takes."""
    folder = _unused(audio_folder(session_file), f"{file_part(variant)}-examples", "")
    for answer, takes in examples.items():
        for number, take in enumerate(takes, 1):
            _write(folder / answer / f"{number}.wav", take)


def _unused(folder: Path, stem: str, suffix: str) -> Path:
    # A resumed session gives its examples again, and repeats a trial whose row was not written.
    paths = (folder / f"{stem}{f'-{n}' if n > 1 else ''}{suffix}" for n in count(1))
    return next(path for path in paths if not path.exists())


def _write(path: Path, sound: Sound) -> bool:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(wav_bytes(sound))
    except OSError:
        with suppress(OSError):
            path.unlink()
        return False
    return True

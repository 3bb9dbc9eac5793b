"""What a class keeps in its folder besides the sessions: its tasks, tokens and dropped runs."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from strooplab.errors import StrooplabError, failure
from strooplab.store.disk import patiently
from strooplab.store.json_files import read_json, write_json
from strooplab.store.record import SessionRecord, record_if_any

# The analysis passes over folders whose names begin with a dot.
PRIVATE, DROPPED = ".classroom", ".dropped"


@dataclass(frozen=True)
class TokenFile:
    """The tie of a pupil's phone to one run. It outlasts a withdrawal, to keep the phone out."""

    path: Path
    file: str  # the name of the run's trial file; empty once that was withdrawn
    dropped: bool = False

    def save(self) -> None:
        write_json(self.path, {"format": 1, "file": self.file, "dropped": self.dropped})


def read_token_file(path: Path) -> TokenFile:
    try:
        content = read_json(path)
        return TokenFile(path, Path(content["file"]).name, bool(content["dropped"]))
    except (ValueError, TypeError, LookupError):
        raise failure("store.damaged", file=path) from None


def token_files(folder: Path) -> Iterator[TokenFile]:
    """The token files of every class that was held in the folder."""
    for path in folder.glob(f"{PRIVATE}/*/pupil-*.json"):
        with suppress(StrooplabError, OSError):
            yield read_token_file(path)


def class_files(folder: Path) -> list[Path]:
    """The file of each class that was held in the folder, the newest first."""
    return sorted(folder.glob(f"{PRIVATE}/*/class.json"), reverse=True)


def classes_beside(folder: Path) -> list[Path]:
    """The other classes' folders in the folder that holds this one, the newest class first."""
    own = folder.resolve()
    files = sorted(own.parent.glob(f"*/{PRIVATE}/*/class.json"), key=lambda path: path.parent.name)
    return list(dict.fromkeys(p.parents[2] for p in reversed(files) if p.parents[2] != own))


def begun_tasks(folder: Path) -> Iterator[SessionRecord]:
    """The designs of the tasks that the folder's classes have begun."""
    for path in class_files(folder):
        with suppress(OSError, ValueError, LookupError, TypeError):  # opening the class says why
            content = read_json(path)
            yield from map(SessionRecord.of, [content["task"], *content.get("later", ())])


def grouped_runs(folder: Path) -> Iterator[tuple[Path, SessionRecord]]:
    """The JSON file of each run for which a class dealt a group, the dropped ones included."""
    for path in sorted([*folder.glob("*.json"), *folder.glob(f"{DROPPED}/*.json")]):
        if (record := record_if_any(path)) and record.lesson and record.group:
            yield path, record


def moved_into_place(folder: Path, name: str, dropped: bool) -> Path:
    """Move the trial file and its JSON to where they belong, and return the trial file's path.

    This also completes an earlier move that was interrupted between the two files.
    """
    here, there = (folder / DROPPED, folder) if dropped else (folder, folder / DROPPED)
    for part in (name, Path(name).with_suffix(".json")):
        if (there / part).exists() and not (here / part).exists():
            here.mkdir(exist_ok=True)
            patiently(partial(Path.rename, there / part, here / part))
    return here / name

"""A day's tags as changed afterwards, and whether it is left out, in NAME.diary.json.

The raw files never change. An edit names its session, so it holds whatever the files are called.
"""

from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from strooplab.store.folder_lock import held
from strooplab.store.json_files import read_json, write_json
from strooplab.store.record import SessionId

FORMAT = 1
ENDING = ".diary.json"
Tags = Mapping[str, float | bool]  # each tag's number, or True if it has none


@dataclass(frozen=True)
class DayEdit:
    participant: str
    session: str
    tags: Tags | None = None  # in place of the session's own, unless None
    left_out: bool = False
    revision: int = 0  # of two files for one session, the higher holds
    on_phone: float = 0  # when the phone's latest edit that it has taken in was made

    def __post_init__(self) -> None:
        kinds = [type(each) for each in (self.participant, self.session, self.left_out)]
        if [*kinds, type(self.revision)] != [str, str, bool, int]:
            raise ValueError("a value is of the wrong kind")
        if not isinstance(self.on_phone, int | float):
            raise ValueError("a value is of the wrong kind")
        if not isinstance(self.tags, Mapping | None):
            raise ValueError("its tags are no table")


@dataclass(frozen=True)
class PhoneEdit:
    tags: Tags
    left_out: bool
    on_phone: float  # when it was made, in seconds since 1970


Edits = Mapping[tuple[str, str], DayEdit]  # by participant and session


def read_edits(folders: Iterable[Path]) -> tuple[Edits, list[Path]]:
    """The edits in these folders, and the files among them that cannot be read."""
    edits, damaged = [], []
    for folder in folders:
        # macOS leaves files that begin with "._" on other systems' drives.
        for path in sorted(folder.glob(f"[!.]*{ENDING}")):
            try:
                content = read_json(path)
                if content.pop("format") != FORMAT:
                    raise ValueError("it is of another format")
                edits.append(DayEdit(**content))
            except (OSError, ValueError, LookupError, TypeError, AttributeError):
                damaged.append(path)
    edits.sort(key=lambda edit: edit.revision)
    return {(edit.participant, edit.session): edit for edit in edits}, damaged


def change_day(
    session_file: Path, session: SessionId, tags: Tags | None, left_out: bool | None
) -> None:
    """Edits a day; what is None stays as it was. `session` is the session as it was recorded."""
    with held(session_file.parent):
        edits, _ = read_edits([session_file.parent])
        edit = edits.get(session[:2], DayEdit(*session[:2]))
        edit = replace(
            edit,
            tags=edit.tags if tags is None else tags,
            left_out=edit.left_out if left_out is None else left_out,
        )
        _write(session_file, edit)


def take_from_phone(folder: Path, days: Iterable[tuple[Path, SessionId, PhoneEdit]]) -> None:
    """Each is taken in once, so that a later edit at the desk outlasts the next backup."""
    with held(folder):
        edits, _ = read_edits([folder])
        for session_file, session, own in days:
            edit = edits.get(session[:2], DayEdit(*session[:2]))
            if own.on_phone > edit.on_phone:
                _write(session_file, replace(edit, **asdict(own)))


def _write(session_file: Path, edit: DayEdit) -> None:
    content = asdict(replace(edit, revision=edit.revision + 1))
    if not edit.on_phone:  # so that the releases before it can read the file too
        del content["on_phone"]
    write_json(session_file.with_suffix(ENDING), {"format": FORMAT, **content})

"""The reports and exports that the page makes. Each notes whom it holds, for a withdrawal."""

import hashlib
import shutil
from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime
from itertools import count
from pathlib import Path
from urllib.parse import quote

from strooplab.home.messages import Json
from strooplab.home.own_folder import HomeFolder, kept_apart
from strooplab.store.writer import file_part

_HOLDS = ".holds"


def new_report(folder: HomeFolder, title: str) -> Path:
    """An empty folder, so that nothing earlier is replaced."""
    stem = f"{file_part(title)}_{datetime.now():%Y%m%d-%H%M%S}"
    for number in count(1):
        path = kept_apart(folder.reports) / (stem + f"-{number}" * (number > 1))
        with suppress(FileExistsError):
            path.mkdir()
            return path
    raise AssertionError


def unless_made(report: Path, last_state: Json) -> None:
    """Delete the folder of a job that did not get as far as a file to show."""
    if "link" not in last_state.get("result", {}):
        shutil.rmtree(report, ignore_errors=True)


def link(report: Path, file: Path) -> str:
    """The file's address, relative to the page."""
    return quote(f"reports/{file.relative_to(report.parent).as_posix()}")


def note_holdings(report: Path, sessions: Iterable[tuple[str, str]]) -> None:
    """Each session is a participant and a start time. Codes alone repeat from study to study."""
    (report / _HOLDS).write_text("\n".join(sorted(map(_mark, sessions))))


def holding(folder: HomeFolder, sessions: Iterable[tuple[str, str]]) -> list[Path]:
    marks = set(map(_mark, sessions))
    notes = sorted(folder.reports.glob(f"*/{_HOLDS}"))
    return [path.parent for path in notes if marks.intersection(path.read_text().split())]


def delete(report: Path) -> None:
    """The note goes last, so that a file which is still open in Excel is found the next time."""
    for path in sorted(report.iterdir(), key=lambda path: path.name == _HOLDS):
        if path.is_dir() and not path.is_symlink():
            shutil.rmtree(path)
        else:
            path.unlink()
    report.rmdir()


def _mark(session: tuple[str, str]) -> str:
    return hashlib.sha256("\n".join(session).encode(errors="replace")).hexdigest()[:16]

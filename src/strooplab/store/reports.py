"""Each report and export of the start page notes whom it holds, so that a withdrawal finds it."""

from collections.abc import Iterable
from pathlib import Path

from strooplab.store import disk
from strooplab.store.register import mark
from strooplab.store.standing import StoredSession

REPORTS, PRIVATE = "reports", ".home"  # in the start page's folder
_HOLDS = ".holds"


def start_page_above(folder: Path) -> Path | None:
    """The start page's folder, if this is it or lies in it."""
    folder = folder.resolve()
    return next((each for each in (folder, *folder.parents) if (each / PRIVATE).is_dir()), None)


def note_holdings(report: Path, sessions: Iterable[tuple[str, str]]) -> None:
    """Each session is a participant and a start time. Codes alone repeat from study to study."""
    (report / _HOLDS).write_text("\n".join(sorted(mark(*session) for session in sessions)))


def holding(start_page: Path | None, sessions: Iterable[StoredSession]) -> list[Path]:
    marks = {mark(*record.id[:2]) for each in sessions for record in (each.recorded, each.record)}
    notes = sorted(start_page.glob(f"{REPORTS}/*/{_HOLDS}")) if start_page else []
    return [path.parent for path in notes if marks.intersection(path.read_text().split())]


def delete(report: Path) -> None:
    """The note goes last, so that a file which is still open in Excel is found the next time."""
    for path in [*sorted(report.glob("*"), key=lambda path: path.name == _HOLDS), report]:
        disk.delete(path)

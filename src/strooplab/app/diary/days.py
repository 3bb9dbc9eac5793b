"""List the diary's days, and change a past day's tags or leave it out. Raw files never change."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from strooplab.analysis.trend import everyone
from strooplab.analysis.trend.person import PersonHistory
from strooplab.analysis.trend.session_scores import COLUMNS
from strooplab.app.options.tags import parsed_tags
from strooplab.data.readers import read
from strooplab.errors import StrooplabError
from strooplab.store.daily_folder import daily_folder
from strooplab.store.diary.edits import edit_of, store_edit
from strooplab.store.sidecar import read_sidecar


@dataclass(frozen=True, kw_only=True)
class DayEditRequest:
    file: str  # the name of the session's trial file, within the folder
    folder: Path | None = None  # by default the user's daily tests
    tag: Sequence[str] | None = None  # all of the day's tags; None leaves them as they are
    left_out: bool | None = None

    def __post_init__(self) -> None:
        parsed_tags(self.tag or ())


def histories(folder: Path | None = None) -> list[PersonHistory]:
    """Everyone's, or none if no test has been taken."""
    folder = folder or daily_folder()
    try:
        return everyone.trend(read([folder], columns=COLUMNS)).people
    except StrooplabError:
        if any(path.read_bytes().count(b"\n") > 1 for path in folder.glob("*.csv")):
            raise
        return []


def edit_day(request: DayEditRequest) -> None:
    folder = request.folder or daily_folder()
    path = next((path for path in folder.rglob("*.csv") if path.name == request.file), None)
    if path is None:
        raise StrooplabError(f"there is no session {request.file[:80]!r} in {folder}.")
    facts = read_sidecar(path)
    edit = edit_of(path, str(facts.get("participant")), str(facts.get("session")))
    if request.tag is not None:
        edit = replace(edit, tags=parsed_tags(request.tag))
    if request.left_out is not None:
        edit = replace(edit, left_out=request.left_out)
    store_edit(path, edit)

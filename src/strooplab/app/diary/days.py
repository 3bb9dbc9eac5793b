"""List the diary's days, and change a past day's tags or leave it out. Raw files never change."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from strooplab.analysis.trend import everyone
from strooplab.analysis.trend.person import PersonHistory
from strooplab.analysis.trend.session_scores import COLUMNS
from strooplab.app.diary.typed_tags import typed_tags
from strooplab.app.options.tags import parsed_tags, parted
from strooplab.data.readers import read
from strooplab.errors import StrooplabError, failure
from strooplab.store.diary.edits import change_day
from strooplab.store.diary.folder import daily_folder
from strooplab.store.sessions import Store, stores_under
from strooplab.text.messages import Quoted


@dataclass(frozen=True, kw_only=True)
class DayEditRequest:
    file: str  # the name of the session's trial file, within the folder
    folder: Path | None = None  # by default the user's daily tests
    tag: Sequence[str] | None = None  # all of the day's tags; None leaves them as they are
    left_out: bool | None = None

    def __post_init__(self) -> None:
        parsed_tags([*map(parted, self.tag or ())])


def histories(folder: Path | None = None) -> list[PersonHistory]:
    """Everyone's, or none if no test has been taken."""
    folder = folder or daily_folder()
    try:
        return everyone.trend(read([folder], columns=COLUMNS)).people
    except StrooplabError:
        counting = (each.path for each in Store(folder).sessions() if each.counts)
        if any(path.read_bytes().count(b"\n") > 1 for path in counting):
            raise
        return []


def edit_day(request: DayEditRequest) -> None:
    folder = request.folder or daily_folder()
    sessions = (each for store in stores_under(folder) for each in store.sessions())
    day = next((each for each in sessions if each.path.name == request.file), None)
    if day is None:
        raise failure("sessions.no_such", file=Quoted(request.file, 80), folder=folder)
    tags = None
    if request.tag is not None:
        tags = typed_tags(request.tag, Store(day.path.parent), day.participant, day.path)
    change_day(day.path, day.recorded.id, tags, request.left_out)

"""The history of the daily test, or of any dated sessions."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from strooplab.analysis.trend import everyone
from strooplab.analysis.trend.session_scores import COLUMNS
from strooplab.app.options.callbacks import ShowProgress, no_progress
from strooplab.app.options.limits import bad_value, check_choice
from strooplab.app.options.reading_choice import ReadingChoice
from strooplab.data.wearables import read_days
from strooplab.data.wearables.dates import DATE_ORDERS
from strooplab.errors import failure
from strooplab.stimuli.language import languages
from strooplab.store.diary.attached import AttachedTable, attached_table
from strooplab.store.diary.folder import daily_folder
from strooplab.text.messages import Option, command, message
from strooplab.text.wording import TERMINAL, Edge


@dataclass(frozen=True, kw_only=True)
class TrendRequest:
    paths: Sequence[Path] = ()  # by default the user's daily tests
    participant: str | None = None
    out: Path | None = None  # the page, or its folder
    daily_page: bool = True  # with no `paths` and no `out`, write the page beside the daily tests
    edge: Edge = TERMINAL  # for whom the page is worded, and in which language
    reading: ReadingChoice = field(default_factory=ReadingChoice)
    join: Path | None = None  # a table with a row per date, whose other columns become tags
    date_order: str | None = None  # in that table, if it cannot be told

    def __post_init__(self) -> None:
        check_choice("language", self.edge.language, languages())
        if self.date_order is not None:
            check_choice("date_order", self.date_order, DATE_ORDERS)
            if not self.join:
                raise bad_value("date_order", message("diary.for_join", option=Option("join")))


@dataclass(frozen=True)
class TrendOutcome:
    trend: everyone.Trend
    page: Path | None


def trend(request: TrendRequest, *, progress: ShowProgress = no_progress) -> TrendOutcome:
    paths, out = request.paths, request.out
    if not paths:
        paths = [_daily_tests()]
        out = out or (paths[0] if request.daily_page else None)
    only = request.participant and unicodedata.normalize("NFC", request.participant.strip())
    table = AttachedTable(request.join, request.date_order) if request.join else None
    if table is None and only and len(paths) == 1:
        table = attached_table(paths[0], only)
    sheet = read_days(table.path, table.date_order) if table else None
    reading = replace(request.reading, beside=[request.join]) if request.join else request.reading
    found = everyone.trend(reading.read(paths, progress, COLUMNS), only, sheet)
    if out is None:
        return TrendOutcome(found, None)

    # Imported late, since only the page needs Matplotlib.
    from strooplab.analysis.trend.page import write_page

    page = out if out.suffix == ".html" else out / "trend.html"
    write_page(found, page, request.edge)
    return TrendOutcome(found, page)


def _daily_tests() -> Path:
    folder = daily_folder()
    if not any(folder.glob("*.csv")):
        raise failure(
            "diary.no_tests", message("diary.take_one", command=command("track")), folder=folder
        )
    return folder

"""Convert trial files for JASP, spreadsheets or an archive."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import pandas as pd

from strooplab import __version__
from strooplab.analysis.core.options import Options
from strooplab.analysis.core.people import about_colour_check
from strooplab.analysis.core.questionnaires import answers_of
from strooplab.analysis.results.model_trials import model_tables
from strooplab.analysis.results.participants import wide
from strooplab.analysis.results.summary import Summary, plans_of, summarise
from strooplab.analysis.trend.day_table import day_table
from strooplab.app.options.callbacks import ShowProgress, Tell, ignore, no_progress
from strooplab.app.options.design_choice import DesignChoice
from strooplab.app.options.limits import check_choice, check_some
from strooplab.app.options.reading_choice import ReadingChoice
from strooplab.app.options.trim_choice import TrimChoice
from strooplab.app.trend import TrendRequest, trend
from strooplab.data.exports import bids, r_folder, workbook
from strooplab.data.tables import write_csv
from strooplab.errors import StrooplabError, failure
from strooplab.stimuli.language import languages
from strooplab.store import drafts
from strooplab.store.record import colour_checks
from strooplab.store.row import SIMULATED
from strooplab.text.messages import Message, Option, Text, message
from strooplab.text.wording import TERMINAL, worded


@dataclass(frozen=True, kw_only=True)
class ExportRequest:
    paths: Sequence[Path]
    to: str
    out: Path  # a file or its folder; for BIDS, R and the class pack, a new folder
    language: str | None = None  # of the class pack; by default the class's own
    join: Path | None = None  # for `days`, as in a trend
    date_order: str | None = None
    participant: str | None = None  # whose days; by default everyone's
    trimming: TrimChoice = field(default_factory=TrimChoice)
    reading: ReadingChoice = field(default_factory=ReadingChoice)
    design: DesignChoice = field(default_factory=DesignChoice)

    def __post_init__(self) -> None:
        check_some("paths", self.paths)
        check_choice("to", self.to, ("wide", "xlsx", "bids", "r", "class", "days"))
        check_choice("language", self.language, languages())
        if self.language and self.to != "class":
            raise StrooplabError(_only_with("language", "class"))
        if self.to != "days" and (self.join or self.date_order):
            raise StrooplabError(_only_with("join", "days"))
        chosen = (self.trimming.options(), self.design) != (Options(), DesignChoice())
        if chosen and self.to == "days":
            raise failure("analysis.export.days")
        trims = self.trimming.options() not in (Options(), Options(trim="none"))
        if trims and self.to == "bids":
            drop = message("analysis.export.drop", option=Option("drop", {"participant": "CODE"}))
            raise failure("analysis.export.bids_trimming", drop)
        if self.design.people and self.to == "bids":
            raise failure("analysis.export.bids_people", option=Option("people"))


def _only_with(name: str, to: str) -> Message:
    return message("analysis.export.only_with", option=Option(name), to=Option("to", to))


@dataclass(frozen=True)
class Exported:
    path: Path
    participants: int
    trials: int  # 0 if only participants' rows were written
    simulated: bool
    days: int = 0


def export(
    request: ExportRequest,
    *,
    note: Tell = ignore,
    warn: Tell = ignore,
    progress: ShowProgress = no_progress,
) -> Exported:
    """`note` is told how the files were read, and `warn` what is doubtful in them."""
    out = _checked_place(request)
    if request.to == "days":
        return _export_days(request, out, note, warn, progress)
    asked = request.design.asked()
    found = request.design.reading(request.reading).read(request.paths, progress)
    for text in found.notes:
        note(text)
    for text in (*found.warnings, *about_colour_check(colour_checks(found.records.values()))):
        warn(text)
    if request.to == "bids":
        with progress(message("steps.participants")) as advance:
            answers = answers_of(found.records.values()).table
            bids.write_bids(found.trials, out, found.records, advance, answers)
        people, trials = found.trials["participant"].nunique(), len(found.trials)
    else:
        # The class pack repeats what the projector showed, and every pupil has a sheet in it.
        plans = () if request.to == "class" else plans_of(found)
        summary = summarise(found, request.trimming.options(), asked=asked, plans=plans)
        for text in summary.people.warnings:
            warn(text)
        if request.to == "r":
            r_folder.write_r_folder(*model_tables(summary), out)
            people, trials = found.trials["participant"].nunique(), len(found.trials)
        elif request.to == "class":
            people, trials = _write_class_pack(summary, request.language, out, warn), 0
        else:
            people, trials = _write_tables(summary, request, out, progress)
    return Exported(out, people, trials, bool((found.trials["source"] == SIMULATED).any()))


def _write_class_pack(summary: Summary, language: str | None, out: Path, warn: Tell) -> int:
    """Returns how many pupils it has."""
    # The other exports need neither matplotlib nor scipy.stats, which take a second to import.
    from strooplab.analysis.class_pack import writing
    from strooplab.analysis.class_pack.class_scores import class_scores
    from strooplab.analysis.class_pack.other_results import side_by_side

    scores = class_scores(summary, language)
    if not scores.tasks:
        raise failure("analysis.export.no_runs")
    for text in writing.pack_warnings(scores):
        warn(text)
    if out.suffix.lower() == ".xlsx":
        writing.write_class_workbook(scores, side_by_side(summary, scores.language), out)
    else:
        with drafts.filled_whole(out) as draft:
            writing.write_pack(summary, scores, draft)
    return len(scores.names)


def _export_days(
    request: ExportRequest, out: Path, note: Tell, warn: Tell, progress: ShowProgress
) -> Exported:
    asked = TrendRequest(
        paths=request.paths,
        participant=request.participant,
        reading=request.reading,
        join=request.join,
        date_order=request.date_order,
    )
    found = trend(asked, progress=progress).trend
    for text in found.notes:
        note(text)
    for text in found.warnings:
        warn(text)
    days = day_table(found)
    if out.suffix.lower() == ".xlsx":
        workbook.write_workbook({"days": days}, out)
    else:
        write_csv(days, out)
    return Exported(out, days["participant"].nunique(), 0, found.simulated, days=len(days))


def _checked_place(request: ExportRequest) -> Path:
    """Where to write. A place that will not do is refused before the slow reading."""
    out = request.out
    if request.to in ("bids", "r") or (request.to == "class" and out.suffix.lower() != ".xlsx"):
        drafts.check_new_folder(out)
        return out
    if out.is_dir() or not out.suffix:
        out /= "trials.xlsx" if request.to == "xlsx" else f"{request.to}.csv"
    if request.to == "xlsx" or out.suffix.lower() == ".xlsx":
        workbook.check_place(out)
    return out


def _write_tables(
    summary: Summary, request: ExportRequest, out: Path, progress: ShowProgress
) -> tuple[int, int]:
    """Returns how many participants and trials were written."""
    found, people = summary.reading, wide(summary)
    if out.suffix.lower() != ".xlsx":
        write_csv(people, out)
        return len(people), 0
    sheets = {"participants": people}
    if request.to == "xlsx":
        sheets = {"trials": found.trials.assign(status=summary.marked["status"]), **sheets}
    # The workbook's names and columns are English, and so are these remarks on them.
    about: list[tuple[str, Text]] = [
        ("made by", f"strooplab {__version__}"),
        ("trimming", summary.trimming_rule),
        *(("note", note) for note in found.notes),
        *(("warning", warning) for warning in found.warnings),
        *(("warning", text) for text in about_colour_check(summary.colour_checks)),
    ]
    if people["simulated"].any():
        about.insert(0, ("SIMULATED", message("analysis.export.simulated_rows")))
    rows = [(item, worded(text, TERMINAL)) for item, text in about]
    sheets["about"] = pd.DataFrame(rows, columns=["item", "text"])
    with progress(message("steps.rows")) as advance:
        workbook.write_workbook(sheets, out, advance)
    return len(people), len(sheets.get("trials", ()))

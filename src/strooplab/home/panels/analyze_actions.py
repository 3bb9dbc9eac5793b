"""Analyse: from files to questions about them, and then to the report and the exports."""

from functools import partial
from pathlib import Path
from typing import Literal

from strooplab.home import report_folders
from strooplab.home.actions import EmptyForm, Home, PageAction
from strooplab.home.messages import Json
from strooplab.home.own_folder import HomeFolder
from strooplab.home.panels.analyze_form import AnalysisForm
from strooplab.home.panels.preregistering import kept_copy
from strooplab.home.panels.sources import TrialSource, saved_sources, source_named
from strooplab.home.worker import JobLine
from strooplab.web.common.guards import Upload


class ExportForm(Upload):
    analysis: AnalysisForm
    to: Literal["xlsx", "wide", "r", "bids", "class"]


def sources(home: Home, form: EmptyForm) -> Json:
    found = [source.listing() for source in saved_sources(home.folder)]
    found.sort(key=lambda source: source["changed"], reverse=True)
    return {"sources": found, "reports": report_folders.earlier_reports(home.folder)}


def start(home: Home, form: AnalysisForm) -> Json:
    home.jobs.forget("export")
    return _start(home, "analyse", form, None)


def start_export(home: Home, form: ExportForm) -> Json:
    return _start(home, "export", form.analysis, form.to)


def _start(home: Home, lane: str, form: AnalysisForm, to: str | None) -> Json:
    source = source_named(home, form.source)
    sheet = home.drops.only_file(form.people) if form.people else None
    out = report_folders.new_report(home.folder, source.name if source.name != "." else "sessions")
    # The folders tell a withdrawal or a correction whether this analysis is affected.
    about = {**form.model_dump(), "to": to, "report": out.name, "folder": str(source.folder)}
    tidy = partial(report_folders.unless_made, out)
    return home.jobs.start(
        lane, "work", _work, home.folder, form, source, sheet, out, to, about=about, tidy=tidy
    )


def _work(
    line: JobLine,
    folder: HomeFolder,
    form: AnalysisForm,
    source: TrialSource,
    sheet: Path | None,
    out: Path,
    to: str | None,
) -> Json:
    from strooplab.home.panels.analyze_job import AnalysisJob
    from strooplab.home.panels.collecting import taken_in

    # Files about which a question has been answered are known to hold trials.
    if source.kind == "drop" and not (to or form.answers or form.waived):
        outcome = taken_in(line, folder, form, source, out.name)
        if not isinstance(outcome, TrialSource):
            return outcome
        source = outcome
    copy = kept_copy(folder, source.name)
    preregistration = copy if source.kind == "study" and copy.is_file() else None
    job = AnalysisJob(line, form, source, sheet, out, preregistration)
    return job.exported(to) if to else job.report()


ACTIONS: dict[str, PageAction] = {"sources": sources, "start": start, "export": start_export}

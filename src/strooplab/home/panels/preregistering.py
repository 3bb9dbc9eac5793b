"""A study's preregistration, and the copy that its reports are checked against."""

import shutil
from functools import partial
from pathlib import Path

from strooplab.app.options.study_choice import StudyChoice
from strooplab.app.study.roll import sessions_of
from strooplab.home import report_folders
from strooplab.home.actions import Home, ShortText
from strooplab.home.messages import Json, page_edge
from strooplab.home.own_folder import HomeFolder, kept_apart
from strooplab.home.panels.protocols import protocol_named, study_store
from strooplab.home.worker import JobLine
from strooplab.store.drafts import replacing
from strooplab.store.writer import file_part
from strooplab.web.common.guards import Upload


class PreregistrationForm(Upload):
    study: ShortText
    plant: ShortText = ""  # with semicolons between several
    language: ShortText = "en"  # of the text
    study_language: ShortText | None = None  # of the sessions, if the protocol leaves it open


def kept_copy(folder: HomeFolder, study: str) -> Path:
    """The last preregistration that was written before the study's first session."""
    return folder.protocols / f"{file_part(study)}.preregistration.md"


def start(home: Home, form: PreregistrationForm, fixed_language: str | None) -> Json:
    folder, language = home.folder, fixed_language or form.study_language
    choice = StudyChoice(str(protocol_named(folder, form.study)), language=language)
    has_begun = sessions_of(study_store(folder, form.study), form.study)
    kept_apart(folder.protocols)
    copy = None if has_begun else kept_copy(folder, form.study)
    out = report_folders.new_report(folder, f"{form.study}-preregistration")
    about, tidy = form.model_dump(), partial(report_folders.unless_made, out)
    return home.jobs.start(
        "preregister", "work", _write, choice, form, out, copy, about=about, tidy=tidy
    )


def _write(
    line: JobLine, choice: StudyChoice, form: PreregistrationForm, out: Path, copy: Path | None
) -> Json:
    from strooplab.app.preregister import PreregisterRequest, preregister

    page, text = out / "preregistration.html", out / "preregistration.md"
    plants = [each.strip() for each in form.plant.split(";") if each.strip()]
    edge = page_edge(form.language)
    request = PreregisterRequest(study=choice, out=page, also=text, plant=plants, edge=edge)
    done = preregister(request, progress=line.progress)
    if copy:
        with replacing(copy) as draft:
            shutil.copyfile(text, draft)
    return {
        "link": report_folders.link(out, page),
        "file": {"link": report_folders.link(out, text), "name": text.name},
        "summary": done.summary,
        "warnings": done.warnings,
    }

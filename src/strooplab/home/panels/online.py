"""A page that needs no server: a task for homework, a study, or the daily test for a phone."""

import shutil
from functools import partial
from pathlib import Path
from typing import Any

from pydantic import Field

from strooplab.app.options.study_choice import StudyChoice
from strooplab.experiments.design import daily
from strooplab.home import report_folders
from strooplab.home.actions import Home, PageAction, ShortText
from strooplab.home.messages import Json
from strooplab.home.panels.protocols import protocol_named
from strooplab.home.panels.study import study_language
from strooplab.home.panels.teach import LessonTask, task_targets
from strooplab.home.worker import JobLine
from strooplab.store.writer import file_part
from strooplab.web.common.guards import Upload


class PageForm(Upload):
    language: ShortText
    note: str = Field(default="", max_length=2000)
    completion_url: str = Field(default="", max_length=2000)
    id_parameter: str = Field(default="", max_length=200)
    jatos: bool = False


class HomeworkForm(PageForm):
    tasks: list[LessonTask] = Field(min_length=1, max_length=20)
    groups: bool = False
    trials: int | None = None
    colour_blind: bool = False


class OnlineStudyForm(PageForm):
    study: ShortText


def homework(home: Home, form: HomeworkForm) -> Json:
    """It is as long as in a class, so that its results can join one."""
    first, *later = task_targets(home.folder, form.tasks, groups=form.groups)
    palette = "colour-blind" if form.colour_blind else None
    choice = StudyChoice(first, trials=form.trials, language=form.language, palette=palette)
    return _start(home, "homework", choice, form, tasks=later, groups=form.groups, short=True)


def study(home: Home, form: OnlineStudyForm) -> Json:
    language = study_language(home, form.study) or form.language
    choice = StudyChoice(str(protocol_named(home.folder, form.study)), language=language)
    return _start(home, "online", choice, form)


def daily_test(home: Home, form: PageForm) -> Json:
    return _start(home, "phone", StudyChoice(daily.PROTOCOL, language=form.language), form)


def _start(home: Home, lane: str, choice: StudyChoice, form: PageForm, **more: Any) -> Json:
    """`more` are further fields of the request."""
    names = [Path(task).stem for task in (choice.require_target(), *more.get("tasks", ()))]
    out = report_folders.new_report(home.folder, f"{file_part('-'.join(names))[:50]}-page")
    about, tidy = form.model_dump(), partial(report_folders.unless_made, out)
    return home.jobs.start(lane, "work", _publish, choice, form, out, more, about=about, tidy=tidy)


def _publish(line: JobLine, choice: StudyChoice, form: PageForm, out: Path, more: Json) -> Json:
    from strooplab.app.publish import PublishRequest, publish

    name = f"{file_part(Path(choice.require_target()).stem)}.jzip" if form.jatos else "site"
    request = PublishRequest(
        **more,
        study=choice,
        out=out / name,
        note=form.note,
        completion_url=form.completion_url.strip(),
        id_parameter=form.id_parameter.strip(),
    )
    done = publish(request, progress=line.progress)
    for warning in done.warnings:
        line.warn(warning)
    path = done.index
    if done.is_daily:
        path = Path(shutil.make_archive(str(out / "daily"), "zip", done.index.parent))
    return {
        "link": report_folders.link(out, path),
        "name": path.name,
        "jatos": form.jatos,
        "advice": done.advice,
    }


ACTIONS: dict[str, PageAction] = {"homework": homework, "study": study, "daily": daily_test}

"""Teach: start a class, or go on with an earlier one."""

import time
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from pydantic import Field

from strooplab.app.classroom import ClassRequest, open_class
from strooplab.app.options.study_choice import StudyChoice
from strooplab.errors import failure
from strooplab.home.actions import EmptyForm, Home, PageAction, ShortText
from strooplab.home.messages import Json
from strooplab.home.own_folder import HomeFolder, dated_name, latest_first
from strooplab.home.panels import own_experiment
from strooplab.home.panels.protocols import conflict_tasks, own_protocols
from strooplab.home.panels.sources import has_trials
from strooplab.home.worker import JobLine
from strooplab.stimuli.language import languages
from strooplab.web.classroom.programme import MOST_GROUPS
from strooplab.web.common.guards import Upload
from strooplab.web.common.serving import serving


class LessonTask(Upload):
    name: ShortText
    own: bool = False  # a protocol of the user's
    words: ShortText = ""  # their language, if it is not the class's


class LessonForm(Upload):
    tasks: list[LessonTask] = Field(min_length=1, max_length=20)
    groups: bool = False
    language: ShortText
    trials: int | None = None
    colour_blind: bool = False
    name: str = Field(default="", max_length=40)


class EarlierClassForm(Upload):
    name: ShortText


def overview(home: Home, form: EmptyForm) -> Json:
    classes = [
        {
            "name": place.name,
            "changed": datetime.fromtimestamp(place.stat().st_mtime).astimezone().isoformat(),
            "has_trials": has_trials(place),
        }
        for place in latest_first(home.folder.classes)
    ]
    return {"tasks": conflict_tasks(), "own": [*own_protocols(home.folder)], "classes": classes}


def task_target(folder: HomeFolder, task: LessonTask) -> str:
    """Only what the page offers can be named, so that no name leads to another file."""
    own = own_protocols(folder)
    if task.name not in (own if task.own else conflict_tasks()):
        raise failure("home.gone")
    return str(own[task.name]) if task.own else task.name


def start(home: Home, form: LessonForm) -> Json:
    if form.groups and not 2 <= len(form.tasks) <= MOST_GROUPS:
        raise failure("home.groups", most=MOST_GROUPS)
    targets = []
    for task in form.tasks:
        if task.words not in ("", *languages()):
            raise failure("home.gone")
        target = task_target(home.folder, task)
        targets.append(f"{target}:{task.words}" if task.words else target)
    name = dated_name(form.name)
    request = ClassRequest(
        tasks=targets,
        groups=form.groups,
        study=StudyChoice(
            language=form.language,
            trials=form.trials,
            palette="colour-blind" if form.colour_blind else None,
        ),
        out=home.folder.classes / name,
        new=True,
        host=home.folder.settings().host,
    )
    return home.jobs.start("class", "class", _serve, request, about={"name": name})


def _class_folder(home: Home, name: str) -> Path:
    for place in latest_first(home.folder.classes):
        if place.name == name:
            return place
    raise failure("home.gone")


def go_on(home: Home, form: EarlierClassForm) -> Json:
    place = _class_folder(home, form.name)
    request = ClassRequest(out=place, host=home.folder.settings().host)
    return home.jobs.start("class", "class", _serve, request, about={"name": place.name})


def _serve(line: JobLine, request: ClassRequest) -> Json:
    with open_class(request, from_start_page=True) as class_:
        for warning in class_.warnings:
            line.warn(warning)
        line.tell(join=class_.join_url, projector=class_.projector_url, alone=bool(request.host))
        # From a thread, so that the word to stop reaches this one and not uvicorn's handlers.
        with serving(class_.app, class_.listener), suppress(KeyboardInterrupt):
            while not class_.saved_trials():
                time.sleep(0.2)
            line.tell(has_trials=True)
            while True:
                time.sleep(0.2)
    for warning in class_.file_warnings():
        line.warn(warning)
    return {"trials": class_.saved_trials()}


ACTIONS: dict[str, PageAction] = {
    "overview": overview,
    "start": start,
    "go-on": go_on,
    "check-experiment": own_experiment.check,
    "keep-experiment": own_experiment.keep,
}

"""Teach: start a class, or go on with an earlier one."""

import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from functools import partial
from pathlib import Path

from pydantic import Field

from strooplab.app.classroom import ClassRequest, open_class
from strooplab.app.options.study_choice import StudyChoice
from strooplab.errors import StrooplabError, failure
from strooplab.home import report_folders
from strooplab.home.actions import EmptyForm, Home, PageAction, ShortText
from strooplab.home.messages import Json
from strooplab.home.own_folder import HomeFolder, dated_name, kept_apart, latest_first
from strooplab.home.panels import own_experiment
from strooplab.home.panels.protocols import conflict_tasks, own_protocols
from strooplab.home.panels.sources import has_trials
from strooplab.home.worker import JobLine
from strooplab.stimuli.language import languages
from strooplab.store.disk import patiently
from strooplab.store.record import DAILY
from strooplab.store.settings.toml_file import read_toml
from strooplab.store.writer import writable_folder
from strooplab.web.classroom.programme import MOST_GROUPS
from strooplab.web.common.guards import Upload
from strooplab.web.common.serving import serving

_MOST_PAGES = 20  # that are listed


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


class PageClassForm(Upload):
    page: ShortText
    name: str = Field(default="", max_length=40)


def overview(home: Home, form: EmptyForm) -> Json:
    classes = [
        {
            "name": place.name,
            "changed": datetime.fromtimestamp(place.stat().st_mtime).astimezone().isoformat(),
            "has_trials": has_trials(place),
        }
        for place in latest_first(home.folder.classes)
    ]
    pages = [own for own in map(_page_listing, home.folder.pages()) if own["name"] != DAILY]
    own = own_protocols(home.folder)
    return {
        "tasks": conflict_tasks(),
        "own": [*own],
        "titles": {name: _title(path) for name, path in own.items()},
        "classes": classes,
        "pages": pages[:_MOST_PAGES],
    }


def _title(protocol: Path) -> str:
    """As the teacher typed it, which a file's name cannot always be."""
    with suppress(StrooplabError):  # starting the class names the fault
        return str(read_toml(protocol).get("title") or protocol.stem)
    return protocol.stem


def _page_listing(page: Path) -> Json:
    report = page.parents[1]
    return {
        "key": report.name,
        "name": report.name.rpartition("-page_")[0],
        "made": datetime.fromtimestamp(page.stat().st_mtime).astimezone().isoformat(),
        "link": report_folders.link(report, page),
    }


def task_targets(folder: HomeFolder, tasks: Sequence[LessonTask], *, groups: bool) -> list[str]:
    """Only what the page offers can be named, so that no name leads to another file."""
    if groups and not 2 <= len(tasks) <= MOST_GROUPS:
        raise failure("home.groups", most=MOST_GROUPS)
    own, targets = own_protocols(folder), []
    for task in tasks:
        is_offered = task.name in (own if task.own else conflict_tasks())
        if not is_offered or task.words not in ("", *languages()):
            raise failure("home.gone")
        target = str(own[task.name]) if task.own else task.name
        targets.append(f"{target}:{task.words}" if task.words else target)
    return targets


def start(home: Home, form: LessonForm) -> Json:
    request = ClassRequest(
        tasks=task_targets(home.folder, form.tasks, groups=form.groups),
        groups=form.groups,
        study=StudyChoice(
            language=form.language,
            trials=form.trials,
            palette="colour-blind" if form.colour_blind else None,
        ),
        out=home.folder.classes / dated_name(form.name),
        new=True,
    )
    return _open(home, request)


def start_for_page(home: Home, form: PageClassForm) -> Json:
    """A class that takes the page's tasks, so that its phones can be scanned."""
    for page in (page for page in home.folder.pages() if page.parents[1].name == form.page):
        out = home.folder.classes / dated_name(form.name)
        return _open(home, ClassRequest(page=[page], out=out, new=True))
    raise failure("home.gone")


def start_for_results(home: Home, form: EarlierClassForm) -> Json:
    """Makes a class of results that were collected before there was one."""
    if home.jobs.running("class"):
        raise failure("home.busy")
    place = _named(home.folder.collected, form.name)
    home.jobs.forget("analyse")
    moved = writable_folder(home.folder.classes) / place.name
    patiently(partial(place.rename, moved))
    return _open(home, ClassRequest(out=moved))


def _open(home: Home, request: ClassRequest) -> Json:
    assert request.out
    folder = home.folder
    # The whole folder, so that a page which is made during the lesson is found too.
    pages, whole = kept_apart(folder.reports), replace(request, host=folder.settings().host)
    return home.jobs.start("class", "class", _serve, whole, pages, about={"name": request.out.name})


def _named(parent: Path, name: str) -> Path:
    for place in latest_first(parent):
        if place.name == name:
            return place
    raise failure("home.gone")


def go_on(home: Home, form: EarlierClassForm) -> Json:
    return _open(home, ClassRequest(out=_named(home.folder.classes, form.name)))


def _serve(line: JobLine, request: ClassRequest, pages: Path) -> Json:
    with open_class(request, from_start_page=True, further_pages=[pages]) as class_:
        for warning in class_.warnings:
            line.warn(warning)
        line.tell(
            join=class_.join_url,
            projector=class_.projector_url,
            alone=bool(request.host),
            for_page=class_.for_page,
        )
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
    "start-for-page": start_for_page,
    "start-for-results": start_for_results,
    "go-on": go_on,
    "check-experiment": own_experiment.check,
    "keep-experiment": own_experiment.keep,
}

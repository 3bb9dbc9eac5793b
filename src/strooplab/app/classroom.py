"""Open a class that pupils join from their phones and laptops."""

import socket
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from starlette.types import ASGIApp

from strooplab.app.lesson.from_homework import homework_lesson, page_lesson
from strooplab.app.options.limits import check_pages, check_port
from strooplab.app.options.study_choice import StudyChoice
from strooplab.app.options.task_choice import load_tasks
from strooplab.errors import failure
from strooplab.experiments.design.study import Study
from strooplab.text.messages import Text, message
from strooplab.text.option_names import command_line
from strooplab.web.classroom import programme
from strooplab.web.classroom.app import classroom_app
from strooplab.web.classroom.lesson import Lesson, has_class, last_lesson, open_lesson
from strooplab.web.classroom.room import open_room
from strooplab.web.classroom.scanning import ScannedResult, Scanner
from strooplab.web.common import addresses
from strooplab.web.common.browser_limits import for_browsers
from strooplab.web.common.serving import listen

_USUAL_PORTS = (8000, 8080, 0)


@dataclass(frozen=True, kw_only=True)
class ClassRequest:
    """The class to serve.

    With no task at all, the newest class in `out` goes on. If there is none, the tasks are those of
    the homework in `out`, or else of the first `page`.
    """

    # Each is a variant, a ready protocol or a TOML file. "stroop:fr" has French colour words.
    tasks: Sequence[str] = ()
    groups: bool = False  # each pupil takes one of the tasks, at random, and not all in turn
    # For every task: the class's `language`, the length in `trials`, and so on. A `target` here
    # comes before `tasks`.
    study: StudyChoice = field(default_factory=StudyChoice)
    out: Path | None = None  # by default a new folder under data/
    page: Sequence[Path] = ()  # whose QR codes the projector reads, or folders with such pages
    new: bool = False  # even if the last class could go on
    host: str | None = None  # by default every network
    port: int | None = None  # 0 takes any
    sync_patch: bool = False

    def __post_init__(self) -> None:
        check_port(self.port)
        if not self.targets and (self.groups or (not self.page and (self.out is None or self.new))):
            raise failure("classroom.name_a_task")
        if not self.targets and self.study != StudyChoice():
            raise failure("classroom.keeps_options")
        check_pages(self.page)
        if len(self.targets) > programme.MOST_TASKS:
            raise failure("classroom.many_tasks", most=programme.MOST_TASKS)

    @property
    def targets(self) -> list[str]:
        return [*filter(None, [self.study.target]), *self.tasks]


@dataclass(frozen=True)
class OpenClass:
    app: ASGIApp
    listener: socket.socket
    join_url: str
    projector_url: str  # it holds the teacher's secret
    folder: Path
    restart: str  # the command that goes on with this class, however it was stopped
    for_page: bool  # pupils show their phones to the camera, and do not join
    already_joined: int | None  # pupils of a class that goes on; None in a fresh one
    warnings: tuple[Text, ...]
    saved_trials: Callable[[], int]  # so far; it still answers once the class is closed
    file_warnings: Callable[[], list[Text]]  # what has happened to the pupils' files; likewise


@contextmanager
def open_class(
    request: ClassRequest, *, from_start_page: bool = False, further_pages: Sequence[Path] = ()
) -> Iterator[OpenClass]:
    """Inside this, the caller serves `app` on `listener` for as long as the class lasts.

    The camera reads the results of `further_pages` too, but they do not make it a class for a page.
    """
    lesson, warnings = _lesson(request)
    pages = [*request.page, *further_pages]
    for_page = bool(pages) and lesson.is_on_page
    is_new, last_port = lesson.is_new, lesson.state.port
    with listen(request.host or addresses.EVERYWHERE, _ports(request.port, last_port)) as listener:
        port = listener.getsockname()[1]
        with lesson.served(port), open_room(lesson) as room:
            if last_port not in (0, port):
                warnings.append(message("classroom.other_port", port=last_port))
            warnings += room.roster.warnings
            if not (for_page or request.host) and not addresses.own_addresses():
                warnings.append(message("classroom.no_network"))
            state, roster = lesson.state, room.roster
            restart = _restart_command(request, lesson.folder)
            shown = "" if from_start_page else restart
            scan = _scanner(lesson.folder, pages) if pages else None
            yield OpenClass(
                app=classroom_app(
                    room, listener, sync_patch=request.sync_patch, restart=shown, scan=scan
                ),
                listener=listener,
                join_url=f"{addresses.origins(listener)[0]}/{state.code}",
                projector_url=f"{addresses.own_origin(listener)}/teacher?secret={state.secret}",
                folder=lesson.folder,
                restart=restart,
                for_page=for_page,
                already_joined=None if is_new else len(roster.pupils),
                warnings=tuple(warnings),
                saved_trials=room.files.saved_trials,
                file_warnings=room.files.warnings,
            )


def _lesson(request: ClassRequest) -> tuple[Lesson, list[Text]]:
    choice = request.study
    if not request.targets:
        return _lesson_without_tasks(request), []
    (first, *planned), warnings = _studies(request)
    length = {key: n for key, n in choice.overrides().items() if key in ("trials", "practice")}
    lesson = open_lesson(
        first, choice.seed, request.out, new=request.new, planned=planned, length=length
    )
    lesson.state.page_tasks = 0
    return lesson, warnings


def _lesson_without_tasks(request: ClassRequest) -> Lesson:
    out = request.out
    if out and not request.new and has_class(out):
        return last_lesson(out)
    lesson = homework_lesson(out) if out and not request.new else None
    if request.page:
        lesson = lesson or page_lesson(request.page[0], out, new=request.new)
        lesson.state.page_tasks = len(lesson.studies)
    if not lesson:
        raise failure("classroom.no_class", folder=out)
    return lesson


def _scanner(folder: Path, pages: Sequence[Path]) -> Scanner:
    recent: dict[str, tuple[float, ScannedResult]] = {}

    def scanner(picture: bytes) -> list[ScannedResult]:
        # Imported late, since most classes need neither the readers nor the camera.
        from strooplab.app.lesson.scanning import scan

        return scan(picture, folder, pages, recent)

    return scanner


def _restart_command(request: ClassRequest, folder: Path) -> str:
    host = ("--host", request.host) if request.host else ()
    pages = [word for place in request.page for word in ("--page", place)]
    return command_line(
        "classroom",
        "--out",
        folder,
        *pages,
        *host,
        *(["--sync-patch"] if request.sync_patch else []),
    )


def _studies(request: ClassRequest) -> tuple[list[Study], list[Text]]:
    """What the class is to take, in order, and what the teacher should be warned of."""
    studies = load_tasks(request.targets, request.study, short=True)
    fitted = list(map(for_browsers, [programme.in_groups(studies)] if request.groups else studies))
    warnings = dict.fromkeys(text for _, texts in fitted for text in texts)
    return [study for study, _ in fitted], list(warnings)


def _ports(asked: int | None, last: int) -> list[int]:
    """The ports to try. Open pages find a restarted server only on the port that they know."""
    if asked:
        return [asked]
    return [*([last] if last else []), *(_USUAL_PORTS if asked is None else [0])]

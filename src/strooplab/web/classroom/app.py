"""The class's web application."""

import socket
from collections.abc import Awaitable, Callable

from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route
from starlette.types import ASGIApp

from strooplab.errors import StrooplabError
from strooplab.experiments.design.display_contexts import base_context
from strooplab.web.classroom.pupil_routes import PupilRoutes
from strooplab.web.classroom.pupil_run import Withdrawn
from strooplab.web.classroom.room import PAGES, Room
from strooplab.web.classroom.roster import NoRoom
from strooplab.web.classroom.scanning import Scanner
from strooplab.web.classroom.teacher_routes import TeacherRoutes
from strooplab.web.common.bundling import bundled
from strooplab.web.common.files import STATIC, files_first, folder_routes, shared_routes, text_route
from strooplab.web.common.finished_trials import Refused
from strooplab.web.common.guards import guarded


def classroom_app(
    room: Room,
    listener: socket.socket,
    *,
    sync_patch: bool = False,
    restart: str = "",
    scan: Scanner | None = None,
) -> ASGIApp:
    """`restart` is the command that goes on with this class once the server has stopped.

    Without one, the projector sends the teacher to the start page. With `scan`, it has a camera.
    """
    routes = [
        *TeacherRoutes(room, listener, restart, scan).routes(),
        *PupilRoutes(room, sync_patch=sync_patch).routes(),
    ]
    font = base_context(room.lesson.study.protocol).font
    files = [*folder_routes("/pages", PAGES), *shared_routes(font), *_pupils_files()]
    # The cause names the teacher's folders, so pupils do not get it. Their pages try again.
    unsaved = _refusal(507, "The teacher's computer cannot save just now.")
    handlers = {
        Refused: _refusal(422),
        NoRoom: _refusal(423, "The class is full, or closed to new pupils."),
        Withdrawn: _refusal(410, "This run has been deleted."),
        StrooplabError: unsaved,
        OSError: unsaved,
    }
    return guarded(files_first(files, Starlette(routes=routes, exception_handlers=handlers)))


def _pupils_files() -> list[Route]:
    """The pupil's page in as few files as can be, since a whole class loads them at once."""
    styles = (STATIC / "base.css", STATIC / "stage.css", PAGES / "pupil.css")
    # The painter stays a module of its own, so that tests and benchmarks can watch what it shows.
    script = bundled(PAGES / "pupil.js", apart=("painter", "scene"))
    return [
        text_route("/pages/pupil-whole.css", "".join(path.read_text("utf-8") for path in styles)),
        text_route("/pages/pupil-whole.js", script),
    ]


def _refusal(status: int, text: str = "") -> Callable[[Request, Exception], Awaitable[Response]]:
    async def refuse(request: Request, error: Exception) -> Response:
        return PlainTextResponse(text or str(error), status)

    return refuse

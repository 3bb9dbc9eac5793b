"""The start page's routes. Every address begins with the secret."""

import threading
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import get_type_hints

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import (
    FileResponse,
    HTMLResponse,
    JSONResponse,
    PlainTextResponse,
    Response,
)
from starlette.routing import Mount, Route
from starlette.types import ASGIApp

from strooplab.app.lesson.guide import guide_page
from strooplab.errors import StrooplabError, failure
from strooplab.home.access import admitting
from strooplab.home.actions import Home, PageAction
from strooplab.home.messages import Json, as_fault, for_page, page_edge, plain_reply
from strooplab.home.panels.every_panel import PANELS
from strooplab.store.diary.folder import daily_folder
from strooplab.store.json_files import json_bytes
from strooplab.text.messages import message
from strooplab.web.common.files import folder_routes
from strooplab.web.common.guards import RefusedUpload, guarded, read_upload

MOST_FORM_BYTES = 100_000
_PAGE = Path(__file__).with_name("page")
# A report has its styles and pictures inside it, and must not be able to act as the page.
_OF_REPORTS = {
    "Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'; img-src data:; "
    "frame-ancestors 'none'"
}
Endpoint = Callable[[Request], Awaitable[Response]]


def home_app(home: Home, secret: str, port: int) -> ASGIApp:
    one_at_a_time = threading.Lock()  # so that, say, a session cannot start during a withdrawal

    async def jobs(request: Request) -> Response:
        return _reply(home, request, home.jobs.views())

    async def receive_file(request: Request) -> Response:
        drop, name = home.drops.get(request.path_params["key"]), request.query_params.get("name")
        size = int(request.headers.get("content-length", 0))
        try:
            await drop.receive(name or "", request.stream(), size)
        except (TimeoutError, ClientDisconnect):
            raise failure("home.cut_short") from None
        return _reply(home, request, {})

    def report(request: Request) -> Response:
        name, saving = request.path_params["name"], "save" in request.query_params
        return _file(home.folder.reports, name, saving=saving)

    def explain(request: Request, error: Exception) -> Response:
        return _reply(home, request, {"fault": as_fault(error)}, 422)

    def not_found(request: Request, error: Exception) -> Response:
        return PlainTextResponse(plain_reply(request, message("home.file_gone")), 404)

    def refused(request: Request, error: Exception) -> Response:
        assert isinstance(error, RefusedUpload)
        return PlainTextResponse(plain_reply(request, error.said), error.status_code, error.headers)

    routes = [
        Route("/", lambda _: FileResponse(_PAGE / "index.html", media_type="text/html")),
        Route("/icon.svg", lambda _: FileResponse(_PAGE / "icon.svg", media_type="image/svg+xml")),
        *folder_routes("", _PAGE),
        *folder_routes("/panels", _PAGE / "panels"),
        Route("/jobs", jobs),
        Route("/drops/{key}", receive_file, methods=["PUT"]),
        Route("/reports/{name:path}", report),
        Route("/guide", _guide),
        Route("/history", lambda _: _file(daily_folder(), "trend.html")),
        *(
            Route(f"/{panel}/{name}", _endpoint(home, action, one_at_a_time), methods=["POST"])
            for panel, actions in PANELS.items()
            for name, action in actions.items()
        ),
    ]
    faults = (StrooplabError, OSError, RecursionError)
    app = Starlette(
        routes=[Mount(f"/{secret}", routes=routes)],
        exception_handlers={
            404: not_found,
            RefusedUpload: refused,
            **dict.fromkeys(faults, explain),
        },
    )
    return guarded(admitting(app, secret, port))


def _endpoint(home: Home, action: PageAction, lock: threading.Lock) -> Endpoint:
    model = get_type_hints(action)["form"]

    def act(form: object) -> Json:
        with lock:
            return action(home, form)

    async def endpoint(request: Request) -> Response:
        form = await read_upload(request, model, MOST_FORM_BYTES)
        return _reply(home, request, await run_in_threadpool(act, form))

    return endpoint


def _reply(home: Home, request: Request, content: Json, status: int = 200) -> Response:
    """A job keeps its messages as data, so they follow when the page's language is changed."""
    edge = page_edge(request.query_params.get("language", "en"), home.path_name)
    return Response(json_bytes(for_page(content, edge)), status, media_type=JSONResponse.media_type)


def _guide(request: Request) -> Response:
    code = page_edge(request.query_params.get("language", "en")).language
    return HTMLResponse(guide_page(code), headers=_OF_REPORTS)


def _file(folder: Path, name: str, *, saving: bool = False) -> Response:
    # Checked before the disk is asked, as Windows would follow a name such as //host/share.
    safe = all(part and part[0] != "." and not set(part) & set("\\:\0") for part in name.split("/"))
    path = folder / name
    if not (safe and path.is_file() and path.resolve().is_relative_to(folder.resolve())):
        raise HTTPException(404)
    if path.suffix == ".html" and not saving:
        return FileResponse(path, headers=_OF_REPORTS, media_type="text/html")
    return FileResponse(path, filename=path.name)

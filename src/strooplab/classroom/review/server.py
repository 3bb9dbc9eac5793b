"""Serves the review page to this computer alone. Every address begins with a secret."""

import json
import secrets
import socket
from collections.abc import Callable, Sequence
from pathlib import Path

import uvicorn
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import FileResponse, JSONResponse, PlainTextResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from strooplab.classroom.review.trials import Recorded
from strooplab.data.corrections import Correction, read_corrections, store_correction
from strooplab.data.spoken import LEAD_MS, OTHER
from strooplab.errors import StrooplabError

_PAGE = Path(__file__).with_name("page")
_MOST_BYTES = 2_000
_FRESH = {"Cache-Control": "no-store"}


class _Review:
    def __init__(self, trials: Sequence[Recorded]) -> None:
        self._trials = trials

    async def listing(self, request: Request) -> Response:
        stored = {path: read_corrections(path) for path in {t.session_file for t in self._trials}}
        trials = [t.listing(stored[t.session_file].get(t.row["audio"])) for t in self._trials]
        return JSONResponse({"lead_ms": LEAD_MS, "trials": trials}, headers=_FRESH)

    async def audio(self, request: Request) -> Response:
        trial = self._trial(request)
        if path := trial.audio_path():
            return FileResponse(path, media_type="audio/wav", headers=_FRESH)
        raise HTTPException(404, f"The recording {trial.row['audio']} is missing.")

    # Not in a thread, so that two corrections never write the file at once.
    async def correct(self, request: Request) -> Response:
        trial, correction = self._trial(request), None
        if request.method == "PUT":
            correction = await _correction(request, trial)
        store_correction(trial.session_file, trial.row["audio"], correction)
        return Response(status_code=204)

    def _trial(self, request: Request) -> Recorded:
        if request.path_params["index"] >= len(self._trials):
            raise HTTPException(404, "There is no such trial.")
        trial: Recorded = self._trials[request.path_params["index"]]
        return trial


async def _correction(request: Request, trial: Recorded) -> Correction:
    body = b""
    async for chunk in request.stream():
        body += chunk
        if len(body) > _MOST_BYTES:
            raise HTTPException(413, "That is too long for a correction.")
    try:
        given = json.loads(body)
        correction = Correction(trial.row["audio"], given["heard"], given["onset_ms"])
    except (ValueError, KeyError, TypeError, RecursionError) as error:
        raise HTTPException(400, f"That is no correction: {error}.") from None
    if correction.heard not in (*trial.answers, OTHER, ""):
        raise HTTPException(400, "That answer was not on offer.")
    return correction


def _explain(request: Request, error: Exception) -> Response:
    return PlainTextResponse(str(error), 500)


def review_app(trials: Sequence[Recorded], secret: str) -> Starlette:
    review = _Review(trials)
    routes = [
        Route("/trials", review.listing),
        Route("/trials/{index:int}/audio", review.audio),
        Route("/trials/{index:int}/correction", review.correct, methods=["PUT", "DELETE"]),
        Mount("/", StaticFiles(directory=_PAGE, html=True)),
    ]
    return Starlette(
        routes=[Mount(f"/{secret}", routes=routes)],
        exception_handlers={StrooplabError: _explain, OSError: _explain},
    )


def serve(trials: Sequence[Recorded], port: int, ready: Callable[[str], None]) -> None:
    """Until Ctrl+C. `ready` is given the address. Port 0 takes any free one."""
    secret = secrets.token_urlsafe(16)
    try:
        listener = socket.create_server(("127.0.0.1", port))
    except OSError:
        raise StrooplabError(f"port {port} is not free. Leave out --port to take any.") from None
    with listener:
        app = review_app(trials, secret)
        config = uvicorn.Config(app, log_level="error", lifespan="off", timeout_graceful_shutdown=2)
        ready(f"http://127.0.0.1:{listener.getsockname()[1]}/{secret}/")
        uvicorn.Server(config).run([listener])

"""The review page's routes. Every address begins with a secret."""

import math
from collections.abc import Sequence
from pathlib import Path

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import FileResponse, JSONResponse, PlainTextResponse, Response
from starlette.routing import Mount, Route
from starlette.types import ASGIApp

from strooplab.errors import StrooplabError
from strooplab.store.corrections import Correction, store_correction
from strooplab.store.spoken import LEAD_MS, OTHER
from strooplab.web.common.files import folder_routes
from strooplab.web.common.guards import Upload, guarded, read_upload
from strooplab.web.review.trials import Recorded, stored_corrections

_PAGE = Path(__file__).with_name("page")
_MOST_BYTES = 2_000


class _Choice(Upload):
    heard: str
    onset_ms: float | None


class _Review:
    def __init__(self, trials: Sequence[Recorded]) -> None:
        self._trials = trials

    async def listing(self, request: Request) -> Response:
        trials = list(map(Recorded.listing, self._trials, stored_corrections(self._trials)))
        return JSONResponse({"lead_ms": LEAD_MS, "trials": trials})

    async def audio(self, request: Request) -> Response:
        trial = self._trial(request)
        if path := trial.audio_path():
            return FileResponse(path, media_type="audio/wav")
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
    given = await read_upload(request, _Choice, _MOST_BYTES)
    if given.heard not in (*trial.answers, OTHER, ""):
        raise HTTPException(400, "That answer was not on offer.")
    if given.onset_ms and given.onset_ms >= (trial.ends_ms() or math.inf):
        raise HTTPException(400, "That onset lies past the end of the recording.")
    try:
        return Correction(trial.row["audio"], given.heard, given.onset_ms)
    except ValueError as error:
        raise HTTPException(400, f"That correction is not valid: {error}.") from None


def _explain(request: Request, error: Exception) -> Response:
    return PlainTextResponse(str(error), 500)


def review_app(trials: Sequence[Recorded], secret: str) -> ASGIApp:
    review = _Review(trials)
    routes = [
        Route("/", lambda request: FileResponse(_PAGE / "index.html", media_type="text/html")),
        Route("/trials", review.listing),
        Route("/trials/{index:int}/audio", review.audio),
        Route("/trials/{index:int}/correction", review.correct, methods=["PUT", "DELETE"]),
        *folder_routes("", _PAGE),
    ]
    app = Starlette(
        routes=[Mount(f"/{secret}", routes=routes)],
        exception_handlers={StrooplabError: _explain, OSError: _explain},
    )
    return guarded(app)

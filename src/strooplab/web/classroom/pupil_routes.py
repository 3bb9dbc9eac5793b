"""What a pupil's page can ask for. The token says whose session that is, and `task` which."""

import json
import re
from typing import Any

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, Response
from starlette.routing import Route

from strooplab.errors import StrooplabError, cause_of
from strooplab.experiments.session.intake import consent_pages
from strooplab.stimuli.display_context import DisplayContext
from strooplab.stimuli.scene import Scene
from strooplab.web.classroom import questions, trial_batches
from strooplab.web.classroom.closing import ClassNews, closing_pages
from strooplab.web.classroom.pupil_run import PupilRun, Withdrawn
from strooplab.web.classroom.room import Room
from strooplab.web.classroom.roster import NoRoom, Pupil
from strooplab.web.classroom.uploads import (
    MOST_BYTES,
    Joining,
    OpeningChoices,
    StepAnswers,
    StoppedClock,
    UploadedTrials,
)
from strooplab.web.common.batch_scenes import ScreenKind, browser_context
from strooplab.web.common.guards import Rate, matches, read_upload
from strooplab.web.common.scenes import SceneBook, scene_json
from strooplab.web.common.step_scenes import step_json

_AHEAD = 3 * trial_batches.MOST_TRIALS  # how far past its uploads a page may load
_HEAVY = 10  # what a request that lays out screens counts toward the rate


class PupilRoutes:
    def __init__(self, room: Room, *, sync_patch: bool) -> None:
        self._room, self._protocol = room, room.lesson.study.protocol
        self._page = room.page("pupil.html", sync_patch=sync_patch)
        self._no_class = room.page("notice.html", text="classroom.wrong_code")
        back = f"/{room.lesson.state.code}"
        self._elsewhere = room.page("notice.html", text="classroom.elsewhere", back=back)
        self._strangers = Rate(200, 2000)  # all who have not joined yet, together
        self._consent: dict[ScreenKind, list[dict[str, Any]]] = {}

    def routes(self) -> list[Route]:
        return [
            Route("/", self.page),
            Route("/{code}", self.page),
            Route("/{code}/elsewhere", self.page),
            Route("/{code}/me", self.me),
            Route("/{code}/join", self.join, methods=["POST"]),
            Route("/{code}/next", self.next_task, methods=["POST"]),
            Route("/{code}/questions", self.questions, methods=["POST"]),
            Route("/{code}/step", self.step),
            Route("/{code}/answers", self.answers, methods=["POST"]),
            Route("/{code}/leg", self.batch),
            Route("/{code}/trials", self.trials, methods=["POST"]),
            Route("/{code}/clock", self.clock, methods=["POST"]),
            Route("/{code}/correction", self.correction),
            Route("/{code}/result", self.result),
        ]

    async def page(self, request: Request) -> Response:
        if not self._has_code(request):
            return HTMLResponse(self._no_class, 404)
        return HTMLResponse(self._elsewhere if "elsewhere" in request.url.path else self._page)

    async def me(self, request: Request) -> Response:
        """The token's pupil or, for a stranger, what they must agree to before they join."""
        if pupil := self._room.roster.find(self._token(request)):
            return self._about(_admitted(pupil.latest))
        self._strangers.check()
        shape = _shape(request)
        if shape not in self._consent:
            pages = consent_pages(browser_context(self._protocol, shape), self._protocol)
            self._consent[shape] = list(map(scene_json, pages))
        return JSONResponse({"consent": self._consent[shape]})

    async def join(self, request: Request) -> Response:
        token, roster = self._token(request), self._room.roster
        self._strangers.check()
        joining = await read_upload(request, Joining, MOST_BYTES)
        if self._protocol.consent and not joining.consented:
            raise HTTPException(400, "This study needs consent.")
        pupil = roster.find(token)
        if pupil is None and not roster.has_room:
            raise NoRoom
        return (
            self._about(_admitted(pupil.latest, 0)) if pupil else await self._begin(token, joining)
        )

    async def next_task(self, request: Request) -> Response:
        """Begins the class's current task, if the pupil has finished an earlier one."""
        token = self._token(request)
        _admitted(self._pupil(request).latest, _HEAVY)
        return await self._begin(token, await read_upload(request, Joining, MOST_BYTES))

    async def _begin(self, token: str, joining: Joining) -> Response:
        with self._room.arrival():
            pupil = await self._room.write(lambda: self._room.roster.join(token, joining))
        return self._about(pupil.latest)

    async def questions(self, request: Request) -> Response:
        run = self._run(request)
        choices = (await read_upload(request, OpeningChoices, MOST_BYTES)).choices
        run.rate.check(len(choices) / 20)
        step = await self._room.make(
            lambda: questions.next_step(run.recording.plan, _context(request, run), choices)
        )
        if isinstance(step, Scene):
            return JSONResponse({"scene": scene_json(step)})
        async with run.lock:
            if questions.are_due(run.recording):
                await self._room.write(lambda: run.note(step))
        return JSONResponse({"scene": None})

    async def step(self, request: Request) -> Response:
        """A screen or a questionnaire, with the names of the answers that are stored already."""
        run, book = self._run(request, _HEAVY), SceneBook()
        step = run.step(request.query_params.get("step", ""))
        made = await self._room.make(lambda: step_json(_context(request, run), step, book))
        given = dict.fromkeys(run.recording.file.record.answers or (), True)
        return JSONResponse({**made, "book": book.json(), "given": given})

    async def answers(self, request: Request) -> Response:
        run = self._run(request)
        upload = await read_upload(request, StepAnswers, MOST_BYTES)
        async with run.lock:
            await self._room.write(lambda: run.answer(upload))
        return JSONResponse({})

    async def batch(self, request: Request) -> Response:
        run = self._run(request, _HEAVY)
        start, shape = _index(request, run), _shape(request)
        fresh, first = request.query_params.get("fresh") == "1", run is self._pupil(request).runs[0]

        def made() -> str:
            batch = trial_batches.batch(run, start, shape, fresh=fresh, first=first)
            return json.dumps(batch, separators=(",", ":"))

        if fresh or start <= run.stored:
            with self._room.arrival():
                text = await self._room.make(made)
        else:
            text = await self._room.make_ahead(made)
        return Response(text, media_type="application/json")

    async def trials(self, request: Request) -> Response:
        run = self._run(request)
        upload = await read_upload(request, UploadedTrials, MOST_BYTES)
        async with run.lock:
            try:
                await self._room.write(lambda: run.add(upload.trials))
            except (StrooplabError, OSError) as error:
                self._room.problem = cause_of(error)
                raise
        self._room.problem = ""
        return JSONResponse({"stored": run.stored})

    async def clock(self, request: Request) -> Response:
        run = self._run(request)
        upload = await read_upload(request, StoppedClock, MOST_BYTES)
        async with run.lock:
            await self._room.write(lambda: run.stop_clock(upload))
        return JSONResponse({"stored": run.stored})

    async def correction(self, request: Request) -> Response:
        run, query = self._run(request, _HEAVY / 2), request.query_params
        what = (_index(request, run), query.get("answer", ""), query.get("called") == "1")
        scene = await self._room.make(
            lambda: trial_batches.correction_scene(run, *what, _shape(request))
        )
        return JSONResponse({"scene": scene_json(scene)})

    async def result(self, request: Request) -> Response:
        """The closing pages, unless they are not ready or the page has this `version` of them.

        With `next`, the last page's button begins the next task. `first` is the page to open at.
        """
        pupil, room = self._pupil(request), self._room
        latest, runs = _admitted(pupil.latest), pupil.kept
        if not latest.finished:
            raise HTTPException(409, "There is no result before the last trial.")
        result, revealed = room.results.latest, room.lesson.state.revealed
        ready = (latest.name, latest.variants) in result.finished
        waits = latest.recording.plan.study.protocol.show_result and not ready
        if revealed or waits:
            room.results.nudge()
        current = len(room.lesson.studies) - 1 if room.roster.has_next_task(pupil) else 0
        own = tuple((run.task, run.dropped) for run in runs)
        version = f"{hash((revealed and result.version, own, current, _shape(request))):x}"
        if waits or request.query_params.get("version") == version:
            return JSONResponse({"pages": None})
        latest.rate.check(_HEAVY)
        news = ClassNews(result, revealed, room.titles, room.title_of(current) if current else "")
        pages = await room.make(
            lambda: list(map(scene_json, closing_pages(_context(request, latest), runs, news)))
        )
        earlier = sum(len(result.keys_of(run.name, run.variants)) for run in runs[:-1])
        first = min(earlier, len(pages) - 1)
        return JSONResponse(
            {"pages": pages, "version": version, "next": bool(current), "first": first}
        )

    def _has_code(self, request: Request) -> bool:
        return matches(request.path_params.get("code", "").lower(), self._room.lesson.state.code)

    def _token(self, request: Request) -> str:
        if not self._has_code(request):
            raise HTTPException(404, "There is no such class.")
        found = re.fullmatch("Bearer ([0-9a-f]{32})", request.headers.get("authorization", ""))
        if not found:
            raise HTTPException(401, "This needs a pupil's token.")
        return found[1]

    def _pupil(self, request: Request) -> Pupil:
        pupil = self._room.roster.find(self._token(request))
        if pupil is None:
            raise HTTPException(401, "Nobody has joined with this token.")
        return pupil

    def _run(self, request: Request, cost: float = 1) -> PupilRun:
        """A page names its task, so that an upload that comes late cannot go to the next."""
        pupil = self._pupil(request)
        task = request.query_params.get("task", str(pupil.latest.task + 1))
        for run in (run for run in pupil.runs if str(run.task + 1) == task):
            return _admitted(run, cost)
        raise HTTPException(409, "The pupil has not begun that task.")

    def _about(self, run: PupilRun) -> Response:
        return JSONResponse(
            {
                "name": run.name,
                "task": run.task + 1,
                "stored": run.stored,
                **({} if run.open_try is None else {"open_try": run.open_try}),
                "elapsed_ms": run.recording.who.elapsed_s() * 1000,
                "questions": questions.are_due(run.recording),
                "room": self._room.roster.has_room,  # for the next person on this device
            }
        )


def _admitted(run: PupilRun, cost: float = 1) -> PupilRun:
    run.rate.check(cost)
    if run.withdrawn:
        raise Withdrawn
    return run


def _context(request: Request, run: PupilRun) -> DisplayContext:
    return browser_context(run.recording.plan.study.protocol, _shape(request))


def _shape(request: Request) -> ScreenKind:
    portrait, touch, sideways = (
        request.query_params.get(name) == "1" for name in ("portrait", "touch", "sideways")
    )
    return ScreenKind(portrait, touch, sideways and not portrait)


def _index(request: Request, run: PupilRun) -> int:
    text = request.query_params.get("index", "")
    if not re.fullmatch("[0-9]{1,7}", text) or int(text) > run.stored + _AHEAD:
        raise HTTPException(400, "'index' must be a trial at or near the pupil's next.")
    return int(text)

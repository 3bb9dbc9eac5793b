"""The projector page and the data. All of it needs the teacher's secret."""

import socket
import time
from collections import defaultdict
from contextlib import suppress
from functools import lru_cache, partial

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, Response
from starlette.routing import Route

from strooplab.errors import StrooplabError, cause_of
from strooplab.stimuli.task_titles import is_letter
from strooplab.web.classroom import next_task
from strooplab.web.classroom.homework import HomeworkRun
from strooplab.web.classroom.pupil_run import PupilRun, Withdrawn
from strooplab.web.classroom.reveal.explanation import explained
from strooplab.web.classroom.room import Room
from strooplab.web.classroom.roster import Roster
from strooplab.web.classroom.scanning import Scanner, scanned
from strooplab.web.common import addresses
from strooplab.web.common.guards import Upload, matches, read_upload
from strooplab.web.common.scenes import Json

_MOST_BYTES = 1000
_ADDRESSES_LAST_S = 5  # the teacher may join a network only after the start
_RESULT_WITHIN_S = 1  # a reply to a click waits this long for the result that follows from it
_DOUBT_FROM_TRIALS, _DOUBT_BELOW = 10, 0.7  # the accuracy at which the analysis flags someone
_qr_image = lru_cache(maxsize=16)(addresses.qr_image)


class _Switches(Upload):
    revealed: bool | None = None
    closed: bool | None = None


class _Dropping(Upload):
    name: str
    dropped: bool
    task: int | None = None  # from 1; by default every run of the pupil's


class _NextTask(Upload):
    choice: str  # one of those on offer
    task: int | None = None  # the number that it is to get, so that asking twice begins only one


class TeacherRoutes:
    def __init__(
        self, room: Room, listener: socket.socket, restart: str, scan: Scanner | None
    ) -> None:
        self._room, self._listener, self._state = room, listener, room.lesson.state
        self._scan = scan
        self._page = room.page("projector.html", restart=restart, has_camera=bool(scan))
        self._no_entry = room.page("notice.html", text="projector.wrong_secret")
        # A browser shares cookies between ports, and two classes may be served at once.
        self._cookie = f"teacher-{room.lesson.home.name}"
        self._joins: list[str] = []
        self._joins_until = 0.0

    def routes(self) -> list[Route]:
        return [
            Route("/teacher", self.page),
            Route("/teacher/state", self.state),
            Route("/teacher/qr", self.qr),
            Route("/teacher/switch", self.switch, methods=["PUT"]),
            Route("/teacher/drop", self.drop, methods=["PUT"]),
            Route("/teacher/choices", self.choices),
            Route("/teacher/next", self.next_task, methods=["PUT"]),
            Route("/teacher/worksheet", self.worksheet),
            Route("/teacher/compare", self.compare),
            Route("/teacher/scan", self.scan, methods=["PUT"]),
            Route("/teacher/download", self.download),
        ]

    async def page(self, request: Request) -> Response:
        if not self._has_secret(request):
            return HTMLResponse(self._no_entry, 403)
        # The page takes the secret out of the address bar, which the whole class can see.
        response = HTMLResponse(self._page)
        response.set_cookie(self._cookie, self._state.secret, httponly=True, samesite="strict")
        return response

    async def state(self, request: Request) -> Response:
        self._check(request)
        room, pupils = self._room, self._room.roster.pupils
        if time.monotonic() > self._joins_until:
            self._joins_until = time.monotonic() + _ADDRESSES_LAST_S
            origins = await room.write(lambda: addresses.origins(self._listener))
            self._joins = [f"{origin}/{self._state.code}" for origin in origins]
        reveal: Json = {"results": None, "behind": False}
        if self._state.revealed:
            reveal["behind"] = room.results.refresh()
            reveal |= explained(room.language, room.titles, room.results.latest)
        tasks = list(map(room.title_of, range(len(room.lesson.studies))))
        counted = [pupil for pupil in pupils if not all(run.dropped for run in pupil.kept)]
        runs = (pupil.latest for pupil in counted if pupil.latest.task == len(tasks) - 1)
        done = {run.name for run in runs if run.finished and not run.dropped}
        homework = room.roster.homework
        at_home = [each.run for each in homework.runs if not each.run.dropped]
        done |= {r.name for r in at_home if r.finished and len(tasks) - 1 in homework.tasks_of(r)}
        joined = len({pupil.name for pupil in counted} | {run.name for run in at_home})
        return JSONResponse(
            {
                "joins": self._joins,
                "tasks": tasks,
                "count": room.language.say("projector.joined", joined=joined, finished=len(done)),
                "pupils": _listed(room.roster),
                "closed": self._state.closed,
                "collecting": bool(self._scan) and room.lesson.is_on_page,
                **reveal,
                "problem": room.worded(room.problem or room.results.problem or room.files.news()),
            }
        )

    async def qr(self, request: Request) -> Response:
        self._check(request)
        url = request.query_params.get("url", "")
        if url not in self._joins:
            raise HTTPException(404, "That is no address of this class.")
        return JSONResponse({"image": _qr_image(url)})

    async def switch(self, request: Request) -> Response:
        self._check(request)
        switches = await read_upload(request, _Switches, _MOST_BYTES)
        for name, value in switches.model_dump(exclude_none=True).items():
            setattr(self._state, name, value)
        await self._room.make(self._room.lesson.save)
        return await self.state(request)

    async def drop(self, request: Request) -> Response:
        self._check(request)
        wish, room = await read_upload(request, _Dropping, _MOST_BYTES), self._room
        runs = [run for run in room.roster.runs if run.name == wish.name]
        runs = [run for run in runs if wish.task in (None, run.task + 1)]
        homework = room.roster.homework
        at_home = [each.run for each in homework.runs if each.run.name == wish.name]
        at_home = [
            run for run in at_home if not wish.task or wish.task - 1 in homework.tasks_of(run)
        ]
        if not runs and not at_home:
            raise HTTPException(404, "There is no such pupil.")
        if at_home:
            with room.results.held():
                await room.write(partial(homework.set_dropped, at_home, wish.dropped))
        for run in runs:
            async with run.lock:
                if run.dropped != wish.dropped:
                    # The reply no longer lists a run that was withdrawn meanwhile.
                    with room.results.held(), suppress(Withdrawn):
                        await room.write(partial(run.set_dropped, wish.dropped))
        if self._state.revealed:
            await room.results.catch_up(_RESULT_WITHIN_S)
        return await self.state(request)

    async def choices(self, request: Request) -> Response:
        """What the next task could be."""
        self._check(request)
        room = self._room
        busy = sum(not run.finished and not run.dropped for run in room.roster.runs)
        offered = await room.make(lambda: next_task.choices(room.lesson, room.language))
        note = room.language.say("lesson.busy", pupils=busy) if busy else ""
        if not offered:
            note = room.language.say("lesson.full")
        return JSONResponse(
            {"task": len(room.lesson.studies) + 1, "choices": offered, "note": note}
        )

    async def next_task(self, request: Request) -> Response:
        self._check(request)
        wish, room = await read_upload(request, _NextTask, _MOST_BYTES), self._room

        def begin() -> None:
            if wish.task in (None, len(room.lesson.studies) + 1):
                next_task.begin(room.lesson, room.language, wish.choice)

        try:
            await room.make(begin)
        except StrooplabError as error:
            raise HTTPException(409, self._room.worded(cause_of(error))) from None
        return await self.state(request)

    async def worksheet(self, request: Request) -> Response:
        """The pupils' worksheet. It asks for consent, so it is needed before there is a pack."""
        self._check(request)
        policy = {"Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'"}
        page = await self._room.results.worksheet(self._room.language.code)
        return HTMLResponse(page, headers=policy)

    async def scan(self, request: Request) -> Response:
        self._check(request)
        if self._scan is None:
            raise HTTPException(404, "This class has no published page.")
        return await scanned(request, self._room, self._scan)

    async def compare(self, request: Request) -> Response:
        """The class beside earlier classes and published values."""
        self._check(request)
        try:
            figures = await self._room.results.comparisons(self._room.language.code)
        except StrooplabError as error:
            raise HTTPException(409, self._room.worded(cause_of(error))) from None
        return JSONResponse({"figures": figures})

    async def download(self, request: Request) -> Response:
        self._check(request)
        await self._room.write(self._room.files.check)
        try:
            content = await self._room.results.archive()
        except StrooplabError as error:
            raise HTTPException(409, self._room.worded(cause_of(error))) from None
        name = f"class-{self._room.lesson.home.name[:13]}.zip"
        headers = {"Content-Disposition": f'attachment; filename="{name}"'}
        return Response(content, 200, headers, "application/zip")

    def _has_secret(self, request: Request) -> bool:
        given = request.query_params.get("secret") or request.cookies.get(self._cookie, "")
        return matches(given, self._state.secret)

    def _check(self, request: Request) -> None:
        if not self._has_secret(request):
            raise HTTPException(403, "This needs the teacher's secret.")


def _listed(roster: Roster) -> list[Json]:
    """Each person once, with a run of each task. Beside those, they have the keys of their last."""
    runs: dict[str, dict[int, Json]] = defaultdict(dict)
    faults: dict[str, list[str]] = defaultdict(list)
    for pupil in roster.pupils:
        for run in pupil.kept:
            runs[pupil.name][run.task] = _listed_run(run, roster.group_of(run))
        faults[pupil.name] += [fault for run in pupil.runs for fault in run.device_faults]
    for each in roster.homework.runs:
        own = runs[each.run.name]
        for task in roster.homework.tasks_of(each.run):
            if task not in own or (own[task]["dropped"] and not each.run.dropped):
                own[task] = _listed_homework(each, task)
        faults[each.run.name] += each.device_faults
    return [
        {
            "name": name,
            **own[max(own)],
            "device": list(dict.fromkeys(faults[name])),
            "runs": [own[task] for task in sorted(own)],
        }
        for name, own in runs.items()
    ]


def _listed_run(run: PupilRun, group: str) -> Json:
    return {
        "task": run.task + 1,
        "group": group if is_letter(group) else "",
        "trials": run.stored,
        "progress": round(run.progress, 3),
        "finished": run.finished,
        "dropped": run.dropped,
        "doubtful": _is_doubtful(run.tests, run.tests_right),
    }


def _is_doubtful(tests: int, right: int) -> bool:
    return tests >= _DOUBT_FROM_TRIALS and right < _DOUBT_BELOW * tests


def _listed_homework(homework: HomeworkRun, task: int) -> Json:
    run, group = homework.run, homework.session.record.group
    return {
        "task": task + 1,
        "group": group if is_letter(group) else "",
        "trials": homework.trials,
        "progress": float(run.finished),
        "finished": run.finished,
        "dropped": run.dropped,
        "doubtful": _is_doubtful(run.tests, homework.tests_right),
    }

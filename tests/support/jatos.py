"""A stand-in for a JATOS server on loopback, written from JATOS's documentation."""

import asyncio
import json
import time
import uuid
import zipfile
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import urlencode

from starlette.applications import Starlette
from starlette.responses import FileResponse, HTMLResponse, JSONResponse, RedirectResponse, Response
from starlette.routing import Route, WebSocketRoute
from starlette.websockets import WebSocketDisconnect

from strooplab.app.options.study_choice import StudyChoice
from strooplab.app.publish import PublishRequest, publish
from strooplab.web.common.addresses import own_origin
from strooplab.web.common.serving import listen, serving

CODE = "a1B2c3D4e5F"  # of the study's General Multiple link
LOST_REQUEST, LOST_REPLY = "lost request", "lost reply"


def archived(target, folder, **settings):
    request = PublishRequest(study=StudyChoice(str(target)), out=folder / "study.jzip", **settings)
    return publish(request).index


def properties_in(archive):
    with zipfile.ZipFile(archive) as packed:
        (name,) = (name for name in packed.namelist() if name.endswith(".jas"))
        return json.loads(packed.read(name))


@dataclass
class Run:
    number: int
    query: dict
    results: list = field(default_factory=list)  # a text for each load of the page
    ended: bool = False


class Jatos:
    """`mishap(run)` says what becomes of each upload. `library` may be a folder with jatos.js."""

    def __init__(self, archive, library=None):
        self.study, self.library = properties_in(archive)["data"], library
        (self.component,) = self.study["componentList"]
        with zipfile.ZipFile(archive) as packed:
            self.page = packed.read(f"{self.study['dirName']}/{self.component['htmlFilePath']}")
        self.runs, self.batch, self.version, self.channels = {}, {}, 0, set()
        self.mishap, self.has_channel = lambda run: None, True
        self.origin, self._turn = "", asyncio.Lock()

    def link(self, **query):
        return f"{self.origin}/publix/{CODE}?{urlencode(query)}"

    def app(self):
        own = f"/publix/{{run}}/{self.component['uuid']}"
        return Starlette(
            routes=[
                Route(f"/publix/{CODE}", self._begin),
                Route("/publix/{run}/end", self._end),
                Route("/publix/{run}/heartbeat", lambda _: Response(), methods=["POST"]),
                WebSocketRoute("/publix/{run}/batch/open", self._channel),
                Route(f"{own}/start", self._start),
                Route(f"{own}/initData", self._init_data),
                Route(f"{own}/resultData", self._append, methods=["POST"]),
                Route(f"{own}/{{file:path}}", self._script),
            ]
        )

    async def _begin(self, request):
        assert "GeneralMultiple" in self.study["batchList"][0]["allowedWorkerTypes"]
        self.runs[name := str(uuid.uuid4())] = Run(len(self.runs) + 1, dict(request.query_params))
        return RedirectResponse(f"/publix/{name}/{self.component['uuid']}/start")

    async def _start(self, request):
        run = self.runs[name := request.path_params["run"]]
        if run.ended or (run.results and not self.component["reloadable"]):
            return Response("This run is over.", 403)
        run.results.append("")
        ids = {"studyResultUuid": name, "studyResultId": run.number, "workerId": run.number}
        ids |= {"studyId": 1, "workerType": "GeneralMultiple", "componentPos": 1}
        ids |= {"urlBasePath": "/", "creationTime": int(time.time() * 1000)}
        cookie = f"JATOS_IDS_{run.number}={urlencode(ids)}; Path=/"
        return HTMLResponse(self.page, headers={"Set-Cookie": cookie})

    async def _script(self, request):
        if self.library:
            return FileResponse(self.library / Path(request.path_params["file"]).name)
        return FileResponse(Path(__file__).with_name("jatos_stand_in.js"))

    async def _init_data(self, request):
        return JSONResponse(
            {
                "urlQueryParameters": self.runs[request.path_params["run"]].query,
                "studyCode": CODE,
                "studyProperties": {"studyInput": self.study["jsonData"]},
                "studySessionData": "{}",
                "batchProperties": {},
                "componentList": [self.component],
                "componentProperties": self.component,
            }
        )

    async def _append(self, request):
        run, text = self.runs[request.path_params["run"]], (await request.body()).decode("ascii")
        if (mishap := self.mishap(run)) != LOST_REQUEST and not run.ended:
            run.results[-1] += text
        return Response(status_code=403 if run.ended else 502 if mishap else 200)

    async def _end(self, request):
        self.runs[request.path_params["run"]].ended = True
        return HTMLResponse("This study is finished.")

    async def _channel(self, socket):
        if not self.has_channel:
            await socket.close()
            return
        await socket.accept()
        with suppress(WebSocketDisconnect, RuntimeError):
            async with self._turn:
                self.channels.add(socket)
                await socket.send_json({"data": self.batch, "version": self.version})
            async for asked in socket.iter_json():
                await asyncio.sleep(0.05)  # on its way, a write can be overtaken
                async with self._turn:
                    await socket.send_json(await self._answer(asked))
        self.channels.discard(socket)

    async def _answer(self, asked):
        if "heartbeat" in asked:
            return {"heartbeat": "pong"}
        if asked["versioning"] and asked["version"] != self.version:
            return {"action": "SESSION_FAIL", "id": asked["id"], "version": self.version}
        self.batch |= {patch["path"][1:]: patch["value"] for patch in asked["patches"]}
        self.version += 1
        news = {"action": "SESSION", "patches": asked["patches"], "version": self.version}
        for socket in list(self.channels):
            with suppress(WebSocketDisconnect, RuntimeError):
                await socket.send_json(news)
        return {"action": "SESSION_ACK", "id": asked["id"], "version": self.version}

    def text_of(self, **query):
        """All that is stored of the runs whose link had these parts."""
        runs = (run for run in list(self.runs.values()) if query.items() <= run.query.items())
        return "".join(text for run in runs for text in run.results)

    def export(self, path):
        """The results archive."""
        texts = [(run.number, text) for run in self.runs.values() for text in run.results]
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as packed:
            for i, (run, text) in enumerate(texts, 1):
                packed.writestr(f"study_result_{run}/comp-result_{i}/data.txt", text)
            results = [{"id": r.number, "urlQueryParameters": r.query} for r in self.runs.values()]
            packed.writestr("metadata.json", json.dumps({"data": [{"studyResults": results}]}))
        return path


@contextmanager
def jatos_with(archive, library=None):
    server, listener = Jatos(archive, library), listen("127.0.0.1", [0])
    server.origin = own_origin(listener)
    with serving(server.app(), listener):
        yield server

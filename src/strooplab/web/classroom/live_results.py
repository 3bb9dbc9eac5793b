"""Keeps the class's result current, for as long as some page asks for it."""

import asyncio
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from strooplab.errors import StrooplabError, failure
from strooplab.text.messages import Text
from strooplab.web.classroom.pupil_run import PupilRun
from strooplab.web.classroom.reveal.analysis_process import AnalysisProcess
from strooplab.web.classroom.reveal.class_result import ClassResult, Run
from strooplab.web.classroom.roster import Roster
from strooplab.web.common.scenes import Json

_REST_AFTER_FAULT_S, _NUDGE_EVERY_S = 2, 0.1
_Marks = list[tuple[Run, int] | Run]


class LiveResults:
    def __init__(self, roster: Roster, process: AnalysisProcess) -> None:
        self._roster, self._process = roster, process
        self._folder = roster.lesson.folder.absolute()
        self._task: asyncio.Task[None] | None = None
        self._marks: _Marks = []  # of the pupils, when `latest` was begun
        self._holds, self._nudged = 0, 0.0
        self.latest = ClassResult()
        self.problem: Text = ""

    def refresh(self) -> bool:
        """Whether `latest` is behind the files. If so, it catches up in the background."""
        if self._holds or (self._task and not self._task.done()):
            return True
        marks: _Marks = [(self._run(run), run.recording.file.rewrites) for run in self._roster.runs]
        marks += self._homework()
        if marks == self._marks:
            return False
        self._task = asyncio.create_task(self._analyse(self._runs(), marks))
        return True

    def nudge(self) -> None:
        """`refresh`, unless that was just done. Every finished pupil's page keeps asking."""
        if time.monotonic() > self._nudged + _NUDGE_EVERY_S:
            self._nudged = time.monotonic()
            self.refresh()

    @contextmanager
    def held(self) -> Iterator[None]:
        """No analysis begins inside this. One that missed a moving file would read all anew."""
        self._holds += 1
        try:
            yield
        finally:
            self._holds -= 1

    async def catch_up(self, seconds: float) -> None:
        """Wait until `latest` rests on what is stored now, but no longer than this."""
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                # An analysis that is under way may have begun before the change.
                for _ in range(2):
                    if self.refresh() and self._task:
                        await asyncio.shield(self._task)

    async def archive(self) -> bytes:
        kept = [_absolute(run.path) for run in self._roster.runs if run.stored and not run.dropped]
        at_home = self._roster.homework.every_run
        kept += [run.path for run in at_home if run.tests and not run.dropped]
        if not kept:
            raise failure("classroom.no_trials")
        return bytes(await self._process.call("archive", kept, self._folder))

    async def comparisons(self, language_code: str) -> list[Json]:
        found = await self._process.call("comparisons", self._runs(), self._folder, language_code)
        return list(found)

    async def worksheet(self, language_code: str) -> str:
        return str(await self._process.call("worksheet", language_code))

    def _runs(self) -> tuple[Run, ...]:
        in_class = (self._run(run) for run in self._roster.runs if run.tests)
        return (*in_class, *self._homework())

    def _run(self, run: PupilRun) -> Run:
        variants = self._roster.variants_of(run)
        return Run(run.name, variants, _absolute(run.path), run.tests, run.finished, run.dropped)

    def _homework(self) -> tuple[Run, ...]:
        return tuple(each.run for each in self._roster.homework.runs if each.run.tests)

    async def _analyse(self, runs: tuple[Run, ...], marks: _Marks) -> None:
        try:
            self.latest = await self._process.call("class_result", runs)
            self.problem, self._marks = "", marks
        except StrooplabError as error:
            # A run that is dropped meanwhile moves its file, which is no fault.
            if {run.path for run in runs} <= {run.path for run in self._runs()}:
                self.problem = error.message
        if self.problem:
            await asyncio.sleep(_REST_AFTER_FAULT_S)


def _absolute(path: Path) -> str:
    return str(path.absolute())

"""Long work, each piece in a process of its own that can be watched and cancelled."""

import multiprocessing
import threading
from collections.abc import Callable
from contextlib import suppress
from itertools import count
from typing import Any

from strooplab.errors import failure
from strooplab.home.messages import Json
from strooplab.home.worker import JobKind, Work, carry_out

# How long a job has to save and close before it is killed. Each trial is on disk in any case.
_GRACE_S = {"window": 20, "class": 40, "work": 2}
_numbers = count(1)


class Job:
    def __init__(
        self,
        kind: JobKind,
        work: Work,
        arguments: tuple[Any, ...],
        about: Json,
        tidy: Callable[[Json], None] | None,
    ) -> None:
        self.kind, self._tidy = kind, tidy
        self.state: Json = {"id": next(_numbers), "kind": kind, "status": "running", "about": about}
        # Forking would copy the server's threads and its lock.
        context = multiprocessing.get_context("spawn")
        self._pipe, theirs = context.Pipe()
        self._process = context.Process(target=carry_out, args=(theirs, kind, work, arguments))
        self._process.start()
        theirs.close()
        self._stopping = threading.Event()
        self._listener = threading.Thread(target=self._listen, daemon=True)
        self._listener.start()

    @property
    def running(self) -> bool:
        return bool(self.state["status"] == "running")

    def view(self) -> Json:
        return {**self.state, "stopping": self._stopping.is_set()}

    def cancel(self) -> None:
        if self.running and not self._stopping.is_set():
            self._stopping.set()
            with suppress(OSError):
                self._pipe.send("stop")
            timer = threading.Timer(_GRACE_S[self.kind], self._kill)
            timer.daemon = True
            timer.start()

    def wait(self) -> None:
        while self._listener.is_alive():
            self._listener.join(0.5)

    def _kill(self) -> None:
        if self.running:
            self._process.kill()

    def _listen(self) -> None:
        with suppress(EOFError, OSError):
            while "ending" not in self.state:
                self.state = {**self.state, **self._pipe.recv()}
        # Until the process has ended, it may hold files and the screen.
        self._process.join(_GRACE_S["window"])
        self._process.kill()
        ending = self.state.get("ending", "cancelled" if self._stopping.is_set() else "failed")
        last = {**self.state, "status": ending}
        if ending == "failed":
            last.setdefault("fault", {"key": "crashed"})
        try:
            if self._tidy:
                self._tidy(last)
        finally:
            self.state = last


class Jobs:
    """The latest job in each lane. A lane belongs to one panel of the page."""

    def __init__(self) -> None:
        self._lanes: dict[str, Job] = {}

    def start(
        self,
        lane: str,
        kind: JobKind,
        work: Work,
        *arguments: Any,
        about: Json | None = None,
        tidy: Callable[[Json], None] | None = None,
    ) -> Json:
        """`about` comes back to a page that is opened later. `tidy` gets the job's last state."""
        if kind == "window":
            self.require_no_window()
        if (last := self._lanes.get(lane)) and last.running and last.kind != "work":
            raise failure("home.busy")
        self.forget(lane)
        self._lanes[lane] = Job(kind, work, arguments, about or {}, tidy)
        return {}

    def require_no_window(self) -> None:
        if self.running("window"):
            raise failure("home.window_open")

    def running(self, kind: JobKind) -> list[Job]:
        return [job for job in [*self._lanes.values()] if job.running and job.kind == kind]

    def views(self) -> Json:
        return {lane: job.view() for lane, job in [*self._lanes.items()]}

    def cancel(self, lane: str) -> None:
        if job := self._lanes.get(lane):
            job.cancel()

    def forget(self, lane: str) -> None:
        """Clear the lane, unless a session or a class is under way in it."""
        if (job := self._lanes.get(lane)) and (job.kind == "work" or not job.running):
            job.cancel()
            job.wait()
            del self._lanes[lane]

    def end(self, *kinds: JobKind) -> None:
        jobs = [job for kind in kinds for job in self.running(kind)]
        for job in jobs:
            job.cancel()
        for job in jobs:
            job.wait()

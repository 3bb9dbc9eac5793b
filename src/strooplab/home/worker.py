"""A job's own process. A window needs a main thread, and a crash must not take the page along."""

import _thread
import gc
import os
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, Literal, Protocol

from strooplab.home.messages import Json, as_fault
from strooplab.text.messages import Message, Text

# A window is someone's session, so it goes on if the page's server ends. The others end with it.
JobKind = Literal["window", "class", "work"]
Work = Callable[..., Json]  # called with a JobLine and the job's arguments

_PROGRESS_EVERY_S = 0.2


class PipeEnd(Protocol):
    """One end of the pipe between a job and the server. Its class differs between systems."""

    def send(self, obj: Any) -> None: ...
    def recv(self) -> Any: ...
    def close(self) -> None: ...


class JobLine:
    """Sends a job's progress and warnings to the server. It is no error if that has ended."""

    def __init__(self, pipe: PipeEnd) -> None:
        self._pipe, self._warnings = pipe, list[Text]()

    def tell(self, **fields: object) -> None:
        """Set fields of the job's state, as the page reads it."""
        with suppress(OSError):
            self._pipe.send(fields)

    def warn(self, text: Text) -> None:
        self._warnings.append(text)
        self.tell(warnings=self._warnings)

    @contextmanager
    def progress(self, step: Message) -> Iterator[Callable[[int, int], None]]:
        due = 0.0

        def advance(done: int, total: int) -> None:
            nonlocal due
            if total > 1 and time.monotonic() > due:
                self.tell(share=done / total)
                due = time.monotonic() + _PROGRESS_EVERY_S

        self.tell(step=step, share=None)
        yield advance
        self.tell(step="", share=None)


def carry_out(pipe: PipeEnd, kind: JobKind, work: Work, arguments: tuple[Any, ...]) -> None:
    # Ctrl+C in the terminal is for the server, and closing the terminal must not end a session.
    if sys.platform != "win32":
        os.setsid()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    line = JobLine(pipe)
    try:
        try:
            threading.Thread(target=_obey, args=(pipe, kind), daemon=True).start()
            result = work(line, *arguments)
        finally:
            signal.signal(signal.SIGTERM, signal.SIG_IGN)
        line.tell(ending="done", result=result)
    except KeyboardInterrupt:
        line.tell(ending="cancelled")
    except Exception as error:
        if (fault := as_fault(error)) is None:
            fault = {"key": "crashed", "detail": f"{type(error).__name__}: {error}"}
            traceback.print_exc()
        line.tell(ending="failed", fault=fault)
    gc.freeze()  # the page waits for this process to end, which its garbage would delay


def _obey(pipe: PipeEnd, kind: JobKind) -> None:
    """Wait for the word to stop, and then do what Ctrl+C does to a command, on every system."""
    try:
        pipe.recv()
    except (EOFError, OSError):
        if kind == "window":
            return
    _thread.interrupt_main(signal.SIGTERM)

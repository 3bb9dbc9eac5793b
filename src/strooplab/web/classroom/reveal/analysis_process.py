"""Runs the functions of class_analysis.py in a process of their own.

In a thread, pandas and matplotlib would hold the interpreter's lock while pupils upload.
"""

import asyncio
import multiprocessing
import os
import signal
import threading
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from contextlib import suppress
from importlib import import_module
from typing import Any

from strooplab.errors import StrooplabError, failure

# By name, as the server does without pandas.
_ANALYSIS = "strooplab.web.classroom.reveal.class_analysis"


class AnalysisProcess:
    def __init__(self) -> None:
        self._pool = _started()

    async def call(self, function: str, *arguments: Any) -> Any:
        """The function's result. If the process has died, a new one gets a second try."""
        for _ in range(2):
            pool = self._pool
            with suppress(BrokenExecutor):
                return await asyncio.wrap_future(pool.submit(_call, function, *arguments))
            if self._pool is pool:
                self._pool = _started()
        raise failure("analysis.classroom.stopped")

    def close(self) -> None:
        self._pool.shutdown(cancel_futures=True)


def _started() -> ProcessPoolExecutor:
    # Forking would copy the server's threads and its locks on the pupils' files.
    pool = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), _prepare)
    pool.submit(int)  # A pool starts its process only for a job, and the imports take a second.
    return pool


def _prepare() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the server, which closes the pool.
    threading.Thread(target=_end_with_server, daemon=True).start()
    import_module(_ANALYSIS)


def _end_with_server() -> None:
    """A pool's process would outlive a server that was killed."""
    if server := multiprocessing.parent_process():
        server.join()
        os._exit(0)


def _call(function: str, *arguments: Any) -> Any:
    try:
        return getattr(import_module(_ANALYSIS), function)(*arguments)
    except OSError as error:
        raise StrooplabError(str(error)) from None
    except MemoryError:
        raise failure("analysis.classroom.memory") from None

"""The state that the routes share while a class is served."""

import asyncio
import gc
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from contextvars import copy_context
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from strooplab.experiments.design.display_contexts import base_context
from strooplab.stimuli.language import Language
from strooplab.text.messages import Text
from strooplab.text.wording import Edge, worded
from strooplab.web.classroom import programme
from strooplab.web.classroom.file_watch import FileWatch
from strooplab.web.classroom.lesson import Lesson
from strooplab.web.classroom.live_results import LiveResults
from strooplab.web.classroom.reveal.analysis_process import AnalysisProcess
from strooplab.web.classroom.roster import MOST_PUPILS, Roster
from strooplab.web.common.serving import MOST_CONNECTIONS, allow_open_files

PAGES = Path(__file__).with_name("pages")
_GIVE_WAY_S = 5.5  # a page waits 8 s for a reply
T = TypeVar("T")


@dataclass
class Room:
    lesson: Lesson
    roster: Roster
    results: LiveResults
    files: FileWatch
    # One thread for all that computes: each more would take the interpreter from the uploads.
    _maker: ThreadPoolExecutor
    _writers: ThreadPoolExecutor
    problem: Text = ""  # why the last upload could not be saved
    _arriving: int = 0  # requests that stand between a pupil and their first screen
    _ahead: asyncio.Lock = field(default_factory=asyncio.Lock)
    _titles: dict[int, dict[str, str]] = field(default_factory=dict)

    def worded(self, text: Text) -> str:
        """A message as the projector shows it, in the class's language."""
        return worded(text, Edge("page", self.language.code))

    @cached_property
    def language(self) -> Language:
        return base_context(self.lesson.study.protocol).language

    @property
    def titles(self) -> dict[str, str]:
        """What the class calls each variant of the tasks so far."""
        studies = list(self.lesson.studies)
        if len(studies) not in self._titles:
            self._titles[len(studies)] = programme.titles(studies, self.language)
        return self._titles[len(studies)]

    def title_of(self, task: int) -> str:
        study = self.lesson.studies[task]
        return programme.title_before_reveal(study, task + 1, self.titles, self.language)

    async def make(self, work: Callable[[], T]) -> T:
        return await _in(self._maker, work)

    @contextmanager
    def arrival(self) -> Iterator[None]:
        """Around work that a pupil is waiting for, with nothing on their screen."""
        self._arriving += 1
        try:
            yield
        finally:
            self._arriving -= 1

    async def make_ahead(self, work: Callable[[], T]) -> T:
        """Work that is not needed yet. It gives way for a while to pupils who are arriving."""
        latest = time.monotonic() + _GIVE_WAY_S
        async with self._ahead:
            while self._arriving and time.monotonic() < latest:
                await asyncio.sleep(0.05)
            return await self.make(work)

    async def write(self, work: Callable[[], T]) -> T:
        return await _in(self._writers, work)

    def page(self, name: str, **values: Any) -> str:
        """A page of pages/, in the class's language."""
        language, loader = self.language, FileSystemLoader(PAGES)
        pages = Environment(loader=loader, autoescape=True, undefined=StrictUndefined)
        return pages.get_template(name).render(language=language.code, t=language.texts, **values)


async def _in(threads: ThreadPoolExecutor, work: Callable[[], T]) -> T:
    # The context says how messages spell an option, and a thread does not inherit it.
    return await asyncio.get_running_loop().run_in_executor(threads, copy_context().run, work)


@contextmanager
def open_room(lesson: Lesson) -> Iterator[Room]:
    # A session holds two files open.
    allow_open_files(MOST_CONNECTIONS + 2 * MOST_PUPILS + 100)
    with ExitStack() as stack:
        # An upload needs the interpreter a dozen times, and by default waits 5 ms for each.
        stack.callback(sys.setswitchinterval, sys.getswitchinterval())
        sys.setswitchinterval(0.0005)
        # Laying out scenes makes many objects, and each full collection stops all pupils at once.
        stack.callback(gc.set_threshold, *gc.get_threshold())
        gc.set_threshold(20_000)
        process = stack.enter_context(closing(AnalysisProcess()))
        roster = stack.enter_context(closing(Roster(lesson)))
        files = stack.enter_context(closing(FileWatch(roster)))
        maker, writers = (stack.enter_context(ThreadPoolExecutor(count)) for count in (1, 16))
        yield Room(lesson, roster, LiveResults(roster, process), files, maker, writers)

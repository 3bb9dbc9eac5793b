"""A class's own file: its tasks, codes and state. With it, a restarted server is the same class."""

import os
import secrets
import threading
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cached_property
from pathlib import Path
from typing import Any

import psutil

from strooplab.errors import StrooplabError, failure
from strooplab.experiments.design.study import Study, restored, stored
from strooplab.store.class_files import PRIVATE, class_files
from strooplab.store.json_files import read_json, write_json
from strooplab.store.sessions import Store
from strooplab.store.writer import writable_folder
from strooplab.text.messages import Option, message
from strooplab.web.classroom.programme import named_apart
from strooplab.web.common.guards import join_code

FORMAT = 2  # format 1 has a single task, and lacks the keys after `server`
RECENT_S = 30 * 60
_SAVING = threading.Lock()  # several threads may find at once that class.json is gone


@dataclass
class State:
    """What class.json holds."""

    task: dict[str, Any]  # the first
    seed: int | None
    code: str = field(default_factory=join_code)
    secret: str = field(default_factory=lambda: secrets.token_urlsafe(18))
    port: int = 0
    revealed: bool = False
    closed: bool = False  # to new pupils
    # The serving process's id and start time; None after a clean end.
    server: list[float] | None = None
    planned: list[dict[str, Any]] = field(default_factory=list)  # to follow the first
    planned_begun: int = 0  # how many of those
    later: list[dict[str, Any]] = field(default_factory=list)  # all begun after the first
    length: dict[str, int] = field(default_factory=dict)  # of a variant that is picked on the spot
    page_tasks: int = 0  # how many of the first tasks are taken on a published page, and shown
    format: int = FORMAT


@dataclass(frozen=True)
class Lesson:
    home: Path  # FOLDER/.classroom/START, which holds class.json and a file for each pupil's run
    studies: list[Study]  # the tasks that have begun. The last is the current one
    planned: tuple[Study, ...]
    state: State

    @property
    def study(self) -> Study:
        """The first task, whose consent and look are the whole lesson's."""
        return self.studies[0]

    @property
    def is_on_page(self) -> bool:
        """Whether the current task is handed in by showing the phone. A further one is live."""
        return len(self.studies) <= self.state.page_tasks

    @property
    def still_planned(self) -> tuple[Study, ...]:
        return self.planned[self.state.planned_begun :]

    def seed_of(self, task: int) -> int | None:
        """A seed for each task, so that one which comes again has another sequence."""
        seed = self.studies[task].protocol.seed if self.state.seed is None else self.state.seed
        return None if seed is None else (seed + task) % 2**63

    def begin_task(self, study: Study, *, planned: bool) -> None:
        """No pupil gets the task before it is on disk, so that a restart knows every run's."""
        study = named_apart(study, self.studies)
        changes: dict[str, Any] = {
            "later": [*self.state.later, stored(study)],
            "planned_begun": self.state.planned_begun + planned,
            "revealed": False,
        }
        self.save(**changes)
        self.studies.append(study)

    @property
    def folder(self) -> Path:
        """Where the trial files are."""
        return self.home.parents[1]

    @cached_property
    def store(self) -> Store:
        return Store(self.folder)

    @property
    def is_new(self) -> bool:
        return not self.home.exists()

    def save(self, **changes: Any) -> None:
        """The state takes these changes only if they could be written."""
        with _SAVING:
            self.home.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            self.home.mkdir(exist_ok=True)
            write_json(self.home / "class.json", vars(self.state) | changes)
            vars(self.state).update(changes)

    def restore(self) -> None:
        """Write the class's own file again if it has been deleted."""
        if not (self.home / "class.json").exists():
            self.save()

    def begin(self, port: int) -> None:
        writable_folder(self.folder)
        self.state.port, self.state.server = port, [os.getpid(), psutil.Process().create_time()]
        self.save()

    def end(self) -> None:
        self.state.server = None
        with suppress(OSError):
            self.save()

    @contextmanager
    def served(self, port: int) -> Iterator[None]:
        """Marks the class as being served. An error leaves it unfinished, as a kill would."""
        self.begin(port)
        try:
            yield
        except BaseException:
            # This process may live on, so the start time must be one that no process has.
            self.state.server = [os.getpid(), 0]
            with suppress(OSError):
                self.save()
            raise
        self.end()


def open_lesson(
    study: Study,
    seed: int | None,
    out: Path | None,
    *,
    new: bool = False,
    planned: Sequence[Study] = (),
    length: Mapping[str, int] | None = None,
) -> Lesson:
    """The class to go on with, or a fresh one. Nothing is written yet.

    In `out` that is the newest class with these tasks. Without `out` every class gets a folder
    under data/, and only one that was interrupted in the last half hour goes on.
    """
    folders = [out] if out else sorted(Path("data").glob("class-*"))
    for lesson in () if new else _saved(folders, recent=out is None):
        if _is_planned_as(lesson, [study, *planned]) and seed in (None, lesson.state.seed):
            _check_not_served(lesson)
            state = lesson.state
            if out or not (state.revealed and state.server is None and not lesson.still_planned):
                return lesson
            break
    start = datetime.now()
    folder = out or Path("data", f"class-{start:%Y%m%d-%H%M%S}")
    state = State(
        stored(study), seed, planned=list(map(stored, planned)), length=dict(length or {})
    )
    return Lesson(folder / PRIVATE / f"{start:%Y%m%d-%H%M%S-%f}", [study], tuple(planned), state)


def last_lesson(folder: Path) -> Lesson:
    """The newest class in the folder, whatever its tasks."""
    for lesson in _saved([folder], recent=False):
        _check_not_served(lesson)
        return lesson
    raise failure("classroom.no_class", folder=folder)


def has_class(folder: Path) -> bool:
    return bool(class_files(folder))


def is_served_in(folder: Path) -> bool:
    return any(_is_served(lesson.state) for lesson in _saved([folder], recent=False))


def _check_not_served(lesson: Lesson) -> None:
    if _is_served(lesson.state):
        raise failure(
            "classroom.already_served",
            message("classroom.stop_or_new", option=Option("new")),
            folder=lesson.folder,
            port=lesson.state.port,
        )


def _saved(folders: list[Path], *, recent: bool) -> Iterator[Lesson]:
    """The newest first."""
    paths = [path for folder in folders for path in class_files(folder)]
    for path in sorted(paths, key=lambda path: path.parent.name, reverse=True):
        if recent and time.time() - _last_used(path) > RECENT_S:
            continue
        try:
            state = State(**read_json(path))
            if state.format not in (1, FORMAT):
                raise ValueError
            studies = [restored(task, str(path)) for task in (state.task, *state.later)]
            planned = tuple(restored(task, str(path)) for task in state.planned)
        except (ValueError, TypeError, KeyError, StrooplabError):
            raise failure(
                "classroom.damaged_state",
                message("classroom.start_fresh", option=Option("new")),
                file=path,
            ) from None
        yield Lesson(path.parent, studies, planned, replace(state, format=FORMAT))


def _is_planned_as(lesson: Lesson, studies: Sequence[Study]) -> bool:
    """Only protocols are compared: they hold every setting, and a release may reword a variant."""
    # A class that stores no `repeats` goes on with its own dealing, whatever the default is.
    ignored = set[str]() if "repeats" in lesson.state.task["protocol"] else {"repeats"}
    own, asked = (
        [_design(study, ignored) for study in each]
        for each in ((lesson.study, *lesson.planned), studies)
    )
    return own == asked


def _design(study: Study, ignored: set[str]) -> dict[str, Any]:
    left_out: dict[str, Any] = {**dict.fromkeys(ignored, True), "part": {"__all__": ignored}}
    return study.protocol.model_dump(mode="json", exclude=left_out)


def _last_used(class_file: Path) -> float:
    return max(path.stat().st_mtime for path in (class_file, *class_file.parents[2].glob("*.csv")))


def _is_served(state: State) -> bool:
    if state.server is None:
        return False
    try:
        process = psutil.Process(int(state.server[0]))
        # After a reboot another program may have the same id.
        same = abs(process.create_time() - state.server[1]) < 2
        return bool(same and process.status() != psutil.STATUS_ZOMBIE)
    except psutil.Error:
        return False

"""Results of a published page that were collected into the class's folder. They count as runs."""

import csv
import threading
from collections import Counter
from collections.abc import Collection, Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from strooplab.store.class_files import moved_into_place
from strooplab.store.devices import device_faults
from strooplab.store.record import DAILY, SessionId
from strooplab.store.register import Decision
from strooplab.store.standing import StoredSession, about_own_tasks
from strooplab.text.messages import Message
from strooplab.web.classroom.lesson import Lesson
from strooplab.web.classroom.reveal.class_result import Run


@dataclass(frozen=True)
class _Tally:
    """What only the rows tell."""

    variants: tuple[str, ...]
    trials: int
    tests: int
    tests_right: int
    flags: Counter[str]


@dataclass(frozen=True)
class HomeworkRun:
    run: Run
    session: StoredSession
    trials: int
    tests_right: int
    device_faults: tuple[str, ...]


class Homework:
    def __init__(self, lesson: Lesson) -> None:
        self._lesson = lesson
        self._tallies: dict[SessionId, _Tally] = {}
        self._found: list[HomeworkRun] = []
        self.changing = threading.Lock()  # held from reading the folder until `take` is done

    def take(self, sessions: Iterable[StoredSession]) -> None:
        """Pick the homework from all of the folder's sessions."""
        found: dict[SessionId, HomeworkRun] = {}
        for each in (s for s in sessions if s.record.handed_in and s.record.study != DAILY):
            with suppress(OSError, LookupError, csv.Error):  # it is tried again the next time
                key = each.recorded.id
                self._tallies[key] = self._tallies.get(key) or _tally(each.path)
                found.setdefault(key, _run(each, self._tallies[key]))
        self._found = list(found.values())

    @property
    def runs(self) -> list[HomeworkRun]:
        """The homework on tasks that the class has begun."""
        return [each for each in self._found if self.tasks_of(each.run)]

    @property
    def every_run(self) -> list[Run]:
        """With the homework that is a task of its own."""
        return [each.run for each in self._found]

    @property
    def trials(self) -> int:
        return sum(each.trials for each in self._found)

    def tasks_of(self, run: Run) -> list[int]:
        """The places in the lesson of the tasks that it has, from 0. One page may have several."""
        studies = enumerate(self._lesson.studies)
        return [i for i, study in studies if not study.titles.keys().isdisjoint(run.variants)]

    def warnings(self) -> list[Message]:
        known = {name for s in (*self._lesson.studies, *self._lesson.planned) for name in s.titles}
        return about_own_tasks(e.session for e in self._found if set(e.run.variants) - known)

    def set_dropped(self, runs: Collection[Run], dropped: bool) -> None:
        store = self._lesson.store
        with self.changing:
            for i, each in enumerate(self._found):
                if each.run in runs:
                    if each.session.standing == "set-aside" and not dropped:
                        store.decide(each.session, Decision(set_aside=False))
                    path = moved_into_place(store.folder, each.session.path.name, dropped)
                    run = replace(each.run, path=str(path.absolute()), dropped=dropped)
                    self._found[i] = replace(
                        each, run=run, session=replace(each.session, path=path)
                    )


def _tally(path: Path) -> _Tally:
    with path.open(encoding="utf-8", errors="replace", newline="") as file:
        rows = list(csv.DictReader(file, restval=""))
    tests = [row for row in rows if row["phase"] == "test"]
    return _Tally(
        variants=tuple(dict.fromkeys(row["variant"] for row in rows)),
        trials=len(rows),
        tests=len(tests),
        tests_right=sum(row["correct"] == "1" for row in tests),
        flags=Counter(flag for row in tests for flag in row["flags"].split("|")),
    )


def _run(session: StoredSession, tally: _Tally) -> HomeworkRun:
    run = Run(
        name=session.participant,
        variants=tuple(session.renamed.get(name, name) for name in tally.variants),
        path=str(session.path.absolute()),
        tests=tally.tests,
        finished=bool(session.record.finished),
        dropped=not session.counts,
    )
    faults = device_faults(tally.flags, tally.tests, session.record)
    return HomeworkRun(run, session, tally.trials, tally.tests_right, tuple(faults))

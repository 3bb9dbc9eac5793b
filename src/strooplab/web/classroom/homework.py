"""Results of a published page that were collected into the class's folder. They count as runs."""

import csv
import threading
from collections import Counter
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from strooplab.store.devices import device_faults
from strooplab.store.sidecar import HANDED_IN, read_json
from strooplab.text.english import listed
from strooplab.web.classroom.lesson import DROPPED, Lesson
from strooplab.web.classroom.pupil_run import moved_into_place
from strooplab.web.classroom.reveal.class_result import Run


@dataclass(frozen=True)
class HomeworkRun:
    run: Run
    trials: int
    tests_right: int
    device_faults: tuple[str, ...]


class Homework:
    def __init__(self, lesson: Lesson) -> None:
        self._lesson = lesson
        self._read: dict[tuple[Path, int], HomeworkRun | None] = {}  # by JSON file and its time
        self._found: list[HomeworkRun] = []
        self._looking = threading.Lock()

    def look(self, pupils_files: Collection[str]) -> None:
        """Find what has come or gone. The names of the pupils' own trial files spare some work."""
        folder, read = self._lesson.folder, {}
        with self._looking:
            for path in sorted([*folder.glob("*.csv"), *folder.glob(f"{DROPPED}/*.csv")]):
                if path.name not in pupils_files:
                    with suppress(OSError):  # it is tried again the next time
                        key = (path, path.with_suffix(".json").stat().st_mtime_ns)
                        read[key] = self._read[key] if key in self._read else _collected(path)
            self._read, self._found = read, list(filter(None, read.values()))

    @property
    def runs(self) -> list[HomeworkRun]:
        """Those of the tasks that the class has begun."""
        return [each for each in self._found if self.task_of(each.run) >= 0]

    def task_of(self, run: Run) -> int:
        """Its place in the lesson, from 0, or -1 if it has none."""
        studies = enumerate(self._lesson.studies)
        return next((i for i, study in studies if set(run.variants) <= set(study.titles)), -1)

    def warnings(self) -> list[str]:
        known = {name for s in (*self._lesson.studies, *self._lesson.planned) for name in s.titles}
        others = sorted({name for each in self._found for name in each.run.variants} - known)
        if not others:
            return []
        return [f"Collected results of {listed(others)} do not count: the class has no such task."]

    def set_dropped(self, runs: Collection[Run], dropped: bool) -> None:
        with self._looking:
            for i, each in enumerate(self._found):
                if each.run in runs:
                    path = moved_into_place(self._lesson.folder, Path(each.run.path).name, dropped)
                    run = replace(each.run, path=str(path.absolute()), dropped=dropped)
                    self._found[i] = replace(each, run=run)


def _collected(path: Path) -> HomeworkRun | None:
    """None for any other file."""
    with suppress(ValueError, LookupError, TypeError, csv.Error):
        facts = read_json(path.with_suffix(".json"))
        if facts[HANDED_IN]["diary"]:
            return None
        with path.open(encoding="utf-8", newline="") as file:
            rows = list(csv.DictReader(file, restval=""))
        tests = [row for row in rows if row["phase"] == "test"]
        flags = Counter(flag for row in tests for flag in row["flags"].split("|"))
        run = Run(
            name=rows[0]["participant"],
            variants=tuple(dict.fromkeys(row["variant"] for row in rows)),
            path=str(path.absolute()),
            tests=len(tests),
            finished=bool(facts["finished"]),
            dropped=path.parent.name == DROPPED,
        )
        right = sum(row["correct"] == "1" for row in tests)
        return HomeworkRun(run, len(rows), right, tuple(device_faults(flags, len(tests), facts)))
    return None

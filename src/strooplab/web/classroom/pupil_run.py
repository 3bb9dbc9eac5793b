"""One pupil's session of one task. What writes to disk blocks, so it belongs in a thread."""

import asyncio
import csv
import math
import threading
import time
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from strooplab.errors import failure
from strooplab.experiments.design.display_contexts import base_context, task_context
from strooplab.experiments.design.plan import Block
from strooplab.experiments.session.recording import Recording, resume
from strooplab.experiments.session.steps import due_steps, with_answers, with_step_done
from strooplab.experiments.session.timed.clock import with_try_begun, with_try_ended
from strooplab.store.class_files import TokenFile, moved_into_place, read_token_file
from strooplab.store.devices import device_faults
from strooplab.store.disk import PATIENCE_S
from strooplab.store.record import TimedTry, record_if_any
from strooplab.store.register import Decision, Register
from strooplab.store.settings.steps import Step
from strooplab.store.standing import as_found
from strooplab.web.classroom.lesson import Lesson
from strooplab.web.classroom.uploads import StepAnswers, StoppedClock
from strooplab.web.common.finished_trials import Refused, UploadedTrial, row_of
from strooplab.web.common.guards import Rate

REQUESTS_PER_S, BURST = 20, 200
# Files are deleted one after another, so what is missing is judged only after this time.
SETTLE_S = 0.3


class Withdrawn(Exception):
    """The pupil was withdrawn, or the teacher has deleted their files."""


def token_file_of(lesson: Lesson, hashed_token: str, task: int) -> Path:
    name = f"{hashed_token}-{task + 1}" if task else hashed_token
    return lesson.home / f"pupil-{name}.json"


class PupilRun:
    def __init__(
        self, lesson: Lesson, token_file: Path, recording: Recording, *, dropped: bool = False
    ) -> None:
        """`token_file` is the private file that ties the pupil's token to their trial file."""
        self.token_file, self.recording, self._moved = token_file, recording, dropped
        self.set_aside = False  # by a decision in the register, which leaves its files in place
        self.name = recording.who.participant  # unless it is corrected
        self.task = _task_of(token_file)  # its place in the lesson, from 0
        self.variants = tuple(dict.fromkeys(task.variant.name for task in recording.plan.tasks))
        self.withdrawn = self._for_good = self._settled = False
        recording.file.on_deletion = self._judge_deletion
        self.lock = asyncio.Lock()  # a pupil's requests wait here, and so take one thread at most
        self._lesson = lesson
        self._writing = threading.RLock()  # held by the thread that works on the pupil's files
        self.rate = Rate(REQUESTS_PER_S, BURST)
        self._context = base_context(recording.plan.study.protocol)
        self.tests = self.tests_right = 0
        self._began_ms = math.inf  # the first onset of the try against the clock
        self._flags = _test_flags(self.path) if self.stored else Counter[str]()
        done = 0
        while (block := self.block_at(done)) and done < self.stored:
            self._count(block, recording.correct[done : done + len(block.trials)])
            done += len(block.trials)
        self._block = recording.next_block()
        self._close_if_finished()

    @classmethod
    def load(cls, lesson: Lesson, token_file: Path) -> "PupilRun":
        """Raises Withdrawn if the run's files are gone."""
        token = read_token_file(token_file)
        if _task_of(token_file) >= len(lesson.studies):
            raise failure("store.damaged", file=token_file)
        if not token.file:
            raise Withdrawn
        path = moved_into_place(lesson.folder, token.file, token.dropped)
        record = record_if_any(path)
        is_gone = not path.exists() and not path.with_suffix(".json").exists()
        if is_gone or (record and lesson.store.register().withdrawal_of(record)):
            raise Withdrawn
        return cls(lesson, token_file, resume(path), dropped=token.dropped)

    def save_token_file(self) -> None:
        self._lesson.restore()
        TokenFile(self.token_file, self.path.name, self._moved).save()

    @property
    def dropped(self) -> bool:
        return self._moved or self.set_aside

    def follow(self, register: Register) -> None:
        """Take over what has been decided elsewhere, as with `sessions` or `withdraw`."""
        file = self.recording.file
        decided = register.decided(file.record.id)
        self.set_aside, self.name = bool(decided.set_aside), decided.participant or self.name
        if not self._for_good and register.withdrawal_of(file.record):
            with self._writing:
                self.withdrawn = self._for_good = True
                file.close()

    def lacks_files(self) -> bool:
        """Whether a file has newly gone missing."""
        return not self.withdrawn and not all(map(Path.exists, self._files))

    def keep_files(self, *, settled: bool = False) -> None:
        """Write again what was changed or deleted, unless the pupil was withdrawn that way.

        `settled` says that a file was already missing SETTLE_S ago.
        """
        with self._writing, suppress(Withdrawn):
            if self._for_good or (self.withdrawn and not any(map(Path.exists, self._files))):
                return
            self.withdrawn, self._settled = False, settled
            try:
                self.recording.file.restore()
            finally:
                self._settled = False
            # This comes last, or a folder that is half restored would look like a withdrawal.
            if not self.token_file.exists():
                self.save_token_file()

    def _judge_deletion(self) -> None:
        """Deleting both files withdraws a pupil. If the token file went too, all was lost."""
        self.follow(self._lesson.store.register())
        if self._for_good:
            raise Withdrawn
        if self.token_file.exists() and not self._settled:
            time.sleep(SETTLE_S)
        if self.token_file.exists() and not any(map(Path.exists, self._files)):
            self.withdrawn = True
            raise Withdrawn

    @contextmanager
    def _kept(self) -> Iterator[None]:
        """Inside this, the files are whole and no other thread touches them."""
        with self._writing:
            self.keep_files()
            if self.withdrawn:
                raise Withdrawn
            yield

    @property
    def _files(self) -> tuple[Path, Path]:
        return self.path, self.path.with_suffix(".json")

    @property
    def path(self) -> Path:
        return self.recording.file.path

    @property
    def stored(self) -> int:
        """How many trials are on disk."""
        return len(self.recording.correct)

    @property
    def finished(self) -> bool:
        return self._block is None and not due_steps(
            self.recording.plan, self.recording.file.record
        )

    @property
    def progress(self) -> float:
        tasks = self.recording.plan.tasks
        practice = sum(task.design.practice for task in tasks if not task.design.practice_s)
        done = self.tests + min(self.stored - self.tests, practice)
        share = done / (practice + sum(task.typical_trials for task in tasks))
        return 1 if self._block is None else min(share, 0.99)

    @property
    def _tries(self) -> list[TimedTry]:
        return self.recording.file.record.timed

    @property
    def open_try(self) -> int | None:
        """The number of the try against the clock that has begun, and not ended."""
        return len(self._tries) - 1 if self._tries and self._tries[-1].trials is None else None

    @property
    def device_faults(self) -> list[str]:
        """What the report will say of the pupil's device, as flags."""
        return device_faults(self._flags, self.tests, self.recording.file.record)

    def block_at(self, index: int) -> Block | None:
        """The block of that trial, if trials not yet uploaded were all right."""
        return self.recording.plan.next_block(self._supposing(index, True), self._tries)

    def is_certain(self, index: int) -> bool:
        """Whether that trial is the same, however the trials not yet uploaded turn out."""
        worst = self.recording.plan.next_block(self._supposing(index, False), self._tries)
        return worst == self.block_at(index)

    def add(self, trials: Sequence[UploadedTrial]) -> None:
        """Store the trials that are new. A page resends each until it hears that it is stored."""
        with self._kept():
            self._add(trials)

    def note(self, keys: Mapping[str, Any]) -> None:
        with self._kept():
            self.recording.file.note(**keys)

    def stop_clock(self, upload: StoppedClock) -> None:
        """Ends a try once all its trials are here. A page may say so twice."""
        with self._kept():
            file, block = self.recording.file, self._block
            if (
                upload.number == len(self._tries)
                and self.open_try is None
                and block
                and block.seconds
            ):
                file.note(**with_try_begun(self._tries, block))  # it had no trial
            if upload.number == self.open_try:
                whole = upload.whole and upload.trials == self.stored - self._tries[-1].start
                file.note(**with_try_ended(self._tries, self.stored, whole=whole))
                self._block = self.recording.next_block()
                self._close_if_finished()

    def step(self, number: object) -> Step:
        plan = self.recording.plan
        own = (n for place in range(len(plan.tasks) + 1) for n in plan.steps_before(place))
        for each in (n for n in own if str(n) == str(number)):
            return plan.study.protocol.steps[each]
        raise Refused("The pupil has no such step.")

    def answer(self, upload: StepAnswers) -> None:
        """A page sends again what it is not sure of, which changes nothing."""
        rows = {row.name: row for row in self.step(upload.step).questions}
        if not all(
            name in rows and rows[name].takes(text) for name, text in upload.answers.items()
        ):
            raise Refused("That answer was not on offer.")
        with self._kept():
            file = self.recording.file
            if upload.answers:
                file.note(**with_answers(file.record, upload.answers))
            if upload.seconds is not None and all(s.step != upload.step for s in file.record.steps):
                if not rows.keys() <= (file.record.answers or {}).keys():
                    raise Refused("The questionnaire has not been gone through.")
                file.note(**with_step_done(file.record, upload.step, upload.seconds))
            self._close_if_finished()

    def _add(self, trials: Sequence[UploadedTrial]) -> None:
        plan = self.recording.plan
        for uploaded in trials:
            if uploaded.index < self.stored:
                continue
            block = self._block
            if block is None or uploaded.index > self.stored:
                raise Refused(f"Trial {uploaded.index + 1} is refused: it is not the next one.")
            row = row_of(
                self.recording.who, block, task_context(self._context, plan, block.task), uploaded
            )
            if block.seconds and uploaded.index == block.start:
                self._began_ms = uploaded.onset_ms
                if self.open_try is None or self._tries[-1].start != block.start:
                    self.recording.file.note(**with_try_begun(self._tries, block))
            if block.seconds and uploaded.onset_ms > self._began_ms + 1000 * (block.seconds + 1):
                raise Refused(f"Trial {uploaded.index + 1} is refused: the time was up.")
            try:
                points = block.points_after([*self.recording.correct, row.correct])
                self.recording.add(replace(row, points=points))
                self._flags.update(uploaded.flags if block.phase == "test" else ())
            finally:
                self._count(block, self.recording.correct[uploaded.index :])
                if self.stored == block.start + len(block.trials):
                    self._block = self.recording.next_block()
        self._close_if_finished()

    def set_dropped(self, dropped: bool) -> None:
        """Move the session's files to the folder of dropped pupils, or back. It can still go on."""
        with self._kept():
            self.recording.file.restore(PATIENCE_S)
            if self.recording.file.json_is_behind:  # the session is about to be read from disk
                raise failure("classroom.json_held", name=self.name)
            if self.set_aside and not dropped:
                own = as_found(self.path, self.recording.file.record)
                self._lesson.store.decide(own, Decision(set_aside=False))
                self.set_aside = False
            self._move(self._lesson.folder, dropped)

    def _move(self, folder: Path, dropped: bool) -> None:
        self._moved = dropped
        self.save_token_file()
        self.recording.file.close()  # Windows cannot move an open file
        try:
            moved_into_place(folder, self.path.name, dropped)
        except OSError:
            self._moved = not dropped
            self.save_token_file()
            raise
        finally:
            self.recording = resume(moved_into_place(folder, self.path.name, self._moved))
            self.recording.file.on_deletion = self._judge_deletion
            self._close_if_finished()

    def _supposing(self, index: int, right: bool) -> list[bool | None]:
        """Whether each trial before `index` was right, with `right` for those not uploaded."""
        known = self.recording.correct[:index]
        return known + [right] * (index - len(known))

    def _count(self, block: Block, correct: Sequence[bool | None]) -> None:
        if block.phase == "test":
            self.tests += len(correct)
            self.tests_right += sum(map(bool, correct))

    def _close_if_finished(self) -> None:
        if self.finished:
            file = self.recording.file
            file.close()
            if not file.record.finished:
                file.note(finished=True)


def _task_of(token_file: Path) -> int:
    _, _, *number = token_file.stem.split("-")
    return int(number[0]) - 1 if number else 0


def _test_flags(path: Path) -> Counter[str]:
    """How often each flag stands in the file's test trials."""
    with path.open(encoding="utf-8", errors="replace", newline="") as file:
        # A power cut can leave the last line without its later cells.
        tests = [row for row in csv.DictReader(file, restval="") if row["phase"] == "test"]
    return Counter(flag for row in tests for flag in row["flags"].split("|"))

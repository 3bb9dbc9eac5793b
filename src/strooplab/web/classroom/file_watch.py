"""Keeps watch over the files of a class, since those of a pupil who has finished get no upload."""

import threading
import time

from strooplab.errors import StrooplabError, cause_of
from strooplab.text.messages import Message, Text, joined, listed, message
from strooplab.web.classroom.pupil_run import SETTLE_S, PupilRun, Withdrawn
from strooplab.web.classroom.roster import Roster

_EVERY_S = 1.0
_NEWS_LASTS_S = 30


class FileWatch:
    def __init__(self, roster: Roster) -> None:
        self._roster = roster
        self._rewritten: dict[PupilRun, int] = {}  # how often each run's files were written again
        self._withdrawn: list[str] = []
        self._faults: dict[PupilRun, Text] = {}  # why a pupil's files cannot be written again
        self._closing_words: list[Text] = []
        self._news_until = 0.0
        self._checking, self._stop = threading.Lock(), threading.Event()
        self._thread = threading.Thread(target=self._watch, daemon=True)
        self._thread.start()

    def check(self) -> None:
        """Have every pupil's files written again, or the pupil withdrawn, where that is due."""
        with self._checking:
            self._roster.follow_store()
            runs, faults = self._roster.every_run, {}
            lacking = {run for run in runs if run.lacks_files()}
            time.sleep(SETTLE_S if lacking else 0)  # one wait for all of them
            for run in runs:
                try:
                    run.keep_files(settled=run in lacking)
                except (StrooplabError, OSError) as error:
                    faults[run] = cause_of(error)
            withdrawn = list(dict.fromkeys(run.name for run in runs if run.withdrawn))
            rewritten = {run: n for run in runs if (n := run.recording.file.rewrites)}
            if withdrawn != self._withdrawn or not rewritten.items() <= self._rewritten.items():
                self._news_until = time.monotonic() + _NEWS_LASTS_S
            self._withdrawn, self._faults = withdrawn, faults
            self._rewritten = self._rewritten | rewritten

    def news(self) -> Message:
        """For the projector: a fault for as long as it lasts, and anything else for a while."""
        if faults := self._faults:
            return message("classroom.keep_serving", cause=next(iter(faults.values())))
        is_fresh = time.monotonic() < self._news_until
        return joined(self.warnings() if is_fresh else self._roster.homework.warnings())

    def warnings(self) -> list[Text]:
        warnings: list[Text] = [*self._roster.homework.warnings()]
        if gone := self._withdrawn:
            warnings.append(message("classroom.withdrawn", names=listed(gone)))
        if names := dict.fromkeys(run.name for run in self._rewritten if not run.withdrawn):
            warnings.append(message("classroom.written_again", names=listed(names)))
        return warnings + self._closing_words

    def saved_trials(self) -> int:
        """How many trials are in the class's folder."""
        in_class = sum(run.stored for run in self._roster.runs if run not in self._faults)
        return in_class + self._roster.homework.trials

    def close(self) -> None:
        """Check a last time. Sessions that cannot be written again are saved in another folder."""
        self._stop.set()
        self._thread.join()
        self.check()
        lost = []
        for run in self._roster.runs:
            if run in self._faults or run.recording.file.json_is_behind:
                try:
                    self._closing_words += run.recording.file.secure()
                except Withdrawn:
                    continue
                except StrooplabError as error:
                    lost.append(error.message)
        if lost:
            raise StrooplabError(joined([*self.warnings(), *lost], "\n"))

    def _watch(self) -> None:
        while not self._stop.wait(_EVERY_S):
            self.check()

"""How answers are taken. Keys and pointer are one way; the microphone is another."""

from dataclasses import dataclass
from typing import Protocol

from strooplab.experiments.design.task import Task
from strooplab.experiments.session.key_test import key_test
from strooplab.experiments.session.recording import Recording
from strooplab.experiments.session.rows import Response
from strooplab.experiments.session.showing import Answering, Showing
from strooplab.experiments.session.stage import Stage, Stopped
from strooplab.stimuli.display_context import DisplayContext
from strooplab.store.row import Row


@dataclass(frozen=True)
class TaskRun:
    """Where and how a task is being run."""

    stage: Stage
    recording: Recording
    task: Task
    context: DisplayContext


class Responder(Protocol):
    def prepare(self, run: TaskRun) -> None:
        """After a task's instructions: make sure that its answers will arrive."""

    def collect(self, run: TaskRun, showing: Showing) -> Response:
        """Waits from onset until the answer or the deadline. It builds and writes nothing."""

    def settle(self, run: TaskRun, showing: Showing, response: Response) -> Response:
        """Once the stimulus is gone: wait for a call or the end of a word, if one can come."""

    def amend(self, run: TaskRun, row: Row) -> Row:
        """Just before the row is written: add the columns that only this responder knows."""


class KeysAndPointer:
    def prepare(self, run: TaskRun) -> None:
        task, file = run.task, run.recording.file
        untried = key_test(run.stage, task.game, run.context)
        file.note(untried_keys={**file.record.untried_keys, task.variant.name: untried})

    def collect(self, run: TaskRun, showing: Showing) -> Response:
        self._answering = answering = Answering(showing, showing.answer_of)
        while not answering.response.answer and (press := run.stage.next_press(answering.closes)):
            answering.press(press)
        return answering.response

    def settle(self, run: TaskRun, showing: Showing, response: Response) -> Response:
        if not run.task.game.takes_calls or not response.answer:
            return response
        answering = self._answering
        try:
            # The wait is as long with a call as without, or calling would change the pace.
            while press := run.stage.next_press(answering.closes):
                answering.press(press)
        except Stopped:
            # The card was played, so the trial is kept. The stage raises Stopped again after it.
            return answering.response.flagged("cut-short")
        return answering.response

    def amend(self, run: TaskRun, row: Row) -> Row:
        return row

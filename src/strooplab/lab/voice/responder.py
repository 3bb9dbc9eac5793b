"""Takes a session's answers from the microphone. A task with nothing to say is left to the keys."""

import math

from strooplab.experiments.design.spoken_answers import is_spoken
from strooplab.experiments.session.responder import KeysAndPointer, TaskRun
from strooplab.experiments.session.rows import Response
from strooplab.experiments.session.showing import Showing
from strooplab.experiments.session.stage import Stopped
from strooplab.lab.voice.turn import POLL_S
from strooplab.lab.voice.voice import Voice
from strooplab.store.row import Row


class VoiceResponder(KeysAndPointer):
    def __init__(self, voice: Voice) -> None:
        self._voice = voice

    def prepare(self, run: TaskRun) -> None:
        if is_spoken(run.task.game):
            self._voice.enrol(run.stage, run.task, run.context, run.recording.file)
        super().prepare(run)

    def collect(self, run: TaskRun, showing: Showing) -> Response:
        if not is_spoken(run.task.game):
            return super().collect(run, showing)
        self._turn = turn = self._voice.turn(showing, showing.answer_of)
        while not turn.heard and turn.needs_stimulus(run.stage.now()):
            self._step(run, showing.deadline)
        return turn.response()

    def settle(self, run: TaskRun, showing: Showing, response: Response) -> Response:
        if not is_spoken(run.task.game):
            return super().settle(run, showing, response)
        turn = self._turn
        try:
            while not turn.heard:
                self._step(run)
        except Stopped:
            # An answer that was given is kept. The stage raises Stopped again after it.
            turn.end()
            response = turn.response()
            if not response.answer:
                raise
            return response.flagged("cut-short")
        return turn.response()

    def amend(self, run: TaskRun, row: Row) -> Row:
        return self._voice.completed(row, self._turn) if is_spoken(run.task.game) else row

    def _step(self, run: TaskRun, latest: float = math.inf) -> None:
        """Take the next press or, if none comes within a poll, check the audio."""
        now = run.stage.now()
        if press := run.stage.next_press(min(now + POLL_S, latest if latest > now else math.inf)):
            self._turn.press(press)
        else:
            self._turn.is_over()

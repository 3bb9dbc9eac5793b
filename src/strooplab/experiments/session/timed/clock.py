"""The clock and the score over a block's trials, and the record of each try against the clock."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from strooplab.experiments.design.plan import Block
from strooplab.experiments.session.stage import Press, Stage, Stopped, pause, show
from strooplab.stimuli.display_context import DisplayContext
from strooplab.stimuli.scene import Scene
from strooplab.stimuli.screens import COUNTDOWN, announcement, scoreboard
from strooplab.store.record import JsonTable, TimedTry

COUNT_MS, TIME_UP_MS = 700, 1500  # how long each number of the countdown stays, and its end
_CLEAR_S = 0.1  # the clock is not redrawn this shortly before a timed flip


class TimeUp(Stopped):
    """The block's time has run out."""


def with_try_begun(tries: Sequence[TimedTry], block: Block) -> JsonTable:
    """The record's keys. Until a try is known to be whole, its trials count nowhere."""
    own = TimedTry(
        variant=block.task.variant.name,
        phase=block.phase,
        block=block.trials[0].block,
        start=block.start,
        most=len(block.trials),
    )
    return {"timed": [each.model_dump() for each in (*tries, own)]}


def with_try_ended(tries: Sequence[TimedTry], rows: int, *, whole: bool) -> JsonTable:
    """`rows` is how many the session has. Nothing changes unless its last try is still open."""
    if not tries or tries[-1].trials is not None:
        return {}
    *earlier, last = tries
    trials = min(rows - last.start, last.most)
    ended = last.model_copy(update={"trials": trials, "whole": whole or trials == last.most})
    return {"timed": [each.model_dump() for each in (*earlier, ended)]}


def count_down(stage: Stage, context: DisplayContext) -> None:
    for number in COUNTDOWN:
        pause(stage, show(stage, announcement(context, "countdown", number)) + COUNT_MS / 1000)


class ScoreboardStage:
    """The stage, with the time left and the score on every scene. It raises TimeUp at `ends`."""

    def __init__(
        self, stage: Stage, context: DisplayContext, ends: float, points: int | None
    ) -> None:
        self._stage, self._context, self._ends, self.points = stage, context, ends, points
        self._drawn: tuple[Scene, int | None] | None = None  # each with its seconds
        self._shown: tuple[Scene, int | None] | None = None

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stage, name)

    def draw(self, scene: Scene) -> None:
        left = self._ends - self._stage.now()
        seconds = max(math.ceil(left), 0) if math.isfinite(left) else None
        board = scoreboard(self._context, seconds, self.points)
        self._stage.draw(replace(scene, shapes=(*scene.shapes, *board)))
        self._drawn = scene, seconds

    def flip(self) -> float:
        self._shown, self._drawn = self._drawn, None
        return self._stage.flip()

    def next_press(self, until: float) -> Press | None:
        while self._shown and (seconds := self._shown[1]):
            tick = self._ends - seconds + 1
            if max(tick, self._stage.now()) > min(until, self._ends) - _CLEAR_S:
                break
            if press := self._stage.next_press(tick):
                return press
            waiting = self._drawn
            self.draw(replace(self._shown[0], repainted=True))
            self.flip()
            if waiting:
                self.draw(waiting[0])
        press = self._stage.next_press(min(until, self._ends))
        if press is None and until >= self._ends:
            raise TimeUp
        return press

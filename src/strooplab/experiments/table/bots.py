"""Bots: the simulator's people, sitting at the table."""

from dataclasses import asdict
from random import Random
from typing import Any

from strooplab.experiments.design.plan import Trial
from strooplab.experiments.design.task import Task
from strooplab.experiments.session.rows import Response
from strooplab.experiments.simulation.people import Person, respond
from strooplab.experiments.table.seat import Seat
from strooplab.rules.chips import Match
from strooplab.stimuli.table.player import Player
from strooplab.store.row import SIMULATED

# Chosen for play, not measured. `slowness_ms` is added to the variant's typical RT.
LEVELS = {
    "easy": Person(
        slowness_ms=1100,
        sigma_ms=250,
        tau_ms=400,
        interference_ms=200,
        switch_ms=220,
        error_rate=0.15,
        conflict_error_rate=0.3,
        call_rate=0.3,
    ),
    "medium": Person(
        slowness_ms=400,
        sigma_ms=160,
        tau_ms=260,
        interference_ms=120,
        switch_ms=140,
        error_rate=0.07,
        conflict_error_rate=0.15,
        call_rate=0.6,
    ),
    "hard": Person(
        slowness_ms=-150,
        sigma_ms=90,
        tau_ms=140,
        interference_ms=60,
        switch_ms=70,
        error_rate=0.02,
        conflict_error_rate=0.05,
        call_rate=0.95,
    ),
}
GHOST = "ghost"
FULL_HAND_MS = 400  # allowed for finding one card among 12, in place of four


class BotSeat(Seat):
    source = SIMULATED

    def __init__(self, player: Player, task: Task, person: Person, rng: Random) -> None:
        super().__init__(player)
        self._task, self._person, self._rng = task, person, rng

    def describe(self) -> dict[str, Any]:
        return {**super().describe(), "bot": self.player.bot, "person": asdict(self._person)}

    def deal(self, trial: Trial, match: Match) -> None:
        super().deal(trial, match)
        self._response = respond(
            self._person,
            self._task.game,
            trial.stimulus,
            self._rng,
            typical_ms=self._task.variant.typical_rt_ms + FULL_HAND_MS * self.player.full_hand,
            deadline_ms=trial.deadline_ms,
            call_window_ms=self._task.design.call_ms,
            previous=match.rounds[-1].stimulus if match.rounds else None,
        )

    def response(self) -> Response:
        return self._response

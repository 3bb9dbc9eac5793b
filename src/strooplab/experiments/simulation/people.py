"""Simulated people: skewed RTs, individual differences, errors and a known interference."""

import math
from dataclasses import dataclass
from random import Random
from typing import Any

from strooplab.experiments.session.rows import Response
from strooplab.experiments.simulation.plants import Plant
from strooplab.rules.base import Game, Mistake, Stimulus, right_key

INTERFERENCE_MS = 80.0


@dataclass(frozen=True, slots=True)
class Person:
    """RT is ex-Gaussian around the task's typical RT plus `slowness_ms`, plus the trial's costs."""

    slowness_ms: float = 0
    sigma_ms: float = 45
    tau_ms: float = 100
    interference_ms: float = INTERFERENCE_MS  # incongruent less neutral
    facilitation_ms: float = 20  # neutral less congruent
    switch_ms: float = 90
    repetition_ms: float = 0  # saved when the right key is that of the trial before
    plants: tuple[Plant, ...] = ()
    error_rate: float = 0.025  # on trials with no conflict
    conflict_error_rate: float = 0.07
    call_rate: float = 0.75  # of calling "contra" when it would count


@dataclass(frozen=True)
class Population:
    """What is planted in simulated people."""

    interference_ms: float = INTERFERENCE_MS  # their mean
    repetition_ms: float = 0  # the same for everyone
    plants: tuple[Plant, ...] = ()

    @property
    def name(self) -> str:
        """A name that seeds the made-up dates, so that two populations give no duplicates."""
        values = self.describe().values()
        return "/".join(str(ms if isinstance(ms, list) else float(ms)) for ms in values)

    def describe(self) -> dict[str, Any]:
        """What was planted, for the JSON file."""
        benefit = {"repetition_benefit_ms": self.repetition_ms} if self.repetition_ms else {}
        plants = {"plants": list(map(str, self.plants))} if self.plants else {}
        return {"interference_ms": self.interference_ms, **benefit, **plants}


def draw_person(rng: Random, population: Population) -> Person:
    typical, care = Person(), rng.lognormvariate(0, 0.4)
    return Person(
        slowness_ms=max(rng.gauss(0, 60), -130),
        sigma_ms=typical.sigma_ms * rng.lognormvariate(0, 0.15),
        tau_ms=typical.tau_ms * rng.lognormvariate(0, 0.2),
        interference_ms=rng.gauss(population.interference_ms, 20),
        repetition_ms=population.repetition_ms,
        plants=population.plants,
        facilitation_ms=rng.gauss(typical.facilitation_ms, 8),
        switch_ms=rng.gauss(typical.switch_ms, 25),
        error_rate=min(typical.error_rate * care, 0.2),
        conflict_error_rate=min(typical.conflict_error_rate * care, 0.4),
        call_rate=rng.uniform(0.5, 0.95),
    )


def respond(
    person: Person,
    game: Game,
    stimulus: Stimulus,
    rng: Random,
    *,
    typical_ms: float,
    deadline_ms: float = math.inf,
    call_window_ms: float = math.inf,
    previous: Stimulus | None = None,
) -> Response:
    """What the person does on one trial. `previous` is the block's trial before it, if any."""
    condition, expected = game.condition(stimulus), game.expected(stimulus)
    conflict = condition in ("incongruent", "contra", "nogo")
    mean = typical_ms + person.slowness_ms + conflict * person.interference_ms
    mean -= (condition == "congruent") * person.facilitation_ms
    if previous is not None and previous.rule != stimulus.rule:
        mean += person.switch_ms
    if person.repetition_ms and previous is not None and expected:
        repeated = right_key(stimulus, expected) == right_key(previous, game.expected(previous))
        mean -= repeated * person.repetition_ms
    noise = rng.gauss(0, person.sigma_ms) + rng.expovariate(1 / person.tau_ms) - person.tau_ms
    rt_ms = round(max(mean + noise, 120.0), 3)

    wrong = [answer for answer in game.offered(stimulus) if answer not in expected]
    if wrong and rng.random() < (person.conflict_error_rate if conflict else person.error_rate):
        # A tempting wrong answer, such as the word's colour, is likelier than a random slip.
        weights = [1 if game.mistake(stimulus, a) == Mistake.OTHER else 4 for a in wrong]
        answer = rng.choices(wrong, weights)[0]
    else:
        answer = rng.choice(expected) if expected else ""
    if not answer or rt_ms > deadline_ms:
        return Response()
    rate = person.call_rate if game.may_call(stimulus, answer) else person.error_rate / 5
    calls = game.takes_calls and rng.random() < rate
    if calls and (after_ms := rng.uniform(60, 300)) <= call_window_ms:
        return Response(answer, rt_ms, round(rt_ms + after_ms, 3))
    return Response(answer, rt_ms)

"""Simulated people over many days: practice, good and bad days, days off and tags."""

import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from random import Random

from strooplab.errors import failure
from strooplab.experiments.design.plan import make_plan
from strooplab.experiments.design.study import Study
from strooplab.experiments.session.recording import plan_record
from strooplab.experiments.session.rows import Identity
from strooplab.experiments.simulation.people import Population, draw_person
from strooplab.experiments.simulation.sessions import (
    SimulatedSession,
    made_up_start,
    simulated_rows,
)
from strooplab.store.row import SIMULATED
from strooplab.text.messages import Option

# The share of the gain that is still to come, after `done` of `total` sessions.
CURVES: dict[str, Callable[[int, int], float]] = {
    "exponential": lambda done, total: math.exp(-done / 7),
    "power": lambda done, total: (done + 1) ** -0.5,
    "linear": lambda done, total: 1 - done / total,
    "late-drop": lambda done, total: (1 - math.tanh((done - 0.6 * total) / 4)) / 2,
    "none": lambda done, total: 0.0,
}
SETTLING = 10  # the first sessions get no planted bad day, since `trend` gives them no verdict
TAGGED_SHARE = 0.4
_SIMPLE_SHARE = 0.3  # how much of a change in task RT shows in simple RT too


@dataclass(frozen=True)
class History:
    days: int
    curve: str = "exponential"
    gain_ms: float = 120.0
    day_sd_ms: float = 15.0
    bad_days: int = 0
    bad_day_ms: float = 100.0
    days_off: float = 0.0  # the chance of no session on a day after the first
    tags: Mapping[str, float] = field(default_factory=dict)  # the true effect of each, in ms


@dataclass(frozen=True)
class Day:
    number: int  # in the calendar, from 0
    extra_ms: float  # on top of the person's practised RT
    bad: bool
    tags: tuple[str, ...]


def course(history: History, rng: Random) -> list[Day]:
    """One person's days with a session."""
    numbers = [n for n in range(history.days) if not n or rng.random() >= history.days_off]
    room = range(SETTLING, len(numbers))
    if history.bad_days > len(room):
        raise failure(
            "simulate.no_room_for_bad_days",
            settling=SETTLING,
            count=len(room),
            bad_days=history.bad_days,
            option=Option("days"),
        )
    bad, days = set(rng.sample(room, history.bad_days)), []
    for done, number in enumerate(numbers):
        tags = tuple(name for name in history.tags if rng.random() < TAGGED_SHARE)
        extra_ms = history.gain_ms * CURVES[history.curve](done, len(numbers))
        extra_ms += rng.gauss(0, history.day_sd_ms) + history.bad_day_ms * (done in bad)
        days.append(Day(number, extra_ms + sum(history.tags[t] for t in tags), done in bad, tags))
    return days


def courses(history: History, participants: int, seed: int) -> list[list[Day]]:
    return [course(history, Random(f"{seed}/days/{n}")) for n in range(1, participants + 1)]


def simulate_history(
    study: Study, people: list[list[Day]], seed: int, population: Population
) -> Iterator[SimulatedSession]:
    """Every session of each person. A seed gives the same people as it does for one day."""
    first = made_up_start(study, f"{seed}/{population.name}/{people[0]}")
    for number, days in enumerate(people, 1):
        person = draw_person(Random(f"{seed}/person/{number}"), population)
        for day in days:
            rng = Random(f"{seed}/{study.name}/{number}/{day.number}")
            who = Identity(f"sim{number:03}", _start(first, day, rng), SIMULATED)
            plan = make_plan(study, rng.randrange(10**9), number)
            extra_ms = {
                task.variant.name: day.extra_ms
                * (_SIMPLE_SHARE if task.variant.name == "simple-rt" else 1)
                for task in study.tasks
            }
            truth = {
                "seed": seed,
                **population.describe(),
                "own_interference_ms": person.interference_ms,
                "extra_ms": day.extra_ms,
                "bad_day": day.bad,
            }
            keys = {"finished": True, "tags": dict.fromkeys(day.tags, True), "simulation": truth}
            rows, timing = simulated_rows(plan, who, person, rng, extra_ms)
            yield SimulatedSession(rows, plan_record(plan, who).changed(**keys, **timing))


def _start(first: datetime, day: Day, rng: Random) -> str:
    """Mostly in the morning, sometimes in the evening."""
    hours = rng.choice((8, 8, 19)) + rng.uniform(-1, 1)
    start = first.replace(hour=0, minute=0, second=0) + timedelta(day.number, hours=hours)
    return start.isoformat(timespec="milliseconds")

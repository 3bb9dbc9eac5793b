"""A ghost: one of the simulator's people, fitted to somebody's recorded trials."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from strooplab.data.readers import read
from strooplab.errors import failure, nearest
from strooplab.experiments.design.task import Task
from strooplab.experiments.design.variants import load_variant, variant_names
from strooplab.experiments.simulation.people import Person
from strooplab.experiments.table.bots import FULL_HAND_MS
from strooplab.rules.meschugge import SMALL_HAND
from strooplab.store.row import SIMULATED
from strooplab.text.messages import Option, listed, message

LEAST_TRIALS = 10  # right answers with a time
MOST_TRIALS = 2000  # only the latest are used, since people improve
_FASTEST_MS = 200
# Each estimate is pulled towards the simulator's average person, with the weight of so many trials.
_PRIOR_TRIALS = 4
_CONFLICTS = ("incongruent", "contra", "nogo")
_TEXTS = ("bot", "rule", "hand", "response", "word", "colour")


@dataclass(frozen=True)
class Ghost:
    person: Person
    participant: str
    trials: int
    variants: tuple[str, ...]
    simulated: bool


def fit_ghost(paths: Sequence[Path], task: Task, wanted: str | None, player: str = "") -> Ghost:
    """The ghost of `wanted`, or else of `player`, or else of the only person in the files."""
    trials = read(paths).trials
    trials = trials.assign(**{name: "" for name in _TEXTS if name not in trials})
    trials = trials.astype(dict.fromkeys((*_TEXTS, "participant", "variant", "session"), "str"))
    trials = trials[(trials["bot"] == "") & (trials["phase"] == "test") & trials["correct"].notna()]
    name = _whose(sorted(set(trials["participant"])), wanted, player)
    own = trials[trials["participant"] == name].sort_values("session", kind="stable")

    variants = {v: load_variant(v) for v in variant_names()} | {task.variant.name: task.variant}
    choices = [v for v in variants if variants[v].game != "simple"]
    same_game = [v for v in choices if variants[v].game == task.variant.game]
    for names in ([task.variant.name], same_game, choices):
        chosen = own[own["variant"].isin(names)].tail(MOST_TRIALS)
        if _timed(chosen).sum() >= LEAST_TRIALS:
            typical = chosen["variant"].map({v: variants[v].typical_rt_ms for v in names})
            used = tuple(dict.fromkeys(chosen["variant"]))
            simulated = bool((chosen["source"] == SIMULATED).any())
            return Ghost(_fitted(chosen, typical), name, len(chosen), used, simulated)
    raise failure("game.few_ghost_trials", least_trials=LEAST_TRIALS, name=name)


def _whose(people: list[str], wanted: str | None, player: str) -> str:
    if not people:
        raise failure("game.no_ghost_trials")
    if wanted is not None and wanted not in people:
        raise failure("game.no_such_ghost", nearest(wanted, people[:50]), wanted=wanted)
    if wanted is None and player not in people and len(people) > 1:
        raise failure(
            "game.whose_ghost",
            message("game.name_the_ghost", option=Option("ghost_of", "NAME")),
            count=len(people),
            people=listed(people, 8),
        )
    return wanted or (player if player in people else people[0])


def _timed(trials: pd.DataFrame) -> "pd.Series[bool]":
    return (trials["correct"] == 1) & (trials["rt_ms"] >= _FASTEST_MS)


def _fitted(trials: pd.DataFrame, typical_ms: "pd.Series[float]") -> Person:
    """The inverse of people.respond: costs by least squares, and the noise by its moments."""
    usual, timed = Person(), _timed(trials).to_numpy()
    conflict = trials["condition"].isin(_CONFLICTS)
    before = trials.groupby(["session", "variant", "block"], dropna=False)["rule"].shift()
    switch = before.notna() & (before != trials["rule"])
    full_hand = trials["hand"].str.count(":") > SMALL_HAND
    excess = (trials["rt_ms"] - typical_ms - FULL_HAND_MS * full_hand).to_numpy(float)[timed]
    congruent = trials["condition"] == "congruent"
    design = np.column_stack([np.ones(len(trials)), conflict, -1.0 * congruent, switch])[timed]

    # A game has no baseline trials, so only the prior can separate interference from slowness.
    prior = np.array([usual.interference_ms, usual.facilitation_ms, usual.switch_ms])
    weight = np.sqrt(_PRIOR_TRIALS)
    costs = np.linalg.lstsq(
        np.vstack([design, weight * np.eye(4)[1:]]), np.concatenate([excess, weight * prior])
    )[0]
    noise = excess - design @ costs
    spread = max(float(noise.std()), 10.0)
    # An ex-Gaussian's third moment is 2 tau³, and its variance is sigma² + tau².
    tau = float(np.clip(np.cbrt(np.mean(noise**3) / 2), 0.2 * spread, 0.95 * spread))

    wrong = trials["correct"] == 0
    swapped = trials["response"] == trials["colour"] + ":" + trials["word"]
    calls = trials["called"][swapped & ~wrong] == 1 if "called" in trials else wrong[:0]
    return Person(
        slowness_ms=float(costs[0]),
        sigma_ms=float(np.sqrt(spread**2 - tau**2)),
        tau_ms=tau,
        interference_ms=float(costs[1]),
        facilitation_ms=float(costs[2]),
        switch_ms=float(costs[3]),
        error_rate=_rate(wrong[~conflict], usual.error_rate),
        conflict_error_rate=_rate(wrong[conflict], usual.conflict_error_rate),
        # Someone who never called "contra" may have played only the edition without that call.
        call_rate=_rate(calls, usual.call_rate) if calls.any() else usual.call_rate,
    )


def _rate(events: "pd.Series[bool]", usual: float) -> float:
    return float(events.sum() + _PRIOR_TRIALS * usual) / (len(events) + _PRIOR_TRIALS)

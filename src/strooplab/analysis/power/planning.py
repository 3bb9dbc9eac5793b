"""A study plan: the answers that follow from what the user knows, with the keys of its JSON."""

from dataclasses import asdict, dataclass, replace
from itertools import starmap
from math import inf
from typing import Any

from strooplab.analysis.power.sample_size import Noise, Pilot, participants_needed, power
from strooplab.errors import failure
from strooplab.text.messages import Option, command, joined, listed, message

FORMAT = 1
_WAYS: list[dict[str, float | str]] = [
    {"dz": 0.5},
    {"effect_ms": 30, "sd_ms": 50},
    {"effect_ms": 30, "true_sd_ms": 25, "trial_sd_ms": 150, "trials": 48},
    {"pilot": "FOLDER"},
]
DEFAULT_TRIALS = 32  # a default Stroop session's, per condition
TRIAL_COUNTS = (16, 32, 64, 128, 256, 512)


@dataclass(frozen=True, kw_only=True)
class PowerQuestion:
    power: float = 0.8
    alpha: float = 0.05
    reliability: float = 0.8
    participants: int | None = None
    dz: float | None = None
    effect_ms: float | None = None
    sd_ms: float | None = None
    true_sd_ms: float | None = None
    trial_sd_ms: float | None = None
    trials: int | None = None  # per condition


def plan(question: PowerQuestion, pilot: Pilot | None = None) -> dict[str, Any]:
    """The answers, as JSON. One that was not asked for is absent, and one out of reach is None."""
    q = _completed(question, pilot)
    answer: dict[str, Any] = {}
    dz = q.dz
    if q.true_sd_ms is not None and q.trial_sd_ms is not None:
        noise, trials = Noise(q.true_sd_ms, q.trial_sd_ms), q.trials or DEFAULT_TRIALS
        q = replace(q, trials=trials, sd_ms=noise.effect_sd(trials))
        answer |= _from_noise(q, noise, trials)
        if pilot and pilot.true_sd_ci95_ms and question.true_sd_ms is None:
            ends = [Noise(sd, noise.trial_sd_ms) for sd in pilot.true_sd_ci95_ms]
            _add_ranges(answer, [_from_noise(q, end, trials) for end in ends], trials)
    if q.effect_ms is not None and q.sd_ms:
        dz = q.effect_ms / q.sd_ms
    if dz is not None:
        answer |= {"dz": dz, "participants_needed": participants_needed(dz, q.power, q.alpha)}
        if q.participants:
            answer["power"] = power(dz, q.participants, q.alpha)
    if pilot and pilot.cautious_effect_ms is not None and question.effect_ms is None and q.sd_ms:
        cautious = participants_needed(pilot.cautious_effect_ms / q.sd_ms, q.power, q.alpha)
        answer["participants_needed_cautious"] = cautious
    return {
        "format": FORMAT,
        "simulated": bool(pilot and pilot.simulated),
        "assumed": {name: value for name, value in asdict(q).items() if value is not None},
        "pilot": asdict(pilot) if pilot else None,
        **answer,
    }


def _completed(q: PowerQuestion, pilot: Pilot | None) -> PowerQuestion:
    """Fill the question's gaps from the pilot, and refuse values that clash or are too few."""
    parts = [q.true_sd_ms, q.trial_sd_ms, q.trials, pilot]
    if q.dz is not None and any(v is not None for v in [q.effect_ms, q.sd_ms, *parts]):
        raise failure("power.dz_stands_alone", option=Option("dz"))
    if q.sd_ms is not None and any(v is not None for v in parts):
        raise failure(
            "power.sd_stands_alone",
            sd=Option("sd_ms"),
            true_sd=Option("true_sd_ms"),
            trial_sd=Option("trial_sd_ms"),
            pilot=Option("pilot"),
        )
    if pilot:
        names = ("effect_ms", "true_sd_ms", "trial_sd_ms", "trials")
        q = replace(q, **{name: getattr(pilot, name) for name in names if getattr(q, name) is None})
        if q.true_sd_ms is None:
            raise failure(
                "power.pilot_of_one", message("power.add_true_sd", option=Option("true_sd_ms"))
            )
    if q.dz is None and None in (q.effect_ms, q.sd_ms) and None in (q.true_sd_ms, q.trial_sd_ms):
        ways = (
            message("power.way", command=command("power", *way), keywords=listed(way, 4, "comma"))
            for way in (list(starmap(Option, values.items())) for values in _WAYS)
        )
        raise failure("power.say_what", ways=joined(ways, "\n  "))
    if q.power <= q.alpha:
        raise failure("power.below_alpha", power=Option("power"), alpha=Option("alpha"))
    return q


def _add_ranges(answer: dict[str, Any], ends: list[dict[str, Any]], trials: int) -> None:
    """Add NAME_range for each answer, from its values at the two ends of the true SD's interval."""

    def ranges(rows: list[dict[str, Any]], *names: str) -> dict[str, list[Any]]:
        return {
            f"{name}_range": sorted(
                (row[name] for row in rows), key=lambda x: inf if x is None else x
            )
            for name in names
            if name in rows[0]
        }

    answer |= ranges(ends, "reliability", "trials_for_reliability", "trials_for_power", "power")
    for row, *at_ends in zip(answer["by_trials"], *(end["by_trials"] for end in ends), strict=True):
        row |= ranges(at_ends, "reliability", "participants_needed")
        if row["trials"] == trials:
            answer |= ranges(at_ends, "participants_needed")


def _from_noise(q: PowerQuestion, noise: Noise, trials: int) -> dict[str, Any]:
    answer: dict[str, Any] = {
        "reliability": noise.reliability(trials),
        "trials_for_reliability": noise.trials_for_reliability(q.reliability),
        "by_trials": [],
    }
    for count in sorted({*TRIAL_COUNTS, trials}):
        row: dict[str, Any] = {"trials": count, "reliability": noise.reliability(count)}
        if q.effect_ms is not None:
            dz = q.effect_ms / noise.effect_sd(count)
            row |= {"dz": dz, "participants_needed": participants_needed(dz, q.power, q.alpha)}
        answer["by_trials"].append(row)
    if q.participants and q.effect_ms is not None:
        needed = noise.trials_for_power(q.effect_ms, q.participants, q.power, q.alpha)
        answer["trials_for_power"] = needed
        answer["power"] = power(q.effect_ms / noise.effect_sd(trials), q.participants, q.alpha)
    return answer

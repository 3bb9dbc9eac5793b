"""`trend --json`. docs/tracking.md describes each key. What is not known is null."""

import math
from dataclasses import asdict
from typing import Any

from strooplab.analysis.trend.diary import Session, session_rows
from strooplab.analysis.trend.everyone import Trend
from strooplab.analysis.trend.experiments import ExperimentState
from strooplab.analysis.trend.person import Link, PersonHistory
from strooplab.store.row import SIMULATED

FORMAT = 1


def as_json(trend: Trend) -> dict[str, Any]:
    return {
        "format": FORMAT,
        "simulated": trend.simulated,
        "notes": list(trend.notes),
        "warnings": list(trend.warnings),
        "sessions": [_session(row) for row in session_rows(trend.sessions)],
        "participants": _people(trend.people),
    }


def _people(histories: list[PersonHistory]) -> dict[str, Any]:
    """Each person's daily test or, with none, their vigilance test, which is also under `pvt`."""
    people: dict[str, Any] = {}
    for history in histories:
        own = _person(history)
        people.setdefault(history.name, {**own, "pvt": None})
        if history.vigilance:
            people[history.name]["pvt"] = own
    return people


def _session(row: Session) -> dict[str, Any]:
    return {
        "participant": row["participant"],
        "session": row["session"],
        "verdict": row["task_verdict"] or None,
        "left_out": row["left_out"] or None,
        "variant": row["variant"] or None,
        "simulated": SIMULATED in row["source"],
        "setup": row["setup"] or None,
        "changed": row["changed"],
        "tags": {**row["tags"], **row["joined"]},
        "trials": int(row["trials"]),
        "task_rt_ms": _rounded(row["task_rt_ms"]),
        "expected_ms": _rounded(row["task_expected_ms"]),
        "usual_range_ms": _pair(row["task_low_ms"], row["task_high_ms"]),
        "z": _rounded(row["task_z"]),
        "simple_rt_ms": _rounded(row["simple_rt_ms"]),
        "simple_verdict": row["simple_verdict"] or None,
        "accuracy": _rounded(row["accuracy"], 4),
        "lapses": None if math.isnan(row["lapses"]) else int(row["lapses"]),
        "response_speed": _rounded(1000 / row["task_rt_ms"], 4) if row["vigilance"] else None,
        "false_starts": None if math.isnan(row["false_starts"]) else int(row["false_starts"]),
        "experiment_day": (row["experiment"] and row["experiment"].day) or None,
        "interference_ms": _rounded(row["interference_ms"]),
        "stroop_effect_ms": _rounded(row["stroop_effect_ms"]),
    }


def _person(person: PersonHistory) -> dict[str, Any]:
    pooled = None
    if found := person.interference:
        pooled = {
            "effect": found.effect,
            "ms": _rounded(found.ms),
            "ci95_ms": _pair(*found.interval),
            "sessions": found.sessions,
            "more_sessions": found.more_sessions,
        }
    return {
        "sessions": len(person.counted),
        "streak": asdict(person.streak),
        "bests": {
            name: {"value": _rounded(best.value, 4), "session": best.session}
            for name, best in person.bests.items()
        },
        "pooled": pooled,
        "tags": {link.name: _link(link) for link in person.tags},
        "time_of_day": {link.name: _link(link) for link in person.times_of_day},
        "experiments": list(map(_experiment, person.experiments)),
    }


def _experiment(state: ExperimentState) -> dict[str, Any]:
    found = state.effect
    return {
        "tag": state.experiment.tag,
        "began": state.experiment.began,
        "days": state.days,
        "more_days": state.more_days,
        "next_with": state.next_with,
        "ms": _rounded(found.ms) if found else None,
        "ci95_ms": _pair(found.low_ms, found.high_ms) if found else None,
        "p": found.p if found else None,
    }


def _link(link: Link) -> dict[str, Any]:
    found = link.estimate
    return {
        "sessions": link.sessions,
        "per_unit": link.per_unit,
        # Not rounded: per step walked, the size is a tiny fraction of a ms.
        "ms": found.ms if found else None,
        "ci95_ms": list(found.interval) if found else None,
        "associated": found.clear if found else None,
    }


def _rounded(value: float, digits: int = 2) -> float | None:
    return round(value, digits) if math.isfinite(value) else None


def _pair(low: float, high: float) -> list[float | None] | None:
    return [_rounded(low), _rounded(high)] if math.isfinite(low) else None

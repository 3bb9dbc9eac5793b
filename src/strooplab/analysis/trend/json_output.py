"""`trend --json`. docs/outputs.md describes each key. What is not known is null."""

import math
from dataclasses import asdict
from typing import Any

from strooplab.analysis.trend.diary import Session, session_rows
from strooplab.analysis.trend.everyone import Trend
from strooplab.analysis.trend.experiments import ExperimentState
from strooplab.analysis.trend.links.finding import Link
from strooplab.analysis.trend.measure import MEASURES, SCORE, SPEED
from strooplab.analysis.trend.person import PersonHistory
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
    """Each person's first history, of RTs if they have one. The others have keys of their own."""
    people: dict[str, Any] = {}
    keys = {SCORE: "scored", SPEED: "pvt"}
    for history in histories:
        own = _person(history)
        people.setdefault(history.name, {**own, **dict.fromkeys(keys.values())})
        if key := keys.get(history.measure.name):
            people[history.name][key] = own
    return people


def _session(row: Session) -> dict[str, Any]:
    forecast = [row[f"task_{name}"] for name in ("expected", "low", "high")]
    unknown, is_scored = [math.nan] * 3, row["measure"] == SCORE
    ms, points = (unknown, [-cost for cost in forecast]) if is_scored else (forecast, unknown)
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
        "expected_ms": _rounded(ms[0]),
        "usual_range_ms": _pair(ms[1], ms[2]),
        "score": _rounded(row["score"]),
        "expected_score": _rounded(points[0]),
        "usual_range_score": _pair(points[2], points[1]),
        "z": _rounded(row["task_z"]),
        "simple_rt_ms": _rounded(row["simple_rt_ms"]),
        "simple_verdict": row["simple_verdict"] or None,
        "accuracy": _rounded(row["accuracy"], 4),
        "lapses": None if math.isnan(row["lapses"]) else int(row["lapses"]),
        "response_speed": _rounded(1000 / row["task_rt_ms"], 4)
        if row["measure"] == SPEED
        else None,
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
        "smallest_change": _rounded(person.latest["task_smallest_change"]),
        "pooled": pooled,
        "tags": {link.name: _link(link, person.measure.name) for link in person.tags},
        "time_of_day": {
            link.name: _link(link, person.measure.name) for link in person.times_of_day
        },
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
        **_change(
            state.measure,
            [round(x, 2) for x in (found.size, found.low, found.high)] if found else [],
        ),
        "p": found.p if found else None,
    }


def _link(link: Link, measure: str) -> dict[str, Any]:
    found = link.estimate
    return {
        "sessions": link.sessions,
        "per_unit": link.unit is not None,
        # Not rounded: per step walked, the size is a tiny fraction of a ms.
        **_change(measure, [found.size, *found.interval] if found else []),
        "associated": link.clear if found else None,
    }


def _change(measure: str, costs: list[float]) -> dict[str, Any]:
    """A difference in cost and its interval, in ms or else in points."""
    unit = "points" if measure == SCORE else "ms"
    size, *ends = [MEASURES[measure].change(cost) for cost in costs] or [math.nan]
    known = (size, sorted(ends)) if ends else (None, None)
    return {"ms": None, "ci95_ms": None, unit: known[0], f"ci95_{unit}": known[1]}


def _rounded(value: float, digits: int = 2) -> float | None:
    return round(value, digits) if math.isfinite(value) else None


def _pair(low: float, high: float) -> list[float | None] | None:
    return [_rounded(low), _rounded(high)] if math.isfinite(low) else None

"""A row for each person and day, with its tags, for a spreadsheet."""

from datetime import date
from typing import Any

import pandas as pd

from strooplab.analysis.trend.diary import Session, session_rows
from strooplab.analysis.trend.everyone import Trend
from strooplab.analysis.trend.links.finding import own_values
from strooplab.analysis.trend.measure import RT, SCORE, SPEED
from strooplab.store.row import SIMULATED

_FIGURES = ("task_rt_ms", "simple_rt_ms", "interference_ms", "stroop_effect_ms", "lapses")


def day_table(trend: Trend) -> pd.DataFrame:
    """A day's figures are those of its first session that counts, and its tags those of all."""
    days, tags = [], []
    for (name, day), own in trend.sessions.groupby(["participant", "day"]):
        sessions = list(session_rows(own))
        counting = [session for session in sessions if not session["left_out"]]
        daily, scored, vigilance = (
            next((each for each in counting if each["measure"] == kind), None)
            for kind in (RT, SCORE, SPEED)
        )
        days.append(
            {
                "participant": name,
                "date": date.fromordinal(int(str(day))).isoformat(),
                "sessions": len(sessions),
                "left_out": "" if counting else sessions[-1]["left_out"],
                **(_daily(daily) if daily else {}),
                **(_scored(scored) if scored else {}),
                **(_vigilance(vigilance) if vigilance else {}),
                "simulated": int(any(SIMULATED in session["source"] for session in sessions)),
            }
        )
        tags.append(
            {k: x for each in sessions[::-1] for k, x in (each["tags"] | each["joined"]).items()}
        )
    table = pd.DataFrame(days)
    noted = pd.DataFrame(tags, index=table.index).astype(float)
    for tag in {name for own in trend.sessions["tags"] for name in own}:
        noted[tag] = own_values(tags, tag)
    noted = noted.rename(columns=lambda name: f"{name} (tag)" if name in table else name)
    return table.drop(columns="simulated").join(noted).join(table["simulated"]).convert_dtypes()


def _daily(session: Session) -> dict[str, Any]:
    return {
        "time": _time(session),
        "variant": session["variant"],
        "setup": session["setup"],
        "verdict": session["task_verdict"],
        **{name: round(session[name], 1) for name in _FIGURES},
        "expected_ms": round(session["task_expected"], 1),
        "accuracy": round(session["accuracy"], 3),
    }


def _scored(session: Session) -> dict[str, Any]:
    return {
        "score_time": _time(session),
        "score_setup": session["setup"],
        "score_verdict": session["task_verdict"],
        "score": session["score"],
        "expected_score": round(-session["task_expected"], 1),
    }


def _vigilance(session: Session) -> dict[str, Any]:
    return {
        "pvt_time": _time(session),
        "pvt_setup": session["setup"],
        "pvt_verdict": session["task_verdict"],
        "pvt_speed": round(1000 / session["task_rt_ms"], 3),
        "pvt_lapses": session["lapses"],
        "pvt_false_starts": session["false_starts"],
    }


def _time(session: Session) -> str:
    return "" if pd.isna(session["hour"]) else f"{session['start']:%H:%M}"

"""The work behind Track that needs pandas: the list of days, the history's page and its table."""

import math
from pathlib import Path

from strooplab.analysis.trend.diary import Session, session_rows
from strooplab.analysis.trend.experiments import ExperimentState
from strooplab.analysis.trend.wording import answer_name, measure_of, verdict_name
from strooplab.app.diary.days import histories
from strooplab.app.export import ExportRequest, export
from strooplab.app.trend import TrendRequest, trend
from strooplab.data.readers import Refusal
from strooplab.home import report_folders
from strooplab.home.messages import Json
from strooplab.home.worker import JobLine
from strooplab.store.diary.attached import AttachedTable, attach
from strooplab.store.diary.folder import daily_folder
from strooplab.store.reports import note_holdings
from strooplab.store.row import SIMULATED
from strooplab.store.sessions import Store
from strooplab.text.wording import Edge


def every_diary() -> dict[str, Json]:
    """By name. A person's tests of every kind are listed together, the latest first."""
    diaries: dict[str, Json] = {}
    for person in histories():
        days = [*map(_day, session_rows(person.both))][::-1]
        diary = diaries.setdefault(person.name, {"days": days, "experiments": []})
        diary["experiments"] += map(_experiment, person.experiments)
    return diaries


def _day(session: Session) -> Json:
    value = measure_of(session).of_cost(session["task_cost"])
    return {
        "file": Path(session["files"][0]).name,
        "start": f"{session['start']:%Y-%m-%dT%H:%M}",  # on the person's own clock
        "variant": session["variant"],
        "measure": session["measure"],
        "value": value if math.isfinite(value) else None,
        "verdict": verdict_name(session).replace("-", "_"),
        "left_out": session["left_out"],
        "tags": session["tags"],
        "simulated": SIMULATED in session["source"],
    }


def _experiment(state: ExperimentState) -> Json:
    effect = state.effect and {"answer": answer_name(state), "size": abs(state.effect.size)}
    return {
        "tag": state.experiment.tag,
        "more_days": state.more_days,
        "next_with": state.next_with,
        "effect": effect,
    }


def written_history(
    line: JobLine,
    name: str,
    sheet: Path | None,
    date_order: str | None,
    out: Path | None,
    edge: Edge,
) -> Json:
    """The page or, with `out`, the table of days. Or else the orders that the dates may have."""
    folder = daily_folder()
    try:
        if out:
            request = ExportRequest(
                paths=[folder],
                to="days",
                out=out / "days.xlsx",
                participant=name,
                join=sheet,
                date_order=date_order,
            )
            path = export(request, warn=line.warn, progress=line.progress).path
            made = {"link": report_folders.link(out, path), "name": path.name}
            note_holdings(
                out,
                [
                    each.record.id[:2]
                    for each in Store(folder).sessions()
                    if each.participant == name
                ],
            )
        else:
            asked = TrendRequest(edge=edge, participant=name, join=sheet, date_order=date_order)
            for warning in trend(asked, progress=line.progress).trend.warnings:
                line.warn(warning)
            made = {"link": "history"}
    except Refusal as error:
        if orders := [each.values[0] for each in error.remedies if each.option == "date_order"]:
            return {"orders": orders, "cause": error.cause}
        raise
    if sheet:  # only now is it certain that the table can be joined
        attach(folder, name, AttachedTable(sheet, date_order))
    return made

"""Withdrawing someone from a study or a class, with all that the page has made of their data."""

from pathlib import Path

from strooplab.app.study.withdrawal import Belongings, WithdrawRequest, belongings, withdraw
from strooplab.home import reports
from strooplab.home.actions import Home
from strooplab.home.messages import Json


def foresee(home: Home, request: WithdrawRequest) -> Json:
    found = belongings(request)
    return {"sessions": len(found.sessions), "reports": len(_reports_with(home, found))}


def carry_out(home: Home, request: WithdrawRequest) -> Json:
    # An analysis under way may be about to write this person's numbers, and a drop may hold them.
    for lane in ("analyse", "export"):
        home.jobs.forget(lane)
    home.drops.clear()
    for report in _reports_with(home, belongings(request)):
        reports.delete(report)
    withdraw(request)
    return {}


def _reports_with(home: Home, found: Belongings) -> list[Path]:
    return reports.holding(home.folder, [(s.participant, s.started) for s in found.sessions])

"""Withdrawing someone, with all that the page has made of their data."""

from pathlib import Path

from strooplab.app.study.withdrawal import WithdrawRequest, belongings, withdraw
from strooplab.errors import failure
from strooplab.home.actions import Home
from strooplab.home.messages import Json
from strooplab.store.withdrawing import Belongings


def foresee(home: Home, request: WithdrawRequest) -> Json:
    found = belongings(request)
    return {
        "sessions": len(found.sessions),
        "reports": len(found.reports),
        "files": [each.path.name for each in found.sessions],
        "warnings": found.warnings,
        "shared": [path.name for path in found.shared],
    }


def carry_out(home: Home, request: WithdrawRequest, agreed: int | None) -> Json:
    """`agreed` is how many sessions the user was told of."""
    found = belongings(request)
    if agreed not in (None, len(found.sessions)):
        raise failure("sessions.plan_outdated", who=found.participant)
    _close_what_holds(home, found)
    withdraw(request, found)
    return {}


def _close_what_holds(home: Home, found: Belongings) -> None:
    """Another study's analysis stays open, and so do the dropped files that it rests on."""
    reports, folders = {path.name for path in found.reports}, {s.folder for s in found.sessions}
    in_use = set[str]()
    for lane, job in home.jobs.views().items():
        about = job["about"]
        if job.get("began", {}).get("participant") == found.participant:
            home.jobs.forget(lane)  # it says how their session ended
        if lane not in ("analyse", "export", "history"):
            continue
        # Until it has read its files, an analysis has not noted whom it holds.
        may_hold = "link" not in job.get("result", {}) and (
            about.get("source", "").startswith("drop:") or Path(about.get("folder", "")) in folders
        )
        is_diary = lane == "history" and about["name"] == found.participant
        if may_hold or is_diary or about.get("report") in reports:
            home.jobs.forget(lane)
        else:
            in_use |= {about.get("source", "").removeprefix("drop:"), about.get("people") or ""}
    home.drops.clear(but=in_use)

"""Withdraw one person: first see what would be deleted, and then delete just that."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from strooplab.errors import failure
from strooplab.store import withdrawing
from strooplab.store.participants import checked_name
from strooplab.store.withdrawing import Belongings


@dataclass(frozen=True, kw_only=True)
class WithdrawRequest:
    folder: Path
    participant: str
    study: str | None = None  # needed where the code is in several
    within: Sequence[Path] = ()  # the folders in which the code is theirs; by default all
    start_page: Path | None = None  # its folder, whose reports go too, if `folder` is not in it


def belongings(request: WithdrawRequest) -> Belongings:
    if not request.folder.is_dir():
        raise failure("sessions.no_folder", folder=request.folder)
    name = checked_name(request.participant)
    return withdrawing.belongings(
        request.folder, name, request.study, request.within, request.start_page
    )


def withdraw(request: WithdrawRequest, shown: Belongings | None = None) -> Belongings:
    """`shown` is what the user has agreed to. A session that has come since then is not."""
    found = belongings(request)
    agreed = {each.recorded.id for each in (shown or found).sessions}
    if any(each.recorded.id not in agreed for each in found.sessions):
        raise failure("sessions.plan_outdated", who=found.participant)
    withdrawing.withdraw(found)
    # A class may have written a pupil's file once more, before it saw the record.
    if (rest := belongings(request)).paths:
        withdrawing.withdraw(rest)
    return found

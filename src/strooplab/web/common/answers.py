"""A response as a browser reports it, and the check that it could have happened."""

from typing import Annotated, Literal, get_args

from pydantic import Field

from strooplab.errors import StrooplabError
from strooplab.experiments.design.plan import Trial
from strooplab.experiments.design.task import Task
from strooplab.experiments.session.fold import SHORTEST_MS, Fold
from strooplab.experiments.session.rows import Response
from strooplab.experiments.session.showing import call_window_ms
from strooplab.text.messages import message
from strooplab.web.common.guards import Upload

# Every other flag is the server's to set.
DeviceFlag = Literal["slow-frames", "recoloured"]
BrowserFlag = Literal[
    "early-press",
    "held-key",
    "early-onset",
    "late-onset",
    "page-hidden",
    "focus-lost",
    "resumed",
    DeviceFlag,
]
_Ms = Annotated[float, Field(ge=0)]


class ReportedAnswer(Upload):
    """What was pressed and when, by the page's own clock. The server judges if it was right."""

    answer: str = Field(max_length=60)
    rt_ms: _Ms | None
    call_ms: _Ms | None
    input: Literal["", "keyboard", "mouse", "touch"]
    # The page of an earlier release does not say, and takes only events that have a time stamp.
    timestamp: Literal["browser-event", "browser-handler"] = "browser-event"
    flags: tuple[BrowserFlag, ...] = Field(max_length=len(get_args(BrowserFlag)))


class ImpossibleAnswer(StrooplabError):
    """No presses in this trial can have given the reported answer. The message says why."""


def checked_response(reported: ReportedAnswer, task: Task, trial: Trial) -> Response:
    """The reported answer as a response. Raises ImpossibleAnswer if it cannot have happened."""
    answer, rt_ms, call_ms = reported.answer, reported.rt_ms, reported.call_ms
    stamp = reported.timestamp if answer else ""
    response = Response(answer, rt_ms, call_ms, reported.input, stamp, frozenset(reported.flags))
    limits = (0, trial.deadline_ms, call_window_ms(task))
    objections = {
        message("browser.impossible.not_on_offer"): answer
        not in ("", *task.game.offered(trial.stimulus)),
        message("browser.impossible.incomplete"): (
            len({bool(answer), rt_ms is not None, bool(reported.input)}) > 1
        ),
        message("browser.impossible.before_onset"): any(
            ms is not None and ms < SHORTEST_MS for ms in (rt_ms, call_ms)
        ),
        message("browser.impossible.after_deadline"): (rt_ms or 0) > Fold(*limits).closes_ms,
        message("browser.impossible.no_call"): call_ms is not None and not task.game.takes_calls,
        message("browser.impossible.late_call"): (call_ms or 0) > Fold(*limits, response).closes_ms,
    }
    for objection, holds in objections.items():
        if holds:
            raise ImpossibleAnswer(objection)
    return response

"""A finished trial as a page reports it, and how it becomes a row."""

from typing import Annotated

from pydantic import Field

from strooplab.experiments.design.plan import Block, Trial
from strooplab.experiments.design.task import Task
from strooplab.experiments.session.rows import Identity, make_row
from strooplab.stimuli.display_context import DisplayContext
from strooplab.store.row import Row
from strooplab.web.common.answers import ImpossibleAnswer, ReportedAnswer, checked_response
from strooplab.web.common.guards import Upload

Moment = Annotated[float, Field(ge=-1e12, le=1e12)]


class Device(Upload):
    """Enough about a device to judge its timing, and too little to tell whose it is."""

    width_px: int = Field(ge=0, le=100_000)
    height_px: int = Field(ge=0, le=100_000)
    refresh_hz: float = Field(ge=1, le=1000)
    touch: bool


class TimedAnswer(ReportedAnswer):
    """An answer, and when its stimulus was shown."""

    planned_onset_ms: Moment
    onset_ms: Moment
    duration_ms: Moment | None
    apart_ms: Moment | None = None  # between the word and its colour
    dropped_frames: int = Field(ge=0, le=10**9)


class UploadedTrial(TimedAnswer):
    """A finished trial, and which one it was."""

    index: int = Field(ge=0)  # how many of the session's trials come before it
    key: str = Field(max_length=40)  # from `trial_key`, and no key of the keyboard


class Refused(Exception):
    """What a page sent does not fit its session. The message says why."""


def trial_key(block: Block, trial: Trial) -> str:
    """A name for the trial that stays the same when repeated practice changes its index."""
    return f"{block.place}/{trial.phase}/{trial.number}"


def row_of(who: Identity, block: Block, context: DisplayContext, uploaded: UploadedTrial) -> Row:
    """The row, with the stimulus from the plan and not the page, and judged anew."""
    trial, task = block.trials[uploaded.index - block.start], block.task
    refusal = f"Trial {uploaded.index + 1} is refused"
    if uploaded.key != trial_key(block, trial):
        raise Refused(f"{refusal}: it is not the trial that was due.")
    try:
        return answered_row(who, task, trial, context.shown(trial.stimulus), uploaded)
    except ImpossibleAnswer as reason:
        raise Refused(f"{refusal}: {reason}.") from None


def answered_row(who: Identity, task: Task, trial: Trial, shown: str, answer: TimedAnswer) -> Row:
    """Raises ImpossibleAnswer if the answer cannot have happened in this trial."""
    return make_row(
        who,
        task.variant.name,
        task.game,
        trial,
        checked_response(answer, task, trial),
        apart_ms=answer.apart_ms,
        shown=shown,
        planned_onset_ms=answer.planned_onset_ms,
        onset_ms=answer.onset_ms,
        duration_ms=answer.duration_ms,
        dropped_frames=answer.dropped_frames,
    )

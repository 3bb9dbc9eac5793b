"""What a pupil's page may send."""

from typing import Annotated

from pydantic import Field

from strooplab.web.common.finished_trials import Device, UploadedTrial
from strooplab.web.common.guards import Upload

MOST_BYTES = 32_768
MOST_UPLOADED_TRIALS = 50


class Joining(Upload):
    consented: bool
    device: Device


class OpeningChoices(Upload):
    """Every choice so far on the screens before the first task."""

    choices: list[Annotated[str, Field(max_length=10)]] = Field(max_length=2000)


class StepAnswers(Upload):
    step: int
    answers: dict[str, str] = Field(default={}, max_length=10)
    seconds: float | None = Field(default=None, ge=0)  # that the step took, once it has ended


class UploadedTrials(Upload):
    trials: list[UploadedTrial] = Field(min_length=1, max_length=MOST_UPLOADED_TRIALS)


class StoppedClock(Upload):
    number: int = Field(ge=0)  # of the session's tries against the clock, from 0
    trials: int = Field(default=0, ge=0)
    whole: bool = False

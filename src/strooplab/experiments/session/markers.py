"""What is marked for EEG and eye trackers, and with which codes."""

from typing import Protocol

from strooplab.experiments.design.plan import Trial
from strooplab.experiments.design.task import Task
from strooplab.rules.base import CONDITIONS
from strooplab.store.settings.item_row import RESPONSE_CODES

PRACTICE = 10  # added to an onset's code
RIGHT, WRONG, NO_RESPONSE = RESPONSE_CODES


class Markers(Protocol):
    def send(self, code: int, label: str, time: float) -> None:
        """Mark an event that happened at `time` on the stage's clock. This must not block."""


def onset_code(task: Task, trial: Trial) -> int:
    """An item's own code, or else its part's, or else the condition's. Practice has the last."""
    condition, item = task.game.condition(trial.stimulus), trial.stimulus.item
    # Every condition that is not one of the usual ones takes the next code.
    usual = (*CONDITIONS, condition).index(condition) + 1
    if trial.phase == "practice":
        return usual + PRACTICE
    part = task.design.marker
    return (
        (item and item.marker) or (part.get(condition) if isinstance(part, dict) else part) or usual
    )

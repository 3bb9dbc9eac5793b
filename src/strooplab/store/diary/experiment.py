"""A person's experiment on themselves, as each of its sessions stores it in its JSON file."""

import re
from dataclasses import asdict, dataclass
from random import Random
from typing import Any

from strooplab.store.record import SessionRecord

FORMAT = 1
BLOCK = 4  # days, of which two are with the tag and two without
LONGEST = 80  # days
ANSWERED, ENDED = "answered", "ended"  # an experiment is over in one of these two ways


@dataclass(frozen=True)
class Experiment:
    tag: str
    variant: str  # only days with this task take part
    began: str  # the date and time, which also tells it from other experiments
    schedule: str  # a 1 for each day with the tag, and a 0 for each without
    day: int = 0  # this session's, counting test days from 1; 0 if it takes no part
    over: str = ""

    def is_with(self, day: int) -> bool:
        return self.schedule[day - 1] == "1"

    def stored(self) -> dict[str, Any]:
        return {"format": FORMAT, **asdict(self)}


def dealt_schedule(rng: Random) -> str:
    blocks = (rng.sample("01" * (BLOCK // 2), BLOCK) for _ in range(LONGEST // BLOCK))
    return "".join(day for block in blocks for day in block)


def experiment_in(record: SessionRecord) -> Experiment | None:
    """The session's experiment, or None if it has none or a damaged one."""
    stored = record.experiment
    if stored.get("format") != FORMAT:
        return None
    texts = [stored.get(name) for name in ("tag", "variant", "began", "schedule", "over")]
    if not all(isinstance(text, str) for text in texts):
        return None
    tag, variant, began, schedule, over = map(str, texts)
    day = stored.get("day")
    if not re.fullmatch("[01]+", schedule) or type(day) is not int or not 0 <= day <= len(schedule):
        return None
    return Experiment(tag, variant, began, schedule, day, over)

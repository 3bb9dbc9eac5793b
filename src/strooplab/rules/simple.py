"""Simple reaction: one signal and one key. The daily test begins with it."""

from dataclasses import dataclass
from typing import ClassVar

from strooplab.rules.base import Cell, Game, Mistake, Stimulus
from strooplab.rules.description import Description
from strooplab.text.messages import message

GO = "go"
# The vigilance test is the variant of this name, scored within these limits.
VIGILANCE = "pvt"
FALSE_START_MS, LAPSE_MS, TIMEOUT_MS = 100, 355, 30_000


@dataclass(frozen=True, kw_only=True)
class SimpleReaction(Game):
    name: ClassVar[str] = "simple"
    colours: tuple[str, ...] = ()

    def describe(self) -> Description:
        return Description(
            shown=message("tasks.simple.shown"),
            conditions={"simple": message("tasks.simple.condition.simple")},
        )

    def offered(self, stimulus: Stimulus) -> tuple[str, ...]:
        return (GO,)

    def expected(self, stimulus: Stimulus) -> tuple[str, ...]:
        return (GO,)

    def condition(self, stimulus: Stimulus) -> str:
        return "simple"

    def mistake(self, stimulus: Stimulus, response: str) -> Mistake:
        return Mistake.OTHER

    def shares(self) -> dict[str, float]:
        return {"simple": 1}

    def _all_cells(self) -> list[Cell]:
        return [Cell("simple", "", (), (), Stimulus())]

"""The one number by which a session is judged: its task RT, its score, or its response speed.

The models see each as a cost, of which less is better. That is the RT in ms, the score with a
minus sign, or the RT that goes with the speed.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from strooplab.text import numbers as f

RT, SCORE, SPEED = "rt", "score", "speed"


@dataclass(frozen=True)
class DailyMeasure:
    name: str
    of_cost: Callable[[Any], Any]  # the number that people are shown, for one cost or a column
    digits: int = 0
    unit: str = ""

    def number(self, cost: float) -> f.Numeral:
        return f.number(self.of_cost(cost), self.digits)

    def with_unit(self, cost: float) -> f.Numeral:
        return f.Numeral(self.number(cost) + self.unit)

    def change(self, cost: float) -> float:
        """A difference in cost, in ms or in points."""
        return -cost if self.name == SCORE else cost

    def word(self, verdict: str) -> str:
        """A score that is `faster` than usual is called better, and one that is `slower` worse."""
        words = {"faster": "better", "slower": "worse"} if self.name == SCORE else {}
        return words.get(verdict, verdict)


MEASURES = {
    RT: DailyMeasure(RT, lambda cost: cost, unit=" ms"),
    SCORE: DailyMeasure(SCORE, lambda cost: -cost),
    SPEED: DailyMeasure(SPEED, lambda cost: 1000 / cost, digits=2, unit=" /s"),
}

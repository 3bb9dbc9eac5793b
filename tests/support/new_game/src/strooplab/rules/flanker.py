"""A coloured disc between two copies of a word. The answer is the disc's colour."""

from dataclasses import dataclass
from typing import ClassVar

from strooplab.rules.base import Cell, Game, Mistake, Stimulus, congruency
from strooplab.rules.description import Description, Score


@dataclass(frozen=True, kw_only=True)
class Flanker(Game):
    name: ClassVar[str] = "flanker"
    scores: ClassVar[tuple[Score, ...]] = (
        Score("clutter_cost", "clutter cost", "neutral", "alone", "Clutter is XXXX against none."),
        Score("red_cost", "red against other words", "red word", "other word"),
    )
    colours: tuple[str, ...] = ("red", "blue", "yellow")

    def describe(self) -> Description:
        return Description(
            shown="A disc stood between two words, and the right answer was its colour.",
            keys="Three discs showed the keys.",
            conditions={"alone": "the disc has no words beside it"},
            effect_names={"interference": "flanker effect"},
        )

    def offered(self, stimulus: Stimulus) -> tuple[str, ...]:
        return self.colours

    def expected(self, stimulus: Stimulus) -> tuple[str, ...]:
        return (stimulus.colour,)

    def condition(self, stimulus: Stimulus) -> str:
        return "alone" if stimulus.circle else congruency(stimulus)

    def kind(self, stimulus: Stimulus) -> str:
        return stimulus.word and ("red word" if stimulus.word == "red" else "other word")

    def mistake(self, stimulus: Stimulus, response: str) -> Mistake:
        return Mistake.IGNORED_FEATURE if response == stimulus.word else Mistake.OTHER

    def shares(self) -> dict[str, float]:
        return {"neutral": 1, "incongruent": 1, "alone": 1}

    def _all_cells(self) -> list[Cell]:
        stimuli = [Stimulus(w, c, "colour") for c in self.colours for w in (*self.colours, "")]
        stimuli += [Stimulus("", colour, "colour", circle=True) for colour in self.colours]
        return [Cell(self.condition(s), "", (s.colour, s.word), (s.colour,), s) for s in stimuli]

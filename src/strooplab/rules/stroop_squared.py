"""Stroop Squared: pick the choice whose word names the target's ink."""

from dataclasses import dataclass
from itertools import permutations, product
from typing import ClassVar

from strooplab.rules.base import Card, Cell, Game, Mistake, Stimulus, congruency
from strooplab.rules.description import Description, Score
from strooplab.text.messages import message

CLASHING, MATCHING = "incongruent-choices", "congruent-choices"  # the kinds of trial


@dataclass(frozen=True, kw_only=True)
class StroopSquared(Game):
    name: ClassVar[str] = "stroop_squared"
    scores: ClassVar[tuple[Score, ...]] = (
        Score(
            "choice_cost",
            message("tasks.squared.choice_cost"),
            CLASHING,
            MATCHING,
            message("tasks.squared.about_choice_cost"),
        ),
    )
    colours: tuple[str, ...] = ("red", "blue")

    def __post_init__(self) -> None:
        self._need_colours(2, 2)

    def describe(self) -> Description:
        conditions = {name: message(f"tasks.squared.{name}") for name in self.shares()}
        shown, keys = message("tasks.squared.shown"), message("tasks.squared.keys")
        return Description(shown=shown, keys=keys, spoken=False, conditions=conditions)

    def offered(self, stimulus: Stimulus) -> tuple[str, ...]:
        return tuple(map(str, stimulus.hand))

    def expected(self, stimulus: Stimulus) -> tuple[str, ...]:
        return tuple(str(card) for card in stimulus.hand if card.word == stimulus.colour)

    def condition(self, stimulus: Stimulus) -> str:
        return congruency(stimulus)

    def kind(self, stimulus: Stimulus) -> str:
        return MATCHING if all(card.word == card.ink for card in stimulus.hand) else CLASHING

    def fixed_places(self, stimulus: Stimulus) -> dict[str, str]:
        return {}

    def mistake(self, stimulus: Stimulus, response: str) -> Mistake:
        card = Card.parse(response)
        is_lured = card.word == stimulus.word or card.ink == stimulus.colour
        return Mistake.IGNORED_FEATURE if is_lured else Mistake.OTHER

    def shares(self) -> dict[str, float]:
        return {"congruent": 1, "incongruent": 1}

    def _all_cells(self) -> list[Cell]:
        cells, sides = [], list(permutations(self.colours))
        for word, ink, words, inks in product(self.colours, self.colours, sides, sides):
            stimulus = Stimulus(word, ink, "colour", hand=tuple(map(Card, words, inks)))
            place = f"place {words.index(ink) + 1}"
            factors = (self.kind(stimulus), place, ink)
            cells.append(Cell(congruency(stimulus), "", factors, (place,), stimulus))
        return cells

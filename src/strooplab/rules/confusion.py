"""Confusion: three dice. Play the third colour or, if two dice agree, do the action."""

from dataclasses import dataclass, replace
from itertools import permutations, product
from random import Random
from typing import ClassVar

from strooplab.errors import failure
from strooplab.rules.base import Cell, Game, Mistake, Stimulus, congruency, features
from strooplab.rules.description import Description, Score
from strooplab.text.messages import joined, listed

ACTIONS = ("clap", "drum", "psst", "wow")
# The two kinds of incongruent trial may pull opposite ways, so each is shown beside their mean.
KINDS = (
    Score("false_match", "false-match trials", "false-match", "neutral"),
    Score("answer_shown", "answer-shown trials", "answer-shown", "neutral"),
)


@dataclass(frozen=True, kw_only=True)
class Confusion(Game):
    name: ClassVar[str] = "confusion"
    scores: ClassVar[tuple[Score, ...]] = (
        *KINDS,
        Score(
            "kind_difference",
            "false-match against answer-shown",
            "false-match",
            "answer-shown",
            "On a false-match trial the ignored feature repeats the colour die; on an "
            "answer-shown trial it is the answer.",
        ),
        Score(
            "action_cost",
            "action against card",
            "action",
            "neutral",
            "Action against card is action trials minus neutral card trials.",
            confound="actions have other keys than cards, and those repeat less often.",
        ),
        Score(
            "action_interference",
            "interference in actions",
            "printed action",
            "plain action",
            "Interference in actions is action trials with a printed face minus those with a "
            "neutral one.",
        ),
    )
    colours: tuple[str, ...] = ("red", "blue", "yellow")
    professional: bool = False  # a circle makes the word die's background count
    actions: tuple[str, ...] = ()  # the players' own names for the four symbols

    def __post_init__(self) -> None:
        self._need_colours(3, 3)
        names = {name.strip().casefold() for name in self.actions} - {""}
        if self.actions and not len(names) == len(self.actions) == len(ACTIONS):
            raise failure("game.four_actions")
        if any(len(name) > 40 for name in self.actions):
            raise failure("game.long_action")

    def describe(self) -> Description:
        circle = " With a circle on the colour die, the background took the place of the word."
        names = joined([listed(self.actions)])
        named = f" The symbols stood for actions of the players’ own: {names}."
        blank = ", or XXXX where the background counts" if self.professional else ""
        counts = "the side of the word die that counts" if self.professional else "the word"
        return Description(
            shown="Each trial showed three dice: a colour, a colour word on a coloured background, "
            "and a symbol. Where colour and word differed, the right answer was the card of the "
            "third colour; where they agreed, it was the symbol’s action."
            + circle * self.professional
            + (named if self.actions else ""),
            keys="shown in a legend of three cards, as {legend}, and four action symbols",
            conditions={
                "congruent": "a card is due, and the word stands on its own colour",
                "neutral": f"a card is due, and the word die has a grey background{blank}",
                "incongruent": "a card is due, and the word stands on another colour",
                "action": f"the colour die agrees with {counts}",
            },
        )

    def rule(self, circle: bool) -> str:
        """Which side of the word die counts."""
        return "colour" if circle and self.professional else "word"

    def throws(self) -> list[Stimulus]:
        """Every throw of the printed dice. They are equally likely."""
        return [
            Stimulus(word, colour, self.rule(circle), die, circle, action, action_colour)
            for (word, colour), die, circle, action, action_colour in product(
                permutations(self.colours, 2), self.colours, (False, True), ACTIONS, self.colours
            )
        ]

    def offered(self, stimulus: Stimulus) -> tuple[str, ...]:
        return (*self.colours, *ACTIONS)

    def expected(self, stimulus: Stimulus) -> tuple[str, ...]:
        return (self._answer(stimulus, stimulus.relevant),)

    def _answer(self, stimulus: Stimulus, compared: str) -> str:
        if compared == stimulus.die_colour:
            return stimulus.action
        return next(c for c in self.colours if c not in (compared, stimulus.die_colour))

    def condition(self, stimulus: Stimulus) -> str:
        return "action" if stimulus.relevant == stimulus.die_colour else congruency(stimulus)

    def kind(self, stimulus: Stimulus) -> str:
        if self.condition(stimulus) != "incongruent":
            return ""
        return "false-match" if stimulus.ignored == stimulus.die_colour else "answer-shown"

    def mistake(self, stimulus: Stimulus, response: str) -> Mistake:
        action_due = self.condition(stimulus) == "action"
        if response in ACTIONS:
            return Mistake.WRONG_ACTION if action_due else Mistake.ACTED
        if stimulus.ignored and response == self._answer(stimulus, stimulus.ignored):
            return Mistake.OTHER_RULE if self.professional else Mistake.IGNORED_FEATURE
        return Mistake.MISSED_ACTION if action_due else Mistake.OTHER

    def shares(self) -> dict[str, float]:
        if not self.baseline:
            return {"incongruent": 2, "action": 1}
        return {"congruent": 2, "neutral": 2, "incongruent": 2, "action": 3}

    def _all_cells(self) -> list[Cell]:
        cells = []
        for circle, die, relevant, ignored, action in product(
            (False, True), self.colours, self.colours, (*self.colours, ""), ACTIONS
        ):
            rule = self.rule(circle)
            stimulus = Stimulus(*features(rule, relevant, ignored), rule, die, circle, action)
            (answer,) = self.expected(stimulus)
            face = congruency(stimulus)
            if face != "incongruent" and not self.baseline:
                continue
            # An action trial's word die follows the card trials' rates, or its face would give
            # away that a card is due. A factor named after a condition is dealt at that rate.
            kind = face if answer in ACTIONS else self.kind(stimulus)
            factors = (kind, answer, die, str(circle))
            cells.append(Cell(self.condition(stimulus), rule, factors, (answer,), stimulus))
        return cells

    def deal(self, cell: Cell, rng: Random) -> Stimulus:
        return replace(cell.stimulus, action_colour=rng.choice(self.colours))

"""Confusion: three dice. Play the third colour or, if two dice agree, do the action."""

from dataclasses import dataclass, replace
from itertools import permutations, product
from random import Random
from typing import ClassVar

from strooplab.errors import failure
from strooplab.rules.base import Cell, Game, Mistake, Stimulus, congruency, features
from strooplab.rules.description import Description, Score
from strooplab.text.messages import listed, message

ACTIONS = ("clap", "drum", "psst", "wow")
# The two kinds of incongruent trial may pull opposite ways, so each is shown beside their mean.
KINDS = (
    Score("false_match", message("tasks.score.false_match"), "false-match", "neutral"),
    Score("answer_shown", message("tasks.score.answer_shown"), "answer-shown", "neutral"),
)


@dataclass(frozen=True, kw_only=True)
class Confusion(Game):
    name: ClassVar[str] = "confusion"
    scores: ClassVar[tuple[Score, ...]] = (
        *KINDS,
        Score(
            "kind_difference",
            message("tasks.score.kind_difference"),
            "false-match",
            "answer-shown",
            message("tasks.meaning.kind_difference"),
        ),
        Score(
            "action_cost",
            message("tasks.score.action_cost"),
            "action",
            "neutral",
            message("tasks.meaning.action_cost"),
            confound=message("tasks.confound.action_cost"),
        ),
        Score(
            "action_interference",
            message("tasks.score.action_interference"),
            "printed action",
            "plain action",
            message("tasks.meaning.action_interference"),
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
        neutral, action = (
            ("neutral_pro", "action_pro") if self.professional else ("neutral", "action")
        )
        own = message("tasks.confusion.own_actions", actions=listed(self.actions))
        return Description(
            shown=(
                message("tasks.confusion.dice"),
                message("tasks.confusion.answer"),
                message("tasks.confusion.circle") if self.professional else "",
                own if self.actions else "",
            ),
            keys=message("tasks.confusion.keys"),
            legend=True,
            fillers=self.professional,
            conditions={
                "congruent": message("tasks.confusion.condition.congruent"),
                "neutral": message(f"tasks.confusion.condition.{neutral}"),
                "incongruent": message("tasks.confusion.condition.incongruent"),
                "action": message(f"tasks.confusion.condition.{action}"),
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

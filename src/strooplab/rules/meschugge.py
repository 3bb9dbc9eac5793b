"""Meschugge: a die and a command card say which card of the hand to play."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import permutations, product
from random import Random
from typing import ClassVar, Literal

from strooplab.rules.base import Card, Cell, Game, Mistake, Stimulus
from strooplab.rules.description import Description, Score
from strooplab.text.messages import Message, message

SMALL_HAND = 4
# These speak of a word that clashes with its colour. In the junior game every command does that.
_JUNIOR_TEXTS = (
    *("conditions.neutral", "conditions.incongruent", "projector.slower", "projector.faster"),
    *("projector.axis_slower", "projector.axis_faster", "projector.than_interference"),
)


def contra_card(stimulus: Stimulus) -> Card | None:
    """The command with word and ink swapped. Only a mismatched command has one."""
    if stimulus.word and stimulus.colour and stimulus.word != stimulus.colour:
        return Card(stimulus.colour, stimulus.word)
    return None


def _obeys(card: Card, command: Stimulus, rule: str) -> bool:
    return card.ink == command.word if rule == "colour" else card.word == command.colour


@dataclass(frozen=True, kw_only=True)
class Meschugge(Game):
    name: ClassVar[str] = "meschugge"
    scores: ClassVar[tuple[Score, ...]] = (
        Score(
            "contra_cost",
            message("tasks.score.contra_cost"),
            "contra",
            "incongruent",
            message("tasks.meaning.contra_cost"),
        ),
    )
    edition: Literal[1988, 2009] = 2009
    die: Literal["thrown", "colour", "word"] = "thrown"
    junior: bool = False
    # A sorted hand has four cards too, and each colour that the rule can ask for keeps its place.
    hand: Literal["four", "sorted", "full"] = "four"
    nogo: bool = True  # Meschugge cards among an experiment's commands

    def __post_init__(self) -> None:
        self._need_colours(4, 4)

    @property
    def takes_calls(self) -> bool:
        return self.edition == 1988 and not self.junior and self.hand != "sorted"

    @property
    def rules(self) -> tuple[str, ...]:
        """The faces that the die can show. The junior game has no die."""
        if self.junior:
            return ("",)
        return ("colour", "word") if self.die == "thrown" else (self.die,)

    def describe(self) -> Description:
        small = self.hand != "full"
        hand = (
            message("tasks.meschugge.small_hand" if small else "tasks.meschugge.full_hand"),
            message("tasks.meschugge.card"),
            message("tasks.meschugge.sorted") if self.hand == "sorted" else "",
        )
        answers = Description(
            keys=message("tasks.meschugge.keys"),
            pointer="" if small else message("tasks.meschugge.pointer"),
            spoken=False,
        )
        if self.junior:
            return replace(
                answers,
                shown=(*hand, message("tasks.meschugge.junior")),
                conditions={
                    "neutral": message("tasks.meschugge.condition.no_lure"),
                    "incongruent": message("tasks.meschugge.condition.lure"),
                },
                texts={name: f"junior.{name.partition('.')[2]}" for name in _JUNIOR_TEXTS},
            )
        names = ("incongruent", "nogo", "contra")
        return replace(
            answers,
            shown=(*hand, *self._rules_in_words()),
            fillers="word" in self.rules,
            conditions={
                "neutral": message(f"tasks.meschugge.condition.neutral_{self.die}"),
                **{name: message(f"tasks.meschugge.condition.{name}") for name in names},
            },
        )

    def _rules_in_words(self) -> Iterator[Message]:
        yield message(f"tasks.meschugge.rule.{self.die}")
        if self.nogo:
            yield message("tasks.meschugge.nogo")
        if self.hand != "sorted":
            verdict = "right" if self.edition == 1988 else "forbidden"
            yield message(f"tasks.meschugge.contra_{verdict}")

    def cards(self) -> tuple[Card, ...]:
        """The full hand of 12."""
        return tuple(Card(*pair) for pair in permutations(self.colours, 2))

    def is_right(self, command: Stimulus, card: Card) -> bool:
        if command.word == command.colour:
            return False
        if card == contra_card(command):
            return self.junior or self.edition == 1988
        return not self.junior and _obeys(card, command, command.rule)

    def offered(self, stimulus: Stimulus) -> tuple[str, ...]:
        return tuple(map(str, stimulus.hand))

    def expected(self, stimulus: Stimulus) -> tuple[str, ...]:
        return tuple(str(card) for card in stimulus.hand if self.is_right(stimulus, card))

    def condition(self, stimulus: Stimulus) -> str:
        if stimulus.word == stimulus.colour:
            return "nogo"
        if self.junior:
            lure = Card(stimulus.word, stimulus.colour) in stimulus.hand
            return "incongruent" if lure else "neutral"
        if not stimulus.word or not stimulus.colour:
            return "neutral"
        dealt = len(stimulus.hand) == SMALL_HAND and contra_card(stimulus) in stimulus.hand
        return "contra" if dealt else "incongruent"

    def forbidden(self, stimulus: Stimulus) -> tuple[str, ...]:
        trap = Card(stimulus.word, stimulus.colour) if self.junior else contra_card(stimulus)
        held = (card for card in stimulus.hand if card == trap)
        return tuple(str(card) for card in held if not self.is_right(stimulus, card))

    def may_call(self, stimulus: Stimulus, response: str) -> bool:
        return self.takes_calls and Card.parse(response) == contra_card(stimulus)

    def mistake(self, stimulus: Stimulus, response: str) -> Mistake:
        card = Card.parse(response)
        if self.junior:
            copied = card == (stimulus.word, stimulus.colour)
            return Mistake.IGNORED_FEATURE if copied else Mistake.OTHER
        if card == contra_card(stimulus):
            return Mistake.CONTRA_CARD
        on_colour = stimulus.rule == "colour"
        if card.ink == stimulus.colour if on_colour else card.word == stimulus.word:
            return Mistake.IGNORED_FEATURE
        if self.die == "thrown" and _obeys(card, stimulus, "word" if on_colour else "colour"):
            return Mistake.OTHER_RULE
        return Mistake.OTHER

    def shares(self) -> dict[str, float]:
        small = self.hand != "full"
        if self.junior:
            return (
                {"neutral": 1, "incongruent": 1} if small and self.baseline else {"incongruent": 1}
            )
        weights = {
            "neutral": 3 * self.baseline,
            "incongruent": 3,
            "nogo": self.nogo,
            "contra": self.hand == "four",
        }
        return {condition: float(weight) for condition, weight in weights.items() if weight}

    def small_hands(self, command: Stimulus, *, contra: bool) -> list[tuple[Card, ...]]:
        """Every hand of four with one right card (none on nogo), with or without the contra card.

        Four different words in four different inks give nothing away. A forbidden contra card
        replaces the lure that keeps its other feature unique.
        """
        swapped = contra_card(command)
        hands = [
            tuple(map(Card, self.colours, inks))
            for inks in permutations(self.colours)
            if all(word != ink for word, ink in zip(self.colours, inks, strict=True))
        ]
        without = [hand for hand in hands if swapped not in hand]
        if swapped is None or not (contra or self.junior):
            return without
        if self.is_right(command, swapped):
            return [hand for hand in hands if swapped in hand]
        other = "word" if command.rule == "colour" else "colour"
        return [
            tuple(swapped if _obeys(card, command, other) else card for card in hand)
            for hand in without
        ]

    def _commands(self, rule: str) -> list[Stimulus]:
        faces: list[tuple[str, str]] = list(self.cards())
        if not self.junior:
            faces += [(c, c) for c in self.colours]
            faces += [(c, "") if rule == "colour" else ("", c) for c in self.colours]
        return [Stimulus(word, colour, rule) for word, colour in faces]

    def _all_cells(self) -> list[Cell]:
        commands = [command for rule in self.rules for command in self._commands(rule)]
        if self.hand == "full":
            return [self._cell(replace(command, hand=self.cards())) for command in commands]
        if self.hand == "sorted":
            # It holds no contra card, which would share its place with the right card.
            hands = ((c, hand) for c in commands for hand in self.small_hands(c, contra=False))
            return [self._cell(self.laid_out(replace(c, hand=hand))) for c, hand in hands]
        dealt = dict.fromkeys(
            replace(command, hand=hand[turn:] + hand[:turn])
            for command, contra in product(commands, (False, True))
            for hand, turn in product(self.small_hands(command, contra=contra), range(SMALL_HAND))
        )
        return [self._cell(stimulus) for stimulus in dealt]

    def laid_out(self, stimulus: Stimulus) -> Stimulus:
        if self.hand != "sorted":
            return stimulus
        by_ink = stimulus.rule == "colour"
        hand = sorted(stimulus.hand, key=lambda c: self.colours.index(c.ink if by_ink else c.word))
        return replace(stimulus, hand=tuple(hand))

    def distractor(self, stimulus: Stimulus) -> str:
        # The die names the feature to look for in the hand. On the command, the other one counts.
        return "" if self.junior else stimulus.relevant

    def fixed_places(self, stimulus: Stimulus) -> dict[str, str]:
        places = zip(self.offered(stimulus), self.colours, strict=False)
        return dict(places) if self.hand == "sorted" else {}

    def _cell(self, stimulus: Stimulus) -> Cell:
        right = self.expected(stimulus)
        command = f"{stimulus.word}:{stimulus.colour}"
        if not right:
            answers: tuple[str, ...] = ("",)
        elif self.hand == "full":
            answers = (stimulus.word if stimulus.rule == "colour" else stimulus.colour,)
        else:
            answers = (str(self.offered(stimulus).index(right[0])), right[0])
        return Cell(self.condition(stimulus), stimulus.rule, (*answers, command), answers, stimulus)

    def deal(self, cell: Cell, rng: Random) -> Stimulus:
        """Shuffle the lures around the right card, whose place is part of the design."""
        stimulus = cell.stimulus
        if self.hand != "four":
            return stimulus
        lures = [card for card in stimulus.hand if not self.is_right(stimulus, card)]
        rng.shuffle(lures)
        hand = (card if self.is_right(stimulus, card) else lures.pop() for card in stimulus.hand)
        return replace(stimulus, hand=tuple(hand))

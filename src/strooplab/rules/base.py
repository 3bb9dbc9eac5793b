"""What every game has in common: a stimulus, its right answers and a verdict on a response."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import lru_cache
from random import Random
from typing import ClassVar, NamedTuple

from strooplab.errors import failure
from strooplab.rules.description import Description, Score

CONDITIONS = ("congruent", "neutral", "incongruent", "action", "nogo", "contra", "simple")
MOST_KEYS = 8  # with more answers than fingers, the pointer takes the place of the keys


class Card(NamedTuple):
    """A colour word printed in an ink, written `word:ink`."""

    word: str
    ink: str

    def __str__(self) -> str:
        return f"{self.word}:{self.ink}"

    @classmethod
    def parse(cls, text: str) -> "Card":
        word, _, ink = text.partition(":")
        return cls(word, ink)


@dataclass(frozen=True, slots=True)
class Item:
    """What a row of a researcher's table adds to a stimulus."""

    text: str
    condition: str
    factors: tuple[tuple[str, str], ...] = ()
    marker: int | None = None


@dataclass(frozen=True, slots=True)
class Stimulus:
    """All that one trial shows. The fields before `filler` are columns of every trial file."""

    word: str = ""  # empty for XXXX or an unrelated word
    colour: str = ""  # empty for grey
    rule: str = ""
    die_colour: str = ""
    circle: bool | None = None
    action: str = ""
    action_colour: str = ""
    hand: tuple[Card, ...] = ()
    filler: int = 0  # which unrelated word stands in for XXXX, where those are used
    item: Item | None = None
    soa_ms: float = 0  # how long the word comes before its colour; negative if after
    exposure_ms: float | None = None  # None if it stays until the answer

    @property
    def outline(self) -> tuple[str, str, str]:
        """What makes two trials look like the same stimulus."""
        return self.item.text if self.item else self.word, self.colour, self.die_colour

    @property
    def lead_ms(self) -> float:
        """How long the feature to ignore is shown before the onset."""
        return max(-self.soa_ms if self.rule == "word" else self.soa_ms, 0)

    @property
    def relevant(self) -> str:
        """The colour named by the feature that the rule says to use."""
        return self.word if self.rule == "word" else self.colour

    @property
    def ignored(self) -> str:
        return self.colour if self.rule == "word" else self.word


class Mistake(StrEnum):
    IGNORED_FEATURE = "ignored-feature"
    OTHER_RULE = "other-rule"
    CONTRA_CARD = "contra-card"
    ACTED = "acted"
    MISSED_ACTION = "missed-action"
    WRONG_ACTION = "wrong-action"
    FALSE_ALARM = "false-alarm"
    FALSE_CALL = "false-call"
    TOO_LATE = "too-late"
    OTHER = "other"


@dataclass(frozen=True, slots=True)
class Verdict:
    correct: bool
    kind: str
    error: str


@dataclass(frozen=True, slots=True)
class Cell:
    """One way to fill a trial of an experiment, before `Game.deal` adds what is left to chance."""

    condition: str
    stream: str  # what switches or repeats between trials, usually the rule
    factors: tuple[str, ...]  # each is balanced within the condition, the stream and those before
    answers: tuple[str, ...]  # none may come more than three times in a row
    stimulus: Stimulus


@dataclass(frozen=True, kw_only=True)
class Game(ABC):
    """A game with its settings, which are its fields."""

    name: ClassVar[str]
    scores: ClassVar[tuple[Score, ...]] = ()
    colours: tuple[str, ...] = ("red", "blue", "yellow", "green")
    baseline: bool = True  # mix in the trials that interference is measured against

    @property
    def takes_calls(self) -> bool:
        """Whether "contra" can be called."""
        return False

    @property
    def always_switches(self) -> bool:
        """Whether the stream changes on every trial, not on half of them."""
        return False

    @abstractmethod
    def describe(self) -> Description: ...

    @abstractmethod
    def offered(self, stimulus: Stimulus) -> tuple[str, ...]:
        """The answers that a player can give, from left to right."""

    @abstractmethod
    def expected(self, stimulus: Stimulus) -> tuple[str, ...]:
        """The right answers on offer; none when the player must hold still."""

    @abstractmethod
    def condition(self, stimulus: Stimulus) -> str: ...

    @abstractmethod
    def mistake(self, stimulus: Stimulus, response: str) -> Mistake:
        """The name of a wrong response."""

    @abstractmethod
    def shares(self) -> dict[str, float]:
        """The default weight of each condition in an experiment."""

    @abstractmethod
    def _all_cells(self) -> list[Cell]: ...

    def cells(self) -> tuple[Cell, ...]:
        """Every way to fill a trial of an experiment."""
        return _cells_of(self)

    def deal(self, cell: Cell, rng: Random) -> Stimulus:
        return cell.stimulus

    def laid_out(self, stimulus: Stimulus) -> Stimulus:
        """The stimulus with its answers in the places that the game's settings give them."""
        return stimulus

    def distractor(self, stimulus: Stimulus) -> str:
        """The colour named by the feature that the player must ignore, if there is one."""
        return stimulus.ignored

    def fixed_places(self, stimulus: Stimulus) -> dict[str, str]:
        """For each answer on offer, what its place stands for on every trial, if anything."""
        return {answer: answer for answer in self.offered(stimulus)}

    def kind(self, stimulus: Stimulus) -> str:
        """The kind of trial within its condition, in games that have several."""
        return ""

    def forbidden(self, stimulus: Stimulus) -> tuple[str, ...]:
        """The answers on offer that look right, and that the instructions warn of."""
        return ()

    def may_call(self, stimulus: Stimulus, response: str) -> bool:
        return False

    def judge(self, stimulus: Stimulus, response: str, called: bool = False) -> Verdict:
        """The verdict on a response, which is empty if there was none."""
        expected = self.expected(stimulus)
        if not expected:
            error = Mistake.FALSE_ALARM if response else ""
        elif not response:
            error = Mistake.TOO_LATE
        else:
            error = "" if response in expected else self.mistake(stimulus, response)
        if not error and called and not self.may_call(stimulus, response):
            error = Mistake.FALSE_CALL
        return Verdict(not error, self.kind(stimulus), str(error))

    def _need_colours(self, least: int, most: int) -> None:
        if len(set(self.colours)) < len(self.colours):
            raise failure("game.colour_twice")
        if not least <= len(self.colours) <= most:
            count = str(least) if least == most else f"{least} to {most}"
            raise failure(
                "game.colour_count", count=count, game=self.name.title(), given=len(self.colours)
            )


@lru_cache(maxsize=64)
def _cells_of(game: Game) -> tuple[Cell, ...]:
    return tuple(game._all_cells())


def congruency(stimulus: Stimulus) -> str:
    """How the ignored feature stands to the one that counts."""
    if not stimulus.ignored:
        return "neutral"
    return "congruent" if stimulus.word == stimulus.colour else "incongruent"


def right_key(stimulus: Stimulus, expected: Sequence[str]) -> str:
    """The movement that a trial asks for, which is quicker if the trial before asked for it too.

    In a hand that is played by keys it is the right card's place, and in the full hand the colour
    to look for. It is empty if the player must hold still.
    """
    if not expected or not stimulus.hand:
        return expected[0] if expected else ""
    if len(stimulus.hand) <= MOST_KEYS:
        return f"place {list(map(str, stimulus.hand)).index(expected[0]) + 1}"
    return stimulus.word if stimulus.rule == "colour" else stimulus.colour


def features(rule: str, relevant: str, ignored: str) -> tuple[str, str]:
    """The word and the colour, given which of them counts."""
    return (relevant, ignored) if rule == "word" else (ignored, relevant)

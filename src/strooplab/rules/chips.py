"""A game at the table: the moves of a round, the points that they win or cost, and the end."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace
from random import Random
from statistics import fmean
from typing import Any, ClassVar

from strooplab.errors import failure
from strooplab.rules.base import Game, Stimulus, Verdict

UNSURE = "unsure"  # a spoken answer that was not understood. It wins nothing and costs nothing


@dataclass(frozen=True, slots=True)
class Move:
    answer: str = ""  # empty for none
    rt_ms: float | None = None
    called: bool = False
    lost: bool = False  # nothing was heard from the seat, which counts as no answer
    fault: str = ""  # an error that only a listener can know of, or UNSURE
    disturbed: bool = False  # its time settles the order, but says nothing of the player's speed
    last: bool | None = None  # where nothing is timed: whether the players say that it came last

    @property
    def time(self) -> float:
        """The RT to sort by. No answer comes after every answer."""
        if self.last is not None:
            return self.last
        return math.inf if self.rt_ms is None else self.rt_ms


@dataclass(frozen=True, slots=True)
class Change:
    """Points won or paid. They are 0 where a player owes a chip and has none to give."""

    seat: int
    points: int
    reason: str


@dataclass(frozen=True, slots=True)
class Round:
    number: int
    stimulus: Stimulus
    starter: int
    moves: tuple[Move, ...]  # like the next two, by seat
    verdicts: tuple[Verdict, ...]
    before: tuple[int, ...]
    changes: tuple[Change, ...] = ()

    @property
    def after(self) -> tuple[int, ...]:
        return tuple(points + self.gain(seat) for seat, points in enumerate(self.before))

    def gain(self, seat: int) -> int:
        return sum(change.points for change in self.changes if change.seat == seat)

    def order(self) -> list[int]:
        """The seats, fastest first."""
        return sorted(range(len(self.moves)), key=lambda seat: self.moves[seat].time)

    def place(self, seat: int) -> int | None:
        """1 for the first answer. Equal times share a place, and without a time there is none."""
        own = self.moves[seat]
        timed = own.answer and own.last is None
        return 1 + sum(move.time < own.time for move in self.moves) if timed else None


@dataclass(frozen=True, slots=True)
class Standing:
    seat: int
    points: int
    right: int  # rounds, among them those in which holding still was right
    rounds: int
    mean_ms: float | None  # of right answers
    best_ms: float | None


@dataclass(frozen=True, kw_only=True)
class Scoring(ABC):
    """How a game is dealt, scored and ended. Its fields are the table's settings."""

    name: ClassVar[str]
    players: ClassVar[range]
    start_points: ClassVar[int] = 0

    @abstractmethod
    def stimuli(self, game: Any, rng: Random) -> list[Stimulus]:
        """The throws or commands of the longest possible game, each with the full hand."""

    @abstractmethod
    def changes(self, game: Any, played: Round) -> list[Change]:
        """What the round wins and costs, in the order in which it is settled."""

    @abstractmethod
    def chips(self, points: int) -> tuple[str, ...]:
        """The pieces that make up these points, the most valuable first."""

    def for_keys(self, game: Any, stimuli: Sequence[Stimulus], rng: Random) -> list[Stimulus]:
        """The same rounds, with no more answers than a player has keys."""
        return list(stimuli)

    def for_warm_up(self, game: Any) -> Game:
        """The game as its rule book advises beginners to play it."""
        easier: Game = game
        return easier

    def ends_early(self, points: Sequence[int]) -> bool:
        return False

    def rank(self, standing: Standing) -> tuple[float, ...]:
        """The lower, the better. All who share the lowest win."""
        return (-standing.points,)

    def _need(self, setting: str, low: float, high: float) -> None:
        if not low <= getattr(self, setting) <= high:
            raise failure(
                "game.out_of_range",
                setting=setting,
                low=low,
                high=high,
                value=getattr(self, setting),
            )


@dataclass(frozen=True)
class Match:
    """A game so far."""

    game: Game
    scoring: Scoring
    players: int
    stimuli: tuple[Stimulus, ...]
    rounds: tuple[Round, ...] = ()
    warm_up: bool = False  # nothing is won or lost

    @property
    def points(self) -> tuple[int, ...]:
        return self.rounds[-1].after if self.rounds else (self.scoring.start_points,) * self.players

    @property
    def starter(self) -> int:
        """The seat that starts the next round."""
        return len(self.rounds) % self.players

    @property
    def over(self) -> bool:
        return len(self.rounds) == len(self.stimuli) or self.scoring.ends_early(self.points)

    def played(self, moves: Sequence[Move]) -> "Match":
        """The game after one more round, with these moves by seat."""
        if self.over or len(moves) != self.players:
            raise ValueError("a round needs a game that is not over, and a move from each seat")
        stimulus = self.stimuli[len(self.rounds)]
        verdicts = tuple(
            Verdict(False, self.game.kind(stimulus), move.fault)
            if move.fault
            else self.game.judge(stimulus, move.answer, move.called)
            for move in moves
        )
        new = Round(
            len(self.rounds) + 1, stimulus, self.starter, tuple(moves), verdicts, self.points
        )
        if not self.warm_up:
            new = replace(new, changes=tuple(self.scoring.changes(self.game, new)))
        return replace(self, rounds=(*self.rounds, new))

    def standings(self) -> list[Standing]:
        """The best first."""
        return sorted(map(self._standing, range(self.players)), key=self.scoring.rank)

    def winners(self) -> list[int]:
        ranks = {standing.seat: self.scoring.rank(standing) for standing in self.standings()}
        decided = self.over and not self.warm_up
        return [seat for seat, rank in ranks.items() if decided and rank == min(ranks.values())]

    def _standing(self, seat: int) -> Standing:
        right = [played.moves[seat] for played in self.rounds if played.verdicts[seat].correct]
        times = [move.rt_ms for move in right if move.rt_ms is not None and not move.disturbed]
        mean_ms, best_ms = (fmean(times), min(times)) if times else (None, None)
        rounds = sum(played.moves[seat].fault != UNSURE for played in self.rounds)
        return Standing(
            seat, self.points[seat], len(right), rounds or len(self.rounds), mean_ms, best_ms
        )

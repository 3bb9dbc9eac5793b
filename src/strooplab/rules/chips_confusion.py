"""Confusion's dice and chips. rules/confusion.md explains each setting."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from random import Random
from typing import ClassVar, Literal

from strooplab.errors import failure
from strooplab.rules.base import Stimulus
from strooplab.rules.chips import UNSURE, Change, Round, Scoring
from strooplab.rules.confusion import ACTIONS, Confusion

LARGE = 3  # small chips


@dataclass(frozen=True, kw_only=True)
class ConfusionChips(Scoring):
    name: ClassVar[str] = "confusion"
    players: ClassVar[range] = range(1, 6)

    penalty: Literal["none", "wrong", "wrong-or-last"] = "none"
    large_chips: int = 3
    # The published rules leave the rest open.
    circle_odds: float = 0.5
    word_faces: Literal["mismatched", "all"] = "mismatched"
    action_odds: tuple[float, ...] = (1, 1, 1, 1)
    right_but_last: Literal["even", "pays"] = "even"
    round_limit: int = 100

    def __post_init__(self) -> None:
        self._need("large_chips", 1, 10)
        self._need("circle_odds", 0, 1)
        self._need("round_limit", 1, 1000)
        odds = self.action_odds
        if len(odds) != len(ACTIONS) or min(odds) < 0 or not 0 < max(odds) <= 1000:
            raise failure("game.action_odds")

    def stimuli(self, game: Confusion, rng: Random) -> list[Stimulus]:
        throws = game.throws()
        if self.word_faces == "all":
            throws += dict.fromkeys(replace(throw, colour=throw.word) for throw in throws)
        weights = [
            self.action_odds[ACTIONS.index(throw.action)]
            * (self.circle_odds if throw.circle else 1 - self.circle_odds)
            for throw in throws
        ]
        return rng.choices(throws, weights, k=self.round_limit)

    def changes(self, game: Confusion, played: Round) -> list[Change]:
        last = _last(played) if self.penalty == "wrong-or-last" else None
        changes = []
        for seat, verdict in enumerate(played.verdicts):
            small_chip = min(played.before[seat] % LARGE, 1)  # a large one is never broken up
            if not verdict.correct:
                if self.penalty != "none" and verdict.error != UNSURE:
                    changes.append(Change(seat, -small_chip, "wrong"))
            elif seat == last:
                pays = self.right_but_last == "pays"
                changes.append(Change(seat, -small_chip if pays else 0, "last"))
            else:
                changes.append(Change(seat, 1, "right"))
        return changes

    def chips(self, points: int) -> tuple[str, ...]:
        return ("large",) * (points // LARGE) + ("small",) * (points % LARGE)

    def ends_early(self, points: Sequence[int]) -> bool:
        return max(points) >= self.large_chips * LARGE


def _last(played: Round) -> int | None:
    """The one seat that was slower than all others, if there is one."""
    *others, last = played.order()
    return last if others and played.moves[others[-1]].time < played.moves[last].time else None

"""Meschugge's deck and chips. The books rules/meschugge-*.md explain each setting."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import cycle, islice
from random import Random
from typing import ClassVar, Literal

from strooplab.errors import failure
from strooplab.rules.base import Card, Mistake, Stimulus
from strooplab.rules.chips import Change, Move, Round, Scoring, Standing
from strooplab.rules.meschugge import Meschugge, contra_card

CONTRA_BONUS = 3


@dataclass(frozen=True, kw_only=True)
class _Race(Scoring):
    """What the full game and the junior game share: the fastest right card wins the round."""

    players: ClassVar[range] = range(2, 5)

    tie: Literal["shared", "faster"] = "shared"

    def rank(self, standing: Standing) -> tuple[float, ...]:
        speed = math.inf if standing.mean_ms is None else standing.mean_ms
        return (-standing.points, speed if self.tie == "faster" else 0)


@dataclass(frozen=True, kw_only=True)
class MeschuggeChips(_Race):
    name: ClassVar[str] = "meschugge"
    start_points: ClassVar[int] = 4

    contra_share: float = 1 / 3  # of the rounds, in which a hand of four holds the contra card
    # The published rules leave the rest open.
    chip_points: int = 1
    colour_odds: float = 0.5
    meschugge_cards: int = 6
    starter_on_meschugge: bool = False
    wrong_card_costs: bool = False
    pay_once: bool = True
    debts: bool = False
    pay_first: bool = True
    false_call_wins: bool = False
    false_call_counts: bool = False
    bare_call_costs: bool = True

    def __post_init__(self) -> None:
        self._need("contra_share", 0, 1)
        self._need("chip_points", 1, 2)
        self._need("colour_odds", 0, 1)
        self._need("meschugge_cards", 0, 24)

    def stimuli(self, game: Meschugge, rng: Random) -> list[Stimulus]:
        # Six Meschugge cards do not divide among four colours. Chance picks which come twice.
        colours = cycle(rng.sample(game.colours, len(game.colours)))
        deck = [*game.cards(), *(Card(c, c) for c in islice(colours, self.meschugge_cards))]
        rng.shuffle(deck)
        return [Stimulus(*card, self._die(game, rng), hand=game.cards()) for card in deck]

    def _die(self, game: Meschugge, rng: Random) -> str:
        thrown = "colour" if rng.random() < self.colour_odds else "word"
        return thrown if game.die == "thrown" else game.die

    def for_keys(self, game: Meschugge, stimuli: Sequence[Stimulus], rng: Random) -> list[Stimulus]:
        possible = [i for i, command in enumerate(stimuli) if contra_card(command)]
        chosen = rng.sample(possible, min(round(len(stimuli) * self.contra_share), len(possible)))
        return [_dealt(game, command, i in chosen, rng) for i, command in enumerate(stimuli)]

    def for_warm_up(self, game: Meschugge) -> Meschugge:
        return replace(game, die=game.die if game.die != "thrown" else "colour")

    def changes(self, game: Meschugge, played: Round) -> list[Change]:
        payments = [
            Change(seat, -self.chip_points, fault)
            for seat, move in enumerate(played.moves)
            for fault in self._faults(game, played.stimulus, move)[: 1 if self.pay_once else None]
        ]
        winnings = self._winnings(game, played)
        points, settled = list(played.before), []
        for change in payments + winnings if self.pay_first else winnings + payments:
            amount = change.points if self.debts else max(change.points, -points[change.seat])
            points[change.seat] += amount
            settled.append(replace(change, points=amount))
        return settled

    def _faults(self, game: Meschugge, command: Stimulus, move: Move) -> list[str]:
        error = game.judge(command, move.answer).error if move.answer else ""
        faults = []
        if error in (Mistake.FALSE_ALARM, Mistake.CONTRA_CARD):
            faults.append(error)
        elif error and self.wrong_card_costs:
            faults.append("wrong")
        if _false_call(game, command, move) and (move.answer or self.bare_call_costs):
            faults.append("false-call")
        return faults

    def _winnings(self, game: Meschugge, played: Round) -> list[Change]:
        command, moves = played.stimulus, played.moves
        expected = game.expected(command)
        right = [seat for seat, move in enumerate(moves) if move.answer in expected]
        honest = [seat for seat in right if not _false_call(game, command, moves[seat])]
        if winners := _fastest(played, right if self.false_call_wins else honest):
            return [
                Change(seat, CONTRA_BONUS, "contra")
                if moves[seat].called and seat in honest
                else Change(seat, self.chip_points, "fastest")
                for seat in winners
            ]
        if (right and self.false_call_counts) or not (expected or self.starter_on_meschugge):
            return []
        return [Change(played.starter, self.chip_points, "starter")]

    def chips(self, points: int) -> tuple[str, ...]:
        black = max((points - 1) // 2, 0)  # a red chip or two stay at hand, to pay with
        return ("black",) * black + ("red",) * (points - 2 * black)


@dataclass(frozen=True, kw_only=True)
class JuniorCards(_Race):
    name: ClassVar[str] = "junior"

    unclaimed: Literal["aside", "starter"] = "aside"

    def stimuli(self, game: Meschugge, rng: Random) -> list[Stimulus]:
        cards = game.cards()
        return [Stimulus(*card, hand=cards) for card in rng.sample(cards, len(cards))]

    def for_keys(self, game: Meschugge, stimuli: Sequence[Stimulus], rng: Random) -> list[Stimulus]:
        return [_dealt(game, command, True, rng) for command in stimuli]

    def changes(self, game: Meschugge, played: Round) -> list[Change]:
        right = [seat for seat, verdict in enumerate(played.verdicts) if verdict.correct]
        if not right and self.unclaimed == "starter":
            return [Change(played.starter, 1, "starter")]
        return [Change(seat, 1, "fastest") for seat in _fastest(played, right)]

    def chips(self, points: int) -> tuple[str, ...]:
        return ("card",) * points


def _dealt(game: Meschugge, command: Stimulus, contra: bool, rng: Random) -> Stimulus:
    if game.hand == "sorted":
        raise failure("game.sorted_hand")
    hand = rng.choice(game.small_hands(command, contra=contra))
    return replace(command, hand=tuple(rng.sample(hand, len(hand))))


def _false_call(game: Meschugge, command: Stimulus, move: Move) -> bool:
    return move.called and not game.may_call(command, move.answer)


def _fastest(played: Round, seats: list[int]) -> list[int]:
    best = min((played.moves[seat].time for seat in seats), default=None)
    return [seat for seat in seats if played.moves[seat].time == best]

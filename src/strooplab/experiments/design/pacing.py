"""What follows from a part's clock, points and schedule: its defaults, and what cannot be."""

import math
from collections.abc import Iterator, Mapping
from fractions import Fraction
from statistics import fmean
from typing import Any

from strooplab.errors import failure
from strooplab.experiments.design.waits import shortest, typical
from strooplab.rules.base import Game
from strooplab.store.settings.protocol import Part, Protocol
from strooplab.store.settings.trial_settings import MAX_PRACTICE, MAX_TRIALS
from strooplab.text.messages import Message, message

_FASTEST_MS = 100  # that anyone answers, on average, even without looking
_SPARE_MS = 100  # between a trial's end and the next onset, for saving its row
_ROUNDS = range(12, 25)  # the sizes of a round, within which a timed part is balanced


def paced(design: Part, game: Game, written: Mapping[str, Any]) -> Part:
    """The part with the defaults that its pace implies. `written` has the keys that were given."""
    changes: dict[str, Any] = {}
    if design.points and "feedback" not in written:
        changes["feedback"] = "always"
    design = design.model_copy(update=changes)
    # By the clock, more trials are dealt than anyone can answer.
    for key, seconds, phase, most in (
        ("trials", design.time_limit_s, "test", MAX_TRIALS),
        ("practice", design.practice_s, "practice", MAX_PRACTICE),
    ):
        if seconds and key not in written:
            fastest = _trial_ms(design, phase, _FASTEST_MS, shortest)
            size = round_size(design.shares, len(game.cells()))
            changes[key] = min(math.ceil(1000 * seconds / fastest / size) * size, most)
    if design.onset_interval_ms:
        call_ms = design.call_ms if game.takes_calls else 0
        room = shortest(design.onset_interval_ms) - call_ms - _mark_ms(design, "test")
        for key in ("deadline_ms", "nogo_ms") if design.shares.get("nogo") else ("deadline_ms",):
            if key not in written:
                changes[key] = max(min(getattr(design, key), room - _SPARE_MS), 100)
            if (ms := changes.get(key, getattr(design, key))) > room:
                interval = shortest(design.onset_interval_ms)
                raise failure(
                    "design.pace.no_room", setting=key, ms=ms, interval=interval, room=room
                )
    return design.model_copy(update=changes)


def _mark_ms(design: Part, phase: str) -> float:
    return design.feedback_ms if design.feedback in ("always", phase) else 0


def _trial_ms(design: Part, phase: str, rt_ms: float, of: Any) -> float:
    if design.onset_interval_ms and phase == "test":
        return float(of(design.onset_interval_ms))
    return float(of(design.gap_ms) + of(design.fixation_ms) + rt_ms + _mark_ms(design, phase))


def typical_trials(design: Part, typical_rt_ms: float) -> int:
    """How many test trials a typical person gets through."""
    if not design.time_limit_s:
        return design.trials
    each = _trial_ms(design, "test", min(typical_rt_ms, design.deadline_ms), typical)
    return max(min(int(1000 * design.time_limit_s / each), design.trials), 1)


def round_size(shares: Mapping[str, float], cells: int) -> int:
    """A few trials in which each condition has exactly its share, and if it can be, each cell."""
    weights = [Fraction(str(share)) for share in shares.values()]
    exact = [n for n in _ROUNDS if all((n * w / sum(weights)).denominator == 1 for w in weights)]
    return min(exact, key=lambda size: size % cells > 0, default=_ROUNDS[0])


def guessing_pays(design: Part, game: Game) -> Iterator[Message]:
    if points := design.points:
        stimuli = [cell.stimulus for cell in game.cells()]
        chance = fmean(len(game.expected(s)) / len(game.offered(s)) for s in stimuli)
        if (gain := chance * points.right + (1 - chance) * points.wrong) > 1e-9:
            fair = -math.ceil(points.right * chance / (1 - chance) - 1e-9) if chance < 1 else None
            remedies = [message("design.pace.fair_points", wrong=str(fair))] if fair else []
            yield message("design.pace.guessing_pays", *remedies, name=design.variant, gain=gain)


def check_pace(protocol: Protocol) -> None:
    for part in protocol.part:
        by_the_clock = part.time_limit_s or part.practice_s
        if protocol.voice and (by_the_clock or part.points):
            raise failure("design.pace.spoken")
        if scanner := protocol.scanner:
            if part.time_limit_s:
                raise failure("design.pace.clock_in_scanner")
            if scanner.trigger in (*part.keys, "space"):
                raise failure("design.pace.trigger_answers", trigger=scanner.trigger)

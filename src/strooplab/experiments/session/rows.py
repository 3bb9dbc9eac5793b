"""A trial and its response as a row. The window, browser, table and simulator all come here."""

import math
import time
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any

from strooplab.experiments.design.plan import Trial
from strooplab.rules.base import Game
from strooplab.store.row import REAL_SOA, Row


@dataclass(frozen=True, slots=True)
class Response:
    answer: str = ""  # empty for none
    rt_ms: float | None = None
    call_ms: float | None = None  # onset to the call of "contra", if there was one
    input: str = ""
    timestamp: str = ""
    flags: frozenset[str] = frozenset()

    def flagged(self, *flags: str) -> "Response":
        return replace(self, flags=self.flags.union(flags))


@dataclass(frozen=True, slots=True)
class Identity:
    """What all rows of a session have in common."""

    participant: str
    session: str  # when it began, in ISO 8601
    source: str

    def elapsed_s(self) -> float:
        """The time since the session began, breaks included."""
        return time.time() - datetime.fromisoformat(self.session).timestamp()


def make_row(
    who: Identity,
    variant: str,
    game: Game,
    trial: Trial,
    response: Response,
    apart_ms: float | None = None,
    **more: Any,
) -> Row:
    """The row, judged by the game's rules. `more` are further columns, and win over these.

    `apart_ms` is the time that really lay between the word and its colour, if both were shown.
    """
    stimulus, called = trial.stimulus, response.call_ms is not None
    verdict = game.judge(stimulus, response.answer, called)
    columns: dict[str, Any] = {
        "participant": who.participant,
        "session": who.session,
        "source": who.source,
        "variant": variant,
        "game": game.name,
        "phase": trial.phase,
        "block": trial.block,
        "trial": trial.number,
        "word": stimulus.word,
        "colour": stimulus.colour,
        "rule": stimulus.rule,
        "die_colour": stimulus.die_colour,
        "circle": stimulus.circle,
        "action": stimulus.action,
        "action_colour": stimulus.action_colour,
        "hand": "|".join(map(str, stimulus.hand)),
        "condition": game.condition(stimulus),
        "expected": "|".join(game.expected(stimulus)),
        "response": response.answer,
        "called": called,
        "correct": verdict.correct,
        "rt_ms": response.rt_ms,
        "kind": verdict.kind,
        "error": verdict.error,
        "call_ms": response.call_ms,
        "input": response.input,
        "timestamp": response.timestamp,
        "flags": "|".join(sorted(response.flags)),
        "extra": trial.extra,
    }
    if REAL_SOA in (extra := dict(trial.extra)) and (apart_ms is not None or not stimulus.soa_ms):
        real_ms = math.copysign(apart_ms or 0, stimulus.soa_ms)
        columns["extra"] = tuple({**extra, REAL_SOA: f"{real_ms:.3f}"}.items())
    return Row(**{**columns, **more})

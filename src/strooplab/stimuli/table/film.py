"""An animation: a scene for each moment, and the scene that stays."""

from collections.abc import Callable
from dataclasses import dataclass

from strooplab.stimuli.scene import Scene

_SAMPLES = 24


@dataclass(frozen=True)
class Film:
    """Frames only move and swap shapes. A window builds each new shape, which takes too long."""

    seconds: float
    at: Callable[[float], Scene]
    end: Scene

    def samples(self) -> list[Scene]:
        """Enough frames to hold the film's shapes, for building them ahead."""
        return [*(self.at(self.seconds * i / _SAMPLES) for i in range(_SAMPLES)), self.end]


def eased(time: float, start: float, seconds: float) -> float:
    """An animation's progress from 0 to 1, fast at first and coming gently to rest."""
    return 1 - (1 - min(max((time - start) / seconds, 0), 1)) ** 3


def between(start: float, end: float, share: float) -> float:
    return start + (end - start) * share

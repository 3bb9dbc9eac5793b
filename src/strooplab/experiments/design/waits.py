"""The waits of a block: gaps, and intervals from one onset to the next."""

import math
from random import Random
from statistics import fmean

from strooplab.store.settings.trial_settings import Choices, Exponential, Wait


def waits(wait: Wait, count: int, rng: Random) -> list[float]:
    """Evenly spread over their distribution and then shuffled, so that all blocks last alike."""
    shares = [(i + 0.5) / count for i in range(count)]
    if isinstance(wait, Choices):
        ordered = sorted(wait.choices)
        times = [ordered[int(share * len(ordered))] for share in shares]
    elif isinstance(wait, Exponential):
        times = _exponential(wait, shares)
    else:
        times = [wait[0] + share * (wait[1] - wait[0]) for share in shares]
    return rng.sample(times, count)


def _exponential(wait: Exponential, shares: list[float]) -> list[float]:
    """The quantiles of a truncated exponential, at the rate that gives them the mean asked for."""
    width = wait.max - wait.min

    def quantiles(rate: float) -> list[float]:
        return [wait.min - width * math.log1p(q * math.expm1(-rate)) / rate for q in shares]

    low, high = 1e-6, 1e6
    for _ in range(60):
        rate = math.sqrt(low * high)
        low, high = (rate, high) if fmean(quantiles(rate)) > wait.mean else (low, rate)
    return quantiles(low)


def shortest(wait: Wait) -> float:
    if isinstance(wait, Choices):
        return min(wait.choices)
    return wait.min if isinstance(wait, Exponential) else wait[0]


def typical(wait: Wait) -> float:
    if isinstance(wait, Exponential):
        return wait.mean
    return fmean(wait.choices if isinstance(wait, Choices) else wait)

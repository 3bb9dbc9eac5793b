"""The power of an ANOVA's effects, as the share of simulated studies that find them.

A study is simulated at the level of people's cell means. Each is the planted mean, plus the
person's own speed, plus their own departure from each planted effect, plus the noise of its trials.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from strooplab.analysis.core.stats import Floats
from strooplab.analysis.models.anova import anova
from strooplab.analysis.power.sample_size import fewest


@dataclass(frozen=True, eq=False)
class CellModel:
    """Arrays have a row per person and a column per cell, as `anova` takes them."""

    within: Mapping[str, int]
    between: Mapping[str, ArrayLike]
    planted_ms: Floats
    noise_ms: Floats  # the SD of a cell's mean, from its trials
    # For each way in which people differ: by how much one SD of it moves each cell.
    departures_ms: Sequence[Floats]

    def scatter(self, rng: np.random.Generator) -> Floats:
        """One study's scores if nothing is planted."""
        scores = self.noise_ms * rng.standard_normal(self.noise_ms.shape)
        for departure in self.departures_ms:
            scores += departure * rng.standard_normal((len(scores), 1))
        return scores


@dataclass(frozen=True)
class SimulatedRate:
    share: float
    error: float  # the Monte Carlo standard error

    @classmethod
    def of(cls, hits: int, studies: int) -> "SimulatedRate":
        # Two more of each outcome keep the error above zero where all studies agree.
        safe = (hits + 2) / (studies + 4)
        return cls(hits / studies, math.sqrt(safe * (1 - safe) / (studies + 4)))


@dataclass(frozen=True)
class SimulatedPower:
    power: SimulatedRate
    false_positives: SimulatedRate  # in the same studies without the planted means
    participants_needed: int | None  # None if out of reach


def simulated_power(
    model: CellModel,
    *,
    studies: int,
    alpha: float,
    goal: float,
    rng: np.random.Generator,
    advance: Callable[[], None] = lambda: None,
) -> dict[str, SimulatedPower]:
    """The power for each effect, under the test that the report goes by."""
    people, found = len(model.noise_ms), []
    for _ in range(studies):
        null = model.scatter(rng)
        both = [anova(s, model.within, model.between) for s in (null + model.planted_ms, null)]
        found.append(
            [[(t.p_leading, t.F * t.mse, t.mse, t.epsilon) for t in a.values()] for a in both]
        )
        advance()
    hits, means = (np.array(found)[..., 0] < alpha).sum(axis=0), np.mean(found, axis=0)
    results = {}
    groups = math.prod(len(np.unique(labels)) for labels in model.between.values())
    for i, (name, term) in enumerate(both[0].items()):
        (_, square, error, epsilon), (_, null_square, *_) = means[:, i]
        # What the plants add to the mean square gives the noncentrality, here for one person.
        shift = max(term.df1 * (square - null_square) / error, 0) / people
        df = (epsilon * term.df1, epsilon * term.df2 / (people - groups))
        needed = _needed(epsilon * shift, *df, groups, alpha, goal)
        power, false_positives = (SimulatedRate.of(int(n), studies) for n in hits[:, i])
        results[name] = SimulatedPower(power, false_positives, needed)
    return results


def _needed(
    shift: float, df1: float, df_each: float, groups: int, alpha: float, goal: float
) -> int | None:
    """The sample size, from the noncentral F. Each further person adds `shift` and `df_each`."""

    def enough(people: int) -> bool:
        df2 = df_each * (people - groups)
        critical = float(special.fdtri(df1, df2, 1 - alpha))
        missed = special.ncfdtr(df1, df2, shift * people, critical)
        return bool(shift) and not missed > 1 - goal  # it gives NaN far out in the tail

    return fewest(enough, groups + 1)

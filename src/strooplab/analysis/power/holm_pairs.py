"""The power of the paired t tests between variants, under Holm's correction over all pairs.

A study is simulated by the mean and the scatter of its people's differences, which is all that the
tests use. So a large study takes no longer than a small one.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import special

from strooplab.analysis.core.stats import NO_SPREAD, Floats
from strooplab.analysis.power.simulated_studies import CellModel


@dataclass(frozen=True, eq=False)
class PairModel:
    planted_ms: Floats  # by pair
    spread_ms: (
        Floats  # pairs × independent sources of variance: how far one SD of each moves a pair
    )

    @classmethod
    def of(cls, model: CellModel, weights: Floats) -> "PairModel":
        """`weights` are cells × pairs."""
        noise = np.diag(np.sqrt((model.noise_ms**2).mean(axis=0)))
        departures = (np.broadcast_to(d, model.noise_ms.shape) for d in model.departures_ms)
        sources = np.vstack([noise, *(each.mean(axis=0) for each in departures)])
        return cls(model.planted_ms.mean(axis=0) @ weights, (sources @ weights).T)

    @property
    def is_planted(self) -> NDArray[np.bool_]:
        return np.asarray(np.abs(self.planted_ms) > 1e3 * NO_SPREAD)

    def clear(self, people: int, studies: int, alpha: float, seed: int) -> NDArray[np.bool_]:
        """Studies × pairs: whether Holm's p is below alpha."""
        rng, (pairs, sources), df = np.random.default_rng(seed), self.spread_ms.shape, people - 1
        luck = rng.standard_normal((studies, sources)) @ self.spread_ms.T
        # Bartlett's decomposition gives the sums of squares and products, a column at a time.
        squares = np.zeros((studies, pairs))
        for place in range(min(sources, df)):
            column = rng.standard_normal((studies, sources - place))
            column[:, 0] = np.sqrt(special.chdtri(df - place, rng.random(studies)))
            squares += (column @ self.spread_ms[:, place:].T) ** 2
        t = (self.planted_ms * people**0.5 + luck) / np.sqrt(squares / df)
        order = np.argsort(-np.abs(t), axis=1)
        critical = special.stdtrit(df, 1 - alpha / 2 / np.arange(pairs, 0, -1))
        passed = np.take_along_axis(np.abs(t), order, axis=1) > critical
        return np.take_along_axis(np.logical_and.accumulate(passed, axis=1), order.argsort(), 1)

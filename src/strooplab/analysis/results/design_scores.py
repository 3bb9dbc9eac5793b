"""Each person's score on the effect that a design is about, with the trial noise that it has."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import islice

import numpy as np
import pandas as pd

from strooplab.analysis.core.stats import NO_SPREAD, Floats
from strooplab.analysis.measures.design_cells import DesignCells
from strooplab.analysis.models.follow_ups import ContrastFamily, cell_weights
from strooplab.analysis.models.hierarchical import MEASURES, MIN_PEOPLE, ScoredEffect
from strooplab.analysis.models.true_scores import NoisyScores
from strooplab.analysis.results.factorial import PAIRS, Factorial, compared_levels
from strooplab.text.messages import Message, message

MOST_CONTRASTS = 8  # of one design


@dataclass(frozen=True)
class DesignScore:
    """One contrast that crosses all the design's within factors."""

    label: Message
    effect: ScoredEffect


def design_scores(result: Factorial, scored: pd.DataFrame) -> Iterator[DesignScore]:
    """Each factor's levels are held against its first one. It takes MIN_PEOPLE."""
    within, cells = result.design.within, result.cells
    if result.problem or not (cells and within) or result.participants < MIN_PEOPLE:
        return
    noise = {measure: _noise(cells, within, scored, measure) for measure in MEASURES}
    if not noise["rt_ms"].variance > NO_SPREAD:
        return
    counts = {name: len(cells.levels[name]) for name in within}
    members = ContrastFamily(within, ()).members(counts)
    groups = np.argmax([who for _, who in result.groups()], axis=0)
    for member in islice((m for m in members if not any(p[0] for p in m.values())), MOST_CONTRASTS):
        pairs = [(name, *(cells.levels[name][i] for i in member[name])) for name in within]
        key = "terms.effect.planned_contrast" if result.design.planned else "terms.effect.contrast"
        label = message(key, levels=compared_levels({PAIRS: pairs}))
        weights = cell_weights(counts, member)
        scores = {name: own.of(cells.scores[name], weights) for name, own in noise.items()}
        trial_sd = math.sqrt(noise["rt_ms"].variance)
        yield DesignScore(
            label, ScoredEffect(result.variant, str(label), cells.people, groups, scores, trial_sd)
        )


@dataclass(frozen=True)
class _Noise:
    variance: float  # of one trial about its cell's mean, pooled over everyone
    own: Floats  # the same for each person
    shares: Floats  # people × cells: the variance of a cell's mean, per unit of a trial's

    def of(self, scores: Floats, weights: Floats) -> NoisyScores:
        share = self.shares @ weights**2
        return NoisyScores(scores @ weights, self.variance * share, self.own * share)


def _noise(
    cells: DesignCells, within: tuple[str, ...], scored: pd.DataFrame, measure: str
) -> _Noise:
    levels: Mapping[str, pd.Series] = cells.of_trials
    trials = scored.loc[levels[within[0]].index, ["participant", "session", "kept_ms"]]
    frame = pd.DataFrame(
        {
            "who": pd.Index(cells.people).get_indexer(
                pd.Index(trials["participant"].astype("str"))
            ),
            "cell": np.ravel_multi_index(
                [levels[name].cat.codes.to_numpy() for name in within],
                [len(cells.levels[name]) for name in within],
            ),
            "session": trials["session"].cat.codes.to_numpy(),
            "rt": np.log(trials["kept_ms"]) if measure == "log_rt" else trials["kept_ms"],
        }
    )
    groups = frame[frame["who"] >= 0].dropna().groupby(["who", "cell", "session"])["rt"]
    counts = groups.size()
    squares, free = (own.groupby("who").sum() for own in (groups.var() * (counts - 1), counts - 1))
    pooled = float(squares.sum() / max(free.sum(), 1))
    # A cell's mean is that of its sessions' means.
    by_cell = (1 / counts).groupby(["who", "cell"])
    shares = (by_cell.sum() / by_cell.size() ** 2).to_numpy().reshape(len(cells.people), -1)
    return _Noise(
        pooled, np.asarray((squares / free).fillna(pooled), float), np.asarray(shares, float)
    )

"""People's scores on one contrast under many selections of their RTs, whole and in random halves.

All selections share their random splits, so each cell's RTs are sorted and split only once.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from strooplab.analysis.core.columns import Mask
from strooplab.analysis.core.stats import Floats
from strooplab.analysis.measures.design_cells import Codes

AVERAGES = ("mean", "median", "log")
_MOST_SPLITS, _FEWEST_SPLITS, _SPLIT_TRIALS = 100, 20, 5_000_000


@dataclass(frozen=True)
class PeopleScores:
    """Each array begins with the axes people × AVERAGES × selections. NaN is no score."""

    whole: Floats
    level: Floats  # the mean of the cells that the contrast compares
    halves: Floats  # × 2 × splits
    sessions: Floats  # × 2: the first two that give a score


def people_scores(
    trials: pd.DataFrame, selections: Mask, people: int, weights: Floats, seed: int = 0
) -> PeopleScores:
    """`trials` has `rt_ms` and the codes `who`, `cell` and `session`, with sessions in time order.

    `selections` has a row for each way to choose among them, and `weights` one value for each cell.
    RTs are averaged per session and then over sessions, as everywhere.
    """
    rng, rts = np.random.default_rng(seed), trials["rt_ms"].to_numpy()
    splits = int(np.clip(_SPLIT_TRIALS // max(len(rts), 1), _FEWEST_SPLITS, _MOST_SPLITS))
    shape = (len(AVERAGES), len(selections))
    whole, level = np.full((2, people, *shape), np.nan)
    halves = np.full((people, *shape, 2, splits), np.nan)
    sessions = np.full((people, *shape, 2), np.nan)
    cell, session = trials["cell"].to_numpy(), trials["session"].to_numpy()
    for who, rows in trials.groupby("who").indices.items():
        rows = np.asarray(rows)[np.argsort(rts[rows])]
        visits = np.unique(session[rows], return_inverse=True)[1]
        found = np.full((visits.max() + 1, len(weights), *shape, 1 + 2 * splits), np.nan)
        places = visits * len(weights) + cell[rows]
        for place in np.unique(places):
            own = rows[places == place]
            parts = _parts(len(own), splits, rng)
            found[divmod(place, len(weights))] = _averages(rts[own], selections[:, own], parts)
        with np.errstate(invalid="ignore"):
            cells = np.nansum(found, axis=0) / np.isfinite(found).sum(axis=0)
        person, used = np.asarray(who), weights != 0
        # As in the ANOVA, a person needs RTs in every cell, also in one with no weight.
        whole[person] = np.einsum("c,c...->...", weights, cells[..., 0])
        level[person] = cells[used, ..., 0].mean(axis=0)
        split = np.einsum("c,c...->...", weights[used], cells[used, ..., 1:])
        halves[person] = split.reshape(*shape, 2, splits)
        each = np.einsum("c,vc...->...v", weights[used], found[..., 0][:, used])
        first = np.argsort(np.isnan(each), axis=-1, kind="stable")[..., :2]
        sessions[person, ..., : first.shape[-1]] = np.take_along_axis(each, first, -1)
    return PeopleScores(whole, level, halves, sessions)


def _parts(trials: int, splits: int, rng: np.random.Generator) -> Mask:
    """A row with all the trials, then each split's first half, and then each one's second."""
    first = rng.permuted(np.tile(np.arange(trials) < trials // 2, (splits, 1)), axis=1)
    return np.vstack([np.ones(trials, bool), first, ~first])


def _averages(rising: Floats, selections: Mask, parts: Mask) -> Floats:
    """AVERAGES × selections × parts, of RTs in rising order."""
    kept, taken = (np.ascontiguousarray(own.T) for own in (selections, parts))
    inside = kept[:, :, None] & taken[:, None, :]  # trials × selections × parts
    so_far = inside.astype(np.min_scalar_type(len(rising) + 1))
    for row in range(1, len(rising)):  # several times quicker than cumsum
        so_far[row] += so_far[row - 1]
    counts = so_far[-1]
    below, above = (
        (so_far < rank).view(np.uint8).sum(axis=0, dtype=counts.dtype).clip(max=len(rising) - 1)
        for rank in ((counts + 1) // 2, counts // 2 + 1)
    )
    sizes, weights = np.where(counts > 0, counts, np.nan), taken.astype(float)
    means, logs = ((selections * own) @ weights / sizes for own in (rising, np.log(rising)))
    return np.array(
        [means, np.where(counts > 0, (rising[below] + rising[above]) / 2, np.nan), logs]
    )


def within_groups(scores: Floats, group: Codes) -> Floats:
    """Less the mean of the person's group, or a difference of groups would pass for reliability."""
    centred = scores.copy()
    for number in np.unique(group):
        centred[group == number] -= scores[group == number].mean()
    return centred

"""People's true effects: how much they differ, each one's own, and what they correlate with."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import astuple, dataclass, replace
from functools import cached_property
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from strooplab.analysis.core.contrasts import EFFECTS, Contrast
from strooplab.analysis.core.stats import NO_SPREAD, Floats, Interval, t_test
from strooplab.analysis.models import reml, true_scores
from strooplab.analysis.models.reml import CellMoments, MixedFit
from strooplab.analysis.models.true_scores import NoisyScores

MIN_PEOPLE = 5
MAX_VARIANTS = 12  # beyond that, their pairs are not correlated
MEASURES = ("rt_ms", "log_rt")
_NO_TRUE_SD = 1e-3  # of the trial SD; below it there are no differences to correlate
_INTERVAL = ("ci_low", "ci_high")
_COLUMNS = {
    "effects": (
        *("variant", "effect", "session", "participants", "ms", "se_ms", "ci_low_ms", "ci_high_ms"),
        *("true_sd_ms", "true_sd_ci_low_ms", "true_sd_ci_high_ms", "trial_sd_ms"),
    ),
    "people": (
        *("variant", "effect", "participant", "raw_ms", "shrunken_ms", "ci_low_ms", "ci_high_ms"),
    ),
    "correlations": (
        *("between", "variant", "effect", "versus", "versus_effect", "measure", "participants"),
        *("raw_r", "r", *_INTERVAL),
    ),
}
Record = dict[str, Any]


@dataclass(frozen=True)
class TrueEffects:
    effects: pd.DataFrame  # `session` is "all", or "1" and "2" in the model of two sessions
    people: pd.DataFrame
    correlations: pd.DataFrame  # `between` is "sessions", "variants" or "column"


@dataclass(frozen=True)
class _Cells:
    """One effect in one variant: its two cells for every participant, even those without them."""

    variant: str
    effect: str
    moments: CellMoments

    @property
    def complete(self) -> np.ndarray:
        return np.asarray((self.moments.counts > 0).all(axis=1))

    @property
    def can_be_fitted(self) -> bool:
        enough = self.complete.sum() >= MIN_PEOPLE
        return bool(enough and self.moments.squares.sum() > NO_SPREAD)

    def scores(self) -> NoisyScores:
        """For every participant. Only the entries of those who are `complete` mean anything."""
        counts, squares = self.moments.counts, self.moments.squares.sum(axis=1)
        free, share = np.maximum(counts - 1, 0).sum(axis=1), (1 / counts.clip(1)).sum(axis=1)
        pooled = squares.sum() / free.sum()
        own = np.where(free > 0, squares / free.clip(1), pooled)
        return NoisyScores(np.diff(self.moments.means)[:, 0], pooled * share, own * share)


@dataclass(frozen=True, eq=False)
class ScoredEffect:
    """An effect of more than two cells, known by each person's score and its sampling variance."""

    variant: str
    effect: str
    people: tuple[str, ...]
    groups: np.ndarray  # each person's, as a number
    scores: Mapping[str, NoisyScores]  # by measure
    trial_sd_ms: float

    @cached_property
    def centres(self) -> Floats:
        """Each group's mean, in ms."""
        values = self.scores["rt_ms"].values
        return np.asarray(np.bincount(self.groups, values) / np.bincount(self.groups), float)

    @cached_property
    def within_groups(self) -> NoisyScores:
        """The distances from those means, scaled up for the df that the further groups cost."""
        scores, n = self.scores["rt_ms"], len(self.people)
        scale = np.sqrt((n - 1) / (n - len(self.centres)))
        return replace(scores, values=scale * (scores.values - self.centres[self.groups]))

    @property
    def reliability(self) -> float:
        """The share of the scores' variance within groups that is no trial noise."""
        own = self.within_groups
        return max(1 - float(own.noise.mean() / max(own.values.var(ddof=1), NO_SPREAD)), 0)


def of_scores(effect: ScoredEffect, traits: pd.DataFrame) -> TrueEffects:
    """The model of a meta-analysis with random effects, in which each person is one study."""
    scores, own, sizes = effect.scores["rt_ms"], effect.within_groups, np.bincount(effect.groups)
    sd, mean = true_scores.true_sd(own), effect.centres.mean()
    df = len(effect.people) - len(sizes)
    se = float(np.sqrt(own.values.var(ddof=1) * (1 / sizes).sum())) / len(sizes)
    ends = (float(t_test(mean, se, df)[end]) for end in _INTERVAL)
    which = (effect.variant, effect.effect)
    fit = (*which, "all", len(effect.people), mean, se, *ends, *astuple(sd), effect.trial_sd_ms)
    centre = effect.centres[effect.groups]
    shrunken = centre + (scores.values - centre) * sd.value**2 / (sd.value**2 + scores.noise)
    low, high = (centre + bound for bound in true_scores.true_values(own))
    bounds = np.minimum(low, shrunken), np.maximum(high, shrunken)
    people = [
        (*which, *row) for row in zip(effect.people, scores.values, shrunken, *bounds, strict=True)
    ]
    theirs, everyone = traits.reindex(list(effect.people)), np.ones(len(effect.people), bool)
    correlations = [
        {**row, "measure": measure}
        for measure in MEASURES
        for row in _with_traits(which, effect.scores[measure], everyone, theirs)
    ]
    found: list[Any] = [[fit], people, correlations]
    tables = zip(found, _COLUMNS.values(), strict=True)
    return TrueEffects(*(pd.DataFrame(rows, columns=list(names)) for rows, names in tables))


def true_effects(
    scored: pd.DataFrame,
    headline: Mapping[str, str],
    traits: pd.DataFrame | None = None,
    effects: Sequence[Contrast] = EFFECTS,
) -> TrueEffects:
    """`traits` has a row for each participant, by name, and a column of numbers to correlate.

    An effect that fewer than MIN_PEOPLE have gets no rows.
    """
    names = scored["participant"].cat.categories
    theirs = (pd.DataFrame() if traits is None else traits).reindex(names)
    rows: dict[str, list[Record]] = {name: [] for name in _COLUMNS}
    for measure in MEASURES if len(scored) else ():
        sums = _session_sums(scored, measure)
        whole = [cells for cells in _all_cells(sums, effects, len(names)) if cells.can_be_fitted]
        for cells in whole if measure == "rt_ms" else ():
            fit = _fitted([cells], [0])
            rows["effects"].append(_effect_row(cells, fit, 0, "all"))
            rows["people"] += _people_rows(cells, fit, names)
        found = list(_between_variants(whole, headline))
        for pair in _two_sessions(sums, effects, len(names)):
            fit = _fitted(pair, [0, 0])
            found.append({"between": "sessions", **_correlation(pair[0], pair[1], fit)})
            if measure == "rt_ms":
                rows["effects"] += [_effect_row(pair[i], fit, i, str(i + 1)) for i in (0, 1)]
        for cells in whole:
            which = (cells.variant, cells.effect)
            found += _with_traits(which, cells.scores(), cells.complete, theirs)
        rows["correlations"] += [{**row, "measure": measure} for row in found]
    return TrueEffects(*(pd.DataFrame(rows[k], columns=list(v)) for k, v in _COLUMNS.items()))


def _session_sums(scored: pd.DataFrame, measure: str) -> pd.DataFrame:
    """Each cell's count, sum and sum of squares. `nth` counts a person's sessions of a variant."""
    kept = scored["kept_ms"].to_numpy()
    values = np.log(kept) if measure == "log_rt" else kept
    keys = ["variant", "participant", "session", "condition"]
    groups = scored[keys].assign(total=values, square=values**2).groupby(keys, observed=True)
    sums = groups.sum().assign(count=groups["total"].count()).reset_index()
    sessions = sums["session"].cat.codes.groupby([sums[key] for key in keys[:2]], observed=True)
    return sums.assign(nth=sessions.rank(method="dense"))


def _all_cells(sums: pd.DataFrame, effects: Sequence[Contrast], people: int) -> Iterator[_Cells]:
    for variant, own in sums.groupby("variant", observed=True):
        conditions = set(own["condition"].unique())
        for effect in (effect for effect in effects if conditions >= effect.weights.keys()):
            yield _Cells(str(variant), effect.name, _moments(own, effect, people))


def _moments(sums: pd.DataFrame, effect: Contrast, people: int) -> CellMoments:
    counts, totals, squares = np.zeros((3, people, 2))
    for level, weight in effect.weights.items():
        own = sums[sums["condition"] == level]
        person = own["participant"].cat.codes.to_numpy()
        for array, name in ((counts, "count"), (totals, "total"), (squares, "square")):
            array[:, int(weight > 0)] = np.bincount(person, own[name], people)
    means = totals / counts.clip(1)
    # Rounding can leave a trace where all of a cell's RTs are the same.
    about_mean = squares - totals * means
    return CellMoments(counts, means, np.where(about_mean > 1e-12 * squares, about_mean, 0))


def _two_sessions(
    sums: pd.DataFrame, effects: Sequence[Contrast], people: int
) -> Iterator[list[_Cells]]:
    if (sums["nth"] > 1).any():
        both = sums[sums["variant"].isin(sums.loc[sums["nth"] > 1, "variant"])]
        first, second = (
            {
                (c.variant, c.effect): c
                for c in _all_cells(both[both["nth"] == nth], effects, people)
            }
            for nth in (1, 2)
        )
        pairs = ([first[name], second[name]] for name in first if name in second)
        yield from (pair for pair in pairs if _can_pair(*pair))


def _can_pair(one: _Cells, other: _Cells) -> bool:
    shared = (one.complete & other.complete).sum()
    return bool(shared >= MIN_PEOPLE and one.can_be_fitted and other.can_be_fitted)


def _fitted(tasks: list[_Cells], noise_of: list[int]) -> MixedFit:
    parts = ("counts", "means", "squares")
    joined = (np.hstack([getattr(task.moments, part) for task in tasks]) for part in parts)
    return reml.fit(CellMoments(*joined), noise_of)


def _effect_row(cells: _Cells, fit: MixedFit, task: int, session: str) -> Record:
    people, sd = int(cells.complete.sum()), float(np.sqrt(fit.covariance[task, task]))
    test = t_test(fit.effects[task], fit.errors[task], people - 1)
    spread = _around(sd, true_scores.true_sd(cells.scores().of(cells.complete)))
    values = (fit.effects[task], fit.errors[task], *(float(test[end]) for end in _INTERVAL))
    rest = (*values, sd, spread.low, spread.high, fit.trial_sds[task])
    return dict(
        zip(_COLUMNS["effects"], (cells.variant, cells.effect, session, people, *rest), strict=True)
    )


def _around(estimate: float, interval: Interval) -> Interval:
    """The model also learns from people's means, so its estimate can lie just outside."""
    low, high = np.nanmin([estimate, interval.low]), np.nanmax([estimate, interval.high])
    return Interval(estimate, float(low), float(high))


def _people_rows(cells: _Cells, fit: MixedFit, names: pd.Index) -> list[Record]:
    scores, shrunken = cells.scores().of(cells.complete), fit.shrunken[cells.complete, 0]
    low, high = true_scores.true_values(scores)
    bounds = np.minimum(low, shrunken), np.maximum(high, shrunken)
    return [
        dict(zip(_COLUMNS["people"], (cells.variant, cells.effect, *own), strict=True))
        for own in zip(names[cells.complete], scores.values, shrunken, *bounds, strict=True)
    ]


def _between_variants(whole: list[_Cells], headline: Mapping[str, str]) -> Iterator[Record]:
    """The same effect in both if they share one, and otherwise each one's headline effect."""
    by_name = {(cells.variant, cells.effect): cells for cells in whole}
    variants = list(dict.fromkeys(cells.variant for cells in whole))
    for first, second in combinations(variants if len(variants) <= MAX_VARIANTS else (), 2):
        same = [(effect.name, effect.name) for effect in EFFECTS[:2]]
        for effects in (*same, (headline.get(first, ""), headline.get(second, ""))):
            one, other = by_name.get((first, effects[0])), by_name.get((second, effects[1]))
            if one and other and _can_pair(one, other):
                fit = _fitted([one, other], [0, 1])
                yield {"between": "variants", **_correlation(one, other, fit)}
                break


def _correlation(one: _Cells, other: _Cells, fit: MixedFit) -> Record:
    both, sds = one.complete & other.complete, np.sqrt(np.diag(fit.covariance))
    scores = one.scores().of(both), other.scores().of(both)
    varies = (sds > _NO_TRUE_SD * fit.trial_sds).all()
    r = float(np.clip(fit.covariance[0, 1] / sds.prod(), -1, 1)) if varies else np.nan
    found = _around(r, true_scores.true_correlation(*scores))
    return _correlation_row(
        (one.variant, one.effect), (other.variant, other.effect), found, *scores
    )


def _with_traits(
    which: tuple[str, str], scores: NoisyScores, complete: np.ndarray, traits: pd.DataFrame
) -> Iterator[Record]:
    """A trait is taken as measured without error, so only the effect's noise is taken out."""
    for name in traits:
        values: Floats = traits[name].to_numpy(float)
        both = complete & np.isfinite(values)
        if both.sum() < MIN_PEOPLE or values[both].std() <= NO_SPREAD:
            continue
        own, trait = scores.of(both), NoisyScores(values, *np.zeros((2, len(both)))).of(both)
        found = true_scores.true_correlation(own, trait)
        if true_scores.true_sd(own).value == 0:
            found = Interval(np.nan, found.low, found.high)
        yield {"between": "column", **_correlation_row(which, (str(name), ""), found, own, trait)}


def _correlation_row(
    which: tuple[str, str],
    versus: tuple[str, str],
    found: Interval,
    one: NoisyScores,
    other: NoisyScores,
) -> Record:
    """`which` and `versus` are each a variant and its effect."""
    flat = min(one.values.std(), other.values.std()) <= NO_SPREAD
    raw = np.nan if flat else np.corrcoef(one.values, other.values)[0, 1]
    cells_of_row = (*which, *versus, len(one.values), raw, *astuple(found))
    names = [name for name in _COLUMNS["correlations"] if name not in ("between", "measure")]
    return dict(zip(names, cells_of_row, strict=True))

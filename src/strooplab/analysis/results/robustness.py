"""The specification curve: the planned effect under each defensible way to treat the RTs."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import product
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from strooplab.analysis.core import columns, trimming
from strooplab.analysis.core.columns import Mask
from strooplab.analysis.core.contrasts import EFFECTS, in_turn
from strooplab.analysis.core.design import AnalysisDesign
from strooplab.analysis.core.options import DEFAULTS, Options
from strooplab.analysis.core.plans import LOW_ACCURACY, StudyPlan, rules
from strooplab.analysis.core.previous_trial import came_after, previous
from strooplab.analysis.core.stats import Floats, icc
from strooplab.analysis.measures import reliability
from strooplab.analysis.measures.design_cells import Codes, DesignCells
from strooplab.analysis.measures.resampled_scores import (
    AVERAGES,
    PeopleScores,
    people_scores,
    within_groups,
)
from strooplab.analysis.models.anova import GroupedScores
from strooplab.analysis.models.follow_ups import ContrastFamily, cell_weights, contrast_tests
from strooplab.analysis.results import factorial
from strooplab.analysis.results.factorial import PAIRS, Factorial, compared_levels
from strooplab.text.messages import Text

if TYPE_CHECKING:
    from strooplab.analysis.results.summary import Summary

TRIMMINGS = (
    Options(trim="none"),
    *(Options(min_rt=low, max_rt=high) for low, high in ((200, 5000), (300, 3000), (200, 2000))),
    *(Options(trim="sd", cutoff=n) for n in (3, 2.5, 2)),
    *(Options(trim="mad", cutoff=n) for n in (3, 2.5)),
)
ACCURACIES = (0.0, 0.8)
CHOICES = ["trim", "min_rt_ms", "max_rt_ms", "cutoff", "average", "min_accuracy", "after_errors"]
_RESULTS = ["participants", "ms", "ci_low_ms", "ci_high_ms", "p", "split_half", "retest_icc"]
COLUMNS = ["study", "variant", "effect", "contrast", *CHOICES, "planned", "reported", *_RESULTS]
WAY = "_way"


@dataclass(frozen=True)
class Way:
    trimming: Options
    average: str = "mean"
    min_accuracy: float = 0.0
    after_errors: bool = True  # whether the trials that follow an error count

    @classmethod
    def of(cls, given: Options, plan: StudyPlan | None) -> "Way":
        options = plan.options(given) if plan else given
        excludes = plan is not None and LOW_ACCURACY in plan.excludes(given)
        same = (own for own in TRIMMINGS if own.limits == options.limits)
        alone = Options(
            trim=options.trim, min_rt=options.min_rt, max_rt=options.max_rt, cutoff=options.cutoff
        )
        return cls(next(same, alone), min_accuracy=float(options.min_accuracy) if excludes else 0)

    def choices(self) -> dict[str, Any]:
        rule, low, high, cutoff = self.trimming.limits
        limits = (low if rule != "none" else np.nan, high if high < np.inf else np.nan)
        values = (rule, *limits, cutoff or np.nan, self.average, self.min_accuracy)
        return dict(zip(CHOICES, (*values, self.after_errors), strict=True))


@dataclass(frozen=True, eq=False)
class Curve:
    variant: str
    label: Text
    points: pd.DataFrame  # a row for each way, with COLUMNS and WAY


def curves(summary: "Summary") -> list[Curve]:
    """Of each leading analysis's highest effect or, with none, of each variant's headline one."""
    reasons = trimming.exclusions(summary.marked, summary.given, summary.plans)
    # The cut-off for accuracy is among the choices. The other exclusions stay as they are.
    firm = np.logical_or.reduce([rows for why, rows in reasons.items() if why.name != LOW_ACCURACY])
    untrimmed = trimming.status(summary.marked, summary.given.under("none"), firm)
    trials = trimming.scored(summary.marked.assign(status=untrimmed))
    source = replace(summary.source, trials=trials)
    found = [
        (result, effect)
        for design, variant, effect in _targets(summary)
        for result in factorial.analyse(design, source)
        if result.variant == variant and not result.problem
    ]
    if not found:
        return []
    choices = _Selections(trials, summary.given)
    return [_curve(summary, choices, result, effect) for result, effect in found]


def as_table(found: list[Curve]) -> pd.DataFrame:
    tables = [curve.points[COLUMNS] for curve in found]
    return pd.concat(tables, ignore_index=True) if tables else pd.DataFrame(columns=COLUMNS)


def _targets(summary: "Summary") -> Iterator[tuple[AnalysisDesign, str, str]]:
    """A design, its variant, and the name of the usual effect that it stands for, if it does."""
    if tested := [each for each in summary.leading if not each.problem]:
        yield from ((each.design, each.variant, "") for each in tested)
        return
    # As planned ones, these designs are passed over and not refused where the trials lack them.
    levels = {effect.name: tuple(effect.weights) for effect in EFFECTS}
    for variant, effect in summary.headline.items():
        keep = {"variant": (variant,), "condition": levels[effect]}
        yield AnalysisDesign(within=("condition",), keep=keep, planned=True), variant, effect


class _Selections:
    """Which of the trials each choice keeps. Several curves share them."""

    def __init__(self, trials: pd.DataFrame, given: Options) -> None:
        self.trials, self._given = trials, given
        self.follow_errors = came_after(previous(trials), trials["correct"].to_numpy() == 0)
        self._kept: dict[Options, Mask] = {}

    def kept(self, rule: Options) -> Mask:
        if rule not in self._kept:
            given, nobody = self._given, np.zeros(len(self.trials), bool)
            own = replace(rule, include_bots=given.include_bots, include_short=given.include_short)
            self._kept[rule] = np.asarray(trimming.status(self.trials, own, nobody) == "kept")
        return self._kept[rule]

    def defensible(self, rows: Codes) -> Iterator[Options]:
        """Fixed limits are not, in a task so slow or so quick that they would cut deep."""
        least = (1 - trimming.MAX_TRIMMED_SHARE) * len(rows)
        return (
            own for own in TRIMMINGS if own.trim != "fixed" or self.kept(own)[rows].sum() >= least
        )


def _curve(summary: "Summary", choices: _Selections, result: Factorial, effect: str) -> Curve:
    cells, trials = result.cells, choices.trials
    assert cells
    timed = _coded(cells, result.design.within, trials)
    rows = timed["row"].to_numpy()
    studies = [
        (plan, own)
        for plan, _, own in rules(trials, summary.given, summary.plans)
        if own[rows].any()
    ]
    # An effect that pools studies with different plans has no one way that is theirs.
    planned = {Way.of(DEFAULTS if plan else summary.given, plan) for plan, _ in studies}
    reported = {Way.of(summary.given, plan) for plan, _ in studies}
    marked = sorted(planned | reported, key=repr)
    trimmings = dict.fromkeys([*choices.defensible(rows), *(way.trimming for way in marked)])
    selections = list(product(trimmings, (True, False)))
    chosen = [choices.kept(rule) & (after | ~choices.follow_errors) for rule, after in selections]
    member = {name: _compared(name, cells.levels[name]) for name in result.effects[result.headline]}
    weights = cell_weights({name: len(cells.levels[name]) for name in result.design.within}, member)
    scores = people_scores(timed, np.array(chosen)[:, rows], len(cells.people), weights)
    accuracy = np.full(len(cells.people), np.nan)
    among = np.logical_or.reduce([own for _, own in studies])
    accuracy[timed["who"]] = trimming.accuracy(trials, summary.given, among)[rows]
    unlike = {setup.variant for setup in summary.setups}
    is_alike = not trials["variant"].iloc[rows].isin(unlike).any()
    cut_offs = sorted({*ACCURACIES, *(way.min_accuracy for way in marked)})
    points = []
    for (place, (rule, after)), average, least in product(
        enumerate(selections), AVERAGES, cut_offs
    ):
        way, at = Way(rule, average, least, after), (AVERAGES.index(average), place)
        people = np.flatnonzero((accuracy >= least) & np.isfinite(scores.whole[:, *at]))
        point = _tested(result, member, scores, people, at)
        point |= _reliabilities(result, scores, people, at) if is_alike else {}
        marks = {"planned": {way} == planned, "reported": {way} == reported}
        points.append(way.choices() | marks | point | {WAY: way})
    pairs = [(name, *(cells.levels[name][i] for i in own)) for name, own in member.items()]
    contrast = compared_levels({PAIRS: pairs})
    names = {"study": result.design.study, "variant": result.variant, "contrast": str(contrast)}
    table = pd.DataFrame(points).assign(**names, effect=effect or result.headline)
    label = summary.label(result.variant, effect) if effect else contrast
    return Curve(result.variant, label, table.reindex(columns=[*COLUMNS, WAY]))


def _coded(cells: DesignCells, within: tuple[str, ...], trials: pd.DataFrame) -> pd.DataFrame:
    """The design's trials that have an RT, each with its `row` among all the trials."""
    rows = trials.index.get_indexer(next(iter(cells.of_trials.values())).index)
    own, cell = trials[[*columns.SESSION, "kept_ms"]].iloc[rows], np.zeros(len(rows), np.intp)
    for name in within:
        cell = cell * len(cells.levels[name]) + cells.of_trials[name].cat.codes.to_numpy()
    people = own["participant"].cat
    who = pd.Index(cells.people).get_indexer(people.categories)[people.codes]
    codes = {"row": rows, "who": who, "cell": cell, "session": own["session"].cat.codes.to_numpy()}
    table = pd.DataFrame(codes).assign(rt_ms=own["kept_ms"].to_numpy())
    return table[who >= 0].dropna()


def _compared(factor: str, levels: tuple[str, ...]) -> tuple[int, ...]:
    """The baseline and the level. Of more than two: the Stroop effect's, or else the outer ones."""
    if {"congruent", "incongruent"}.issubset(levels):
        return levels.index("congruent"), levels.index("incongruent")
    return in_turn(factor, (0, len(levels) - 1))


def _tested(
    result: Factorial,
    member: Mapping[str, tuple[int, ...]],
    scores: PeopleScores,
    people: Codes,
    at: tuple[int, int],
) -> dict[str, Any]:
    """The report's own test of the contrast. It is missing if too few people are left."""
    assert result.cells
    sizes = [int(who[people].sum()) for _, who in result.groups()]
    if min(sizes) < 1 or len(people) <= len(sizes):
        return {"participants": len(people)}
    groups = {name: codes[people] for name, codes in result.cells.groups.items()}
    data = GroupedScores.of(scores.whole[people, *at], {}, groups)
    between = {name: own for name, own in member.items() if name in groups}
    family = ContrastFamily(tuple(between), ())
    members = list(family.members(data.between))
    place = next(n for n, own in enumerate(members) if all({*own[f]} == {*between[f]} for f in own))
    test = {name: own[place] for name, own in contrast_tests(data, family).items()}
    welch = "_welch" if groups and min(sizes) > 1 else ""
    # A difference of logarithms is a proportion, which is given in ms at the typical RT.
    scale = np.exp(scores.level[people, *at].mean()) if AVERAGES[at[0]] == "log" else 1
    return {
        "participants": int(test["participants"]),
        "ms": scale * test["difference"],
        **{f"{end}_ms": scale * test[end + welch] for end in ("ci_low", "ci_high")},
        "p": test[f"p{welch}"],
    }


def _reliabilities(
    result: Factorial, scores: PeopleScores, people: Codes, at: tuple[int, int]
) -> dict[str, Any]:
    group = np.argmax([who for _, who in result.groups()], axis=0)[people]

    def complete(values: Floats) -> Floats:
        own = np.isfinite(values).all(axis=tuple(range(1, values.ndim)))
        return within_groups(values[own], group[own])

    halves = complete(scores.halves[people, *at])
    enough = len(halves) >= max(reliability.MIN_PEOPLE, len(people) / 2)
    return {
        "split_half": reliability.of_halves(halves) if enough else np.nan,
        "retest_icc": icc(complete(scores.sessions[people, *at])).value,
    }

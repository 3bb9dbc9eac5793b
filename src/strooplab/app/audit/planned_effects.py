"""The effects that a study is to test, in the very cells that `analyze` will form."""

import math
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations, product

import numpy as np
import pandas as pd

from strooplab.analysis.core import columns, factors
from strooplab.analysis.core.contrasts import EFFECTS
from strooplab.analysis.core.design import AnalysisDesign
from strooplab.analysis.core.factor_source import FactorSource
from strooplab.analysis.core.labels import (
    effect_label,
)
from strooplab.analysis.core.stats import Floats
from strooplab.analysis.measures.design_cells import NOT_KEPT, DesignCells, design_cells
from strooplab.analysis.models.anova import effect_name, kronecker, subsets
from strooplab.analysis.results.factorial import ALL_VARIANTS, Factorial, analyse
from strooplab.analysis.results.summary import Summary
from strooplab.app.audit.dealt_study import DealtStudy
from strooplab.errors import StrooplabError, failure
from strooplab.experiments.design.task import MOST_LEVELS
from strooplab.rules.base import CONDITIONS
from strooplab.store.row import ORDER
from strooplab.text.messages import InKeywords, Text, joined, message

COMPARISON = "comparison"  # the name of the effect that the variants differ in theirs
_MOST_CONTRASTS = 1000  # of one effect. Beyond it, each level is compared with the first alone
Pairs = Mapping[str, tuple[str, str]]  # a contrast: for each factor, a level and its baseline


@dataclass(frozen=True, eq=False)
class PlannedTest:
    """One ANOVA of the dealt trials."""

    variant: str  # or "all", where the variant is a factor
    design: AnalysisDesign
    effects: Mapping[str, tuple[str, ...]]  # those of interest, each by name with its factors
    cells: DesignCells
    source: FactorSource
    title: Text = ""  # of its one effect, if that is not called after its factors

    def label(self, effect: str) -> Text:
        return self.title or effect_label(effect.split(":"), ":")

    def means_of(self, values: "pd.Series[float]") -> DesignCells:
        """The cells, with the means of these values, which are by dealt row, in place of RTs."""
        trials = self.source.trials
        # The cells also take logarithms, so the values are raised above zero meanwhile.
        lift = 1 - float(np.nanmin([0, values.min()]))
        raised = (values.reindex(trials.index) + lift).where(trials["kept_ms"].notna())
        cells = design_cells(trials.assign(kept_ms=raised), self.design, self.source)
        return replace(cells, scores={"rt_ms": cells.scores["rt_ms"] - lift})


@dataclass(frozen=True, eq=False)
class CellContrasts:
    """The simplest contrasts of one effect: differences, or differences of differences."""

    design: AnalysisDesign
    cells: DesignCells
    effect: tuple[str, ...]

    @cached_property
    def _order(self) -> tuple[str, ...]:
        return (*self.design.between, *self.design.within)

    @cached_property
    def _choices(self) -> dict[str, list[tuple[str, str]]]:
        levels = {name: self.cells.levels[name] for name in self._order if name in self.effect}
        few = math.prod(math.comb(len(own), 2) for own in levels.values()) <= _MOST_CONTRASTS
        return {
            name: [(b, a) for a, b in combinations(own, 2) if few or a == own[0]]
            for name, own in levels.items()
        }

    @cached_property
    def pairs(self) -> list[Pairs]:
        choices = self._choices
        return [dict(zip(choices, own, strict=True)) for own in product(*choices.values())]

    @cached_property
    def group(self) -> np.ndarray:
        """Each person's combination of the between factors, as a number."""
        group = np.zeros(len(self.cells.people), np.intp)
        for name in self.design.between:
            group = group * len(self.cells.levels[name]) + self.cells.groups[name]
        return group

    @cached_property
    def weights(self) -> Floats:
        """The cells of all groups × contrasts."""
        return kronecker([self._weights(name) for name in self._order])

    @cached_property
    def shares(self) -> Floats:
        """People × contrasts. A column's sum is the contrast, in which each group weighs alike."""
        scores = self.cells.scores["rt_ms"]
        weights = self.weights.reshape(-1, scores.shape[1], self.weights.shape[1])
        shares = np.zeros((len(scores), weights.shape[2]))
        for number, own in enumerate(weights):
            members = self.group == number
            shares[members] = scores[members] @ own / max(members.sum(), 1)
        return shares

    def _weights(self, name: str) -> Floats:
        levels = np.array(self.cells.levels[name])
        if name not in self.effect:
            return np.full((len(levels), 1), 1 / len(levels))
        return np.array([1.0 * (levels == a) - (levels == b) for a, b in self._choices[name]]).T

    def corners(self, pairs: Pairs) -> Iterator[tuple[dict[str, str], float]]:
        """The cells that a contrast compares, each with its mean over the other factors."""
        scores, levels = self.cells.scores["rt_ms"], self.cells.levels
        means = pd.DataFrame(scores).groupby(self.group).mean().to_numpy()
        means = means.reshape([len(levels[name]) for name in self._order])
        for corner in product(*(reversed(pairs[name]) for name in self.effect)):
            cell = dict(zip(self.effect, corner, strict=True))
            at = (levels[n].index(cell[n]) if n in cell else slice(None) for n in self._order)
            yield cell, float(means[tuple(at)].mean())


def planned_tests(dealt: DealtStudy) -> tuple[list[PlannedTest], list[Text]]:
    """The tests, and what keeps any of `[analysis]` from being made."""
    trials, planned = dealt.summary.scored, dealt.study.protocol.planned_anova
    if planned is None:
        return list(_usual_tests(dealt)), []
    design = AnalysisDesign.of(planned.within, planned.between, planned.keep)
    if "session" in design.factors and dealt.study.protocol.sessions == 1:
        return [], [message("audit.one_session")]
    try:
        results = analyse(design, _source(trials))
    except StrooplabError as error:
        return [], [_in_keys(error.message)]
    tests, problems = [], list[Text]()
    for result in results:
        if problem := _in_keys(result.problem or _gaps(result)):
            placed = message("audit.in_variant", variant=result.variant, text=problem)
            problems.append(placed if len(results) > 1 else problem)
        elif result.cells:
            own = trials if result.variant == ALL_VARIANTS else _of(trials, result.variant)
            tests.append(
                PlannedTest(result.variant, design, result.effects, result.cells, _source(own))
            )
    return tests, problems


def _in_keys(text: Text) -> Text:
    """The protocol's keys are named like Python's keywords, and not like flags."""
    return text and joined([InKeywords(text)])


def _gaps(result: Factorial) -> Text:
    """Who would be left out for an empty cell. People with none of the kept trials do not count."""
    reasons = result.cells.dropped.values() if result.cells else ()
    gaps = [reason for reason in reasons if reason.key != NOT_KEPT]
    if not gaps:
        return ""
    share = len(gaps) / (len(gaps) + result.participants)
    return message("audit.gaps", share=share, reason=gaps[0])


def _source(trials: pd.DataFrame) -> FactorSource:
    return FactorSource(trials, pd.DataFrame(), {})


def _of(trials: pd.DataFrame, *variants: str) -> pd.DataFrame:
    return trials[columns.equals(trials, "variant", *variants)]


def _usual_tests(dealt: DealtStudy) -> Iterator[PlannedTest]:
    """Each variant's usual effects and its factors, and the comparison of the variants."""
    summary = dealt.summary
    counterbalanced = {ORDER, *(task.design.rotate for task in dealt.study.tasks)}
    with_items = {task.variant.name for task in dealt.study.tasks if task.rows}
    for variant, conditions in summary.condition_names.items():
        trials = _of(summary.scored, variant)
        for effect in (effect for effect in EFFECTS if conditions >= effect.weights.keys()):
            design = AnalysisDesign.of("condition", (), {"condition": list(effect.weights)})
            with suppress(StrooplabError):  # a session may be too short to hold both conditions
                title = summary.label(variant, effect.name)
                test = _test(variant, design, {str(title): ("condition",)}, trials)
                yield replace(test, title=title)
        names = [name for name in factors.own_factors(trials) if name not in counterbalanced]
        own_conditions = conditions - set(CONDITIONS) if variant in with_items else set()
        for name in ["condition", *names] if own_conditions else names:
            yield from _factor_test(variant, name, trials)
    yield from _comparison(summary)


def _comparison(summary: Summary) -> Iterator[PlannedTest]:
    """The report compares variants in the one effect that most of them have, and not in speed."""
    having = {
        effect.name: [v for v, own in summary.candidates.items() if effect.name in own]
        for effect in EFFECTS
    }
    effect = max(EFFECTS, key=lambda each: len(having[each.name]))
    if len(having[effect.name]) < 2:
        return
    trials = _of(summary.scored, *having[effect.name])
    trials = trials[columns.equals(trials, "condition", *effect.weights)]
    for test in _factor_test(ALL_VARIANTS, "variant", trials):
        if "condition" in test.design.factors:
            title = message("audit.comparison")
            yield replace(test, effects={COMPARISON: test.design.factors}, title=title)


def _factor_test(variant: str, name: str, trials: pd.DataFrame) -> Iterator[PlannedTest]:
    """The factor by condition where the two are crossed, and otherwise alone."""
    levels = factors.levels_of(trials[name])
    if not 2 <= len(levels.cat.categories) <= MOST_LEVELS:
        return
    varies = levels.groupby(trials["participant"], observed=True).nunique().max() > 1
    within, between = ([name], []) if varies else ([], [name])
    met = trials["condition"].groupby(levels, observed=True).unique()
    shared = sorted(set.intersection(*map(set, met)))
    designs = [AnalysisDesign.of(within, between)]
    if name != "condition" and len(shared) > 1:
        designs.insert(0, AnalysisDesign.of(["condition", *within], between, {"condition": shared}))
    for design in designs:
        effects = {effect_name(own): own for own in subsets(design.factors) if name in own}
        with suppress(StrooplabError):
            yield _test(variant, design, effects, trials)
            return


def _test(
    variant: str,
    design: AnalysisDesign,
    effects: Mapping[str, tuple[str, ...]],
    trials: pd.DataFrame,
) -> PlannedTest:
    source = _source(trials)
    cells = design_cells(trials, design, source)
    if len(cells.people) < 2 or min(map(len, cells.levels.values())) < 2:
        raise failure("audit.too_few_people")
    return PlannedTest(variant, design, effects, cells, source)

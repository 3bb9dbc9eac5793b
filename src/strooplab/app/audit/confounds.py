"""Whether the cells of each planned effect differ in anything else that makes people faster.

A measure such as item frequency takes the place of the RT, and the effect is computed on it. What
is left over whole cycles of participants would pass for part of the effect.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
import pandas as pd
from scipy import special

from strooplab.analysis.core.labels import (
    cell_label,
    level_label,
)
from strooplab.analysis.core.stats import NO_SPREAD
from strooplab.analysis.measures import repetitions
from strooplab.analysis.measures.design_cells import DesignCells
from strooplab.analysis.models.anova import subsets
from strooplab.app.audit import confound_reasons
from strooplab.app.audit.dealt_study import DealtStudy
from strooplab.app.audit.planned_effects import CellContrasts, Pairs, PlannedTest
from strooplab.errors import StrooplabError
from strooplab.store.row import GROUP
from strooplab.text.messages import Message, Text, joined

# The largest difference that passes. Frequencies are compared as logarithms.
TOLERATED = {
    "repetition": repetitions.TOLERATED,
    "contingency": 0.05,
    "frequency": float(np.log(1.25)),
    "position": 0.1,
}
_TOLERATED_INK = 0.1
_INK_FACTORS = ("colour", "expected")
_SYSTEMATIC_P = 0.001


@dataclass(frozen=True)
class Imbalance:
    """One measure's worst contrast in one effect."""

    verdict: Literal["even", "built in", "confounded"]
    amount: float = 0  # a difference of shares, or for frequency a ratio of 1 or more
    cells: tuple[tuple[Text, float], ...] = ()  # those compared, each with its share or its count
    remark: Text = ""  # why it is built in, or what to do about a confound


@dataclass(frozen=True)
class EffectAudit:
    variant: str
    effect: str
    # By the keys of TOLERATED, and with items "ink". A game's score has the first only.
    measures: Mapping[str, Imbalance]
    label: Text  # the effect, as a reader is told it

    @property
    def confounded(self) -> bool:
        return any(each.verdict == "confounded" for each in self.measures.values())


def audited(dealt: DealtStudy, tests: list[PlannedTest]) -> Iterator[EffectAudit]:
    scored = dealt.summary.scored
    repeats = repetitions.find(scored)
    values = dealt.measures.assign(
        frequency=np.log(dealt.measures["frequency"]),
        repetition=pd.Series(np.where(repeats.known, repeats.key, np.nan), scored.index),
    )
    for test in tests:
        cells = {measure: _means(test, values[measure]) for measure in TOLERATED}
        inks = [_means(test, is_ink) for is_ink in _inks(dealt, test)]
        for name, effect in test.effects.items():
            found = {m: _imbalance(dealt, test, effect, m, own) for m, own in cells.items() if own}
            if by_ink := [_imbalance(dealt, test, effect, "ink", own) for own in inks if own]:
                found["ink"] = max(by_ink, key=lambda each: each.amount)
            yield EffectAudit(test.variant, name, found, test.label(name))


def _inks(dealt: DealtStudy, test: PlannedTest) -> Iterator["pd.Series[float]"]:
    """For each answer, which trials have it. Only an item table can deal the inks unevenly."""
    tasks, expected = dealt.study.tasks, dealt.summary.scored["expected"]
    if all(task.rows for task in tasks) and {*test.design.factors}.isdisjoint(_INK_FACTORS):
        yield from ((expected == answer).astype(float) for answer in expected.unique())


def _means(test: PlannedTest, values: "pd.Series[float]") -> DesignCells | None:
    """The cells' means of a measure, or None if some cell has no value of it."""
    try:
        cells = test.means_of(values)
    except StrooplabError:
        return None
    groups = (set(zip(*each.groups.values(), strict=True)) for each in (cells, test.cells))
    whole = cells.people and cells.levels == test.cells.levels and next(groups) == next(groups)
    return cells if whole else None


def _imbalance(
    dealt: DealtStudy, test: PlannedTest, effect: tuple[str, ...], measure: str, cells: DesignCells
) -> Imbalance:
    found = list(_of_contrasts(dealt, test, effect, measure, cells))
    # Practice shrinks effects as well as RTs, so a factor that goes with position harms each of its
    # interactions too. A change over time that the groups share is what the groups are there for.
    for part in subsets(effect) if measure == "position" else ():
        for each in _of_contrasts(dealt, test, part, measure, cells) if part else ():
            if each.verdict == "confounded" or GROUP not in {*effect} - {*part}:
                found.append(each)
    worst = max(found, key=lambda each: (each.verdict == "confounded", each.amount), default=None)
    if worst and measure == "frequency":
        counts = tuple((name, float(np.exp(value))) for name, value in worst.cells)
        return replace(worst, amount=float(np.exp(worst.amount)), cells=counts)
    return worst or Imbalance("even")


def _of_contrasts(
    dealt: DealtStudy, test: PlannedTest, effect: tuple[str, ...], measure: str, cells: DesignCells
) -> Iterator[Imbalance]:
    """The largest contrast that is built in, and the largest that is not."""
    contrasts = CellContrasts(test.design, cells, effect)
    sizes = np.abs(contrasts.shares.sum(axis=0))
    beyond = (sizes > TOLERATED.get(measure, _TOLERATED_INK) + NO_SPREAD) & (
        sizes > _by_chance(dealt, contrasts)
    )
    largest: dict[bool, tuple[float, Pairs, Message | None]] = {}
    for index in sorted(np.flatnonzero(beyond), key=sizes.__getitem__):
        pairs = contrasts.pairs[index]
        reason = confound_reasons.built_in(dealt.study, test, measure, pairs)
        largest[bool(reason)] = (float(sizes[index]), pairs, reason)
    for size, pairs, reason in largest.values():
        corners = tuple((_named(cell), value) for cell, value in contrasts.corners(pairs))
        advice = reason or confound_reasons.advice(dealt.study, test.variant, measure, effect)
        yield Imbalance("built in" if reason else "confounded", size, corners, advice)


def _named(cell: Mapping[str, str]) -> Text:
    parts = (level_label(v) if n == "condition" else cell_label({n: v}) for n, v in cell.items())
    return joined(parts, ", ")


def _by_chance(dealt: DealtStudy, contrasts: CellContrasts) -> np.ndarray:
    """How large each contrast could come out by the luck of the seeds.

    People in one place of the cycle differ by their seeds alone, so their spread measures that.
    """
    shares = pd.DataFrame(contrasts.shares)
    places = np.array(contrasts.cells.people, dtype=int) % dealt.cycle
    alike = shares.groupby([places, contrasts.group])
    if (free := len(shares) - alike.ngroups) < 1:
        return np.zeros(shares.shape[1])
    squares = ((shares - alike.transform("mean")) ** 2).sum().to_numpy()
    critical = special.stdtrit(free, 1 - _SYSTEMATIC_P / 2 / shares.shape[1])
    return np.asarray(critical * np.sqrt(squares * len(shares) / free))

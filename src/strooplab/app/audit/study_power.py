"""The power of a protocol's planned effects, for the effects that are planted in it."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import count

import numpy as np
import pandas as pd

from strooplab.analysis.core.contrasts import in_turn
from strooplab.analysis.models.anova import effect_name
from strooplab.analysis.power.holm_pairs import PairModel
from strooplab.analysis.power.planning import PowerQuestion
from strooplab.analysis.power.sample_size import GROUP, PERSON_SD, TRIAL_SD, TRUE_SD, USABLE, fewest
from strooplab.analysis.power.simulated_studies import CellModel, SimulatedRate, simulated_power
from strooplab.app.audit.dealt_study import MOST_IN_CYCLE, DealtStudy, deal
from strooplab.app.audit.planned_effects import (
    COMPARISON,
    CellContrasts,
    PlannedTest,
    planned_tests,
)
from strooplab.app.options.callbacks import ShowProgress
from strooplab.errors import failure
from strooplab.experiments.design.plan import balanced_after
from strooplab.experiments.design.study import Study
from strooplab.experiments.simulation.plants import Plant, check_plants
from strooplab.store.row import named_cells
from strooplab.text.messages import Message, Option, message

OMNIBUS = "omnibus"  # the name of the one test of whether several variants differ at all
MOST_SCORES = 100_000  # participants times cells, in one simulated study


@dataclass(frozen=True)
class EffectPower:
    variant: str
    effect: str
    planted_ms: float  # its largest difference, or difference of differences
    power: SimulatedRate | None  # None if nothing is planted on it
    false_positives: SimulatedRate
    participants_needed: int | None  # in all groups, in whole cycles; None if out of reach


@dataclass(frozen=True)
class PowerAssumptions:
    participants: int
    plants: tuple[str, ...]
    true_sd_ms: float
    trial_sd_ms: float
    person_sd_ms: float
    alpha: float
    power: float
    simulations: int
    seed: int


@dataclass(frozen=True)
class StudyPower:
    study: str
    assumed: PowerAssumptions
    effects: tuple[EffectPower, ...]
    warnings: tuple[Message, ...]


def study_power(
    study: Study,
    plants: Sequence[Plant],
    question: PowerQuestion,
    *,
    simulations: int,
    seed: int,
    progress: ShowProgress,
) -> StudyPower:
    dealt = deal(study, briefly=True)
    if not dealt.whole:
        raise failure("audit.power.long_cycle", name=study.name, most=MOST_IN_CYCLE)
    check_plants(study, plants)
    tests, problems = planned_tests(dealt)
    if problems:
        raise failure("audit.cannot_analyse", cause=problems[0])
    if not tests:
        raise failure("audit.power.no_effect", name=study.name)
    cycle = balanced_after(study)
    typical_ms = float(np.mean([task.variant.typical_rt_ms for task in study.tasks]))
    assumed = PowerAssumptions(
        participants=question.participants or _in_cycles(GROUP, cycle),
        plants=tuple(map(str, plants)),
        true_sd_ms=TRUE_SD * typical_ms if question.true_sd_ms is None else question.true_sd_ms,
        trial_sd_ms=question.trial_sd_ms or TRIAL_SD * typical_ms,
        person_sd_ms=PERSON_SD * typical_ms,
        alpha=question.alpha,
        power=question.power,
        simulations=simulations,
        seed=seed,
    )
    planted, patterns = _by_trial(dealt, plants)
    effects, rng, done = list[EffectPower](), np.random.default_rng(seed), count(1)
    with progress(message("steps.simulating")) as advance:
        for test in tests:
            model = _model(test, dealt, planted, patterns, assumed)
            found = simulated_power(
                model,
                studies=simulations,
                alpha=assumed.alpha,
                goal=assumed.power,
                rng=rng,
                advance=lambda: advance(next(done), simulations * len(tests)),
            )
            means = test.means_of(planted)
            for name, factors in test.effects.items():
                own = found[effect_name(factors)]
                sizes = CellContrasts(test.design, means, factors).shares.sum(axis=0)
                ms = round(float(np.abs(sizes).max()), 6)
                needed = None
                if ms and own.participants_needed:
                    # A test may be about some of the groups only, and the others come on top.
                    everyone = own.participants_needed * dealt.people / len(test.cells.people)
                    needed = _in_cycles(everyone, cycle)
                power = own.power if ms else None
                effect = EffectPower(test.variant, name, ms, power, own.false_positives, needed)
                # With two variants, the one pair's test is the ANOVA's.
                if name == COMPARISON and sizes.size > 1 and not test.design.between:
                    effects += _of_pairs(test, model, assumed, cycle)
                    effect = replace(effect, effect=OMNIBUS)
                effects.append(effect)
    warnings = list(study.warnings)
    if assumed.participants % cycle:
        warnings.append(message("audit.power.unbalanced", cycle=cycle))
    if any(COMPARISON in test.effects and test.design.between for test in tests):
        warnings.append(message("audit.power.not_compared"))
    if not any(effect.power for effect in effects):
        warnings.append(message("audit.power.nothing_planted"))
    return StudyPower(study.name, assumed, tuple(effects), tuple(warnings))


def _of_pairs(
    test: PlannedTest, model: CellModel, assumed: PowerAssumptions, cycle: int
) -> Iterator[EffectPower]:
    """The report's comparison of variants: that it finds any planted pair, and then each one."""
    contrasts = CellContrasts(test.design, test.cells, test.effects[COMPARISON])
    pairs, studies = PairModel.of(model, contrasts.weights), assumed.simulations
    clear = cache(partial(pairs.clear, studies=studies, alpha=assumed.alpha, seed=assumed.seed))
    null = replace(pairs, planted_ms=0 * pairs.planted_ms)
    by_chance = null.clear(assumed.participants, studies, assumed.alpha, assumed.seed)

    def power_of(name: str, which: Sequence[int]) -> EffectPower:
        real = [place for place in which if pairs.is_planted[place]]

        def rate(people: int) -> SimulatedRate:
            return SimulatedRate.of(int(clear(people)[:, real].any(axis=1).sum()), studies)

        false = SimulatedRate.of(int(by_chance[:, which].any(axis=1).sum()), studies)
        if not real:
            return EffectPower(test.variant, name, 0, None, false, None)
        needed = fewest(lambda people: rate(people).share >= assumed.power, 2)
        ms = round(float(np.abs(pairs.planted_ms[real]).max()), 6)
        whole = _in_cycles(needed, cycle) if needed else None
        return EffectPower(test.variant, name, ms, rate(assumed.participants), false, whole)

    yield power_of(COMPARISON, range(len(contrasts.pairs)))
    for place in np.flatnonzero(pairs.is_planted):
        yield power_of(" − ".join(in_turn("variant", contrasts.pairs[place]["variant"])), [place])


def _in_cycles(people: float, cycle: int) -> int:
    return math.ceil(people / cycle) * cycle


def _by_trial(
    dealt: DealtStudy, plants: Sequence[Plant]
) -> tuple["pd.Series[float]", list["pd.Series[float]"]]:
    """What is planted on each dealt trial, and each set of trials on which people differ.

    People differ in an effect also in the groups where its mean is not raised. So those sets leave
    aside the columns, such as `group`, that have one value for each person.
    """
    cells = [named_cells(row) for row in dealt.rows]
    named = {name for plant in plants for name, _ in plant.where}
    varying = {n for n in named if len({(c["participant"], c[n]) for c in cells}) > dealt.people}

    def hits(plant: Plant) -> "pd.Series[float]":
        return pd.Series(list(map(plant.hits, cells)), dtype=float)

    wheres = (sorted((n, v.casefold()) for n, v in p.where if n in varying) for p in plants)
    patterns = [hits(Plant(where, 0)) for where in dict.fromkeys(map(tuple, wheres))]
    return sum((plant.ms * hits(plant) for plant in plants), 0 * patterns[0]), patterns


def _model(
    test: PlannedTest,
    dealt: DealtStudy,
    planted: "pd.Series[float]",
    patterns: Sequence["pd.Series[float]"],
    assumed: PowerAssumptions,
) -> CellModel:
    """The participants take the places of the dealt people in turn."""
    cells, people = test.cells, assumed.participants
    if people * (size := cells.trials.shape[1]) > MOST_SCORES:
        raise failure("audit.power.too_many", participants=people, cells=size, most=MOST_SCORES)
    row_of = {int(person): row for row, person in enumerate(cells.people)}
    dealt_people = (number % dealt.people for number in range(assumed.participants))
    rows = [row_of[person] for person in dealt_people if person in row_of]
    between = {name: codes[rows] for name, codes in cells.groups.items()}
    groups = math.prod(len(cells.levels[name]) for name in between)
    if len(rows) <= groups or len(set(zip(*between.values(), strict=True)) or {()}) < groups:
        remedy = message("audit.power.raise", option=Option("participants"))
        names = ", ".join(test.effects)
        raise failure("audit.power.too_few", remedy, participants=people, effects=names)
    departures = [assumed.true_sd_ms * test.means_of(p).scores["rt_ms"][rows] for p in patterns]
    return CellModel(
        within={name: len(cells.levels[name]) for name in test.design.within},
        between=between,
        planted_ms=test.means_of(planted).scores["rt_ms"][rows],
        noise_ms=assumed.trial_sd_ms / np.sqrt(USABLE * cells.trials[rows]),
        departures_ms=[np.full((len(rows), 1), assumed.person_sd_ms), *departures],
    )

"""What many participants' sequences say about a design: its confounds, and its precision."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations, groupby

from strooplab.analysis.core.contrasts import EFFECTS
from strooplab.analysis.core.labels import (
    level_label,
)
from strooplab.analysis.core.stats import t_test
from strooplab.analysis.measures.games import CONFOUNDED_BY_DESIGN
from strooplab.analysis.power.sample_size import GROUP, TRIAL_SD, TRUE_SD, USABLE, Noise
from strooplab.analysis.results.summary import Summary
from strooplab.app.audit.confound_reasons import advice
from strooplab.app.audit.confounds import EffectAudit, Imbalance, audited
from strooplab.app.audit.dealt_study import MOST_IN_CYCLE, DealtStudy, deal
from strooplab.app.audit.planned_effects import planned_tests
from strooplab.experiments.design.study import Study
from strooplab.experiments.design.task import Task
from strooplab.text.messages import Message, Text, joined, message

_LONG_RUN = 6  # of one key. Shuffled chunks come this far by chance
_FORETOLD, _FEWEST_GUESSES = 0.9, 12


@dataclass(frozen=True)
class RepetitionRates:
    condition: str
    key_repeats: float
    by_chance: float
    stimulus_repeats: float


@dataclass(frozen=True)
class Precision:
    """Half the width of the 95% interval to expect."""

    effect: Text
    person_ms: float
    group_ms: float


@dataclass(frozen=True)
class VariantCheck:
    rates: tuple[RepetitionRates, ...]
    precision: Precision | None  # None with `[analysis]`, whose effects `power` is for
    warnings: tuple[Message, ...]


@dataclass(frozen=True)
class DesignChecks:
    sequences: int  # how many participants' were dealt
    effects: tuple[EffectAudit, ...]
    problems: tuple[Message, ...]  # that keep effects from being audited or analysed
    variants: dict[str, VariantCheck]
    difference_ms: float | None  # the group's precision for the least precise pair of variants

    @property
    def passed(self) -> bool:
        return not self.problems and not any(effect.confounded for effect in self.effects)


def design_checks(study: Study) -> DesignChecks:
    dealt = deal(study)
    effects: list[EffectAudit] = []
    if dealt.whole:
        tests, faults = planned_tests(dealt)
        effects = [*audited(dealt, tests), *_game_scores(dealt)]
        problems = [message("audit.cannot_analyse", cause=fault) for fault in faults]
    else:
        problems = [message("audit.long_cycle", cycle=dealt.cycle, most=MOST_IN_CYCLE)]
    tasks = {task.variant.name: task for task in study.tasks}
    checks = {name: _check(dealt, task) for name, task in tasks.items()}
    margins = [check.precision.group_ms for check in checks.values() if check.precision]
    difference = max((math.hypot(*pair) for pair in combinations(margins, 2)), default=None)
    fixed = study.protocol.seed is not None
    sequences = min(dealt.people, dealt.cycle) if fixed else dealt.people
    return DesignChecks(sequences, tuple(effects), tuple(problems), checks, difference)


def _game_scores(dealt: DealtStudy) -> Iterator[EffectAudit]:
    """The games' further scores, such as the switch cost, where their repetitions differ."""
    summary, usual = dealt.summary, {effect.name for effect in EFFECTS}
    for row in summary.confounds.to_dict("records"):
        variant, score, size = row["variant"], row["effect"], abs(row["repetition_excess"])
        if reason := CONFOUNDED_BY_DESIGN.get(score):
            found = Imbalance("built in", size, (), reason)
        elif row["confounded"] and score not in usual:
            found = Imbalance("confounded", size, (), advice(dealt.study, variant, "repetition"))
        else:
            continue
        label = summary.label(variant, score)
        yield EffectAudit(variant, str(label), {"repetition": found}, label)


def _check(dealt: DealtStudy, task: Task) -> VariantCheck:
    name, study, table = task.variant.name, dealt.study, dealt.summary.repetition_rates
    rates = tuple(
        RepetitionRates(*row)
        for row in table.loc[
            table["variant"] == name, ["condition", "key_repeats", "by_chance", "stimulus_repeats"]
        ].to_numpy()
    )
    warnings: list[Message] = []
    if task.chunks("test"):
        warnings += _about_written_order(dealt, name)
    elif task.design.repeats == "matched" and not task.game.always_switches:
        rare = [r.condition for r in rates if r.key_repeats < r.by_chance / 2]
        if rare := [condition for condition in rare if condition != "action"]:
            remedy = advice(study, name, "repetition")
            warnings.append(
                message(
                    "audit.rare_repeats", remedy, conditions=joined(map(level_label, rare), ", ")
                )
            )
    precision = None if study.protocol.planned_anova else _precision(dealt.summary, task)
    return VariantCheck(rates, precision, tuple(warnings))


def _about_written_order(dealt: DealtStudy, variant: str) -> Iterator[Message]:
    """What dealing would have avoided: long runs of one key, and a pattern to learn."""
    first = next((row.participant, "1", variant) for row in dealt.rows if row.variant == variant)
    keys = [
        row.expected for row in dealt.rows if (row.participant, row.session, row.variant) == first
    ]
    if (longest := max((len(list(run)) for _, run in groupby(keys)), default=0)) > _LONG_RUN:
        yield message("audit.long_run", count=longest)
    # Each key is foretold by what followed the two before it when they last came.
    followed: dict[tuple[str, str], str] = {}
    hits = []
    for one, two, key in zip(keys, keys[1:], keys[2:], strict=False):
        if (one, two) in followed:
            hits.append(followed[one, two] == key)
        followed[one, two] = key
    if len(hits) >= _FEWEST_GUESSES and (share := sum(hits) / len(hits)) >= _FORETOLD:
        yield message("audit.foretold", share=share)


def _precision(summary: Summary, task: Task) -> Precision | None:
    name, typical_ms = task.variant.name, task.variant.typical_rt_ms
    if not (candidates := summary.candidates[name]):
        return None
    (levels,) = (list(effect.weights) for effect in EFFECTS if effect.name == candidates[0])
    cells = summary.conditions[summary.conditions["variant"] == name].set_index("condition")
    people = cells["participants"].max()
    trials = USABLE / float((people / cells.loc[levels, "trials"]).mean())
    person_se = Noise(0, TRIAL_SD * typical_ms).effect_sd(trials)
    group_se = Noise(TRUE_SD * typical_ms, TRIAL_SD * typical_ms).effect_sd(trials) / GROUP**0.5
    margins = t_test([0, 0], [person_se, group_se], [max(2 * trials - 2, 1), GROUP - 1])["ci_high"]
    return Precision(summary.label(name, candidates[0]), *map(float, margins))

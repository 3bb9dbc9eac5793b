"""A protocol's answers to the eight questions of AsPredicted, with its audit and its power."""

import math
from collections.abc import Iterable, Iterator
from itertools import starmap

from strooplab import __version__
from strooplab.analysis.core.labels import cell_label, effect_label, factor_label, level_label
from strooplab.analysis.core.plans import planned_options
from strooplab.analysis.core.stats import ALPHA
from strooplab.analysis.measures.design_cells import kept_levels
from strooplab.analysis.power import sample_size
from strooplab.analysis.presentation.markdown import Prose
from strooplab.analysis.presentation.model import Bullets, Heading, Paragraph
from strooplab.analysis.presentation.sentences.phrases import clauses, named, remarked
from strooplab.analysis.presentation.sentences.plan import exclusion_rules
from strooplab.analysis.results.factorial import ALL_VARIANTS, Factorial
from strooplab.app.audit.confounds import EffectAudit
from strooplab.app.audit.dealt_study import DealtStudy, deal
from strooplab.app.audit.design_checks import DesignChecks
from strooplab.app.audit.planned_effects import PlannedTest, planned_tests
from strooplab.app.audit.study_power import StudyPower
from strooplab.app.dry_run import described_step
from strooplab.experiments.design.plan import balanced_after
from strooplab.experiments.design.study import Study
from strooplab.store.row import GROUP
from strooplab.store.settings.factors import PlannedAnalysis
from strooplab.store.settings.fingerprint import labelled
from strooplab.text import numbers as f
from strooplab.text.messages import Message, Text, joined, listed, message

_GOAL = 0.8  # the power for which the least detectable effect is given
_Blocks = Iterator[Prose]


def title(study: Study) -> Message:
    return message("preregistration.title", study=study.protocol.title or study.name)


def answers(study: Study, checks: DesignChecks, power: StudyPower | None, mark: str) -> _Blocks:
    """What only the researcher can answer is a paragraph of the style "warning"."""
    plan = study.protocol.analysis or PlannedAnalysis.model_construct()
    dealt = deal(study, briefly=True)
    tests = planned_tests(dealt)[0] if dealt.whole and plan.has_factors else []
    hypothesis = [Paragraph(own.strip()) for own in plan.hypothesis.split("\n\n") if own.strip()]
    sections: dict[str, Iterable[Prose]] = {
        "collected": [_gap("collected")],
        "hypothesis": hypothesis or [_gap("hypothesis")],
        "measures": _measures(study),
        "conditions": _conditions(study, tests),
        "analyses": _analyses(dealt, plan, tests),
        "exclusions": _exclusions(dealt, plan),
        "sample": _sample(study, plan, power),
        "other": [_gap("other")],
    }
    yield Heading(title(study), top=True)
    yield Paragraph(message("preregistration.about"), "lead")
    for number, (name, blocks) in enumerate(sections.items(), 1):
        yield Heading(joined([f"{number}.", message(f"preregistration.question.{name}")]))
        yield from blocks
    yield Heading(message("preregistration.audit.title"))
    yield from _audit(study, checks)
    yield Heading(message("preregistration.fingerprint.title"))
    yield Paragraph(labelled(mark), "strong")
    yield Paragraph(message("preregistration.fingerprint.about", version=__version__))


def _gap(name: str) -> Paragraph:
    text = message(f"preregistration.gap.{name}")
    return Paragraph(message("preregistration.to_fill_in", text=text), "warning")


def _bullets(lines: Iterable[Text]) -> Bullets:
    return Bullets(list(map(Paragraph, lines)))


def _measures(study: Study) -> _Blocks:
    yield Paragraph(message("preregistration.measures"))
    rows = [row for step in study.protocol.steps for row in step.questions]
    if scales := dict.fromkeys(row.scale for row in rows if row.scale):
        yield Paragraph(message("preregistration.scales", names=listed(scales, 60)))


def _conditions(study: Study, tests: list[PlannedTest]) -> _Blocks:
    protocol = study.protocol
    said = [message("preregistration.no_groups")]
    if groups := protocol.groups:
        key = f"preregistration.groups.{protocol.assign}"
        said = [message(key, n=len(groups), names=listed(groups, 20))]
    said += [message(f"preregistration.balanced.{what}") for what in protocol.counterbalance]
    yield Paragraph(joined([*said, message("preregistration.sessions", n=protocol.sessions)]))
    yield _bullets(_parts(study))
    factors = (
        named(factor_label(name), listed(map(level_label, levels), 50))
        for test in tests
        for name, levels in test.cells.levels.items()
    )
    if lines := list(dict.fromkeys(factors)):
        yield from (Paragraph(message("preregistration.factors")), _bullets(lines))


def _parts(study: Study) -> Iterator[Text]:
    """In the order in which the protocol has them."""

    def in_group(group: str | None, text: Text) -> Text:
        return message("preregistration.in_group", group=group, text=text) if group else text

    for place in range(len(study.tasks) + 1):
        for step in (step for step in study.protocol.steps if step.after == place):
            yield in_group(step.group, joined(described_step(step)))
        for task in study.tasks[place : place + 1]:
            part, name = task.design, task.variant.title
            which = remarked(name, cell_label(part.factors)) if part.factors else name
            size = message("preregistration.trials", n=part.trials, practice=part.practice)
            if part.time_limit_s:
                size = message("preregistration.timed", seconds=part.time_limit_s)
            yield in_group(part.group, named(which, size))


def _analyses(dealt: DealtStudy, plan: PlannedAnalysis, tests: list[PlannedTest]) -> _Blocks:
    said: list[Text] = []
    if plan.has_factors:
        factors = clauses(
            message(f"findings.design.{kind}", factors=listed(map(factor_label, names)))
            for kind, names in (("within", plan.within), ("between", plan.between))
            if names
        )
        said.append(message("preregistration.anova", factors=factors))
        if plan.keep:
            kept = listed(starmap(kept_levels, plan.keep.items()))
            said.append(message("preregistration.kept", kept=kept))
        for test in tests[:1]:
            effect = Factorial(test.design, test.variant, True, test.cells).headline
            name = effect_label(test.effects[effect], " × ")
            said.append(message("preregistration.decisive", effect=name))
        said += [message("preregistration.welch")] if plan.between else []
        said.append(message("preregistration.corrections"))
    else:
        summary = dealt.summary
        effects = (
            remarked(summary.label(variant, names[0]), dealt.study.titles[variant])
            for variant, names in summary.candidates.items()
            if names
        )
        if own := list(effects):
            said.append(message("preregistration.paired", effects=listed(own, 30)))
    if not said:
        yield _gap("analysis")
    else:
        yield Paragraph(
            joined([*said, message("preregistration.alpha", alpha=f.coefficient(ALPHA))])
        )
    if plan.correlate:
        yield Paragraph(message("plan.correlate", names=listed(plan.correlate, 30)))


def _exclusions(dealt: DealtStudy, plan: PlannedAnalysis) -> _Blocks:
    options = planned_options(plan)
    limits = "from" if math.isinf(options.high_ms) else "from_to"
    key = f"preregistration.trim.{'none' if options.trim == 'none' else limits}"
    trimming = [message(key, low=options.low_ms, high=options.high_ms)]
    if "simple" in set(dealt.summary.conditions["condition"]) and options.trim != "none":
        trimming.append(message("preregistration.trim.simple", low=options.simple_low_ms))
    if options.spreads:
        trimming.append(message(f"preregistration.trim.{options.trim}", n=options.spreads))
    yield Paragraph(joined([exclusion_rules(plan), message("preregistration.always_out")]))
    yield Paragraph(joined([*trimming, message("preregistration.empty_cell")]))


def _sample(study: Study, plan: PlannedAnalysis, power: StudyPower | None) -> _Blocks:
    if people := plan.participants:
        said = [message("plan.participants", n=people), _sensitivity(study, plan, people)]
        if (cycle := balanced_after(study)) > 1:
            said.append(message("preregistration.cycle", n=cycle))
        yield Paragraph(joined(said))
    else:
        yield _gap("participants")
    if power:
        yield from _simulated(power)
    yield _gap("stopping")


def _sensitivity(study: Study, plan: PlannedAnalysis, people: int) -> Text:
    """The least standardised effect that a t test finds with a power of _GOAL."""
    from scipy.optimize import brentq

    groups = len(study.protocol.groups)
    if groups and GROUP in plan.between:
        kind, size = "groups", 2 * (people // groups)
        # Two groups have the test of one sample with a person fewer, and a smaller effect.
        sample, factor = size - 1, math.sqrt(size / 4 / max(size - 1, 1))
    else:
        apart = any(task.design.group for task in study.tasks) and not plan.has_factors
        kind, sample, factor = "paired", people // groups if apart else people, 1
    if sample < 3:
        return ""
    least = brentq(lambda d: sample_size.power(d * factor, sample, ALPHA) - _GOAL, 1e-4, 10)
    return message(f"preregistration.sensitivity.{kind}", d=f.hundredths(least), power=_GOAL)


def _simulated(power: StudyPower) -> _Blocks:
    assumed = power.assumed
    yield Paragraph(
        message(
            "preregistration.simulated",
            studies=assumed.simulations,
            n=assumed.participants,
            plants=joined(assumed.plants, "; "),
            true_sd=f.number(assumed.true_sd_ms),
            trial_sd=f.number(assumed.trial_sd_ms),
        )
    )
    several = len({each.variant for each in power.effects}) > 1
    yield _bullets(
        message(
            "preregistration.power",
            effect=_placed(each.variant, each.effect, several),
            ms=f.number(each.planted_ms),
            power=f.percent(each.power.share, 0),
        )
        for each in power.effects
        if each.power
    )
    yield from map(Paragraph, power.warnings)


def _placed(variant: str, effect: Text, several: bool) -> Text:
    return remarked(effect, variant) if several and variant != ALL_VARIANTS else effect


def _audit(study: Study, checks: DesignChecks) -> _Blocks:
    def line(effect: EffectAudit) -> Message:
        said = []
        for verdict, key in (("confounded", "confounded"), ("built in", "built_in")):
            if found := [name for name, own in effect.measures.items() if own.verdict == verdict]:
                causes = listed(message(f"preview.head.{name}") for name in found)
                said.append(message(f"preregistration.audit.{key}", causes=causes))
        name = _placed(effect.variant, effect.label, len(study.titles) > 1)
        return named(name, joined(said or [message("preregistration.audit.even")], "; "))

    verdict = message(f"preregistration.audit.{'passed' if checks.passed else 'failed'}")
    yield Paragraph(joined([message("preregistration.audit.about", n=checks.sequences), verdict]))
    warnings = (text for own in checks.variants.values() for text in own.warnings)
    yield _bullets([*map(line, checks.effects), *checks.problems, *warnings])

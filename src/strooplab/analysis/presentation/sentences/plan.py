"""A study's plan and the deviations from it, in sentences."""

from collections.abc import Iterator

from strooplab.analysis.core.options import Options
from strooplab.analysis.core.plans import StudyPlan, planned_options
from strooplab.analysis.presentation.sentences import anova_findings, flow
from strooplab.analysis.presentation.sentences.phrases import named
from strooplab.analysis.results.deviations import Deviation, deviations
from strooplab.analysis.results.summary import Summary
from strooplab.store.settings.factors import EXCLUSIONS, PlannedAnalysis
from strooplab.text.messages import Message, Option, Text, joined, listed, message


def short_rule(options: Options) -> Message:
    """A trimming rule in a few words."""
    if options.trim == "none":
        return message("plan.rule.none")
    key = "plan.rule.limits" if options.high_ms < float("inf") else "plan.rule.from"
    limits = message(key, low=options.low_ms, high=options.high_ms)
    spread = message(f"plan.rule.{options.trim}", n=options.spreads) if options.spreads else ""
    return joined([limits, spread], ", ")


def exclusion_rules(analysis: PlannedAnalysis) -> Message:
    """Whom the plan leaves out, in the order in which it does."""
    if not analysis.exclude:
        return message("plan.no_exclusions")
    percent = 100 * planned_options(analysis).min_accuracy
    own = (why for why in EXCLUSIONS if why in analysis.exclude)
    rules = joined((message(f"plan.exclude.{why}", percent=percent) for why in own), "; ")
    return message("plan.exclusions", rules=rules)


def stated(plan: StudyPlan) -> Iterator[Text]:
    """What the protocol laid down."""
    analysis = plan.analysis
    yield message("plan.protocol", study=plan.study, fingerprint=plan.versions[0].fingerprint)
    if plan.preregistered == plan.versions[0].fingerprint:
        yield message("plan.as_preregistered")
    if analysis.hypothesis:
        yield message("plan.hypothesis", text=analysis.hypothesis)
    if analysis.participants:
        yield message("plan.participants", n=analysis.participants)
    yield exclusion_rules(analysis)
    yield message("plan.trimming", rule=short_rule(planned_options(analysis)))
    if analysis.correlate:
        yield message("plan.correlate", names=listed(analysis.correlate, 30))


def verdict(summary: Summary) -> Message:
    count = len(deviations(summary))
    return message("plan.deviated", n=count) if count else message("plan.followed")


def deviated(summary: Summary) -> list[Text]:
    return [sentence(each, summary) for each in deviations(summary)]


def warnings(summary: Summary) -> list[Message]:
    lines = deviated(summary) if summary.has_stated_plan else []
    return [message("plan.warning", text=line) for line in lines]


def methods(summary: Summary) -> Iterator[Text]:
    if summary.has_stated_plan:
        yield from (line for plan in summary.plans for line in stated(plan))
        yield from (verdict(summary), *deviated(summary))


def sentence(deviation: Deviation, summary: Summary) -> Text:
    kind, values = deviation.kind, dict(deviation.values)
    if kind == "protocol":
        own = values["version"]
        values = {"n": own.sessions, "used": own.fingerprint, "keys": listed(own.changed, 8)}
    elif kind == "trimming":
        values = {name: short_rule(options) for name, options in values.items()}
    elif kind == "accuracy":
        values = {name: 100 * share for name, share in values.items()}
    elif kind == "exclusion":
        values = {"text": flow.loss(values["step"])}
    elif kind == "analysis":
        values = {"design": anova_findings.described(values["result"])}
    elif kind == "included":
        values = {"option": Option(values["name"], True)}
    elif "names" in values:
        values = {"names": listed(values["names"], 30)}
    text = message(f"plan.deviation.{kind}", **values)
    return named(deviation.study, text) if deviation.study and summary.plans[1:] else text

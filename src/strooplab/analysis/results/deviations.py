"""Where a study or its analysis departs from the protocol's `[analysis]`."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from strooplab.analysis.core.plans import LOW_ACCURACY, StudyPlan, planned_options
from strooplab.analysis.results.flow import stage_of
from strooplab.analysis.results.summary import Summary

_DECISIONS = ("keep", "drop", "set-aside", "dropped", "named", "flagged")  # steps of the flow


@dataclass(frozen=True)
class Deviation:
    kind: str  # messages/plan.toml words it by this
    study: str = ""  # empty if it is about all the data
    values: dict[str, Any] = field(default_factory=dict)


def deviations(summary: Summary) -> list[Deviation]:
    found = [each for plan in summary.plans for each in _of_study(summary, plan)]
    if summary.plans:
        steps = (step for step in stage_of(summary.flow, "sample") if step.step in _DECISIONS)
        found += [Deviation("exclusion", values={"step": step}) for step in steps]
        found += [
            Deviation("included", values={"name": name})
            for name in ("include_bots", "include_short")
            if getattr(summary.given, name)
        ]
        asked = [each for each in summary.factorials if not each.design.planned]
        found += [Deviation("analysis", values={"result": each}) for each in asked[:1]]
    return found


def participants(summary: Summary, plan: StudyPlan) -> int:
    """How many of the study's are analysed."""
    own = [
        each.cells.people
        for each in summary.planned
        if each.design.study == plan.study and each.cells
    ]
    if own:
        return len(set().union(*own))
    return int(summary.scored.loc[plan.rows(summary.scored), "participant"].nunique())


def _of_study(summary: Summary, plan: StudyPlan) -> Iterator[Deviation]:
    def deviation(kind: str, **values: Any) -> Deviation:
        return Deviation(kind, plan.study, values)

    first, *later = plan.versions
    if plan.preregistered not in ("", first.fingerprint):
        yield deviation("preregistration", planned=plan.preregistered, used=first.fingerprint)
    for version in later:
        yield deviation("protocol", version=version)
    analysis, given = plan.analysis, summary.given
    if analysis.participants not in (None, analysed := participants(summary, plan)):
        yield deviation("participants", planned=analysis.participants, used=analysed)
    planned, used = planned_options(analysis), plan.options(given)
    if planned.limits != used.limits:
        yield deviation("trimming", planned=planned, used=used)
    if given.ignore_plan and analysis.exclude:
        yield deviation("no_exclusions")
    elif LOW_ACCURACY in analysis.exclude and planned.min_accuracy != used.min_accuracy:
        yield deviation("accuracy", planned=planned.min_accuracy, used=used.min_accuracy)
    if lacking := [name for name in analysis.correlate if name not in summary.asked.correlate]:
        yield deviation("not_correlated", names=lacking)
    foreseen = {name for each in summary.plans for name in each.analysis.correlate}
    if added := [name for name in summary.asked.correlate if name not in foreseen]:
        yield deviation("correlated", names=added)

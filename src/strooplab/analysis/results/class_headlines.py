"""What a class is shown: each task's headline, or what its protocol compares in place of that."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from strooplab.analysis.core import columns, factors
from strooplab.analysis.core.design import AnalysisDesign
from strooplab.analysis.results import factorial
from strooplab.analysis.results.design_headlines import DesignHeadlines
from strooplab.analysis.results.differences import headline_differences
from strooplab.analysis.results.factorial import Factorial
from strooplab.analysis.results.headlines import headlines, person_headlines
from strooplab.analysis.results.summary import Summary
from strooplab.rules.base import CONDITIONS
from strooplab.stimuli.headline_difference import HeadlineDifference
from strooplab.stimuli.headline_result import BASELINES, MOST_LEVELS, HeadlineResult
from strooplab.stimuli.task_titles import labels_of
from strooplab.store.row import GROUP, ORDER


@dataclass(frozen=True)
class ClassHeadlines:
    """A key is a variant's name, or stands for one contrast of a design in one of its groups."""

    together: dict[str, HeadlineResult]
    pupils: dict[str, dict[str, HeadlineResult]]
    differences: list[HeadlineDifference]


def class_headlines(
    summary: Summary, known: Mapping[str, dict[str, HeadlineResult]] | None = None
) -> ClassHeadlines:
    """`known` saves working out each pupil's headline again, if it has those of every variant."""
    summary = as_shown(summary)
    together, pupils = headlines(summary), dict(known or {})
    if not pupils.keys() >= set(summary.variants):
        pupils = person_headlines(summary)
    own, covered = list[HeadlineDifference](), set[str]()
    for result in (*summary.planned, *_implied(summary)):
        variants = _variants_of(summary, result)
        if covered.isdisjoint(variants) and _says_more(summary, result, variants):
            covered.update(variants)
            design = DesignHeadlines(summary, result, variants)
            # A game's points are shown all the same.
            for name in (name for name in variants if not together[name].score):
                del together[name], pupils[name]
            together |= design.together
            pupils |= design.pupils
            own += design.differences()
    between_tasks = headline_differences(summary)
    kept = [each for each in between_tasks if {each.first, each.second} <= together.keys()]
    return ClassHeadlines(together, pupils, [*own, *kept])


def as_shown(summary: Summary) -> Summary:
    """A game with points is shown by its score, so a task beside it keeps its own measure."""
    sharing = sum("interference" in own for own in summary.candidates.values())
    return summary if sharing > 1 or summary.session_scores.empty else summary.each_alone()


def _variants_of(summary: Summary, result: Factorial) -> list[str]:
    if not result.cells:
        return []
    rows = next(iter(result.cells.of_trials.values())).index
    used = set(summary.scored["variant"][rows].unique())
    return [name for name in summary.variants if name in used]


def _says_more(summary: Summary, result: Factorial, variants: list[str]) -> bool:
    """Whether the design compares anything that the tasks' own headlines leave out."""
    design, conditions = result.design, set(result.levels.get("condition", ()))
    named = [name for name in design.factors if name != ORDER]
    if not (variants and named) or {"variant", "session"} & {*named}:
        return False
    if design.within not in ((), ("condition",)) or conditions - set(CONDITIONS):
        return True
    labels = labels_of(summary.reading.records.values())
    is_effect = any(conditions == {"incongruent", each} for each in BASELINES.values())
    # Groups that were dealt a task each are told apart, and compared, by their tasks.
    by_task = result in summary.planned and (is_effect or not conditions)
    by_task = by_task and all(name in labels and labels[name].group for name in variants)
    return named != ["condition"] and not by_task


def _implied(summary: Summary) -> Iterator[Factorial]:
    """A protocol without `[analysis]` still compares its own conditions, and its groups."""
    planned = {name for each in summary.planned for name in _variants_of(summary, each)}
    records = summary.reading.records.values()
    study_of = {name: record.study for record in records for name in labels_of([record])}
    studies: dict[str, list[str]] = {}
    for name in (name for name in summary.variants if name not in planned):
        studies.setdefault(study_of.get(name, name), []).append(name)
    for variants in studies.values():
        if design := _design_of(summary, variants):
            yield from factorial.analyse(design, summary.source)


def _design_of(summary: Summary, variants: list[str]) -> AnalysisDesign | None:
    own_factors = factors.own_factors(summary.scored)
    conditions = {each for name in variants for each in summary.condition_names[name]}
    # A game's own conditions are not the protocol's question, and the game has its headline.
    of_games = {each for name in variants for each in summary.descriptions[name].conditions}
    if not own_factors and conditions <= {*CONDITIONS, *of_games}:
        return None
    trials = summary.scored[columns.equals(summary.scored, "variant", *variants)]
    between = (GROUP,) if GROUP in own_factors and factors.levels_of(trials[GROUP]).count() else ()
    keep, alone = {"variant": tuple(variants)}, summary.each_alone().candidates
    effects = [name for name in alone[variants[0]] if all(name in alone[v] for v in variants)]
    within = ["condition"]
    if effects and conditions <= set(CONDITIONS):
        keep["condition"] = (BASELINES[effects[0]], "incongruent")
    elif len(conditions) < 2:
        varying = factors.by_kind(trials)[1]
        within = [n for n in varying if factors.levels_of(trials[n]).nunique() <= MOST_LEVELS]
    if not (within or between):
        return None
    return AnalysisDesign(within=tuple(within[:1]), between=between, keep=keep, planned=True)

"""What the pack says of a class: its tasks, its pupils' headlines, and the differences."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from strooplab.analysis.results.differences import headline_differences
from strooplab.analysis.results.headlines import headlines, person_headlines
from strooplab.analysis.results.summary import Summary
from strooplab.stimuli.headline_difference import HeadlineDifference
from strooplab.stimuli.headline_result import HeadlineResult, HeadlineWords
from strooplab.stimuli.language import Language, languages, load_language
from strooplab.stimuli.task_titles import TaskLabel, in_lesson_order, labels_of, task_titles
from strooplab.store.record import SessionRecord
from strooplab.store.row import GROUP


@dataclass(frozen=True)
class TaskScores:
    """One task of the lesson. Where groups took a variant each, it has all of those."""

    title: str
    variants: tuple[str, ...]
    words: HeadlineWords  # of the class's headline in the first variant
    pupils: Mapping[str, HeadlineResult]


@dataclass(frozen=True)
class ClassScores:
    language: Language
    titles: Mapping[str, str]  # by variant
    tasks: list[TaskScores]
    groups: Mapping[str, str]  # by pupil
    together: Mapping[str, HeadlineResult]  # by variant
    differences: list[HeadlineDifference]
    simulated: bool

    @property
    def names(self) -> list[str]:
        return sorted({name for task in self.tasks for name in task.pupils})


def class_scores(summary: Summary, language_code: str | None) -> ClassScores:
    """The class's scores, by default worded in the language that most sessions had."""
    sessions = in_lesson_order(summary.reading.records.values())
    language = load_language(language_code or _usual_language(sessions))
    together, pupils, labels = headlines(summary), person_headlines(summary), labels_of(sessions)
    labels |= {variant: TaskLabel(variant) for variant in together if variant not in labels}
    titles = task_titles(language, labels)
    studies = {name: record.study for record in reversed(sessions) for name in labels_of([record])}
    joint: list[list[str]] = []
    for variant in (variant for variant in labels if variant in together):
        last = joint[-1] if joint else []
        if last and all(
            labels[variant].group not in ("", labels[other].group)
            and studies[variant] == studies.get(other)
            and together[variant].measure == together[other].measure
            and pupils[variant].keys().isdisjoint(pupils[other])
            for other in last
        ):
            last.append(variant)
        else:
            joint.append([variant])
    tasks = [
        TaskScores(
            title=titles[own[0]] if len(own) == 1 else language.say("pack.task", number=number),
            variants=tuple(own),
            words=HeadlineWords(together[own[0]], language),
            pupils={
                name: headline for variant in own for name, headline in pupils[variant].items()
            },
        )
        for number, own in enumerate(joint, 1)
    ]
    differences = headline_differences(summary)
    groups = _groups(summary)
    return ClassScores(language, titles, tasks, groups, together, differences, summary.simulated)


def _usual_language(sessions: Sequence[SessionRecord]) -> str:
    used, known = [record.language for record in sessions], languages()
    return str(Counter([*(code for code in used if code in known), "en"]).most_common(1)[0][0])


def _groups(summary: Summary) -> dict[str, str]:
    if GROUP not in summary.scored:
        return {}
    met = summary.scored[["participant", GROUP]].drop_duplicates().dropna().astype("str")
    met = met[met[GROUP] != ""]
    return dict(met.to_numpy()) if met["participant"].is_unique else {}

"""What the pack says of a class: its tasks, its pupils' headlines, and the differences."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from strooplab.analysis.results.class_headlines import class_headlines
from strooplab.analysis.results.summary import Summary
from strooplab.stimuli.headline_difference import HeadlineDifference
from strooplab.stimuli.headline_result import HeadlineResult, HeadlineWords
from strooplab.stimuli.language import Language, languages, load_language
from strooplab.stimuli.task_titles import (
    TaskLabel,
    headline_titles,
    in_lesson_order,
    labels_of,
    task_titles,
)
from strooplab.store.record import SessionRecord
from strooplab.store.row import GROUP


@dataclass(frozen=True)
class TaskScores:
    """One figure of a task. Where each group has a headline of its own, it has all of those."""

    title: str
    keys: tuple[str, ...]  # of its headlines
    words: HeadlineWords  # of the class's first headline
    pupils: Mapping[str, HeadlineResult]


@dataclass(frozen=True)
class ClassScores:
    language: Language
    titles: Mapping[str, str]  # by the key of each headline
    tasks: list[TaskScores]
    groups: Mapping[str, str]  # by pupil
    together: Mapping[str, HeadlineResult]
    pupils: Mapping[str, Mapping[str, HeadlineResult]]
    differences: list[HeadlineDifference]
    simulated: bool

    @property
    def names(self) -> list[str]:
        return sorted({name for task in self.tasks for name in task.pupils})


def class_scores(summary: Summary, language_code: str | None) -> ClassScores:
    """The class's scores, by default worded in the language that most sessions had."""
    sessions = in_lesson_order(summary.reading.records.values())
    language = load_language(language_code or _usual_language(sessions))
    found, labels = class_headlines(summary), labels_of(sessions)
    together, pupils = found.together, found.pupils
    labels |= {name: TaskLabel(name) for name in summary.variants if name not in labels}
    of_tasks = task_titles(language, labels)
    titles = headline_titles(language, of_tasks, together)
    studies = {name: record.study for record in reversed(sessions) for name in labels_of([record])}

    def is_beside(key: str, other: str) -> bool:
        """Whether the two are the same figure in two groups of one study."""
        one, two = together[key], together[other]
        return (
            all(each.group is not None or labels[each.variant].group for each in (one, two))
            and studies.get(one.variant) == studies.get(two.variant)
            and (one.measure, one.contrast) == (two.measure, two.contrast)
            and pupils[key].keys().isdisjoint(pupils[other])
        )

    joint: list[list[str]] = []
    for key in titles:
        if beside := [own for own in joint if all(is_beside(key, other) for other in own)]:
            beside[0].append(key)
        else:
            joint.append([key])
    tasks = []
    for number, keys in enumerate(joint, 1):
        first, *others = dict.fromkeys(of_tasks[together[key].variant] for key in keys)
        tasks.append(
            TaskScores(
                title=language.say("pack.task", number=number) if others else first,
                keys=tuple(keys),
                words=HeadlineWords(together[keys[0]], language),
                pupils={name: own for key in keys for name, own in pupils[key].items()},
            )
        )
    groups = _groups(summary)
    return ClassScores(
        language, titles, tasks, groups, together, pupils, found.differences, summary.simulated
    )


def _usual_language(sessions: Sequence[SessionRecord]) -> str:
    used, known = [record.language for record in sessions], languages()
    return str(Counter([*(code for code in used if code in known), "en"]).most_common(1)[0][0])


def _groups(summary: Summary) -> dict[str, str]:
    if GROUP not in summary.scored:
        return {}
    met = summary.scored[["participant", GROUP]].drop_duplicates().dropna().astype("str")
    met = met[met[GROUP] != ""]
    # Two tasks may each have groups of their own.
    return {str(name): " / ".join(own) for name, own in met.groupby("participant")[GROUP]}

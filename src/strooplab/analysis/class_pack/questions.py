"""Which sets of scores the teacher's sheet compares."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import combinations

from strooplab.analysis.class_pack.class_scores import ClassScores, TaskScores
from strooplab.stimuli.headline_difference import DifferenceWords, HeadlineDifference
from strooplab.stimuli.headline_result import BASELINES, HeadlineWords


@dataclass(frozen=True)
class ClassQuestion:
    """Is the first set of whole-ms scores larger than the second?"""

    title: str
    names: tuple[str, str]
    values: tuple[Mapping[str, int], Mapping[str, int]]  # by pupil
    unrounded: tuple[Mapping[str, float], Mapping[str, float]]  # as the report has them
    paired: bool
    on_projector: str = ""  # the answer from unrounded scores

    def samples(self, *, whole: bool) -> list[list[float]]:
        """What a test takes: the pupils' differences, or the two groups' scores."""
        first, second = self.values if whole else self.unrounded
        if self.paired:
            return [[first[name] - second[name] for name in first]]
        return [list(first.values()), list(second.values())]


def _whole(scores: Mapping[str, float]) -> dict[str, int]:
    return {name: round(scores[name]) for name in sorted(scores)}


def questions(scores: ClassScores) -> list[ClassQuestion]:
    """The comparisons of tasks and groups, and then each task's own effect."""
    found = [_of_difference(scores, headline) for headline in scores.differences]
    found += [each for task in scores.tasks for each in _of_groups(scores, task)]
    found += [each for task in scores.tasks for each in _of_effects(scores, task)]
    return [each for each in found if all(each.values)]


def _of_difference(scores: ClassScores, headline: HeadlineDifference) -> ClassQuestion:
    words = DifferenceWords(headline, scores.language, scores.titles)
    whole = _whole(headline.values[0]), _whole(headline.values[1])
    said = " ".join([_figure(words), *words.verdicts, *words.cautions])
    return ClassQuestion(words.title, words.names, whole, headline.values, headline.paired, said)


def _of_groups(scores: ClassScores, task: TaskScores) -> Iterator[ClassQuestion]:
    """Groups that took the very same variant."""
    by_group: dict[str, dict[str, float]] = {}
    for name, headline in sorted(task.pupils.items()) if len(task.variants) == 1 else ():
        if name in scores.groups and headline.ms is not None:
            title = scores.language.say(
                "lesson.of_group", group=scores.groups[name], task=task.title
            )
            by_group.setdefault(title, {})[name] = headline.ms
    for second, first in combinations(sorted(by_group), 2):
        title = scores.language.say("difference.title", first=first, second=second)
        one, other = by_group[first], by_group[second]
        yield ClassQuestion(
            title, (first, second), (_whole(one), _whole(other)), (one, other), False
        )


def _of_effects(scores: ClassScores, task: TaskScores) -> Iterator[ClassQuestion]:
    for variant in task.variants:
        words = HeadlineWords(scores.together[variant], scores.language)
        if baseline := BASELINES.get(words.headline.measure):
            pupils = {
                name: headline
                for name, headline in sorted(task.pupils.items())
                if headline.variant == variant and headline.ms is not None
            }
            pair = ("incongruent", baseline)
            first, second = (words.say(f"conditions.{condition}") for condition in pair)
            slow, fast = ({n: own.whole_rt_ms[c] for n, own in pupils.items()} for c in pair)
            one, other = ({n: own.condition_rt_ms[c] for n, own in pupils.items()} for c in pair)
            minus = words.say("difference.title", first=first, second=second)
            title = f"{scores.titles[variant]} · {words.name}: {minus}"
            yield ClassQuestion(
                title, (first, second), (slow, fast), (one, other), True, _figure(words)
            )


def _figure(words: HeadlineWords | DifferenceWords) -> str:
    return f"{words.figure} ({words.interval})." if words.headline.ci95_ms else f"{words.figure}."

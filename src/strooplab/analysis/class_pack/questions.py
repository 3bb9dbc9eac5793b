"""Which sets of scores the teacher's sheet compares."""

from collections.abc import Mapping
from dataclasses import dataclass

from strooplab.analysis.class_pack.class_scores import ClassScores
from strooplab.stimuli.headline_difference import DifferenceWords, HeadlineDifference
from strooplab.stimuli.headline_result import HeadlineWords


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
    # The test of a task's two levels is that task's own effect.
    tests = {each.about: each for each in scores.differences if each.about}
    found = [
        _of_difference(scores, each)
        for each in scores.differences
        if not (each.about and scores.together[each.about].subtracted)
    ]
    found += [
        _of_effect(scores, key, pair, tests.get(key))
        for key in scores.titles
        if (pair := scores.together[key].subtracted)
    ]
    return [each for each in found if all(each.values)]


def _of_difference(scores: ClassScores, headline: HeadlineDifference) -> ClassQuestion:
    words = DifferenceWords(headline, scores.language, scores.titles)
    whole = _whole(headline.values[0]), _whole(headline.values[1])
    said = _verdicts(words)
    return ClassQuestion(words.title, words.names, whole, headline.values, headline.paired, said)


def _of_effect(
    scores: ClassScores, key: str, pair: tuple[str, str], test: HeadlineDifference | None
) -> ClassQuestion:
    language, words = scores.language, HeadlineWords(scores.together[key], scores.language)
    pupils = {name: own for name, own in sorted(scores.pupils[key].items()) if own.ms is not None}
    first, second = (words.conditions.get(condition, condition) for condition in pair)
    slow, fast = ({n: own.whole_rt_ms[c] for n, own in pupils.items()} for c in pair)
    one, other = ({n: own.condition_rt_ms[c] for n, own in pupils.items()} for c in pair)
    title, minus = scores.titles[key], words.say("difference.title", first=first, second=second)
    if words.name not in title or not words.headline.contrast:
        title += f": {minus}" if words.headline.contrast else f" · {words.name}: {minus}"
    said = _verdicts(DifferenceWords(test, language, scores.titles)) if test else _figure(words)
    return ClassQuestion(title, (first, second), (slow, fast), (one, other), True, said)


def _verdicts(words: DifferenceWords) -> str:
    return " ".join([_figure(words), *words.verdicts, *words.cautions])


def _figure(words: HeadlineWords | DifferenceWords) -> str:
    return f"{words.figure} ({words.interval})." if words.headline.ci95_ms else f"{words.figure}."

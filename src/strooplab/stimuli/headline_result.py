"""The headline result: one variant's headline figure, and how every screen and the report word it.

`analysis/results/headlines.py` fills it in. It is defined here so that a screen can be drawn, and a
server can hold a class's headlines, without importing pandas.
"""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations, product

from strooplab.rules.description import Description
from strooplab.stimuli.language import Language

MEAN_RT = "mean_rt"  # the measure of a task that has no effect to show
CONTRAST = "contrast"  # a difference between a protocol's own conditions or levels
# What each effect takes from the time of incongruent trials.
BASELINES = {"stroop_effect": "congruent", "interference": "neutral"}
MOST_LEVELS = 6  # of a factor that is compared unasked. A column with more describes single items
_ALL_PAIRS_UP_TO, _MOST_CONTRASTS = 3, 6
Pairs = tuple[tuple[str, str], ...]  # for each within factor, a level and its baseline


def contrasts_among(factors: Iterable[Sequence[str]]) -> list[Pairs]:
    """Every pair of a factor's few levels, and of more, each against the first."""
    each = (
        [(b, a) for a, b in combinations(own, 2) if len(own) <= _ALL_PAIRS_UP_TO or a == own[0]]
        for own in factors
    )
    return list(product(*each))[:_MOST_CONTRASTS]


def cell_weights(pairs: Pairs) -> dict[str, int]:
    """The sign of each cell in a contrast. A cell's name has a line for each factor's level."""
    signs = product(*(((level, 1), (baseline, -1)) for level, baseline in pairs))
    return {"\n".join(n for n, _ in cell): math.prod(s for _, s in cell) for cell in signs}


@dataclass(frozen=True)
class GameScore:
    """The points of one person, or a group's mean."""

    points: float
    participants: int = 1
    ci95: tuple[float, float] | None = None
    earlier_best: float | None = None  # the person's, in the same game


@dataclass(frozen=True, kw_only=True)
class HeadlineResult:
    """The main effect of one person or a group. A number that cannot be computed is None."""

    variant: str
    description: Description
    measure: str  # stroop_effect, interference, mean_rt or contrast
    ms: float | None
    ci95_ms: tuple[float, float] | None
    participants: int  # who have the measure
    accuracy: float
    mean_rt_ms: float | None
    condition_rt_ms: Mapping[str, float]  # of the conditions that have a usable RT
    score: GameScore | None = None  # where the part has `points`
    # Each factor's level and the one that is taken from it. With several factors, a key of
    # `condition_rt_ms` has a line for the level of each.
    contrast: Pairs = ()
    group: str | None = None  # where a task's groups are told apart; empty for those who have none

    @property
    def is_difference(self) -> bool:
        return self.measure != MEAN_RT

    @property
    def subtracted(self) -> tuple[str, str] | None:
        """The two conditions whose difference the figure is, if it is one of two."""
        if self.measure in BASELINES:
            return "incongruent", BASELINES[self.measure]
        return self.contrast[0] if len(self.contrast) == 1 else None

    @property
    def whole_rt_ms(self) -> dict[str, int]:
        """Each condition's mean in whole ms, such that they subtract to the rounded figure.

        Rounded each by itself, the three numbers would be 1 ms out in one case of four. Three
        or more own levels cannot all be made to fit, and are each rounded by themselves.
        """
        means = self.condition_rt_ms
        whole = {condition: round(mean) for condition, mean in means.items()}
        if self.ms is not None and self.subtracted and not (self.contrast and len(means) > 2):
            level, baseline = self.subtracted
            whole[baseline] = round((means[baseline] + means[level] - round(self.ms)) / 2)
            whole[level] = whole[baseline] + round(self.ms)
        return whole


def level_name(language: Language, level: str) -> str:
    """A usual condition in school words. A level that a protocol named stays as it is."""
    return ", ".join(language.texts.get(f"conditions.{own}", own) for own in level.split("\n"))


@dataclass(frozen=True)
class HeadlineWords:
    """A headline in one language."""

    headline: HeadlineResult
    language: Language

    def say(self, name: str, /, **values: object) -> str:
        """A text, or the one that the headline's game has in its place."""
        return self.language.say(self.headline.description.texts.get(name, name), **values)

    @property
    def conditions(self) -> dict[str, str]:
        """The name of each condition that has a time, in the order in which to show them."""
        times = self.headline.condition_rt_ms
        if self.headline.contrast:
            return {level: level_name(self.language, level) for level in times}
        usual = ("congruent", "neutral", "incongruent")
        return {name: self.say(f"conditions.{name}") for name in usual if name in times}

    @property
    def compared(self) -> list[list[str]]:
        """The names of the levels in the headline's `contrast`."""
        return [[level_name(self.language, n) for n in pair] for pair in self.headline.contrast]

    @property
    def name(self) -> str:
        headline = self.headline
        if pairs := [" − ".join(pair) for pair in self.compared]:
            return " × ".join(f"({pair})" for pair in pairs) if pairs[1:] else pairs[0]
        if own := str(headline.description.effect_names.get(headline.measure, "")):
            text = f"effects.{own.lower().replace(' ', '-')}"
            return self.language.texts.get(text, own[0].upper() + own[1:])
        return self.say(
            f"result.{headline.measure}" if headline.is_difference else "classroom.mean_rt"
        )

    @property
    def meaning(self) -> str:
        """What the figure is, in a sentence. A mean RT needs none."""
        headline = self.headline
        if headline.contrast:
            (first, second), *further = self.compared
            key = "result.interaction_means" if further else "result.contrast_means"
            return self.say(key, first=first, second=second)
        if headline.measure in headline.description.effect_names:
            return self.say(f"result.{headline.measure}_named", effect=self.name)
        return self.say(f"result.{headline.measure}_means") if headline.is_difference else ""

    @property
    def figure(self) -> str:
        return "–" if self.headline.ms is None else f"{self.number(self.headline.ms)} ms"

    @property
    def interval(self) -> str:
        if self.headline.ci95_ms is None:
            return self.say("result.too_few")
        low, high = map(self.number, self.headline.ci95_ms)
        return self.say("result.range", low=low, high=high)

    @property
    def details(self) -> list[str]:
        """Accuracy and, unless it is the figure itself, speed."""
        headline = self.headline
        details = [self.say("result.accuracy", percent=round(100 * headline.accuracy))]
        if headline.is_difference and headline.mean_rt_ms is not None:
            details.append(self.say("result.speed", ms=round(headline.mean_rt_ms)))
        return details

    def number(self, ms: float) -> str:
        """Whole ms. A difference has its sign."""
        return f"{round(ms):{'+d' if self.headline.is_difference else 'd'}}".replace("-", "−")


@dataclass(frozen=True)
class ScoreWords:
    """A game's score, in the texts that `HeadlineWords` has. The RT effect is among the details."""

    score: GameScore
    effect: HeadlineWords

    @property
    def name(self) -> str:
        return self.effect.say("clock.name")

    @property
    def meaning(self) -> str:
        return self.effect.say("clock.meaning")

    @property
    def figure(self) -> str:
        return self.number(self.score.points)

    @property
    def interval(self) -> str:
        """A group's range, or how a person's score stands to their best."""
        score, say = self.score, self.effect.say
        if score.ci95:
            low, high = map(self.number, score.ci95)
            return say("clock.range", low=low, high=high)
        if score.earlier_best is None:
            return ""
        if score.points > score.earlier_best:
            return say("clock.new_best")
        return say("clock.best", points=self.number(score.earlier_best))

    @property
    def details(self) -> list[str]:
        effect = self.effect
        known = effect.headline.ms is not None
        return [effect.details[0], *([f"{effect.name} {effect.figure}"] if known else [])]

    def number(self, points: float) -> str:
        return str(round(points)).replace("-", "−")


def leading_words(headline: HeadlineResult, language: Language) -> HeadlineWords | ScoreWords:
    words = HeadlineWords(headline, language)
    return ScoreWords(headline.score, words) if headline.score else words

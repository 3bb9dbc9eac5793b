"""The difference between two tasks or two groups, and how every output words it.

`analysis/results/differences.py` fills it in.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean

from strooplab.stimuli.headline_result import level_name
from strooplab.stimuli.language import Language
from strooplab.text import numbers as f
from strooplab.text.messages import Message, Text, message
from strooplab.text.wording import Edge, worded

_MOST_SHOWN = 4


@dataclass(frozen=True)
class ScaleVerdict:
    scale: str  # ms, proportion or log
    sign: int | None  # 1 or -1 where the first is clearly larger or smaller; None without a test
    p: float | None  # after Holm's correction

    def sentence(
        self, names: Sequence[Text], measure: str, p_is: Callable[[float], str] = f.p_is
    ) -> Message:
        """Whether the two could differ by chance on this scale, as every output says it."""
        scale = message(f"difference.in_{self.scale}")
        if self.p is None or self.sign is None:
            return message("difference.untested", scale=scale)
        if not self.sign:
            return message("difference.unclear", scale=scale, p=p_is(self.p))
        key = "difference.slower" if measure == "mean_rt" else "difference.larger"
        return message(key, scale=scale, task=names[self.sign < 0], p=p_is(self.p))


@dataclass(frozen=True, kw_only=True)
class HeadlineDifference:
    """The first variant's figure less the second's."""

    first: str
    second: str
    measure: str  # as on a headline result
    paired: bool  # the same people took both
    values: tuple[Mapping[str, float], Mapping[str, float]]  # of those compared, by participant
    ms: float
    ci95_ms: tuple[float, float] | None
    verdicts: tuple[ScaleVerdict, ...]
    corrected: bool  # p allows for other comparisons, which the interval does not
    # The headline that it tests, where `first` and `second` are a task's own levels.
    about: str = ""


def worth_showing(
    headlines: Sequence[HeadlineDifference], order: Sequence[str]
) -> list[HeadlineDifference]:
    """The differences to show: of many pairs of tasks, only those with the latest."""
    # Homework may have a task that the class has not begun.
    headlines = [each for each in headlines if each.about or {each.first, each.second} <= {*order}]
    paired = [headline for headline in headlines if headline.paired and not headline.about]
    if len(paired) <= _MOST_SHOWN:
        return list(headlines)
    places = {name: place for place, name in enumerate(order)}
    compared = (name for headline in paired for name in (headline.first, headline.second))
    latest = max(compared, key=lambda name: places.get(name, -1))
    return [
        headline
        for headline in headlines
        if headline not in paired or latest in (headline.first, headline.second)
    ]


@dataclass(frozen=True)
class DifferenceWords:
    headline: HeadlineDifference
    language: Language
    titles: Mapping[str, str]  # by variant

    @property
    def names(self) -> tuple[str, str]:
        first, second = self.headline.first, self.headline.second
        if self.headline.about:
            return level_name(self.language, first), level_name(self.language, second)
        return self.titles.get(first, first), self.titles.get(second, second)

    @property
    def title(self) -> str:
        first, second = self.names
        return self.language.say("difference.title", first=first, second=second)

    @property
    def figure(self) -> str:
        """The difference of the two whole figures that stand beside it, if it is theirs."""
        ms = self.headline.ms
        first, second = (fmean(own.values()) if own else math.nan for own in self.headline.values)
        theirs = not self.headline.about and math.isclose(first - second, ms, abs_tol=1e-6)
        return f.signed_ms(round(first) - round(second) if theirs else ms)

    @property
    def interval(self) -> str:
        if self.headline.ci95_ms is None:
            return ""
        low, high = map(f.signed, self.headline.ci95_ms)
        return self.language.say("result.range", low=low, high=high)

    @property
    def basis(self) -> str:
        first, second = map(len, self.headline.values)
        if self.headline.paired:
            return self.language.say("difference.paired", pupils=first)
        return self.language.say("difference.groups", first=first, second=second)

    @property
    def verdicts(self) -> list[str]:
        """Whether it could be chance, on each scale."""
        verdicts, measure = self.headline.verdicts, self.headline.measure
        return [self._worded(each.sentence(self.names, measure, f.school_p)) for each in verdicts]

    @property
    def cautions(self) -> list[str]:
        signs = {verdict.sign for verdict in self.headline.verdicts} - {None}
        said = [self._worded(message("difference.disagree"))] if len(signs) > 1 else []
        holds = {"not_equal": signs == {0}, "corrected": self.headline.corrected}
        return said + [self.language.say(f"difference.{name}") for name in holds if holds[name]]

    def _worded(self, text: Message) -> str:
        return worded(text, Edge("page", self.language.code))

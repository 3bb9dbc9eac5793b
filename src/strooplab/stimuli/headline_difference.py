"""The difference between two tasks or two groups, and how projector, phones and class pack word it.

`analysis/results/differences.py` fills it in.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from strooplab.stimuli.language import Language

_MOST_SHOWN = 4


@dataclass(frozen=True)
class ScaleVerdict:
    scale: str  # ms, proportion or log
    sign: int | None  # 1 or -1 where the first is clearly larger or smaller; None without a test
    p: float | None  # after Holm's correction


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


def worth_showing(
    headlines: Sequence[HeadlineDifference], order: Sequence[str]
) -> list[HeadlineDifference]:
    """The differences to show: all of a few or between groups, else the latest variant's."""
    if len(headlines) <= _MOST_SHOWN or not any(headline.paired for headline in headlines):
        return list(headlines)
    places = {name: place for place, name in enumerate(order)}
    compared = (name for headline in headlines for name in (headline.first, headline.second))
    latest = max(compared, key=lambda name: places.get(name, -1))
    return [headline for headline in headlines if latest in (headline.first, headline.second)]


@dataclass(frozen=True)
class DifferenceWords:
    headline: HeadlineDifference
    language: Language
    titles: Mapping[str, str]  # by variant

    @property
    def names(self) -> tuple[str, str]:
        first, second = self.headline.first, self.headline.second
        return self.titles.get(first, first), self.titles.get(second, second)

    @property
    def title(self) -> str:
        first, second = self.names
        return self.language.say("difference.title", first=first, second=second)

    @property
    def figure(self) -> str:
        return f"{_signed(self.headline.ms)} ms"

    @property
    def interval(self) -> str:
        if self.headline.ci95_ms is None:
            return ""
        low, high = map(_signed, self.headline.ci95_ms)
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
        return list(map(self._verdict, self.headline.verdicts))

    @property
    def cautions(self) -> list[str]:
        signs = {verdict.sign for verdict in self.headline.verdicts} - {None}
        holds = {"disagree": len(signs) > 1, "not_equal": signs == {0}}
        holds["corrected"] = self.headline.corrected
        return [self.language.say(f"difference.{name}") for name in holds if holds[name]]

    def _verdict(self, verdict: ScaleVerdict) -> str:
        say = self.language.say
        scale = say(f"difference.in_{verdict.scale}")
        if verdict.p is None or verdict.sign is None:
            return say("difference.untested", scale=scale)
        p = p_is(self.language, verdict.p)
        if not verdict.sign:
            return say("difference.unclear", scale=scale, p=p)
        kind = "slower" if self.headline.measure == "mean_rt" else "larger"
        return say(f"difference.{kind}", scale=scale, task=self.names[verdict.sign < 0], p=p)


def p_is(language: Language, p: float) -> str:
    # The spaces do not break.
    if p < 0.001:
        return f"p\u00a0<\u00a0{language.decimal(0.001, 3)}"
    return f"p\u00a0=\u00a0{language.decimal(p, 3)}"


def _signed(ms: float) -> str:
    return f"{round(ms):+d}".replace("-", "−")

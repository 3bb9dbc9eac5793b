"""The choices that decide which trials count."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar

from strooplab.errors import StrooplabError, nearest
from strooplab.store.settings.factors import MAX_RT_MS, MIN_RT_MS, MIN_SIMPLE_RT_MS
from strooplab.text.messages import Message, Option, Text, joined, listed, message

TRIM_RULES = ("none", "fixed", "sd", "mad")
CUTOFFS = {"sd": 2.5, "mad": 3.0}


class _UsualRule(str):
    """Tells the default from the same rule asked for, which overrides a protocol's plan."""


class _UsualShare(float):
    """The same, for a number."""


_USUAL_RULE, _USUAL_ACCURACY = _UsualRule("fixed"), _UsualShare(0.7)


@dataclass(frozen=True, kw_only=True)
class Options:
    """Which trials count. Each keyword is the flag of `analyze` with that name.

    Times are in ms, and None stands for the trimming rule's own default. What you leave out
    follows the protocol's `[analysis]`, if the trials have one.
    """

    PLANNED: ClassVar = ("trim", "min_rt", "max_rt", "cutoff", "min_accuracy")

    trim: str = _USUAL_RULE
    min_rt: float | None = None
    max_rt: float | None = None
    cutoff: float | None = None
    exclude: Sequence[str] = ()
    exclude_flagged: bool = False
    min_accuracy: float = _USUAL_ACCURACY
    include_bots: bool = False
    include_short: bool = False
    ignore_plan: bool = False

    def __post_init__(self) -> None:
        # A lone name is one participant, not a row of letters.
        names = [self.exclude] if isinstance(self.exclude, str) else self.exclude
        object.__setattr__(self, "exclude", tuple(map(str, names)))
        if problem := self._problem():
            raise StrooplabError(problem)

    def _problem(self) -> Message | None:
        limits = {"low": Option("min_rt"), "high": Option("max_rt")}
        if self.trim not in TRIM_RULES:
            return message("analysis.trim.unknown", nearest(self.trim, TRIM_RULES), name=self.trim)
        if self.trim == "none" and (self.min_rt is not None or self.max_rt is not None):
            fixed = message("analysis.trim.use_fixed", option=Option("trim", "fixed"))
            return message(
                "analysis.trim.no_limits", fixed, option=Option("trim", "none"), **limits
            )
        if self.cutoff is not None and not (self.trim in CUTOFFS and self.cutoff > 0):
            rules = listed((Option("trim", rule) for rule in CUTOFFS), last_joint="or")
            return message("analysis.trim.cutoff", option=Option("cutoff"), rules=rules)
        if not self.low_ms < self.high_ms:
            return message("analysis.trim.limits_reversed", a=self.low_ms, b=self.high_ms, **limits)
        if not 0 <= self.min_accuracy <= 1:
            return message("analysis.trim.accuracy", option=Option("min_accuracy"))
        return None

    def stated(self) -> dict[str, Any]:
        """Of the choices that a plan can make, those that were not left to their defaults."""
        values = {name: getattr(self, name) for name in self.PLANNED}
        return {
            name: value
            for name, value in values.items()
            if not isinstance(value, _UsualRule | _UsualShare | None)
        }

    @property
    def low_ms(self) -> float:
        if self.min_rt is not None:
            return self.min_rt
        return 0.0 if self.trim == "none" else MIN_RT_MS

    @property
    def simple_low_ms(self) -> float:
        """The lower limit for simple reactions. A limit that the user gave holds for them too."""
        return self.low_ms if self.min_rt is not None else min(self.low_ms, MIN_SIMPLE_RT_MS)

    @property
    def high_ms(self) -> float:
        if self.max_rt is not None:
            return self.max_rt
        return MAX_RT_MS if self.trim == "fixed" else math.inf

    @property
    def spreads(self) -> float | None:
        """How many SDs, plain or robust, make an outlier."""
        return self.cutoff or CUTOFFS.get(self.trim)

    @property
    def limits(self) -> tuple[str, float, float, float | None]:
        """What is equal for two ways to ask for the same trimming."""
        return str(self.trim), float(self.low_ms), float(self.high_ms), self.spreads

    def under(self, rule: str) -> "Options":
        """The same choices with another trimming rule, as far as that rule takes them."""
        if rule == self.trim:
            return self
        low, high = (None, None) if rule == "none" else (self.min_rt, self.max_rt)
        if rule == "fixed" and high is None and self.low_ms >= MAX_RT_MS:
            high = math.inf
        return replace(self, trim=rule, min_rt=low, max_rt=high, cutoff=None)

    def describe(self, conditions: Collection[str] = ()) -> Message:
        """The trimming rule for trials of these conditions, in sentences."""
        low = self.simple_low_ms if set(conditions) == {"simple"} else self.low_ms
        simple: Text = ""
        if "simple" in conditions and self.simple_low_ms != low:
            simple = message("terms.trim.simple", low=self.simple_low_ms)
        limits = self.trim if self.trim in ("none", "mad") else "from"
        if self.trim != "none" and math.isfinite(self.high_ms):
            limits += "_to"
        outliers = message(f"terms.trim.beyond_{self.trim}", n=self.spreads) if self.spreads else ""
        return joined(
            [message(f"terms.trim.{limits}", low=low, high=self.high_ms), simple, outliers]
        )


DEFAULTS = Options()

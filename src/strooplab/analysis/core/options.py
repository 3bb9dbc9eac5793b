"""The choices that decide which trials count."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from strooplab.errors import StrooplabError, nearest
from strooplab.text.option_names import option

TRIM_RULES = ("none", "fixed", "sd", "mad")
MIN_RT_MS, MAX_RT_MS = 200.0, 5000.0
MIN_SIMPLE_RT_MS = 100.0  # With one signal and one key, RTs below 200 ms are real.
CUTOFFS = {"sd": 2.5, "mad": 3.0}


@dataclass(frozen=True, kw_only=True)
class Options:
    """Which trials count. Each keyword is the flag of `analyze` with that name.

    Times are in ms, and None stands for the trimming rule's own default.
    """

    trim: str = "fixed"
    min_rt: float | None = None
    max_rt: float | None = None
    cutoff: float | None = None
    exclude: Sequence[str] = ()
    exclude_flagged: bool = False
    min_accuracy: float = 0.7
    include_bots: bool = False
    include_short: bool = False

    def __post_init__(self) -> None:
        # A lone name is one participant, not a row of letters.
        names = [self.exclude] if isinstance(self.exclude, str) else self.exclude
        object.__setattr__(self, "exclude", tuple(map(str, names)))
        if self.trim not in TRIM_RULES:
            raise StrooplabError(
                f"there is no trimming rule '{self.trim}'. {nearest(self.trim, TRIM_RULES)}"
            )
        if self.trim == "none" and (self.min_rt is not None or self.max_rt is not None):
            raise StrooplabError(
                f"{option('trim', 'none')} keeps every RT, so it takes no {option('min_rt')} or "
                f"{option('max_rt')}. Use {option('trim', 'fixed')} to set limits."
            )
        if self.cutoff is not None and not (self.trim in CUTOFFS and self.cutoff > 0):
            raise StrooplabError(
                f"{option('cutoff')} is a number above 0, and goes with {option('trim', 'sd')} or "
                f"{option('trim', 'mad')}"
            )
        if not self.low_ms < self.high_ms:
            raise StrooplabError(
                f"{option('min_rt')} ({self.low_ms:g}) must be below {option('max_rt')} "
                f"({self.high_ms:g}). Both are in ms."
            )
        if not 0 <= self.min_accuracy <= 1:
            raise StrooplabError(f"{option('min_accuracy')} is a proportion, from 0 to 1")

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

    def under(self, rule: str) -> "Options":
        """The same choices with another trimming rule, as far as that rule takes them."""
        if rule == self.trim:
            return self
        low, high = (None, None) if rule == "none" else (self.min_rt, self.max_rt)
        if rule == "fixed" and high is None and self.low_ms >= MAX_RT_MS:
            high = math.inf
        return replace(self, trim=rule, min_rt=low, max_rt=high, cutoff=None)

    def describe(self, conditions: Collection[str] = ()) -> str:
        """The trimming rule for trials of these conditions, to follow "RTs were"."""
        if self.trim == "none":
            return "not trimmed"
        low, simple = self.low_ms, ""
        if set(conditions) == {"simple"}:
            low = self.simple_low_ms
        elif "simple" in conditions and self.simple_low_ms != low:
            simple = f" (simple reactions from {self.simple_low_ms:,g} ms)"
        if self.trim == "fixed":
            return f"kept from {low:,g} to {self.high_ms:,g} ms{simple}"
        upper = f" and up to {self.high_ms:,g} ms" if self.max_rt is not None else ""
        rule = (
            f"from {low:,g} ms{simple}{upper}, and then within {self.spreads:g} SD of the mean"
            if self.trim == "sd"
            else f"above {low:,g} ms{simple}{upper}, and then below the median plus "
            f"{self.spreads:g} × 1.4826 × MAD"
        )
        return f"kept {rule} of each participant, session and condition"


DEFAULTS = Options()

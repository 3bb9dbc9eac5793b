"""The options for trimming trials and excluding participants."""

from collections.abc import Sequence
from dataclasses import dataclass

from strooplab.analysis.core.options import DEFAULTS, TRIM_RULES, Options
from strooplab.app.options.limits import check_choice, check_number

_HOUR_MS = 3_600_000


@dataclass(frozen=True, kw_only=True)
class TrimChoice:
    """Trimming options, checked against the ranges that commands allow. Python has no ranges."""

    trim: str = DEFAULTS.trim
    min_rt: float | None = None
    max_rt: float | None = None
    cutoff: float | None = None
    exclude: Sequence[str] = ()
    exclude_flagged: bool = False
    min_accuracy: float = DEFAULTS.min_accuracy
    include_bots: bool = False
    include_short: bool = False

    def __post_init__(self) -> None:
        check_choice("trim", self.trim, TRIM_RULES)
        check_number("min_rt", self.min_rt, 0, _HOUR_MS)
        check_number("max_rt", self.max_rt, 0, _HOUR_MS)
        check_number("cutoff", self.cutoff, 0.5, 100)
        check_number("min_accuracy", self.min_accuracy, 0, 1)

    def options(self) -> Options:
        """Refuses choices that do not go together."""
        return Options(**vars(self))

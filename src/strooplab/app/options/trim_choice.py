"""The options for trimming trials and excluding participants."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from strooplab.analysis.core.options import DEFAULTS, TRIM_RULES, Options
from strooplab.analysis.core.plans import StudyPlan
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
    ignore_plan: bool = False

    def __post_init__(self) -> None:
        check_choice("trim", self.trim, TRIM_RULES)
        check_number("min_rt", self.min_rt, 0, _HOUR_MS)
        check_number("max_rt", self.max_rt, 0, _HOUR_MS)
        check_number("cutoff", self.cutoff, 0.5, 100)
        check_number("min_accuracy", self.min_accuracy, 0, 1)

    @property
    def needs_rule(self) -> bool:
        """Whether it has a cutoff and leaves the rule to a plan."""
        return self.cutoff is not None and self.trim is DEFAULTS.trim and not self.ignore_plan

    def options(self, plans: Sequence[StudyPlan] = ()) -> Options:
        """Refuses choices that do not go together."""
        planned = {plan.analysis.trim for plan in plans} if self.needs_rule else set()
        rule = planned.pop() if len(planned) == 1 else None
        return Options(**vars(replace(self, trim=rule or self.trim)))

"""Factors: a study's own columns of the trial file, and the analysis that is planned on them."""

import re
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from strooplab.store.row import COLUMNS, RESERVED_NAMES, factor_name
from strooplab.store.settings.described import FREE
from strooplab.store.settings.toml_file import InvalidValue, TomlTable, unless_it_is
from strooplab.text.messages import message

MOST_FACTORS = 30
MOST_ANALYSED = 4
MIN_RT_MS, MAX_RT_MS = 200.0, 5000.0  # the usual limits
MIN_SIMPLE_RT_MS = 100.0  # With one signal and one key, RTs below 200 ms are real.
# In the order in which they apply, whatever the order in the file.
EXCLUSIONS = ("unfinished", "colour-check", "attention", "low-accuracy")


def checked_factor(written: str) -> str:
    """The name as the trial file has it. Raises InvalidValue if it cannot be a column there."""
    name = factor_name(written)
    if not re.fullmatch(r"[^\W\d_]\w{0,39}", name):
        raise InvalidValue(message("protocol.value.factor_name"))
    if name in (*COLUMNS, *RESERVED_NAMES):
        raise InvalidValue(message("protocol.value.own_column", name=name))
    return name


def checked_text(text: str) -> str:
    """Text for a cell of the trial file. Raises InvalidValue if it could do harm there."""
    if len(text) > 100 or not text.replace("\u200c", "").replace("\u200d", "").isprintable():
        raise InvalidValue(message("protocol.value.one_line"))
    # Numbers and strings such as ++++ or @@@@ are common, and hold nothing that could be run.
    if re.match(r"[=+\-@]", text) and not re.fullmatch(r"[+-][\d.,]+|[=+\-@#%&* ]+", text):
        raise InvalidValue(message("protocol.value.formula", sign=text[0]))
    return text


def _as_text(value: Any) -> Any:
    if isinstance(value, bool):
        return str(value).lower()
    return f"{value:.12g}" if isinstance(value, int | float) else value


def _as_list(value: Any) -> Any:
    return value if isinstance(value, list | tuple) else [value]


FactorName = Annotated[str, AfterValidator(checked_factor)]
Level = Annotated[str, BeforeValidator(_as_text), AfterValidator(checked_text)]
_Column = Annotated[str, AfterValidator(factor_name)]
_Columns = Annotated[tuple[_Column, ...], BeforeValidator(_as_list)]
_Levels = Annotated[tuple[Level, ...], BeforeValidator(_as_list), Field(min_length=1)]


_Exclusions = Annotated[
    tuple[Literal["unfinished", "colour-check", "attention", "low-accuracy"], ...],
    BeforeValidator(_as_list),
]
_Number = Annotated[float, Field(strict=True)]
_UNSET, _EMPTY = unless_it_is(None), unless_it_is(())


class PlannedAnalysis(TomlTable):
    within: Annotated[_Columns, FREE] = ()
    between: Annotated[_Columns, FREE] = ()
    keep: Annotated[dict[_Column, _Levels], FREE] = {}
    hypothesis: Annotated[str, FREE, unless_it_is("")] = Field("", max_length=5000)
    participants: Annotated[int | None, FREE, _UNSET] = Field(None, ge=2, le=10**6, strict=True)
    trim: Annotated[Literal["none", "fixed", "sd", "mad"] | None, FREE, _UNSET] = None
    min_rt: Annotated[_Number | None, FREE, _UNSET] = Field(None, ge=0, le=3_600_000)
    max_rt: Annotated[_Number | None, FREE, _UNSET] = Field(None, ge=0, le=3_600_000)
    cutoff: Annotated[_Number | None, FREE, _UNSET] = Field(None, ge=0.5, le=100)
    min_accuracy: Annotated[_Number | None, FREE, _UNSET] = Field(None, ge=0, le=1)
    correlate: Annotated[_Columns, FREE, _EMPTY] = Field((), max_length=30)
    exclude: Annotated[_Exclusions, FREE, _EMPTY] = ()

    @property
    def has_factors(self) -> bool:
        return bool(self.within or self.between)

    @property
    def has_rules(self) -> bool:
        """Whether it lays down anything but an ANOVA."""
        return bool(self.model_dump().keys() - {"within", "between", "keep"})

    @model_validator(mode="after")
    def _is_a_design(self) -> "PlannedAnalysis":
        names = (*self.within, *self.between)
        least = 0 if self.has_rules and not self.keep else 1
        if not least <= len(names) <= MOST_ANALYSED or len(set(names)) < len(names):
            raise InvalidValue(message("protocol.value.factor_count", most=MOST_ANALYSED))
        rule = self.trim or "fixed"
        if self.cutoff is not None and rule not in ("sd", "mad"):
            raise InvalidValue(message("plan.value.cutoff"))
        if rule == "none" and (self.min_rt, self.max_rt) != (None, None):
            raise InvalidValue(message("plan.value.limits"))
        low = MIN_RT_MS if self.min_rt is None else self.min_rt
        high = MAX_RT_MS if self.max_rt is None and rule == "fixed" else self.max_rt
        if high is not None and low >= high:
            raise InvalidValue(message("plan.value.reversed", low=low, high=high))
        return self

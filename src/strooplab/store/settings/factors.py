"""Factors: a study's own columns of the trial file, and the analysis that is planned on them."""

import re
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from strooplab.store.row import COLUMNS, RESERVED_NAMES, factor_name
from strooplab.store.settings.described import FREE
from strooplab.store.settings.toml_file import InvalidValue, TomlTable
from strooplab.text.messages import message

MOST_FACTORS = 30
MOST_ANALYSED = 4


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


class PlannedAnalysis(TomlTable):
    within: Annotated[_Columns, FREE] = ()
    between: Annotated[_Columns, FREE] = ()
    keep: Annotated[dict[_Column, _Levels], FREE] = {}

    @model_validator(mode="after")
    def _is_a_design(self) -> "PlannedAnalysis":
        names = (*self.within, *self.between)
        if not 1 <= len(names) <= MOST_ANALYSED or len(set(names)) < len(names):
            raise InvalidValue(message("protocol.value.factor_count", most=MOST_ANALYSED))
        return self

"""Factors: a study's own columns of the trial file, and the analysis that is planned on them."""

import re
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from strooplab.store.row import COLUMNS, RESERVED_NAMES, factor_name
from strooplab.store.settings.toml_file import TomlTable

MOST_FACTORS = 30
MOST_ANALYSED = 4


def checked_factor(written: str) -> str:
    """The name as the trial file has it. Raises ValueError if it cannot be a column there."""
    name = factor_name(written)
    if not re.fullmatch(r"[^\W\d_]\w{0,39}", name):
        raise ValueError("should begin with a letter, and have at most 40 letters, digits or _")
    if name in (*COLUMNS, *RESERVED_NAMES):
        raise ValueError(f"is the name of a column of strooplab's own. Try '{name}_type'")
    return name


def checked_text(text: str) -> str:
    """Text for a cell of the trial file. Raises ValueError if it could do harm there."""
    if len(text) > 100 or not text.replace("\u200c", "").replace("\u200d", "").isprintable():
        raise ValueError("should be one line of at most 100 characters")
    # Numbers and strings such as ++++ or @@@@ are common, and hold nothing that could be run.
    if re.match(r"[=+\-@]", text) and not re.fullmatch(r"[+-][\d.,]+|[=+\-@#%&* ]+", text):
        raise ValueError(f"begins with '{text[0]}', so a spreadsheet would run it as a formula")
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


class PlannedAnalysis(TomlTable):
    within: _Columns = ()
    between: _Columns = ()
    # Only trials with one of these values in each of these columns are analysed.
    keep: dict[
        _Column, Annotated[tuple[Level, ...], BeforeValidator(_as_list), Field(min_length=1)]
    ] = {}

    @model_validator(mode="after")
    def _is_a_design(self) -> "PlannedAnalysis":
        names = (*self.within, *self.between)
        if not 1 <= len(names) <= MOST_ANALYSED or len(set(names)) < len(names):
            raise ValueError(f"should name 1 to {MOST_ANALYSED} factors, each of them once")
        return self

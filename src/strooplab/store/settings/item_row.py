"""One row of a table of items."""

import re
from typing import Annotated

from pydantic import AfterValidator, Field

from strooplab.rules.base import CONDITIONS
from strooplab.store.settings.factors import FactorName, Level
from strooplab.store.settings.toml_file import InvalidValue, TomlTable, unless_it_is
from strooplab.store.settings.trial_settings import MAX_TRIALS, Count, Exposure, Soa
from strooplab.text.messages import message

RESPONSE_CODES = (101, 102, 103)  # the markers of a right answer, a wrong one and none


def _onset_code(code: int) -> int:
    if code in RESPONSE_CODES:
        raise InvalidValue(message("protocol.value.response_code"))
    return code


def _condition(name: str) -> str:
    if name in CONDITIONS[3:]:
        raise InvalidValue(message("protocol.value.other_game"))
    if not re.fullmatch(r"[^\W_][\w -]{0,39}", name):
        raise InvalidValue(message("protocol.value.condition"))
    return name


Marker = Annotated[Count, Field(ge=1, le=255), AfterValidator(_onset_code)]


class ItemRow(TomlTable):
    """A row as a session stores it, with nothing left to infer."""

    text: Level = Field(min_length=1)
    ink: str  # empty for grey
    word: str = ""  # the colour that the text names, if it is one of the study's
    condition: Annotated[str, AfterValidator(_condition)]
    count: Count = Field(default=1, ge=0, le=MAX_TRIALS)
    soa_ms: Soa | None = None
    exposure_ms: Exposure | None = None
    marker: Marker | None = None
    chunk: Annotated[Level, unless_it_is("")] = ""  # rows that share one stay together
    factors: dict[FactorName, Level] = {}

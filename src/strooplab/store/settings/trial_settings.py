"""How many trials a task has, and how each runs. docs/protocols.md describes every key."""

from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field, StringConstraints

from strooplab.errors import nearest
from strooplab.store.settings.toml_file import TomlTable

MAX_TRIALS = 10_000
MAX_PRACTICE = 500
NO_STIMULUS_TWICE = "no-stimulus-twice"  # how sessions that store no `repeats` were dealt
MARK_MS = 400  # how long a tick or a cross stays
KEY_SIGNS = {
    "left": "←",
    "right": "→",
    "up": "↑",
    "down": "↓",
    "comma": ",",
    "period": ".",
    "slash": "/",
    "semicolon": ";",
    "apostrophe": "'",
    "bracketleft": "[",
    "bracketright": "]",
    "minus": "-",
    "equal": "=",
    "return": "↵",
}
# Escape stops a session. Shift and Caps Lock must not matter, so they cannot be answers.
ANSWER_KEYS = (*"abcdefghijklmnopqrstuvwxyz0123456789", *KEY_SIGNS, "space")


def _no_truth_value(value: Any) -> Any:
    if isinstance(value, bool):
        raise ValueError("should be a number")
    return value


def _as_pair(value: Any) -> Any:
    pair = value if isinstance(value, list | tuple) else (value, value)
    if len(pair) != 2:
        raise ValueError("should be one time, or [shortest, longest]")
    return [_no_truth_value(time) for time in pair]


def _in_order(span: tuple[float, float]) -> tuple[float, float]:
    if not 0 <= span[0] <= span[1] <= 60_000:
        raise ValueError("should be a time from 0 to 60000 ms, or [shortest, longest]")
    if 0 < span[1] < 5:
        raise ValueError("should be in milliseconds, not seconds")
    return span


def _not_seconds(ms: float) -> float:
    if 0 < abs(ms) < 4:
        raise ValueError("should be in milliseconds, not seconds")
    return ms


def _answer_keys(keys: tuple[str, ...]) -> tuple[str, ...]:
    keys = tuple(key.strip().lower() for key in keys)
    for key in keys:
        if key not in ANSWER_KEYS:
            raise ValueError(
                f"has the unknown key '{key}'. {nearest(key, ANSWER_KEYS)}".rstrip(".")
            )
    if len(set(keys)) < len(keys):
        raise ValueError("names a key twice")
    return keys


Count = Annotated[int, BeforeValidator(_no_truth_value)]
Number = Annotated[float, BeforeValidator(_no_truth_value)]
Span = Annotated[tuple[float, float], BeforeValidator(_as_pair), AfterValidator(_in_order)]
Code = Annotated[str, StringConstraints(strip_whitespace=True, to_lower=True)]
Soa = Annotated[Number, Field(ge=-5000, le=5000), AfterValidator(_not_seconds)]
Exposure = Annotated[Number, Field(gt=0, le=60_000), AfterValidator(_not_seconds)]


class Design(TomlTable):
    """A variant sets these, a protocol overrides the variant, and a part the protocol."""

    trials: Count = Field(default=96, ge=1, le=MAX_TRIALS)
    block_size: Count = Field(default=48, ge=4, le=MAX_TRIALS)
    shares: dict[str, Annotated[Number, Field(ge=0, le=1e6)]] = {}
    repeats: Literal["matched", "none", "free", "no-stimulus-twice"] = "matched"
    practice: Count = Field(default=12, ge=0, le=MAX_PRACTICE)
    practice_criterion: Number = Field(default=0, ge=0, le=1)
    practice_rounds: Count = Field(default=3, ge=1, le=20)
    feedback: Literal["practice", "always", "never"] = "practice"
    fixation_ms: Span = (500, 500)
    gap_ms: Span = (400, 600)
    deadline_ms: Number = Field(default=3000, ge=100, le=60_000)
    nogo_ms: Number = Field(default=2000, ge=100, le=60_000)
    call_ms: Number = Field(default=500, ge=0, le=5000)
    keys: Annotated[tuple[str, ...], AfterValidator(_answer_keys)] = ()
    legend: Literal["patches", "words", "practice", "none"] = "patches"
    input: Literal["any", "keyboard", "pointer"] = "any"
    word_language: Code = ""  # of the stimuli; by default that of the instructions
    soa_ms: Soa | None = None
    exposure_ms: Exposure | None = None
    neutral: Literal["xxxx", "words"] = "xxxx"


def given(design: Design) -> dict[str, Any]:
    """The design's keys that were written down, without the defaults."""
    return {key: getattr(design, key) for key in design.model_fields_set & set(Design.model_fields)}

"""How many trials a task has, and how each runs."""

from collections.abc import Iterable
from typing import Annotated, Any, Literal

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Discriminator,
    Field,
    StringConstraints,
    Tag,
    model_validator,
)

from strooplab.errors import nearest
from strooplab.store.settings.described import FREE, HISTORY, REFUSED, SETUP, TASK
from strooplab.store.settings.toml_file import InvalidValue, TomlTable, unless_it_is
from strooplab.text.messages import message

MAX_TRIALS = 10_000
MAX_PRACTICE = 500
NO_STIMULUS_TWICE = "no-stimulus-twice"  # how sessions that store no `repeats` were dealt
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
        raise InvalidValue(message("protocol.pydantic.float_type"))
    return value


def _as_pair(value: Any) -> Any:
    pair = value if isinstance(value, list | tuple) else (value, value)
    if len(pair) != 2:
        raise InvalidValue(message("protocol.value.no_span"))
    return [_no_truth_value(time) for time in pair]


def _in_order(span: tuple[float, float]) -> tuple[float, float]:
    if not 0 <= span[0] <= span[1] <= 60_000:
        raise InvalidValue(message("protocol.value.span_range"))
    if 0 < span[1] < 5:
        raise InvalidValue(message("protocol.value.seconds"))
    return span


def _not_seconds(ms: float) -> float:
    if 0 < abs(ms) < 4:
        raise InvalidValue(message("protocol.value.seconds"))
    return ms


def _answer_keys(keys: tuple[str, ...]) -> tuple[str, ...]:
    keys = tuple(key.strip().lower() for key in keys)
    for key in keys:
        if key not in ANSWER_KEYS:
            raise InvalidValue(
                message("protocol.value.unknown_key", name=key, advice=nearest(key, ANSWER_KEYS))
            )
    if len(set(keys)) < len(keys):
        raise InvalidValue(message("protocol.value.key_twice"))
    return keys


AnswerKey = Annotated[
    str, BeforeValidator(str), AfterValidator(lambda key: _answer_keys((key,))[0])
]
Count = Annotated[int, BeforeValidator(_no_truth_value)]
Number = Annotated[float, BeforeValidator(_no_truth_value)]
Span = Annotated[tuple[float, float], BeforeValidator(_as_pair), AfterValidator(_in_order)]
Code = Annotated[str, StringConstraints(strip_whitespace=True, to_lower=True)]
Soa = Annotated[Number, Field(ge=-5000, le=5000), AfterValidator(_not_seconds)]
Exposure = Annotated[Number, Field(gt=0, le=60_000), AfterValidator(_not_seconds)]


Time = Annotated[Number, Field(ge=0, le=60_000), AfterValidator(_not_seconds)]
Seconds = Annotated[Number, Field(ge=1, le=3600)]


class Choices(TomlTable):
    """Times of which each comes equally often."""

    choices: tuple[Time, ...] = Field(min_length=1, max_length=1000)


class Exponential(TomlTable):
    """Mostly short times and a few long ones, so that the next onset is hard to foresee."""

    mean: Time
    min: Time
    max: Time

    @model_validator(mode="after")
    def _is_possible(self) -> "Exponential":
        if not self.min < self.mean < (self.min + self.max) / 2:
            raise InvalidValue(message("protocol.value.exponential"))
        return self


def _form_of(wait: Any) -> str:
    if isinstance(wait, dict):
        return "choices" if "choices" in wait else "exponential"
    return type(wait).__name__.lower() if isinstance(wait, Choices | Exponential) else "span"


Wait = Annotated[
    Annotated[Span, Tag("span")]
    | Annotated[Choices, Tag("choices")]
    | Annotated[Exponential, Tag("exponential")],
    Discriminator(_form_of),
]


class Points(TomlTable):
    right: Count = Field(default=1, ge=0, le=1000)
    wrong: Count = Field(default=-1, ge=-1000, le=1000)

    def total(self, correct: Iterable[bool | None]) -> int:
        return sum(self.right if each else self.wrong for each in correct)


def spelt_wait(wait: Wait) -> str:
    """As in "400–600", "2000/4000" or "3000–15000 (∅ 4500)"."""
    if isinstance(wait, Choices):
        return "/".join(f"{ms:g}" for ms in wait.choices)
    if isinstance(wait, Exponential):
        return f"{wait.min:g}–{wait.max:g} (∅ {wait.mean:g})"
    return "–".join(f"{ms:g}" for ms in dict.fromkeys(wait))


class Design(TomlTable):
    """A variant sets these, a protocol overrides the variant, and a part the protocol."""

    trials: Annotated[Count, HISTORY] = Field(default=96, ge=1, le=MAX_TRIALS)
    time_limit_s: Annotated[Seconds | None, TASK, unless_it_is(None)] = None
    points: Annotated[Points | None, TASK, unless_it_is(None)] = None
    block_size: Annotated[Count, HISTORY] = Field(default=48, ge=4, le=MAX_TRIALS)
    shares: Annotated[dict[str, Annotated[Number, Field(ge=0, le=1e6)]], TASK, REFUSED] = {}
    repeats: Annotated[Literal["matched", "none", "free", "no-stimulus-twice"], SETUP] = "matched"
    order: Annotated[Literal["shuffled", "fixed"], SETUP, unless_it_is("shuffled")] = "shuffled"
    practice: Annotated[Count, FREE] = Field(default=12, ge=0, le=MAX_PRACTICE)
    practice_s: Annotated[Seconds | None, FREE, unless_it_is(None)] = None
    practice_criterion: Annotated[Number, FREE] = Field(default=0, ge=0, le=1)
    practice_rounds: Annotated[Count, FREE] = Field(default=3, ge=1, le=20)
    feedback: Annotated[Literal["practice", "always", "never"], SETUP] = "practice"
    feedback_ms: Annotated[Number, SETUP, Field(ge=50, le=5000), unless_it_is(400)] = 400
    fixation_ms: Annotated[Span, SETUP] = (500, 500)
    gap_ms: Annotated[Wait, SETUP] = (400, 600)
    onset_interval_ms: Annotated[Wait | None, SETUP, unless_it_is(None)] = None
    stimulus_stays: Annotated[bool, SETUP, unless_it_is(False)] = False
    deadline_ms: Annotated[Number, SETUP, REFUSED] = Field(default=3000, ge=100, le=60_000)
    nogo_ms: Annotated[Number, SETUP] = Field(default=2000, ge=100, le=60_000)
    call_ms: Annotated[Number, SETUP] = Field(default=500, ge=0, le=5000)
    keys: Annotated[tuple[str, ...], AfterValidator(_answer_keys), SETUP] = ()
    legend: Annotated[Literal["patches", "words", "practice", "none"], SETUP, REFUSED] = "patches"
    input: Annotated[Literal["any", "keyboard", "pointer"], SETUP] = "any"
    word_language: Annotated[Code, TASK, REFUSED] = ""
    soa_ms: Annotated[Soa | None, TASK] = None
    exposure_ms: Annotated[Exposure | None, TASK] = None
    neutral: Annotated[Literal["xxxx", "words"], TASK, REFUSED] = "xxxx"


def given(design: Design) -> dict[str, Any]:
    """The design's keys that were written down, without the defaults."""
    return {key: getattr(design, key) for key in design.model_fields_set & set(Design.model_fields)}

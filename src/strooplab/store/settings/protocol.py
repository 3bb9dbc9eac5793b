"""The protocol file: a whole study in TOML."""

import re
from collections.abc import Mapping
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from strooplab.errors import nearest
from strooplab.store.settings.described import FREE, REFUSED, SETUP, TASK
from strooplab.store.settings.factors import MOST_FACTORS, FactorName, Level, PlannedAnalysis
from strooplab.store.settings.item_row import ItemRow, Marker
from strooplab.store.settings.steps import Step
from strooplab.store.settings.toml_file import InvalidValue, TomlTable, unless_it_is
from strooplab.store.settings.trial_settings import AnswerKey, Code, Count, Design, Number, Time
from strooplab.text.messages import message

BACKGROUND = "#14161b"
FILE_KEYS = ("items", "practice_items", "questionnaire", "picture")  # of a part
# The built-in questions and their choices. Age has none, because it is typed in.
QUESTIONS = {
    "age": (),
    "first-language": ("en", "de", "fr", "es", "nl", "other"),
    "handedness": ("left", "right", "both"),
}


def _hex_colour(text: str) -> str:
    if not re.fullmatch(r"#[0-9a-fA-F]{6}", text):
        raise InvalidValue(message("protocol.value.no_colour"))
    return text.lower()


def _colour_name(text: str) -> str:
    if not re.fullmatch(r"[a-z]{1,20}", text) or text in ("call", "continue"):
        raise InvalidValue(message("protocol.value.colour_name"))
    return text


def _ready_question(value: Any) -> Any:
    return {"name": value} if isinstance(value, str) else value


HexColour = Annotated[str, AfterValidator(_hex_colour)]
# A variant's name goes into cells and file names.
Name = Annotated[str, Field(pattern=r"^\w[\w .-]{0,59}$")]
GroupName = Annotated[Level, Field(min_length=1)]
Word = Annotated[str, Field(pattern=r"^\w[\w '’-]{0,19}$")]
Pixels = Annotated[Count, Field(ge=0, le=4000)]
ColourName = Annotated[str, AfterValidator(_colour_name)]


class Question(TomlTable):
    name: Annotated[str, FREE] = Field(pattern=r"^\w[\w-]{0,39}$")
    text: Annotated[str, FREE] = Field(default="", max_length=400)
    choices: Annotated[tuple[Annotated[str, Field(max_length=40)], ...], FREE] = Field(
        default=(), max_length=9
    )

    @model_validator(mode="after")
    def _is_complete(self) -> "Question":
        if not self.text and self.name not in QUESTIONS:
            raise InvalidValue(
                message("protocol.value.no_question", advice=nearest(self.name, QUESTIONS))
            )
        return self


AnyQuestion = Annotated[Question, BeforeValidator(_ready_question)]


class Screen(TomlTable):
    """What is needed to show the stimulus at a size in degrees of visual angle."""

    viewing_distance_cm: Annotated[Number, FREE] = Field(ge=10, le=1000)
    width_cm: Annotated[Number, FREE] = Field(ge=5, le=1000)
    letter_height_deg: Annotated[Number, SETUP] = Field(ge=0.1, le=20)


class MarkerSettings(TomlTable):
    lsl: Annotated[bool, FREE] = False
    serial: Annotated[str, FREE] = ""
    baud: Annotated[Count, FREE] = Field(default=115_200, ge=300, le=4_000_000)
    pulse_ms: Annotated[Number, FREE] = Field(default=10, ge=1, le=100)


class Scanner(TomlTable):
    trigger: Annotated[AnswerKey, FREE]
    tr_ms: Annotated[Number, FREE] = Field(ge=50, le=30_000)
    dummy_volumes: Annotated[Count, FREE] = Field(default=0, ge=0, le=100)
    lead_in_ms: Annotated[Time, FREE] = 4000
    lead_out_ms: Annotated[Time, FREE] = 0


class VoiceSettings(TomlTable):
    keep_audio: Annotated[bool, FREE] = True
    microphone: Annotated[str, FREE] = Field("", max_length=200)
    card_and_call: Annotated[bool, SETUP] = False
    silent: Annotated[tuple[Literal["clap", "drum", "psst", "wow"], ...], SETUP] = ("wow",)


class Part(Design):
    variant: Annotated[str, TASK]
    name: Annotated[Name | None, FREE] = None
    settings: Annotated[dict[str, Any], TASK, REFUSED] = {}
    items: Annotated[str, TASK] = ""
    practice_items: Annotated[str, FREE] = ""
    rotate: Annotated[FactorName | None, SETUP] = None
    factors: Annotated[dict[FactorName, Level], TASK] = Field(default={}, max_length=MOST_FACTORS)
    group: Annotated[GroupName | None, FREE] = None
    marker: Annotated[Marker | dict[str, Marker] | None, FREE] = None


class Protocol(Design):
    format: Annotated[Literal[1], FREE] = 1
    title: Annotated[str, FREE] = Field(default="", max_length=200)
    seed: Annotated[Count | None, FREE] = Field(default=None, ge=0, lt=2**63)
    counterbalance: Annotated[tuple[Literal["order", "keys"], ...], FREE] = ()
    groups: Annotated[tuple[GroupName, ...], FREE] = Field(default=(), max_length=20)
    assign: Annotated[Literal["random", "named"], FREE] = "random"
    sessions: Annotated[Count, FREE] = Field(default=1, ge=1, le=50)
    analysis: Annotated[PlannedAnalysis | None, FREE] = None
    language: Annotated[Code, SETUP] = "en"
    wording: Annotated[Literal["children", "adults"], FREE] = "children"
    background: Annotated[HexColour, SETUP] = BACKGROUND
    palette: Annotated[Code, SETUP] = "standard"
    font: Annotated[str, SETUP] = ""
    consent: Annotated[str, FREE] = Field(default="", max_length=20_000)
    questions: Annotated[tuple[AnyQuestion, ...], FREE] = Field(default=(), max_length=30)
    colour_check: Annotated[bool, FREE] = False
    show_result: Annotated[bool, FREE] = True
    min_screen_px: Annotated[tuple[Pixels, Pixels] | None, FREE, unless_it_is(None)] = None
    colours: Annotated[dict[ColourName, HexColour], SETUP] = {}
    words: Annotated[dict[ColourName, Word], TASK] = {}
    unrelated_words: Annotated[tuple[Word, ...], TASK] = Field(default=(), max_length=100)
    texts: Annotated[dict[str, Annotated[str, Field(max_length=1000)]], SETUP] = {}
    screen: Annotated[Screen | None, SETUP] = None
    markers: Annotated[MarkerSettings, FREE] = MarkerSettings()
    scanner: Annotated[Scanner | None, SETUP, unless_it_is(None)] = None
    voice: Annotated[VoiceSettings | None, SETUP] = None
    part: Annotated[tuple[Part, ...], FREE] = Field(min_length=1, max_length=30)
    item_tables: Annotated[dict[str, tuple[ItemRow, ...]], FREE] = {}
    steps: Annotated[tuple[Step, ...], FREE, unless_it_is(())] = Field(default=(), max_length=60)

    @property
    def planned_anova(self) -> PlannedAnalysis | None:
        """`[analysis]`, if it names factors."""
        return self.analysis if self.analysis and self.analysis.has_factors else None

    @property
    def colour_words(self) -> dict[str, str]:
        """The protocol's own, which may stand under [words] or under [texts]."""
        return colour_words_in(self.texts) | self.words


def colour_words_in(texts: Mapping[str, str]) -> dict[str, str]:
    return {k.removeprefix("words."): text for k, text in texts.items() if k.startswith("words.")}

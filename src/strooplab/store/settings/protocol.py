"""The protocol file: a whole study in TOML. docs/protocols.md describes every key."""

import re
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from strooplab.errors import nearest
from strooplab.store.settings.factors import MOST_FACTORS, FactorName, Level, PlannedAnalysis
from strooplab.store.settings.item_row import ItemRow, Marker
from strooplab.store.settings.toml_file import TomlTable
from strooplab.store.settings.trial_settings import Code, Count, Design, Number

BACKGROUND = "#14161b"
# The built-in questions and their choices. Age has none, because it is typed in.
QUESTIONS = {
    "age": (),
    "first-language": ("en", "de", "fr", "es", "nl", "other"),
    "handedness": ("left", "right", "both"),
}


def _hex_colour(text: str) -> str:
    if not re.fullmatch(r"#[0-9a-fA-F]{6}", text):
        raise ValueError('should be a colour such as "#a050ff"')
    return text.lower()


def _colour_name(text: str) -> str:
    if not re.fullmatch(r"[a-z]{1,20}", text) or text in ("call", "continue"):
        raise ValueError("should be a colour's English name, in small letters")
    return text


def _ready_question(value: Any) -> Any:
    return {"name": value} if isinstance(value, str) else value


HexColour = Annotated[str, AfterValidator(_hex_colour)]
# A variant's name goes into cells and file names.
Name = Annotated[str, Field(pattern=r"^\w[\w .-]{0,59}$")]
GroupName = Annotated[Level, Field(min_length=1)]
Word = Annotated[str, Field(pattern=r"^\w[\w '’-]{0,19}$")]
ColourName = Annotated[str, AfterValidator(_colour_name)]


class Question(TomlTable):
    name: str = Field(pattern=r"^\w[\w-]{0,39}$")
    text: str = Field(default="", max_length=400)
    choices: tuple[Annotated[str, Field(max_length=40)], ...] = Field(default=(), max_length=9)

    @model_validator(mode="after")
    def _is_complete(self) -> "Question":
        if not self.text and self.name not in QUESTIONS:
            advice = nearest(self.name, QUESTIONS).rstrip(".?")
            raise ValueError(f"is no ready question, and has no 'text' of its own. {advice}")
        return self


class Screen(TomlTable):
    """What is needed to show the stimulus at a size in degrees of visual angle."""

    viewing_distance_cm: Number = Field(ge=10, le=1000)
    width_cm: Number = Field(ge=5, le=1000)
    letter_height_deg: Number = Field(ge=0.1, le=20)


class MarkerSettings(TomlTable):
    lsl: bool = False
    serial: str = ""
    baud: Count = Field(default=115_200, ge=300, le=4_000_000)
    pulse_ms: Number = Field(default=10, ge=1, le=100)


class VoiceSettings(TomlTable):
    keep_audio: bool = True
    microphone: str = Field("", max_length=200)
    card_and_call: bool = False
    silent: tuple[Literal["clap", "drum", "psst", "wow"], ...] = ("wow",)


class Part(Design):
    variant: str
    name: Name | None = None  # replaces the variant's name in the rows
    settings: dict[str, Any] = {}
    items: str = ""  # a file, relative to the protocol
    practice_items: str = ""
    rotate: FactorName | None = None  # the items' column of whose values a participant gets one
    factors: dict[FactorName, Level] = Field(default={}, max_length=MOST_FACTORS)
    group: GroupName | None = None
    marker: Marker | dict[str, Marker] | None = None  # of test onsets, for all or by condition


class Protocol(Design):
    format: Literal[1] = 1
    title: str = Field(default="", max_length=200)
    seed: Count | None = Field(default=None, ge=0, lt=2**63)
    counterbalance: tuple[Literal["order", "keys"], ...] = ()
    groups: tuple[GroupName, ...] = Field(default=(), max_length=20)
    assign: Literal["random", "named"] = "random"  # how a participant gets their group
    sessions: Count = Field(default=1, ge=1, le=50)  # that each participant is to come for
    analysis: PlannedAnalysis | None = None
    language: Code = "en"
    wording: Literal["children", "adults"] = "children"
    background: HexColour = BACKGROUND
    palette: Code = "standard"
    font: str = ""
    consent: str = Field(default="", max_length=20_000)
    questions: tuple[Annotated[Question, BeforeValidator(_ready_question)], ...] = Field(
        default=(), max_length=30
    )
    colour_check: bool = False
    show_result: bool = True
    colours: dict[ColourName, HexColour] = {}
    words: dict[ColourName, Word] = {}
    unrelated_words: tuple[Word, ...] = Field(default=(), max_length=100)
    texts: dict[str, Annotated[str, Field(max_length=1000)]] = {}
    screen: Screen | None = None
    markers: MarkerSettings = MarkerSettings()
    voice: VoiceSettings | None = None
    part: tuple[Part, ...] = Field(min_length=1, max_length=30)
    # The contents of the parts' item files, by their names. A session stores them with the rest.
    item_tables: dict[str, tuple[ItemRow, ...]] = {}

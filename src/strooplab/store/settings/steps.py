"""The parts of a protocol that are no tasks: screens of text or a picture, and questionnaires."""

import re
from typing import Annotated, Literal

from pydantic import Field, model_validator

from strooplab.store.settings.described import FREE
from strooplab.store.settings.factors import Level
from strooplab.store.settings.toml_file import InvalidValue, TomlTable
from strooplab.store.settings.trial_settings import Count, Number
from strooplab.text.messages import message

MOST_QUESTIONS, MOST_CHOICES = 300, 11
MOST_LETTERS, MOST_DIGITS = 500, 7  # of an answer
ColumnName = Annotated[str, Field(pattern=r"^\w[\w-]{0,39}$")]


class QuestionRow(TomlTable):
    """A questionnaire's row as a session stores it, with nothing left to infer."""

    name: str = Field(pattern=r"^\w[\w-]{0,80}$")
    text: str = Field(min_length=1, max_length=400)
    # Without choices the answer is typed. One of no type is text, unless everyone gave a number.
    type: Literal["", "number", "text"] = ""
    choices: tuple[Annotated[Level, Field(max_length=60)], ...] = Field((), max_length=MOST_CHOICES)
    scale: str = Field("", pattern=r"^(\w[\w-]{0,80})?$")
    reverse: bool = False
    required: bool = False
    expected: str = ""  # the right answer of an attention check

    @property
    def values(self) -> list[str]:
        """What is stored for each choice. A point of a scale that has no label is its number."""
        return [label or str(score) for score, label in enumerate(self.choices, 1)]

    def score(self, answer: str) -> int | None:
        if answer not in self.values:
            return None
        place = self.values.index(answer)
        return len(self.choices) - place if self.reverse else place + 1

    def takes(self, answer: str) -> bool:
        """Whether a participant can have given this answer. An empty one is a skip."""
        if not answer:
            return not self.required
        if self.choices:
            return answer in self.values
        if self.type == "number":
            return len(answer) <= MOST_DIGITS and bool(re.fullmatch(r"[0-9]+(\.[0-9]*)?", answer))
        return len(answer) <= MOST_LETTERS


class WrittenStep(TomlTable):
    title: Annotated[str, FREE] = Field(default="", max_length=100)
    text: Annotated[str, FREE] = Field(default="", max_length=20_000)
    picture: Annotated[str, FREE] = ""
    seconds: Annotated[Number, FREE] = Field(default=0, ge=0, le=3600)
    questionnaire: Annotated[str, FREE] = ""
    name: Annotated[ColumnName | None, FREE] = None
    group: Annotated[Annotated[Level, Field(min_length=1)] | None, FREE] = None

    @model_validator(mode="after")
    def _shows_something(self) -> "WrittenStep":
        if not (self.has_screen or self.questionnaire):
            raise InvalidValue(message("design.steps.empty"))
        if self.seconds and not self.has_screen:
            raise InvalidValue(message("design.steps.seconds"))
        return self

    @property
    def has_screen(self) -> bool:
        return bool(self.text.strip() or self.picture)


class Step(WrittenStep):
    """A screen, a questionnaire, or a screen and then a questionnaire."""

    after: Count = Field(ge=0)  # how many of the protocol's tasks are written before it
    picture_digest: str = ""  # so that a changed picture is a changed protocol
    questions: tuple[QuestionRow, ...] = Field((), max_length=MOST_QUESTIONS)

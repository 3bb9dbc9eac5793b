"""The description of a setting: its label, its help, and whether trials that differ in it pool.

The marks stand beside each field. The texts are in messages/settings.toml, under the key's name.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum

from pydantic import BaseModel
from pydantic.fields import FieldInfo

from strooplab.store.settings.toml_file import model_in
from strooplab.text.messages import Message, message


class Pooling(IntEnum):
    """What a difference in a setting keeps apart. Each level includes those before it."""

    FREE = 0  # nothing
    HISTORY = 1  # the days of one person's history, as their mean RT depends on it
    SETUP = 2  # the sessions in a report. They are pooled only with a warning
    TASK = 3  # homework from the lesson's task, since it makes this another task


FREE, HISTORY, SETUP, TASK = Pooling
# A second mark: parts that would be pooled are refused if they differ in it, not just warned of.
# It must not be put on a key that has been released without it, or working protocols would fail.
REFUSED = object()


@dataclass(frozen=True)
class Setting:
    key: str  # as in "trials" or "voice.silent"
    field: FieldInfo

    @property
    def label(self) -> Message:
        return message(f"settings.{self.key}.label")

    @property
    def help(self) -> Message:
        return message(f"settings.{self.key}.help")

    @property
    def pooling(self) -> Pooling:
        (mark,) = (each for each in self.field.metadata if isinstance(each, Pooling))
        return mark

    @property
    def refused(self) -> bool:
        return REFUSED in self.field.metadata


def table_of(name: str, field: FieldInfo) -> type[BaseModel] | None:
    """The table whose keys are described in this key's place. Others are values as a whole."""
    whole = ("part", "item_tables", "steps", "points", "gap_ms", "onset_interval_ms")
    return None if name in whole else model_in(field.annotation)


def settings_of(model: type[BaseModel], table: str = "") -> Iterator[Setting]:
    """Each key, followed by those of its table."""
    for name, field in model.model_fields.items():
        yield Setting(table + name, field)
        if inner := table_of(name, field):
            yield from settings_of(inner, f"{table}{name}.")

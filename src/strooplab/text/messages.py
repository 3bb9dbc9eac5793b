"""What strooplab has to say, as data: a key, its values and its remedies.

Nothing is worded until it reaches an edge, which passes itself to `wording.worded`. The texts
are in stimuli/languages/CODE/messages/, in the file that the key's first word names.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

# None names the option alone, and True switches it on. A mapping is for options such as `columns`.
OptionValue = str | float | bool | Sequence[str] | Mapping[str, str | Sequence[str]] | None


@dataclass(frozen=True)
class Message:
    key: str
    values: Mapping[str, object]
    remedies: tuple["Message", ...] = ()  # what the reader can do. An edge drops any that it cannot

    def __hash__(self) -> int:
        return hash((self.key, repr(self.values)))

    def __str__(self) -> str:
        """As a Python program's user reads it."""
        from strooplab.text.wording import PYTHON, worded

        return worded(self, PYTHON)


Text = Message | str  # a plain string is someone's own text, or a name, and is never translated


def message(key: str, /, *remedies: Message, **values: object) -> Message:
    """A value is a number, a `Numeral`, a text, a path, another message, or of a class below."""
    return Message(key, values, remedies)


@dataclass(frozen=True)
class Option:
    """A flag in a terminal, a keyword in Python, and a control's label on the start page."""

    name: str  # its keyword in a request or in the Python API
    value: OptionValue = None


@dataclass(frozen=True)
class InKeywords:
    """A text whose options are keys of a protocol, and so are spelled alike at every edge."""

    text: Text


@dataclass(frozen=True)
class Command:
    """A command line that the user can paste, without its first word."""

    words: tuple[object, ...]  # an `Option` among them becomes its flag


def command(*words: object) -> Command:
    return Command(words)


@dataclass(frozen=True)
class Quoted:
    """Someone's text, in quotes: shortened, and with no control character."""

    text: str
    longest: int = 40


@dataclass(frozen=True)
class Shortened:
    """A text that is cut to this many letters once it has been worded."""

    text: object
    longest: int


@dataclass(frozen=True)
class Listed:
    """Values in a sentence: "a, b and c", or the first few and how many more."""

    items: tuple[object, ...]
    most: int
    last_joint: Literal["and", "or", "comma"]


def listed(
    items: Iterable[object], most: int = 6, last_joint: Literal["and", "or", "comma"] = "and"
) -> Listed:
    return Listed(tuple(items), most, last_joint)


@dataclass(frozen=True)
class Joined:
    """Whole sentences or lines, one after another."""

    items: tuple[object, ...]
    between: str


def joined(items: Iterable[object], between: str = " ") -> Message:
    return message("common.as_it_is", text=Joined(tuple(items), between))


def about(subject: object, text: object) -> Message:
    """A remark after the file or the thing that it is about: "a.csv: it is empty."."""
    return message("common.about", subject=subject, text=text)

"""The errors that reading a file can raise, and the options that may mend them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from numbers import Real
from typing import Any

from strooplab.errors import StrooplabError, failure
from strooplab.text.messages import (
    Joined,
    Listed,
    Message,
    Option,
    Quoted,
    Text,
    about,
    listed,
    message,
)

# The values in which two warnings of one kind may differ, as they may in any number.
_PARTICULARS = ("cells", "line", "lines", "original", "who", "twin", "error", "target")


@dataclass(frozen=True)
class Remedy:
    """A reading option that may mend a problem, as data from which a form can ask for it.

    Each of `keys` takes one of `values`. With `whole`, there is nothing to pick, and the option
    takes all of them together.
    """

    option: str  # a field of ReadOptions
    keys: tuple[str, ...]  # the roles, levels or column that it sets; none for a plain option
    values: tuple[str, ...]  # the file's own columns or values; "" means "there is none"
    advice: str = "reading.advice.give"  # the key of a text with {option}, and perhaps {values}
    whole: bool = False

    def keywords(self, *picked: str) -> dict[str, Any]:
        """The option as keywords of ReadOptions, given a value for each key."""
        if self.whole:
            given = list(self.values)
            return {self.option: {self.keys[0]: given} if self.keys else given}
        return {self.option: dict(zip(self.keys, picked, strict=True)) if self.keys else picked[0]}

    def __str__(self) -> str:
        return str(self.message())

    def message(self) -> Message:
        if len(self.values) == 1 and len(self.keys) < 2:
            # On a command line a comma parts two values, and * stands for it.
            picked = [self.values[0].replace(",", "*") if self.keys else self.values[0]]
        else:
            picked = ["NAME" if self.option in ("columns", "sheet") else "VALUE"]
            picked *= max(1, len(self.keys))
        ((name, value),) = self.keywords(*picked).items()
        values = quoted(self.values)
        among = message("reading.advice.one_of", values=values) if self.values[1:] else values
        return message(self.advice, option=Option(name, value), values=among)


def column_remedy(role: str, names: Iterable[str], advice: str = "reading.advice.choose") -> Remedy:
    return Remedy("columns", (role,), tuple(names), advice)


def kind_of(said: object) -> str:
    """What a warning shares with others of its kind: its key, and the columns that it names."""
    if isinstance(said, Message):
        own = (kind_of(value) for name, value in said.values.items() if name not in _PARTICULARS)
        return " ".join(filter(None, [said.key, *own]))
    if isinstance(said, Listed | Joined):
        return " ".join(map(kind_of, said.items))
    return "" if isinstance(said, Real) else str(said)


@dataclass(frozen=True)
class Caution:
    """A warning about the trials, with the reading options that may mend its cause."""

    text: Text
    remedies: tuple[Remedy, ...] = ()
    example: str = ""  # a file on which to try the remedies

    @property
    def kind(self) -> str:
        return kind_of(self.text)

    @property
    def advised(self) -> Message:
        return message("common.as_it_is", *(r.message() for r in self.remedies), text=self.text)


class Refusal(StrooplabError):
    """A file that cannot be read as it is. `read` tries each remedy before it offers it."""

    def __init__(
        self,
        cause: Text,
        *remedies: Remedy,
        file: str = "",
        example: str = "",
        first_rows: Sequence[Sequence[str]] = (),
    ) -> None:
        self.cause, self.file = str(cause), file
        self.why = cause  # not yet worded
        self.first_rows = first_rows  # of a file with no header, for its user to name the columns
        self.example = example  # for a cause that is about many files, one to try remedies on
        self.remedies = tuple(remedy for remedy in remedies if remedy.values)
        super().__init__(Caution(about(file, cause) if file else cause, self.remedies).advised)


class Ambiguous(Refusal):
    """The file can be read in several ways. Reading stops until an option settles it."""


class NotData(StrooplabError):
    """A file that was never meant to hold trials. In a folder it is passed over quietly."""


def refusal(key: str, /, *remedies: Remedy, **values: object) -> Refusal:
    return Refusal(message(key, **values), *remedies)


def doubt(key: str, /, *remedies: Remedy, **values: object) -> Ambiguous:
    return Ambiguous(message(key, **values), *remedies)


def missing_columns(names: Sequence[str], *remedies: Message) -> StrooplabError:
    shown = listed(map(Quoted, names))
    return failure("reading.table.missing", *remedies, names=shown, count=len(names))


def quoted(texts: Iterable[str], most: int = 7) -> Listed:
    return listed(map(Quoted, texts), most, "comma")

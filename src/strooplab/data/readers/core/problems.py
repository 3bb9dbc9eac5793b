"""The errors that reading a file can raise, and the options that may mend them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from strooplab.errors import StrooplabError
from strooplab.text.english import listed
from strooplab.text.option_names import option


@dataclass(frozen=True)
class Remedy:
    """A reading option that may mend a problem, as data from which a form can ask for it.

    Each of `keys` takes one of `values`. With `whole`, there is nothing to pick, and the option
    takes all of them together.
    """

    option: str  # a field of ReadOptions
    keys: tuple[str, ...]  # the roles, levels or column that it sets; none for a plain option
    values: tuple[str, ...]  # the file's own columns or values; "" means "there is none"
    advice: str = "Give {option}."  # may also hold {values}
    whole: bool = False

    def keywords(self, *picked: str) -> dict[str, Any]:
        """The option as keywords of ReadOptions, given a value for each key."""
        if self.whole:
            given = list(self.values)
            return {self.option: {self.keys[0]: given} if self.keys else given}
        return {self.option: dict(zip(self.keys, picked, strict=True)) if self.keys else picked[0]}

    def __str__(self) -> str:
        if len(self.values) == 1 and len(self.keys) < 2:
            # On a command line a comma parts two values, and * stands for it.
            picked = [self.values[0].replace(",", "*") if self.keys else self.values[0]]
        else:
            picked = ["NAME" if self.option in ("columns", "sheet") else "VALUE"]
            picked *= max(1, len(self.keys))
        ((name, value),) = self.keywords(*picked).items()
        before, _, after = self.advice.partition("{option}")
        among = f"one of {quoted(self.values)}" if self.values[1:] else quoted(self.values)
        return before.replace("{values}", among) + option(name, value) + after


def column_remedy(role: str, names: Iterable[str], advice: str = "Choose with {option}.") -> Remedy:
    return Remedy("columns", (role,), tuple(names), advice)


def advised(text: str, remedies: Iterable[Remedy]) -> str:
    return " ".join([text, *map(str, remedies)])


@dataclass(frozen=True)
class Caution:
    """A warning about the trials of many files."""

    text: str
    remedies: tuple[Remedy, ...] = ()
    example: str = ""  # a file on which to try the remedies

    @property
    def kind(self) -> str:
        return self.text


class Refusal(StrooplabError):
    """A file that cannot be read as it is. Those that `read` raises have only tried remedies."""

    def __init__(
        self,
        cause: str,
        *remedies: Remedy,
        file: str = "",
        example: str = "",
        first_rows: Sequence[Sequence[str]] = (),
    ) -> None:
        self.cause, self.file = cause, file
        self.first_rows = first_rows  # of a file with no header, for its user to name the columns
        self.example = example  # for a cause that is about many files, one to try remedies on
        self.remedies = tuple(remedy for remedy in remedies if remedy.values)
        super().__init__(advised(f"{file}: {cause}" if file else cause, self.remedies))


class Ambiguous(Refusal):
    """The file can be read in several ways. Reading stops until an option settles it."""


class NotData(StrooplabError):
    """A file that was never meant to hold trials. In a folder it is passed over quietly."""


def missing_columns(names: Sequence[str]) -> str:
    if len(names) > 1:
        return f"the columns {listed(map(repr, names))} are missing."
    return f"the column {names[0]!r} is missing."


def first_few(items: Iterable[str], most: int = 6) -> str:
    """Values for a message, with only commas between them, and how many more there are."""
    every = list(items)
    more = f" and {len(every) - most:,} more" if len(every) > most else ""
    return ", ".join(every[:most]) + more


def quoted(texts: Iterable[str], most: int = 6) -> str:
    """Users' text for a message: shortened, and with no control character."""
    return first_few((repr(text if len(text) <= 40 else f"{text[:39]}…") for text in texts), most)

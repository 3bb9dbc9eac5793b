"""The one error that users see as a message, with no traceback."""

from collections.abc import Iterable
from difflib import get_close_matches

from strooplab.text.messages import Message, Text, listed, message


class StrooplabError(Exception):
    """Bad input or an unfit machine. The message names the cause and what to change."""

    def __init__(self, message: Text = "") -> None:
        super().__init__(str(message))
        self.message = message  # for an edge to word in its own way


def failure(key: str, /, *remedies: Message, **values: object) -> StrooplabError:
    """The error with this message."""
    return StrooplabError(message(key, *remedies, **values))


class BadValue(StrooplabError):
    """One option's value is outside its range or its choices, or not of its form."""


def cause_of(error: BaseException) -> Text:
    """What went wrong, to be told within another message."""
    return error.message if isinstance(error, StrooplabError) else str(error)


def is_out_of_memory(error: BaseException | None) -> bool:
    """A library that cannot be loaded, or a thread that cannot start, says so in other words."""
    signs = ("failed to map segment", "paging file is too small", "can't start new thread")
    while error:
        if isinstance(error, MemoryError) or any(sign in str(error) for sign in signs):
            return True
        error = error.__cause__ or error.__context__
    return False


def nearest(name: str, valid: Iterable[str]) -> Message:
    """A remedy that offers the valid name closest to a wrong one."""
    names = list(valid)
    family = [each for each in names if each.startswith(f"{name.lower()}-")]
    if len(family) > 1:
        names = family
    elif close := get_close_matches(name.lower(), names, n=1, cutoff=0.5):
        return message("common.did_you_mean", name=close[0])
    if not names:
        return message("common.no_choice")
    return message("common.choose_from", names=listed(names, 200, "comma"))

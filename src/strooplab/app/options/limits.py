"""Checks of one value in a request. None passes, since it means that nothing was chosen.

The type is checked too, because a caller hands on text that it could not read as a number.
"""

from collections.abc import Collection, Iterable
from pathlib import Path

from strooplab.errors import BadValue, failure
from strooplab.text.messages import Option, Text, listed, message


def check_whole(name: str, value: object, low: int, high: int) -> None:
    if value is not None and not (type(value) is int and low <= value <= high):
        raise bad_value(name, message("options.not_whole", value=str(value), low=low, high=high))


def check_number(name: str, value: object, low: float, high: float) -> None:
    is_number = isinstance(value, int | float) and not isinstance(value, bool)
    if value is not None and not (is_number and low <= value <= high):  # type: ignore[operator]
        text = str(value).removesuffix(".0")
        raise bad_value(name, message("options.not_a_number", value=text, low=low, high=high))


def check_choice(name: str, value: object, choices: Collection[str]) -> None:
    if value is not None and value not in tuple(choices):
        valid = listed(map(repr, choices), len(choices), "comma")
        raise bad_value(name, message("options.not_a_choice", value=repr(value), choices=valid))


def check_port(port: object) -> None:
    check_whole("port", port, 0, 65_535)


def check_some(name: str, paths: Collection[object]) -> None:
    if not paths:
        raise bad_value(name, message("options.none_named"))


def bad_value(name: str, fault: Text) -> BadValue:
    return BadValue(message("options.bad_value", option=Option(name), fault=fault))


def check_pages(places: Iterable[Path]) -> None:
    """Each is a published page, or a folder with such pages."""
    for place in places:
        if not place.exists():
            raise failure("published.no_page", place=place)

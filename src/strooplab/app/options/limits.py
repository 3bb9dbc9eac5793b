"""Checks of one value in a request. None passes, since it means that nothing was chosen.

The type is checked too, because a caller hands on text that it could not read as a number.
"""

from collections.abc import Collection

from strooplab.errors import BadValue
from strooplab.text.option_names import option


def check_whole(name: str, value: object, low: int, high: int) -> None:
    if value is not None and not (type(value) is int and low <= value <= high):
        raise bad_value(name, f"'{value}' is not a whole number from {low:,} to {high:,}")


def check_number(name: str, value: object, low: float, high: float) -> None:
    is_number = isinstance(value, int | float) and not isinstance(value, bool)
    if value is not None and not (is_number and low <= value <= high):  # type: ignore[operator]
        text = str(value).removesuffix(".0")
        raise bad_value(name, f"'{text}' is not a number from {low:g} to {high:g}")


def check_choice(name: str, value: object, choices: Collection[str]) -> None:
    if value is not None and value not in tuple(choices):
        listed = ", ".join(map(repr, choices))
        raise bad_value(name, f"invalid choice: {value!r} (choose from {listed})")


def check_port(port: object) -> None:
    check_whole("port", port, 0, 65_535)


def check_some(name: str, paths: Collection[object]) -> None:
    if not paths:
        raise bad_value(name, "name at least one")


def bad_value(name: str, fault: str) -> BadValue:
    return BadValue(f"argument {option(name)}: {fault}")

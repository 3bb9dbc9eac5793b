"""The note that marks results as simulated, in every output."""

import re
from collections.abc import Iterable, Mapping

from strooplab.text.known_names import known_name
from strooplab.text.messages import Listed, Message, Text, joined, listed, message

SIMULATED_NOTE = message("terms.simulated")


def level_label(name: Text) -> Text:
    """A condition in the reader's language. A level that a study named itself stays as it is."""
    if not isinstance(name, str):  # such as a variant's title
        return name
    if place := re.fullmatch(r"place (\d)", name):  # of a card in a hand
        return message("terms.card_place", number=int(place[1]))
    # A name of two words has an underscore in its key.
    return known_name(f"terms.level.{name.replace(' ', '_')}", name)


def factor_label(name: str) -> Text:
    return known_name(f"terms.factor.{name}", name)


def effect_label(factors: Iterable[str], between: str = " × ") -> Text:
    return joined(map(factor_label, factors), between)


def cell_label(cell: Mapping[str, str]) -> Message:
    """The levels of a cell, for a table: "condition = neutral, group = a"."""
    pairs = (joined([factor_label(name), level_label(own)], " = ") for name, own in cell.items())
    return joined(pairs, ", ")


def cell_in_words(cell: Mapping[str, str]) -> Listed:
    """The same for a sentence: list “food” and group “a”."""
    return listed(
        message("terms.of_factor", factor=factor_label(name), level=level_label(own))
        for name, own in cell.items()
    )


def stored_label(value: str) -> Text:
    """A word of the trial file's `source`, `input` or `timestamp`."""
    return known_name(f"terms.stored.{value}", value)

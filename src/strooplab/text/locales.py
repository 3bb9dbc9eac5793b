"""The rules of a language: its plurals, its conjunctions, and how it writes numbers."""

import re
from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from babel import Locale

_PLURAL_ORDER = ("zero", "one", "two", "few", "many", "other")


@cache
def locale_of(code: str) -> "Locale":
    from babel import Locale, UnknownLocaleError  # late, so that help is instant

    try:
        return Locale.parse(code.replace("-", "_"))
    except (UnknownLocaleError, ValueError):  # a folder of the user's own may have any name
        return Locale("en")


def plural_form(code: str, forms: Sequence[str], count: float) -> str:
    """The forms come in the order zero, one, two, few, many, other, as far as the language has
    them. The last stands for all the rest.
    """
    rule = locale_of(code).plural_form
    kinds = [kind for kind in _PLURAL_ORDER if kind in (*rule.tags, "other")]
    return forms[min(kinds.index(rule(count)), len(forms) - 1)]


def with_spanish_conjunction(items: str, last: str) -> str:
    """In a list, "y" becomes "e" and "o" becomes "u" if the last item begins with their sound."""
    for usual, other, sound in (("y", "e", "h?[ií](?![aeo])"), ("o", "u", "h?[oó]")):
        if items.endswith(f" {usual} {last}") and re.match(sound, last, re.IGNORECASE):
            return f"{items.removesuffix(f'{usual} {last}')}{other} {last}"
    return items


@cache
def number_symbols(code: str) -> tuple[str, str, str]:
    """The decimal mark, the mark between thousands, and what stands before a percent sign."""
    locale = locale_of(code)
    symbols = locale.number_symbols["latn"]
    before_percent = locale.percent_formats[None].suffix[0].removesuffix("%")
    return symbols["decimal"], symbols["group"], before_percent

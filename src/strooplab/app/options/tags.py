"""A day's tags, as people write them: `coffee`, or `sleep=6.5`."""

import re
import unicodedata
from collections.abc import Sequence

from strooplab.app.options.limits import bad_value
from strooplab.errors import StrooplabError

MAX_TAGS = 20
_NAME = re.compile(r"\w[\w -]{0,39}")
_NUMBER = re.compile(r"[-+]?([0-9]{1,9}([.,][0-9]{1,9})?|[.,][0-9]{1,9})")
_THOUSANDS = re.compile(r"[-+]?[1-9][0-9]{0,2},[0-9]{3}")


def parsed_tags(texts: Sequence[str]) -> dict[str, float | bool]:
    """Each tag's number, or True if it has none."""
    tags = [_tag(text) for text in texts]
    found = dict(tags)
    for name, value in tags:
        if found[name] != value:
            raise StrooplabError(f"the tag '{name}' is given twice, with different values")
    if len(found) > MAX_TAGS:
        raise StrooplabError(f"a session takes up to {MAX_TAGS} tags")
    return found


def plain_tag(option: str, text: str) -> str:
    """The name of a tag that has no number."""
    name, value = _tag(text, option)
    if value is not True:
        raise bad_value(option, "takes a tag without a number, such as coffee")
    return name


def _tag(text: str, option: str = "tag") -> tuple[str, float | bool]:
    name, equals, value = (part.strip() for part in text.partition("="))
    name = unicodedata.normalize("NFC", name).lower()  # so that Coffee and coffee are one tag
    if not _NAME.fullmatch(name):
        raise bad_value(
            option, f"{text[:60]!r} needs a name of 1 to 40 letters, digits, spaces or hyphens"
        )
    if equals and (not _NUMBER.fullmatch(value) or _THOUSANDS.fullmatch(value)):
        raise bad_value(
            option, f"{text[:60]!r} needs a plain number after '=', as in sleep=6.5 or steps=8000"
        )
    return name, float(value.replace(",", ".")) if equals else True

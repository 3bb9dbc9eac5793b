"""A day's tags, as people write them: `coffee`, or `sleep=6.5`."""

import re
import unicodedata
from collections.abc import Sequence

from strooplab.app.options.limits import bad_value
from strooplab.errors import failure
from strooplab.text.messages import Quoted, message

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
            raise failure("options.tag_twice", name=name)
    if len(found) > MAX_TAGS:
        raise failure("options.too_many_tags", most=MAX_TAGS)
    return found


def plain_tag(option: str, text: str) -> str:
    """The name of a tag that has no number."""
    name, value = _tag(text, option)
    if value is not True:
        raise bad_value(option, message("options.tag_has_number"))
    return name


def _tag(text: str, option: str = "tag") -> tuple[str, float | bool]:
    name, equals, value = (part.strip() for part in text.partition("="))
    name = unicodedata.normalize("NFC", name).lower()  # so that Coffee and coffee are one tag
    if not _NAME.fullmatch(name):
        raise bad_value(option, message("options.tag_name", tag=Quoted(text, 60)))
    if equals and (not _NUMBER.fullmatch(value) or _THOUSANDS.fullmatch(value)):
        raise bad_value(option, message("options.tag_number", tag=Quoted(text, 60)))
    return name, float(value.replace(",", ".")) if equals else True

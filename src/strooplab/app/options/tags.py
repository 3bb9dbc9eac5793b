"""A day's tags, as people write them: `coffee`, or `sleep=6.5`.

web/published/page/daily/tags.js is the twin of this.
"""

import re
import unicodedata
from collections.abc import Container, Sequence

from strooplab.app.options.limits import bad_value
from strooplab.errors import failure
from strooplab.stimuli.language import languages, load_language
from strooplab.text.messages import Quoted, message

MAX_TAGS = 20
_NAME = re.compile(r"\w[\w -]{0,39}")
_NUMBER = re.compile(r"[-+]?([0-9]{1,9}([.,][0-9]{1,9})?|[.,][0-9]{1,9})")
_THOUSANDS = re.compile(r"[-+]?[1-9][0-9]{0,2},[0-9]{3}")
_HOURS = re.compile(r"([0-9]{1,2}):([0-5][0-9])")
_ENDS_IN_NUMBER = re.compile(r"([^=]*[^=\s])\s+([0-9][0-9.,:]*)")


def parted(text: str, numbered: Container[str] = ()) -> str:
    """`sleep 7` as `sleep=7`, and so for the names that are `numbered`. `omega 3` stays a name."""
    if not (found := _ENDS_IN_NUMBER.fullmatch(text.strip())):
        return text
    name, number = _name(found[1]), found[2]
    sleep = (load_language(code).say("phone_diary.sleep") for code in languages())
    return f"{name}={number}" if not number.isdigit() or name in numbered or name in sleep else text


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


def _name(text: str) -> str:
    return unicodedata.normalize("NFC", text).lower()  # so that Coffee and coffee are one tag


def _tag(text: str, option: str = "tag") -> tuple[str, float | bool]:
    name, equals, value = (part.strip() for part in text.partition("="))
    if not _NAME.fullmatch(name := _name(name)):
        raise bad_value(option, message("options.tag_name", tag=Quoted(text, 60)))
    if time := _HOURS.fullmatch(value):
        return name, round(int(time[1]) + int(time[2]) / 60, 2)
    if equals and (not _NUMBER.fullmatch(value) or _THOUSANDS.fullmatch(value)):
        raise bad_value(option, message("options.tag_number", tag=Quoted(text, 60)))
    return name, float(value.replace(",", ".")) if equals else True

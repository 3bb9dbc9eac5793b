"""The page's texts, and the use cases' messages as the page shows them."""

import re
from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar

from strooplab.errors import StrooplabError, is_out_of_memory
from strooplab.shipped_files import shipped
from strooplab.stimuli.language import START_PAGE, Language, languages, load_language, texts_in
from strooplab.text.messages import OptionValue, Text
from strooplab.text.option_names import as_flag
from strooplab.text.wording import Edge, worded

Json = dict[str, Any]
T = TypeVar("T")

_BORROWED = ("track.", "levels.")  # texts that the page shares with the window
_OPTION = re.compile("‹--[^›]*›")
_OR_OPTION = re.compile(f", or give {_OPTION.pattern}")
_FOR_TERMINALS = re.compile(f"{_OPTION.pattern}|['\"]strooplab [a-z]+|: strooplab [a-z]+")
_SENTENCE_END = re.compile(r"(?<=[.?]) (?=[A-Z'\"‹])")


class PageFault(StrooplabError):
    """A fault that the page has its own words for, under [fault] in home.toml."""

    def __init__(self, key: str, **values: object) -> None:
        self.key, self.values = key, values
        super().__init__(Language("en", page_texts("en")).say(f"fault.{key}", **values))


@cache
def page_texts(code: str) -> dict[str, str]:
    """A language of the user's own may lack some, and the page then shows those in English."""
    own = texts_in((shipped("stimuli") / "languages" / code).glob(START_PAGE))
    return own | {
        k: text for k, text in load_language(code).texts.items() if k.startswith(_BORROWED)
    }


def in_every_language(write: Callable[[Language], T]) -> dict[str, T]:
    """For a result, which must follow when the page's language is changed."""
    return {code: write(load_language(code)) for code in languages()}


def as_marked_flag(name: str, value: OptionValue) -> str:
    """The page's speller. Its reports name the flag, and the marks let `plain` take it out."""
    return f"‹{as_flag(name, value).replace('›', '>')}›"


def plain(said: Text) -> str:
    """The message without its sentences that advise an option or a command."""
    lines, message = [], worded(said, Edge("page"))
    for line in _OR_OPTION.sub("", message).splitlines():
        first, *rest = _SENTENCE_END.split(line)
        kept = [sentence for sentence in rest if not _FOR_TERMINALS.search(sentence)]
        lines.append(" ".join([_OPTION.sub("your choice", first), *kept]))
    text = "\n".join(lines)
    # A file's name keeps its spelling.
    return text[0].upper() + text[1:] if re.match(r"[a-z]+ ", text) else text


def as_fault(error: BaseException) -> Json | None:
    """What the page says of an error, or None if the error is a defect of strooplab's."""
    if isinstance(error, PageFault):
        return {"key": error.key, "values": error.values}
    if isinstance(error, StrooplabError):
        return {"key": "refused", "detail": plain(error.message)}
    if isinstance(error, OSError):
        where = f"{error.filename}: " if error.filename else ""
        return {"key": "disk", "detail": f"{where}{error.strerror or error}"}
    if isinstance(error, RecursionError):
        return {"key": "refused", "detail": "A file is nested too deeply to be read."}
    return {"key": "memory"} if is_out_of_memory(error) else None

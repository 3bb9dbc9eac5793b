"""Words a message for one edge, in one language.

In a text, `{rows:# row|# rows}` picks a plural form, where `#` is the number, and
`{ms:.1f}` takes Python's formats. Numbers get the language's own marks. An edge has a text of its
own under the key with `@` and its name, such as "no_folder@page".
"""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from numbers import Integral, Real
from pathlib import PurePath
from string import Formatter
from typing import Any, Literal

from strooplab.text import numbers
from strooplab.text.catalogue import text_of, texts_of
from strooplab.text.locales import plural_form, with_spanish_conjunction
from strooplab.text.messages import (
    Command,
    InKeywords,
    Joined,
    Listed,
    Message,
    Option,
    Quoted,
    Shortened,
    Text,
    about,
    joined,
    message,
)
from strooplab.text.numbers import Numeral
from strooplab.text.option_names import as_flag, as_keyword, command_line, quoted


@dataclass(frozen=True)
class Edge:
    name: Literal["terminal", "python", "page"]
    language: str = "en"
    path_name: Callable[[PurePath], str] = str  # what this edge calls a file or a folder
    labels: Mapping[str, str] = field(default_factory=dict, hash=False)  # of controls, by option


TERMINAL, PYTHON = Edge("terminal"), Edge("python")


def worded(text: Text, edge: Edge) -> str:
    if isinstance(text, str):
        return _Writer(edge).format_field(text, "")
    template = _own_text(text, edge)
    if template is None:
        template = text_of(edge.language, text.key)
    if template is None:
        raise KeyError(f"the message {text.key} has no text")
    if not _is_translated(text, edge.language):
        edge = replace(edge, language="en")  # for its numbers, lists and remedies too
    remedies = (worded(each, edge) for each in text.remedies if _can_be_followed(each, edge))
    return " ".join(filter(None, [_Writer(edge).vformat(template, (), text.values), *remedies]))


def system_fault(error: OSError) -> Message:
    """The system's own words, after the file that they are about."""
    cause = error.strerror or str(error)
    return about(PurePath(str(error.filename)), cause) if error.filename else joined([cause])


def language_of(text: Message, code: str) -> str:
    """The language in which a reader of `code` gets the message: theirs, or English."""
    parts = (each for each in _within(text) if isinstance(each, Message))
    return code if all(_is_translated(each, code) for each in parts) else "en"


def _is_translated(text: Message, code: str) -> bool:
    """A text with no words of its own, such as "{file}: {cause}", needs no translation."""
    if text.key in texts_of(code, text.key.partition(".")[0]):
        return True
    return not any(map(str.isalpha, re.sub(r"{\w+}", "", text_of("en", text.key) or "")))


def _own_text(text: Message, edge: Edge) -> str | None:
    return text_of(edge.language, f"{text.key}@{edge.name}")


def _can_be_followed(remedy: Message, edge: Edge) -> bool:
    """The page has no flags and no commands, so its advice can only name one of its controls."""
    if edge.name != "page" or _own_text(remedy, edge) is not None:
        return True
    return all(
        isinstance(each, Option) and each.name in edge.labels and each.value in (None, True)
        for each in _within(remedy)
        if isinstance(each, Option | Command)
    )


def _within(value: object) -> Iterator[object]:
    yield value
    if isinstance(value, Shortened):
        yield from _within(value.text)
    if isinstance(value, Message | Listed | Joined):
        for each in value.values.values() if isinstance(value, Message) else value.items:
            yield from _within(each)


class _Writer(Formatter):
    def __init__(self, edge: Edge) -> None:
        self._edge = edge

    def format_field(self, value: Any, format_spec: str) -> str:
        code = self._edge.language
        if "|" in format_spec:
            form = plural_form(code, format_spec.split("|"), value)
            return form.replace("#", self.format_field(value, ""))
        if isinstance(value, Real) and not isinstance(value, bool):
            usual = "," if isinstance(value, Integral) else ",.10g"
            value = Numeral(format(value, format_spec or usual))
        return value.in_language(code) if isinstance(value, Numeral) else self._text(value)

    def _text(self, value: object) -> str:
        match value:
            case Message():
                return worded(value, self._edge)
            case InKeywords(text):
                return worded(text, replace(self._edge, name="python"))
            case Option():
                return self._option(value)
            case Command(words):
                return " ".join([command_line(), *map(_command_word, words)])
            case Quoted(text, longest):
                return repr(self._text(Shortened(text, longest)))
            case Shortened(text, longest):
                whole = self._text(text)
                return whole if len(whole) <= longest else f"{whole[: longest - 1]}…"
            case Listed():
                return self._list(value)
            case Joined(items, between):
                return between.join(filter(None, (self.format_field(each, "") for each in items)))
            case PurePath():
                return self._edge.path_name(value)
        return str(value)

    def _option(self, named: Option) -> str:
        if self._edge.name == "page":
            label = self._edge.labels.get(named.name, named.name.replace("_", " "))
            return self._text(message("common.control", label=label))
        spell = as_flag if self._edge.name == "terminal" else as_keyword
        return spell(named.name, named.value)

    def _list(self, values: Listed) -> str:
        items, joint = list(values.items), values.last_joint
        if len(items) > values.most:
            more = message("common.more", count=numbers.number(len(items) - values.most + 1))
            items, joint = [*items[: values.most - 1], more], "or" if joint == "or" else "and"
        *first, last = [self.format_field(each, "") for each in items] or [""]
        if not first or joint == "comma":
            return ", ".join([*first, last])
        key = "common.or" if joint == "or" else "common.and"
        both = self._text(message(key, first=", ".join(first), last=last))
        return with_spanish_conjunction(both, last) if self._edge.language == "es" else both


def _command_word(word: object) -> str:
    return as_flag(word.name, word.value) if isinstance(word, Option) else quoted(word)

"""Words and sentences in the participant's language, from stimuli/languages/."""

import re
import tomllib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from string import Formatter
from typing import Any

from strooplab.errors import failure, nearest
from strooplab.shipped_files import shipped
from strooplab.text.locales import plural_form
from strooplab.text.messages import Quoted, listed
from strooplab.text.numbers import ungrouped

START_PAGE = "home.toml"  # no session shows these texts, so no session's font needs their letters
# A protocol may still reword these texts of an earlier release, which no screen shows now.
_RETIRED = re.compile(
    r"phone_diary\.(tags_text|recent|recent_text|day|task)|classroom\.(next_question|others)"
    r"|difference\.(in_ms|in_proportion|in_log|larger|slower|unclear|untested|disagree)"
)


@dataclass(frozen=True)
class Language:
    code: str
    texts: Mapping[str, str]  # by "table.key"

    def say(self, name: str, /, **values: object) -> str:
        """The text with its placeholders filled in.

        `{trials:# round|# rounds}` picks a form, as `plural_form` does. `#` is the number.
        """
        if name not in self.texts:
            table, _, key = name.partition(".")
            raise failure("stimuli.text_missing", code=self.code, name=name, key=key, table=table)
        text = self.texts[name]
        if "|" not in text:  # much the quicker way
            return text.format_map(values)
        return _Plurals(self.code).vformat(text, (), values)

    def title(self, english: str) -> str:
        """A task's title. One that has no translation is a name, or a user's own."""
        name = f"titles.{english.lower().replace(' ', '-')}"
        return self.texts.get(name, english)

    def decimal(self, value: float, digits: int) -> str:
        return ungrouped(value, digits).in_language(self.code)


class _Plurals(Formatter):
    def __init__(self, code: str) -> None:
        self._code = code

    def format_field(self, value: Any, format_spec: str) -> str:
        if "|" not in format_spec:
            return format(value, format_spec)
        return plural_form(self._code, format_spec.split("|"), value).replace("#", str(value))


def languages() -> list[str]:
    return sorted(path.name for path in (shipped("stimuli") / "languages").iterdir())


@cache
def load_language(code: str) -> Language:
    """The TOML files in the language's folder, as one table of texts."""
    if code not in languages():
        raise failure("stimuli.no_language", code=code, languages=listed(languages(), 200, "comma"))
    paths = sorted((shipped("stimuli") / "languages" / code).glob("*.toml"))
    return Language(code, texts_in(path for path in paths if path.name != START_PAGE))


def texts_in(paths: Iterable[Path]) -> dict[str, str]:
    return {
        f"{table}.{key}": text
        for path in paths
        for table, entries in tomllib.loads(path.read_text("utf-8")).items()
        for key, text in entries.items()
    }


def reworded(language: Language, words: Mapping[str, str], texts: Mapping[str, str]) -> Language:
    """The language with a protocol's own colour words and sentences."""
    texts = {name: text for name, text in texts.items() if not _RETIRED.fullmatch(name)}
    for name, text in texts.items():
        if name not in language.texts:
            raise failure("stimuli.no_text", nearest(name, language.texts), name=name)
        rest, original = text, language.texts[name]
        for field in re.findall(r"{(\w+)", original):
            is_count = re.search(rf"{{{field}:[^{{}}]*\|", original)
            forms = r"(:[^{}]*\|[^{}]*)?" if is_count else ""
            rest = re.sub(f"{{{field}{forms}}}", "", rest)
        if "{" in rest or "}" in rest:
            raise failure("stimuli.other_placeholders", name=name, original=Quoted(original, 80))
    own = {
        f"words.{colour}": word.replace("{", "{{").replace("}", "}}")
        for colour, word in words.items()
    }
    return Language(language.code, {**language.texts, **texts, **own})


def overlaid(language: Language, prefix: str) -> Language:
    """The language with each table whose name has this prefix laid over the table without it."""
    texts = language.texts
    own = {name.removeprefix(prefix): texts[name] for name in texts if name.startswith(prefix)}
    return Language(language.code, {**texts, **own})

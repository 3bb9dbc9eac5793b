"""The options that say how to read a file, and the TOML file in which they can be saved."""

import codecs
import json
import re
import tomllib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Any

from strooplab.data.readers.core.labels import CONDITIONS
from strooplab.errors import StrooplabError, cause_of, failure, nearest
from strooplab.store.row import factor_name
from strooplab.text.decoding import decode
from strooplab.text.messages import Option, about

FORMAT = 1
ROLES = (
    *("participant", "session", "variant", "phase", "block", "trial"),
    *("condition", "word", "colour", "correct", "error", "response", "expected", "rt"),
)
INKS = ("red", "green", "blue", "yellow", "orange", "purple", "pink", "brown", "black", "white")
LEVELS = (*CONDITIONS, "correct", "error", "practice", *INKS)
UNITS = {"ms": 1.0, "s": 1000.0, "us": 0.001}
SEPARATORS = {"comma": ",", "semicolon": ";", "tab": "\t", "pipe": "|", "space": " "}

Choices = Mapping[str, Sequence[str]]
_TABLES = ("columns", "levels", "keep", "drop")
_KINDS = {"header": list, "factors": list, "strict": bool}
_SPELLINGS = {"rt_ms": "rt", "color": "colour"}


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    """How to read an unusual file. docs/reading-files.md describes each keyword.

    In values, `*` stands for any text.
    """

    columns: Choices = field(default_factory=dict)  # role -> its columns; empty if it has none
    levels: Choices = field(default_factory=dict)  # level -> the values that stand for it
    keep: Choices = field(default_factory=dict)  # column -> values
    drop: Choices = field(default_factory=dict)
    header: Sequence[str] = ()
    factors: Sequence[str] = ()  # columns of another tool's files to keep as they are
    unit: str | None = None
    name_pattern: str | None = None
    separator: str | None = None
    decimal: str | None = None
    encoding: str | None = None
    sheet: str | None = None
    variant: str | None = None
    strict: bool = False
    study: str | None = None  # the only one whose sessions are read

    def __post_init__(self) -> None:
        for name in _TABLES:
            table = {word: _texts(values) for word, values in getattr(self, name).items()}
            object.__setattr__(self, name, table)
        columns = {
            _SPELLINGS.get(role, role): tuple(filter(None, names))
            for role, names in self.columns.items()
        }
        object.__setattr__(self, "columns", columns)
        object.__setattr__(self, "header", _texts(self.header))
        factors = dict.fromkeys(filter(None, map(factor_name, _texts(self.factors))))
        object.__setattr__(self, "factors", tuple(factors))
        for role, names in columns.items():
            _check("role", role, ROLES)
            if len(names) > 1 and role not in ("rt", "correct", "condition"):
                raise failure("reading.options.one_column", role=role)
        for level in self.levels:
            _check("level", level, LEVELS)
        _check("unit", self.unit, UNITS)
        _check("separator", self.separator, [*SEPARATORS, *SEPARATORS.values()])
        _check("decimal_mark", self.decimal, (".", ","))
        if self.name_pattern is not None:
            name_regex(self.name_pattern)
        try:
            codecs.lookup(self.encoding or "utf-8")
            b"\0\0\0\0".decode(self.encoding or "utf-8", "ignore")
        except LookupError:
            raise failure("reading.options.unknown_encoding", encoding=self.encoding) from None

    def over(self, base: "ReadOptions") -> "ReadOptions":
        """The base options, overridden by those that are set here."""
        changes: dict[str, Any] = {name: value for name, value in vars(self).items() if value}
        for name in _TABLES:
            changes[name] = {**getattr(base, name), **getattr(self, name)}
        return replace(base, **changes)


def _texts(values: object) -> tuple[str, ...]:
    several = values if isinstance(values, list | tuple) else [values]
    return tuple(str(value).strip() for value in several)


def _check(kind: str, value: str | None, valid: Sequence[str] | Mapping[str, object]) -> None:
    if value is not None and value not in valid:
        raise failure(f"reading.options.no_{kind}", nearest(value, valid), value=value)


def matcher(patterns: Sequence[str]) -> Callable[[str], bool]:
    """A test for any of these values, in any case. `*` alone asks for a cell that is not empty."""
    spelt = (
        ".+" if pattern == "*" else ".*".join(map(re.escape, re.split(r"\*+", pattern)))
        for pattern in patterns
    )
    regex = re.compile("|".join(spelt) if patterns else "(?!)", re.I | re.S)
    # A spreadsheet or pandas may have saved the code 1 as 1.0.
    return lambda text: bool(regex.fullmatch(text) or regex.fullmatch(re.sub(r"\.0+$", "", text)))


def name_regex(pattern: str) -> re.Pattern[str]:
    """Compile a pattern such as `P{participant}_day{session}`. It matches the end of a path."""
    parts = re.split(r"(\{[^{}]*\}|\*+)", pattern)
    slots = [part[1:-1] for part in parts[1::2] if part.startswith("{")]
    for slot in slots:
        _check("part_of_a_name", slot, ("participant", "session", "variant", "condition"))
    if not slots or len(set(slots)) < len(slots):
        raise failure("reading.options.pattern", pattern=pattern)
    parts[::2] = map(re.escape, parts[::2])
    parts[1::2] = (
        f"(?P<{part[1:-1]}>[^/]+?)" if part.startswith("{") else "[^/]*" for part in parts[1::2]
    )
    return re.compile(f"(?:^|/){''.join(parts)}$", re.I)


def load_options(path: Path) -> ReadOptions:
    try:
        settings = tomllib.loads(decode(path.read_bytes()).text)
        if settings.pop("format", FORMAT) != FORMAT:
            raise failure("reading.options.newer", format=FORMAT)
        for name, value in settings.items():
            _check("reading_option", name, [known.name for known in fields(ReadOptions)])
            kind = dict if name in _TABLES else _KINDS.get(name, str)
            if not isinstance(value, kind):
                raise failure(f"reading.options.needs_{kind.__name__}", name=name)
            if isinstance(value, dict) and any(isinstance(item, dict) for item in value.values()):
                raise failure("reading.options.dotted", name=name)
        return ReadOptions(**settings)
    except (tomllib.TOMLDecodeError, StrooplabError) as error:
        raise StrooplabError(about(path, cause_of(error))) from None


def save_options(options: ReadOptions, path: Path) -> None:
    def spell(value: object) -> str:
        return json.dumps(value, ensure_ascii=False)  # JSON's strings and lists are TOML's too

    chosen = {name: value for name, value in vars(options).items() if value}
    lines = ["# How strooplab reads these files. Use with --options.", f"format = {FORMAT}"]
    lines += [f"{name} = {spell(value)}" for name, value in chosen.items() if name not in _TABLES]
    for name in filter(chosen.__contains__, _TABLES):
        lines += ["", f"[{name}]"]
        lines += [f"{spell(word)} = {spell(values)}" for word, values in chosen[name].items()]
    text = "\n".join(lines) + "\n"
    if path.exists() and path.read_bytes() != text.encode():
        raise failure("reading.options.exists", path=path, option=Option("save_options"))
    path.write_bytes(text.encode())

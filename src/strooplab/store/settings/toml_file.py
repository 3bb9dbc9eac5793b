"""Read a TOML file as people save it, and say plainly what is wrong with its contents."""

import dataclasses
import re
import tomllib
from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path, PurePath
from typing import Any, TypeVar, get_args, get_type_hints

from pydantic import BaseModel, ConfigDict, Field, ValidationError, create_model
from pydantic_core import ErrorDetails

from strooplab.errors import StrooplabError, failure, nearest
from strooplab.rules import GAMES
from strooplab.text.catalogue import text_of
from strooplab.text.decoding import decode
from strooplab.text.messages import Message, Option, Quoted, Text, joined, listed, message

MAX_BYTES = 1_000_000
_SAME_PROBLEM = {
    **dict.fromkeys(("int_parsing", "int_from_float"), "int_type"),
    "float_parsing": "float_type",
    "bool_parsing": "bool_type",
    "model_type": "dict_type",
}
M = TypeVar("M", bound=BaseModel)


class TomlTable(BaseModel):
    """A TOML table. An unknown key is an error, never ignored."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, defer_build=True)


def unless_it_is(default: object) -> Any:
    """Marks a key that is stored only when it is used.

    A study that was released without it then stays the same study, for its class and its page.
    """
    return Field(exclude_if=lambda value: value == default)


class InvalidValue(ValueError):
    """Raised by a validator. Its message is a clause about the value: "it should be a number"."""

    def __init__(self, problem: Message) -> None:
        super().__init__(problem)
        self.problem = problem


def read_toml(path: Path) -> dict[str, Any]:
    if not path.is_file():
        raise failure("protocol.no_file", path=path)
    if path.stat().st_size > MAX_BYTES:
        raise failure("protocol.too_large", path=path, most=MAX_BYTES)
    text = decode(path.read_bytes()).text
    try:
        return tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        fault = message("protocol.no_toml", path=path, cause=str(error))
        raise StrooplabError(joined([fault, *_hints(text, str(error))], "\n")) from None


def _hints(text: str, cause: str) -> Iterator[Text]:
    """The line at fault, and what may have happened to it."""
    number = cause.rpartition("line ")[2].partition(",")[0]
    if not number.isdigit():
        return
    line = text.split("\n")[int(number) - 1]
    yield f"  {line.strip()[:120]}"
    if any(quote in line for quote in "“”„‘’«»"):
        yield message("protocol.curly_quotes")
    elif line.startswith("```"):
        yield message("protocol.code_fence")
    elif "\u00a0" in line:
        yield message("protocol.no_break_space")
    elif "\\" in line:
        yield message("protocol.backslash")


def checked(model: type[M], table: Mapping[str, Any], where: Text | PurePath | Option) -> M:
    """The table as a model, or an error that names each wrong key."""
    try:
        return model.model_validate(table)
    except ValidationError as error:
        # A list whose only item is wrong also counts as too short, which need not be reported.
        details = [d for d in error.errors() if d["type"] != "too_short"] or error.errors()
        faults: dict[str, Message] = {}
        # A key with several forms fails once for each. The form that was meant says the most.
        for detail in sorted(details, key=lambda each: each["type"].endswith("_type")):
            name = _written_name(table, detail)
            if not any(other.startswith((f"{name}.", f"{name}[")) for other in faults):
                faults.setdefault(name, _fault(model, name, detail))
        lines = joined(list(faults.values())[:8], "\n  ")
        raise failure("protocol.faults", where=where, faults=lines) from None


def from_settings(kind: Any, values: Mapping[str, Any], where: Text) -> Any:
    """A dataclass of settings from a TOML table, with every key and value checked."""
    return kind(**dict(checked(_settings_model(kind), values, where)))


@cache
def _settings_model(kind: Any) -> type[TomlTable]:
    hints = get_type_hints(kind)
    fields: dict[str, Any] = {f.name: (hints[f.name], f.default) for f in dataclasses.fields(kind)}
    return create_model(kind.__name__, __base__=TomlTable, **fields)


def _written_name(value: Any, detail: ErrorDetails) -> str:
    """The key as the file has it. Pydantic's path also names the forms that it tried."""
    name = ""
    for step in detail["loc"]:
        if isinstance(value, Mapping) and step in value:
            name, value = f"{name}.{step}", value[step]
        elif isinstance(value, list | tuple) and isinstance(step, int):
            name, value = f"{name}[{step + 1}]", value[step]
    return (f"{name}.{detail['loc'][-1]}" if detail["type"] == "missing" else name)[1:]


def _fault(model: type[BaseModel], name: str, detail: ErrorDetails) -> Message:
    path = detail["loc"]
    if detail["type"] == "extra_forbidden":
        return message("protocol.unknown_key", _nearest_key(model, path), name=name)
    if detail["type"] == "missing":
        return message("protocol.missing_key", name=name)
    if path[-1:] == ("[key]",):
        return message("protocol.bad_name", name=name, problem=problem_of(detail))
    return bad_value(name, detail)


def bad_value(name: str, detail: ErrorDetails) -> Message:
    value = Quoted(str(detail["input"]), 60)
    return message("protocol.bad_value", name=name, value=value, problem=problem_of(detail))


def problem_of(detail: ErrorDetails) -> Message:
    """What pydantic found, in our own words where the catalogue has some for its kind of error."""
    context = detail.get("ctx", {})
    if isinstance(error := context.get("error"), InvalidValue):
        return error.problem
    values: dict[str, Any] = {name: str(value) for name, value in context.items()}
    if "expected" in values:
        values["expected"] = listed(re.split(", | or ", values["expected"]), 50, "or")
    key = f"protocol.pydantic.{_SAME_PROBLEM.get(detail['type'], detail['type'])}"
    if text_of("en", key) is None:
        return message("protocol.other_problem", cause=detail["msg"])
    return Message(key, values)


def _nearest_key(model: type[BaseModel], path: tuple[int | str, ...]) -> Message:
    inner = model
    for step in path[:-1]:
        if isinstance(step, str):
            inner = model_in(inner.model_fields[step].annotation) or inner
    key = str(path[-1])
    if "settings" in inner.model_fields and any(key in vars(game()) for game in GAMES.values()):
        return message("protocol.is_game_setting", name=key)
    if inner is not model and key in model.model_fields:
        return message("protocol.belongs_at_top")
    return nearest(key, inner.model_fields)


def model_in(annotation: Any) -> type[BaseModel] | None:
    """The table that a key of this type holds, if it holds any."""
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        return annotation
    return next(filter(None, map(model_in, get_args(annotation))), None)

"""Read a TOML file as people save it, and say plainly what is wrong with its contents."""

import codecs
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypeVar, get_args

from pydantic import BaseModel, ConfigDict, ValidationError
from pydantic_core import ErrorDetails

from strooplab.errors import StrooplabError, nearest
from strooplab.rules import GAMES

MAX_BYTES = 1_000_000
M = TypeVar("M", bound=BaseModel)


class TomlTable(BaseModel):
    """A TOML table. An unknown key is an error, never ignored."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, defer_build=True)


def read_toml(path: Path) -> dict[str, Any]:
    if not path.is_file():
        raise StrooplabError(f"there is no file {path}")
    if path.stat().st_size > MAX_BYTES:
        raise StrooplabError(f"{path} is larger than the limit of {MAX_BYTES:,} bytes")
    text = _decoded(path.read_bytes()).replace("\r\n", "\n").replace("\r", "\n").rstrip("\x1a")
    try:
        return tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise StrooplabError(
            f"{path} is not valid TOML: {error}{_hint(text, str(error))}"
        ) from None


def _decoded(raw: bytes) -> str:
    if raw.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return raw.decode("utf-16", errors="replace")
    try:
        return raw.decode("utf-8-sig")
    except UnicodeDecodeError:
        return raw.decode("cp1252", errors="replace")  # Notepad's "ANSI"


def _hint(text: str, message: str) -> str:
    number = message.rpartition("line ")[2].partition(",")[0]
    if not number.isdigit():
        return ""
    line = text.split("\n")[int(number) - 1]
    advice = ""
    if any(quote in line for quote in "“”„‘’«»"):
        advice = "\nUse straight quotes (\"), not a word processor's curly ones."
    elif line.startswith("```"):
        advice = "\nRemove the lines of ``` that came along from a web page."
    elif "\u00a0" in line:
        advice = "\nThe line has a no-break space. Retype its spaces."
    elif "\\" in line:
        advice = "\nPut a path with backslashes in 'single quotes'."
    return f"\n  {line.strip()[:120]}{advice}"


def checked(model: type[M], table: Mapping[str, Any], where: str) -> M:
    """The table as a model, or an error that names each wrong key."""
    try:
        return model.model_validate(table)
    except ValidationError as error:
        # A list whose only item is wrong also counts as too short, which need not be reported.
        details = [d for d in error.errors() if d["type"] != "too_short"] or error.errors()
        faults = dict.fromkeys(_fault(model, detail) for detail in details)
        raise StrooplabError(f"{where}: " + "\n  ".join(list(faults)[:8])) from None


def _fault(model: type[BaseModel], detail: ErrorDetails) -> str:
    path = detail["loc"]
    name = "".join(f"[{step + 1}]" if isinstance(step, int) else f".{step}" for step in path)[1:]
    if detail["type"] == "extra_forbidden":
        return f"unknown key '{name}'. {_nearest_key(model, path)}"
    if detail["type"] == "missing":
        return f"the key '{name}' is missing."
    if not name:
        return f"{problem_of(detail)}."
    if name.endswith(".[key]"):
        return f"the name '{name.removesuffix('.[key]')}' {problem_of(detail)}."
    return f"'{name}' is {str(detail['input'])[:60]!r}: it {problem_of(detail)}."


def problem_of(detail: ErrorDetails) -> str:
    """What is wrong with a value, in words that can follow "it"."""
    problem = detail["msg"].removeprefix("Value error, ").replace("Input should", "should")
    problem = problem.replace("a valid tuple", "a list").replace("Tuple should", "should")
    problem = problem.replace("a valid integer", "a whole number").partition(", unable to")[0]
    return problem[0].lower() + problem[1:]


def _nearest_key(model: type[BaseModel], path: tuple[int | str, ...]) -> str:
    inner = model
    for step in path[:-1]:
        if isinstance(step, str):
            inner = _model_in(inner.model_fields[step].annotation) or inner
    key = str(path[-1])
    if "settings" in inner.model_fields and any(key in vars(game()) for game in GAMES.values()):
        return f"It is a game setting, so write: settings = {{ {key} = ... }}"
    if inner is not model and key in model.model_fields:
        return "It belongs at the top of the file, above the first [table]."
    return nearest(key, inner.model_fields)


def _model_in(annotation: Any) -> type[BaseModel] | None:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        return annotation
    return next(filter(None, map(_model_in, get_args(annotation))), None)

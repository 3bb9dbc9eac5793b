"""A short digest of all that a study runs and plans, which changes if any of that does."""

import hashlib
import json
import re
from collections.abc import Iterator
from pathlib import Path, PureWindowsPath
from typing import Any

from strooplab.errors import failure
from strooplab.store.record import JsonTable
from strooplab.store.settings.toml_file import MAX_BYTES
from strooplab.text.decoding import decode

DIGITS = 16
_LABEL = "strooplab-sha256:"
_PATHS = ("font", "picture")  # a picture has a digest of its own beside its name
_PORTS = ("serial", "microphone")  # what one computer calls its devices


def fingerprint(design: JsonTable) -> str:
    """Of a study as sessions store it, with its tables. Its name and its folder do not count."""
    text = json.dumps([_portable(design[key]) for key in ("protocol", "variants")], sort_keys=True)
    return hashlib.sha256(text.encode()).hexdigest()[:DIGITS]


def labelled(mark: str) -> str:
    """As a preregistration has it, in any language."""
    return f"{_LABEL}{mark}"


def fingerprint_in(preregistration: Path) -> str:
    with preregistration.open("rb") as file:
        text = decode(file.read(MAX_BYTES)).text
    if not (found := re.findall(f"{_LABEL}([0-9a-f]{{{DIGITS}}})", text)):
        raise failure("plan.no_fingerprint", path=preregistration)
    return str(found[-1])  # the researcher's own text comes before it


def changed_keys(first: JsonTable, second: JsonTable) -> list[str]:
    """The protocol's keys in which two stored studies differ, such as "part.trials"."""
    found = _differences(_portable(first["protocol"]), _portable(second["protocol"]), ())
    return list(dict.fromkeys(found)) or ["part.variant"]


def _differences(one: Any, other: Any, path: tuple[str, ...]) -> Iterator[str]:
    if one == other:
        return
    if isinstance(one, dict) and isinstance(other, dict) and len(path) < 2:
        for key in {**one, **other}:
            yield from _differences(one.get(key), other.get(key), (*path, key))
    elif isinstance(one, list) and isinstance(other, list) and len(one) == len(other):
        for mine, theirs in zip(one, other, strict=True):
            yield from _differences(mine, theirs, path)
    else:
        yield ".".join(path)


def _portable(value: Any, key: str = "") -> Any:
    if isinstance(value, dict):
        return {name: _portable(own, name) for name, own in value.items() if name not in _PORTS}
    if isinstance(value, list):
        return [_portable(each) for each in value]
    if isinstance(value, float) and value.is_integer():
        return int(value)  # as a browser writes it
    return PureWindowsPath(value).name if key in _PATHS and isinstance(value, str) else value

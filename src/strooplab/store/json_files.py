"""Reads and writes strooplab's own JSON files."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from strooplab.store.disk import patiently
from strooplab.store.drafts import replace_file

# Ours are under 10 levels deep. Near 1,000, Python can no longer read, compare or write one.
_MOST_LEVELS = 100


def json_bytes(content: Mapping[str, Any]) -> bytes:
    # JSON can spell half of a character, which UTF-8 cannot hold, so that stays an escape.
    text = json.dumps(content, indent=1, ensure_ascii=False) + "\n"
    return text.encode(errors="backslashreplace")


def write_json(path: Path, content: Mapping[str, Any], *, durable: bool = True) -> None:
    replace_file(path, json_bytes(content), durable=durable)


def read_json(path: Path) -> Any:
    """The content of one of our JSON files. Raises ValueError if it is damaged in any way."""
    too_deep = ValueError(f"it is nested more than {_MOST_LEVELS} levels deep")
    try:
        content = json.loads(patiently(path.read_bytes))
    except RecursionError:
        raise too_deep from None
    level = [content]
    for _ in range(_MOST_LEVELS + 1):
        nested = [each for each in level if isinstance(each, dict | list)]
        if not nested:
            return content
        level = [x for each in nested for x in (each.values() if isinstance(each, dict) else each)]
    raise too_deep

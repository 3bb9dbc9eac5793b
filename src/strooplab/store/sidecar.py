"""The JSON file beside a session's CSV: its protocol, seed, versions and display."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from strooplab.errors import StrooplabError
from strooplab.store.disk import patiently, replace_file
from strooplab.store.row import FORMAT

# The keys of a protocol's part that change the size of its effects. Trials that differ in one of
# them should not be pooled.
TELLING_KEYS = ("settings", "shares", "legend", "neutral", "deadline_ms")
# By variant, the fewest test trials with which the session counts. Most sessions set none.
MINIMUM_TRIALS = "minimum_trials"
HANDED_IN = "handed_in"  # the key of a session that was collected from a published page
# A greater `jitter_ms` between two flips is over 1 ms in each time stamp, and so in each RT.
MOST_JITTER_MS = 1.4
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


def read_sidecar(session_file: Path) -> dict[str, Any]:
    path = session_file.with_suffix(".json")
    try:
        facts = read_json(path)
    except FileNotFoundError:
        raise StrooplabError(f"{path.name} is missing beside {session_file}") from None
    except ValueError as error:
        raise StrooplabError(f"{path} is not valid JSON: {error}") from None
    if not isinstance(facts, dict) or facts.get("format") != FORMAT:
        raise StrooplabError(f"{path} is not a session's JSON file of format {FORMAT}")
    return facts

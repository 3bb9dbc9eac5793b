"""The texts of messages, by language. A text that a language lacks is taken from English."""

import tomllib
from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any

from strooplab.shipped_files import shipped


@cache
def texts_of(code: str, topic: str) -> dict[str, str]:
    """The texts in one file, by their whole keys."""
    path = shipped("stimuli") / "languages" / code / "messages" / f"{topic}.toml"
    return dict(_flat(topic, tomllib.loads(path.read_text("utf-8")))) if path.exists() else {}


def _flat(prefix: str, table: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    for name, value in table.items():
        if isinstance(value, dict):
            yield from _flat(f"{prefix}.{name}", value)
        else:
            yield f"{prefix}.{name}", value


def text_of(code: str, key: str) -> str | None:
    topic = key.partition(".")[0]
    return texts_of(code, topic).get(key, texts_of("en", topic).get(key))

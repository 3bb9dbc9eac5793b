"""Sentences on apparatus and procedure, from the JSON files saved beside the sessions."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any


def procedure(sidecars: Iterable[Mapping[str, Any]]) -> Iterator[str]:
    yield from ()

"""Counts and lists as they are written in an English sentence."""

from collections.abc import Iterable


def counted(number: int, thing: str) -> str:
    """A count with its noun: "1 file", or "1,200 files"."""
    return f"{number:,} {thing}{'' if number == 1 else 's'}"


def listed(names: Iterable[object], most: int = 6) -> str:
    """Names for a sentence: "a, b and c", or the first few and how many more."""
    words = [str(name) for name in names]
    if len(words) > most:
        words = [*words[: most - 1], f"{len(words) - most + 1:,} more"]
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))

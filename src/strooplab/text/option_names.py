"""Messages name an option as their reader would write it: as a Python keyword, or as a flag."""

import os
import shlex
import sys
from collections.abc import Mapping, Sequence

from strooplab.text.messages import OptionValue

# Every other flag is its keyword with hyphens.
_FLAGS = {
    "columns": "column",
    "levels": "level",
    "factors": "factor",
    "effect_ms": "effect",
    "sd_ms": "sd",
    "true_sd_ms": "true-sd",
    "trial_sd_ms": "trial-sd",
}


def as_keyword(name: str, value: OptionValue) -> str:
    return f"'{name}'" if value is None else f"{name}={value!r}"


def as_flag(name: str, value: OptionValue) -> str:
    flag = f"--{_FLAGS.get(name, name.replace('_', '-'))}"
    if value is None or value is True:
        return flag
    if isinstance(value, Mapping):
        pairs = (f"{key}={_joined(item)}" for key, item in value.items())
        return " ".join(f"{flag} {quoted(pair)}" for pair in pairs)
    return f"{flag} {quoted(_joined(value))}"


def _joined(value: str | float | Sequence[str]) -> str:
    return str(value) if isinstance(value, str | float | int) else ",".join(value)


def quoted(word: object) -> str:
    """The text as one word of a command line, in this system's shells."""
    text, windows = str(word), sys.platform == "win32"
    plain = "=,._-/:\\" if windows else "=,._-/:"
    if text and all(letter.isalnum() or letter in plain for letter in text):
        return text
    if not windows:
        return shlex.quote(text)
    # cmd.exe knows only double quotes, within which PowerShell would expand these two signs.
    if {"$", "`"} & set(text) and "PROMPT" not in os.environ:  # only cmd.exe sets PROMPT
        return "'" + text.replace("'", "''") + "'"
    # A last backslash would escape the quote, so it is doubled.
    return f'"{text}\\"' if text.endswith("\\") else f'"{text}"'


def command_line(*words: object) -> str:
    """A command that the user can paste. start.py says how it was called, as nothing is on PATH."""
    return " ".join([os.environ.get("STROOPLAB_COMMAND") or "strooplab", *map(quoted, words)])

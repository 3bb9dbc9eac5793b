"""E-Prime's text log: a frame of `Name: value` lines for each run of a procedure."""

import re

from strooplab.data.readers.core.cells import CellTable
from strooplab.text.messages import message

# What a block's own screens recorded is no property of the trials inside it.
_RESPONSE = re.compile(r"\.(RT|ACC|RESP|CRESP)$")


def is_log(text: str) -> bool:
    return text.lstrip().startswith("*** Header Start ***")


def read_log(text: str) -> CellTable:
    """A row per frame. A frame comes after those nested in it, which inherit its attributes."""
    header: dict[str, str] = {}
    level_names: list[str] = []
    frames: list[tuple[int, int, dict[str, str]]] = []
    current, level, start = None, 1, 0
    for number, line in enumerate(map(str.strip, text.split("\n")), 1):
        name, colon, value = (part.strip() for part in line.partition(":"))
        if line == "*** Header Start ***":
            current = header = {}
        elif line == "*** LogFrame Start ***":
            current, start = {}, number
        elif line == "*** LogFrame End ***" and current is not None:
            _hand_down(current, level, level_names, frames)
            frames.append((level, start, _identity(header) | current))
            current = None
        elif line == "*** Header End ***":
            current = None
        elif name == "LevelName":
            level_names.append(value)
        elif current is not None and colon:
            current[name] = value
        elif name == "Level" and value.isdecimal():
            level = int(value)
    records = [frame for _, _, frame in frames]
    lines = (line for _, line, _ in frames)
    table = CellTable.of_records(records, lines, message("reading.layout.frames"), "frame")
    table.tool = "E-Prime"
    if current is not None and start:
        table.warnings.append(message("reading.table.torn_frame", line=str(start)))
    return table


def _identity(header: dict[str, str]) -> dict[str, str]:
    """Subject and session from the header, since an aborted log lacks the frame that has them."""
    return {name: header[name] for name in ("Subject", "Session") if name in header}


def _hand_down(
    parent: dict[str, str],
    level: int,
    level_names: list[str],
    frames: list[tuple[int, int, dict[str, str]]],
) -> None:
    """Copy a frame's attributes to the frames nested in it. A clashing name gets its level."""
    label = level_names[level - 1] if 0 < level <= len(level_names) else f"LogLevel{level}"
    attributes = [(name, value) for name, value in parent.items() if not _RESPONSE.search(name)]
    for depth, _, child in reversed(frames):
        if depth <= level:
            break
        for name, value in attributes:
            if child.setdefault(name, value) != value:
                child[f"{name}[{label}]"] = value

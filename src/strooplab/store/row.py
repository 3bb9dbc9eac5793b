"""One row of the trial file, format 1. messages/columns.toml describes each column."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, fields

from strooplab.text.messages import Message, message

FORMAT = 1
WINDOW, BROWSER = "window", "browser"  # the `source` of a row that a person answered
SIMULATED = "simulated"  # the `source` of a row that no real person answered
BODY = "body"  # the `input` of an answer at a real table, which the players judged themselves
FAULTS = ("phone-lost", "clock-step", "focus-lost", "suspended")  # flags that spoil a trial


@dataclass(frozen=True, slots=True, kw_only=True)
class Row:
    """The fields are the file's columns, in order. Empty text and None are empty cells."""

    participant: str
    session: str
    variant: str
    phase: str
    block: int
    trial: int
    word: str = ""
    colour: str = ""
    rule: str = ""
    die_colour: str = ""
    circle: bool | None = None
    action: str = ""
    action_colour: str = ""
    hand: str = ""
    condition: str
    expected: str = ""
    response: str = ""
    called: bool = False
    correct: bool | None
    rt_ms: float | None
    starter: str = ""
    points: int | None = None
    game: str
    kind: str = ""
    error: str = ""
    shown: str = ""
    call_ms: float | None = None
    bot: str = ""
    source: str
    input: str = ""
    timestamp: str = ""
    planned_onset_ms: float | None = None
    onset_ms: float | None = None
    duration_ms: float | None = None
    dropped_frames: int | None = None
    flags: str = ""
    heard: str = ""
    confidence: float | None = None
    audio: str = ""
    extra: tuple[tuple[str, str], ...] = ()  # the study's own columns, each with its cell
    # Last, and never empty: a line without it was cut short.
    format: int = FORMAT


COLUMNS = tuple(field.name for field in fields(Row) if field.name != "extra")
GROUP, ORDER, SOA, REAL_SOA, EXPOSURE = "group", "order", "soa_ms", "real_soa_ms", "exposure_ms"
OWN_TIMES = (SOA, REAL_SOA, EXPOSURE)  # of a study's own columns, only these hold numbers
OWN_COLUMNS = (GROUP, ORDER, *OWN_TIMES)  # besides its factors
_ADDED = ("file", "status", "doubt", "kept_ms")  # by the readers and the analysis
# Besides COLUMNS, a factor cannot have these names, which the session or the analysis fills in.
RESERVED_NAMES = (ORDER, *OWN_TIMES, *_ADDED)


def column_help(name: str) -> Message:
    is_known = name in (*COLUMNS, *OWN_COLUMNS)
    return message(f"columns.{name}") if is_known else message("columns.own_factor", name=name)


def is_own_column(name: str) -> bool:
    """Whether a column of a table of trials is a study's own, and not one that any may have."""
    return name not in COLUMNS and name not in _ADDED


def spare_name(name: str) -> str:
    """What a factor is called where its own name is taken by a column that means something else."""
    return f"{name}_factor"


def header(extra: Sequence[str] = ()) -> tuple[str, ...]:
    """The file's columns, with a study's own before the last."""
    return (*COLUMNS[:-1], *extra, COLUMNS[-1])


def factor_name(written: str) -> str:
    """One name for a column, however a spreadsheet or a protocol spells it."""
    return re.sub(r"[\s.-]+", "_", re.sub(r"[()\[\]]", " ", written).strip().lower())


def cells(row: Row) -> list[str]:
    """The row as the file spells it."""
    *usual, last = (_cell(getattr(row, name)) for name in COLUMNS)
    return [*usual, *(cell for _, cell in row.extra), last]


def named_cells(row: Row) -> dict[str, str]:
    return dict(zip(header([name for name, _ in row.extra]), cells(row), strict=True))


def _cell(value: object) -> str:
    if value is None:
        return ""
    if isinstance(value, bool):
        return str(int(value))
    if isinstance(value, float):
        return f"{value:.3f}"
    return str(value)

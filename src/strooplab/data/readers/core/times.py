"""Converts response times to milliseconds, however people and spreadsheets have spelt them."""

import math
import re
import unicodedata
from collections.abc import Collection, Iterable, Sequence
from functools import lru_cache

import numpy as np

from strooplab.data.readers.core.cells import Column, Mask, Numbers
from strooplab.data.readers.core.file_state import FileState
from strooplab.data.readers.core.labels import says_no_answer
from strooplab.data.readers.core.options import UNITS
from strooplab.data.readers.core.problems import Remedy, doubt
from strooplab.errors import failure
from strooplab.text.messages import Message, Option, message

# When a spreadsheet drops the decimal point of 100.000 ms or more, the result is at least this.
LONGEST_MS = 100_000
# No person's typical time is below this many milliseconds, or above this many seconds.
SHORTEST_MS = 10

_DIGITS = re.compile(r"[0-9]{1,20}(\.[0-9]+)?")
_GROUPED = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")  # in 1.234, the mark may be decimal or thousands
_BOTH_MARKS = re.compile(r"[1-9]\d{0,2}([.,])\d{3}(?!\1)[.,]\d+")
_SPACED = re.compile(r"(?<=\d)[ '’](?=\d{3}\b)")  # as in 1 234
_PLAIN = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?", re.I)
_UNIT = re.compile(r"(?<=\d)\s*(ms|msec|s|sec)\.?$", re.I)


def read_times(
    state: FileState,
    cells: Column,
    name: str,
    *,
    certain: str | None = None,
    stated: str | None = None,
    usual: str | None = None,
) -> tuple[Numbers, str]:
    """The times in ms, NaN for none, and the unit that they were in.

    Three hints give the unit: `certain` is that of our own format, which no option overrides;
    `stated` is the one in the column's name; `usual` is the one that the file's tool writes.
    """
    present = [t for t in cells.counts(state.rows) if t[0].isdigit() or not says_no_answer(t)]
    values = read_numbers(present, state.options.decimal)
    raw = cells.numbers(lambda text: values.get(text, math.nan))
    mangled = state.rows & np.isnan(raw) & cells.where(values.__contains__)
    raw[~state.rows | (raw <= 0)] = np.nan  # 0 and -1 are how tools write a miss
    if typed := {found[1][0].lower() for text in present if (found := _unit_in(text))}:
        if len(typed) > 1:
            raise failure("reading.times.two_units", name=name)
        stated = "ms" if typed == {"m"} else "s"
    unit = certain or state.options.unit or _unit(state, raw, name, stated, usual)
    times = raw * UNITS[unit] if unit == "ms" else np.round(raw * UNITS[unit], 9)
    mangled |= (times >= LONGEST_MS) & (raw % 1 == 0)
    if unit == "ms" and not certain:
        mangled |= _seconds_among_ms(times)
    if count := int(mangled.sum()):
        cited, total = state.table.cite(cells, mangled), (mangled | (times > 0)).sum()
        fault = message("reading.times.mangled", name=name, count=count, cells=cited)
        # Spreadsheets mangle the long times and spare the short, so what is left would be biased.
        if count > max(2, total / 20) or count == total:
            raise failure("reading.times.use_original", fault=fault)
        state.warn("reading.times.accuracy_only", fault=fault)
        times[mangled] = np.nan
    return times, unit


def unit_name(unit: str) -> Message:
    return message(f"reading.unit.{unit}")


def time_cells(state: FileState, name: str) -> Column:
    """A column of times, as an outline unless the user says that a point is no decimal mark."""
    return state.table[name] if state.options.decimal == "," else state.table[name].outline


def _unit_in(text: str) -> re.Match[str] | None:
    return None if text[-1].isdigit() else _UNIT.search(text)


def read_numbers(texts: Iterable[str], decimal: str | None = None) -> dict[str, float]:
    """The value of each text in one column, or NaN. The column's decimal mark settles 1.234."""
    bare = {text: text if _DIGITS.fullmatch(text) else _bare(text) for text in texts}
    doubtful = {text for text in bare.values() if len(text) < 8 and _GROUPED.fullmatch(text)}
    decimal = (decimal or decimal_mark(bare.values())) if doubtful else None
    thousands = {".": ",", ",": "."}.get(decimal or "", "")
    return {
        text: _number(spelt.replace(thousands, "") if spelt in doubtful else spelt)
        for text, spelt in bare.items()
    }


def _bare(text: str) -> str:
    text = unicodedata.normalize("NFKC", text).replace("−", "-").lstrip("'")
    if text.startswith("["):  # PsychoPy's list of presses, of which the first is the answer
        text = text.strip("[]").split(",")[0].strip()
    return _SPACED.sub("", _UNIT.sub("", text))


def decimal_mark(column: Collection[str]) -> str:
    """The decimal mark of a column of numbers; empty if its cells do not show one."""
    doubtful = {text for text in column if _GROUPED.fullmatch(text)}
    sure = [text for text in column if text not in doubtful]
    marks = {
        max(".,", key=text.rfind)
        for text in sure
        if ("." in text or "," in text) and (_PLAIN.fullmatch(text) or _BOTH_MARKS.fullmatch(text))
    }
    # In 512.250 the mark must be a decimal one, since no answer takes 512 seconds.
    marks |= {text[3] for text in doubtful if len(text) == 7}
    # Beside 734, the time 1.234 can only be 1234.
    if not marks and any(text.isdigit() and len(text) == 3 for text in sure):
        marks = {"," if "." in text else "." for text in doubtful}
    return marks.pop() if len(marks) == 1 else ""


def with_points(column: Sequence[str]) -> list[str]:
    """A typed column with plain numbers. Words stay as they are, and so does a 1,234 in doubt."""
    bare = [_SPACED.sub("", unicodedata.normalize("NFKC", text)) for text in column]
    mark = decimal_mark(
        [text for text in bare if not text.isdigit() and not _GROUPED.fullmatch(text)]
    )

    def plain(text: str, own: str) -> str:
        if (doubtful := _GROUPED.fullmatch(own)) and not mark:
            return text
        if _BOTH_MARKS.fullmatch(own) or (doubtful and mark not in own):
            own = re.sub("[.,]", "", own, count=1)
        return own.replace(",", ".") if _PLAIN.fullmatch(own) else text

    return list(map(plain, column, bare))


@lru_cache(maxsize=65536)
def _number(text: str) -> float:
    if "," in text and (both := _BOTH_MARKS.fullmatch(text)):
        text = text.replace(both[1], "")
    value = float(text.replace(",", ".")) if _PLAIN.fullmatch(text) else math.nan
    return value if math.isfinite(value) else math.nan


def _unit(state: FileState, raw: Numbers, name: str, stated: str | None, usual: str | None) -> str:
    known = raw[raw > 0]
    if not len(known):
        return stated or usual or "ms"
    median = float(np.median(known))
    by_size = "s" if median < SHORTEST_MS else "ms" if 100 <= median < 30_000 else None
    expected = stated or usual
    whole = bool((known % 1 == 0).all())
    # Someone who hammers the keys can have a median of 5 ms, but not of 0.6.
    shortest = 0 if whole and usual == "ms" else SHORTEST_MS
    if expected and shortest <= median * UNITS[expected] < LONGEST_MS:
        return expected
    if by_size and not stated:
        if usual:
            both = {"unit": unit_name(by_size), "usual": unit_name(usual)}
            remedy = message("reading.times.unit_by_size_remedy", option=Option("unit"))
            said = message("reading.times.unit_by_size", remedy, name=name, median=median, **both)
            state.warn("common.as_it_is", text=said)
        return by_size
    huge = median >= LONGEST_MS
    units = ["us"] if huge else [u for u in ("ms", "s") if 1 <= median * UNITS[u] < LONGEST_MS]
    remedies = (Remedy("unit", (), (unit,), f"reading.advice.unit_{unit}") for unit in units)
    key = "reading.times.huge" if huge else "reading.times.unit_in_doubt"
    raise doubt(key, *remedies, name=name, median=median)


def look_like_times(cells: Numbers) -> bool:
    """Whether the numbers vary like response times, and do not rise like a clock or a count."""
    numbers = cells[cells > 0]
    varied = len(np.unique(numbers)) >= min(20, len(numbers) / 4)
    if 2 * len(numbers) < max(1, len(cells)) or not varied:
        return False
    median, rising = np.median(numbers), np.count_nonzero(np.diff(numbers) > 0)
    clock = len(numbers) > 4 and rising > 0.9 * (len(numbers) - 1)
    in_seconds = median < 30 and (numbers % 1 > 0).any()
    return not clock and bool(100 <= median < 30_000 or in_seconds)


def _seconds_among_ms(times: Numbers) -> Mask:
    """The times that are still in seconds, in a column that otherwise seems to be in ms.

    A spreadsheet that turns 1.234 s into 1234 leaves 0.567 as it is.
    """
    small: Mask = (times < SHORTEST_MS) & (times % 1 > 0)
    usual = np.count_nonzero(times >= 100)
    return small & bool(usual > small.sum() / 2 and small.sum() > max(2, usual / 20))

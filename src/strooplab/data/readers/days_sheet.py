"""A table with a row per date, as a wearable exports it. Its other columns become tags."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import pairwise
from pathlib import Path

from strooplab.data.readers.core import labels
from strooplab.data.readers.core.problems import Ambiguous, first_few, quoted
from strooplab.data.readers.core.times import read_numbers
from strooplab.data.readers.dates import read_dates
from strooplab.data.readers.sheets import Sheet, read_sheet
from strooplab.errors import StrooplabError, failure
from strooplab.store.diary.edits import Tags
from strooplab.store.row import factor_name
from strooplab.text.messages import Text, about, message

MOST_DAYS = 50_000
MOST_COLUMNS = 100
_MOST_KINDS = 6  # a column of words with more different ones than this is free text
_DATE_NAMES = (
    "day|datum|fecha|jour|dag|d[ií]a",
    "(.*_)?(date|datum|fecha)(_.*)?",
    ".*(date|datum|_day)|timestamp|date_?time|time|tag",
)
_HOURS = re.compile(r"(\d{1,2}):([0-5]\d)(?::([0-5]\d))?\s*([ap]m|h|hrs?)?")
_HOURS_IN_WORDS = re.compile(r"(\d{1,2})\s*(?:h|hrs?|std|u)\.?\s*(?:(\d{1,2})\s*(?:m|mins?)?\.?)?")
_UNIT = re.compile(r"(?<=\d)\s*([^\W\d]{1,8}|%|°[cf]?)$")
Values = list[float | bool | None]


@dataclass(frozen=True)
class DaysSheet:
    name: str
    days: Mapping[tuple[str, date], Tags]  # by participant, who is "" if the table names none
    notes: tuple[Text, ...]
    warnings: tuple[Text, ...]


def read_days(path: Path, date_order: str | None = None) -> DaysSheet:
    sheet = _sheet(path)
    try:
        return _days(path.name, sheet, date_order)
    except Ambiguous as error:
        raise Ambiguous(error.why, *error.remedies, file=path.name) from None
    except StrooplabError as error:
        raise StrooplabError(about(path.name, error.message)) from None


def _sheet(path: Path) -> Sheet:
    try:
        return read_sheet(path, {"date": _DATE_NAMES}, MOST_DAYS)
    except StrooplabError as error:
        try:  # some devices head the dates with the table's title
            sheet = read_sheet(path, {"date": [".+"]}, MOST_DAYS)
            dated = any(read_dates([row["date"] for row in sheet.rows]))
        except Ambiguous:
            dated = True
        except StrooplabError:
            dated = False
        if not dated:
            raise error from None
        return sheet


def _days(name: str, sheet: Sheet, date_order: str | None) -> DaysSheet:
    if len(sheet.columns) > MOST_COLUMNS:
        raise failure("reading.days.too_wide", count=len(sheet.columns), most_columns=MOST_COLUMNS)
    dates = read_dates([row["date"] for row in sheet.rows], date_order)
    undated = [row["date"] for row, day in zip(sheet.rows, dates, strict=True) if not day]
    if 2 * len(undated) >= len(dates):
        has = quoted(undated, 3) if undated else message("reading.days.no_rows")
        raise failure("reading.days.no_dates", has=has)
    warnings: list[Text] = []
    if undated:
        warnings.append(
            message("reading.days.undated", name=name, count=len(undated), cells=quoted(undated, 3))
        )
    dated = [(day, row) for day, row in zip(dates, sheet.rows, strict=True) if day]
    who = next((column for column in sheet.columns if factor_name(column) == "participant"), "")
    cells = {c: [row[c] for _, row in dated] for c in sheet.columns if c not in ("date", who)}
    tags, notes = _tag_columns(name, cells, warnings)
    if not tags:
        raise failure("reading.days.no_values")
    found: dict[tuple[str, date], list[Tags]] = defaultdict(list)
    for place, (day, row) in enumerate(dated):
        own = {tag: x for tag, values in tags.items() if (x := values[place]) is not None}
        if own and own not in (known := found[row.get(who, ""), day]):
            known.append(own)
    twice = [day.isoformat() for (_, day), rows in found.items() if len(rows) > 1]
    if 2 * len(twice) > len(found):
        raise failure("reading.days.several_rows", dates=first_few(twice, 3))
    if twice:
        warnings.append(message("reading.days.rows_differ", name=name, dates=first_few(twice, 3)))
    days = {key: rows[0] for key, rows in found.items() if len(rows) == 1}
    return DaysSheet(name, days, tuple(notes), tuple(warnings))


def _tag_columns(
    file: str, cells: Mapping[str, list[str]], warnings: list[Text]
) -> tuple[dict[str, Values], list[Text]]:
    """Each tag's value in each row, and notes on how the columns were read."""
    texts = {
        c: ["" if labels.is_no_level(t) else t.casefold() for t in own] for c, own in cells.items()
    }
    decimal = _decimal_mark([text for own in texts.values() for text in own])
    tags: dict[str, Values] = {}
    timed, unused = [], []
    for column, own in texts.items():
        name, filled = _one_line(column).lower(), set(own) - {""}
        hours = {text: _hours(text) for text in filled}
        numbers = {t: x for t, x in _numbers(filled, decimal).items() if math.isfinite(x)}
        if filled and None not in hours.values():
            timed.append(column)
            tags[name] = _past_midnight([hours.get(text) for text in own])
        elif 2 * len(numbers) > len(filled):
            tags[name] = [numbers.get(text) for text in own]
            if odd := sorted(filled - numbers.keys()):
                warnings.append(
                    message(
                        "reading.days.no_number",
                        file=file,
                        name=quoted([column]),
                        cells=quoted(odd, 3),
                    )
                )
        elif 0 < len(set(map(_word, filled))) <= min(_MOST_KINDS, max(len(own) // 2, 2)):
            tags.update(_plain_tags(name, list(map(_word, own))))
        elif filled:
            unused.append(column)
    notes = {"reading.days.hours": timed, "reading.days.text": unused}
    return tags, [message(key, file=file, names=quoted(own)) for key, own in notes.items() if own]


def _one_line(text: str) -> str:
    return " ".join("".join(c if c.isprintable() else " " for c in text).split())[:60]


def _word(text: str) -> str:
    return _one_line(labels.level_key(text))


def _decimal_mark(texts: Sequence[str]) -> str | None:
    """The mark that the whole table shows to be its decimal one, as in 7,5 but not in 8,432."""
    marks = {m[1] for text in texts if (m := re.fullmatch(r"-?\d+([.,])(\d\d?|\d{4,})", text))}
    if not marks and any(re.fullmatch(r"[1-9]\d?,\d{3}", text) for text in texts):
        return "."  # no device gives three decimals where all else is whole
    return marks.pop() if len(marks) == 1 else None


def _numbers(texts: set[str], decimal: str | None) -> dict[str, float]:
    """A unit such as % is dropped only if it is the same throughout."""
    units = {found[1] for text in texts if (found := _UNIT.search(text))}
    bare = {text: _UNIT.sub("" if len(units) == 1 else "?", text) for text in texts}
    values = read_numbers(bare.values(), decimal)
    return {text: values[spelt] for text, spelt in bare.items()}


def _hours(text: str) -> float | None:
    if found := _HOURS.fullmatch(text):
        hour = (
            int(found[1]) % 12 + 12 * (found[4] == "pm")
            if found[4] in ("am", "pm")
            else int(found[1])
        )
        return hour + int(found[2]) / 60 + int(found[3] or 0) / 3600
    if found := _HOURS_IN_WORDS.fullmatch(text):
        return int(found[1]) + int(found[2] or 0) / 60
    found = re.fullmatch(r"(\d{1,3})\s*min", text)
    return int(found[1]) / 60 if found else None


def _past_midnight(hours: list[float | None]) -> Values:
    """Beside a bedtime of 23:30, one of 00:30 is 24.5."""
    known = sorted(hour for hour in hours if hour is not None)
    split = next((late for early, late in pairwise(known) if late - early > 12 and late < 24), 0)
    return [None if hour is None else hour + 24 * (hour < split) for hour in hours]


def _plain_tags(name: str, texts: list[str]) -> Iterator[tuple[str, Values]]:
    """One tag for a column of yes and no, or else one for each of its words."""
    kinds = sorted(set(texts) - {""})
    truths = {text: 1.0 if text in "x✓✔" else labels.truth_in(text) for text in kinds}
    if not any(map(math.isnan, truths.values())):
        blank = None if 0 in truths.values() else False  # in a column of ticks, blank means no
        yield name, [bool(truths[text]) if text else blank for text in texts]
        return
    for kind in kinds:
        blank = None if len(kinds) > 1 else False
        yield f"{name}: {kind}", [text == kind if text else blank for text in texts]

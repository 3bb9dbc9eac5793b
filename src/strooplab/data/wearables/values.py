"""A table's cells as the values of tags: numbers, hours, and yes or no."""

import cmath
import math
import re
from collections.abc import Iterator, Mapping, Sequence

from strooplab.data.readers.core import labels
from strooplab.data.readers.core.problems import quoted
from strooplab.data.readers.core.times import read_numbers
from strooplab.text.messages import Text, message

_MOST_KINDS = 6  # a column of words with more different ones than this is free text
_LONGEST = 1e15  # more digits are a code, such as Oura's string of sleep phases
_NIGHT = (-6, 5)  # in hours from midnight
_MOMENT = re.compile(
    r"[\w ,./-]{5,30}\d(?:t|,? (?:at )?)(\d{1,2}:\d\d(?::\d\d)?\s*(?:[ap]m)?)(?![\d:])"
)
_SURE_DECIMAL = re.compile(r"-?0([.,])\d+|-?\d+([.,])(?:\d\d?|\d{4,})")
_HOURS = re.compile(r"(\d{1,2}):([0-5]\d)(?::([0-5]\d))?\s*([ap]m|h|hrs?)?")
_HOURS_IN_WORDS = re.compile(r"(\d{1,2})\s*(?:h|hrs?|std|u)\.?\s*(?:(\d{1,2})\s*(?:m|mins?)?\.?)?")
_UNIT = re.compile(r"(?<=\d)\s*([^\W\d]{1,8}|%|°[cf]?)$")
Values = list[float | bool | None]


def clock_in(text: str) -> float | None:
    """The hour in a date with a time."""
    found = _MOMENT.match(text.casefold())
    return _hours(found[1]) if found else None


def tag_columns(
    file: str, cells: Mapping[str, list[str]], decimal_comma: bool, warnings: list[Text]
) -> tuple[dict[str, Values], list[Text]]:
    """Each tag's value in each row, and notes on how the columns were read."""
    texts = {column: _without_missing(own) for column, own in cells.items()}
    decimal = _decimal_mark([text for own in texts.values() for text in own], decimal_comma)
    tags: dict[str, Values] = {}
    timed, unused = [], []
    for column, own in texts.items():
        name, filled = _one_line(column).lower(), set(own) - {""}
        hours = {
            text: _hours(text) if clock_in(text) is None else clock_in(text) for text in filled
        }
        numbers = {t: x for t, x in _numbers(filled, decimal).items() if abs(x) < _LONGEST}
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


def _without_missing(cells: list[str]) -> list[str]:
    """Oura writes None for a missing number. Among other words, it is a word too."""
    texts = ["" if labels.is_no_level(cell) else cell.casefold() for cell in cells]
    has_words = any(text[:1].isalpha() and text != "none" for text in texts)
    return [text if has_words or text != "none" else "" for text in texts]


def _one_line(text: str) -> str:
    return " ".join("".join(c if c.isprintable() else " " for c in text).split())[:60]


def _word(text: str) -> str:
    return _one_line(labels.level_key(text))


def _decimal_mark(texts: Sequence[str], decimal_comma: bool) -> str | None:
    """The decimal mark that the whole table shows, as in 7,5 or 0,950 but not in 8,432."""
    marks = {m[1] or m[2] for text in texts if (m := _SURE_DECIMAL.fullmatch(text))}
    if not marks and decimal_comma:
        return ","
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
    known = [hour for hour in hours if hour is not None]
    # The clock is cut opposite their mean, which a nap at noon hardly moves.
    usual = cmath.phase(sum(cmath.rect(1, hour * math.tau / 24) for hour in known)) * 24 / math.tau
    is_around_midnight = _NIGHT[0] < usual < _NIGHT[1] and usual + 12 <= max(known) < 24
    split = usual + 12 if is_around_midnight else 0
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

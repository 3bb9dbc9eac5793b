"""The date that each row of a table belongs to. A night belongs to the morning on which it ends."""

import re
from dataclasses import dataclass
from datetime import date, timedelta

from strooplab.data.wearables.dates import read_dates
from strooplab.data.wearables.tables import DATE_NAMES, END, START, ExportTable
from strooplab.data.wearables.values import clock_in

_ABOUT_SLEEP = ".*(sleep|bed|schlaf|sommeil|sueño|slaap).*"
_YEARLESS = re.compile(r"[^\W\d]{3,}\.? \d\d?|\d\d?\.? [^\W\d]{3,}\.?")
_NAP_BEGINS, _LONGEST_NAP = (10, 20), 3  # on the clock, and in hours


@dataclass(frozen=True)
class RowDates:
    column: str  # that has nothing but the dates, or else is empty
    texts: list[str]
    dates: list[date | None]
    naps: set[int]  # the rows that are not their date's night
    has_guessed_years: bool
    by_end: str  # the column that says when each row ends, if that decides


def row_dates(table: ExportTable, order: str | None, saved: date) -> RowDates:
    """A date with no year, as Garmin's, is the last such one before the file was `saved`."""
    start, end = (_of_moments(table, names) for names in (START, END))
    column = table.named(*DATE_NAMES) or ("" if end else next(iter(table.columns)))
    texts = table.columns[column or end]
    yearless = [bool(_YEARLESS.fullmatch(text)) for text in texts]
    # The year 2000 has every day that any other has.
    whole = [f"{text} 2000" if own else text for text, own in zip(texts, yearless, strict=True)]
    dates = [
        _latest(day, saved) if day and own else day
        for day, own in zip(read_dates(whole, order), yearless, strict=True)
    ]
    if not end:
        return RowDates(column, texts, dates, set(), any(yearless), "")
    ends = _moments(table.columns[end], order)
    # What lasts until midnight belongs to the day before.
    ends_on = [date.fromordinal(int((hours - 1e-6) // 24)) if hours else None for hours in ends]
    dates = [own or day for own, day in zip(ends_on, dates, strict=True)]
    is_sleep = start and table.named(_ABOUT_SLEEP)
    naps = _naps(_moments(table.columns[start], order), ends, table) if is_sleep else set()
    return RowDates("" if column in (start, end) else column, texts, dates, naps, False, end)


def _of_moments(table: ExportTable, names: str) -> str:
    """The column of that name, if it has dates with times."""
    column = table.named(names)
    return (
        column
        if column and any(clock_in(text) is not None for text in table.columns[column])
        else ""
    )


def _moments(texts: list[str], order: str | None) -> list[float | None]:
    """In hours, by the wearer's own clock."""
    pairs = zip(read_dates(texts, order), map(clock_in, texts), strict=True)
    return [
        24 * day.toordinal() + hour if day and hour is not None else None for day, hour in pairs
    ]


def _naps(starts: list[float | None], ends: list[float | None], table: ExportTable) -> set[int]:
    """The short sleeps by day, and all but the longest of those that end on one date."""
    people = table.columns.get(table.named("participant") or "") or [""] * len(starts)
    sleeps = sorted(
        (end - start, start, end, row)
        for row, (start, end) in enumerate(zip(starts, ends, strict=True))
        if start and end
    )
    nights = {
        (people[row], end // 24): row
        for hours, start, end, row in sleeps
        if hours >= _LONGEST_NAP or not _NAP_BEGINS[0] <= start % 24 < _NAP_BEGINS[1]
    }
    return {row for *_, row in sleeps} - set(nights.values())


def _latest(day: date, saved: date) -> date:
    # A day's grace, for a watch in another time zone.
    earlier = (saved + timedelta(1 - back) for back in range(8 * 366))
    return next(own for own in earlier if (own.month, own.day) == (day.month, day.day))

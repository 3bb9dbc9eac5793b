"""A column of dates, however a device or a spreadsheet has spelt them."""

import re
import unicodedata
from collections.abc import Sequence
from datetime import date, datetime, timedelta

from strooplab.data.readers.core.problems import Remedy, doubt, quoted
from strooplab.errors import failure
from strooplab.text.messages import Quoted

DATE_ORDERS = ("dmy", "mdy", "ymd")
# In English, German, French, Spanish and Dutch, whole or shortened, without accents.
_MONTHS = (
    "jan|ene", "feb|fev", "mar$|mar[csz]|maer|mrz|mrt|maa", "apr|avr|abr", "ma[iy]|mei", "jun|juin",
    "jul|juil", "aug|aou|ago", "sep|set", "o[ck]t", "nov", "de[cz]|dic",
)  # fmt: skip
_TIME = re.compile(r"(t|\s)\s*\d{1,2}[:h]\d\d.*")
SPREADSHEET_DAY_0 = datetime(1899, 12, 30)


def read_dates(texts: Sequence[str], order: str | None = None) -> list[date | None]:
    """Each text's date, or None for one that is no date. A time of day in it is ignored.

    One order of day, month and year must fit the whole column. If several do, it asks.
    """
    ways = [_readings(text) for text in texts]
    open_ways = [
        (text, way) for text, way in zip(texts, ways, strict=True) if way and "" not in way
    ]
    fitting = [each for each in DATE_ORDERS if all(each in way for _, way in open_ways)]
    if order and order not in fitting:
        odd = next(text for text, way in open_ways if order not in way)
        raise failure(f"reading.days.not_{order}", date=Quoted(odd))
    if not fitting:
        examples = {tuple(way): text for text, way in open_ways if len(way) < 3}
        raise failure("reading.days.mixed_orders", dates=quoted(examples.values()))
    columns = {
        each: [way.get("", way.get(each)) for way in ways]
        for each in ([order] if order else fitting)
    }
    # With short years, 17/05/31 also reads as 2017, but then a month's rows would span decades.
    if (
        len(columns) > 1
        and "ymd" in columns
        and _span(columns["ymd"]) > min(map(_span, columns.values()))
    ):
        del columns["ymd"]
    first, *others = columns.values()
    if all(other == first for other in others):
        return first
    example = next(text for text, way in open_ways if len({way[each] for each in columns}) > 1)
    raise doubt(
        "reading.days.order_in_doubt",
        *(Remedy("date_order", (), (each,), f"reading.advice.order_{each}") for each in columns),
        date=quoted([example]),
    )


def _span(dates: Sequence[date | None]) -> int:
    known = [day.toordinal() for day in dates if day]
    return max(known, default=0) - min(known, default=0)


def _readings(text: str) -> dict[str, date]:
    """The date under each order that gives one, or under "" if the order is not in question."""
    plain = unicodedata.normalize("NFKD", text.casefold()).encode("ascii", "ignore").decode()
    plain = _TIME.sub("", plain).strip(" ,'")
    if re.fullmatch(r"\d{5}([.,]\d+)?", plain):
        return _valid({"": (SPREADSHEET_DAY_0 + timedelta(int(plain[:5]))).timetuple()[:3]})
    if re.fullmatch(r"\d{10}(\d{3})?", plain):  # since 1970, in s or ms, on this computer's clock
        return _valid({"": datetime.fromtimestamp(int(plain[:10])).timetuple()[:3]})
    if re.fullmatch(r"\d{8}", plain):
        plain = f"{plain[:4]}-{plain[4:6]}-{plain[6:]}"
    digits = re.findall(r"\d+", plain)
    if any(len(number) not in (1, 2, 4) for number in digits):
        return {}
    numbers = list(map(int, digits))
    if len(numbers) == 2 and (month := _month(plain)):
        day, year = numbers[::-1] if len(digits[0]) == 4 else numbers
        return _valid({"": (year, month, day)})
    if len(numbers) != 3:
        return {}
    a, b, c = numbers
    if len(digits[0]) == 4:
        return _valid({"": (a, b, c)})
    short = {"ymd": (a, b, c)} if len(digits[2]) < 4 and len(digits[0]) == 2 else {}
    return _valid({"dmy": (c, b, a), "mdy": (c, a, b), **short})


def _month(text: str) -> int:
    # The last such word, since the French and Spanish Tuesday is shortened to "mar".
    words = reversed(re.findall(r"[a-z]{3,}", text))
    found = (n for word in words for n, names in enumerate(_MONTHS, 1) if re.match(names, word))
    return next(found, 0)


def _valid(readings: dict[str, tuple[int, ...]]) -> dict[str, date]:
    found = {}
    for order, (year, month, day) in readings.items():
        try:
            found[order] = date(year + 2000 * (year < 100), month, day)
        except ValueError:
            continue
    return {order: day for order, day in found.items() if 1950 <= day.year <= 2200}

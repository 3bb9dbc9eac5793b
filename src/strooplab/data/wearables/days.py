"""The tags that an export gives each date."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path

from strooplab.data.readers.core.problems import Ambiguous, quoted
from strooplab.data.wearables.dating import RowDates, row_dates
from strooplab.data.wearables.tables import ExportTable, tables_in
from strooplab.data.wearables.values import tag_columns
from strooplab.errors import StrooplabError, failure
from strooplab.store.row import factor_name
from strooplab.text.messages import Text, about, listed, message

_Key = tuple[str, date]  # the participant, who is "" if the table names none, and the date


@dataclass(frozen=True)
class WearableDays:
    name: str
    days: Mapping[_Key, dict[str, float | bool]]
    notes: list[Text] = field(default_factory=list)
    warnings: list[Text] = field(default_factory=list)


def read_days(path: Path, date_order: str | None = None) -> WearableDays:
    if not path.is_file():
        raise failure("reading.sheet.missing", path=path)
    try:
        return _days(path, date_order)
    except Ambiguous as error:
        raise Ambiguous(error.why, *error.remedies, file=path.name) from None
    except StrooplabError as error:
        raise StrooplabError(about(path.name, error.message)) from None


def _days(path: Path, date_order: str | None) -> WearableDays:
    saved = date.fromtimestamp(path.stat().st_mtime)
    tables = [(table, row_dates(table, date_order, saved)) for table in tables_in(path)]
    dated = [(table, own) for table, own in tables if 2 * own.dates.count(None) < len(own.dates)]
    if not dated:
        texts = [text for _, own in tables[:1] for text in own.texts]
        has = quoted(texts, 3) if texts else message("reading.days.no_rows")
        raise failure("reading.days.no_dates", has=has)
    days: dict[_Key, dict[str, float | bool]] = defaultdict(dict)
    found, twice = WearableDays(path.name, days), set[_Key]()
    for table, own in dated:
        for key, tags in _rows(table, own, found):
            if any(days[key].setdefault(name, x) != x for name, x in tags.items()):
                twice.add(key)
    if not days:
        raise failure("reading.days.no_values")
    dates = listed([day.isoformat() for _, day in sorted(twice)], 4)
    if 2 * len(twice) > len(days):
        raise failure("reading.days.several_rows", dates=dates)
    if twice:
        found.warnings.append(message("reading.days.rows_differ", name=path.name, dates=dates))
    for key in twice:
        del days[key]
    return found


def _rows(
    table: ExportTable, own: RowDates, found: WearableDays
) -> list[tuple[_Key, dict[str, float | bool]]]:
    """Those that have a date and a value. What was done to them is noted in `found`."""
    name, who = found.name, table.named("participant") or ""
    days = {row: day for row, day in enumerate(own.dates) if day and row not in own.naps}
    if undated := [text for text, day in zip(own.texts, own.dates, strict=True) if not day]:
        cells = quoted(undated, 3)
        found.warnings.append(
            message("reading.days.undated", name=name, count=len(undated), cells=cells)
        )
    if own.by_end:
        found.notes.append(message("wearables.by_end", name=name, column=quoted([own.by_end])))
    if own.naps:
        found.notes.append(message("wearables.naps", name=name, count=len(own.naps)))
    if own.has_guessed_years:
        first, last = min(days.values()), max(days.values())
        found.notes.append(message("wearables.years", name=name, first=first, last=last))
    columns = {
        column: [texts[row] for row in days]
        for column, texts in table.columns.items()
        if column not in (own.column, who) and not f"_{factor_name(column)}".endswith("_id")
    }
    tags, notes = tag_columns(name, columns, table.decimal_comma, found.warnings)
    found.notes.extend(notes)
    return [
        ((table.columns[who][row] if who else "", day), known)
        for at, (row, day) in enumerate(days.items())
        if (known := {tag: x for tag, values in tags.items() if (x := values[at]) is not None})
    ]

"""A participants' sheet: a row per person, with their group, age or a questionnaire's score."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from strooplab.data.readers.core.labels import is_no_level, level_key
from strooplab.data.readers.core.names import key, words
from strooplab.data.readers.core.times import with_points
from strooplab.data.readers.dataframes import text_cells
from strooplab.data.sheets.typed import read_sheet, row_place
from strooplab.errors import failure
from strooplab.store.row import factor_name
from strooplab.text.messages import Text, message

MOST_PEOPLE = 100_000
_OTHER_NAMES = (
    *("participant_code", "participant_id", "participantid", "subject", "subject_id"),
    *("subject_nr", "subj", "code", "id", "pid", "vp"),
)
# What heads a row that sums up the others.
_SUMMARIES = words("""
    total totals sum mean average summe gesamt mittelwert durchschnitt somme moyenne suma promedio
    totaal gemiddelde
""")


@dataclass(frozen=True)
class PeopleSheet:
    name: Text  # for messages
    columns: tuple[str, ...]  # as factors are named, and without `participant`
    rows: Mapping[str, Mapping[str, str]]  # by code as written. A missing value is empty


def read_people(path: Path) -> PeopleSheet:
    sheet = read_sheet(path, {"participant": _OTHER_NAMES}, MOST_PEOPLE)
    return _checked(path.name, sheet.columns, zip(sheet.places, sheet.rows, strict=True))


def people_in(frame: pd.DataFrame) -> PeopleSheet:
    """From a DataFrame that has `participant` as a column or as its index."""
    frame = frame.reset_index() if frame.index.name == "participant" else frame
    frame = frame.rename(columns=lambda name: factor_name(str(name)))
    if "participant" not in frame or frame.columns.has_duplicates:
        raise failure("reading.people.no_column")
    texts = zip(*(text_cells(frame[name]).texts() for name in frame.columns), strict=True)
    rows = (
        (row_place(n - 1), dict(zip(frame.columns, row, strict=True)))
        for n, row in enumerate(texts)
    )
    return _checked(message("reading.people.table"), list(frame.columns), rows)


def _checked(
    name: Text, columns: Sequence[str], rows: Iterable[tuple[Text, Mapping[str, str]]]
) -> PeopleSheet:
    own = {factor_name(column): column for column in columns if column != "participant"}
    spellings: dict[tuple[str, str], str] = {}
    found: dict[str, dict[str, str]] = {}
    places: dict[str, Text] = {}
    for place, row in rows:
        # A sheet is typed by hand, so Old and old are one level.
        cells = {
            factor: "" if is_no_level(text := row[column])
            else spellings.setdefault((factor, level_key(text)), text)
            for factor, column in own.items()
        }  # fmt: skip
        if not (code := row["participant"]) or key(code) in _SUMMARIES:
            continue
        if found.setdefault(code, cells) != cells:
            raise failure(
                "reading.people.rows_differ",
                name=name,
                first=places[code],
                place=place,
                code=code[:40],
            )
        places.setdefault(code, place)
    if not found:
        raise failure("reading.people.nobody", name=name)
    for factor in own:
        column = with_points([cells[factor] for cells in found.values()])
        for cells, text in zip(found.values(), column, strict=True):
            cells[factor] = text
    return PeopleSheet(name, tuple(own), found)

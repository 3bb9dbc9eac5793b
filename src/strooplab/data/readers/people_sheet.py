"""A participants' sheet: a row per person, with their group, age or a questionnaire's score."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from strooplab.data.readers.core.labels import is_no_level, level_key
from strooplab.data.readers.dataframes import text_cells
from strooplab.data.readers.sheets import read_sheet
from strooplab.errors import failure
from strooplab.store.row import factor_name

MOST_PEOPLE = 100_000
_OTHER_NAMES = (
    *("participant_code", "participant_id", "participantid", "subject", "subject_id"),
    *("subject_nr", "subj", "code", "id", "pid", "vp"),
)


@dataclass(frozen=True)
class PeopleSheet:
    name: str  # for messages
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
    rows = ((f"row {n}", dict(zip(frame.columns, row, strict=True))) for n, row in enumerate(texts))
    return _checked("the table of people", list(frame.columns), rows)


def _with_point(text: str) -> str:
    """A decimal comma as a point. Before three digits it may group thousands, and is left."""
    return re.sub(r"^(-?\d+),(\d{1,2}|\d{4,})$", r"\1.\2", text)


def _checked(
    name: str, columns: Sequence[str], rows: Iterable[tuple[str, Mapping[str, str]]]
) -> PeopleSheet:
    own = {factor_name(column): column for column in columns if column != "participant"}
    spellings: dict[tuple[str, str], str] = {}
    found: dict[str, dict[str, str]] = {}
    places: dict[str, str] = {}
    for place, row in rows:
        # A sheet is typed by hand, so Old and old are one level.
        cells = {
            factor: "" if is_no_level(text := row[column])
            else spellings.setdefault((factor, level_key(text)), _with_point(text))
            for factor, column in own.items()
        }  # fmt: skip
        if not (code := row["participant"]):
            continue  # such as a row of means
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
    return PeopleSheet(name, tuple(own), found)

"""A researcher's table of Stroop items, read from a spreadsheet and checked row by row."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from strooplab.errors import StrooplabError, nearest
from strooplab.stimuli.language import languages, load_language
from strooplab.store.row import factor_name
from strooplab.store.settings.factors import MOST_FACTORS, checked_factor
from strooplab.store.settings.item_row import ItemRow
from strooplab.store.settings.toml_file import problem_of
from strooplab.text.english import counted, listed

MOST_ROWS = 10_000
# The two columns that every table needs, with the other names by which people call them.
_NEEDED = {
    "text": ("word", "stimulus"),
    "ink": ("colour", "color", "ink_colour", "ink_color", "lettercolor", "font_color"),
}
_NUMBERS = ("count", "soa_ms", "exposure_ms", "marker")
_MOST_FAULTS = 8


@dataclass(frozen=True)
class ColourNames:
    """How a study's tables may name its colours."""

    palette: Mapping[str, str]
    words: Mapping[str, str]  # the protocol's own
    languages: frozenset[str]  # of the instructions and of the stimuli


def read_items(path: Path, names: ColourNames) -> tuple[tuple[ItemRow, ...], list[str]]:
    """The table's rows, and warnings about them."""
    # Imported late, since the readers' libraries would slow the start of every other session.
    from strooplab.data.readers.sheets import read_sheet

    sheet = read_sheet(path, _NEEDED, MOST_ROWS)
    columns = _factor_columns(path, sheet.columns)
    words, warnings = _colour_words([row["text"] for row in sheet.rows], names)
    inks = {
        name.casefold(): colour
        for colour, shade in names.palette.items()
        for name in (colour, shade, *_words_for(colour, languages(), names))
    } | {"grey": "", "gray": ""}
    rows, faults = [], []
    for place, cells in zip(sheet.places, sheet.rows, strict=True):
        try:
            rows.append(_row({factor_name(k): v for k, v in cells.items()}, columns, words, inks))
        except ValueError as error:
            faults.append(f"{place}: {error}")
    faults += _spelt_two_ways(rows)
    if faults:
        more = [f"and {len(faults) - _MOST_FAULTS} more"] * (len(faults) > _MOST_FAULTS)
        raise StrooplabError(f"{path}, " + "\n  ".join(faults[:_MOST_FAULTS] + more))
    if not any(row.count for row in rows):
        raise StrooplabError(f"{path} has no items")
    return tuple(row for row in rows if row.count), [f"in {path.name}, {w}" for w in warnings]


def _factor_columns(path: Path, columns: Sequence[str]) -> list[str]:
    factors: list[str] = []
    for column in columns:
        name = factor_name(column)
        if name in (*_NEEDED, "condition", *_NUMBERS):
            continue
        # A misspelt column would pass for a factor, and the trials would not be as intended.
        meant = {"soa": "soa_ms", "exposure": "exposure_ms", "counts": "count"}.get(name)
        if meant and meant not in map(factor_name, columns):
            raise StrooplabError(f"{path}: call the column '{column}' '{meant}' to have it used.")
        try:
            factors.append(checked_factor(column))
        except ValueError as error:
            raise StrooplabError(f"{path}: the column '{column}' {error}.") from None
    if len(set(factors)) < len(factors) or len(factors) > MOST_FACTORS:
        raise StrooplabError(f"{path} may have {MOST_FACTORS} factors, each with its own name")
    return factors


def _words_for(colour: str, codes: Sequence[str], names: ColourNames) -> list[str]:
    found = (load_language(code).texts.get(f"words.{colour}") for code in codes)
    return [word for word in (*found, names.words.get(colour)) if word]


def _colour_words(texts: Sequence[str], names: ColourNames) -> tuple[dict[str, str], list[str]]:
    """Each colour word with its colour, which is empty if that is none of the study's inks.

    A language that the protocol does not name counts if the table has two of its colour words.
    One alone may be an ordinary word, as ROT is in English.
    """
    present = {text.casefold() for text in texts}
    words: dict[str, str] = {}
    lone: dict[str, str] = {}
    for code in sorted(languages(), key=names.languages.__contains__):
        others = load_language(code).say("fillers.other_colours").casefold().split()
        own = dict.fromkeys(others, "") | {
            word.casefold(): colour
            for colour in names.palette
            for word in _words_for(colour, [code], names)
        }
        if code in names.languages or sum(bool(own[word]) for word in present & own.keys()) > 1:
            words |= own
        else:
            lone |= {word: code for word in present & own.keys() if own[word]}
    words |= {colour: colour for colour in names.palette if colour != "grey"}
    return words, [
        f"{word.upper()} is taken as an ordinary word. If it is meant as a colour word, set "
        f'word_language = "{code}".'
        for word, code in sorted(lone.items())
        if word not in words
    ]


def _row(
    cells: Mapping[str, str], factors: list[str], words: Mapping[str, str], inks: Mapping[str, str]
) -> ItemRow:
    text, ink = cells["text"], cells["ink"].casefold()
    for name in (name for name in _NEEDED if not cells[name]):
        raise ValueError(f"it has no {name}.")
    if ink not in inks:
        raise ValueError(
            f"the ink '{cells['ink'][:40]}' is unknown. "
            f"{nearest(ink, sorted(set(filter(None, inks.values()))))} "
            "A new colour goes under [colours] in the protocol, and its word under [words]."
        )
    word, colour = words.get(text.casefold()), inks[ink]
    inferred = "congruent" if word == colour else "incongruent"
    if word is None or not colour:
        inferred = "neutral"
    condition = cells.get("condition", "").lower() or inferred
    if word and colour and {condition, inferred} == {"congruent", "incongruent"}:
        raise ValueError(f"{text} in {colour} is {inferred}, but its condition says {condition}.")
    given: dict[str, Any] = {name: _number(cells[name]) for name in _NUMBERS if cells.get(name)}
    own = {name: cells[name] for name in factors}
    try:
        return ItemRow(
            text=text, ink=colour, word=word or "", condition=condition, factors=own, **given
        )
    except ValidationError as error:
        detail = error.errors()[0]
        value = str(detail["input"])[:60]
        raise ValueError(f"'{detail['loc'][-1]}' is {value!r}: it {problem_of(detail)}.") from None


def _number(cell: str) -> str:
    """A comma before three digits could group thousands, so that spelling is left to fail."""
    plain = re.sub(r"(?i)\s*ms$", "", cell).replace("−", "-")
    return re.sub(r",(\d{1,2})$", r".\1", plain)


def _spelt_two_ways(rows: Sequence[ItemRow]) -> list[str]:
    """High and high would be two levels of a factor."""
    spellings: dict[tuple[str, str], set[str]] = {}
    for row in rows:
        for name, value in row.factors.items():
            spellings.setdefault((name, value.casefold()), set()).add(f"'{value}'")
    return [
        f"the column '{name}' has {counted(len(found), 'spelling')} of one value: "
        f"{listed(sorted(found))}."
        for (name, _), found in spellings.items()
        if len(found) > 1
    ]

"""A researcher's table of Stroop items, read from a spreadsheet and checked row by row."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from strooplab.errors import StrooplabError, failure, nearest
from strooplab.stimuli.language import languages, load_language
from strooplab.store.row import COLUMNS, RESERVED_NAMES, factor_name
from strooplab.store.settings.factors import MOST_FACTORS, checked_factor
from strooplab.store.settings.item_row import ItemRow
from strooplab.store.settings.toml_file import InvalidValue, bad_value
from strooplab.text.messages import Message, Quoted, joined, listed, message

MOST_ROWS = 10_000
# The two columns that every table needs, and some that it may have, with their other names. Those
# in German, French, Spanish and Dutch are model-translated.
_NEEDED = {
    "text": ("word", "stimulus", "wort|reiz|mot|texte|palabra|texto|est[ií]mulo|woord|tekst"),
    "ink": (
        *("colour", "color", "ink_colour", "ink_color", "lettercolor", "font_color"),
        "(druck|schrift)?farbe|couleur|encre|tinta|kleur|inkt(kleur)?",
    ),
}
_OPTIONAL = {
    "count": ("anzahl|nombre|cantidad|aantal",),
    "condition": ("bedingung|condici[oó]n|conditie",),
}
_NUMBERS = ("count", "soa_ms", "exposure_ms", "marker")
_MOST_FAULTS = 8
# Columns that would change the stimulus elsewhere, and are only factors here.
_SHOWN_IN_OTHER_TOOLS = re.compile(
    r"(stim(ulus)?_?|text_?|word_?)?(image|img|picture|photo|sound|audio|video|pos|position|location"
    r"|[xy]|[xy]_?pos|pos_?[xy]|size|height|font|font_?size|bold|background|bg|duration|rotation"
    r"|orientation|opacity|iti|isi|deadline|timeout|correct_?(key|ans|answer)|corr_?ans)(_?file|_ms)?"
)


@dataclass(frozen=True)
class ColourNames:
    """How a study's tables may name its colours."""

    palette: Mapping[str, str]
    words: Mapping[str, str]  # the protocol's own
    languages: frozenset[str]  # of the instructions and of the stimuli


def read_items(path: Path, names: ColourNames) -> tuple[tuple[ItemRow, ...], list[Message]]:
    """The table's rows, and warnings about them."""
    # Imported late, since the readers' libraries would slow the start of every other session.
    from strooplab.data.readers.core.times import with_points
    from strooplab.data.sheets.typed import read_sheet

    sheet = read_sheet(path, _NEEDED, MOST_ROWS, _OPTIONAL)
    for column in (column for column in sheet.columns if factor_name(column) in _NUMBERS):
        bare = [re.sub(r"(?i)\s*ms$", "", row[column]).replace("−", "-") for row in sheet.rows]
        for row, number in zip(sheet.rows, with_points(bare), strict=True):
            # A spreadsheet may show 2 as 2E+00.
            is_scientific = re.fullmatch(r"(?i)-?\d(\.\d+)?e[-+]\d\d?", number)
            row[column] = f"{float(number):.15g}" if is_scientific else number
    columns = _factor_columns(path, sheet.columns)
    words, doubtful = _colour_words([row["text"] for row in sheet.rows], names)
    inks = {
        name.casefold(): colour
        for colour, shade in names.palette.items()
        for name in (colour, shade, *_words_for(colour, languages(), names))
    } | {"grey": "", "gray": ""}
    rows, faults = [], []
    for place, cells in zip(sheet.places, sheet.rows, strict=True):
        try:
            rows.append(_row({factor_name(k): v for k, v in cells.items()}, columns, words, inks))
        except StrooplabError as error:
            faults.append(message("protocol.faults", where=place, faults=error.message))
    faults += _spelt_two_ways(rows)
    if more := faults[_MOST_FAULTS:]:
        faults[_MOST_FAULTS:] = [message("design.items.more_faults", count=len(more))]
    if faults:
        raise failure(
            "design.items.faults", path=path, faults=joined([*faults, *sheet.warnings], "\n  ")
        )
    if not any(row.count for row in rows):
        raise failure("design.items.empty", path=path)
    idle = [name for name in columns if _SHOWN_IN_OTHER_TOOLS.fullmatch(name)]
    warnings = [message("design.items.idle_column", file=path.name, column=name) for name in idle]
    return tuple(row for row in rows if row.count), [*sheet.warnings, *warnings] + [
        message("design.items.ordinary_word", file=path.name, word=word.upper(), code=code)
        for word, code in doubtful.items()
    ]


def _factor_columns(path: Path, columns: Sequence[str]) -> list[str]:
    factors: list[str] = []
    for column in columns:
        name = factor_name(column)
        if name in (*_NEEDED, "condition", *_NUMBERS):
            continue
        # A misspelt column would pass for a factor, and the trials would not be as intended.
        meant = {"soa": "soa_ms", "exposure": "exposure_ms", "counts": "count"}.get(name)
        if meant and meant not in map(factor_name, columns):
            raise failure("design.items.misspelt_column", path=path, column=column, meant=meant)
        if name in (*COLUMNS, *RESERVED_NAMES):
            raise failure("design.items.own_column", path=path, column=column, name=name)
        try:
            factors.append(checked_factor(column))
        except InvalidValue as error:
            raise failure(
                "design.items.bad_column", path=path, column=column, problem=error.problem
            ) from None
    if len(set(factors)) < len(factors) or len(factors) > MOST_FACTORS:
        raise failure("design.items.factor_count", path=path, most=MOST_FACTORS)
    return factors


def _words_for(colour: str, codes: Sequence[str], names: ColourNames) -> list[str]:
    found = (load_language(code).texts.get(f"words.{colour}") for code in codes)
    return [word for word in (*found, names.words.get(colour)) if word]


def _colour_words(
    texts: Sequence[str], names: ColourNames
) -> tuple[dict[str, str], dict[str, str]]:
    """Each colour word with its colour, which is empty if that is none of the study's inks.

    A language that the protocol does not name counts if the table has two of its colour words.
    One alone may be an ordinary word, as ROT is in English. Such words are returned second, each
    with its language.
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
    return words, {word: code for word, code in sorted(lone.items()) if word not in words}


def _row(
    cells: Mapping[str, str], factors: list[str], words: Mapping[str, str], inks: Mapping[str, str]
) -> ItemRow:
    text, ink = re.sub("[\u00a0\u202f]", " ", cells["text"]), cells["ink"].casefold()
    for name in (name for name in _NEEDED if not cells[name]):
        raise failure("design.items.empty_cell", column=name)
    if ink not in inks:
        known = sorted(set(filter(None, inks.values())))
        advice = nearest(ink, known), message("design.colours.add_new")
        raise failure("design.items.unknown_ink", *advice, ink=Quoted(cells["ink"]))
    word, colour = words.get(text.casefold()), inks[ink]
    inferred = "congruent" if word == colour else "incongruent"
    if word is None or not colour:
        inferred = "neutral"
    condition = cells.get("condition", "").lower() or inferred
    if word and colour and {condition, inferred} == {"congruent", "incongruent"}:
        raise failure(
            "design.items.wrong_condition", text=text, ink=colour, real=inferred, given=condition
        )
    given: dict[str, Any] = {name: cells[name] for name in _NUMBERS if cells.get(name)}
    own = {name: cells[name] for name in factors}
    given["chunk"] = own.get("chunk", "")  # it is a factor too, so that the trial file has it
    try:
        return ItemRow(
            text=text, ink=colour, word=word or "", condition=condition, factors=own, **given
        )
    except ValidationError as error:
        detail = error.errors()[0]
        raise StrooplabError(bad_value(str(detail["loc"][-1]), detail)) from None


def _spelt_two_ways(rows: Sequence[ItemRow]) -> list[Message]:
    """A fault for each level that is spelt in two ways, such as High and high."""
    spellings: dict[tuple[str, str], set[str]] = {}
    for row in rows:
        for name, value in row.factors.items():
            spellings.setdefault((name, value.casefold()), set()).add(f"'{value}'")
    return [
        message(
            "design.items.spellings", column=name, count=len(found), values=listed(sorted(found))
        )
        for (name, _), found in spellings.items()
        if len(found) > 1
    ]

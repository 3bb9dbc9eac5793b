"""Takes a protocol's screens and questionnaires out of its parts, and reads their files."""

import hashlib
import re
import unicodedata
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from strooplab.errors import StrooplabError, failure
from strooplab.stimuli.photos import photo_source
from strooplab.store.row import factor_name
from strooplab.store.settings.protocol import Part, Protocol
from strooplab.store.settings.steps import MOST_QUESTIONS, QuestionRow, Step, WrittenStep
from strooplab.store.settings.toml_file import bad_value, checked
from strooplab.text.messages import Message, Quoted, about, joined, listed, message

_NEEDED = {
    "name": ("nom", "nombre", "naam"),
    "text": ("question", "item", "frage", "texte", "texto", "pregunta", "tekst", "vraag"),
}
_OPTIONAL = ("choices", "type", "scale", "reverse", "required", "expected")
# As people and their spreadsheets write them, in the five languages.
_YES = {"1", "x", "r", "y", "yes", "true", "j", "ja", "wahr", "waar", "oui", "vrai", "sí", "si"}
_NO = {"", "0", "n", "no", "false", "nein", "nee", "falsch", "onwaar", "non", "faux", "falso"}
_MOST_FAULTS = 8


def without_steps(
    table: Mapping[str, Any], folder: Path, where: object
) -> tuple[dict[str, Any], tuple[Step, ...], list[Message]]:
    """The protocol's table with only its tasks as parts, the other parts, and warnings."""
    parts = table.get("part")
    if not isinstance(parts, list) or not any(map(_is_step, parts)):
        return dict(table), (), []
    tasks, steps, warnings = list[object](), [], list[Message]()
    for number, part in enumerate(parts, 1):
        place = message("design.steps.part", file=where, number=number)
        if _is_step(part):
            steps.append(_step(checked(WrittenStep, part, place), len(tasks), folder, warnings))
        else:
            checked(Part, part, place)  # here, where its number is still the written one
            tasks.append(part)
    if not tasks:
        raise failure("design.steps.no_task", file=where)
    return {**table, "part": tasks}, tuple(steps), list(dict.fromkeys(warnings))


def _is_step(part: object) -> bool:
    keys = {"text", "picture", "questionnaire", "seconds"}
    return isinstance(part, dict) and "variant" not in part and not keys.isdisjoint(part)


def _step(written: WrittenStep, after: int, folder: Path, warnings: list[Message]) -> Step:
    found: dict[str, Any] = {}
    # A protocol that was written on Windows must run elsewhere too.
    if written.picture:
        path = (folder / written.picture.replace("\\", "/")).resolve()
        digest = hashlib.sha256(photo_source(path)[0].encode()).hexdigest()[:12]
        found |= {"picture": str(path), "picture_digest": digest}
    if written.questionnaire:
        path = folder / written.questionnaire.replace("\\", "/")
        found["questions"], doubts = _read(path, f"{written.name}_" if written.name else "")
        warnings += doubts
    return Step(**{**dict(written), **found}, after=after)


def _read(path: Path, prefix: str) -> tuple[tuple[QuestionRow, ...], Sequence[Message]]:
    # Imported late, since the readers' libraries would slow the start of every other session.
    from strooplab.data.sheets.typed import read_sheet

    sheet = read_sheet(path, _NEEDED, MOST_QUESTIONS)
    names = {factor_name(column): column for column in sheet.columns}
    for name in names.keys() - {*_NEEDED, *_OPTIONAL}:
        # A misspelt "reverse" would give wrong scores. Other columns are the researcher's notes.
        for meant in (each for each in _OPTIONAL if name[:5] == each[:5] and each not in names):
            raise failure(
                "design.items.misspelt_column", path=path, column=names[name], meant=meant
            )
    rows, faults = [], []
    for place, cells in zip(sheet.places, sheet.rows, strict=True):
        try:
            rows.append(_question({name: cells[column] for name, column in names.items()}, prefix))
        except StrooplabError as error:
            faults.append(about(place, error.message))
    for scale in dict.fromkeys(row.scale for row in rows if row.scale):
        if len({len(row.choices) for row in rows if row.scale == scale}) > 1:
            faults.append(message("design.steps.uneven_scale", scale=scale))
    if faults:
        raise failure(
            "design.items.faults", path=path, faults=joined(faults[:_MOST_FAULTS], "\n  ")
        )
    if not rows:
        raise failure("design.steps.no_questions", path=path)
    return tuple(rows), sheet.warnings


def _question(cells: Mapping[str, str], prefix: str) -> QuestionRow:
    # A stray full stop must not make a second scale of "mood.".
    scale = factor_name(unicodedata.normalize("NFKC", cells.get("scale", ""))).strip("_")
    written = cells.get("choices", "")
    if not cells["name"]:
        raise failure("design.items.empty_cell", column="name")
    try:
        row = QuestionRow.model_validate(
            {
                "name": prefix + re.sub(r"\s+", "_", cells["name"]),
                "text": cells["text"],
                "type": cells.get("type", "").lower(),
                "choices": [label.strip() for label in written.split("|")] if written else (),
                "scale": prefix + scale if scale else "",
                **{name: _is_ticked(name, cells.get(name, "")) for name in ("reverse", "required")},
            }
        )
    except ValidationError as error:
        detail = error.errors()[0]
        raise StrooplabError(bad_value(str(detail["loc"][0]), detail)) from None
    if len(row.choices) == 1 or len({each.casefold() for each in row.values}) < len(row.choices):
        raise failure("design.steps.choices", choices=Quoted(written, 80))
    if row.choices and row.type:
        raise failure("design.steps.type_and_choices")
    if not row.choices and (row.scale or row.reverse):
        raise failure("design.steps.scale_without_choices")
    return row.model_copy(update={"expected": _expected(row, cells.get("expected", ""))})


def _is_ticked(column: str, cell: str) -> bool:
    word = cell.casefold().removesuffix(".0")
    if word not in _YES | _NO | {"verdadero"}:
        raise failure("design.steps.yes_or_no", column=column, cell=Quoted(cell))
    return word not in _NO


def _expected(row: QuestionRow, cell: str) -> str:
    """An attention check's answer, which may be given as a choice's label or as its number."""
    # A spreadsheet or pandas may have made 2.0 of 2.
    if cell not in row.values and (whole := re.fullmatch(r"([0-9]+)[.,]0+", cell)):
        cell = whole[1]
    if not cell or not row.choices:
        return cell
    if row.scale:
        raise failure("design.steps.check_in_scale")
    by_number = {str(number): value for number, value in enumerate(row.values, 1)}
    known = by_number | {value.casefold(): value for value in row.values}
    if cell.casefold() not in known:
        raise failure(
            "design.steps.expected", cell=Quoted(cell), choices=listed(row.values, 11, "or")
        )
    return known[cell.casefold()]


def check_names(protocol: Protocol) -> None:
    """No participant may be asked two questions of one name, as each names a column."""
    for group in protocol.groups or (None,):
        steps = [step for step in protocol.steps if step.group in (None, group)]
        names = [question.name for question in protocol.questions]
        names += [question.name for step in steps for question in step.questions]
        for name in _repeated(names) if steps else ():
            raise failure("design.steps.same_name", message("design.steps.name_it"), name=name)


def _repeated(names: Sequence[str]) -> list[str]:
    folded = [factor_name(name) for name in names]
    return [name for name, own in zip(names, folded, strict=True) if folded.count(own) > 1]

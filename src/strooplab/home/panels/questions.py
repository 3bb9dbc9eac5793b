"""The reader's remedies as questions, and the answers as reading options."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Annotated, Any

from pydantic import Field

from strooplab.home.messages import Json
from strooplab.text.messages import Text
from strooplab.web.common.guards import Upload

if TYPE_CHECKING:
    from strooplab.data.readers import ReadOptions, Remedy
    from strooplab.data.readers.preview import Preview

_MOST_CHOICES = 60  # from one remedy
_MOST_COLUMNS = 300
_ROLES = (
    *("participant", "session", "phase", "block", "trial", "condition", "word", "colour"),
    *("correct", "error", "response", "expected", "rt"),
)
Cell = Annotated[str, Field(max_length=1000)]
_Table = dict[Cell, list[Cell]]


class ReadingAnswer(Upload):
    """Those fields of ReadOptions that a remedy can set."""

    columns: _Table = Field(default_factory=dict)
    levels: _Table = Field(default_factory=dict)
    keep: _Table = Field(default_factory=dict)
    drop: _Table = Field(default_factory=dict)
    header: list[Cell] = Field(default_factory=list)
    unit: Cell | None = None
    name_pattern: Cell | None = None
    sheet: Cell | None = None


def read_options(answers: Sequence[ReadingAnswer]) -> "ReadOptions":
    """A later answer wins, except that more values can be given a meaning or be left out."""
    from strooplab.data.readers import ReadOptions

    options = ReadOptions()
    for answer in answers:
        fields = answer.model_dump()
        for name in ("levels", "drop"):
            earlier = getattr(options, name)
            fields[name] = {key: [*earlier.get(key, ()), *own] for key, own in fields[name].items()}
        options = ReadOptions(**fields).over(options)
    return options


def question(cause: Text, file: str, remedies: Sequence["Remedy"], kind: str = "") -> Json:
    """Its texts are under [ask] and [choice] in home.toml. A warning's `kind` lets it be waived."""
    topic = "header"  # with no remedy, the answer is in the columns' roles
    for first in remedies[:1]:
        topic = first.keys[0] if first.option == "columns" else first.option
        if first.option == "levels" and "correct" in first.keys:
            topic = "right_values"
    return {
        "topic": topic,
        "cause": cause,
        "file": file,
        "kind": kind,
        "choices": [choice for remedy in remedies for choice in _choices(remedy)],
    }


def preview_table(preview: "Preview | None") -> Json | None:
    """A file's first rows, and for each column the role that it has and those that it may get."""
    if preview is None:
        return None
    names = preview.names[:_MOST_COLUMNS]
    roles = [preview.roles.get(name, "") for name in names]
    return {
        "file": preview.file,
        "names": names,
        "rows": [[cell[:40] for cell in row[:_MOST_COLUMNS]] for row in preview.rows],
        "roles": [role if role in _ROLES else "" for role in roles],
        "offered": _ROLES,
        "headerless": preview.headerless,
    }


def _choices(remedy: "Remedy") -> Iterator[Json]:
    from strooplab.data.readers.roles.colours import condition_in_code

    if remedy.option == "levels":
        # The page asks what each value means, and fills in the answer itself.
        scores = "correct" in remedy.keys
        meanings = ("correct", "error") if scores else ("congruent", "neutral", "incongruent")
        cells = remedy.values[:_MOST_CHOICES]
        likely = ["" if scores else condition_in_code(cell) for cell in cells]
        yield {"say": "levels", "cells": cells, "meanings": meanings, "likely": likely}
    elif remedy.option == "header":
        return  # the table of the first rows shows that guess
    elif remedy.whole:
        yield _choice(f"{remedy.option}_all", remedy, ", ".join(remedy.values), remedy.keywords())
    else:
        for value in remedy.values[:_MOST_CHOICES]:
            yield _choice(_wording(remedy, value), remedy, value, remedy.keywords(value))


def _wording(remedy: "Remedy", value: str) -> str:
    if remedy.option == "columns":
        return remedy.keys[0] if value else f"{remedy.keys[0]}_none"
    if remedy.option in ("keep", "drop"):
        return remedy.option + {"*": "_any", "": "_empty"}.get(value, "")
    if "{participant}" in value and "{session}" in value:
        return "name_pattern_both"
    return remedy.option if remedy.option == "sheet" else f"{remedy.option}_{value.strip('{}')}"


def _choice(say: str, remedy: "Remedy", value: str, keywords: dict[str, Any]) -> Json:
    (given,) = keywords.values()
    if isinstance(given, dict):
        lists = {key: [own] if isinstance(own, str) else own for key, own in given.items()}
        keywords = {remedy.option: lists}
    values = {"column": "".join(remedy.keys[:1]), "value": value.strip("*")}
    return {"say": say, "values": values, "answer": keywords}

"""Read a protocol's item files, and give their parts the colours and keys that the items need."""

from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from typing import Any

from strooplab.errors import failure
from strooplab.experiments.design.item_table import ColourNames, read_items
from strooplab.experiments.design.task import Task
from strooplab.experiments.design.variants import Variant
from strooplab.shipped_files import shipped
from strooplab.stimuli.palette import load_palette
from strooplab.store.settings.item_row import ItemRow
from strooplab.store.settings.protocol import Part, Protocol
from strooplab.store.settings.trial_settings import given
from strooplab.text.messages import Message, message

_HOME_ROW = ("a", "s", "d", "f", "j", "k", "l", "semicolon")


def with_items(
    protocol: Protocol, variants: Sequence[Variant], folder: Path, overridden: Collection[str]
) -> tuple[Protocol, list[Message]]:
    """The protocol with its tables in it, and warnings. `overridden` keys are left as they are."""
    parts = protocol.part
    files = dict.fromkeys(filter(None, (f for p in parts for f in (p.items, p.practice_items))))
    if not files:
        return protocol, []
    palette = {**load_palette(protocol.palette), **protocol.colours}
    codes = {protocol.language, protocol.word_language, *(part.word_language for part in parts)}
    names = ColourNames(palette, protocol.words, frozenset(codes))
    tables: dict[str, tuple[ItemRow, ...]] = {}
    warnings = []
    for file in files:
        # A protocol that was written on Windows must run elsewhere too.
        name = file.replace("\\", "/")
        path, ready = folder / name, shipped("experiments") / name
        if not path.exists() and ready in (shipped("experiments") / "items").glob("*.csv"):
            warnings.append(message("design.items.shipped", path=path))
            path = ready
        tables[file], found = read_items(path, names)
        warnings += found
    answers = {
        row.word if {**variant.settings, **part.settings}.get("rule") == "word" else row.ink
        for variant, part in zip(variants, parts, strict=True)
        for row in tables.get(part.items, ())
    }
    colours = [colour for colour in palette if colour in answers]
    fixed = {*overridden, *given(protocol)}
    fitted = tuple(_fitted(p, v, colours, fixed) for v, p in zip(variants, parts, strict=True))
    return protocol.model_copy(update={"item_tables": tables, "part": fitted}), warnings


def _fitted(part: Part, variant: Variant, colours: list[str], fixed: set[str]) -> Part:
    """All parts with items share one set of answers, so that each colour keeps its key."""
    if part.items and "shares" in part.model_fields_set:
        raise failure("design.items.shares", file=part.items)
    named = "colours" in {*fixed, *part.settings, *variant.settings}
    if not part.items or variant.game != "stroop" or named or len(colours) < 2:
        return part
    changes: dict[str, Any] = {"settings": {**part.settings, "colours": colours}}
    if "keys" not in {*fixed, *given(part)} and len(variant.design.keys) != len(colours):
        changes["keys"] = _HOME_ROW[max(4 - len(colours) // 2, 0) :][: len(colours)]
    return part.model_copy(update=changes)


def inexact_counts(tasks: Sequence[Task]) -> Iterator[Message]:
    for task in tasks:
        is_counted = task.rows and not task.design.time_limit_s
        if is_counted and task.design.trials % (total := task.items("test").total()):
            file, trials = task.design.items, task.design.trials
            yield message("design.items.inexact", file=file, total=total, trials=trials)

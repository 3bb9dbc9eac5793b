"""One part of a study, with its settings and items checked against each other."""

import dataclasses
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from strooplab.errors import failure, nearest
from strooplab.experiments.design.pacing import paced, typical_trials
from strooplab.experiments.design.variants import Variant
from strooplab.rules.base import MOST_KEYS, Cell, Game, Item, Stimulus
from strooplab.rules.stroop import Stroop
from strooplab.store.settings.item_row import ItemRow
from strooplab.store.settings.protocol import Part
from strooplab.store.settings.trial_settings import MAX_TRIALS, NO_STIMULUS_TWICE
from strooplab.text.messages import listed, message

MOST_LEVELS = 12  # a factor with more describes single items, and is not balanced


@dataclass(frozen=True)
class Task:
    variant: Variant
    game: Game
    design: Part
    rows: tuple[ItemRow, ...] = ()  # of its item table, if it has one
    practice_rows: tuple[ItemRow, ...] = ()

    @property
    def typical_trials(self) -> int:
        """Its test trials or, against the clock, as many as a typical person answers."""
        return typical_trials(self.design, self.variant.typical_rt_ms)

    @cached_property
    def item_sets(self) -> tuple[str, ...]:
        """The sets of items, of which each participant gets one."""
        return item_sets(self.rows, self.design.rotate)

    def items(self, phase: str, turn: int = 0) -> Counter[Cell]:
        """How often each item comes in the set of that turn. Empty if the game makes the trials."""
        counts: Counter[Cell] = Counter()
        for row, cell in self._cells(phase, turn):
            counts[cell] += row.count
        return counts

    def chunks(self, phase: str, turn: int = 0) -> list[tuple[Stimulus, ...]]:
        """The items that stay together, as written. Empty if single trials are shuffled."""
        cells = self._cells(phase, turn)
        is_fixed = self.design.order == "fixed" and (phase == "test" or self.practice_rows)
        if not is_fixed and not any(row.chunk for row, _ in cells):
            return []
        chunks: dict[str | int, list[tuple[ItemRow, Cell]]] = {}
        for place, (row, cell) in enumerate(cells):
            chunks.setdefault(row.chunk or place, []).append((row, cell))
        return [
            tuple(cell.stimulus for _, cell in chunk)
            for chunk in chunks.values()
            for _ in range(chunk[0][0].count)
        ]

    def _cells(self, phase: str, turn: int) -> list[tuple[ItemRow, Cell]]:
        rows = self.practice_rows if phase == "practice" and self.practice_rows else self.rows
        own = self.item_sets[turn % len(self.item_sets)]
        return [(row, self._cell(row, own)) for row in in_set(rows, self.design.rotate, own)]

    @cached_property
    def longest_texts(self) -> tuple[str, ...]:
        """Enough of the items' texts to find a size at which all of them fit."""
        texts = sorted({row.text for row in (*self.rows, *self.practice_rows)})
        return tuple(sorted(texts, key=len)[-8:])

    @cached_property
    def times(self) -> set[tuple[float, float | None]]:
        """Each pair of an SOA and an exposure that a trial can have."""
        usual_soa, usual_exposure = self.design.soa_ms or 0, self.design.exposure_ms
        return {
            (usual_soa if row.soa_ms is None else row.soa_ms, row.exposure_ms or usual_exposure)
            for row in (*self.rows, *self.practice_rows)
        } or {(usual_soa, usual_exposure)}

    @cached_property
    def _balanced(self) -> list[str]:
        levels = {pair for row in self.rows for pair in row.factors.items()}
        counts = Counter(name for name, _ in levels)
        return sorted(name for name, count in counts.items() if count <= MOST_LEVELS)

    def _cell(self, row: ItemRow, item_set: str) -> Cell:
        design = self.design
        factors = {**row.factors, **({design.rotate: item_set} if design.rotate else {})}
        stimulus = Stimulus(
            row.word,
            row.ink,
            design.settings["rule"],
            item=Item(row.text, row.condition, tuple(factors.items()), row.marker),
            soa_ms=(design.soa_ms or 0) if row.soa_ms is None else row.soa_ms,
            exposure_ms=row.exposure_ms or design.exposure_ms,
        )
        levels = [factors.get(name, "") for name in self._balanced]
        levels += [str(stimulus.soa_ms), str(stimulus.exposure_ms)]
        return Cell(row.condition, "", tuple(levels), (stimulus.relevant,), stimulus)


def item_sets(rows: Sequence[ItemRow], column: str | None) -> tuple[str, ...]:
    return tuple(sorted({row.factors.get(column or "", "") for row in rows} - {""})) or ("",)


def in_set(rows: Sequence[ItemRow], column: str | None, item_set: str) -> list[ItemRow]:
    """A row with an empty cell in that column belongs to every set."""
    return [row for row in rows if row.factors.get(column or "", "") in ("", item_set)]


def make_task(
    variant: Variant, game: Game, keys: dict[str, Any], tables: Mapping[str, tuple[ItemRow, ...]]
) -> Task:
    """The checked task. `keys` are its part's, merged from variant, protocol and flags."""
    files = [keys.get(key, "") for key in ("items", "practice_items")]
    rows, practice_rows = (tables[name] if name else () for name in files)
    if rows:
        keys = {**keys, "shares": {}}
        total = _trials_of(rows, keys)
        keys |= {} if "trials" in keys or keys.get("time_limit_s") else {"trials": total}
    else:
        keys = {**keys, "shares": _shares(variant, game, keys.get("shares"))}
    design = Part(**keys, variant=variant.name, settings=dataclasses.asdict(game))
    design = paced(design, game, keys)
    task = Task(variant, game, design, rows, practice_rows)
    _check_answers(task)
    _check_items(task)
    _check_presentation(task)
    return task


def _shares(variant: Variant, game: Game, given: dict[str, float] | None) -> dict[str, float]:
    possible = list(dict.fromkeys(cell.condition for cell in game.cells()))
    shares = given or game.shares()
    for condition in shares.keys() - set(possible):
        advice = nearest(condition, possible)
        raise failure("design.no_condition", advice, condition=condition, name=variant.name)
    if not sum(shares.values()):
        raise failure("design.zero_shares", name=variant.name)
    return shares


def _trials_of(rows: Sequence[ItemRow], keys: Mapping[str, Any]) -> int:
    column, file = keys.get("rotate"), keys["items"]
    if column and (names := list(rows[0].factors)).count(column) == 0:
        advice = [nearest(column, names)] if names else []
        raise failure("design.items.no_rotation", *advice, column=column, file=file)
    sizes = {s: sum(r.count for r in in_set(rows, column, s)) for s in item_sets(rows, column)}
    if len(set(sizes.values())) > 1:
        each = (message("design.items.set_size", name=name, size=n) for name, n in sizes.items())
        raise failure("design.items.unequal_sets", file=file, sizes=listed(each))
    if (trials := max(sizes.values())) > MAX_TRIALS:
        raise failure("design.items.too_many", file=file, trials=trials, most=MAX_TRIALS)
    return trials


def _check_answers(task: Task) -> None:
    name, game, design = task.variant.name, task.game, task.design
    # A hand of more than eight cards is played by pointer alone, and needs no keys.
    answers = len(game.offered(game.cells()[0].stimulus))
    if answers <= MOST_KEYS and len(design.keys) != answers:
        raise failure("design.key_count", name=name, answers=answers, keys=len(design.keys))
    if answers > MOST_KEYS and design.input == "keyboard":
        raise failure("design.too_many_for_keys", answers=answers)
    if design.repeats == "none" and answers == 2:
        raise failure("design.take_turns", name=name)
    if game.takes_calls and "space" in design.keys:
        raise failure("design.space_calls", name=name)


def _check_items(task: Task) -> None:
    game, design = task.game, task.design
    if not task.rows:
        for key in (key for key in ("practice_items", "rotate") if getattr(design, key)):
            raise failure("design.items.needed", setting=key)
        if design.order == "fixed":
            raise failure("design.items.needed", setting="order")
        return
    if not isinstance(game, Stroop) or game.no_repeats:
        raise failure("design.items.need_stroop", name=task.variant.name)
    if design.repeats == NO_STIMULUS_TWICE:
        raise failure("design.items.old_dealing")
    fault = "design.items.no_right_word" if game.rule == "word" else "design.items.no_right_ink"
    colours = ", ".join(game.colours)
    for file, rows in ((design.items, task.rows), (design.practice_items, task.practice_rows)):
        counts: dict[str, int] = {}
        for row in rows:
            if row.chunk and counts.setdefault(row.chunk, row.count) != row.count:
                raise failure("design.items.chunk_counts", file=file, chunk=row.chunk)
            if (row.word if game.rule == "word" else row.ink) not in game.colours:
                raise failure(
                    fault, file=file, text=row.text, ink=row.ink or "grey", colours=colours
                )


def _check_presentation(task: Task) -> None:
    name, design = task.variant.name, task.design
    if design.soa_ms and not isinstance(task.game, Stroop):
        raise failure("design.soa_needs_stroop", name=name)
    if design.legend in ("practice", "none") and design.input == "pointer":
        raise failure("design.pointer_needs_legend", name=name)
    sign = -1 if design.settings.get("rule") == "word" else 1
    for soa, exposure in task.times:
        if (waits := -sign * soa) >= (ends := min(exposure or 1e9, design.deadline_ms)):
            raise failure("design.soa_too_late", name=name, waits=waits, ends=ends)
    conditions = sorted({row.condition for row in task.rows} or design.shares)
    for condition in design.marker if isinstance(design.marker, dict) else ():
        if condition not in conditions:
            advice = nearest(condition, conditions)
            raise failure("design.marker_condition", advice, condition=condition, name=name)

"""The sequence of an item table: each item exactly as often as it says, evenly over the blocks."""

from collections import Counter
from collections.abc import Hashable, Sequence
from functools import cache
from random import Random

from strooplab.errors import failure
from strooplab.experiments.design.dealing.repetitions import MAX_RUN, reordered
from strooplab.experiments.design.dealing.sequence import turns_of_piles
from strooplab.rules.base import Cell, Game, Stimulus

_DEALS = 5
_MOST_CHOICES = 16  # blocks among which one trial chooses


def item_sequence(
    game: Game, items: Counter[Cell], sizes: Sequence[int], repeats: str, rng: Random
) -> list[list[Stimulus]]:
    """The stimuli of each block."""
    for _ in range(_DEALS):
        blocks = _into_blocks(_drawn(items, sum(sizes), rng), sizes, rng)
        for block in blocks:
            rng.shuffle(block)
        if ordered := reordered(game, blocks, repeats, rng):
            return [[cell.stimulus for cell in block] for block in ordered]
    limit = "keys" if repeats == "none" else "runs"
    raise failure(f"design.order.item_{limit}", trials=sum(sizes), most=MAX_RUN)


def _traits(cell: Cell) -> tuple[Hashable, ...]:
    """What should be even over the blocks, the most important first."""
    text, ink, _ = cell.stimulus.outline
    return cell, (cell.condition, cell.factors), cell.condition, ("text", text), ("ink", ink)


def _drawn(items: Counter[Cell], trials: int, rng: Random) -> list[Cell]:
    """The trials, grouped by condition, factors and text, with the groups in a random order."""
    rank = cache(lambda _: rng.random())
    # Fewer trials than the table has, as in practice, should at least use the keys equally.
    by_ink = trials % items.total() != 0

    def place(cell: Cell) -> list[float]:
        own, factors, condition, text, ink = _traits(cell)
        return list(map(rank, (condition, factors, *((ink, text) if by_ink else (text, ink)), own)))

    every = [cell for cell in sorted(items, key=place) for _ in range(items[cell])]
    # Even steps from a random start keep each item and each group within one of its share.
    start = rng.randrange(len(every))
    return [every[(start + i * len(every)) // trials] for i in range(trials)]


def _into_blocks(cells: list[Cell], sizes: Sequence[int], rng: Random) -> list[list[Cell]]:
    """Deal in rounds. In each, a trial goes to the block that has the fewest like it so far."""
    blocks: list[list[Cell]] = [[] for _ in sizes]
    held: list[Counter[Hashable]] = [Counter() for _ in sizes]
    turns, step = turns_of_piles(sizes), min(len(sizes), _MOST_CHOICES)
    for start in range(0, len(cells), step):
        free = rng.sample(turns[start : start + step], len(turns[start : start + step]))
        for cell in cells[start : start + step]:
            traits = _traits(cell)
            alike = [[held[block][trait] / sizes[block] for trait in traits] for block in free]
            block = free.pop(alike.index(min(alike)))
            blocks[block].append(cell)
            held[block].update(traits)
    return blocks

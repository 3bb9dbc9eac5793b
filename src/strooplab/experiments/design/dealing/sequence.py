"""Balanced, seeded sequences of stimuli.

Trials are dealt like cards. They are dealt into conditions; within each condition into rules,
answers and so on, each deal going on where the last group's ended; then into blocks. So every
factor is even both overall and within the factors before it. Only then is each block ordered.

A trial's stream is usually the rule that it is played under. A switch is a trial whose stream
differs from that of the trial before, and a repeat is one whose stream is the same.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import pairwise
from random import Random
from typing import TypeVar

from strooplab.errors import failure
from strooplab.experiments.design.dealing import no_stimulus_twice
from strooplab.experiments.design.dealing.repetitions import MAX_RUN, reordered
from strooplab.rules.base import Cell, Game, Stimulus
from strooplab.store.settings.trial_settings import NO_STIMULUS_TWICE

_DEALS, _ORDERS = 30, 200  # attempts, before a design counts as impossible
_MOST_REDEALT = 200  # trials; a long deal that fails has not failed by bad luck
T = TypeVar("T")


def block_sizes(trials: int, block_size: int) -> list[int]:
    full, rest = divmod(trials, block_size)
    return [block_size] * full + ([rest] if rest else [])


def sequence(
    game: Game, shares: Mapping[str, float], sizes: Sequence[int], repeats: str, rng: Random
) -> list[list[Stimulus]]:
    """The stimuli of each block."""
    cells = game.cells()
    for attempt in range(_DEALS):
        dealt = _into_blocks(_chosen(cells, shares, sum(sizes), rng), sizes)
        blocks = _ordered(game, dealt, repeats, rng)
        # A tiny last block can force a switch too many. Another deal may make up for it.
        if blocks is not None and (_switches_are_even(game, blocks) or attempt > _DEALS // 2):
            return [[game.deal(cell, rng) for cell in block] for block in blocks]
        if blocks is None and repeats != NO_STIMULUS_TWICE and attempt * sum(sizes) > _MOST_REDEALT:
            break
    limit = {NO_STIMULUS_TWICE: "stimuli", "none": "keys"}.get(repeats, "runs")
    raise failure(f"design.order.{limit}", trials=sum(sizes), most=MAX_RUN)


def _switches_are_even(game: Game, blocks: list[list[Cell]]) -> bool:
    streams = [[cell.stream for cell in block] for block in blocks]
    if game.always_switches or len({stream for block in streams for stream in block}) == 1:
        return True
    return abs(sum(map(_switch_excess, streams))) <= 1


def _turns(weights: Mapping[T, float], rng: Random) -> Iterator[T]:
    """Yield keys without end, keeping each within one turn of its share (the quota method)."""
    keys = [key for key in sorted(weights, key=str) if weights[key]]
    rng.shuffle(keys)
    while len({weights[key] for key in keys}) == 1:
        yield from keys
    exact = {key: Fraction(str(weights[key])) for key in keys}
    share = {key: weight / sum(exact.values()) for key, weight in exact.items()}
    taken = dict.fromkeys(keys, 0)
    while True:
        turn = sum(taken.values()) + 1
        allowed = (key for key in keys if taken[key] < share[key] * turn)
        key = min(allowed, key=lambda key: (taken[key] + 1) / share[key])
        taken[key] += 1
        yield key


def _quotas(shares: Mapping[str, float], count: int, rng: Random) -> dict[str, int]:
    """Whole numbers as near to the shares as can be, by largest remainder."""
    total = sum(Fraction(str(share)) for share in shares.values())
    exact = {name: Fraction(str(shares[name])) * count / total for name in sorted(shares)}
    whole = {name: int(value) for name, value in exact.items()}
    order = sorted(exact, key=lambda name: (whole[name] - exact[name], rng.random()))
    for name in order[: count - sum(whole.values())]:
        whole[name] += 1
    return whole


def _chosen(
    cells: Sequence[Cell], shares: Mapping[str, float], count: int, rng: Random
) -> list[Cell]:
    """The trials, still grouped by condition, stream and each factor."""
    deals: dict[tuple[int, frozenset[str]], Iterator[str]] = {}

    def choose(options: list[Cell], wanted: int, level: int) -> Iterator[Cell]:
        if level > len(options[0].factors):
            yield from (rng.choice(options) for _ in range(wanted))
            return
        groups: dict[str, list[Cell]] = defaultdict(list)
        for cell in options:
            groups[(cell.stream, *cell.factors)[level]].append(cell)
        key = (level, frozenset(groups))
        if key not in deals:
            # Values named after conditions come at those conditions' rates.
            weights = {value: shares.get(value, 0) for value in groups}
            deals[key] = _turns(weights if any(weights.values()) else dict.fromkeys(groups, 1), rng)
        dealt = [next(deals[key]) for _ in range(wanted)]
        values = sorted(set(dealt))
        rng.shuffle(values)
        for value in values:
            yield from choose(groups[value], dealt.count(value), level + 1)

    return [
        cell
        for condition, wanted in _quotas(shares, count, rng).items()
        for cell in choose([c for c in cells if c.condition == condition], wanted, 0)
    ]


def turns_of_piles(sizes: Sequence[int]) -> list[int]:
    """The order in which piles of these sizes take a card, so that they all fill up evenly."""
    turns = (
        ((2 * i + 1) / (2 * size), pile) for pile, size in enumerate(sizes) for i in range(size)
    )
    return [pile for _, pile in sorted(turns)]


def _spread(items: Sequence[T], sizes: Sequence[int]) -> list[list[T]]:
    """Deal the items into piles of these sizes, so that each pile samples the whole list evenly."""
    piles: list[list[T]] = [[] for _ in sizes]
    for item, pile in zip(items, turns_of_piles(sizes), strict=True):
        piles[pile].append(item)
    return piles


def _into_blocks(cells: list[Cell], sizes: Sequence[int]) -> list[list[Cell]]:
    return _spread(sorted(cells, key=lambda cell: cell.stream), sizes)


def _ordered(
    game: Game, blocks: list[list[Cell]], repeats: str, rng: Random
) -> list[list[Cell]] | None:
    mends = repeats == NO_STIMULUS_TWICE
    done: list[list[Cell]] = []
    inside = across = 0  # switches less repeats: within blocks, and counting their joins too
    for block in blocks:
        tail = [cell for earlier in done[-MAX_RUN:] for cell in earlier[-MAX_RUN:]]
        for attempt in range(_ORDERS):
            streams = _streams(game, block, inside, rng)
            within = _switch_excess(streams)
            joined = _switch_excess([cell.stream for cell in tail[-1:]] + streams)
            if game.always_switches:
                fits = not tail or tail[-1].stream != streams[0]
            else:
                fits = abs(across + joined) <= 1 or len({c.stream for c in block + tail}) == 1
            # Balance across two blocks is given up after half the attempts: a break lies between.
            if (fits or attempt > _ORDERS // 2) and (
                filled := _filled(block, streams, tail if mends else None, rng)
            ):
                break
        else:
            return None
        done.append(filled)
        inside, across = inside + within, across + joined
    return done if mends else reordered(game, done, repeats, rng)


def _switch_excess(streams: Sequence[str]) -> int:
    return sum(1 if a != b else -1 for a, b in pairwise(streams))


def _streams(game: Game, block: list[Cell], excess: int, rng: Random) -> list[str]:
    """An order of the block's streams with as many switches as repeats, making up for `excess`."""
    streams = [cell.stream for cell in block]
    names = sorted(set(streams))
    if len(names) == 1:
        return streams
    rng.shuffle(names)
    steps = len(block) - 1
    switches = steps if game.always_switches else (steps - excess + rng.randint(0, 1)) // 2
    counts = [streams.count(name) for name in names]
    if counts[0] < switches // 2 + 1 and counts[1] > counts[0]:
        names.reverse()
        counts.reverse()
    runs = max(2, min(switches + 1, 2 * counts[0], 2 * counts[1] + 1))
    lengths = [_split(counts[0], (runs + 1) // 2, rng), _split(counts[1], runs // 2, rng)]
    return [names[run % 2] for run in range(runs) for _ in range(lengths[run % 2][run // 2])]


def _split(total: int, parts: int, rng: Random) -> list[int]:
    cuts = [0, *sorted(rng.sample(range(1, total), parts - 1)), total]
    return [end - start for start, end in pairwise(cuts)]


def _filled(
    block: list[Cell], streams: list[str], tail: list[Cell] | None, rng: Random
) -> list[Cell]:
    """The block's trials in the order of `streams`.

    Given the `tail` of the trials before, no stimulus comes twice. Empty if that led nowhere.
    """
    slots = [(stream, i > 0 and streams[i - 1] != stream) for i, stream in enumerate(streams)]
    pools: dict[tuple[str, bool], list[Cell]] = {}
    for stream in sorted(set(streams)):
        # Switch and repeat trials get the same mix of conditions.
        own = sorted(
            (c for c in block if c.stream == stream), key=lambda c: (c.condition, rng.random())
        )
        sizes = [slots.count((stream, switch)) for switch in (False, True)]
        pools[stream, False], pools[stream, True] = _spread(own, sizes)
    for pool in pools.values():
        rng.shuffle(pool)
    shuffled = [pools[slot].pop() for slot in slots]
    return shuffled if tail is None else no_stimulus_twice.mended(shuffled, slots, tail, rng)

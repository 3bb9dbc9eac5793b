"""Give a participant a group, and a turn in that group's cycle of counterbalancing."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from itertools import count
from random import Random

from strooplab.errors import failure, nearest
from strooplab.store.settings.protocol import Protocol
from strooplab.text.messages import Option

_BLOCK = 2  # people of each group in a block. With one, a block's last could always be foreseen


@dataclass(frozen=True)
class Allotment:
    group: str
    turn: int  # from 1. Counted within the group, so that each group has every order and key


def allot(
    protocol: Protocol, taken: Collection[Allotment], rng: Random, named: str | None = None
) -> Allotment | None:
    """The next participant's, or None without groups. `taken` are those of the people so far.

    Going by who is there, and not by a list, lets a newcomer fill a withdrawn person's place.
    """
    if named is not None:
        group = group_named(protocol, named)
    elif not protocol.groups:
        return None
    else:
        sizes = Counter(allotment.group for allotment in taken)
        full = (min(sizes[group] for group in protocol.groups) // _BLOCK + 1) * _BLOCK
        group = rng.choice([g for g in protocol.groups for _ in range(full - sizes[g])])
    turns = {allotment.turn for allotment in taken if allotment.group == group}
    return Allotment(group, next(turn for turn in count(1) if turn not in turns))


def group_named(protocol: Protocol, name: str) -> str:
    if not protocol.groups:
        raise failure("design.groups.none", option=Option("group"))
    for group in protocol.groups:
        if group.casefold() == name.strip().casefold():
            return group
    raise failure("design.groups.unknown", nearest(name, protocol.groups), name=name)

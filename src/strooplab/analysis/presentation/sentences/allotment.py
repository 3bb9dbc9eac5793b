"""How groups, orders, keys and sequences were given out, as the sessions' records tell it."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from strooplab.analysis.presentation.sentences.phrases import range_of
from strooplab.store.record import SessionRecord
from strooplab.store.settings.stored import ResolvedPart, StoredSeat, stored_parts, stored_table
from strooplab.text.messages import Message, listed, message

_Lines = Iterator[Message]


@dataclass(frozen=True)
class Taken:
    """One participant's session. A game's record is shared by its players."""

    record: SessionRecord
    participant: str = ""
    words: Mapping[str, str] = field(default_factory=dict)  # each colour's, in the rows
    order: str = ""  # in the rows, which also tell two parts of one variant apart

    @cached_property
    def parts(self) -> tuple[ResolvedPart, ...]:
        return stored_parts(self.record, self.participant)

    @cached_property
    def seat(self) -> StoredSeat | None:
        table = stored_table(self.record)
        return table.seat_of(self.participant) if table else None

    @property
    def on_a_phone(self) -> bool:
        return self.seat is not None and self.seat.input == "touch"

    @property
    def colours(self) -> list[str]:
        return list(dict.fromkeys(colour for own in self.parts for colour in own.game.colours))

    @property
    def was_drawn(self) -> bool:
        """A published page knows of others only by its link's number, or from JATOS."""
        handed_in = self.record.handed_in
        return handed_in is not None and not (
            handed_in.claimed or "number" in handed_in.from_address
        )

    @cached_property
    def turns(self) -> dict[str, object]:
        """Of each thing that takes turns over participants, what this one got. None if unknown."""
        if not self.parts or self.parts[0].at_table:
            return {}
        protocol, found = self.parts[0].protocol, dict[str, object]()
        # Parts that belong to different groups have no order.
        groups = Counter(own.part.group for own in self.parts)
        if (
            "order" in protocol.counterbalance
            and groups.pop(None, 0) + max([0, *groups.values()]) > 1
        ):
            names = self.record.order
            known = self.order or (tuple(names) if len(set(names)) == len(names) else None)
            found["order"] = None if groups else known or None
        if "keys" in protocol.counterbalance and self.colours:
            cycle = math.lcm(*(len(own.game.colours) or 1 for own in self.parts))
            found["keys"] = (self.record.key_mapping or 0) % cycle
        if any(own.part.rotate for own in self.parts):
            found["items"] = None
        return found


def _first_sessions(sessions: Sequence[Taken]) -> list[Taken]:
    return list({taken.participant: taken for taken in reversed(sessions)}.values())


def _outcomes(sessions: Sequence[Taken], what: str) -> Counter[object]:
    return Counter(own.turns[what] for own in _first_sessions(sessions) if what in own.turns)


def unvaried(sessions: Sequence[Taken]) -> set[str]:
    """What was meant to take turns, and came out the same for everyone."""
    numbers = {own.record.turn or own.record.number for own in sessions}
    counts = {what: _outcomes(sessions, what) for what in ("order", "keys", "items")}
    return {what for what, own in counts.items() if len(numbers if None in own else own) == 1}


def of_session(taken: Taken, same_for_all: set[str]) -> _Lines:
    protocol, handed_in = taken.parts[0].protocol, taken.record.handed_in
    if protocol.groups:
        way: str = protocol.assign
        if handed_in:
            by_number = (
                "drawn" if taken.was_drawn else "claimed" if handed_in.claimed else "in_turn"
            )
            way = "by_link" if "group" in handed_in.from_address else by_number
        yield message(f"procedure.groups.{way}", groups=listed(protocol.groups, 20))
    for what in taken.turns:
        if taken.was_drawn:
            yield message(f"procedure.drawn.{what}")
        elif what not in same_for_all:
            yield message(f"procedure.balanced.{what}")


def of_all(sessions: Sequence[Taken]) -> _Lines:
    """How evenly it came out among those who are analysed, and who shared a sequence."""
    for what in ("order", "keys"):
        counts = _outcomes(sessions, what)
        if None not in counts and counts.total() > 1:
            key = f"procedure.spread.{what}" if len(counts) > 1 else f"procedure.same.{what}"
            yield message(key, n=len(counts), each=range_of(counts.values()))
    dealt = [own for own in sessions if own.parts and not own.parts[0].at_table]
    seeds = Counter(own.record.seed for own in dealt if own.record.seed is not None)
    is_fixed = any(own.record.seed == own.parts[0].protocol.seed for own in dealt)
    if len(seeds) == 1 and seeds.total() == len(dealt) and (is_fixed or len(dealt) > 1):
        yield message("procedure.seed", seed=str(next(iter(seeds))))
    elif len(seeds) < seeds.total():
        yield message("procedure.seeds", n=len(seeds), sessions=seeds.total())

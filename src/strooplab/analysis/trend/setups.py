"""A session's computer, display, input and protocol. Only sessions of one setup are compared."""

from contextlib import suppress
from typing import NamedTuple

from strooplab.analysis.core.setup_settings import (
    LOOK_KEYS,
    TRIAL_KEYS,
    design_settings,
    telling_dealing,
)
from strooplab.analysis.core.stored_tasks import table_in
from strooplab.store.record import JsonTable, SessionRecord

# A session's mean RT depends on its length too, so a history is stricter than a report.
_PART_KEYS = ("variant", "trials", "block_size", *TRIAL_KEYS)
_SAME_RATE = 0.04  # a measured refresh rate differs a little each time


class Setup(NamedTuple):
    computer: str
    display: str
    input: str
    protocol: str


_WORDS = Setup("computer", "display", "input device", "protocol")


def setup_of(
    record: SessionRecord, variant: str, source: str, input: str, rates: list[float]
) -> Setup:
    """`rates` holds the refresh rates of this person's earlier sessions, and gains new ones."""
    display, protocol = record.display, record.protocol
    size = [display.width_px, display.height_px, display.full_screen]
    parts = protocol.get("part")
    design = [
        [protocol.get(key) for key in LOOK_KEYS],
        [_design(protocol, part) for part in (parts if isinstance(parts, list) else [])],
        table_in(protocol, "voice").get("card_and_call"),
        record.key_mapping,
    ]
    microphone = record.microphone and record.microphone.name
    return Setup(
        repr((source, record.machine.id)),
        repr((size, _rate(display.refresh_hz, rates))),
        repr((input, record.keyboard, microphone)),
        repr((variant, design)),
    )


def changes(before: Setup, after: Setup) -> list[str]:
    return [word for word, old, new in zip(_WORDS, before, after, strict=True) if old != new]


def _design(protocol: JsonTable, part: object) -> list[object]:
    with suppress(LookupError, TypeError, AttributeError):  # the file was edited out of shape
        if isinstance(part, dict):
            own = design_settings(protocol, part)
            return [*map(part.get, _PART_KEYS), telling_dealing(part), own]
    return []


def _rate(hz: float | None, known: list[float]) -> float | None:
    if hz is None or not hz > 0:
        return None
    for rate in known:
        if abs(hz - rate) <= _SAME_RATE * rate:
            return rate
    known.append(hz)
    return hz

"""A session's computer, display, input and protocol. Only sessions of one setup are compared."""

from typing import NamedTuple

from strooplab.store.record import SessionRecord
from strooplab.store.settings.comparing import setting_values
from strooplab.store.settings.described import HISTORY
from strooplab.store.settings.stored import stored_parts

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
    display = record.display
    size = [display.width_px, display.height_px, display.full_screen]
    design = [
        (own.part.variant, sorted(setting_values(own, HISTORY, one_person=True).items()))
        for own in stored_parts(record)
    ]
    microphone = record.microphone and record.microphone.name
    return Setup(
        repr((source, record.machine.id)),
        repr((size, _rate(display.refresh_hz, rates))),
        repr((input, record.keyboard, microphone)),
        # A protocol that cannot be read is like only its exact copies.
        repr((variant, design or record.protocol, record.key_mapping)),
    )


def changes(before: Setup, after: Setup) -> list[str]:
    return [word for word, old, new in zip(_WORDS, before, after, strict=True) if old != new]


def _rate(hz: float | None, known: list[float]) -> float | None:
    if hz is None or not hz > 0:
        return None
    for rate in known:
        if abs(hz - rate) <= _SAME_RATE * rate:
            return rate
    known.append(hz)
    return hz

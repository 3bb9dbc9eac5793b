"""What a session's runs in a scanner say about its pulses."""

from collections.abc import Iterator
from itertools import pairwise
from statistics import median_low

from strooplab.store.record import ScannerRun, SessionRecord
from strooplab.store.row import SIMULATED
from strooplab.store.settings.stored import stored_parts
from strooplab.text.messages import Message, message

_SAME_TR = 0.01  # the share by which the pulses' TR may differ from the stated one


def stated_tr_ms(record: SessionRecord) -> float | None:
    scanners = (own.protocol.scanner for own in stored_parts(record))
    return next((scanner.tr_ms for scanner in scanners if scanner), None)


def pulse_warnings(record: SessionRecord) -> Iterator[Message]:
    if not record.runs or not (tr_ms := stated_tr_ms(record)):
        return
    if record.source != SIMULATED and any(run.simulated for run in record.runs):
        yield message("window.pulses.simulated", who=record.participant)
    for number, run in enumerate(record.runs, 1):
        about = {"who": record.participant, "run": number}
        measured = _tr_ms(run) or tr_ms
        if abs(measured - tr_ms) > _SAME_TR * tr_ms:
            yield message("window.pulses.other_tr", measured=measured, stated=tr_ms, **about)
        # The scanner may stop a little before the run does, so the last volume is not asked for.
        times = [*run.pulses_ms, max([run.length_ms - measured / 2, *run.pulses_ms])]
        missing = sum(max(round((b - a) / measured) - 1, 0) for a, b in pairwise(times))
        if missing:
            yield message(
                "window.pulses.missing", missing=missing, seen=len(run.pulses_ms), **about
            )


def _tr_ms(run: ScannerRun) -> float:
    """The mean of the usual gaps between pulses, which leaves out those across a lost one."""
    gaps = [b - a for a, b in pairwise(run.pulses_ms)]
    middle = median_low(gaps or [0])
    usual = [gap for gap in gaps if abs(gap - middle) < middle / 4]
    return sum(usual) / len(usual) if usual else 0

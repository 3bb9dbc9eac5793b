"""Sentences for the methods on a part's clock, points, schedule and scanner."""

from collections.abc import Iterator

from strooplab.store.settings.protocol import Part, Scanner
from strooplab.store.settings.trial_settings import Choices, Exponential, Wait
from strooplab.text.messages import Listed, Message, joined, listed, message
from strooplab.text.numbers import number


def _wait(wait: Wait) -> Message | Listed:
    """To stand before "ms"."""
    if isinstance(wait, Choices):
        return listed(map(number, sorted(set(wait.choices))), 12, "or")
    span = (wait.min, wait.max) if isinstance(wait, Exponential) else wait
    return joined(dict.fromkeys(map(number, span)), "–")


def timing(part: Part) -> Iterator[Message]:
    wait, fixation = part.onset_interval_ms or part.gap_ms, _wait(part.fixation_ms)
    if part.onset_interval_ms:
        yield message("procedure.pace.schedule", interval=_wait(wait))
    elif part.gap_ms == part.fixation_ms == (0, 0):
        yield message("procedure.pace.at_once")
    else:
        yield message("procedure.times", fixation=fixation, gap=_wait(wait))
    if isinstance(wait, Exponential):
        yield message("procedure.pace.exponential", mean=number(wait.mean))


def clock_and_points(part: Part) -> Iterator[Message]:
    if part.time_limit_s:
        yield message("procedure.pace.clock", seconds=part.time_limit_s)
    if points := part.points:
        right, wrong = number(points.right), number(points.wrong)
        yield message("procedure.pace.points", right=right, wrong=wrong)


def in_scanner(scanner: Scanner) -> Iterator[Message]:
    times = {"tr": scanner.tr_ms, "before": scanner.lead_in_ms}
    yield message("procedure.pace.scanner", **times)
    if scanner.dummy_volumes:
        yield message("procedure.pace.dummies", n=scanner.dummy_volumes)

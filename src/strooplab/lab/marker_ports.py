"""Send markers to Lab Streaming Layer and to a serial port."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from strooplab.errors import cause_of, failure
from strooplab.store.settings.protocol import MarkerSettings
from strooplab.text.messages import Text, message

STREAM = "strooplab"


class SerialPulses:
    """Holds each code on a trigger box's lines for the pulse's width, then lowers them."""

    def __init__(self, port: Any, width_ms: float) -> None:
        self._port, self._width_s = port, width_ms / 1000
        self._lock = threading.Lock()
        self._high: object | None = None  # stands for the pulse that is on the lines
        self.lost = 0  # codes that the port did not take
        self._write(0)

    def send(self, code: int) -> None:
        with self._lock:
            # An amplifier reads a change of the lines, so two codes need a zero between them.
            if self._high is not None:
                self._write(0)
            self.lost += not self._write(code)
            self._high = pulse = object()
        threading.Timer(self._width_s, self._lower, [pulse]).start()

    def close(self) -> None:
        if self._high is not None:
            time.sleep(self._width_s)
            self._lower(self._high)

    def _lower(self, pulse: object) -> None:
        with self._lock:
            if pulse is not None and self._high is pulse:
                self._write(0)
                self._high = None

    def _write(self, code: int) -> bool:
        try:
            return bool(self._port.write(bytes((code,))) == 1)
        except OSError:
            return False  # a pulled cable must not end the session: the rows are still good


class MarkerPorts:
    def __init__(self, outlet: Any, lsl_clock: Any, pulses: SerialPulses | None) -> None:
        self._outlet, self._lsl_clock, self._pulses = outlet, lsl_clock, pulses
        self.clock: Callable[[], float] | None = None  # the window's, set once it is open

    def send(self, code: int, label: str, time: float) -> None:
        if self._pulses is not None:
            self._pulses.send(code)
        if self._outlet is not None and self.clock:
            self._outlet.push_sample([f"{code}/{label}"], self._lsl_clock() - (self.clock() - time))


@contextmanager
def open_markers(
    settings: MarkerSettings, participant: str, warn: Callable[[Text], None]
) -> Iterator[MarkerPorts | None]:
    if not settings.lsl and not settings.serial:
        yield None
        return
    with ExitStack() as closing:
        port = closing.enter_context(_serial(settings)) if settings.serial else None
        outlet, lsl_clock = _outlet(participant) if settings.lsl else (None, None)
        pulses = SerialPulses(port, settings.pulse_ms) if port else None
        try:
            yield MarkerPorts(outlet, lsl_clock, pulses)
        finally:
            if pulses:
                pulses.close()
            if pulses and pulses.lost:
                warn(message("window.markers_lost", serial=settings.serial, markers=pulses.lost))


def _serial(settings: MarkerSettings) -> Any:
    import serial

    try:
        # A timeout of 0 would spin for ever on a full buffer, and a very short one can pass
        # after the byte has gone.
        return serial.Serial(settings.serial, settings.baud, write_timeout=0.1)
    except (OSError, ValueError) as error:
        raise failure("window.serial_port", serial=settings.serial, cause=cause_of(error)) from None


def _outlet(participant: str) -> tuple[Any, Any]:
    try:
        import pylsl
    except (ImportError, RuntimeError) as error:
        raise failure("window.no_pylsl", cause=str(error).splitlines()[0]) from None
    # With the same source id, a recorder picks the stream up again after a resume.
    source = f"{STREAM}-{participant}"
    info = pylsl.StreamInfo(STREAM, "Markers", 1, pylsl.IRREGULAR_RATE, "string", source)
    return pylsl.StreamOutlet(info), pylsl.local_clock

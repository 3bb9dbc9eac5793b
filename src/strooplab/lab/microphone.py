"""Continuous capture into memory, on the clock that stamps the flips."""

from __future__ import annotations

import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from strooplab.errors import StrooplabError, cause_of
from strooplab.speech.sound import MIN_RATE, Sound
from strooplab.text.messages import Message, message

_KEPT_S = 130  # more than the longest trial
_STALL_S = 3.0  # without a block, the device is taken for lost
_SLIP_S = 0.02  # a greater jump between the two clocks means that samples were dropped
_ADVICE = message("voice.check_microphone")


class MicrophoneError(StrooplabError):
    """There is no microphone, or it has stopped."""


class AudioBlock(NamedTuple):
    samples: NDArray[np.float32]
    position: int  # of its first sample in the stream
    time: float  # of its first sample, by the device's report; a late report makes it too late
    overflow: bool


@dataclass(frozen=True)
class Clip:
    sound: Sound
    start: float  # the clock's time at the first sample
    broken: bool  # samples were dropped, so times within it cannot be trusted


def splice(blocks: list[AudioBlock], rate: int, start: float, end: float) -> Clip:
    """The blocks' audio between two times.

    Each clip is tied to the clock by its own blocks, so the drift of the sound card's
    crystal never adds up. Reports come late but never early, so the earliest ones count.
    """
    offsets = np.array(
        [block.time - (block.position - blocks[0].position) / rate for block in blocks]
    )
    zero = float(np.quantile(offsets, 0.05))
    # A stall makes reports late for a while. Dropped samples make them late for good.
    ends = max(1, len(offsets) // 4)
    slipped = abs(offsets[-ends:].min() - offsets[:ends].min()) > _SLIP_S
    samples = np.concatenate([block.samples for block in blocks]).astype(np.float64)
    first, last = round((start - zero) * rate), round((end - zero) * rate)
    samples = np.pad(samples[max(0, first) : max(0, last)], (max(0, -first), 0))
    broken = bool(slipped) or any(block.overflow for block in blocks[1:])
    return Clip(Sound(samples, rate), zero + first / rate, broken)


class Microphone:
    def __init__(self, clock: Callable[[], float], device: str = "") -> None:
        """`clock` gives seconds. `device` is part of an input's name; empty for the system's."""
        self._clock = clock
        self._blocks: deque[AudioBlock] = deque()
        self._count = 0
        self._arrived = clock()
        self._latency = 0.0
        sounddevice = _sounddevice()
        info = _input_device(sounddevice, device)
        self.name = str(info["name"])
        self.rate = round(info["default_samplerate"])
        if self.rate < MIN_RATE:
            raise MicrophoneError(message("voice.low_rate", name=self.name, rate=self.rate))
        try:
            self._stream = sounddevice.InputStream(
                device=info["index"],
                samplerate=self.rate,
                channels=1,
                dtype="float32",
                blocksize=0,  # use the driver's own size: PortAudio misdates blocks that it cuts up
                # The delay is allowed for, so a roomy buffer costs nothing and drops less.
                latency=max(0.05, info["default_high_input_latency"]),
                callback=self._take,
            )
            self._latency = float(self._stream.latency)
            self._stream.start()
        except sounddevice.PortAudioError as error:
            raise self.error(message("voice.cannot_be_opened", cause=error.args[0])) from None
        self._arrived = clock()
        while not self._blocks:
            if self._stalled():
                self.close()
                raise self.error(message("voice.delivers_nothing"))
            time.sleep(0.01)

    def describe(self) -> dict[str, object]:
        return {
            "name": self.name,
            "rate_hz": self.rate,
            "latency_ms": round(self._latency * 1e3, 1),
        }

    def heard_until(self) -> float:
        """The time up to which audio has arrived. Raises once the device has stopped."""
        if self._stalled():
            raise self.error(message("voice.stopped"))
        last = self._blocks[-1]
        return float(last.time + len(last.samples) / self.rate)

    def record(self, start: float, end: float) -> Clip:
        """What has arrived of the audio between two times."""
        blocks = []
        for block in reversed(self._blocks.copy()):
            blocks.append(block)
            if block.time < start - 0.1:
                break
        return splice(blocks[::-1], self.rate, start, end)

    def error(self, state: Message) -> MicrophoneError:
        return MicrophoneError(
            message("voice.microphone", name=self.name, state=state, advice=_ADVICE)
        )

    def close(self) -> None:
        with suppress(Exception):  # a device that is gone cannot be stopped, and need not be
            self._stream.abort()
        with suppress(Exception):
            self._stream.close()

    def _stalled(self) -> bool:
        return self._clock() - self._arrived > _STALL_S

    def _take(self, data: NDArray[np.float32], frames: int, stamps: Any, status: Any) -> None:
        self._arrived = now = self._clock()
        age = stamps.currentTime - stamps.inputBufferAdcTime
        if not stamps.inputBufferAdcTime or not abs(age) < _STALL_S:
            age = self._latency  # some drivers stamp nothing, and report only their usual delay
        # Other drivers stamp the block's end. Its first sample is at least a block's length old.
        began = now - max(age, frames / self.rate)
        self._blocks.append(
            AudioBlock(data[:, 0].copy(), self._count, began, status.input_overflow)
        )
        self._count += frames
        if self._count - self._blocks[0].position > _KEPT_S * self.rate:
            self._blocks.popleft()


def _sounddevice() -> Any:
    try:
        import sounddevice
    except OSError:
        raise MicrophoneError(message("voice.no_portaudio")) from None
    except Exception as error:  # PortAudio starts on import, and fails without a sound system
        raise MicrophoneError(
            message("voice.no_sound_system", cause=cause_of(error), advice=_ADVICE)
        ) from None
    return sounddevice


def _input_device(sounddevice: Any, wanted: str) -> Any:
    inputs = [info for info in sounddevice.query_devices() if info["max_input_channels"]]
    if not inputs:
        raise MicrophoneError(message("voice.no_microphone", advice=_ADVICE))
    if not wanted:
        default = sounddevice.default.device[0]
        return next((info for info in inputs if info["index"] == default), inputs[0])
    for info in sorted(inputs, key=lambda info: info["name"] != wanted):
        if wanted.casefold() in info["name"].casefold():
            return info
    names = ", ".join(f"'{name}'" for name in dict.fromkeys(info["name"] for info in inputs))
    raise MicrophoneError(message("voice.no_such_microphone", wanted=wanted, names=names))

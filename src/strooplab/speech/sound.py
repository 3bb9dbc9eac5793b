"""A stretch of mono audio, and its files."""

from __future__ import annotations

import io
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import soundfile
from numpy.typing import NDArray

from strooplab.errors import failure

Floats = NDArray[np.float64]

MIN_RATE, MAX_RATE = 8_000, 384_000
MAX_SECONDS = 120
SUFFIXES = (".wav", ".flac", ".ogg", ".aiff", ".aif", ".mp3")


@dataclass(frozen=True, eq=False)
class Sound:
    samples: Floats  # full scale is 1
    rate: int

    @property
    def seconds(self) -> float:
        return len(self.samples) / self.rate

    def between(self, start: float, end: float) -> Sound:
        first, last = (max(0, round(at * self.rate)) for at in (start, end))
        return Sound(self.samples[first:last], self.rate)


def mono(channels: Floats) -> Floats:
    """The liveliest channel. A mix would cancel a microphone that is wired in opposite phases."""
    return channels[:, int(channels.var(axis=0).argmax())] if len(channels) else channels[:, 0]


def read_sound(path: Path) -> Sound:
    # Opened here, so that a missing file is named as such and not as a "System error".
    try:
        with path.open("rb") as raw, soundfile.SoundFile(raw) as file:
            rate = int(file.samplerate)
            if not MIN_RATE <= rate <= MAX_RATE:
                raise failure(
                    "voice.sample_rate", file=path, rate=rate, min_rate=MIN_RATE, most=MAX_RATE
                )
            if file.frames > MAX_SECONDS * rate:
                raise failure("voice.too_long", file=path, most=MAX_SECONDS)
            samples = mono(file.read(dtype="float64", always_2d=True))
    except soundfile.SoundFileError:
        raise failure("voice.no_sound_file", file=path) from None
    except OSError as error:
        raise failure("common.at", place=path, cause=error.strerror) from None
    if not np.isfinite(samples).all():
        raise failure("voice.not_numbers", file=path)
    return Sound(samples, rate)


def wav_bytes(sound: Sound) -> bytes:
    """16-bit PCM, which every player and browser reads."""
    buffer = io.BytesIO()
    soundfile.write(buffer, sound.samples.clip(-1, 1), sound.rate, "PCM_16", format="WAV")
    return buffer.getvalue()

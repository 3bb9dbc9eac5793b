"""Synthetic answers: espeak-ng's voices, claps, drums, "psst" and coughs."""

import io
import subprocess
from functools import cache

import numpy as np
import soundfile
from scipy import signal

from strooplab.speech.sound import Sound

RATE = 22_050  # espeak-ng's own


@cache
def say(text, voice="en", speed=160, pitch=50):
    """A word that begins at its first sample."""
    command = ["espeak-ng", "--stdout", "-z", "-v", voice, "-s", str(speed), "-p", str(pitch), text]
    wav = subprocess.run(command, capture_output=True, check=True).stdout
    samples, rate = soundfile.read(io.BytesIO(wav))
    loud = np.flatnonzero(np.abs(samples) > 0.002)
    return Sound(0.5 * samples[loud[0] : loud[-1] + 1], rate)


def _hiss(rng, seconds, low, high):
    sos = signal.butter(2, (low, high), "bandpass", fs=RATE, output="sos")
    samples = signal.sosfilt(sos, rng.normal(size=round(seconds * RATE)))
    return samples / samples.std()


def _decay(samples, seconds):
    return samples * np.exp(-np.arange(len(samples)) / RATE / seconds)


def _scaled(samples, peak=0.4):
    return Sound(samples * peak / np.abs(samples).max(), RATE)


def clap(rng):
    centre = rng.uniform(1300, 1900)
    return _scaled(_decay(_hiss(rng, 0.2, centre / 2, centre * 2), rng.uniform(0.015, 0.03)))


def drum(rng):
    """Three to five knocks on a table."""
    knocks = []
    for _ in range(rng.integers(3, 6)):
        seconds = rng.uniform(0.1, 0.15)
        knock = _hiss(rng, seconds, 110, 400) + 0.1 * _hiss(rng, seconds, 400, 3000)
        knocks.append(rng.uniform(0.6, 1) * _decay(knock, 0.025))
    return _scaled(np.concatenate(knocks))


def psst(rng):
    s = _hiss(rng, rng.uniform(0.25, 0.45), rng.uniform(4000, 5000), 9000)
    p, t = _decay(_hiss(rng, 0.03, 300, 3000), 0.008), _decay(_hiss(rng, 0.06, 3000, 7000), 0.02)
    s *= signal.windows.tukey(len(s), 0.3)
    return _scaled(np.concatenate([p, s, np.zeros(RATE // 20), t]), 0.2)


def cough(rng):
    bursts = [_decay(_hiss(rng, 0.22, 250, rng.uniform(1500, 3000)), 0.09) for _ in range(2)]
    return _scaled(np.concatenate(bursts))


NOISES = {"clap": clap, "drum": drum, "psst": psst, "cough": cough}


def take(answer, rng, voice="en"):
    """One take of a word or a noise; no two are the same."""
    if answer in NOISES:
        return NOISES[answer](rng)
    word = say(answer, voice, rng.integers(130, 200), rng.integers(35, 65))
    return Sound(word.samples * rng.uniform(0.5, 1), word.rate)


def resampled(sound, rate):
    return Sound(signal.resample_poly(sound.samples, rate, sound.rate), rate)


def in_noise(sound, rng, delay=0.3, below_db=40, tail=0.3):
    """The sound after a delay, in white noise so far below its RMS."""
    before, after = (np.zeros(round(seconds * sound.rate)) for seconds in (delay, tail))
    samples = np.concatenate([before, sound.samples, after])
    level = sound.samples.std() * 10 ** (-below_db / 20)
    return Sound(samples + rng.normal(0, level, len(samples)), sound.rate)


@cache
def examples_of(answers, voice="en"):
    """Three takes of each answer, for a string of answers such as "red blue"."""
    rng = np.random.default_rng(7)
    return {answer: [take(answer, rng, voice) for _ in range(3)] for answer in answers.split()}


def joined(*parts):
    """Sounds, and pauses in seconds, one after the other."""
    pieces = [p.samples if isinstance(p, Sound) else np.zeros(round(p * RATE)) for p in parts]
    return Sound(np.concatenate(pieces), RATE)


def louder(sound, factor):
    return Sound((sound.samples * factor).clip(-1, 1), sound.rate)


def key_click(rng):
    """A key going down and coming up."""
    down, up = (_scaled(_decay(_hiss(rng, 0.06, 800, 6000), 0.008), peak) for peak in (0.4, 0.2))
    return joined(down, 0.04, up)

"""Recognition, doubt, onset and speed of the speech scorer, on real and on synthetic voices.

    python benchmarks/speech.py [--splits N]

Real voices are read from $STROOPLAB_REFERENCE_DATA/speech: a folder per speaker, with
examples/WORD/*.wav, answers/WORD_N.wav and answers/other_*.wav. Synthetic ones need espeak-ng.
"""

import argparse
import os
import sys
import time
from pathlib import Path

import numpy as np
from rich.console import Console
from rich.table import Table

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))

from strooplab.speech.examples import read_examples
from strooplab.speech.onset import find_sounds
from strooplab.speech.recogniser import Recogniser
from strooplab.speech.sound import read_sound
from support.sounds import in_noise, resampled, take

# Voice, answers, sounds outside the set, sample rate, dB by which the noise lies below.
SYNTHETIC = [
    ("en", "red blue yellow green", "black brown table cough", 48_000, 40),
    ("de+f3", "rot blau gelb grün", "schwarz weiss Tisch cough", 44_100, 30),
    ("fr+m3", "rouge bleu jaune vert", "noir blanc table cough", 8_000, 30),
    ("es+f2", "rojo azul amarillo clap drum psst", "verde mesa negro cough", 16_000, 30),
    ("nl+m2", "rood blauw geel clap drum psst", "zwart wit tafel cough", 96_000, 20),
    ("en+f4", "contra", "red oops table cough clap", 22_050, 40),
]


def score(examples, answers):
    """A row per answer: outside the set, right, sure, seconds."""
    recogniser = Recogniser(examples)
    rows = []
    for word, sound in answers:
        began = time.perf_counter()
        heard = recogniser.hear(sound)
        seconds = time.perf_counter() - began
        rows.append((word not in examples, heard.answer == word, heard.sure, seconds))
    return rows


def summary(rows):
    outside, right, sure, seconds = map(np.array, zip(*rows, strict=True))
    shares = (right[~outside], sure[~outside], right[sure & ~outside], ~sure[outside])
    times = np.percentile(seconds * 1000, [50, 95])
    return [
        str((~outside).sum()),
        *(f"{s.mean():.1%}" for s in shares),
        *map("{:.0f}".format, times),
    ]


def read_speaker(folder):
    paths = sorted(folder.glob("answers/*.wav"))
    answers = [(path.name.split("_")[0], read_sound(path)) for path in paths]
    return read_examples(folder / "examples"), answers


def other_split(examples, answers, rng):
    """Three takes of each word, drawn from all of them, as the examples."""
    pool = answers + [(word, sound) for word, takes in examples.items() for sound in takes]
    drawn = {word: [] for word in examples}
    rest = []
    for index in rng.permutation(len(pool)):
        word, sound = pool[index]
        if word in drawn and len(drawn[word]) < 3:
            drawn[word].append(sound)
        else:
            rest.append((word, sound))
    return drawn, rest


def real_rows(speakers, splits, rng):
    given = {name: score(*speaker) for name, speaker in speakers.items()}
    yield from ((f"real: {name}", rows) for name, rows in given.items())
    yield "real: all", [row for rows in given.values() for row in rows]
    drawn = [other_split(*speaker, rng) for speaker in speakers.values() for _ in range(splits)]
    yield f"real: {splits} other splits", [row for split in drawn for row in score(*split)]
    for below in (40, 20):
        rows = []
        for examples, answers in speakers.values():
            noisy = [(w, in_noise(resampled(s, 44_100), rng, below_db=below)) for w, s in answers]
            rows += score(examples, noisy)
        yield f"real: 44.1 kHz, noise -{below} dB", rows


def synthetic_rows(rng):
    for voice, inside, outside, rate, below in SYNTHETIC:
        words = inside.split() * (3 + 24 // len(inside.split())) + outside.split() * 2
        takes = [(word, resampled(take(word, rng, voice), rate)) for word in words]
        takes = [(word, in_noise(sound, rng, below_db=below)) for word, sound in takes]
        given = 3 * len(inside.split())
        examples = {word: [s for w, s in takes[:given] if w == word] for word in inside.split()}
        label = f"synthetic: {voice}, {rate / 1000:g} kHz, -{below} dB"
        yield label, score(examples, takes[given:])


def onset_rows(name, sounds, rng):
    def onset_ms(sound):
        spans = find_sounds(sound)
        return spans[0].start * 1000 if spans else np.inf

    def delayed(sound, below):
        delay = rng.integers(sound.rate // 10, sound.rate) / sound.rate
        return onset_ms(in_noise(sound, rng, delay, below)) - delay * 1000

    plain = np.array([onset_ms(sound) for sound in sounds])
    first, second, loud = (np.array([delayed(s, db) for s in sounds]) for db in (40, 40, 20))
    for label, errors in (
        ("delayed in noise -40 dB, against the original", first - plain),
        ("two delays in noise -40 dB", first - second),
        ("delayed in noise -20 dB, against the original", loud - plain),
    ):
        sizes = np.abs(errors)
        within = f"{np.count_nonzero(sizes <= 2)} of {len(sizes)}"
        yield f"{name}: {label}", within, f"{np.median(sizes):.2f}", f"{sizes.max():.1f}"


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--splits", type=int, default=5, help="other choices of examples")
    splits = parser.parse_args().splits
    rng = np.random.default_rng(1)
    reference = os.environ.get("STROOPLAB_REFERENCE_DATA")
    folders = sorted(Path(reference).glob("speech/*/")) if reference else []
    speakers = {folder.name: read_speaker(folder) for folder in folders}
    if not speakers:
        print("STROOPLAB_REFERENCE_DATA names no real voices; these figures are all synthetic.")

    words = Table(
        "voices", "words", "right", "sure", "right if sure", "outside unsure", "ms", "ms, 95%"
    )
    for label, rows in [
        *(real_rows(speakers, splits, rng) if speakers else []),
        *synthetic_rows(rng),
    ]:
        words.add_row(label, *summary(rows))

    onsets = Table("onset", "within 2 ms", "median error, ms", "largest, ms")
    soft = ["six", "five", "three", "red", "blue", "yellow", "green", "clap", "drum", "psst"]
    sets = {
        "real": [sound for _, answers in speakers.values() for _, sound in answers],
        "synthetic": [take(word, rng, row[0]) for word in soft for row in SYNTHETIC],
    }
    for name, sounds in sets.items():
        for row in onset_rows(name, sounds, rng) if sounds else []:
            onsets.add_row(*row)
    Console(width=120).print(words, onsets)


if __name__ == "__main__":
    main()

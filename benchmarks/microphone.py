"""How steadily the microphone's audio is dated, through PortAudio and a private PulseAudio.

    python benchmarks/microphone.py [--claps N]

A train of claps exactly 1 s apart plays into a null sink, whose clock drifts as a sound card's
does. Each clap is cut out and dated as a trial's answer is. The error is its distance from the
best even train, so this shows the jitter, and not a constant lag.
"""

import argparse
import os
import sys
import threading
import time
from contextlib import closing
from pathlib import Path

import numpy as np
from rich.console import Console
from rich.table import Table
from scipy import stats

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))

from strooplab.lab.microphone import Microphone
from strooplab.speech.onset import find_sounds
from support.pulse import private_pulse
from support.sounds import clap, joined


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--claps", type=int, default=40)
    claps = parser.parse_args().claps
    one = clap(np.random.default_rng(0))
    train = joined(*[joined(0.4, one, 0.6 - one.seconds)] * claps)
    times, gaps = [], 0
    with private_pulse() as pulse:
        os.environ.update(pulse.env)
        with closing(Microphone(time.perf_counter)) as microphone:
            time.sleep(1)
            # With a long buffer, a busy machine leaves no hole in the train itself.
            player = threading.Thread(target=pulse.play, args=[train, 2000])
            began = time.perf_counter()
            player.start()
            for index in range(claps):
                while microphone.heard_until() < began + index + 1:
                    time.sleep(0.02)
                clip = microphone.record(began + index, began + index + 1)
                gaps += clip.broken
                spans = [] if clip.broken else find_sounds(clip.sound)
                times += [(index, clip.start + span.start - began - index) for span in spans[:1]]
            player.join()
    indices, seconds = np.array(times).T
    line = stats.siegelslopes(seconds, indices)
    errors = np.abs(seconds - line.intercept - line.slope * indices) * 1000
    table = Table("claps timed", "flagged audio-gap", "robust SD, ms", "95%, ms", "largest, ms")
    sizes = (1.4826 * np.median(errors), np.percentile(errors, 95), errors.max())
    table.add_row(f"{len(times)} of {claps}", str(gaps), *(f"{size:.2f}" for size in sizes))
    Console(width=120).print(table, f"The sink's clock ran {-line.slope * 1e6:+.0f} ppm fast.")


if __name__ == "__main__":
    main()

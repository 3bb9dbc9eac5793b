"""Time to the first screen beside a bare PsychoPy script, and a session of 5,000 trials.

Usage: python benchmarks/window.py [--trials 5000] [--starts 7]
"""

import argparse
import os
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path
from statistics import median

import psutil
from rig import private_screen

from strooplab.experiments.design.display_contexts import base_context
from strooplab.experiments.design.study import load_study
from strooplab.experiments.session.loop import run_session
from strooplab.experiments.session.recording import start
from strooplab.experiments.session.responder import KeysAndPointer
from strooplab.lab.opening import WindowOptions, open_window

BARE = [sys.executable, str(Path(__file__).resolve().parent / "peers" / "psychopy_bare.py")]


def first_screen_s(*args, **options):
    """From the start of the process until bright text is on the screen."""
    with private_screen(1280, 800) as screen:
        began = time.perf_counter()
        process = screen.launch(*args, **options)
        # Each program has text across one of these lines.
        line = [(x, y) for x in range(560, 720, 2) for y in (58, 400)]
        seen = screen.wait(
            lambda: any(min(screen.pixel(*p)) > 180 for p in line), process, every=0.01
        )
        return seen - began


def help_s():
    began = time.perf_counter()
    subprocess.run([sys.executable, "-m", "strooplab", "--help"], check=True, capture_output=True)
    return time.perf_counter() - began


def starts(count, folder):
    pairs = [
        (first_screen_s("run", "stroop", "--out", folder), first_screen_s(command=BARE))
        for _ in range(count)
    ]
    ours, bare = map(median, zip(*pairs, strict=True))
    print(f"First screen: {ours:.2f} s; bare PsychoPy {bare:.2f} s; ratio {ours / bare:.2f}")
    print(f"--help: {median(help_s() for _ in range(count)):.3f} s\n")


class Hasty(KeysAndPointer):
    """Taps a real key as soon as each stimulus is up, and notes the memory in use."""

    def __init__(self, screen):
        self.screen, self.megabytes = screen, []

    def collect(self, setting, showing):
        self.screen.tap("d", 0)
        return super().collect(setting, showing)

    def amend(self, setting, row):
        self.megabytes.append(psutil.Process().memory_info().rss / 1e6)
        return row


def endurance(trials, folder):
    keys = {"trials": trials, "practice": 0, "gap_ms": 0, "fixation_ms": 0, "block_size": 500}
    study, frame_ms = load_study("confusion-pro", keys), []
    recording = start(study, Path(folder), source="simulated")
    with private_screen(1280, 800) as screen, recording.file:
        os.environ["DISPLAY"], player = screen.name, Hasty(screen)
        with open_window(WindowOptions(), base_context(study.protocol).font, print) as window:
            draw = window.draw

            def timed_draw(scene):
                began = time.perf_counter()
                draw(scene)
                if scene.is_stimulus:
                    frame_ms.append((time.perf_counter() - began) * 1000)
                elif scene.answer_for("space"):
                    threading.Timer(0.3, screen.tap, ["space"]).start()

            window.draw = timed_draw
            run_session(window, recording, player)
    size = trials // 5
    print(
        "| trials | memory, MB | × first | drawing a stimulus, ms | × first |\n" + "|---" * 5 + "|"
    )
    first = None
    for i in range(0, size * 5, size):
        memory, frame = median(player.megabytes[i : i + size]), median(frame_ms[i : i + size])
        first = first or (memory, frame)
        print(
            f"| {i + 1}–{i + size} | {memory:.0f} | {memory / first[0]:.2f} "
            f"| {frame:.1f} | {frame / first[1]:.2f} |"
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=5000)
    parser.add_argument("--starts", type=int, default=7)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        if args.starts:
            starts(args.starts, scratch)
        if args.trials:
            endurance(args.trials, scratch)

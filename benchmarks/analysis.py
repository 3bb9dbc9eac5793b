"""Time and memory of `strooplab analyze`, beside a bare pandas script on the same files.

    python benchmarks/analysis.py [--repeats N] [--large]

Each run is a process of its own, start-up included. --large adds ten million trials, which take
2.5 GB of disk and several minutes. The Hedge report needs $STROOPLAB_REFERENCE_DATA.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
from rich.console import Console
from rich.table import Table

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))

from strooplab.data.record import COLUMNS, cells
from strooplab.experiments.study import load_study, stored
from support.command import STROOPLAB
from support.trials import GAMES, HEDGE_FLAGS, played

TRIALS_PER_FILE = 1000
BARE = """
import sys
from pathlib import Path
import pandas as pd
trials = pd.concat(pd.read_csv(path) for path in Path(sys.argv[1]).glob("*.csv"))
print(trials[trials.correct == 1].groupby("condition").rt_ms.mean())
"""


def write_study(folder, files, variants):
    """Format 1 with its JSON files. People share their stimuli, and have times of their own."""
    folder.mkdir()
    rng = np.random.default_rng(0)
    slots = {"participant": "{0}", "rt_ms": "{1:.3f}", "onset_ms": "{2:.3f}"}
    designs = []
    for variant in variants:
        rows = played(1, TRIALS_PER_FILE, {variant: GAMES[variant]})
        blanks = [replace(row, **slots | ({} if row.rt_ms else {"rt_ms": None})) for row in rows]
        times = np.array([(row.rt_ms or 0, row.onset_ms) for row in rows])
        facts = {"format": 1, "finished": True, **stored(load_study(variant))}
        designs.append(([",".join(cells(row)) for row in blanks], times, json.dumps(facts)))
    for number in range(files):
        lines, times, facts = designs[number % len(designs)]
        own = (times + rng.normal(0, (30, 0.3), times.shape)).tolist()
        name = f"p{number // len(designs)}"
        body = (line.format(name, *pair) for line, pair in zip(lines, own, strict=True))
        (folder / f"{number}.csv").write_text("\n".join([",".join(COLUMNS), *body, ""]))
        (folder / f"{number}.json").write_text(facts)
    return folder


def measure(command):
    """Seconds and peak MB."""
    start = time.perf_counter()
    with tempfile.TemporaryFile() as errors:
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=errors)
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            errors.seek(0)
            sys.exit(errors.read().decode())
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def best(commands, repeats):
    """The commands take turns, so that a busy spell slows them alike."""
    return np.min([[measure(command) for command in commands] for _ in range(repeats)], axis=0)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--repeats", type=int, default=2)
    parser.add_argument("--large", action="store_true")
    args = parser.parse_args()
    studies = [("stroop", 100), ("stroop", 1000), ("three games", 1000)]
    studies += [("stroop", 10_000)] * args.large
    table = Table("data", "trials", "analyze s", "pandas s", "ratio", "analyze MB", "pandas MB")
    ours = {}
    for name, files in studies:
        with tempfile.TemporaryDirectory() as scratch:
            folder = write_study(Path(scratch, "s"), files, [name] if name in GAMES else GAMES)
            commands = (
                [*STROOPLAB, "analyze", folder, "--json"],
                [sys.executable, "-c", BARE, folder],
            )
            ours[name, files], bare = best(commands, args.repeats if files <= 1000 else 1)
        seconds, memory = ours[name, files]
        figures = (f"{seconds:.2f}", f"{bare[0]:.2f}", f"{seconds / bare[0]:.2f}")
        table.add_row(
            name, f"{files * TRIALS_PER_FILE:,}", *figures, f"{memory:.0f}", f"{bare[1]:.0f}"
        )
    Console().print(table)
    print("Targets at a million trials: a ratio of 1 or less, and under 1,000 MB.")
    for files in (100, 1000):
        if ("stroop", 10 * files) in ours:
            slower, larger = ours["stroop", 10 * files] / ours["stroop", files]
            print(
                f"From {files:,} to {10 * files:,} files, time grows {slower:.1f}-fold and memory "
                f"{larger:.1f}-fold (target: 10 at most)."
            )
    hedge = Path(os.environ.get("STROOPLAB_REFERENCE_DATA", ""), "published", "hedge2018-study1")
    if hedge.is_dir():
        with tempfile.TemporaryDirectory() as out:
            seconds, _ = measure([*STROOPLAB, "analyze", hedge, *HEDGE_FLAGS, "--out", out])
        print(f"The full report for the Hedge data takes {seconds:.1f} s (target: under 15).")


if __name__ == "__main__":
    main()

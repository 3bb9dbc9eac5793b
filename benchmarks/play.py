"""How long a whole game among four bots takes, from the command's start to its end.

    python benchmarks/play.py [--repeats N]

The target is 2 s. The last column compares with starting Python and doing nothing.
"""

import argparse
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from rich.console import Console
from rich.table import Table

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))

from support.command import STROOPLAB
from support.table import TABLE_VARIANTS

TARGET_S = 2


def seconds(command, repeats):
    times = []
    for _ in range(repeats):
        began = time.perf_counter()
        subprocess.run(command, check=True, capture_output=True)
        times.append(time.perf_counter() - began)
    return median(times)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--repeats", type=int, default=3)
    repeats = parser.parse_args().repeats
    bare = seconds([sys.executable, "-c", "pass"], repeats)
    table = Table("variant", f"median of {repeats}, s", f"under {TARGET_S} s", "× bare Python")
    with tempfile.TemporaryDirectory() as folder:
        for variant in TABLE_VARIANTS:
            flags = ["--bots", "4", "--no-window", "--seed", "1", "--out", folder]
            took = seconds([*STROOPLAB, "play", variant, *flags], repeats)
            met = "yes" if took < TARGET_S else "NO"
            table.add_row(variant, f"{took:.2f}", met, f"{took / bare:.0f}")
    Console().print(table)


if __name__ == "__main__":
    main()

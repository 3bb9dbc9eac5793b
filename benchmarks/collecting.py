"""Peak memory of `strooplab collect` as a JATOS export grows, and when it is collected again.

Usage: python benchmarks/collecting.py [--results 2000]
"""

import argparse
import os
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

EXPORT = Path(__file__).parents[1] / "tests" / "frozen" / "jatos-1" / "export.zip"


def write_export(path, count):
    """Plain text, with the frozen export's finished session under so many codes."""
    with zipfile.ZipFile(EXPORT) as packed:
        names = [name for name in packed.namelist() if name.startswith("study_result_1/")]
        text = "".join(packed.read(name).decode() for name in names)
    own = text.split('"id":"')[1][:16]
    with path.open("w") as file:
        for i in range(count):
            file.write(text.replace(own, f"{i:016x}").replace('"Ann"', f'"P{i}"'))


def peak_mb(*words):
    command = [sys.executable, "-m", "strooplab", "collect", *map(str, words)]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit("Collecting failed.")
    return usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--results", type=int, default=2000)
    most = parser.parse_args().results
    with tempfile.TemporaryDirectory() as folder:
        for count in (most // 10, most):
            write_export(export := Path(folder, "data.txt"), count)
            first, again = (peak_mb(export, "--out", Path(folder, str(count))) for _ in range(2))
            print(f"{count:,} results: {first:.0f} MB, and {again:.0f} MB the second time")


if __name__ == "__main__":
    main()

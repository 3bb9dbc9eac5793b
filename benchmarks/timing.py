"""RT error of strooplab beside three peers, quiet and with a core kept busy.

Usage: python benchmarks/timing.py [--trials 300] [--load quiet|busy|both] [--size 1280 800]
Expyriment is installed into a temporary folder, for this run only.
"""

import argparse
import csv
import json
import subprocess
import sys
import tempfile
from contextlib import nullcontext
from functools import partial
from pathlib import Path
from random import Random

from rig import PROTOCOL, Errors, busy_core, errors_of, play, private_screen, table

PEERS = Path(__file__).resolve().parent / "peers"
CLOCK = 'time_limit_s = 3600\npoints = { right = 1, wrong = -1 }\nfeedback = "never"'
ROUNDS = 3  # the loops take turns, so that a slow minute of the machine hits them all


def ours(screen, folder, trials, rng, packages, keys=""):
    (folder / "timing.toml").write_text(keys + PROTOCOL)
    process = screen.launch(
        "run", "timing.toml", "--trials", trials, "--sync-patch", "--out", ".", cwd=folder
    )
    waits = play(screen, process, trials, rng)
    screen.finish(process)
    with next(folder.glob("*.csv")).open() as file:
        rows = list(csv.DictReader(file))
    return errors_of(waits, [float(row["rt_ms"]) if row["rt_ms"] else None for row in rows])


def peer(script, *arguments):
    def run(screen, folder, trials, rng, packages):
        out, command = folder / "logged.json", [sys.executable, str(PEERS / script), *arguments]
        env = {"PYTHONPATH": str(packages), "SDL_AUDIODRIVER": "dummy"} if not arguments else {}
        process = screen.launch(trials, out, command=command, cwd=folder, env=env)
        waits = play(screen, process, trials, rng)
        process.communicate(timeout=60)
        return errors_of(waits, json.loads(out.read_text()))

    return run


LOOPS = {
    "strooplab": ours,
    "strooplab, with the clock": partial(ours, keys=CLOCK),
    "PsychoPy, draw once": peer("psychopy_loops.py", "once"),
    "PsychoPy, Builder style": peer("psychopy_loops.py", "builder"),
    "Expyriment": peer("expyriment_loop.py"),
}


def measure(names, trials, packages, size):
    results, rng = dict.fromkeys(names, Errors()), Random(1)
    for turn in range(ROUNDS):
        for name in names[turn:] + names[:turn]:
            with private_screen(*size) as screen, tempfile.TemporaryDirectory() as folder:
                results[name] += LOOPS[name](
                    screen, Path(folder), -(-trials // ROUNDS), rng, packages
                )
    return results


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=300)
    parser.add_argument("--load", choices=("quiet", "busy", "both"), default="both")
    parser.add_argument("--only", nargs="+", choices=LOOPS, default=list(LOOPS), metavar="LOOP")
    parser.add_argument("--size", type=int, nargs=2, default=(1280, 800), metavar="PX")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as packages:
        if "Expyriment" in args.only:
            install = [sys.executable, "-m", "pip", "install", "--target", packages]
            subprocess.run([*install, "expyriment>=1,<2"], check=True, capture_output=True)
        for load in ("quiet", "busy") if args.load == "both" else (args.load,):
            with busy_core() if load == "busy" else nullcontext():
                results = measure(args.only, args.trials, packages, args.size)
            print(f"\n{load.title()}:\n\n{table(results)}", flush=True)


if __name__ == "__main__":
    main()

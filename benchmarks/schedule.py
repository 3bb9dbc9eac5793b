"""How near to a scanner run's schedule the onsets are, seen from outside, beside a Builder loop.

Usage: python benchmarks/schedule.py [--minutes 10]
"""

import argparse
import json
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from rig import private_screen

from strooplab.experiments.design.plan import make_plan
from strooplab.experiments.design.study import load_study
from support.scanner_rig import scan, until_waiting

FRAME_MS, TR_S, LEAD_IN_S, MEAN_S = 1000 / 60, 1.0, 2.0, 2.0
PROTOCOL = """
practice = 0
trials = {trials}
block_size = 10000
onset_interval_ms = {{ mean = 2000, min = 1200, max = 6000 }}
exposure_ms = 500
stimulus_stays = true
show_result = false
scanner = {{ trigger = "5", tr_ms = 1000, lead_in_ms = 2000 }}
[[part]]
variant = "stroop"
"""


def ours(screen, protocol, intervals):
    flags = ("--seed", 1, "--sync-patch", "--out", ".")
    process = screen.launch("run", protocol, *flags, cwd=protocol.parent)
    until_waiting(screen, process, protocol)
    return process


def builder(screen, protocol, intervals):
    times, ready = protocol.with_name("intervals.json"), protocol.with_name("ready")
    times.write_text(json.dumps([LEAD_IN_S, *intervals]))
    script = Path(__file__).with_name("peers") / "psychopy_schedule.py"
    process = screen.launch(times, ready, command=[sys.executable, str(script)])
    screen.wait(ready.exists, process)
    time.sleep(0.3)
    return process


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=10)
    trials = round(parser.parse_args().minutes * 60 / MEAN_S)
    print("| loop | onsets | within a frame | median error, ms | largest | drift, ms a minute |")
    print("|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        protocol = Path(folder, "schedule.toml")
        protocol.write_text(PROTOCOL.format(trials=trials))
        (block,) = make_plan(load_study(str(protocol)), 1).blocks(0, "test")
        intervals = [trial.interval_ms / 1000 for trial in block]
        due = LEAD_IN_S + np.cumsum([0, *intervals[:-1]])
        for name, start in (("strooplab", ours), ("PsychoPy, Builder style", builder)):
            with private_screen(800, 600) as screen:
                seen = scan(screen, start(screen, protocol, intervals), trials, TR_S)
            errors = 1000 * (np.array(seen) - due)
            within, drift = np.mean(abs(errors) <= FRAME_MS), np.polyfit(due / 60, errors, 1)[0]
            print(
                f"| {name} | {trials} | {within:.1%} | {np.median(errors):+.1f} "
                f"| {abs(errors).max():.1f} | {drift:+.2f} |",
                flush=True,
            )


if __name__ == "__main__":
    main()

"""How often `strooplab trend` is right, and how fast it opens ten years of daily sessions.

    python benchmarks/trend.py [--only TABLE] [--sessions N]

The histories are simulated, by a generator that shares no code with `strooplab simulate`.
"""

import argparse
import json
import resource
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from datetime import datetime, timedelta
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from rich.console import Console
from rich.table import Table

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))

from strooplab.experiments.design.study import load_study
from strooplab.experiments.simulation.people import Population
from strooplab.experiments.simulation.sessions import simulate
from strooplab.store.row import COLUMNS, cells
from support.command import STROOPLAB
from support.histories import (
    CURVES,
    experiment_answers,
    false_findings,
    histories,
    rates,
    scored_history,
    tag_estimates,
    trend_of,
)

HISTORIES = {
    "20 sessions": {"sessions": 20},
    "60 sessions": {"sessions": 60},
    "365 sessions": {"sessions": 365},
    "60, no bad day": {"sessions": 60, "bad": 0},
    "60, 15% bad": {"sessions": 60, "bad": 0.15},
    "60, gaps": {"sessions": 60, "gaps": 0.2},
    "60, spells": {"sessions": 60, "lasting": 0.6},
    "60, trial SD 100": {"sessions": 60, "trial_sd": 100},
    "60, day SD 30": {"sessions": 60, "day_sd": 30},
}
TAGS = {
    "independent days": {},
    "spells (r = .6)": {"lasting": 0.6},
    "spells and a habit (r = .9)": {"lasting": 0.6, "habit": 0.9},
}
EXPERIMENTS = {
    "independent days": {},
    "spells (r = .6)": {"lasting": 0.6},
    "no bad days": {"bad": 0},
    "day SD 30": {"day_sd": 30},
}
DAYS = 3650
BARE = """
import sys
from pathlib import Path
import pandas as pd
trials = pd.concat(pd.read_csv(path) for path in Path(sys.argv[1]).glob("*.csv"))
print(trials[trials.correct == 1].groupby("session").rt_ms.mean())
"""


def verdict_table(judged):
    table = Table(
        "history", *CURVES, title="Simulated: % of ordinary days flagged / bad days found"
    )
    for row, (name, kind) in enumerate(HISTORIES.items()):
        people, found = max(judged // (kind["sessions"] - 10), 1), []
        for column, curve in enumerate(CURVES):
            false, hits = rates(
                *histories(people, curve=curve, seed=100 * row + 2 * column, **kind)
            )
            found.append(f"{100 * false:.1f} / {'–' if np.isnan(hits) else round(100 * hits)}")
        table.add_row(name, *found)
    return table


def distance_from_line(rts, window=20):
    """A simpler model: each day's z from a line through the days before, less their outliers."""
    z = np.full(len(rts), np.nan)
    for day in range(10, len(rts)):
        earlier = used = np.arange(max(day - window, 0), day)
        for _ in range(3):
            line = np.polynomial.Polynomial.fit(np.log1p(used), rts[used], 1)
            apart = np.abs(rts[earlier] - line(np.log1p(earlier)))
            used = earlier[apart <= 4.5 * np.median(apart)]
        sd = np.sqrt((apart[np.isin(earlier, used)] ** 2).sum() / (len(used) - 2))
        z[day] = (rts[day] - line(np.log1p(day))) / sd
    return z


def simpler_table(judged):
    """The line's limit is set afterwards, so that it calls as many ordinary days slower."""
    titles = ("% ordinary days flagged", "% bad days found", "by a line", "smallest change, ms")
    table = Table("history", *titles, title="Simulated, with every shape of practice")
    for row, (sessions, bad_ms) in enumerate([(20, 100), (60, 100), (60, 65), (60, 50)]):
        people, found = max(judged // (sessions - 10) // len(CURVES), 1), []
        for column, curve in enumerate(CURVES):
            trials, bad = histories(
                people, sessions, curve, bad_ms=bad_ms, seed=100 * row + 2 * column
            )
            days = trend_of(trials).sessions
            rts = days["task_rt_ms"].to_numpy().reshape(bad.shape)
            found.append(days.assign(bad=bad.ravel(), z=np.ravel([*map(distance_from_line, rts)])))
        days = pd.concat(found).dropna(subset="z")
        ordinary, bad = days[~days["bad"]], days[days["bad"]]
        limit = ordinary["z"].quantile((ordinary["task_verdict"] != "slower").mean())
        shares = (
            ordinary["task_verdict"] != "usual",
            bad["task_verdict"] == "slower",
            bad["z"] > limit,
        )
        cells = [*(100 * share.mean() for share in shares), bad["task_smallest_change"].median()]
        table.add_row(f"{sessions} sessions, bad by {bad_ms} ms", *(f"{x:.1f}" for x in cells))
    return table


def score_table(judged):
    titles = ("% ordinary days flagged", "% bad days found")
    table = Table(
        "right answers", *titles, title="Simulated: 60 days of Stroop Squared, bad by 30%"
    )
    rng, shape = np.random.default_rng(0), (max(judged // 50, 1), 60)
    for accuracy in (0.99, 0.95, 0.85):
        bad = rng.random(shape) < 0.07
        rts = rng.normal(1100, 100, (shape[0], 1)) + 2 * CURVES["power"](np.arange(60), 60)
        rts = rts * rng.normal(1, 0.025, shape) * (1 + 0.3 * bad)
        found = scored_history(rts, accuracy).sessions["task_verdict"].to_numpy().reshape(shape)
        found, bad = found[:, 10:], bad[:, 10:]
        shares = found[~bad] != "usual", found[bad] == "slower"
        table.add_row(f"{accuracy:.0%}", *(f"{100 * share.mean():.1f}" for share in shares))
    return table


def tag_table():
    lengths = (20, 60, 365)
    titles = (f"{length} sessions" for length in lengths)
    table = Table("noise", *titles, title="Simulated: % of tags found, with no effect / with 20 ms")
    for seed, (name, kind) in enumerate(TAGS.items()):
        found = []
        for length in lengths:
            idle = tag_estimates(1000, length, seed=seed, **kind)
            real = tag_estimates(200, length, effect=20, seed=seed, **kind)
            false, hits = (100 * np.mean([e.clear for e in tags]) for tags in (idle, real))
            found.append(f"{false:.1f} / {hits:.0f}")
        table.add_row(name, *found)
    return table


def column_table():
    title = "Simulated: % of 400 histories with a finding among 30 columns of noise"
    table = Table("sessions", "as worded", "with each column alone", title=title)
    for length in (20, 60):
        shares = false_findings(400, 30, length, seed=length)
        table.add_row(str(length), *(f"{100 * share:.1f}" for share in shares))
    return table


def experiment_table():
    titles = ("% found, no effect", "% found, 5% effect", "% covered", "days, no effect")
    table = Table("noise", *titles, title="Simulated experiments, 10,000 and 2,000 a row")
    for seed, (name, kind) in enumerate(EXPERIMENTS.items()):
        idle, days = zip(*experiment_answers(10_000, seed=seed, **kind), strict=True)
        real = [found for found, _ in experiment_answers(2000, effect=-33, seed=seed, **kind)]
        shares = (
            [found.clear for found in idle],
            [found.clear for found in real],
            [found.low < -33 < found.high for found in real],
        )
        table.add_row(name, *(f"{100 * np.mean(s):.1f}" for s in shares), f"{np.median(days):.0f}")
    return table


def write_years(folder):
    """Files as `track` writes them. The days share their stimuli, and have times of their own."""
    rng = np.random.default_rng(0)
    (model,) = simulate(load_study("daily"), 1, 0, Population())
    slots = {"session": "{0}", "rt_ms": "{1:.3f}", "onset_ms": "{2:.3f}", "input": "keyboard"}
    lines = [",".join(cells(replace(row, **slots))) for row in model.rows]
    times = np.array([(row.rt_ms, row.onset_ms) for row in model.rows])
    for day in range(DAYS):
        start = datetime(2020, 1, 1).astimezone() + timedelta(day, hours=rng.uniform(7, 21))
        session = start.isoformat(timespec="milliseconds")
        shift = 120 * (day + 1) ** -0.4 + rng.normal(0, 15)
        own = np.maximum(times + rng.normal((shift, 0), (40, 0.3), times.shape), 120).tolist()
        body = (line.format(session, *pair) for line, pair in zip(lines, own, strict=True))
        tags = {"sleep": round(rng.normal(7, 1), 1), **({"coffee": True} if day % 3 else {})}
        path = folder / f"sim001_daily_{start:%Y%m%d-%H%M%S}.csv"
        path.write_text("\n".join([",".join(COLUMNS), *body, ""]))
        facts = {**model.record.content, "session": session, "tags": tags}
        path.with_suffix(".json").write_text(json.dumps(facts, indent=1))


def timed(command):
    """The seconds on the clock and of the processor, which a busy machine inflates less."""
    began, before = time.perf_counter(), sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    subprocess.run(list(map(str, command)), check=True, capture_output=True)
    return time.perf_counter() - began, sum(
        resource.getrusage(resource.RUSAGE_CHILDREN)[:2]
    ) - before


def speed_table():
    table = Table("command", "s", "CPU s", "of bare pandas", title=f"{DAYS:,} simulated sessions")
    with tempfile.TemporaryDirectory() as folder:
        write_years(Path(folder))
        bare = timed([sys.executable, "-c", BARE, folder])
        table.add_row("pandas: each day's mean", *(f"{s:.2f}" for s in bare), "1.00")
        for name, flags in {"": [], "--json": ["--json"], "--out": ["--out", folder]}.items():
            seconds = timed([*STROOPLAB, "trend", folder, *flags])
            table.add_row(f"trend {name}", *(f"{s:.2f}" for s in (*seconds, seconds[0] / bare[0])))
    return table


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--only", choices=("rates", "simpler", "scores", "tags", "columns", "experiments", "speed")
    )
    parser.add_argument("--sessions", type=int, default=3000, help="with a verdict, in each cell")
    args = parser.parse_args()
    judging = {"rates": verdict_table, "simpler": simpler_table, "scores": score_table}
    parts = {name: partial(table, args.sessions) for name, table in judging.items()}
    parts |= {
        "tags": tag_table,
        "columns": column_table,
        "experiments": experiment_table,
        "speed": speed_table,
    }
    for name, make in parts.items():
        if args.only in (None, name):
            Console(markup=False, width=100).print(make())


if __name__ == "__main__":
    main()

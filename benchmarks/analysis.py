"""Time and memory of `strooplab analyze`, beside bare pandas and Polars scripts on the same files.

    python benchmarks/analysis.py [--repeats N] [--large] [--only own|reading|limits|robustness]

Each run is a process of its own, start-up included. --large adds ten million trials, which take
2 GB of disk; pandas sits that one out. The Hedge report needs $STROOPLAB_REFERENCE_DATA.
"""

import argparse
import compileall
import json
import os
import subprocess
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
from rich.console import Console
from rich.table import Table

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))

from strooplab.experiments.design.study import load_study, stored
from strooplab.store.row import COLUMNS, cells
from support.command import STROOPLAB
from support.trials import GAMES, HEDGE_FLAGS, played

TRIALS_PER_FILE = 1000
HEDGE = Path(os.environ.get("STROOPLAB_REFERENCE_DATA", ""), "published", "hedge2018-study1")
# For each tool, the columns that the bare script needs: condition, correctness and time.
FOREIGN = {
    "PsychoPy": ["congruent", "resp.corr", "resp.rt"],
    "jsPsych": ["congruency", "correct", "rt"],
    "plain table": ["congruency", "acc", "RT"],
}
BARE = """
import sys
from pathlib import Path
import pandas as pd
trials = pd.concat(pd.read_csv(path) for path in Path(sys.argv[1]).glob("*.csv"))
condition, correct, rt = sys.argv[2:] or ("condition", "correct", "rt_ms")
print(trials[trials[correct] == 1].groupby(condition)[rt].mean())
"""
POLARS = """
import sys
import polars as pl
condition, correct, rt = sys.argv[2:] or ("condition", "correct", "rt_ms")
trials = pl.scan_csv(f"{sys.argv[1]}/*.csv", schema_overrides={rt: pl.Float64})
print(trials.filter(pl.col(correct).cast(int) == 1).group_by(condition).agg(pl.mean(rt)).collect())
"""
# A process starts with its parent's peak memory as its own, so a small one must start each command.
METER = """
import os, subprocess, sys, time
start = time.perf_counter()
_, status, usage = os.wait4(subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL).pid, 0)
seconds, cpu = time.perf_counter() - start, usage.ru_utime + usage.ru_stime
print(os.waitstatus_to_exitcode(status), seconds, cpu, usage.ru_maxrss / 1024)
"""
READING_ALONE = """
import sys
from strooplab.data.readers import ReadOptions, read
drop = dict(each.split("=") for each in sys.argv[2:])
print(len(read(sys.argv[1], ReadOptions(drop=drop), columns=["word", "colour"]).trials))
"""


def write_study(folder, files, variants):
    """Format 1 with its JSON files. People share their stimuli."""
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
        who = f"p{number // len(designs)}"
        body = (line.format(who, *pair) for line, pair in zip(lines, own, strict=True))
        (folder / f"{number}.csv").write_text("\n".join([",".join(COLUMNS), *body, ""]))
        (folder / f"{number}.json").write_text(facts)
    return folder


def foreign_trials(tool, person, rng, trials=TRIALS_PER_FILE):
    """One person's invented trials in another tool's columns. Nearly every time is distinct."""
    colours, number = np.array(["red", "green", "blue", "yellow"]), np.arange(trials)
    word, ink = rng.choice(colours, (2, trials))
    condition = np.where(word == ink, "congruent", "incongruent")
    right, ms = (
        (rng.random(trials) > 0.05) * 1,
        rng.lognormal(6.4, 0.25, trials) + 80 * (word != ink),
    )
    clock = np.cumsum(ms + 1000) / 1000
    if tool == "plain table":
        return pd.DataFrame(
            {"subject": person, "block": number // 100 + 1, "trial": number % 100 + 1}
            | {"word": word, "ink": ink, "congruency": condition, "acc": right, "RT": ms.round(1)}
        )
    if tool == "jsPsych":
        html = [f'<p style="color:{c}">{w}</p>' for w, c in zip(word, ink, strict=True)]
        return pd.DataFrame(
            {"rt": ms.round(4), "stimulus": html, "response": ink, "task": "stroop"}
            | {"trial_type": "html-keyboard-response", "trial_index": number}
            | {"time_elapsed": (clock * 1000).astype(int), "subject": person}
            | {"internal_node_id": [f"0.0-2.0-1.{n}" for n in number]}
            | {"congruency": condition, "correct": right == 1}
        )
    return pd.DataFrame(
        {"word": word, "letterColor": ink, "corrAns": ink, "congruent": (word == ink) * 1}
        | {
            "trials.thisRepN": number // 16,
            "trials.thisTrialN": number % 16,
            "trials.thisN": number,
        }
        | {"word.started": clock, "resp.started": clock + 0.0001, "resp.keys": ink}
        | {"resp.corr": right, "resp.rt": ms / 1000, "participant": person, "session": "001"}
        | {"date": "2026-03-02_09h00.00.000", "expName": "stroop", "psychopyVersion": "2026.2.0"}
        | {"frameRate": 60 + rng.random()}
    )


def write_foreign(folder, tool, files, code="p{}", trials=TRIALS_PER_FILE):
    folder.mkdir()
    rng = np.random.default_rng(0)
    for number in range(files):
        frame = foreign_trials(tool, code.format(number), rng, trials)
        frame.to_csv(folder / f"subject-{number}.csv", index=False)
    return folder


def measure(command, status_due=0):
    """Seconds, CPU seconds, which a busy machine distorts less, and peak MB."""
    done = subprocess.run([sys.executable, "-c", METER, *command], capture_output=True, text=True)
    status, *figures = map(float, done.stdout.split())
    if status != status_due:
        sys.exit(done.stderr)
    return figures


def best(commands, repeats):
    """The commands take turns, so that a busy spell slows them alike."""
    return np.min([[measure(command) for command in commands] for _ in range(repeats)], axis=0)


def reading(args, scratch):
    """A million trials with a reading option, and in other tools' columns."""
    table = Table(
        *("a million trials", "ours s", "× pandas", "CPU × pandas", "reading alone, CPU"),
        *("CPU × Polars", "MB", "MB × Polars"),
    )
    own = write_study(scratch / "own", 1000, ["stroop"])
    cases = [("ours", own, [], []), ("ours, --drop", own, ["--drop", "participant=p7"], [])]
    for tool, columns in FOREIGN.items():
        cases.append((tool, write_foreign(scratch / tool, tool, 1000), [], columns))
    joined = scratch / "joined"
    joined.mkdir()
    parts = (pd.read_csv(path) for path in (scratch / "plain table").iterdir())
    pd.concat(parts).to_csv(joined / "all.csv", index=False)
    cases.append(("plain table, one file", joined, [], FOREIGN["plain table"]))
    for name, folder, flags, columns in cases:
        commands = [
            [*STROOPLAB, "analyze", folder, "--json", *flags],
            [sys.executable, "-c", BARE, folder, *columns],
            [sys.executable, "-c", READING_ALONE, folder, *flags[1:]],
            [sys.executable, "-c", POLARS, folder, *columns],
        ]
        ours, bare, alone, polars = best(commands, args.repeats)
        figures = (ours[0], *(ours / bare)[:2], alone[1] / bare[1], ours[1] / polars[1])
        memory = (f"{ours[2]:.0f}", f"{ours[2] / polars[2]:.1f}")
        table.add_row(name, *(f"{figure:.2f}" for figure in figures), *memory)
    Console(width=120).print(table)
    print("Targets against pandas: under 0.6 for our own files, and 2 at most for one file.")
    print("Reading alone is the ratio to pandas without the analysis.")


def limits(args, scratch):
    """Inputs whose cost could grow out of proportion to their size."""
    folders = [write_foreign(scratch / str(n), "plain table", n, "1", 100) for n in (300, 3000)]
    few, many = best([[*STROOPLAB, "analyze", each, "--json"] for each in folders], args.repeats)
    print(
        f"Files with one participant code: {few[0]:.1f} s for 300 and {many[0]:.1f} s for 3,000, "
        f"{many[1] / few[1]:.1f} times the CPU time (target: 10 at most)."
    )
    frame = foreign_trials("plain table", "p1", np.random.default_rng(0), 20_000)
    book = openpyxl.Workbook()
    for row in (list(frame), *frame.to_numpy().tolist()):
        book.active.append(row)
    book.save(scratch / "clean.xlsx")
    book.active["XFD1"].number_format = "0.00"
    book.save(scratch / "formatted.xlsx")
    book.active["XFD1"] = "stray"
    book.save(scratch / "stray.xlsx")
    for name, about, status in (
        ("clean", "A workbook of 20,000 trials", 0),
        ("formatted", "With an empty formatted cell at XFD1", 0),
        ("stray", "With text at XFD1, which is refused", 1),
    ):
        command = [*STROOPLAB, "analyze", scratch / f"{name}.xlsx", "--json"]
        seconds, _, memory = measure(command, status)
        print(f"{about}: {seconds:.1f} s and {memory:.0f} MB.")


def own(args, _):
    """Our own files, with no option."""
    studies = [("stroop", 100), ("stroop", 1000), ("3 games", 1000)]
    studies += [("stroop", 10_000)] * args.large
    table = Table(
        "data", "trials", "ours s", "pandas s", "ratio", "CPU ratio", "ours MB", "pandas MB"
    )
    ours = {}
    for name, files in studies:
        with tempfile.TemporaryDirectory() as scratch:
            folder = write_study(Path(scratch, "s"), files, [name] if name in GAMES else GAMES)
            ours_command = [*STROOPLAB, "analyze", folder, "--json"]
            if files > 1000:
                ours[name, files] = np.array(measure(ours_command))
                continue
            bare_command = [sys.executable, "-c", BARE, folder]
            ours[name, files], bare = best([ours_command, bare_command], args.repeats)
        seconds, cpu, memory = ours[name, files]
        figures = (f"{seconds:.2f}", f"{bare[0]:.2f}", f"{seconds / bare[0]:.2f}")
        figures += (f"{cpu / bare[1]:.2f}",)
        trials = f"{files * TRIALS_PER_FILE:,}"
        table.add_row(name, trials, *figures, f"{memory:.0f}", f"{bare[2]:.0f}")
    Console(width=100).print(table)
    print("Targets at a million trials: a ratio under 0.6, and under 1,000 MB.")
    for files in (100, 1000):
        if ("stroop", 10 * files) in ours:
            slower, cpu, larger = ours["stroop", 10 * files] / ours["stroop", files]
            print(
                f"From {files:,} to {10 * files:,} files, time grows {slower:.1f}-fold, CPU time "
                f"{cpu:.1f}-fold and memory {larger:.1f}-fold (target: 10 at most)."
            )
    if HEDGE.is_dir():
        with tempfile.TemporaryDirectory() as out:
            seconds, cpu, _ = measure([*STROOPLAB, "analyze", HEDGE, *HEDGE_FLAGS, "--out", out])
        print(f"The Hedge report takes {seconds:.1f} s, and {cpu:.1f} of CPU (target: under 15).")


def robustness(args, scratch):
    """The specification curve, beside one plain analysis with split-half reliability."""
    cases = {
        f"{files * TRIALS_PER_FILE:,} trials": [
            write_study(scratch / str(files), files, ["stroop"])
        ]
        for files in (100, 1000)
    }
    if HEDGE.is_dir():
        cases["Hedge's Study 1"] = [HEDGE, *HEDGE_FLAGS]
    for name, words in cases.items():
        command = [*STROOPLAB, "analyze", *words, "--json"]
        curve, plain = best([[*command, "--robustness"], [*command, "--split-half"]], args.repeats)
        ratio, cpu, _ = curve / plain
        print(
            f"{name}: --robustness takes {ratio:.1f} times as long as --split-half, and "
            f"{cpu:.1f} times its {plain[1]:.1f} s of CPU (target: 3 at most)."
        )


def main():
    parts = {part.__name__: part for part in (own, reading, limits, robustness)}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--repeats", type=int, default=2)
    parser.add_argument("--large", action="store_true")
    parser.add_argument("--only", choices=parts)
    args = parser.parse_args()
    # An installed copy has its bytecode, as pandas has.
    compileall.compile_dir(Path(__file__).resolve().parents[1] / "src", quiet=1)
    for part in [parts[args.only]] if args.only else parts.values():
        with tempfile.TemporaryDirectory() as scratch:
            part(args, Path(scratch))


if __name__ == "__main__":
    main()

"""strooplab simulate: the same rows from simulated people, with no window."""

import argparse
from collections.abc import Callable
from pathlib import Path

from strooplab.cli import terminal
from strooplab.cli.flags import study_options
from strooplab.cli.flags.arguments import filled, number, whole
from strooplab.text.option_names import command_line

# Each flag's type, its form and its help.
_HISTORY_FLAGS: dict[str, tuple[Callable[[str], object], str, str]] = {
    "--curve": (str, "NAME", "exponential (default), power, linear, late-drop or none"),
    "--gain": (number, "MS", "what practice gains in the end (default: 120)"),
    "--day-sd": (number, "MS", "how much days differ (default: 15)"),
    "--bad-days": (whole, "N", "how many to plant in each history"),
    "--bad-day-ms": (number, "MS", "how much slower (default: 100)"),
    "--days-off": (number, "SHARE", "the chance of skipping a day"),
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("target", metavar="VARIANT|FILE", help=study_options.TARGET_HELP)
    parser.add_argument(
        "--participants", type=whole, metavar="N", help="default: 24, or with --days 1"
    )
    parser.add_argument(
        "--interference",
        type=number,
        metavar="MS",
        help="the population's true mean interference (default: 80)",
    )
    parser.add_argument(
        "--repetition-benefit",
        type=number,
        metavar="MS",
        help="how much faster everyone is when the right key repeats (default: 0)",
    )
    parser.add_argument(
        "--plant",
        action="append",
        metavar="COLUMN=VALUE,...:MS",
        help="add MS to the trials that match, as in condition=incongruent,pc=high:40; "
        "repeat for more",
    )
    parser.add_argument(
        "--out",
        type=Path,
        metavar="DIR",
        help="where to save (default: simulated, apart from real data)",
    )
    study_options.add_arguments(parser)
    group = parser.add_argument_group("histories, for 'strooplab trend'")
    group.add_argument("--days", type=whole, metavar="N", help="a session a day")
    for flag, (kind, form, about) in _HISTORY_FLAGS.items():
        group.add_argument(flag, type=kind, metavar=form, help=about)
    group.add_argument(
        "--tag",
        action="append",
        default=[],
        metavar="NAME[=MS]",
        help="a tag on four days in ten, and how much slower it makes them (default: 0)",
    )


def main(args: argparse.Namespace) -> int:
    from strooplab.app.simulate import SimulateRequest, simulate

    request = filled(SimulateRequest, args, study=study_options.choice(args))
    for warning in request.loaded.warnings:
        terminal.warn(warning)
    done = simulate(request, progress=terminal.progress_bar)
    who = "1 person" if done.participants == 1 else f"{done.participants} people"
    print(
        f"Simulated {who}{f' over {request.days} days' if request.days else ''} from a population "
        f"with a true mean interference of {request.interference:g} ms (seed {done.seed})."
    )
    if request.repetition_benefit:
        print(f"They save {request.repetition_benefit:g} ms when the right key repeats.")
    if request.plant:
        print(f"Planted on top of that: {'; '.join(request.plant)}")
    if done.bad_days:
        few = done.participants == 1 and len(done.bad_days) <= 12
        which = ", ".join(done.bad_days) if few else "see bad_day in the JSON files"
        print(f"Planted bad days: {which}")
    print(f"Next: {command_line('trend' if request.days else 'analyze', done.folder)}")
    return 0

"""strooplab simulate: the same rows from simulated people, with no window."""

import argparse
import secrets
from pathlib import Path

from strooplab.cli import study_options
from strooplab.cli.arguments import number, whole
from strooplab.errors import StrooplabError

MAX_ROWS = 20_000_000


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("target", metavar="VARIANT|FILE", help=study_options.TARGET_HELP)
    parser.add_argument(
        "--participants", type=whole(1, 20_000), default=24, metavar="N", help="default: 24"
    )
    parser.add_argument(
        "--interference",
        type=number(-300, 1000),
        default=80.0,
        metavar="MS",
        help="the population's true mean interference (default: 80)",
    )
    parser.add_argument(
        "--out",
        type=Path,
        default=Path("simulated"),
        metavar="DIR",
        help="where to save (default: simulated, apart from real data)",
    )
    study_options.add_arguments(parser)


def main(args: argparse.Namespace) -> int:
    from strooplab.cli.reading import progress_bar
    from strooplab.data.writer import writable_folder, write_session
    from strooplab.experiments.simulate import simulate

    study = study_options.study(args, args.target)
    rows = args.participants * sum(t.design.trials + t.design.practice for t in study.tasks)
    if rows > MAX_ROWS:
        raise StrooplabError(f"that would be {rows:,} rows; the limit is {MAX_ROWS:,}")
    folder = writable_folder(args.out)
    seed = next(
        s for s in (args.seed, study.protocol.seed, secrets.randbelow(10**9)) if s is not None
    )
    sessions = simulate(study, args.participants, seed, args.interference)
    with progress_bar("Simulating") as progress:
        for done, session in enumerate(sessions, 1):
            name = (session.facts["participant"], study.name)
            write_session(folder, name, session.rows, session.facts)
            progress(done, args.participants)
    print(
        f"Simulated {args.participants} people with a true mean interference of "
        f"{args.interference:g} ms (seed {seed}).\nNext: strooplab analyze {folder}"
    )
    return 0

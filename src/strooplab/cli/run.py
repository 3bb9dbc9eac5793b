"""strooplab run: a session in the PsychoPy window."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from strooplab.cli import terminal
from strooplab.cli.flags import study_options, voice_flags, window_options
from strooplab.cli.flags.arguments import filled
from strooplab.text.messages import message
from strooplab.text.option_names import command_line

if TYPE_CHECKING:
    from strooplab.app.run import RunStart


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("target", nargs="?", metavar="VARIANT|FILE", help=study_options.TARGET_HELP)
    parser.add_argument("--participant", metavar="NAME", help="default: the next free code")
    parser.add_argument("--group", metavar="NAME", help="default: drawn, if the study has groups")
    parser.add_argument("--out", type=Path, metavar="DIR", help="where to save (default: data)")
    parser.add_argument("--resume", type=Path, metavar="FILE", help="go on with a stopped session")
    parser.add_argument(
        "--dry-run", action="store_true", help="print the design and an audit; open no window"
    )
    parser.add_argument(
        "--simulate-scanner",
        action="store_true",
        help="rehearse a scanner study on simulated pulses",
    )
    study_options.add_arguments(parser)
    voice_flags.add_arguments(parser)
    window_options.add_arguments(parser)


def main(args: argparse.Namespace) -> int:
    study, window = study_options.choice(args), window_options.choice(args)
    if args.dry_run:
        from strooplab.analysis.presentation.terminal import worded_for
        from strooplab.app.dry_run import DryRunRequest, dry_run
        from strooplab.cli.preview.dry_run import print_dry_run

        with worded_for(terminal.edge_of(args.language)):
            print_dry_run(dry_run(filled(DryRunRequest, args, study=study)))
        return 0

    from strooplab.app.run import RunRequest, run

    request = filled(RunRequest, args, study=study, window=window)
    session = run(request, began=_print_start, warn=terminal.warn, failed=terminal.print_early_end)
    if session.ending == "already-complete":
        print(f"{session.path} is already complete.")
        return 0
    if session.ending == "finished":
        path = session.path
        print(f"Saved {session.trials} trials in {path}\nNext: {command_line('analyze', path)}")
        if session.to_review:
            review = command_line("review", path)
            print(f"Unsure answers: {session.to_review}. They count after: {review}")
    else:
        terminal.print_early_end(session)
    if session.failed_colour_check:
        terminal.warn(message("window.colour_check_failed"))
    return 0


def _print_start(start: "RunStart") -> None:
    group = f", group {start.group}" if start.group else ""
    print(f"Participant {start.participant}{group}, seed {start.seed}", flush=True)

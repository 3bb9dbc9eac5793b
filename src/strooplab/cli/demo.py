"""strooplab demo: two minutes of all three tasks, then the report."""

import argparse
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from strooplab.cli import terminal
from strooplab.cli.flags import study_options, window_options
from strooplab.cli.flags.arguments import filled, whole
from strooplab.text.messages import message

if TYPE_CHECKING:
    from strooplab.app.demo import DemoStart


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--out", type=Path, metavar="DIR", help="for trials and report (default: data/demo-TIME)"
    )
    parser.add_argument("--participant", metavar="NAME", help="default: the next free code")
    parser.add_argument("--seed", type=whole, metavar="N", help="reproduce a sequence")
    parser.add_argument(
        "--robot",
        action="store_true",
        help="let a robot play on a virtual screen, as it does when there is no display",
    )
    parser.add_argument("--no-open", action="store_true", help="do not open the report")
    study_options.add_display_arguments(parser)
    window_options.add_arguments(parser)


def main(args: argparse.Namespace) -> int:
    from strooplab.app.demo import PROTOCOL, DemoRequest, demo
    from strooplab.app.options.study_choice import StudyChoice

    study = filled(StudyChoice, args, target=PROTOCOL)
    request = filled(DemoRequest, args, study=study, window=window_options.choice(args))
    done = demo(request, began=_print_start, warn=terminal.warn, failed=terminal.print_early_end)
    if done.analysis is None:
        terminal.print_early_end(done.session)
        return 0

    import webbrowser

    from strooplab.analysis.presentation.terminal import print_brief, worded_for

    edge = terminal.edge_of(args.language)
    print()
    with worded_for(edge):
        print_brief(done.analysis.summary)
    report = done.analysis.report
    print()
    terminal.say(message("analysis.demo.trials", path=done.session.path), edge)
    terminal.say(message("analysis.report.path", path=report), edge)
    if report and not done.robot and not args.no_open and sys.stdout.isatty():
        webbrowser.open(report.resolve().as_uri())
    return 0


def _print_start(start: "DemoStart") -> None:
    terminal.say(message("analysis.demo.robot" if start.robot else "analysis.demo.opening"))
    sys.stdout.flush()

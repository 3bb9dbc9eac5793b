"""`strooplab preregister`: a protocol's answers to AsPredicted's questions."""

import argparse
from pathlib import Path

from strooplab.cli import terminal
from strooplab.cli.flags.arguments import filled
from strooplab.text.messages import message


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("target", metavar="PROTOCOL", help="a protocol file or a ready study")
    parser.add_argument(
        "--out", type=Path, required=True, metavar="FILE", help="a .md or an .html file"
    )
    parser.add_argument(
        "--plant",
        action="append",
        metavar="COLUMN=VALUE,...:MS",
        help="simulate the power for this effect, as `power` does; repeat for more",
    )
    parser.add_argument(
        "--language", metavar="CODE", help="of the text: en (default), de, fr, es or nl"
    )


def main(args: argparse.Namespace) -> int:
    from strooplab.app.options.study_choice import StudyChoice
    from strooplab.app.preregister import PreregisterRequest, preregister

    edge = terminal.edge_of(args.language)
    request = filled(PreregisterRequest, args, study=StudyChoice(args.target), edge=edge)
    done = preregister(request, progress=terminal.progress_bar)
    for warning in done.warnings:
        terminal.say(message("common.warning", text=warning), edge)
    terminal.say(message("preregistration.written", path=done.path), edge)
    terminal.say(done.summary, edge)
    return 0

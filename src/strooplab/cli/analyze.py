"""`strooplab analyze`: trial files to a table, JSON or a report."""

import argparse
import json
from pathlib import Path

from strooplab.cli import terminal
from strooplab.cli.flags import design, reading, trimming
from strooplab.cli.flags.arguments import filled
from strooplab.text.messages import message


def add_arguments(parser: argparse.ArgumentParser) -> None:
    printed = parser.add_mutually_exclusive_group()
    printed.add_argument("--json", action="store_true", help="print JSON alone")
    printed.add_argument("--brief", action="store_true", help="print the plain finding alone")
    parser.add_argument(
        "--out",
        type=Path,
        metavar="DIR",
        help="write report.html, paper.docx, CSV tables and figures here",
    )
    parser.add_argument(
        "--split-half",
        action="store_true",
        help="also compute split-half reliability, as --out does",
    )
    parser.add_argument(
        "--language",
        metavar="CODE",
        help="of the text and the report: en (default), de, fr, es or nl",
    )
    parser.add_argument(
        "--label",
        action="append",
        default=[],
        metavar="NAME=TEXT",
        help="in figures, show TEXT for a variant, factor, level, effect or axis; repeatable",
    )
    parser.add_argument(
        "--preregistration",
        type=Path,
        metavar="FILE",
        help="check that the sessions ran the protocol that this file was written from",
    )
    design.add_arguments(parser)
    design.add_further_tests(parser)
    trimming.add_arguments(parser)
    reading.add_arguments(parser)


@terminal.without_garbage_collection()
def main(args: argparse.Namespace) -> int:
    from strooplab.app.analyze import AnalyzeRequest, analyze

    edge = terminal.edge_of(args.language)
    parts = {
        "edge": edge,
        "trimming": trimming.choice(args),
        "reading": reading.choice(args),
        "design": design.choice(args),
    }
    done = analyze(filled(AnalyzeRequest, args, **parts), progress=terminal.progress_bar)
    if args.json:
        from strooplab.analysis.presentation.json_output import as_json

        print(json.dumps(as_json(done.summary), indent=2, allow_nan=False))
    else:
        from strooplab.analysis.presentation.terminal import print_brief, print_summary, worded_for

        with worded_for(edge):
            show = print_brief if args.brief else print_summary
            show(done.summary)
        if done.report:
            print()
            terminal.say(message("analysis.report.path", path=done.report), edge)
    return 0

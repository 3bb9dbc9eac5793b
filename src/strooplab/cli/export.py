"""`strooplab export`: trial files for JASP, R, spreadsheets or an archive."""

import argparse
from pathlib import Path

from strooplab.cli import terminal
from strooplab.cli.flags import design, joining, reading, trimming
from strooplab.cli.flags.arguments import filled
from strooplab.text.messages import joined, message


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--to",
        required=True,
        metavar="{wide,xlsx,bids,r,class,days}",
        help="wide: a row per participant, for JASP, jamovi and SPSS; xlsx: a workbook of trials "
        "and participants; bids: a data set of every trial, untrimmed; r: every trial, and a "
        "script for afex and lme4; class: a workbook and a worksheet for a school class; "
        "days: a row per day of the daily test, with its tags",
    )
    parser.add_argument(
        "--out",
        required=True,
        type=Path,
        metavar="PATH",
        help="the file to write, or for bids, r and class a new folder",
    )
    parser.add_argument(
        "--language", metavar="CODE", help="of the class pack (default: the class's own)"
    )
    joining.add_arguments(parser)
    reading.add_arguments(parser)
    design.add_arguments(parser)
    trimming.add_arguments(parser)


def main(args: argparse.Namespace) -> int:
    from strooplab.app.export import ExportRequest, export

    parts = {
        "trimming": trimming.choice(args),
        "reading": reading.choice(args),
        "design": design.choice(args),
    }
    request = filled(ExportRequest, args, **parts)
    done = export(request, note=terminal.note, warn=terminal.warn, progress=terminal.progress_bar)
    key = "analysis.export.wrote_days" if done.days else "analysis.export.wrote"
    if done.trials:
        key = "analysis.export.wrote_trials"
    wrote = message(key, n=done.participants, trials=done.trials, days=done.days, path=done.path)
    terminal.say(joined([wrote, message("analysis.export.simulated") if done.simulated else ""]))
    return 0

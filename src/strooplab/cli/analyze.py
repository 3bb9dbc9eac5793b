"""`strooplab analyze`: trial files to a table, JSON or a report."""

import argparse
import json
from pathlib import Path
from typing import TYPE_CHECKING

from strooplab.cli import reading, trimming

if TYPE_CHECKING:
    from strooplab.analysis.summary import Summary


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON alone")
    parser.add_argument(
        "--out", type=Path, metavar="DIR", help="write report.html, CSV tables and figures here"
    )
    parser.add_argument(
        "--split-half",
        action="store_true",
        help="also compute split-half reliability, as --out does",
    )
    trimming.add_arguments(parser)
    reading.add_arguments(parser)


def main(args: argparse.Namespace) -> int:
    from strooplab.analysis.columns import USED
    from strooplab.analysis.summary import summarise

    options = trimming.options(args)
    if args.out:
        from strooplab.analysis.report import folder

        folder.check(args.out)
    resample = args.split_half or args.out is not None
    summary = summarise(reading.read(args, columns=USED), options, resample=resample)
    report = _write_report(summary, args.out) if args.out else None
    if args.json:
        from strooplab.analysis.json_output import as_json

        print(json.dumps(as_json(summary), indent=2, allow_nan=False))
    else:
        from strooplab.analysis.terminal import print_summary

        print_summary(summary)
        if report:
            print(f"\nReport: {report}")
    return 0


def _write_report(summary: "Summary", out: Path) -> Path:
    from rich.console import Console
    from rich.progress import Progress

    from strooplab.analysis.report.writing import write_report

    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task("Report")

        def show(step: str, done: int, total: int) -> None:
            bar.update(task, description=f"Report: {step:20}", completed=done, total=total)

        return write_report(summary, out, show)

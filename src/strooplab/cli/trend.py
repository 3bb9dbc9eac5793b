"""strooplab trend: the history of the daily test, or of any dated sessions."""

import argparse
from pathlib import Path

from strooplab.cli import terminal
from strooplab.cli.flags import joining, reading
from strooplab.cli.flags.arguments import filled
from strooplab.errors import failure
from strooplab.text.messages import Option, message


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "paths",
        nargs="*",
        type=Path,
        metavar="PATH",
        help="trial files with dated sessions, or folders of them (default: your daily tests)",
    )
    parser.add_argument("--participant", metavar="NAME", help="show one person")
    joining.add_arguments(parser)
    parser.add_argument("--json", action="store_true", help="print JSON alone")
    parser.add_argument(
        "--out",
        type=Path,
        metavar="DIR",
        help="write trend.html here (with no PATH and no --json: beside your daily tests)",
    )
    parser.add_argument("--open", action="store_true", help="show the page in the browser")
    parser.add_argument(
        "--language",
        metavar="CODE",
        help="of the text and the page: en (default), de, fr, es or nl",
    )
    reading.add_options(parser)


@terminal.without_garbage_collection()
def main(args: argparse.Namespace) -> int:
    from strooplab.app.trend import TrendRequest, trend

    if args.open and args.paths and not args.out:
        raise failure("diary.open_needs_out", open=Option("open"), out=Option("out", "DIR"))
    daily_page = args.open or not args.json
    edge = terminal.edge_of(args.language)
    request = filled(
        TrendRequest, args, edge=edge, daily_page=daily_page, reading=reading.choice(args)
    )
    done = trend(request, progress=terminal.progress_bar)
    if args.json:
        from strooplab.analysis.trend.json_output import as_json

        terminal.print_json(as_json(done.trend))
    else:
        from strooplab.analysis.presentation.terminal import worded_for
        from strooplab.analysis.trend.terminal import print_trend

        with worded_for(edge):
            print_trend(done.trend)
        print()
        if done.page:
            terminal.say(message("history.page", path=done.page), edge)
        else:
            terminal.say(message("history.no_page", option=Option("out", "DIR")), edge)
    if args.open and done.page:
        import webbrowser

        webbrowser.open(done.page.resolve().as_uri())
    return 0

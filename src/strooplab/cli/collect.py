"""strooplab collect: turn the results of a published page into trial files."""

import argparse
import re
import sys
from pathlib import Path

from strooplab.cli import terminal
from strooplab.cli.flags.arguments import filled
from strooplab.text.messages import joined, message
from strooplab.text.option_names import command_line


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "sources",
        nargs="+",
        metavar="PATH",
        help="result files, folders, ZIP files, a form's table, a JATOS export, pictures of QR "
        "codes, or codes; - reads standard input",
    )
    parser.add_argument(
        "--out",
        type=Path,
        metavar="DIR",
        help="where to write the trial files (default: data, or your own daily tests)",
    )
    parser.add_argument(
        "--page",
        type=Path,
        action="append",
        metavar="DIR_OR_FILE",
        help="the published page that short codes and QR codes came from; may be given again",
    )
    parser.add_argument(
        "--repeated", action="store_true", help="a code that comes again is the same person's"
    )
    parser.add_argument("--participant", metavar="NAME", help="whose daily tests these are")


def main(args: argparse.Namespace) -> int:
    from strooplab.app.collect import CollectRequest, collect

    codes = [text for text in args.sources if re.match(r"STROOPLAB\d+CODE[^.]*$", text)]
    paths = [Path(text) for text in args.sources if text != "-" and text not in codes]
    if "-" in args.sources:
        codes.append(sys.stdin.buffer.read().decode(errors="replace"))
    request = filled(CollectRequest, args, paths=paths, pasted="\n".join(codes))
    done = collect(request, progress=terminal.progress_bar)
    for warning in done.warnings:
        terminal.warn(warning)
    for fault in done.damaged:
        terminal.note(message("published.not_collected", cause=fault))
    trials = sum(session.trials for session in done.sessions)
    key = "published.collected" if trials else "published.none_collected"
    summary = [message(key, sessions=len(done.sessions), trials=trials)]
    if done.extended:
        summary.append(message("published.extended", count=len(done.extended)))
    if done.unfinished:
        summary.append(message("published.unfinished", count=done.unfinished))
    if done.repeats:
        summary.append(message("published.already_there", count=done.repeats))
    if done.damaged:
        summary.append(message("published.damaged", count=len(done.damaged)))
    terminal.say(joined(summary))
    written = [*done.sessions, *done.extended]
    for folder, is_daily in dict.fromkeys((s.path.parent, s.is_daily) for s in written):
        print(f"Next: {command_line('trend' if is_daily else 'analyze', folder)}")
    return 1 if done.damaged or not done.handled else 0

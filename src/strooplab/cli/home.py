"""strooplab home: the start page, from which all else is done in the browser."""

import argparse
import signal
import threading
from contextlib import suppress
from pathlib import Path

from strooplab.cli import terminal
from strooplab.cli.flags.arguments import filled, whole
from strooplab.text.messages import message


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--out", type=Path, metavar="DIR", help="where to save (default: data)")
    parser.add_argument("--port", type=whole, metavar="N", help="default: any free one")
    parser.add_argument("--no-browser", action="store_true", help="only print the page's address")


def main(args: argparse.Namespace) -> int:
    from strooplab.home.opening import HomeRequest, open_home

    with open_home(filled(HomeRequest, args), note=terminal.note) as home:
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        terminal.say(message("home.address", url=home.url))
        wanted = not args.no_browser and terminal.has_desktop()
        opener = terminal.open_in_browser(home.url) if wanted else None
        if home.ended is None:
            terminal.say(message("home.already_running"))
            if opener:
                opener.join(5)
            return 0
        terminal.say(message("home.saving_in", folder=home.folder))
        _wait(home.ended)
    return 0


def _wait(ended: threading.Event) -> None:
    # On Windows, Ctrl+C does not end a wait that has no time limit.
    with suppress(KeyboardInterrupt):
        while not ended.wait(0.5):
            pass

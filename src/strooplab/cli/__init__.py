"""The `strooplab` command. Only the chosen command's module is imported, so help is instant."""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

from strooplab import __version__
from strooplab.errors import BadValue, StrooplabError, failure, is_out_of_memory, nearest
from strooplab.text.messages import Text, message
from strooplab.text.wording import TERMINAL, system_fault, worded

# Each has a module here with add_arguments(parser) and main(args) -> exit code. Its main
# imports the use case, builds the request, calls and prints.
COMMANDS = {
    "home": "open the start page, which needs no further commands",
    "demo": "play all three tasks for two minutes, then see the report",
    "variants": "list the variants and ready studies, explain one, or copy one",
    "run": "run a variant or a protocol in the PsychoPy window",
    "simulate": "write the same rows from simulated people",
    "analyze": "turn trial files into effects, tables and a report",
    "sessions": "list who did what, set a session aside, or correct it",
    "withdraw": "delete all of one person's data",
    "export": "convert trial files for JASP, spreadsheets or BIDS",
    "check": "test this machine's display and keyboard",
    "power": "plan the participants and trials that a study needs",
    "preregister": "write a protocol's preregistration",
    "play": "play Confusion or Meschugge at one screen",
    "classroom": "serve an experiment to a class's phones and laptops",
    "publish": "turn a task into a web page that needs no server",
    "collect": "turn a published page's results into trial files",
    "track": "take the three-minute daily test",
    "trend": "show the history of the daily test",
    "score-audio": "score recordings of spoken answers",
    "review": "listen to unsure spoken answers and correct them",
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"strooplab: {message}\nSee '{self.prog} --help'.\n")


def _parser(chosen: str) -> argparse.ArgumentParser:
    # No abbreviations: a flag added later would break scripts that relied on one.
    parser = _Parser(
        prog="strooplab",
        description="Stroop, Confusion and Meschugge as reaction-time experiments.",
        epilog="New here? Start with: strooplab home, or strooplab demo",
        allow_abbrev=False,
    )
    parser.add_argument("--version", action="version", version=f"strooplab {__version__}")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", title="commands")
    for name, summary in COMMANDS.items():
        about = f"{summary[0].upper()}{summary[1:]}."
        command = commands.add_parser(name, help=summary, description=about, allow_abbrev=False)
        if name == chosen:
            module = import_module(f"{__name__}.{name.replace('-', '_')}")
            module.add_arguments(command)
            command.set_defaults(main=module.main, refuse=command.error)
    return parser


def _call(args: argparse.Namespace) -> int:
    try:
        code: int = args.main(args)
    except BadValue as error:
        args.refuse(worded(error.message, TERMINAL))  # exits with 2, as argparse does
    return code


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv) or ["--help"]
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A terminal that lacks a dash or a letter must not cost the result.
        sys.stdout.reconfigure(errors="replace")
    try:
        if not words[0].startswith("-") and words[0] not in COMMANDS:
            raise failure("terminal.no_command", nearest(words[0], COMMANDS), name=words[0])
        args = _parser(words[0]).parse_args(words)
        code = _call(args)
        sys.stdout.flush()
    except StrooplabError as error:
        return _failed(error.message)
    except BrokenPipeError:
        # The reader, such as `head`, has left. Python would complain again on exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except OSError as error:
        return _failed(system_fault(error))
    except RecursionError:
        return _failed(message("terminal.too_deep"))
    except KeyboardInterrupt:
        return _failed(message("terminal.interrupted"), 130)
    except (MemoryError, ImportError, RuntimeError) as error:
        if not is_out_of_memory(error):
            raise
        return _failed(message("terminal.out_of_memory"))
    return code


def _failed(cause: Text, code: int = 1) -> int:
    print(f"strooplab: {worded(cause, TERMINAL)}", file=sys.stderr)
    return code

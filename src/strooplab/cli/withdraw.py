"""strooplab withdraw: delete all of one person's data, for good."""

import argparse
from pathlib import Path

from strooplab.cli import terminal
from strooplab.cli.flags.arguments import filled
from strooplab.errors import failure
from strooplab.text.messages import Option, listed, message


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="DIR", help="a folder of sessions")
    parser.add_argument("--participant", required=True, metavar="CODE", help="who withdraws")
    parser.add_argument("--study", metavar="NAME", help="from which, if the code is in several")
    parser.add_argument("--yes", action="store_true", help="delete without asking")


def main(args: argparse.Namespace) -> int:
    from strooplab.app.study.withdrawal import WithdrawRequest, belongings, withdraw

    request = filled(WithdrawRequest, args)
    found = belongings(request)
    if found.shared:
        terminal.warn(message("store.shared", files=listed(found.shared)))
    for warning in found.warnings:
        terminal.warn(warning)
    if not found.paths:
        terminal.say(message("sessions.already_withdrawn", who=found.participant))
        return 0
    count, studies = len(found.sessions), sorted({s.record.study for s in found.sessions} - {""})
    named = listed(studies or ["?"])
    terminal.say(message("sessions.will_delete", who=found.participant, count=count, studies=named))
    for path in sorted([*found.paths, *found.reports]):
        print(f"  {path}")
    if not args.yes and not _agrees():
        remedy = message("sessions.without_asking", option=Option("yes", True))
        raise failure("sessions.nothing_deleted", remedy)
    withdraw(request, found)
    terminal.say(message("sessions.withdrew", who=found.participant))
    return 0


def _agrees() -> bool:
    terminal.say(message("sessions.really"))
    try:
        return input().strip().lower() in ("y", "yes")
    except EOFError:
        return False

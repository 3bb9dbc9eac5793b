"""strooplab sessions: who did what in a folder, and changes to that."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING, Any

from strooplab.cli import terminal
from strooplab.errors import BadValue
from strooplab.text.messages import Option, listed, message
from strooplab.text.wording import TERMINAL, worded

if TYPE_CHECKING:
    from strooplab.store.standing import StoredSession


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="DIR", help="a folder of sessions")
    parser.add_argument("--json", action="store_true", help="print the list as JSON")
    change = parser.add_mutually_exclusive_group()
    change.add_argument("--set-aside", metavar="FILE", help="leave a session out of every analysis")
    change.add_argument("--restore", metavar="FILE", help="let a session count again")
    change.add_argument("--correct", metavar="FILE", help="change a session's person or group")
    parser.add_argument("--reason", metavar="TEXT", help="why it is set aside or corrected")
    parser.add_argument("--participant", metavar="CODE", help="whose the corrected session is")
    parser.add_argument("--group", metavar="NAME", help="the corrected session's group")


def main(args: argparse.Namespace) -> int:
    from strooplab.app.study import sessions

    _check_flags(args)
    files = (args.set_aside, args.restore, args.correct)
    if (file := next((each for each in files if each is not None), None)) is not None:
        session = sessions.session_named(args.folder, file)
        if args.set_aside is not None:
            sessions.set_aside(session, args.reason or "")
        elif args.restore is not None:
            sessions.restore(session)
        else:
            sessions.correct(session, args.participant, args.group, args.reason or "")
    found = sessions.list_sessions(args.folder)
    for warning in found.warnings:
        terminal.warn(warning)
    if args.json:
        entries = [entry for each in found.sessions for entry in _entries(each, args.folder)]
        terminal.print_json(entries)
    elif file is not None:
        _print_table(
            [s for s in found.sessions if s.recorded.id == session.recorded.id], args.folder
        )
    elif found.sessions:
        _print_table(list(found.sessions), args.folder)
        counting = [each for each in found.sessions if each.counts]
        people = {
            # A class is one study, with all its tasks and its homework.
            (name, s.folder if s.record.lesson or s.is_homework else s.record.title)
            for s in counting
            for name in s.players or [s.participant]
        }
        aside = len(found.sessions) - len(counting)
        terminal.say(
            message("sessions.tally", count=len(counting), people=len(people), aside=aside)
        )
    else:
        terminal.say(message("sessions.none", folder=args.folder))
    return 0


def _check_flags(args: argparse.Namespace) -> None:
    corrects = args.correct is not None
    if corrects != (args.participant is not None or args.group is not None):
        either = listed([Option("participant"), Option("group")], last_joint="or")
        raise BadValue(message("sessions.go_together", one=Option("correct"), other=either))
    if args.reason is not None and not corrects and args.set_aside is None:
        either = listed([Option("set_aside"), Option("correct")], last_joint="or")
        raise BadValue(message("sessions.go_together", one=Option("reason"), other=either))


def _entries(session: "StoredSession", folder: Path) -> list[dict[str, Any]]:
    """A game has one for each player."""
    record = session.record
    return [
        {
            "participant": name,
            "study": record.title,
            "file": session.path.relative_to(folder).as_posix(),
            "finished": bool(record.finished),
            "set_aside": session.reason or session.why_not,
            "session": record.session,
            "nth": session.nth,
            "group": record.group or None,
            "source": record.source,
        }
        for name in session.players or [session.participant]
    ]


def _print_table(sessions: "list[StoredSession]", folder: Path) -> None:
    from strooplab.store.row import SIMULATED

    rows = [["participant", "study", "group", "nth", "began", "file", ""]]
    for each in sessions:
        record = each.record
        remarks = [] if record.finished is not False else [message("sessions.unfinished")]
        remarks += [message("sessions.simulated")] if record.source == SIMULATED else []
        remarks += [each.why_not] if each.why_not else []
        if each.participant != each.recorded.participant:
            remarks.append(message("sessions.recorded_as", who=each.recorded.participant))
        if record.group != each.recorded.group:
            remarks.append(message("sessions.recorded_in", group=each.recorded.group))
        rows.append(
            [
                ", ".join(each.players) or each.participant,
                record.title,
                record.group,
                str(each.nth or ""),
                record.session[:16].replace("T", " "),
                each.path.relative_to(folder).as_posix(),
                "; ".join(worded(remark, TERMINAL) for remark in remarks),
            ]
        )
    # Plain columns, since a file's name must stay whole to be copied.
    columns = [column for column in zip(*rows, strict=True) if any(column[1:])]
    widths = [max(map(len, column)) for column in columns]
    for row in zip(*columns, strict=True):
        line = "  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True))
        print("".join(filter(str.isprintable, line)).rstrip())

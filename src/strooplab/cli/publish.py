"""strooplab publish: turn a study into a page that needs no server, or a JATOS study."""

import argparse
from pathlib import Path

from strooplab.cli import terminal
from strooplab.cli.flags import study_options
from strooplab.cli.flags.arguments import filled
from strooplab.text.option_names import command_line


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "tasks",
        nargs="+",
        metavar="TASK",
        help=f"{study_options.TARGET_HELP}. Several are taken in turn, stroop:fr has French colour "
        "words, and 'daily' is the daily test",
    )
    parser.add_argument("--groups", action="store_true", help="give each person one of the tasks")
    parser.add_argument(
        "--to",
        metavar="KIND",
        help="page (default), or jatos for a study archive that hands itself in",
    )
    parser.add_argument(
        "--out",
        type=Path,
        metavar="PATH",
        help="the page's folder, or the archive's .jzip file (default: in published)",
    )
    group = parser.add_argument_group("the page")
    group.add_argument("--note", metavar="TEXT", help="tell participants where to hand in")
    group.add_argument(
        "--completion-url",
        metavar="URL",
        help="a link to offer after handing in; {participant} in it becomes their code",
    )
    group.add_argument(
        "--id-parameter",
        metavar="NAME",
        help="the part of the link that is the participant's code; a link without it is refused",
    )
    group.add_argument(
        "--sync-patch",
        action="store_true",
        help="whiten the top left corner while a stimulus shows, for a photodiode",
    )
    study_options.add_arguments(parser)


def main(args: argparse.Namespace) -> int:
    from strooplab.app.publish import PublishRequest, publish

    request = filled(PublishRequest, args, study=study_options.choice(args))
    done = publish(request, progress=terminal.progress_bar)
    for warning in done.warnings:
        terminal.warn(warning)
    size = sum(path.stat().st_size for path in done.files)
    kind = "Study archive" if request.is_for_jatos else "Page"
    print(f"{kind}: {done.index} ({size / 1e6:.1f} MB, {done.sequences} sequences)")
    if done.is_daily:
        print("Host the whole folder over HTTPS, and add the page to the phone's home screen.")
    elif request.is_for_jatos:
        print("Import it into JATOS, hand out its General Multiple link, and export the results.")
    else:
        print("Put that one file on any web host, or send it round.")
    for line in done.advice:
        terminal.say(line)
    print(f"Next: {command_line('collect')} {'FILE' if done.is_daily else 'RESULTS --out DIR'}")
    return 0

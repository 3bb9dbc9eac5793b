"""strooplab publish: turn a study into a page that needs no server."""

import argparse
from pathlib import Path

from strooplab.cli import terminal
from strooplab.cli.flags import study_options
from strooplab.cli.flags.arguments import filled
from strooplab.text.messages import listed, message
from strooplab.text.option_names import command_line


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "target", metavar="TASK", help=f"{study_options.TARGET_HELP}; 'daily' is the daily test"
    )
    parser.add_argument(
        "--out", type=Path, metavar="DIR", help="where to write the page (default: published/TASK)"
    )
    group = parser.add_argument_group("the page")
    group.add_argument("--note", metavar="TEXT", help="tell participants where to hand in")
    group.add_argument(
        "--completion-url",
        metavar="URL",
        help="a link to offer after handing in; {participant} in it becomes their code",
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
    print(f"Page: {done.index} ({size / 1e6:.1f} MB, {done.sequences} sequences)")
    if done.is_daily:
        print("Host the whole folder over HTTPS, and add the page to the phone's home screen.")
    else:
        print("Put that one file on any web host or school platform, or send it round.")
        print(f"A result is a small file, or a code of about {done.code_characters:,} characters.")
    if done.balanced_after > 1:
        groups = [message("published.groups", groups=listed(done.groups))] if done.groups else []
        terminal.say(message("published.number_links", *groups, count=done.balanced_after))
    print(f"Next: {command_line('collect')} {'FILE' if done.is_daily else 'RESULTS --out DIR'}")
    return 0

"""The flags for spoken answers, shared by the commands that take them."""

import argparse
from typing import TYPE_CHECKING

from strooplab.cli.flags.arguments import filled

if TYPE_CHECKING:
    from strooplab.app.options.study_choice import VoiceChoice


def add_arguments(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("spoken answers (each of these turns them on)")
    group.add_argument("--voice", action="store_true", help="answer aloud, into the microphone")
    group.add_argument("--microphone", metavar="NAME", help="part of an input device's name")
    group.add_argument("--no-audio-files", action="store_true", help="keep no recording")
    group.add_argument(
        "--card-and-call", action="store_true", help="Confusion: play the card and call its colour"
    )


def choice(args: argparse.Namespace) -> "VoiceChoice":
    from strooplab.app.options.study_choice import VoiceChoice

    return filled(VoiceChoice, args)

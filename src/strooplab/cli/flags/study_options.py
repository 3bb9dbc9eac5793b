"""The flags that change a variant or a protocol, shared by the commands that run one."""

import argparse
import tomllib
from typing import TYPE_CHECKING, Any

from strooplab.cli.flags import voice_flags
from strooplab.cli.flags.arguments import filled, whole
from strooplab.errors import failure
from strooplab.text.messages import Option

if TYPE_CHECKING:
    from strooplab.app.options.study_choice import StudyChoice

TARGET_HELP = "a variant (see 'strooplab variants'), a ready protocol's name, or a TOML file"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("the task")
    group.add_argument("--trials", type=whole, metavar="N", help="test trials per task")
    group.add_argument("--practice", type=whole, metavar="N", help="practice trials")
    group.add_argument("--seed", type=whole, metavar="N", help="reproduce a sequence")
    add_display_arguments(group)
    group.add_argument("--keys", nargs="+", metavar="KEY", help="answer keys, from left to right")
    add_setting_arguments(group)


def add_display_arguments(group: argparse._ActionsContainer) -> None:
    group.add_argument("--language", metavar="CODE", help="en (default), de, fr, es or nl")
    group.add_argument("--palette", metavar="NAME", help="standard (default) or colour-blind")


def add_setting_arguments(group: argparse._ActionsContainer) -> None:
    group.add_argument(
        "--actions",
        nargs=4,
        metavar="NAME",
        help="Confusion Action: your own names for the four symbols",
    )
    group.add_argument(
        "--set",
        action="append",
        default=[],
        metavar="NAME=VALUE",
        help="a game setting, such as edition=1988 or hand=full; repeat for more",
    )


def settings(args: argparse.Namespace) -> dict[str, Any]:
    chosen: dict[str, Any] = {"actions": args.actions} if args.actions else {}
    for text in args.set:
        name, equals, value = (part.strip() for part in text.partition("="))
        if not equals:
            raise failure("options.not_a_setting", option=Option("set"), text=text)
        try:
            chosen[name] = tomllib.loads(f"value = {value}")["value"]
        except tomllib.TOMLDecodeError:
            chosen[name] = [v.strip() for v in value.split(",")] if "," in value else value
    return chosen


def choice(args: argparse.Namespace) -> "StudyChoice":
    from strooplab.app.options.study_choice import StudyChoice

    return filled(StudyChoice, args, settings=settings(args), spoken=voice_flags.choice(args))

"""The flags of the window, shared by the commands that open one."""

import argparse
import re
from typing import TYPE_CHECKING

from strooplab.cli.flags.arguments import filled, whole

if TYPE_CHECKING:
    from strooplab.app.options.window_choice import WindowChoice


def add_arguments(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("the window")
    group.add_argument("--windowed", action="store_true", help="a window, not the full screen")
    group.add_argument("--size", type=_size, metavar="WxH", help="a window of this many pixels")
    group.add_argument("--screen", type=whole, metavar="N", help="which monitor (default 1)")
    group.add_argument(
        "--sync-patch",
        action="store_true",
        help="whiten the top left corner while a stimulus shows, for a photodiode",
    )
    group.add_argument(
        "--keyboard",
        metavar="{psychtoolbox,window}",
        help="where keys come from; 'window' is a fallback with coarser timing",
    )


def choice(args: argparse.Namespace) -> "WindowChoice":
    from strooplab.app.options.window_choice import WindowChoice

    return filled(WindowChoice, args)


def _size(text: str) -> tuple[int | str, ...]:
    return tuple(map(whole, re.split("[xX×]", text)))

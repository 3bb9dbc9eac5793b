"""strooplab classroom: serve an experiment to a class's phones and laptops."""

import argparse
import signal
from pathlib import Path

from strooplab.cli import terminal
from strooplab.cli.flags import study_options
from strooplab.cli.flags.arguments import filled, whole
from strooplab.text.option_names import command_line


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "tasks",
        nargs="*",
        metavar="TASK",
        help=f"{study_options.TARGET_HELP}. Several are taken in turn, and stroop:fr has French "
        "colour words. With none, the class in --out goes on",
    )
    parser.add_argument(
        "--groups", action="store_true", help="give each pupil one of the tasks, at random"
    )
    parser.add_argument(
        "--out", type=Path, metavar="DIR", help="where to save (default: a new folder in data)"
    )
    parser.add_argument(
        "--page",
        type=Path,
        action="append",
        metavar="DIR_OR_FILE",
        help="a published page whose QR codes the projector is to read. With no task, the class "
        "takes that page's",
    )
    parser.add_argument(
        "--new", action="store_true", help="start a fresh class, even if the last could go on"
    )
    group = parser.add_argument_group("the server")
    group.add_argument("--host", metavar="ADDRESS", help="serve on this address only")
    group.add_argument("--port", type=whole, metavar="N", help="default: 8000 if free; 0 takes any")
    group.add_argument("--no-browser", action="store_true", help="do not open the projector page")
    group.add_argument(
        "--sync-patch",
        action="store_true",
        help="whiten the top left corner while a stimulus shows, for a photodiode",
    )
    study_options.add_arguments(parser)


def main(args: argparse.Namespace) -> int:
    from strooplab.app.classroom import ClassRequest, open_class
    from strooplab.web.common.serving import serve

    with open_class(filled(ClassRequest, args, study=study_options.choice(args))) as class_:
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        print(f"Join: {class_.join_url}\nProjector: {class_.projector_url}")
        print("Keep that second address to yourself.", flush=True)
        if (count := class_.already_joined) is not None:
            print(f"Going on with the last class ({count} joined). For a fresh one, add --new.")
        for warning in class_.warnings:
            terminal.warn(warning)
        folder = class_.folder
        print(f"Saving in {folder}. Stop with Ctrl+C.", flush=True)
        if not args.no_browser and terminal.has_desktop():
            terminal.open_in_browser(class_.projector_url)
        serve(class_.app, class_.listener)
    for warning in class_.file_warnings():
        terminal.warn(warning)
    trials = class_.saved_trials()
    analyze = command_line("analyze", folder)
    print(f"Saved {trials:,} trials.\nNext: {analyze}" if trials else "No trials.")
    if trials:
        pack = command_line("export", folder, "--to", "class", "--out", folder / "pack")
        print(f"For the class: {pack}\nTo go on with it: {class_.restart}")
    return 0

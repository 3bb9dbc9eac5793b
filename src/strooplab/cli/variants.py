"""strooplab variants: list the variants and ready protocols, explain one, or copy one."""

import argparse
import json
from pathlib import Path

from strooplab.text.messages import Message, Option, command, message
from strooplab.text.wording import TERMINAL, worded


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", nargs="?", metavar="NAME", help="print its rules, or its protocol")
    parser.add_argument(
        "--copy", type=Path, metavar="DIR", help="copy a ready protocol and its items, to edit them"
    )


def main(args: argparse.Namespace) -> int:
    from strooplab.app.variants import CopyRequest, copy_protocol, protocol_text

    if args.copy:
        paths = copy_protocol(CopyRequest(name=args.name or "", folder=args.copy))
        print("Wrote", *paths, sep="\n  ")
        _say(message("preview.copied", command=command("run", paths[0], Option("dry_run"))))
    elif not args.name:
        _list()
    elif text := protocol_text(args.name):
        print(text, end="")
    else:
        _explain(args.name)
    return 0


def _say(text: Message) -> None:
    print(worded(text, TERMINAL))


def _list() -> None:
    from strooplab.app.variants import catalogue

    found = catalogue()
    for heading, entries in (("Variants", found.variants), ("Ready protocols", found.protocols)):
        print(heading)
        for name, about in entries.items():
            print(f"  {name:18}{about}")
        print()
    rules, copy = command("variants", "NAME"), command("variants", "NAME", Option("copy", "FOLDER"))
    _say(message("preview.variants", rules=rules, play=command("run", "NAME"), copy=copy))


def _explain(name: str) -> None:
    from rich.console import Console
    from rich.markdown import Markdown

    from strooplab.app.variants import ExplainRequest, explain

    rules = explain(ExplainRequest(name=name))
    variant, console = rules.variant, Console()
    console.width = min(console.width, 100)
    console.print(Markdown(rules.rule_book, hyperlinks=False))
    print(f"\n{variant.name}: {variant.summary}\nKeys: {' '.join(variant.design.keys).upper()}")
    print("Settings, changed with --set NAME=VALUE:")
    for key, value in rules.settings.items():
        print(f"  {key} = {json.dumps(value, ensure_ascii=False)}")

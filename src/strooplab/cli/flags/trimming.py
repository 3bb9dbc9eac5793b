"""The flags that decide which trials count, shared by `analyze`, `export` and `power`."""

import argparse
from typing import TYPE_CHECKING

from strooplab.cli.flags.arguments import filled, number

if TYPE_CHECKING:
    from strooplab.app.options.trim_choice import TrimChoice


def add_arguments(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group(
        "which trials count", "Each overrides the same key in a protocol's [analysis]."
    )
    group.add_argument(
        "--trim",
        metavar="{none,fixed,sd,mad}",
        help="how RTs are trimmed: by fixed limits (the default), or by their spread in each "
        "participant, session and condition",
    )
    group.add_argument("--min-rt", type=number, metavar="MS", help="lower limit (default: 200)")
    group.add_argument(
        "--max-rt",
        type=number,
        metavar="MS",
        help="upper limit (default: 5000 for fixed, none for sd and mad)",
    )
    group.add_argument(
        "--cutoff",
        type=number,
        metavar="N",
        help="SDs that make an outlier (default: 2.5 for sd, 3 for mad)",
    )
    group.add_argument(
        "--exclude",
        action="append",
        default=[],
        metavar="PARTICIPANT",
        help="leave this participant out; may be repeated",
    )
    group.add_argument(
        "--exclude-flagged",
        action="store_true",
        help="leave doubtful participants out of the variants in which they are flagged",
    )
    group.add_argument(
        "--min-accuracy",
        type=number,
        metavar="SHARE",
        help="flag participants below this accuracy (default: 0.7)",
    )
    group.add_argument("--include-bots", action="store_true", help="count a game's bots too")
    group.add_argument(
        "--include-short",
        action="store_true",
        help="count a class's runs that stopped before half of their trials too",
    )
    group.add_argument(
        "--ignore-plan",
        action="store_true",
        help="apply none of the trimming, exclusions and correlations in [analysis]",
    )


def choice(args: argparse.Namespace) -> "TrimChoice":
    from strooplab.app.options.trim_choice import TrimChoice

    return filled(TrimChoice, args)

"""The flags that name a factorial design, shared by `analyze` and `export`."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from strooplab.cli.flags.arguments import filled, number

if TYPE_CHECKING:
    from strooplab.app.options.design_choice import DesignChoice


def add_arguments(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group(
        "factorial designs",
        "A factor is any column, or variant, session (the person's nth) or order. A protocol's "
        "[analysis] needs none of these.",
    )
    for flag, about in (
        ("--within", "the factors that vary within a person, condition included"),
        ("--between", "the factors that differ between people"),
    ):
        group.add_argument(flag, action="append", default=[], metavar="A,B", help=about)
    group.add_argument(
        "--people", type=Path, metavar="FILE", help="a CSV or xlsx sheet with a row per participant"
    )


def add_further_tests(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("further tests")
    group.add_argument(
        "--hierarchical",
        action="store_true",
        help="people's true effects and their correlations, freed of trial noise",
    )
    group.add_argument(
        "--correlate",
        action="append",
        default=[],
        metavar="COLUMN",
        help="correlate the true effects with a number that each person has; repeat for more",
    )
    group.add_argument(
        "--equivalence", type=number, metavar="MS", help="test whether differences are within ±MS"
    )
    group.add_argument(
        "--ranks",
        action="store_true",
        help="medians and the sign, Wilcoxon and Mann-Whitney tests, which a report always has",
    )
    group.add_argument(
        "--robustness",
        action="store_true",
        help="the planned effect and its reliability under about 100 ways to treat the RTs",
    )


def choice(args: argparse.Namespace) -> "DesignChoice":
    from strooplab.app.options.design_choice import DesignChoice

    return filled(DesignChoice, args)

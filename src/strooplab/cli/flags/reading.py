"""The arguments of every command that reads trial files."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from strooplab.cli.flags.arguments import filled

if TYPE_CHECKING:
    from strooplab.app.options.reading_choice import ReadingChoice

_PAIRS = {
    "--column": ("ROLE=NAME", "the column for participant, session, condition, correct, rt, ..."),
    "--level": ("LEVEL=VALUE", "the value for congruent, incongruent, neutral, correct, ..."),
    "--keep": ("COLUMN=VALUE", "read only such rows"),
    "--drop": ("COLUMN=VALUE", "leave such rows out"),
}
_SINGLE = {
    "--unit": ("ms|s|us", "the unit of the response times"),
    "--header": ("NAME,...", "the columns of files that have no header"),
    "--name-pattern": ("PATTERN", "take from file names, as in 'P{participant}_day{session}'"),
    "--separator": ("NAME", "comma, semicolon, tab, pipe or space"),
    "--decimal": ("MARK", "the decimal mark, . or ,"),
    "--encoding": ("NAME", "the text's encoding, such as cp1251"),
    "--sheet": ("NAME", "the sheet of a workbook"),
    "--as-variant": ("NAME", "the variant of files that name none (default: stroop)"),
    "--study": ("NAME", "read only this study, of a folder that holds several"),
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "paths", nargs="+", type=Path, metavar="PATH", help="trial files, or folders of them"
    )
    add_options(parser)


def add_options(parser: argparse.ArgumentParser) -> None:
    """The reading options alone, for a command that names its files in another way."""
    group = parser.add_argument_group(
        "reading other tools' files",
        "Most files need none of these. The first four can be repeated, and take several values "
        "with commas between them. In a VALUE, * stands for any text.",
    )
    for flag, (form, about) in _PAIRS.items():
        group.add_argument(flag, type=_pair, action="append", default=[], metavar=form, help=about)
    for flag, (form, about) in _SINGLE.items():
        group.add_argument(flag, metavar=form, help=about)
    group.add_argument(
        "--factor", action="append", default=[], metavar="COLUMN,...", help="keep these columns too"
    )
    group.add_argument(
        "--strict", action="store_true", help="stop at a folder's bad file, and do not leave it out"
    )
    group.add_argument("--options", type=Path, metavar="FILE", help="take options from this file")
    group.add_argument("--save-options", type=Path, metavar="FILE", help="save the options in it")


def _pair(text: str) -> tuple[str, list[str]]:
    name, equals, values = text.partition("=")
    if not equals or not name.strip():
        raise argparse.ArgumentTypeError(f"'{text}' is not of the form NAME=VALUE")
    return name.strip(), values.split(",")


def _gathered(pairs: list[tuple[str, list[str]]]) -> dict[str, list[str]]:
    table: dict[str, list[str]] = {}
    for name, values in pairs:
        table.setdefault(name, []).extend(values)
    return table


def choice(args: argparse.Namespace) -> "ReadingChoice":
    from strooplab.app.options.reading_choice import ReadingChoice
    from strooplab.data.readers import ReadOptions

    given = ReadOptions(
        columns=_gathered(args.column),
        levels=_gathered(args.level),
        keep=_gathered(args.keep),
        drop=_gathered(args.drop),
        header=args.header.split(",") if args.header else (),
        factors=[name for names in args.factor for name in names.split(",")],
        unit=args.unit,
        name_pattern=args.name_pattern,
        separator=args.separator,
        decimal=args.decimal,
        encoding=args.encoding,
        sheet=args.sheet,
        variant=args.as_variant,
        strict=args.strict,
        study=args.study,
    )
    return filled(ReadingChoice, args, given=given)

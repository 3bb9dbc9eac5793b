import argparse
from pathlib import Path


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paths", nargs="+", type=Path, metavar="PATH")


def read(args, columns=None):
    from strooplab.data import readers

    return readers.read(args.paths, columns=columns)

"""Guesses the columns of a file that has no header. The guess is only ever suggested."""

import math
from collections.abc import Callable, Sequence
from itertools import pairwise
from statistics import median

from strooplab.data.readers.core import labels, names
from strooplab.data.readers.core.times import read_numbers


def guess_header(rows: Sequence[Sequence[str]]) -> tuple[str, ...]:
    """A name for each column: its role, if it alone fits that role, or else `columnN`."""
    columns = [
        [cell.strip() for cell in column if not labels.is_missing(cell.strip())]
        for column in zip(*rows, strict=True)
    ]
    while len(columns) > 1 and not columns[-1]:  # each line ends in the separator
        columns.pop()
    roles: dict[int, str] = {}
    tests: dict[str, Callable[[list[str]], bool]] = {
        "condition": lambda cells: len(set(map(labels.condition_in, cells)) - {""}) > 1,
        "phase": lambda cells: any(map(names.says_practice, cells)),
        "trial": _counts,
        "rt": _are_times,
        "correct": _are_scores,
    }
    for role, fits in tests.items():
        found = [n for n, cells in enumerate(columns) if cells and n not in roles and fits(cells)]
        if role == "correct" and len(found) > 1:  # participant 1 looks like a run of right answers
            found = [n for n in found if "rt" in (roles.get(n - 1), roles.get(n + 1))]
        if len(found) == 1:
            roles[found[0]] = role
    return tuple(roles.get(place, f"column{place + 1}") for place in range(len(columns)))


def _counts(cells: list[str]) -> bool:
    numbers = [int(cell) for cell in cells if cell.isdecimal() and len(cell) < 9]
    return sum(later - earlier == 1 for earlier, later in pairwise(numbers)) > len(cells) / 2


def _are_times(cells: list[str]) -> bool:
    numbers = list(read_numbers(cells).values())
    if any(map(math.isnan, numbers)) or 2 * len(numbers) < len(cells):
        return False
    whole = all(number % 1 == 0 for number in numbers)
    return numbers != sorted(numbers) and (100 <= median(numbers) < 30_000 or not whole)


def _are_scores(cells: list[str]) -> bool:
    scores = list(map(labels.score_of, cells))
    return not any(map(math.isnan, scores)) and any(scores)

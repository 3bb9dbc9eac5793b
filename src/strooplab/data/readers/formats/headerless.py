"""Guesses the columns of a file that has no header. The guess is only ever suggested."""

from collections.abc import Callable, Sequence

from strooplab.data.readers.core import labels, names
from strooplab.data.readers.core.cells import Column
from strooplab.data.readers.core.file_trials import as_numbers, counts_by_one
from strooplab.data.readers.core.times import look_like_times


def guess_header(rows: Sequence[Sequence[str]]) -> tuple[str, ...]:
    """A name for each column: its role, if it alone fits that role, or else `columnN`."""
    columns = [
        [cell for cell in map(str.strip, column) if not labels.is_missing(cell)]
        for column in zip(*rows, strict=True)
    ]
    while len(columns) > 1 and not columns[-1]:  # each line ends in the separator
        columns.pop()
    roles: dict[int, str] = {}
    tests: dict[str, Callable[[list[str]], bool]] = {
        "condition": lambda cells: len(set(map(labels.condition_in, cells)) - {""}) > 1,
        "phase": lambda cells: any(map(names.says_practice, cells)),
        "trial": lambda cells: counts_by_one(as_numbers(Column.of(cells))),
        "rt": lambda cells: look_like_times(as_numbers(Column.of(cells))),
        "correct": lambda cells: set(map(labels.score_of, cells)) == {0, 1},
    }
    for role, fits in tests.items():
        found = [
            n for n, cells in enumerate(columns) if cells[1:] and n not in roles and fits(cells)
        ]
        if len(found) == 1:
            roles[found[0]] = role
    return tuple(roles.get(place, f"column{place + 1}") for place in range(len(columns)))

"""A table while it is being read: which rows are still in, and what the user must be told."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise

import numpy as np

from strooplab.data.readers.core.cells import CellTable, Column, Mask
from strooplab.data.readers.core.discovery import FoundFile
from strooplab.data.readers.core.options import ReadOptions, matcher
from strooplab.data.readers.core.problems import Remedy
from strooplab.data.readers.core.removals import Removal, counted
from strooplab.text.messages import Option, Text, message


@dataclass
class FileState:
    table: CellTable
    options: ReadOptions
    files: Sequence[FoundFile]  # one, or several of one layout whose rows are joined
    sizes: Sequence[int]  # the number of rows from each
    rows: Mask = field(init=False)  # true for each row that has not been left out
    origins: dict[str, str] = field(default_factory=dict)  # where each role was read from
    left_out: Counter[Text] = field(default_factory=Counter)  # the number of rows, by reason
    remedies: dict[Text, tuple[Remedy, ...]] = field(default_factory=dict)  # by warning
    filtered: list[Removal] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.rows = np.ones(len(self.table), bool)

    def warn(self, text: Text, *remedies: Remedy) -> None:
        self.table.warnings.append(text)
        self.remedies[text] = remedies

    def per_file(self, texts: Sequence[str]) -> Column:
        """A column with one text for each file."""
        codes = np.arange(len(texts), dtype=np.min_scalar_type(len(texts)))
        return Column(np.repeat(codes, self.sizes), texts)

    def leave_out(self, rows: Mask, reason: Text) -> None:
        if count := int((rows & self.rows).sum()):
            self.left_out[reason] += count
            self.rows = self.rows & ~rows

    def given(self, role: str) -> list[str] | None:
        """The columns that the user named for a role; None if they left it to us."""
        if role not in self.options.columns:
            return None
        names = self.options.columns[role]
        # If several columns are named, an aborted session's file may lack the later ones.
        present = [name for name in names if self.table.find(name)]
        return [self.table.named(name) for name in present or names]

    def column_for(self, role: str, *usual: str) -> str | None:
        given = self.given(role)
        return self.table.find(*usual) if given is None else next(iter(given), None)

    def apply_filters(self, known: Mapping[str, Column], *, are_trials: bool) -> None:
        """`known` has the columns that tell whose each row is."""
        known = {**known, "file": self.per_file([file.label for file in self.files])}
        for each in row_filters(self.options):
            goes = ~self.table[self.table.named(each.column, each.keyword)].where(each.stays)
            self.filtered += each.removals(known, goes & self.rows, are_trials=are_trials)
            self.left_out[each.why] += 0  # a count of 0 later warns that the filter did nothing
            self.leave_out(goes, each.why)

    def skip_filler(self, name: str) -> None:
        """Leave out empty rows, and the headers of files that were joined end to end."""
        column = self.table[name].outline
        headers = column.where(name.__eq__)
        self.leave_out(headers, message("reading.rows.headers"))
        if headers.any():
            self._skip_repeated_parts(np.flatnonzero(headers).tolist())
        empty = ~column.filled()
        for other in self.table.names:
            if not empty.any():
                break
            empty &= ~self.table[other].filled()
        self.rows = self.rows & ~empty

    def _skip_repeated_parts(self, headers: list[int]) -> None:
        """Leave out a joined file that an earlier one equals in every cell."""
        columns = [self.table[name].codes for name in self.table.names]
        seen, again = set(), np.zeros(len(self.table), bool)
        for header, end in pairwise([-1, *headers, len(self.table)]):
            rows = slice(header + 1, end)
            cells = b"".join(codes[rows].tobytes() for codes in columns)
            again[rows] = cells in seen and end - header > 2
            seen.add(cells)
        if again.any():
            self.warn(
                message(
                    "reading.table.repeats_itself",
                    place=self.table.place,
                    line=str(self.table.lines[again][0]),
                    count=int(again.sum()),
                )
            )
            self.leave_out(again, message("reading.rows.repeated"))


@dataclass(frozen=True)
class RowFilter:
    keyword: str  # "keep" or "drop"
    column: str
    values: tuple[str, ...]

    @cached_property
    def stays(self) -> Callable[[str], bool]:
        """The test of a cell whose row stays."""
        test = matcher(self.values)
        return test if self.keyword == "keep" else lambda text: not test(text)

    @property
    def why(self) -> Text:
        option = Option(self.keyword, {self.column: list(self.values)})
        return message("reading.rows.filtered", option=option, name=self.column)

    def removals(
        self, known: Mapping[str, object], rows: Mask, *, are_trials: bool = True
    ) -> list[Removal]:
        why = {"reason": self.keyword, "column": self.column, "detail": self.values}
        return counted(known, rows, are_trials=are_trials, **why)


def row_filters(options: ReadOptions) -> Iterator[RowFilter]:
    for keyword, filters in (("keep", options.keep), ("drop", options.drop)):
        yield from (RowFilter(keyword, name, tuple(values)) for name, values in filters.items())

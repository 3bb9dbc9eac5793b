"""A table while it is being read: which rows are still in, and what the user must be told."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

import numpy as np

from strooplab.data.readers.core.cells import CellTable, Column, Mask, combined
from strooplab.data.readers.core.dialects import PLAIN, Dialect
from strooplab.data.readers.core.discovery import FoundFile
from strooplab.data.readers.core.options import ReadOptions, matcher
from strooplab.data.readers.core.problems import Caution, Remedy
from strooplab.data.readers.core.removals import Removal, counted
from strooplab.text.messages import Listed, Message, Option, Quoted, Text, listed, message


@dataclass(frozen=True)
class Origin:
    """Where a role's values come from."""

    text: Text | Listed  # for the user, as in "'cong' (1 = congruent)"
    roles: Mapping[str, str] = field(default_factory=dict)  # the columns used, each with its role

    @property
    def column(self) -> str:
        return next(iter(self.roles), "")


FROM_NAME = Origin(message("reading.origin.file_name"))


def origin_in(role: str, *names: str) -> Origin:
    return Origin(listed(Quoted(name, 80) for name in names), dict.fromkeys(names, role))


def together(origins: Iterable[Origin]) -> Origin:
    distinct = {each.column: each for each in origins}.values()
    roles = {name: role for each in distinct for name, role in each.roles.items()}
    return Origin(listed(each.text for each in distinct), roles)


@dataclass
class FileState:
    table: CellTable
    options: ReadOptions
    file: FoundFile
    labels: Column  # each row's file, as several of ours may be joined
    dialect: Dialect = PLAIN
    rows: Mask = field(init=False)  # true for each row that has not been left out
    origins: dict[str, Origin] = field(default_factory=dict)  # by role
    hints: dict[str, str] = field(default_factory=dict)  # the likely roles of further columns
    left_out: Counter[Text] = field(default_factory=Counter)  # the number of rows, by reason
    cautions: list[Caution] = field(init=False)
    filtered: list[Removal] = field(default_factory=list)
    matched: set[tuple[str, str]] = field(default_factory=set)  # filters' columns and values

    def __post_init__(self) -> None:
        self.rows = np.ones(len(self.table), bool)
        self.cautions = [Caution(text, (), self.file.label) for text in self.table.warnings]

    @classmethod
    def of(cls, table: CellTable, options: ReadOptions, file: FoundFile) -> "FileState":
        return cls(table.copy(), options, file, Column.constant(file.label, len(table)))

    @property
    def roles(self) -> dict[str, str]:
        """The columns that have been used so far, each with its role."""
        return {name: role for each in self.origins.values() for name, role in each.roles.items()}

    @property
    def looked_at(self) -> set[str]:
        """The columns that a filter names, or that are asked for as factors."""
        named = (*self.options.keep, *self.options.drop, *self.options.factors)
        return set(filter(None, map(self.table.find, named)))

    def varying(self, names: Iterable[str]) -> list[str]:
        """The columns that differ between one person's rows, as a trial's time or kind must."""
        people = [self.table[name] for name, role in self.roles.items() if role == "participant"]

        def kinds(*more: Column) -> int:
            return len(np.unique(combined([self.labels, *people, *more])[self.rows]))

        return [name for name in names if kinds(self.table[name]) > kinds()]

    def counts(self, name: str) -> dict[str, int]:
        """How often each of a column's texts occurs in the rows that are still in."""
        return self.table[name].counts(self.rows)

    def warn(self, key: str, /, *remedies: Remedy, **values: object) -> None:
        self.cautions.append(Caution(message(key, **values), remedies, self.file.label))

    def lose(self, rows: Mask, fault: Message) -> None:
        """An odd cell costs its trial, and not its file."""
        self.warn("reading.table.left_out", fault=fault, count=int(rows.sum()))
        self.leave_out(rows, "reading.rows.odd")

    def leave_out(self, rows: Mask, key: str, /, **values: object) -> None:
        if count := int((rows & self.rows).sum()):
            self.left_out[message(key, **values)] += count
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
        known = {**known, "file": self.labels}
        for keyword, filters in (("keep", self.options.keep), ("drop", self.options.drop)):
            for name, values in filters.items():
                column = self.table[self.table.named(name, keyword)]
                fits = column.where(matcher(values))
                goes = self.rows & (fits if keyword == "drop" else ~fits)
                rule = {"reason": keyword, "column": name, "detail": tuple(values)}
                self.filtered += counted(known, goes, are_trials=are_trials, **rule)
                option = Option(keyword, {name: list(values)})
                self.leave_out(goes, "reading.rows.filtered", option=option, name=name)
                self.matched |= {(name, v) for v in values if any(map(matcher([v]), column.values))}

    def skip_filler(self, name: str) -> None:
        """Leave out empty rows, and the headers of files that were joined end to end."""
        if not len(self.table):
            return
        column = self.table[name].outline
        self.leave_out(column.among(name), "reading.rows.headers")
        empty = ~column.filled()
        for other in self.table.names:
            if not empty.any():
                break
            empty &= ~self.table[other].filled()
        self.rows = self.rows & ~empty

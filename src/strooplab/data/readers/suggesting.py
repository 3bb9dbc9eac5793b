"""Tries each option before it is suggested, by reading the file again with it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import permutations

from strooplab.data.readers.core.cells import CellTable
from strooplab.data.readers.core.discovery import FoundFile
from strooplab.data.readers.core.options import ReadOptions
from strooplab.data.readers.core.problems import Refusal, Remedy
from strooplab.data.readers.formats.loading import load
from strooplab.data.readers.one_file import read_table
from strooplab.errors import StrooplabError
from strooplab.text.messages import Message, Text, message

_MOST_VALUES = 12  # of one remedy; the text then shows a placeholder, and more would not change it
_MOST_QUESTIONS = 3  # a file may need several options, and each refusal asks for one
_MOST_ROWS = 3_000_000  # read for the remedies of one message


@dataclass
class OptionTester:
    """Tries options on a file, and on a neighbouring file, since options hold for all files."""

    file: FoundFile
    options: ReadOptions
    neighbour: FoundFile | None = None
    obstacle: Text = ""  # what stood in the way of the first remedy that failed
    _tables: dict[tuple[object, ...], CellTable] = field(default_factory=dict)
    _rows: int = 0

    def working(self, remedies: Sequence[Remedy], cause: Text) -> tuple[Remedy, ...]:
        """The remedies that lead to trials, each with only the values that do."""
        found = []
        for remedy in remedies:
            self._rows = 0
            good: list[str] = []
            for picked in _picks(remedy):
                if self._leads_to_trials(_with(self.options, remedy, picked), [str(cause)]):
                    good += picked or remedy.values
                    # Which value means what is for the user to say, so one way is enough to try.
                    if remedy.option == "levels" or self._rows > _MOST_ROWS:
                        good = list(remedy.values)
                        break
            if good:
                untried = remedy.values[_MOST_VALUES:] if remedy.option == "keep" else ()
                found.append(replace(remedy, values=tuple(dict.fromkeys([*good, *untried]))))
        return tuple(found)

    def _leads_to_trials(self, options: ReadOptions, causes: list[str]) -> bool:
        try:
            count = self._count(self.file, options)
        except Refusal as error:
            if not error.remedies and error.cause not in causes:
                self.obstacle = self.obstacle or _besides(error.why)
            if error.cause in causes or len(causes) > _MOST_QUESTIONS:
                return False
            return any(
                self._leads_to_trials(_with(options, remedy, picked), [*causes, error.cause])
                for remedy in error.remedies
                for picked in _picks(remedy)
                if self._rows <= _MOST_ROWS
            )
        except StrooplabError as error:
            self.obstacle = self.obstacle or _besides(error.message)
            return False
        filters = (options.keep, options.drop) != (self.options.keep, self.options.drop)
        if count and not self._suits_neighbour(options, filters):
            self.obstacle = message("reading.file.read_alone")
            return False
        return count > 0 or filters

    def _suits_neighbour(self, options: ReadOptions, filters: bool) -> bool:
        if self.neighbour is None:
            return True
        try:
            count = self._count(self.neighbour, options)
            return filters or count >= self._count(self.neighbour, self.options)
        except StrooplabError:
            return False

    def _count(self, file: FoundFile, options: ReadOptions) -> int:
        key = (file.label, options.header, options.sheet)
        if key not in self._tables:
            self._tables[key] = load(file, file.read(), options)
        table = self._tables[key]
        self._rows += max(20_000, len(table))  # even a small file takes some time
        return read_table(file, table, options, ()).size


def _besides(why: Text) -> Message:
    """Without the trials that were counted on the way, since their coding was only a try."""
    if isinstance(why, Message) and why.key == "reading.table.trials_but":
        return message("reading.file.besides", why=why.values["why"])
    return message("reading.file.besides", why=why)


def _picks(remedy: Remedy) -> Iterator[tuple[str, ...]]:
    """The ways in which a user could fill in the remedy."""
    if remedy.whole:
        return iter([()])
    values = remedy.values[: _MOST_VALUES if len(remedy.keys) < 2 else 3]
    return permutations(values, max(1, len(remedy.keys)))


def _with(options: ReadOptions, remedy: Remedy, picked: tuple[str, ...]) -> ReadOptions:
    return ReadOptions(**remedy.keywords(*picked)).over(options)

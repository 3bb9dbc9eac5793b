"""A file's cells as text, before any meaning is given to them."""

import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from strooplab.data.readers.core.labels import is_missing
from strooplab.data.readers.core.names import key
from strooplab.errors import failure, nearest
from strooplab.text.messages import Listed, Message, Option, Quoted, Text, listed, message

Mask = NDArray[np.bool_]
Numbers = NDArray[np.float64]
Codes = NDArray[np.integer[Any]]
# From this many distinct texts on, it pays to keep a column's texts out of Python.
_MANY = 300


def clean(text: str) -> str:
    """One spelling for text that looks the same, such as an accent stored apart."""
    if "\0" in text or not text.isascii():
        text = unicodedata.normalize("NFC", text.replace("\0", "").replace("\ufeff", ""))
    return text.strip()


class _ArrowTexts(Sequence[str]):
    """Many texts, which become Python's strings only if something asks for them."""

    def __init__(self, array: Any) -> None:
        self.array = array

    @cached_property
    def _texts(self) -> list[str]:
        return [clean(text) for text in self.array.to_pylist()]

    def __len__(self) -> int:
        return len(self.array)

    def __getitem__(self, index: Any) -> Any:
        return self._texts[index]

    def __iter__(self) -> Iterator[str]:
        return iter(self._texts)


@dataclass(frozen=True)
class Column:
    """Each distinct text once, and a code per row, so that work is done once per text."""

    codes: Codes
    values: Sequence[str]
    exact: Numbers | None = None  # in an outline, each row's own number, or NaN

    @classmethod
    def of(cls, cells: Any) -> "Column":
        """From a sequence of texts or an Arrow array."""
        if isinstance(cells, pa.ChunkedArray):
            cells = cells.combine_chunks()
        elif not isinstance(cells, pa.Array):
            cells = pa.array(cells, pa.string())
        if pa.types.is_floating(cells.type):  # an outline from the start
            exact = cells.to_numpy(zero_copy_only=False)
            exact = np.where(np.isfinite(exact), exact, np.nan)
            rest, codes = ~(exact > 0), np.zeros(len(exact), np.int32)
            others = cls.of(cells.filter(rest).cast(pa.string()).fill_null(""))
            codes[rest] = others.codes.astype(np.int32) + 1
            return cls(codes, ["0.5", *others.values], exact)
        encoded = cells.dictionary_encode()
        texts = _ArrowTexts(encoded.dictionary)
        codes = encoded.indices.to_numpy().astype(np.min_scalar_type(len(texts)))
        return cls(codes, texts if len(texts) > _MANY else list(texts))

    @classmethod
    def constant(cls, text: str, length: int) -> "Column":
        return cls(np.zeros(length, np.uint8), [text])

    def __getitem__(self, row: int) -> str:
        if self.exact is not None and self.exact[row] > 0:
            return f"{self.exact[row]:g}"
        return self.values[int(self.codes[row])]

    def take(self, rows: Mask | Codes) -> "Column":
        return Column(self.codes[rows], self.values)

    @cached_property
    def outline(self) -> "Column":
        """The column with one stand-in for all its ordinary positive numbers, kept in `exact`.

        Nearly every response time is a text of its own. A test that treats all such numbers
        alike, such as whether a cell is empty, is then made once and not once for each.
        """
        if not isinstance(self.values, _ArrowTexts):
            return self
        texts = self.values.array
        plain = pc.match_substring_regex(texts, r"^([1-9]\d{0,4}(\.\d+)?|0\.0*[1-9]\d*)$")
        numbers = texts.filter(plain)
        pointed = numbers.filter(pc.match_substring(numbers, "."))
        # If all are like 1.234, the point may stand for thousands, which takes a closer look.
        if pc.all(pc.match_substring_regex(pointed[:1000], r"^[1-9]\d?\.\d{3}$")).as_py():
            return self
        others = ~plain.to_numpy(zero_copy_only=False)
        exact = np.full(len(texts), np.nan)
        exact[~others] = numbers.cast(pa.float64()).to_numpy()
        values = ["0.5" if len(pointed) else "500", *_ArrowTexts(texts.filter(others))]
        codes = (np.cumsum(others) * others).astype(np.min_scalar_type(len(values)))
        return Column(codes[self.codes], values, exact[self.codes])

    def has_any(self, texts: Sequence[str]) -> bool:
        if isinstance(self.values, _ArrowTexts):
            return bool(pc.any(pc.is_in(self.values.array, pa.array(texts))).as_py())
        return not set(texts).isdisjoint(self.values)

    def stretches(self, rows: Mask | slice = slice(None)) -> int:
        """How many runs of equal cells there are."""
        codes = self.codes[rows]
        return int(np.count_nonzero(codes[1:] != codes[:-1])) + 1

    def where(self, test: Callable[[str], object]) -> Mask:
        return np.array([bool(test(text)) for text in self.values], bool).take(self.codes)

    def among(self, *texts: str) -> Mask:
        """The rows whose cell is one of these texts."""
        return self.where(set(texts).__contains__)

    def missing(self) -> Mask:
        """The rows whose cell is empty, or says so, as NA does."""
        return self.where(is_missing)

    def filled(self) -> Mask:
        """The rows whose cell is not empty."""
        if not isinstance(self.values, _ArrowTexts):
            return self.where(bool)
        lengths = pc.binary_length(pc.utf8_trim_whitespace(self.values.array)).to_numpy()
        found: Mask = (lengths > 0).take(self.codes)
        return found

    def numbers(self, convert: Callable[[str], float]) -> Numbers:
        found = np.array([convert(text) for text in self.values], float).take(self.codes)
        return found if self.exact is None else np.where(self.exact > 0, self.exact, found)

    def recode(self, convert: Callable[[str], str]) -> "Column":
        return Column(self.codes, [convert(text) for text in self.values])

    def equals(self, other: "Column") -> Mask:
        """The rows in which both columns have the same text."""
        place = {text: code for code, text in enumerate(self.values)}
        own, theirs = ([place.get(text, -1) for text in each.values] for each in (self, other))
        same: Mask = np.take(own, self.codes) == np.take(theirs, other.codes)
        return same

    def texts(self) -> NDArray[np.object_]:
        return np.array(self.values, object).take(self.codes)

    def counts(self, rows: Mask | None = None) -> dict[str, int]:
        """How often each text but the empty one occurs."""
        if not any(self.values):
            return {}
        tally = np.bincount(self.codes if rows is None else self.codes[rows])
        found: dict[str, int] = {}
        for text, count in zip(self.values, tally.tolist(), strict=False):
            if count and text:
                found[text] = found.get(text, 0) + count
        return found

    def replace(self, rows: Mask, other: "Column") -> "Column":
        """This column, with the other's cells in those rows."""
        shifted = other.codes.astype(np.int64) + len(self.values)
        exact = None
        if self.exact is not None or other.exact is not None:
            own, new = (np.nan if each.exact is None else each.exact for each in (self, other))
            exact = np.where(rows, new, own)
        return Column(np.where(rows, shifted, self.codes), [*self.values, *other.values], exact)


def combined(columns: Iterable[Column], start: Any = 0) -> Codes:
    """A hash of each row's cells in these columns. `start` is that of further ones."""
    key: Codes = start
    for column in columns:
        key = (key + column.codes.astype(np.int64) + 1) * 0x1E3779B97F4A7C15
    return key


@dataclass
class CellTable:
    """Named columns of text. A column is encoded when it is first asked for."""

    cells: dict[str, Any]
    lines: NDArray[np.int64]  # each row's place in the file, for messages
    layout: list[Text]  # how the file was taken apart
    place: str = "line"  # what `lines` counts: a line, row, record or frame
    tool: str = ""  # the tool that wrote the file, if its format alone shows that
    warnings: list[Text] = field(default_factory=list)
    added: set[str] = field(default_factory=set)  # columns that come from the file's name

    @classmethod
    def of_records(
        cls, records: Sequence[Mapping[str, str]], lines: Iterable[int], layout: Text, place: str
    ) -> "CellTable":
        names = dict.fromkeys(name for record in records for name in record)
        cells = {name: [record.get(name, "") for record in records] for name in names}
        return cls(cells, np.fromiter(lines, np.int64), [layout], place)

    def __len__(self) -> int:
        return len(self.lines)

    def __getitem__(self, name: str) -> Column:
        if not isinstance(self.cells[name], Column):
            self.cells[name] = Column.of(self.cells[name])
        column: Column = self.cells[name]
        return column

    @property
    def names(self) -> list[str]:
        return list(self.cells)

    @property
    def own_names(self) -> list[str]:
        """The columns that the user sees on opening the file."""
        return [name for name in self.cells if name not in self.added]

    def add(self, name: str, column: Column) -> None:
        """Set a column that is not from the file's cells, in place of any of that name."""
        if not (found := self.find(name)):
            self.added.add(name)
        self.cells[found or name] = column

    def take(self, order: Codes) -> "CellTable":
        cells = {name: self[name].take(order) for name in self.names}
        return replace(self, cells=cells, lines=self.lines[order])

    def copy(self) -> "CellTable":
        return replace(self, cells={**self.cells}, added={*self.added})

    def find(self, *wanted: str) -> str | None:
        """The first of these columns that exists, whatever its case, spaces and underscores."""
        by_key = _by_key(tuple(self.cells))
        for name in wanted:
            if found := name if name in self.cells else by_key.get(key(name)):
                return found
        return None

    def named(self, name: str, keyword: str = "columns") -> str:
        """As `find`, but a missing column is an error that blames the option `keyword`."""
        if found := self.find(name):
            return found
        close = nearest(name, self.own_names)
        raise failure(
            "reading.table.no_such_column", close, option=Option(keyword), name=Quoted(name)
        )

    def at(self, rows: Mask | list[int]) -> Message:
        """For a message: where these rows are, as "lines 4, 9"."""
        return located(self.place, self.lines[rows].tolist())

    def cite(self, column: Column, rows: Mask) -> Listed:
        """For a message: the column's first few cells in these rows, each with its place."""
        found = np.flatnonzero(rows)
        cited = [
            message("reading.table.cell", text=Quoted(column[row]), line=self.at([row]))
            for row in found[:4]
        ]
        return listed([*cited, *found[4:]], 4)


@lru_cache(maxsize=64)
def _by_key(names: tuple[str, ...]) -> dict[str, str]:
    return {key(name): name for name in reversed(names)}


def located(place: str, lines: Sequence[int]) -> Message:
    return message(f"reading.place.{place}", count=len(lines), numbers=listed(map(str, lines)))

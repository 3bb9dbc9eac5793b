"""Reads our own unchanged files quickly, many at a time.

Arrow parses a batch in one call, and only the wanted columns. A file with anything unusual in it
is handed back for own_files.py to read. That module gives the same trials from an intact file,
and explains what is wrong with any other.
"""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.csv

from strooplab.data.readers.core.cells import Column, Mask
from strooplab.data.readers.core.discovery import FoundFile
from strooplab.data.readers.core.file_state import RowFilter, row_filters
from strooplab.data.readers.core.file_trials import (
    ALWAYS,
    NEEDED,
    NUMBERS,
    Columns,
    FileTrials,
    as_numbers,
    is_wanted,
    take,
)
from strooplab.data.readers.core.labels import CONDITIONS, own_condition
from strooplab.data.readers.core.names import key
from strooplab.data.readers.core.options import ReadOptions
from strooplab.data.readers.core.times import LONGEST_MS, SHORTEST_MS
from strooplab.data.readers.own_files import describe_own, names_its_conditions, restore_spelling
from strooplab.data.readers.roles.factors import own_columns
from strooplab.data.readers.roles.identity import in_name
from strooplab.store.row import COLUMNS, FORMAT
from strooplab.text.messages import Text

_HEADER = re.compile(rb"[a-z0-9_,\x80-\xff]+\r?\n")
_KEYS = frozenset(map(key, COLUMNS))
_TEXT = pa.dictionary(pa.int32(), pa.string())

Loaded = tuple[FoundFile, bytes]


def plain_header(file: FoundFile, data: bytes, options: ReadOptions) -> bytes | None:
    """The header line, if it is ours, whole rows follow, and the options can be applied here."""
    found = _HEADER.match(data)
    if not found or found.end() == len(data) or not data.endswith(b"\n"):
        return None
    names = found[0].decode(errors="replace").rstrip().split(",")
    unique = set(names)
    # A name that is not as we write it may be one of ours in another spelling, or another encoding.
    others = {name for name in unique.difference(COLUMNS) if key(name) not in _KEYS}
    if not unique <= {*COLUMNS, *own_columns(others, None), "file", "status"}:
        return None
    known = unique <= set(COLUMNS) or {"variant", "phase"} <= unique
    ours = known and unique >= set(NEEDED) and len(unique) == len(names)
    return found[0] if ours and _allows(options, file, names) else None


def _allows(options: ReadOptions, file: FoundFile, names: list[str]) -> bool:
    if options.header or options.separator or options.decimal or options.encoding:
        return False
    # These options leave a file in our format alone, but not a table that only has our names.
    if (options.columns or options.levels or options.unit) and not {"format", "source"} <= {*names}:
        return False
    if options.name_pattern:
        named = in_name(file.plain_path, options)
        if not named or not named.keys() <= {*names} - {"condition", "variant"}:
            return False
    filtered = {key(name) for name in (*options.keep, *options.drop)}
    return not filtered or filtered <= {key(name) for name in names if not name.endswith("_ms")}


def read_batch(
    header: bytes, batch: Sequence[Loaded], options: ReadOptions, wanted: Collection[str] | None
) -> list[FileTrials | Loaded]:
    """The trials of the intact files, and the other files unread, all in the order given."""
    names = header.decode().rstrip().split(",")
    by_key = {key(name): name for name in names}
    filters = {each: by_key[key(each.column)] for each in row_filters(options)}
    sizes = [count_lines(data) - 1 for _, data in batch]
    own = own_columns(names, wanted)
    chosen = [
        name for name in names if name in own or (name in COLUMNS and is_wanted(name, wanted))
    ]
    try:
        columns = _parse(header, batch, chosen, set(filters.values()), sum(sizes))
    except (pa.ArrowException, UnicodeError):
        columns = None
    if columns is None:
        if len(batch) == 1:
            return [batch[0]]
        half = len(batch) // 2
        halves = (batch[:half], batch[half:])
        return [item for part in halves for item in read_batch(header, part, options, wanted)]
    ends, owners = np.cumsum([0, *sizes]), np.repeat(np.arange(len(batch), dtype=np.int32), sizes)
    named = [in_name(file.plain_path, options) for file, _ in batch if options.name_pattern]
    for role in named[0] if named else ():
        columns[role] = Column(owners, [parts[role] for parts in named])
    staying = {}
    for each, name in filters.items():
        cells = columns[name]
        assert isinstance(cells, Column)  # `_parse` keeps the filters' columns as text
        staying[each] = cells.where(each.stays)
    for name in NUMBERS & columns.keys():
        columns[name] = as_numbers(c) if isinstance(c := columns[name], Column) else c
    doubtful = np.logical_or.reduceat(_doubtful_rows(columns), ends[:-1])
    labels = [file.label for file, _ in batch]
    columns = {name: column for name, column in columns.items() if name in chosen or name in ALWAYS}
    columns["file"] = Column(owners, labels)
    description = describe_own("commas between cells", "milliseconds", named[0] if named else {})
    results: list[FileTrials | Loaded] = []
    start = 0
    for stop in [*np.flatnonzero(doubtful).tolist(), len(batch)]:
        if stop > start:
            whole = FileTrials(columns, labels[start:stop], description, ours=True)
            results.append(_filtered(whole, slice(ends[start], ends[stop]), staying))
        results += batch[stop : stop + 1]
        start = stop + 1
    return results


def _filtered(whole: FileTrials, rows: slice, staying: dict[RowFilter, Mask]) -> FileTrials:
    """These rows, less those that a filter leaves out."""
    kept, left_out = np.ones(rows.stop - rows.start, bool), Counter[Text]()
    columns, filtered = take(whole.columns, rows), []
    for each, stays in staying.items():
        goes = kept & ~stays[rows]
        left_out[each.why] = int(goes.sum())
        filtered += each.removals(columns, goes)
        kept &= stays[rows]
    columns = columns if kept.all() else take(columns, kept)
    return replace(whole, columns=columns, left_out=left_out, filtered=filtered)


def count_lines(data: bytes) -> int:
    return int(np.count_nonzero(np.frombuffer(data, np.uint8) == 10))  # faster than bytes.count


def _parse(
    header: bytes,
    batch: Sequence[Loaded],
    wanted: Collection[str],
    as_text: set[str],
    rows: int,
) -> Columns | None:
    names = header.decode().rstrip().split(",")
    chosen = [name for name in names if name in wanted or name in {"format", *as_text}]
    numbers = NUMBERS - as_text
    table = pyarrow.csv.read_csv(
        pa.py_buffer(b"".join(memoryview(data)[len(header) :] for _, data in batch)),
        pyarrow.csv.ReadOptions(column_names=names, block_size=1 << 21),
        pyarrow.csv.ParseOptions(ignore_empty_lines=False),
        pyarrow.csv.ConvertOptions(
            column_types={name: pa.float64() if name in numbers else _TEXT for name in chosen},
            include_columns=chosen,
            null_values=[""],
        ),
    )
    if len(table) != rows:  # a cell holds a line break, so rows cannot be matched to their files
        return None
    return {
        name: np.array(table[name].to_numpy()) if name in numbers else Column.of(table[name])
        for name in chosen
    }


def _doubtful_rows(columns: Columns) -> Mask:
    text = {name: column for name, column in columns.items() if isinstance(column, Column)}
    number = {name: column for name, column in columns.items() if not isinstance(column, Column)}
    times, correct = number["rt_ms"], number["correct"]
    # Only in a table that strooplab did not write might small numbers be seconds.
    shortest = 0 if {"phase", "source"} <= text.keys() else SHORTEST_MS
    doubtful: Mask = (times <= shortest) | (times >= LONGEST_MS)
    doubtful |= (correct != 0) & (correct != 1) & ~np.isnan(correct)
    if "format" in number:
        doubtful |= number["format"] != FORMAT
    open_ended = names_its_conditions(columns)

    def is_condition(text: str) -> bool:
        return text in CONDITIONS or (open_ended and own_condition(text) == text != "")

    for name, is_odd in (
        ("participant", "".__eq__),
        ("condition", lambda value: not is_condition(value)),
        ("phase", lambda value: value not in ("practice", "test")),
        ("variant", lambda value: restore_spelling(value) != value),
        ("source", lambda value: restore_spelling(value) != value),
    ):
        if name in text and any(map(is_odd, text[name].values)):
            doubtful |= text[name].where(is_odd)
    return doubtful

"""Joins neighbouring files of ours that have one header, so that they are read as one table."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import groupby

import numpy as np

from strooplab.data.readers.core.cells import CellTable, Column
from strooplab.data.readers.core.discovery import FoundFile
from strooplab.data.readers.core.file_state import FileState
from strooplab.data.readers.core.file_trials import FileTrials, is_wanted
from strooplab.data.readers.core.names import key
from strooplab.data.readers.core.options import ReadOptions
from strooplab.data.readers.formats.delimited import layout_of, parse
from strooplab.data.readers.one_file import may_have_corrections
from strooplab.data.readers.own_files import read_own
from strooplab.errors import StrooplabError
from strooplab.store.row import COLUMNS

BATCH_BYTES = 16_000_000
Loaded = tuple[FoundFile, bytes]


def in_batches(
    loaded: Iterable[Loaded], options: ReadOptions, wanted: Collection[str] | None
) -> Iterator[FileTrials | Loaded]:
    """Trials where files could be read together, and all other files unread, in order."""
    forms = (options.header, options.separator, options.decimal, options.encoding)
    alone = any(forms) or options.name_pattern
    size = 0

    def batch_of(item: Loaded) -> tuple[bytes, int]:
        nonlocal size
        size += len(item[1])
        return b"" if alone else _own_header(*item), size // BATCH_BYTES

    for (header, _), items in groupby(loaded, batch_of):
        if header:
            yield from _read(header, list(items), options, wanted)
        else:
            yield from items


def _own_header(file: FoundFile, data: bytes) -> bytes:
    """The first line, if the file has rows and is still as strooplab wrote it."""
    header = data[: data.find(b"\n") + 1]
    ours = header.startswith(b"participant,session,variant,") and b",phase," in header
    plain = re.fullmatch(r"[\w,]+,format\r?\n", header.decode(errors="replace"))
    whole = len(header) < len(data) and data.endswith(b"\n")
    return header if ours and plain and whole and not may_have_corrections(file.home, data) else b""


def _read(
    header: bytes, batch: Sequence[Loaded], options: ReadOptions, wanted: Collection[str] | None
) -> Iterator[FileTrials | Loaded]:
    """A batch that gets a warning is halved, until the file at fault is left to be read alone."""
    names = header.decode().rstrip().split(",")
    filtered = {key(name) for name in (*options.keep, *options.drop)}
    kept = [n for n in names if is_wanted(n, wanted) or n not in COLUMNS[:-1] or key(n) in filtered]
    times = [n for n in kept if n in COLUMNS and n.endswith("_ms") and key(n) not in filtered]
    sizes = [np.count_nonzero(np.frombuffer(data, np.uint8) == 10) - 1 for _, data in batch]
    body = b"".join(memoryview(data)[len(header) :] for _, data in batch)
    cells, chunk = parse(body, ",", names, kept, times), None
    # With a line break in a cell, the rows could not be matched to their files.
    if cells and len(cells["format"]) == sum(sizes) and len(set(names)) == len(names):
        table = CellTable(cells, np.arange(sum(sizes)), [layout_of(",")])
        labels = Column(np.repeat(np.arange(len(batch)), sizes), [file.label for file, _ in batch])
        with suppress(StrooplabError):
            chunk = read_own(FileState(table, options, batch[0][0], labels), wanted)
    if chunk is not None and not chunk.cautions:
        yield chunk
    elif half := len(batch) // 2:
        yield from _read(header, batch[:half], options, wanted)
        yield from _read(header, batch[half:], options, wanted)
    else:
        yield batch[0]

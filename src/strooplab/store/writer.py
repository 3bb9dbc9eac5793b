"""Write a session: each row is on disk before `append` returns, and no file is overwritten."""

import csv
import errno
import io
import os
import re
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from datetime import datetime
from itertools import count
from pathlib import Path
from typing import Any, Self

from strooplab.errors import StrooplabError, failure
from strooplab.store import disk
from strooplab.store.drafts import replace_file
from strooplab.store.json_files import json_bytes
from strooplab.store.record import SessionRecord
from strooplab.store.row import FORMAT, Row, cells, header
from strooplab.text.messages import Message, Option, Text, message

RESCUED = "strooplab-rescued"  # in the home folder, for a session whose own folder is lost


class SessionFile:
    """A session's CSV, open for appending, and the JSON file beside it.

    Writing to an open file succeeds even after a sync client, an editor or a person has replaced
    or deleted it. So both files are also held in memory, and each write first compares the disk
    with them. Call `secure` before telling anyone that the session is saved.
    """

    def __init__(
        self, path: Path, stream: io.FileIO, record: SessionRecord, table: bytes, rows: int
    ) -> None:
        self.path, self.record, self.rows = path, record, rows
        self.rewrites = 0  # how often a file had to be written again
        # Called before a deleted file is written again. It may raise, to let the deletion stand.
        self.on_deletion: Callable[[], None] = lambda: None
        self._stream, self._closed, self._discarded = stream, False, False
        self._table = table  # what the CSV should hold
        self._torn = b""  # what follows that on disk, until the next row replaces it
        # What the JSON file should hold, and what was last written to it.
        self._json = self._json_written = _content(path.with_suffix(".json")) or b""
        self._recordings: list[Path] = []
        self._warnings: list[Message] = []
        self._reserve = disk.reserve_space(path.parent)
        self.torn = ""  # a half-written last line that `reopen` found

    @classmethod
    def create(cls, folder: Path, record: SessionRecord) -> Self:
        path, stream = _unused_file(writable_folder(folder), file_stem(record))
        disk.lock(stream, path)
        file = cls(path, stream, record, b"", 0)
        try:
            file._write(_lines([header(record.extra_columns)]))
            file._json = file._json_written = json_bytes(record.content)
            replace_file(path.with_suffix(".json"), file._json)
        except OSError as error:
            file.discard()
            raise StrooplabError(disk.cannot_write(folder, error)) from None
        disk.sync_folder(folder)
        return file

    @classmethod
    def reopen(cls, path: Path, record: SessionRecord) -> tuple[Self, list[dict[str, str]]]:
        """An existing file and its whole rows. The next row replaces a torn last line."""
        stream, columns = _opened(path), header(record.extra_columns)
        raw = stream.readall()
        whole, _, rest = raw.rpartition(b"\n")
        lines = list(csv.reader(io.StringIO(whole.decode("utf-8", "replace"), newline=None)))
        last = next(csv.reader([rest.decode("utf-8", "replace").strip("\0\r")]), [])
        if len(last) == len(columns) and last[-1] == str(FORMAT) and b"\0" not in rest:
            lines.append(last)
            rest = b""
        if (
            not lines
            or tuple(lines[0]) != columns
            or {len(line) for line in lines} != {len(columns)}
        ):
            stream.close()
            raise failure("store.not_ours", file=path)
        file = cls(path, stream, record, raw.removesuffix(rest), len(lines) - 1)
        if not rest and not raw.endswith(b"\n"):
            file._write(b"\n")
        file._torn, file.torn = rest, rest.decode("utf-8", "replace")
        return file, [dict(zip(columns, line, strict=True)) for line in lines[1:]]

    def append(self, *rows: Row) -> None:
        """Write the rows. On a full disk, save them in the reserved space and then raise."""
        data = _lines(map(cells, rows))
        self._recordings += [self.path.parent / row.audio for row in rows if row.audio]
        try:
            self.restore()
        except StrooplabError:
            # The rows stay in memory with the others, for a later `restore` or for `secure`.
            self._table += data
            self.rows += len(rows)
            raise
        try:
            disk.patiently(lambda: self._write(data))
        except OSError as error:
            cause = disk.cannot_write(self.path, error)
            self._free_reserve()
            try:
                self._write(data)
            except OSError:
                lines = data.decode().rstrip()
                raise failure("store.not_saved", cause=cause, rows=self.rows, lines=lines) from None
            self.rows += len(rows)
            raise failure("store.all_safe", cause=cause, rows=self.rows) from None
        self.rows += len(rows)

    def note(self, **keys: Any) -> None:
        """Add to the record."""
        if keys:
            self.save(self.record.changed(**keys))

    def save(self, record: SessionRecord) -> None:
        self.record, self._json = record, json_bytes(record.content)
        self.restore(disk.PATIENCE_S)

    def restore(self, patience_s: float = 0) -> None:
        """Bring both files up to date, writing again whatever has been changed or deleted.

        A JSON file that another program holds for longer than `patience_s` waits for a later call.
        """
        path = self.path
        try:
            self._restore_table()
            path = path.with_suffix(".json")
            with suppress(PermissionError):
                self._restore_json(patience_s)
        except OSError as error:
            if error.errno not in (errno.ENOSPC, errno.EDQUOT) or self._reserve is None:
                raise StrooplabError(disk.cannot_write(path, error)) from None
            self._free_reserve()
            self.restore(patience_s)

    @property
    def json_is_behind(self) -> bool:
        return _content(self.path.with_suffix(".json")) != self._json

    def secure(self) -> list[Message]:
        """Make certain that `path` holds every row, and return what the user should be told.

        If the session's folder can no longer be written, `path` becomes a copy in another.
        """
        if self._discarded:
            return []
        fault: Text = message("store.json_held")
        try:
            self.restore(3 * disk.PATIENCE_S)
        except StrooplabError as error:
            fault = error.message
        if _content(self.path) != self._due:
            copy = self._rescued()
            if copy is None:
                lines = self._table.decode(errors="replace").rstrip()
                raise failure("store.nowhere_saved", cause=fault, lines=lines)
            self._warnings.append(message("store.rescued", file=self.path, copy=copy))
            self.path, self._torn = copy, b""
        elif self.json_is_behind:
            copy = self._rescued()
            where = [message("store.right_json", file=copy.with_suffix(".json"))] if copy else []
            self._warnings.append(message("store.json_behind", *where, file=self.path, cause=fault))
        if gone := sum(not path.exists() for path in self._recordings):
            self._warnings.append(message("store.recordings_lost", count=gone))
        warnings, self._warnings, self._recordings = list(dict.fromkeys(self._warnings)), [], []
        return warnings

    def close(self) -> None:
        self._closed = True
        self._free_reserve()
        self._stream.close()

    def discard(self) -> None:
        self.close()
        self._discarded = True
        for path in (self.path, self.path.with_suffix(".json")):
            disk.delete(path)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def _write(self, data: bytes) -> None:
        end = self._stream.seek(len(self._table))
        try:
            self._stream.truncate(end)
            self._torn, written = b"", 0
            while written < len(data):
                written += self._stream.write(data[written:])
            disk.sync(self._stream.fileno())
        except OSError:
            with suppress(OSError):
                self._stream.truncate(end)
            raise
        self._table += data

    @property
    def _due(self) -> bytes:
        return self._table + self._torn

    def _restore_table(self) -> None:
        if self._stream_is_at_path():
            self._stream.seek(0)
            found: bytes | None = disk.patiently(self._stream.readall)
            if found == self._due:
                return
        else:
            found = _content(self.path)
        self._stream.close()  # Windows cannot replace an open file
        if found != self._due:
            self._write_again(self.path, self._table, found, disk.PATIENCE_S)
            self._torn = b""
        if not self._closed:
            self._stream = _opened(self.path)

    def _stream_is_at_path(self) -> bool:
        try:
            return os.path.samestat(os.fstat(self._stream.fileno()), self.path.stat())
        except (OSError, ValueError):  # the file is gone, or the stream is closed
            return False

    def _restore_json(self, patience_s: float) -> None:
        path, found = self.path.with_suffix(".json"), None
        with suppress(FileNotFoundError):
            found = disk.patiently(path.read_bytes, patience_s)
        if found not in (self._json, self._json_written):
            self._write_again(path, self._json, found, patience_s)
        elif found != self._json:
            replace_file(path, self._json, patience_s=patience_s)
        self._json_written = self._json

    def _write_again(self, path: Path, due: bytes, found: bytes | None, patience_s: float) -> None:
        """`found` is what the file holds now. It is kept if someone may have written it."""
        if found is None:
            self.on_deletion()
        path.parent.mkdir(parents=True, exist_ok=True)
        kept = _kept_copy(path, found) if found and not due.startswith(found) else None
        replace_file(path, due, patience_s=patience_s)
        disk.sync_folder(path.parent)
        self.rewrites += 1
        where = [message("store.changed_kept", name=kept.name)] if kept else []
        key = "store.was_deleted" if found is None else "store.was_changed"
        self._warnings.append(message(key, *where, file=path))

    def _rescued(self) -> Path | None:
        """A new copy of both files in the home folder, or None if that cannot be written."""
        with suppress(OSError, RuntimeError):  # the latter, if there is no home folder
            folder = Path.home() / RESCUED
            folder.mkdir(exist_ok=True)
            path, stream = _unused_file(folder, self.path.stem)
            stream.close()
            replace_file(path, self._table)
            replace_file(path.with_suffix(".json"), self._json)
            return path
        return None

    def _free_reserve(self) -> None:
        if self._reserve is not None:
            with suppress(OSError):
                self._reserve.close()
            self._reserve = None


def write_session(
    folder: Path, record: SessionRecord, rows: Iterable[Row], *, durable: bool = False
) -> Path:
    """Write a session that is already whole. Its trial file comes last, and in one step."""
    path = next(_free_paths(folder, file_stem(record)))
    table = _table(record, rows)
    try:
        replace_file(path.with_suffix(".json"), json_bytes(record.content), durable=durable)
        replace_file(path, table, durable=durable)
    except OSError as error:
        with suppress(OSError):
            path.with_suffix(".json").unlink()
        raise StrooplabError(disk.cannot_write(folder, error)) from None
    if durable:
        disk.sync_folder(folder)
    return path


def extend_session(path: Path, record: SessionRecord, rows: Iterable[Row]) -> None:
    """Replace a session by a later state of it. The record comes last, so it is never ahead."""
    replace_file(path, _table(record, rows))
    replace_file(path.with_suffix(".json"), json_bytes(record.content))


def _table(record: SessionRecord, rows: Iterable[Row]) -> bytes:
    return _lines([header(record.extra_columns), *map(cells, rows)])


def now() -> str:
    """The date and time as the files spell them."""
    return datetime.now().astimezone().isoformat(timespec="milliseconds")


def writable_folder(folder: Path) -> Path:
    """Make the folder if need be, and check that a file can be written in it."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryFile(dir=folder, buffering=0) as probe:
            probe.write(b"\n")
    except OSError as error:
        cause = message("store.is_a_file") if folder.is_file() else error.strerror
        remedy = message("store.choose_folder", option=Option("out"))
        raise failure("store.cannot_write_folder", remedy, folder=folder, cause=cause) from None
    return folder


def file_part(text: str) -> str:
    """Text as part of a file name that is safe on every system and stays in its folder."""
    return re.sub(r"[\W_]+", "-", text).strip("-").encode()[:60].decode(errors="ignore") or "x"


def file_stem(record: SessionRecord) -> str:
    """The name that a session's files get. It is for people: nothing is read from it."""
    started = re.sub(r"\D", "", record.session[:19])
    names = (record.participant or "game", record.title)
    return "_".join([*map(file_part, names), f"{started[:8]}-{started[8:]}"])


def _free_paths(folder: Path, stem: str) -> Iterator[Path]:
    for attempt in count(1):
        path = folder / (f"{stem}-{attempt}.csv" if attempt > 1 else f"{stem}.csv")
        if not path.exists() and not path.with_suffix(".json").exists():
            yield path


def _unused_file(folder: Path, stem: str) -> tuple[Path, io.FileIO]:
    for path in _free_paths(folder, stem):
        with suppress(FileExistsError):
            return path, io.FileIO(path, "x+")
    raise AssertionError


def _lines(rows: Iterable[Sequence[str]]) -> bytes:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(rows)
    return text.getvalue().encode()


def _opened(path: Path) -> io.FileIO:
    stream = disk.patiently(lambda: io.FileIO(path, "r+"))
    disk.lock(stream, path)
    return stream


def _content(path: Path) -> bytes | None:
    """The file's bytes, or None if it is gone or cannot be read."""
    with suppress(OSError):
        return disk.patiently(path.read_bytes)
    return None


def _kept_copy(path: Path, content: bytes) -> Path:
    """Keep someone's version of a file, under a name that the analysis does not read."""
    names = (f"{path.name}.changed{f'-{n}' if n > 1 else ''}" for n in count(1))
    kept = next(p for p in map(path.with_name, names) if not p.exists() or _content(p) == content)
    kept.write_bytes(content)
    return kept

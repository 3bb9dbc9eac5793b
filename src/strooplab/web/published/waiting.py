"""Results that wait on disk for their turn, so that memory does not grow with their number."""

import pickle
import sqlite3
import zlib
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path

from strooplab.web.published.inbox import Place


class WaitingResults:
    def __init__(self) -> None:
        self._table = sqlite3.connect("")  # a private file, which SQLite deletes by itself
        self._table.execute("create table results (folder, began, place, content)")
        self._table.execute("create index turn on results (folder, began)")
        self._folders: dict[Path, int] = {}
        self._count = 0

    def __len__(self) -> int:
        return self._count

    def add(self, folder: Path, began: datetime, place: Place, content: bytes) -> None:
        number = self._folders.setdefault(folder, len(self._folders))
        row = (number, began.timestamp(), pickle.dumps(place), zlib.compress(content, 1))
        self._table.execute("insert into results values (?, ?, ?, ?)", row)
        self._count += 1

    def folders(self) -> list[Path]:
        return list(self._folders)

    def earliest_first(self, folder: Path) -> Iterator[tuple[Place, bytes]]:
        query = "select place, content from results where folder = ? order by began, rowid"
        for place, content in self._table.execute(query, [self._folders[folder]]):
            yield pickle.loads(place), zlib.decompress(content)

    def close(self) -> None:
        self._table.close()

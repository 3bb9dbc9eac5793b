"""Copies of the files that are dropped on the page. They last until the page is quit."""

import asyncio
import re
import secrets
import shutil
import unicodedata
from collections.abc import AsyncIterator, Collection
from dataclasses import dataclass
from itertools import count
from pathlib import Path, PurePath

from strooplab.errors import failure

MOST_FILES = 5_000
MOST_BYTES = 1_000_000_000  # in one drop
MOST_DROPS = 12  # after that, the one that was used least lately is deleted
_MOST_LEVELS, _MOST_NAME_BYTES = 12, 200
_SILENCE_S = 30
_UNFIT = re.compile(r'[\x00-\x1f<>:"|?*\\]|[. ]$')  # in a name on Windows
_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d|conin\$|conout\$) *(\.|$)", re.I)


@dataclass
class Drop:
    folder: Path
    files: int = 0
    size: int = 0

    def paths(self) -> list[Path]:
        return sorted(path for path in self.folder.rglob("*") if path.is_file())

    async def receive(self, name: str, chunks: AsyncIterator[bytes], announced: int) -> None:
        """The file keeps its name and its folders, since these may say whose trials it holds."""
        check_size(self.files + 1, self.size + announced)
        path, size = self._free_path(_parts(name)), 0
        path.parent.mkdir(parents=True, exist_ok=True)
        self.files += 1
        try:
            with path.open("xb") as file:
                while chunk := await asyncio.wait_for(anext(chunks, b""), _SILENCE_S):
                    size += len(chunk)
                    self.size += len(chunk)
                    check_size(self.files, self.size)
                    file.write(chunk)
        except BaseException:
            # Half of a file would be analysed as if it were whole.
            path.unlink(missing_ok=True)
            self.files, self.size = self.files - 1, self.size - size
            raise

    def _free_path(self, parts: list[str]) -> Path:
        places = (self.folder.joinpath(str(n) if n > 1 else "", *parts) for n in count(1))
        return next(path for path in places if not path.exists())


def check_size(files: int, size: int) -> None:
    if files > MOST_FILES or size > MOST_BYTES:
        raise failure("home.too_much", files=MOST_FILES, megabytes=MOST_BYTES // 10**6)


def _parts(name: str) -> list[str]:
    parts = unicodedata.normalize("NFC", name).split("/")
    too_long = any(len(part.encode(errors="replace")) > _MOST_NAME_BYTES for part in parts)
    if too_long or len(parts) > _MOST_LEVELS or {"", ".", ".."} & set(parts):
        raise failure("home.file_name", name=name[:80])
    return [_UNFIT.sub("_", f"_{part}" if _DEVICE.match(part) else part) for part in parts]


class Drops:
    def __init__(self, folder: Path) -> None:
        self._folder, self._drops = folder, dict[str, Drop]()

    def new(self) -> str:
        if len(self._drops) >= MOST_DROPS:
            oldest = self._drops.pop(next(iter(self._drops)))
            shutil.rmtree(oldest.folder.parent, ignore_errors=True)
        key = secrets.token_hex(4)
        self._drops[key] = Drop(self._folder / key / "files")
        self._drops[key].folder.mkdir(parents=True)
        return key

    def get(self, key: str) -> Drop:
        if key not in self._drops:
            raise failure("home.drop_gone")
        self._drops[key] = self._drops.pop(key)
        return self._drops[key]

    def only_file(self, key: str) -> Path:
        if not (paths := self.get(key).paths()):
            raise failure("home.drop_gone")
        return paths[0]

    def given_name(self, path: PurePath) -> str | None:
        """None unless the path leads to a copy, which lies in a folder of its drop."""
        if not path.is_relative_to(self._folder):
            return None
        return "/".join(path.relative_to(self._folder).parts[2:]) or path.name

    def clear(self, but: Collection[str] = ()) -> None:
        self._drops = {key: drop for key, drop in self._drops.items() if key in but}
        for place in self._folder.glob("*"):
            if place.name not in self._drops:
                shutil.rmtree(place, ignore_errors=True)

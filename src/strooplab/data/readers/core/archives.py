"""Unpacks gzip and zip files, within limits that a small file cannot use to fill a disk."""

import bz2
import gzip
import io
import lzma
import re
import tempfile
import zipfile
import zlib
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path, PurePosixPath

from strooplab.errors import failure

MOST_UNPACKED_BYTES = 2_000_000_000
MOST_MEMBERS = 200_000
# Trial files pack to between a 5th and a 50th of their size.
MOST_RATIO = 200
_ALWAYS_ALLOWED_BYTES = 20_000_000
# What the unpackers raise for a file that is damaged, encrypted or packed in an unknown way.
DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, lzma.LZMAError),
    *(EOFError, OSError, RuntimeError, ValueError),
)
_PACKERS = ((rb"\x1f\x8b", gzip), (rb"BZh\d1AY&SY", bz2), (rb"\xfd7zXZ", lzma))


def _allowance(packed: int, ratio: int) -> int:
    return min(MOST_UNPACKED_BYTES, max(_ALWAYS_ALLOWED_BYTES, packed * ratio))


def check_size(unpacked: int, packed: int, ratio: int = MOST_RATIO) -> None:
    if unpacked > MOST_UNPACKED_BYTES:
        raise failure("reading.archive.too_large", gigabytes=MOST_UNPACKED_BYTES / 1e9)
    if unpacked > _allowance(packed, ratio):
        raise failure("reading.archive.bomb", ratio=ratio)


def unpacked(data: bytes) -> bytes:
    """The contents of a gzip, bzip2 or xz file. Other data is returned as it is."""
    if not (packer := next((own for start, own in _PACKERS if re.match(start, data)), None)):
        return data
    contents, most = io.BytesIO(), _allowance(len(data), MOST_RATIO)
    try:
        with packer.open(io.BytesIO(data)) as stream:
            while contents.tell() <= most and (piece := stream.read(1 << 22)):
                contents.write(piece)
    except DAMAGE as error:
        raise failure("reading.archive.damaged", error=str(error)) from None
    check_size(contents.tell(), len(data))
    return contents.getvalue()


class Scratch(ExitStack):
    """Private folders for unpacked files, which are deleted on exit.

    Once unpacked, an archive is searched like any folder, and its sessions find their JSON files.
    """

    _used = 0  # bytes

    def new_folder(self) -> Path:
        folder = tempfile.TemporaryDirectory(prefix="strooplab-", ignore_cleanup_errors=True)
        return Path(self.enter_context(folder))

    def write(self, path: Path, data: bytes) -> None:
        self._reserve(len(data))
        path.write_bytes(data)

    def unzip(self, path: Path, wanted: Callable[[str], bool]) -> Path:
        """Unpack the members whose names are wanted, and return the folder that has them."""
        try:
            with zipfile.ZipFile(path) as archive:
                members = [m for m in archive.infolist() if wanted(PurePosixPath(m.filename).name)]
                if len(members) > MOST_MEMBERS:
                    raise failure("reading.archive.too_many", most_members=MOST_MEMBERS)
                if any(member.flag_bits & 1 for member in members):
                    raise failure("reading.archive.password")
                # zipfile never unpacks more than a member's stated size.
                size = sum(member.file_size for member in members)
                check_size(size, path.stat().st_size)
                self._reserve(size)
                folder = self.new_folder()
                # `extract` keeps each file within the folder, whatever path the member states.
                if len({archive.extract(member, folder) for member in members}) < len(members):
                    raise failure("reading.archive.same_name")
        except DAMAGE as error:
            raise failure("reading.archive.unreadable", error=str(error)) from None
        return folder

    def _reserve(self, size: int) -> None:
        if self._used + size > MOST_UNPACKED_BYTES:
            raise failure("reading.archive.too_large_together", gigabytes=MOST_UNPACKED_BYTES / 1e9)
        self._used += size

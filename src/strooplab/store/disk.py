"""What it takes on each system to get bytes onto the disk and keep them there."""

import io
import os
import secrets
import shutil
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from typing import IO, TypeVar

from strooplab.errors import failure
from strooplab.text.messages import Message, message

PATIENCE_S = 1.0
_RETRY_S = 0.02
_RESERVE_BYTES = 256 * 1024
T = TypeVar("T")


def patiently(action: Callable[[], T], seconds: float = PATIENCE_S) -> T:
    """Try again while access is denied.

    Windows denies it for as long as a virus scanner or a sync client holds the file.
    """
    for _ in range(round(seconds / _RETRY_S)):
        try:
            return action()
        except PermissionError:
            time.sleep(_RETRY_S)
    return action()


def sync(handle: int) -> None:
    """Return once what was written would survive a power cut."""
    if sys.platform == "darwin":
        import fcntl

        # There, fsync leaves the data in the drive's cache. Network drives refuse the full kind.
        with suppress(OSError):
            fcntl.fcntl(handle, fcntl.F_FULLFSYNC)
            return
    os.fsync(handle)


def sync_folder(folder: Path) -> None:
    """Make a new file's name survive a power cut. Windows cannot open a folder, nor needs to."""
    with suppress(OSError):
        handle = os.open(folder, os.O_RDONLY)
        try:
            sync(handle)
        finally:
            os.close(handle)


def delete(path: Path, patience_s: float = PATIENCE_S) -> None:
    """A file or a whole folder, if it is there."""
    is_folder = path.is_dir() and not path.is_symlink()
    with suppress(FileNotFoundError, NotADirectoryError):
        patiently(partial(shutil.rmtree, path) if is_folder else path.unlink, patience_s)


def cannot_write(path: Path, error: OSError) -> Message:
    return message("store.cannot_write", file=path, cause=error.strerror or str(error))


def reserve_space(folder: Path) -> IO[bytes] | None:
    """Disk space kept for the last row. The file has no name, so even a kill frees it."""
    with suppress(OSError):
        reserve = tempfile.TemporaryFile(dir=folder, buffering=0)  # noqa: SIM115
        with suppress(OSError):
            start = secrets.randbelow(_RESERVE_BYTES)  # equal blocks might be stored only once
            reserve.write(_noise()[start : start + _RESERVE_BYTES])
        return reserve
    return None


@cache
def _noise() -> memoryview:
    """Zeros would be compressed away. A class needs hundreds of reserves, so this is made once."""
    return memoryview(os.urandom(2 * _RESERVE_BYTES))


def lock(stream: io.FileIO, path: Path) -> None:
    """Keep a second process from resuming a session that is still running."""
    try:
        if sys.platform == "win32":
            import msvcrt

            # Windows' locks also bar readers, so lock a byte far past the end.
            stream.seek(2**30)
            msvcrt.locking(stream.fileno(), msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(stream, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        stream.close()
        raise failure("store.in_use", file=path) from None
    except OSError:
        pass  # some network drives have no locks
    stream.seek(0)

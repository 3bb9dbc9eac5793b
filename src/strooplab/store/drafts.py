"""Whatever must appear whole is first written as a hidden draft, which has a name of its own."""

import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from strooplab.errors import StrooplabError, failure
from strooplab.store import disk
from strooplab.text.messages import Option, message

_ENDING = ".draft"


def is_draft(path: Path) -> bool:
    return path.name.startswith(".") and path.name.endswith(_ENDING)


@contextmanager
def _draft(folder: Path, name: str) -> Iterator[Path]:
    # It begins like its file, so that a withdrawal finds one that a crash has left.
    draft = (
        folder / f".{name.encode()[:200].decode(errors='ignore')}.{secrets.token_hex(4)}{_ENDING}"
    )
    try:
        yield draft
    finally:
        with suppress(OSError):
            disk.delete(draft, patience_s=0)


def replace_file(
    path: Path, content: bytes, *, durable: bool = True, patience_s: float = disk.PATIENCE_S
) -> None:
    """Replace the file in one step, so that a crash leaves the old content or the new."""
    with _draft(path.parent, path.name) as draft:
        with disk.patiently(lambda: draft.open("wb"), patience_s) as stream:
            stream.write(content)
            if durable:
                stream.flush()
                disk.sync(stream.fileno())
        disk.patiently(lambda: draft.replace(path), patience_s)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A file to write, which takes the place of `path` only once it is whole."""
    with _naming_the_cause(path), _draft(path.parent, path.name) as draft:
        path.parent.mkdir(parents=True, exist_ok=True)
        yield draft
        disk.patiently(lambda: draft.replace(path))


def check_new_folder(folder: Path) -> None:
    if folder.exists() and (not folder.is_dir() or not all(map(is_draft, folder.iterdir()))):
        remedy = message("store.give_new_folder", option=Option("out"))
        raise failure("store.folder_exists", remedy, folder=folder)


@contextmanager
def filled_whole(folder: Path) -> Iterator[Path]:
    """A folder to write in, whose contents are then moved into the new or empty `folder`."""
    check_new_folder(folder)
    with _naming_the_cause(folder), _draft(folder, "export") as draft:
        for left_by_a_crash in folder.glob(".*"):
            shutil.rmtree(left_by_a_crash, ignore_errors=True)
        draft.mkdir(parents=True)
        yield draft
        for entry in list(draft.iterdir()):
            entry.rename(folder / entry.name)


@contextmanager
def _naming_the_cause(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise StrooplabError(disk.cannot_write(path, error)) from error

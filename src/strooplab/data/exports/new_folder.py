"""An export of several files goes into a new folder, and appears there only once it is whole."""

import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from strooplab.errors import StrooplabError
from strooplab.text.option_names import option


def check_place(folder: Path) -> None:
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise StrooplabError(
            f"{folder} exists, and is left as it is. Give {option('out')} a new folder."
        )


@contextmanager
def filled_whole(folder: Path) -> Iterator[Path]:
    """A hidden folder to write in, whose contents are then moved into place."""
    check_place(folder)
    draft = folder / f".{secrets.token_hex(4)}"
    try:
        draft.mkdir(parents=True)
        yield draft
        for entry in list(draft.iterdir()):
            entry.rename(folder / entry.name)
    except OSError as error:
        raise StrooplabError(f"cannot write {folder}: {error.strerror or error}") from error
    finally:
        shutil.rmtree(draft, ignore_errors=True)

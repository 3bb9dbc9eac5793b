"""Participant names and codes, and the register that numbers them within a folder."""

import hashlib
import re
import unicodedata
from contextlib import suppress
from itertools import count
from pathlib import Path

from strooplab.errors import StrooplabError
from strooplab.store.writer import file_part, writable_folder

MAX_NAME = 64
# One small file per number. It outlives a withdrawn participant's data, so no code is used twice.
REGISTER = ".participants"
_WITHDRAWN = "withdrawn "  # with a count, this takes the place of a name's mark in the register


def checked_name(name: str) -> str:
    """The tidied name. One that is unprintable, or that a spreadsheet would run, is refused."""
    name = unicodedata.normalize("NFC", name.strip())
    if not name or len(name) > MAX_NAME or not name.isprintable():
        raise StrooplabError(
            f"a name must have 1 to {MAX_NAME} printable characters: {name[:80]!r}"
        )
    if name[0] in "=+-@":
        raise StrooplabError(
            f"the name {name!r} begins with '{name[0]}', so a spreadsheet would run it as a formula"
        )
    return name


def claim(folder: Path, name: str | None) -> tuple[str, int]:
    """The participant's name and number. With no name, the next free code: P001, P002, ..."""
    name = None if name is None else checked_name(name)
    register = writable_folder(writable_folder(folder) / REGISTER)
    while True:
        number, own = _due(folder, name)
        code = name or f"P{number:03}"
        if _take(register, number, code) or own:
            return code, number


def number_of(folder: Path, name: str | None) -> int:
    """The number that the participant would get now."""
    return _due(folder, None if name is None else checked_name(name))[0]


def _due(folder: Path, name: str | None) -> tuple[int, bool]:
    """The number that this name gets, and whether the name is already entitled to it.

    A name is entitled to the number that it ends in, or else to the one that it had before.
    """
    if name and (digits := re.search(r"[0-9]{1,9}$", name)):
        return int(digits[0]), True
    taken = _numbers(folder / REGISTER)
    if name and (own := [number for number, mark in taken.items() if mark == _mark(name)]):
        return min(own), True
    # Files may have been copied here without the register.
    codes = [re.match(r"P([0-9]{3,9})_", path.name) for path in folder.glob("P*_*.csv")]
    used = {*taken, *(int(code[1]) for code in codes if code)}
    return next(number for number in count(1) if number not in used), False


def release(folder: Path, name: str) -> None:
    """Free the number of someone who has no session in the folder."""
    if not any(folder.glob(f"{file_part(name)}_*.csv")):
        for number, mark in _numbers(folder / REGISTER).items():
            if mark == _mark(name):
                (folder / REGISTER / str(number)).unlink(missing_ok=True)
        with suppress(OSError):
            (folder / REGISTER).rmdir()


def strike(folder: Path, name: str, number: int) -> None:
    """Note a withdrawal. The number stays taken, and nothing of the name is kept."""
    register = writable_folder(folder / REGISTER)
    if _numbers(register).get(number, _mark(name)) == _mark(name) or number in struck(folder):
        (register / str(number)).write_text(f"{_WITHDRAWN}{struck(folder).get(number, 0) + 1}")


def struck(folder: Path) -> dict[int, int]:
    """How many people have been withdrawn from each number."""
    marks = _numbers(folder / REGISTER).items()
    found = ((number, re.fullmatch(f"{_WITHDRAWN}([0-9]{{1,2}})", mark)) for number, mark in marks)
    return {number: int(times[1]) for number, times in found if times}


def _mark(name: str) -> str:
    return hashlib.sha256(name.encode()).hexdigest()[:12]


def _numbers(register: Path) -> dict[int, str]:
    return {int(path.name): path.read_text() for path in register.glob("*") if path.name.isdigit()}


def _take(register: Path, number: int, name: str) -> bool:
    # Exclusive creation settles it when two sessions start at once.
    try:
        with (register / str(number)).open("x") as stream:
            stream.write(_mark(name))
    except FileExistsError:
        return False
    return True

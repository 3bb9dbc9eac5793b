"""One change at a time in a folder that several computers may share.

Each contender creates a ticket of its own, and has the folder if it then finds no other. A ticket's
name says whose it is, so one that a crash has left can be deleted by anyone, at any moment. Locks
of the operating system are not used, since network drives often lack them.
"""

import hashlib
import os
import platform
import secrets
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from strooplab.errors import failure

_PREFIX = ".ticket-"
_RENEW_S, _LASTS_S = 5, 30  # another computer's ticket is void once it is no longer renewed
_MOST_WAIT_S = 300


@contextmanager
def held(folder: Path) -> Iterator[None]:
    ticket, done = _take(folder), threading.Event()
    try:
        threading.Thread(target=_renew, args=(ticket, done), daemon=True).start()
        yield
    finally:
        done.set()
        _give_up(ticket)


def _take(folder: Path) -> Path:
    latest, pause_s = time.monotonic() + _MOST_WAIT_S, 0.005
    while time.monotonic() < latest:
        # A new name each time, as Windows keeps a deleted file's while someone looks at it.
        ticket = folder / f"{_PREFIX}{_computer()}-{os.getpid()}-{secrets.token_hex(4)}"
        with ExitStack() as unless_ours:
            unless_ours.callback(_give_up, ticket)
            ticket.touch(exist_ok=False)
            # Both times come from the drive's clock, which need not agree with ours.
            now = ticket.stat().st_mtime
            others = [path for path in folder.glob(f"{_PREFIX}*") if path != ticket]
            if not any(_is_valid(other, now) for other in others):
                unless_ours.pop_all()
                return ticket
        pause_s = min(2 * pause_s, 0.3)
        time.sleep(secrets.SystemRandom().uniform(0, pause_s))
    raise failure("store.busy", folder=folder)


def _give_up(ticket: Path) -> None:
    with suppress(OSError):
        ticket.unlink()


def _is_valid(ticket: Path, now: float) -> bool:
    computer, _, rest = ticket.name.removeprefix(_PREFIX).partition("-")
    process = rest.partition("-")[0]
    has_ended = computer == _computer() and process.isdigit() and _has_ended(int(process))
    with suppress(OSError):
        if not has_ended and now - ticket.stat().st_mtime < _LASTS_S:
            return True
        ticket.unlink()
    return False


def _has_ended(process: int) -> bool:
    import psutil  # late, since it is slow to load and a folder is rarely contended

    try:
        return bool(psutil.Process(process).status() == psutil.STATUS_ZOMBIE)
    except psutil.Error as error:
        return isinstance(error, psutil.NoSuchProcess)


def _renew(ticket: Path, done: threading.Event) -> None:
    while not done.wait(_RENEW_S):
        with suppress(OSError):
            os.utime(ticket)


def _computer() -> str:
    return hashlib.sha256(platform.node().encode()).hexdigest()[:8]

"""Serve the start page, or find the one that already serves this folder."""

import io
import os
import secrets
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from strooplab.app.options.callbacks import Tell, ignore
from strooplab.app.options.limits import check_port
from strooplab.app.options.study_choice import DATA
from strooplab.errors import StrooplabError, failure
from strooplab.home.actions import Home
from strooplab.home.drops import Drops
from strooplab.home.own_folder import HomeFolder
from strooplab.home.server import home_app
from strooplab.store import disk
from strooplab.store.writer import writable_folder
from strooplab.text.messages import message
from strooplab.web.common.addresses import LOOPBACK, own_origin
from strooplab.web.common.serving import listen, serving

_PATIENCE_S = 60  # with another start page that is just starting or ending


@dataclass(frozen=True, kw_only=True)
class HomeRequest:
    out: Path = DATA
    port: int = 0  # any free one

    def __post_init__(self) -> None:
        check_port(self.port)


@dataclass(frozen=True)
class OpenHome:
    url: str  # it holds the secret
    folder: Path
    ended: threading.Event | None  # set by the page's Quit. None if another process serves it


@contextmanager
def open_home(request: HomeRequest, *, note: Tell = ignore) -> Iterator[OpenHome]:
    """The page is served for as long as the caller stays inside."""
    folder = HomeFolder(writable_folder(request.out).resolve())
    claim = _claimed(writable_folder(folder.private) / "address")
    if isinstance(claim, str):
        yield OpenHome(claim, folder.root, None)
        return
    home, secret = Home(folder, Drops(folder.private / "dropped")), secrets.token_urlsafe(16)
    with claim, listen(LOOPBACK, [request.port]) as listener:
        home.drops.clear()
        url = f"{own_origin(listener)}/{secret}/"
        try:
            with serving(home_app(home, secret, listener.getsockname()[1]), listener):
                claim.write(f"{url}\n".encode())
                try:
                    yield OpenHome(url, folder.root, home.ended)
                finally:
                    claim.truncate(0)
        finally:
            home.jobs.end("class", "work")
            home.drops.clear()
    for job in home.jobs.running("window"):
        note(message("home.window_goes_on"))
        job.wait()


def _claimed(path: Path) -> io.FileIO | str:
    """The locked and emptied file, or else the address that its holder has written into it.

    The system frees the lock however the holder ends, so an old address is never trusted.
    """
    until = time.monotonic() + _PATIENCE_S
    while time.monotonic() < until:
        flags = os.O_RDWR | os.O_CREAT | getattr(os, "O_BINARY", 0)
        stream = io.FileIO(os.open(path, flags, 0o600), "r+")
        try:
            disk.lock(stream, path)
        except StrooplabError:
            if (address := path.read_text()).endswith("\n"):
                return address.strip()
            time.sleep(0.1)
        else:
            stream.truncate(0)
            return stream
    raise failure("home.not_answering")

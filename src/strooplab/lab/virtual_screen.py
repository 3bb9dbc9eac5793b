"""A private Xvfb screen, for the demo on a machine that has none."""

import os
import shutil
import subprocess
import threading
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager

from strooplab.errors import failure
from strooplab.lab.libraries import OPENGL_PACKAGES


@contextmanager
def virtual_screen(width: int, height: int, more: Sequence[str] = ()) -> Iterator[str]:
    """Start Xvfb on a free display, and give that display's name.

    The server ends when its last client leaves, so it also ends if this process is killed.
    Ending it sooner would be fatal to a process that has had a window on it.
    """
    if not shutil.which("Xvfb"):
        raise failure("window.no_xvfb", packages=OPENGL_PACKAGES)
    from Xlib.display import Display

    read, write = os.pipe()
    screen = ["-screen", "0", f"{width}x{height}x24", "-nolisten", "tcp", "-terminate"]
    server = subprocess.Popen(
        ["Xvfb", "-displayfd", str(write), *screen, *more],
        pass_fds=[write],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )
    os.close(write)
    with os.fdopen(read) as pipe:
        number = pipe.readline().strip()
    if not number:
        raise failure("window.xvfb_failed", code=server.wait())
    threading.Thread(target=server.wait, daemon=True).start()
    with closing(Display(f":{number}")):
        yield f":{number}"

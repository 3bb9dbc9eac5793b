"""A private virtual screen whose pixels can be read and whose keys can be pressed."""

import mmap
import os
import struct
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

from PIL import Image
from Xlib import XK, X
from Xlib.display import Display
from Xlib.ext import xtest

from strooplab.lab.virtual_screen import virtual_screen
from support.command import STROOPLAB

WHITE = (255, 255, 255)


class Screen:
    def __init__(self, name, framebuffer, width, height):
        self.name, self.width, self.height = name, width, height
        self.env = {**os.environ, "DISPLAY": name}
        self.server = Display(name)
        with framebuffer.open("rb") as file:
            self._memory = mmap.mmap(file.fileno(), 0, prot=mmap.PROT_READ)
        header = struct.unpack(">25I", self._memory[:100])  # an XWD file
        self._start, self._stride = header[0] + 12 * header[19], header[12]
        self._processes = []
        # Keys are named as on the US layout that the server starts with.
        first, count = 8, 248
        rows = self.server.get_keyboard_mapping(first, count)
        self._codes = {row[0]: code for code, row in reversed(list(enumerate(rows, first)))}

    def launch(self, *args, command=STROOPLAB, env=None, **options):
        """Start strooplab on this screen. It is killed when the screen closes."""
        process = subprocess.Popen(
            [*command, *map(str, args)],
            env={**self.env, **(env or {})},
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            **options,
        )
        self._processes.append(process)
        return process

    def pixel(self, x, y):
        at = self._start + y * self._stride + 4 * x
        blue, green, red = self._memory[at : at + 3]
        return red, green, blue

    def image(self):
        pixels = self._memory[self._start : self._start + self._stride * self.height]
        return Image.frombytes(
            "RGB", (self.width, self.height), pixels, "raw", "BGRX", self._stride
        )

    def patch(self):
        """Whether the sync patch is lit."""
        return self.pixel(20, 20) == WHITE

    def key(self, name, down):
        """`name` is an X key symbol's, such as d, space or Escape. Returns when it was sent."""
        code = self._codes[XK.string_to_keysym(name)]
        xtest.fake_input(self.server, X.KeyPress if down else X.KeyRelease, code)
        sent = time.perf_counter()
        self.server.flush()
        return sent

    def tap(self, name, seconds=0.005):
        self.key(name, True)
        time.sleep(seconds)
        self.key(name, False)

    def click(self, x, y):
        xtest.fake_input(self.server, X.MotionNotify, x=round(x), y=round(y))
        for event in (X.ButtonPress, X.ButtonRelease):
            xtest.fake_input(self.server, event, 1)
        self.server.flush()

    def wait(self, condition, process=None, *, every=0.002, meanwhile=None, seconds=120):
        """Poll until the condition holds, and return when it did. `meanwhile` runs every 0.2 s.

        Returns None if the process ends first.
        """
        began = last = time.perf_counter()
        while not condition():
            now = time.perf_counter()
            if now - last > 0.2:
                last = now
                if process is not None and process.poll() is not None:
                    return None
                if now - began > seconds:
                    raise TimeoutError(f"waited {seconds} s in vain")
                if meanwhile:
                    meanwhile()
            time.sleep(every)
        return time.perf_counter()

    def next_stimulus(self, process):
        """Press Space past whatever waits, until the patch lights. Returns when it did."""
        self.wait(lambda: not self.patch(), process)
        return self.wait(self.patch, process, every=0.0002, meanwhile=lambda: self.tap("space"))

    def finish(self, process):
        """Press Space until the process ends. Returns its output and its errors."""
        self.wait(lambda: process.poll() is not None, meanwhile=lambda: self.tap("space"))
        return process.communicate()

    def close(self):
        for process in self._processes:
            process.kill()
            process.communicate()
        self.server.close()


@contextmanager
def private_screen(width=800, height=500):
    with (
        tempfile.TemporaryDirectory() as folder,
        virtual_screen(width, height, ["-fbdir", folder]) as name,
    ):
        screen = Screen(name, Path(folder, "Xvfb_screen0"), width, height)
        try:
            yield screen
        finally:
            screen.close()

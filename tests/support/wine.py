"""Wine on a private screen, with the Windows download that .ci/windows has built and unpacked."""

import os
import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path

from support.command import ROOT
from support.screen import private_screen

BRISK = 'practice = 0\ngap_ms = 150\nfixation_ms = 150\n[[part]]\nvariant = "stroop"'


def wine_home():
    return Path(os.environ["STROOPLAB_WINE_HOME"])


class Wine:
    def __init__(self, screen):
        home, self.screen = wine_home(), screen
        self.home, self.prefix = home, home / "prefix"
        self.python = home / "strooplab" / "python" / "python.exe"
        self.env = {
            "WINEPREFIX": str(self.prefix),
            "WINEDEBUG": "-all",
            "WINEDLLOVERRIDES": "mscoree,mshtml=;winemenubuilder.exe=d;ucrtbase=n,b",
            "PYTHONPATH": f"Z:{ROOT}/src",
            "PYTHONPYCACHEPREFIX": f"Z:{home}/bytecode",
            "STROOPLAB_COMMAND": "python -m strooplab",
        }

    def launch(self, *words, **options):
        return self.screen.launch(
            *words,
            command=["wine"],
            env=self.env,
            stdin=subprocess.PIPE,
            errors="replace",
            **options,
        )

    def run(self, *words, **options):
        process = self.launch(*words, **options)
        out, errors = process.communicate()
        assert process.returncode == 0, out + errors
        return out

    def server(self, flag):
        subprocess.run(["wineserver", flag], env={**self.screen.env, **self.env}, check=False)


@contextmanager
def windows(layout="us", dpi=96):
    with private_screen(960, 600) as screen:
        subprocess.run(["setxkbmap", layout], env=screen.env, check=True)
        wine = Wine(screen)
        try:
            if not wine.prefix.exists():
                wine.run("winecfg", "-v", "win10")
            system = wine.prefix / "drive_c" / "windows" / "system32"
            shutil.copy(wine.home / "bcryptprimitives.dll", system)
            desktop = ("add", r"HKCU\Control Panel\Desktop", "/v", "LogPixels", "/t", "REG_DWORD")
            wine.run("reg", *desktop, "/d", dpi, "/f")
            wine.server("-w")  # the scaling is read when the server starts
            yield wine
        finally:
            wine.server("-k")
            wine.server("-w")

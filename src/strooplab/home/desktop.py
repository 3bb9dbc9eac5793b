"""The shortcut on the desktop, and opening a folder there."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from platformdirs import user_desktop_path

from strooplab.errors import failure
from strooplab.shipped_files import shipped

_SIGN = "Made by strooplab's start page."
_ICON = Path(__file__).with_name("page") / "icon.svg"


def start_command(folder: Path) -> list[str]:
    """start.py if this is its environment, since it also installs what an update has changed."""
    if launcher := os.environ.get("STROOPLAB_LAUNCHER"):  # that of the Windows download
        return [launcher]
    start = shipped("rules").parent / "start.py"
    through_start = start.is_file() and Path(sys.prefix) == start.with_name(".venv")
    # Not the Python in .venv, which start.py may have to replace.
    base = getattr(sys, "_base_executable", sys.executable)
    program = [base, str(start)] if through_start else [sys.executable, "-m", "strooplab"]
    return [*program, "home", "--out", str(folder)]


def shortcut(command: Sequence[str], system: str) -> tuple[str, str]:
    """The file's name and text. Each opens a terminal, where an install or a fault can be seen."""
    if system == "win32":
        words = " ".join(f'"{_for_cmd(word)}"' for word in command)
        lines = ["@echo off", f"rem {_SIGN}", "chcp 65001 >nul", f"{words} || pause", ""]
        return "strooplab.cmd", "\r\n".join(lines)
    if system == "darwin":
        # Terminal runs this, and it is Terminal that has been allowed under Input Monitoring.
        return "strooplab.command", f"#!/bin/sh\n# {_SIGN}\nexec {shlex.join(command)}\n"
    entry = {
        "Type": "Application",
        "Name": "strooplab",
        "Exec": " ".join(f'"{_for_desktop_entry(word)}"' for word in command),
        "Icon": str(_ICON),
        "Terminal": "true",
    }
    lines = [f"{key}={_escaped(value)}" for key, value in entry.items()]
    return "strooplab.desktop", "\n".join(["[Desktop Entry]", f"# {_SIGN}", *lines, ""])


def _for_cmd(word: str) -> str:
    # The last backslash of a drive such as D:\ would escape the closing quote.
    return (f"{word}\\" if word.endswith("\\") else word).replace("%", "%%")


def _for_desktop_entry(word: str) -> str:
    return re.sub(r'["`$\\]', r"\\\g<0>", word).replace("%", "%%")


def _escaped(value: str) -> str:
    return value.replace("\\", "\\\\").replace("\n", "\\n").replace("\r", "\\r")


def put_shortcut(folder: Path) -> Path:
    name, text = shortcut(start_command(folder), sys.platform)
    path = user_desktop_path() / name
    if not path.parent.is_dir():
        raise failure("home.no_desktop")
    if path.exists() and _SIGN.encode() not in path.read_bytes():
        raise failure("home.shortcut_taken", name=name)
    path.write_bytes(text.encode(errors="surrogateescape"))
    path.chmod(0o755)
    if sys.platform == "linux" and (gio := shutil.which("gio")):
        # Otherwise GNOME asks for "Allow Launching" first.
        with suppress(OSError, subprocess.TimeoutExpired):
            trust = [gio, "set", str(path), "metadata::trusted", "true"]
            subprocess.run(trust, capture_output=True, timeout=5)
    return path


def show_folder(folder: Path) -> None:
    try:
        if sys.platform == "win32":
            os.startfile(folder)
        else:
            opener, quiet = "open" if sys.platform == "darwin" else "xdg-open", subprocess.DEVNULL
            subprocess.Popen([opener, folder], stdin=quiet, stdout=quiet, stderr=quiet)
    except OSError:
        raise failure("home.no_file_manager", folder=str(folder)) from None

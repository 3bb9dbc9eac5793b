"""Start strooplab from its Windows download, with the data in the place that fits this copy."""

import ctypes
import os
import sys
import tempfile
import traceback
from pathlib import Path

from platformdirs import user_documents_path

from strooplab.cli import main
from strooplab.store.diary.folder import daily_folder

HERE = Path(__file__).resolve().parent
INSTALLED = (HERE / "uninstall.exe").exists()
DATA = user_documents_path() / "strooplab" if INSTALLED else HERE / "data"
ERROR_BOX = 0x10

# With no console there is nowhere to print. A job's own process also runs these lines.
HAS_CONSOLE = sys.stderr is not None
if not HAS_CONSOLE:
    sys.stdout = Path(os.devnull).open("w", encoding="utf-8")  # noqa: SIM115
    sys.stderr = tempfile.TemporaryFile("w+", encoding="utf-8")  # noqa: SIM115


def launch(words):
    os.environ["STROOPLAB_COMMAND"] = "strooplab-command"
    os.environ["STROOPLAB_LAUNCHER"] = str(HERE / "strooplab.exe")
    # A diary that was begun on this computer without the download goes on where it is.
    if not (INSTALLED and daily_folder().is_dir()):
        os.environ["STROOPLAB_DAILY_FOLDER"] = str(DATA / "daily")
    if words[:1] == ["home"]:
        words = ["home", "--out", str(DATA), *words[1:]]
    try:
        code = main(words)
    except Exception:
        traceback.print_exc()
        code = 1
    if code and not HAS_CONSOLE:
        sys.stderr.seek(0)
        ctypes.windll.user32.MessageBoxW(None, sys.stderr.read()[-1500:], "strooplab", ERROR_BOX)
    return code


if __name__ == "__main__":
    sys.exit(launch(sys.argv[1:]))

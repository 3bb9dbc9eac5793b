"""Is there a screen to open a window on? This is asked before PsychoPy's slow import."""

import os
import sys
from ctypes.util import find_library

from strooplab.errors import StrooplabError

OPENGL_PACKAGES = "libgl1 libglu1-mesa libgl1-mesa-dri"


def display_fault() -> str:
    """Why there is no screen, or nothing if there is one."""
    if sys.platform != "linux":
        return ""
    name = os.environ.get("DISPLAY", "")
    if not name:
        return "DISPLAY is not set"
    from Xlib import display, error

    try:
        display.Display(name).close()
    except (error.DisplayError, error.ConnectionClosedError, OSError, OverflowError):
        return f"the X server '{name}' named by DISPLAY does not answer"
    return ""


def require_display() -> None:
    if fault := display_fault():
        raise StrooplabError(
            f"there is no display to open a window on: {fault}. Run this from a desktop. "
            "Without one, 'strooplab demo' and 'strooplab simulate' still work."
        )


def no_opengl(cause: BaseException) -> StrooplabError:
    advice = "Update the graphics driver."
    if sys.platform == "linux":
        lacking = [f"lib{name}" for name in ("GL", "GLU", "fontconfig") if not find_library(name)]
        advice = f"This system lacks {' and '.join(lacking)}. " if lacking else ""
        advice += f"On Debian or Ubuntu: sudo apt-get install {OPENGL_PACKAGES} libfontconfig1"
    return StrooplabError(f"PsychoPy cannot open an OpenGL window ({cause!r}). {advice}")

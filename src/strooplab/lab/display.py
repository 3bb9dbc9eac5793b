"""Is there a screen to open a window on? This is asked before PsychoPy's slow import."""

import os
import sys

from strooplab.errors import failure
from strooplab.lab.libraries import require_psychopy
from strooplab.text.messages import Text, message


def display_fault() -> Text:
    """Why there is no screen, or nothing if there is one."""
    if sys.platform != "linux":
        return ""
    name = os.environ.get("DISPLAY", "")
    if not name:
        return message("window.display_unset")
    from Xlib import display, error

    try:
        display.Display(name).close()
    except (error.DisplayError, error.ConnectionClosedError, OSError, OverflowError):
        return message("window.display_silent", name=name)
    return ""


def require_display() -> None:
    require_psychopy()
    if fault := display_fault():
        raise failure("window.no_display", fault=fault)

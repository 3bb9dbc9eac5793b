"""Open and close the window. PsychoPy takes seconds to import, so it waits until it is needed."""

import gc
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from strooplab.errors import failure
from strooplab.experiments.session.trial import no_garbage_collection
from strooplab.lab.display import require_display
from strooplab.lab.keyboard import Keyboard, QueueKeyboard, WindowKeyboard
from strooplab.lab.libraries import missing_library, naming_the_cause
from strooplab.lab.scaling import use_real_pixels
from strooplab.stimuli.font import Font
from strooplab.stimuli.palette import BACKGROUND
from strooplab.text.messages import Text, joined, message

if TYPE_CHECKING:
    from strooplab.lab.window import Window

KEYBOARDS = ("psychtoolbox", "window")


@dataclass(frozen=True)
class WindowOptions:
    windowed: bool = False
    size: tuple[int, int] | None = None  # of a window; by default most of the screen
    screen: int = 1
    sync_patch: bool = False
    keyboard: str = "psychtoolbox"


@contextmanager
def open_window(
    options: WindowOptions, font: Font, warn: Callable[[Text], None]
) -> Iterator["Window"]:
    require_display()
    with ExitStack() as closing:
        # Imports make many objects and no garbage, so collecting would only slow the start.
        with naming_the_cause(), no_garbage_collection():
            window = _psychopy_window(options)
            closing.callback(_quietly, window.close)
            gc.freeze()

            from strooplab.lab.painter import Painter
            from strooplab.lab.window import Window

            painter = Painter(window, font, sync_patch=options.sync_patch)
        closing.callback(_quietly, painter.close)
        keyboard = _keyboard(window, options, warn)
        closing.callback(keyboard.close)
        yield Window(window, painter, keyboard, full_screen=bool(window.fullscr))


def _psychopy_window(options: WindowOptions) -> Any:
    use_real_pixels()
    from psychopy import logging

    logging.console.setLevel(logging.CRITICAL)
    import pyglet
    from psychopy import visual

    if sys.platform == "darwin":
        from psychopy.visual.backends import pygletbackend

        spare_old_macos(pygletbackend)
    screens = pyglet.canvas.get_display().get_screens()
    if options.screen > len(screens):
        raise failure("window.no_screen", screen=options.screen, count=len(screens))
    screen = screens[options.screen - 1]
    windowed = options.windowed or options.size is not None
    size = (screen.width, screen.height)
    if windowed:
        size = options.size or (min(screen.width, 1280), min(screen.height, 800))
    window = visual.Window(
        size,
        fullscr=not windowed,
        screen=options.screen - 1,
        color=BACKGROUND,
        units="norm",
        title="strooplab",
        allowGUI=windowed,
        checkTiming=False,  # we measure the display ourselves, vertical blank included
        autoLog=False,
    )
    window.mouseVisible = True
    return window


def spare_old_macos(backend: Any) -> None:
    """Keep PsychoPy's flips from waiting for ever for a display link, which macOS 13 lacks.

    Without this class, PsychoPy gives up on the link before it has begun to wait for it.
    """
    if not hasattr(backend.AppKit.NSWindow, "displayLinkWithTarget_selector_"):
        backend.RefreshEventHandlerMacOS = None


def _keyboard(window: Any, options: WindowOptions, warn: Callable[[Text], None]) -> Keyboard:
    from psychopy import clock

    cause, advice = message("window.as_asked"), joined([])
    if options.keyboard != "window":
        try:
            return QueueKeyboard()
        except Exception as error:  # Psychtoolbox raises plain exceptions
            cause = message("window.queue_fails", cause=str(error))
            advice = joined([missing_library(error)])
    warn(message("window.polled", advice, cause=cause))
    return WindowKeyboard(window.winHandle, clock.getTime)


def _quietly(close: Any) -> None:
    """Closing fails if the system has destroyed the window, which costs no data."""
    with suppress(Exception):
        close()

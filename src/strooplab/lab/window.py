"""The PsychoPy window as a session's stage."""

import sys
import time
from bisect import insort
from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from psychopy import clock
from pyglet import gl
from pyglet.window import key

from strooplab.errors import cause_of, failure
from strooplab.experiments.session.flips import Flips
from strooplab.experiments.session.key_test import withheld_keys
from strooplab.experiments.session.refresh import Refresh
from strooplab.experiments.session.stage import Press, Stopped
from strooplab.lab.keyboard import Keyboard
from strooplab.lab.painter import Painter
from strooplab.stimuli.scene import Scene

# The time between polls. Keys bring their own time stamps, but a click is stamped when polled.
_POLL_S = 0.0005
_MOTIONS = {key.MOTION_BACKSPACE: "\b"}
_QUEUE_SILENCE_S = 2
_UNHEARD_PRESSES = 2  # seen by the window, before a silent queue counts as broken
_CLOCK_STEP_S = 0.005
_SUSPENDED_S = 0.25  # between two polls


class Window:
    def __init__(
        self, window: Any, painter: Painter, keyboard: Keyboard, full_screen: bool
    ) -> None:
        self._window, self._painter, self._keyboard = window, painter, keyboard
        self._handle, self._full_screen = window.winHandle, full_screen
        self.key_labels: Mapping[str, str] = keyboard.labels
        self.any_key_seen = False
        self._drawn: Scene | None = None
        self._shown: Scene | None = None
        self._presses: list[Press] = []
        self._held: set[str] = set()
        self._stopped_at: float | None = None
        self._closed, self._typed = False, deque[str](maxlen=100)
        self._window_saw_keys_at: list[float] = []
        self._focused = True
        self._faults: set[str] = set()
        self._clock_offset = self._offset()
        self._flips = Flips(self._swap, self.now, time.sleep)
        # Keys that were pressed before the queue started would make it look silent.
        self._handle.dispatch_events()
        self._keyboard.events()
        self._handle.push_handlers(
            on_mouse_press=self._on_click,
            on_key_press=self._on_key,
            on_text=lambda text: self._typed.extend(filter(str.isprintable, text)),
            on_text_motion=lambda motion: self._typed.extend(_MOTIONS.get(motion, "")),
            on_close=self._on_close,
            on_activate=lambda: self._on_focus(True),
            on_deactivate=lambda: self._on_focus(False),
        )
        if sys.platform == "linux":
            from pyglet.libs.x11 import xlib

            # Keys would still arrive after the window was destroyed, and answer unseen trials.
            self._handle._event_handlers[xlib.DestroyNotify] = lambda event: self._on_close()

    @property
    def size_px(self) -> tuple[int, int]:
        return self._painter.size_px

    @property
    def screen_width_px(self) -> int:
        return round(int(self._handle.screen.width) * self._density)

    @property
    def _density(self) -> float:
        """Pixels per point of the system's coordinates: 2 on a Retina display."""
        return self.size_px[0] / int(self._handle.width)

    def now(self) -> float:
        return float(clock.getTime())

    def load(self, scenes: Iterable[Scene]) -> None:
        with self._unless_destroyed():
            for scene in scenes:
                self._painter.load(scene)

    def draw(self, scene: Scene) -> None:
        self._drawn = scene
        if self._stopped_at is None:
            with self._unless_destroyed():
                self._painter.draw(scene)

    def flip(self) -> float:
        flip = self._flips.flip()
        if not flip.sure and self._drawn and self._drawn.is_stimulus and not self._drawn.repainted:
            self._faults.add("unsure-onset")
        return flip.time

    def find_beat(self) -> None:
        self._flips.find_beat(self._repaint)

    def _repaint(self) -> None:
        if self._shown is not None:
            self.draw(self._shown)

    def _swap(self) -> float:
        if self._stopped_at is None:
            with self._unless_destroyed():
                self._shown = self._drawn
                if self._window.waitBlanking:
                    # PsychoPy waits for the blank, then stamps. Clearing is left to `draw`,
                    # since it would come between the two.
                    stamp = self._window.flip(clearBuffer=False)
                    return float(stamp + clock.monotonicClock.getLastResetTime())
                # With no blank to wait for, PsychoPy's bookkeeping would only delay the stamp.
                self._handle.flip()
                gl.glFinish()
        return self.now()

    @contextmanager
    def _unless_destroyed(self) -> Iterator[None]:
        """OpenGL can fail on a destroyed window before the event that reports this is read."""
        try:
            yield
        except gl.GLException as error:
            self._handle.dispatch_events()
            if self._stopped_at is None:
                raise failure("window.driver_failed", cause=cause_of(error)) from None

    def next_press(self, until: float) -> Press | None:
        before = time.time()  # unlike a monotonic clock, this one runs on while a computer sleeps
        while True:
            # The clock is read before the poll, so that the last poll comes after `until`.
            left = until - self.now()
            self._poll()
            if (now := time.time()) - before > _SUSPENDED_S:
                self._faults.add("suspended")
            before = now
            due = self._presses and self._presses[0].time <= min(until, self._stopped_at or until)
            if due:
                return self._presses.pop(0)
            if self._stopped_at is not None:
                raise Stopped
            if left <= 0:
                return None
            time.sleep(min(left, _POLL_S))

    def carry_on(self) -> bool:
        if not self._closed:
            self._stopped_at = None
        return not self._closed

    def typed(self) -> str:
        letters = "".join(self._typed)
        self._typed.clear()
        return letters

    def held(self) -> frozenset[str]:
        return frozenset(self._held)

    def faults(self) -> frozenset[str]:
        offset = self._offset()
        if abs(offset - self._clock_offset) > _CLOCK_STEP_S:
            self._faults.add("clock-step")
        self._handle.dispatch_events()
        if not self._focused:
            self._faults.add("focus-lost")
        faults, self._faults, self._clock_offset = frozenset(self._faults), set(), offset
        return faults

    def _offset(self) -> float:
        """On Linux, Psychtoolbox's clock is the time of day, which the system may set anew."""
        readings = [(time.perf_counter(), self.now(), time.perf_counter()) for _ in range(3)]
        before, now, _ = min(readings, key=lambda reading: reading[2] - reading[0])
        return now - before

    def refresh(self, frames: int = 40) -> Refresh:
        if self._flips.refresh is not None:
            return self._flips.refresh
        found = self._flips.measure(self._repaint, frames)
        # PsychoPy waits for a blank by drawing a dot. Without one, that only delays the stamp.
        self._window.waitBlanking = found.frame_s is not None
        return found

    def describe(self) -> dict[str, Any]:
        refresh, (width, height) = self.refresh(), self.size_px
        display = {
            "width_px": width,
            "height_px": height,
            "full_screen": self._full_screen,
            "vblank": refresh.frame_s is not None,
            "refresh_hz": refresh.hz and round(refresh.hz, 2),
            "queued_frames": refresh.queued,
            "jitter_ms": refresh.jitter_ms and round(refresh.jitter_ms, 3),
            "renderer": gl.gl_info.get_renderer(),
        }
        return {"display": display, "keyboard": self._keyboard.name}

    def _poll(self) -> None:
        self._handle.dispatch_events()
        for event in self._keyboard.events():
            if not event.down:
                self._held.discard(event.key)
                continue
            self.any_key_seen = True
            if not self._focused:
                continue  # the queue also hears what is typed into other windows
            if event.key in self._held:
                continue  # a held key's repeats are no presses
            if event.key == "escape":
                self._stopped_at = self._stopped_at or event.time
            else:
                self._add(Press(event.time, self._keyboard.timestamp, event.key))
            self._held.add(event.key)
        seen = self._window_saw_keys_at
        unheard = len(seen) == _UNHEARD_PRESSES and not self.any_key_seen
        if unheard and self.now() - seen[-1] > _QUEUE_SILENCE_S:
            raise withheld_keys()

    def _add(self, press: Press) -> None:
        insort(self._presses, press, key=lambda press: press.time)

    def _on_click(self, x: int, y: int, button: int, modifiers: int) -> bool:
        press = Press(self.now(), "poll")
        if not self._focused:
            self._handle.activate()  # not every desktop gives the focus to a clicked window
        if self._shown is not None:
            pixel = (x * self._density, self.size_px[1] - y * self._density)
            at = self._painter.viewport(self._shown).unit(*pixel)
            self._add(replace(press, x=at[0], y=at[1]))
        return True

    def _on_key(self, symbol: int, modifiers: int) -> bool:
        if len(self._window_saw_keys_at) < _UNHEARD_PRESSES:
            self._window_saw_keys_at.append(self.now())
        # True ends the event here, or PsychoPy's own key buffer would grow without limit. Only
        # the fallback keyboard needs it passed on, since its handler comes after this one.
        return self._keyboard.name != "window"

    def _on_focus(self, focused: bool) -> None:
        self._focused = focused
        if not focused:
            self._faults.add("focus-lost")

    def _on_close(self) -> bool:
        self._stopped_at, self._closed = self._stopped_at or self.now(), True
        return True

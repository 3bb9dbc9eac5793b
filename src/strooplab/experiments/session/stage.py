"""What a session needs from a window: a clock, scenes flipped on time, and time-stamped presses."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Protocol

from strooplab.experiments.session.refresh import Refresh
from strooplab.stimuli.scene import Scene

# Faults after which the participant is not at the task: the trial is left out, and it pauses.
INTERRUPTIONS = frozenset({"focus-lost", "suspended"})
_BEAT_LASTS_S = 1.5  # the blanks are not foretold further ahead than this


class Stopped(Exception):
    """Escape was pressed, or the window was closed."""


@dataclass(frozen=True, slots=True)
class Press:
    """A key going down, or a click or touch."""

    time: float  # seconds on the stage's clock
    timestamp: str  # where that time came from
    key: str = ""  # named by its place on a US layout; empty for the pointer
    x: float = 0  # in the units of the scene on show
    y: float = 0

    @property
    def input(self) -> str:
        # A touch screen reaches the window as a mouse, so the two cannot be told apart.
        return "keyboard" if self.key else "pointer"

    def answer(self, scene: Scene) -> str:
        return scene.answer_for(self.key) if self.key else scene.answer_at(self.x, self.y)


class Stage(Protocol):
    @property
    def size_px(self) -> tuple[int, int]: ...

    @property
    def screen_width_px(self) -> int: ...

    @property
    def key_labels(self) -> Mapping[str, str]:
        """What is printed on this keyboard's keys, where that is known."""

    @property
    def any_key_seen(self) -> bool: ...

    def now(self) -> float: ...

    def load(self, scenes: Iterable[Scene]) -> None:
        """Build and draw once all that these scenes need, without showing it."""

    def draw(self, scene: Scene) -> None:
        """Draw the scene out of sight, completely, so that `flip` has nothing left to do."""

    def flip(self) -> float:
        """Show what was drawn, and return when that was."""

    def find_beat(self) -> None:
        """Before timed flips: learn when the blanks come, on a display that needs this."""

    def next_press(self, until: float) -> Press | None:
        """The oldest press not yet taken, or None once `until` has passed without one.

        A press stamped after `until` is kept for the next call. Raises Stopped from the moment
        that all presses before an Escape have been taken.
        """

    def carry_on(self) -> bool:
        """Take an Escape back, after Stopped. Returns False if the window was closed instead."""

    def typed(self) -> str:
        """The letters that were typed since the last call, with "\\b" for each Backspace."""

    def held(self) -> frozenset[str]:
        """The keys that are down now."""

    def faults(self) -> frozenset[str]:
        """Flags for what has disturbed the timing since the last call, or still does."""

    def refresh(self) -> Refresh:
        """The display's timing. It is measured once, by flipping the scene on show."""

    def describe(self) -> dict[str, Any]:
        """The display and the keyboard, for the session's JSON file."""


def show(stage: Stage, scene: Scene) -> float:
    stage.draw(scene)
    return stage.flip()


def pause(stage: Stage, until: float) -> list[Press]:
    """Wait, and return the presses that came meanwhile."""
    presses = []
    while press := stage.next_press(until):
        presses.append(press)
    return presses


def show_at(stage: Stage, scene: Scene, planned: float) -> tuple[float, list[Press]]:
    """Show the scene at the planned time. Returns its onset, and the presses before it."""
    presses = []
    if stage.refresh().queued and planned - stage.now() > _BEAT_LASTS_S:
        presses = pause(stage, planned - _BEAT_LASTS_S / 2)
        stage.find_beat()
    stage.draw(scene)
    presses += pause(stage, flip_time(stage, planned))
    return stage.flip(), presses


def flip_time(stage: Stage, planned: float) -> float:
    """With a vertical blank, a flip asked for within the frame before lands on the planned one."""
    return planned - (stage.refresh().frame_s or 0) * 0.75


def choose(stage: Stage, scene: Scene, since: float | None = None) -> str:
    """Show the scene until one of its targets is chosen, and return that answer.

    Presses from before the scene appeared were not meant for it, unless `since` says so.
    """
    shown = show(stage, scene)
    since = shown if since is None else since
    while True:
        press = stage.next_press(stage.now() + 1)
        if press is None:
            show(stage, scene)  # another window may have covered this one
        elif press.time >= since and (answer := press.answer(scene)):
            return answer

"""Judge a machine's measured display and keyboard, and say what to change."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal

from strooplab.experiments.session.fold import onset_flags
from strooplab.experiments.session.refresh import Refresh
from strooplab.experiments.session.stage import Stage, show, show_at
from strooplab.stimuli.display_context import DisplayContext
from strooplab.stimuli.screens import page
from strooplab.store.devices import MOST_JITTER_MS
from strooplab.text.english import counted
from strooplab.text.option_names import option

Grade = Literal["good", "fair", "poor"]
VERDICTS: dict[Grade, str] = {
    "good": "Fit for a study that you will publish.",
    "fair": "Fit for teaching and for personal use. Mend the points above before a study.",
    "poor": "Fit for demonstrations. Effects are still measurable, but single RTs are coarse.",
}
CANNOT_KNOW = (
    "Software cannot see a constant lag. A desktop's compositor can add a frame or two to every "
    "RT, and the monitor and the keyboard add delays of their own. That shifts all RTs alike and "
    "cancels in an effect. To measure it, put a photodiode on the sync patch."
)
FRAMES = 240
_ONSETS = 20
_SOFTWARE = ("llvmpipe", "softpipe", "swrast", "software", "gdi generic", "basic render")


@dataclass(frozen=True)
class CheckItem:
    name: str
    value: str
    grade: Grade
    advice: str = ""


@dataclass(frozen=True)
class OnsetShares:
    late: float = 0
    unsure: float = 0  # the time stamp may be wrong


def try_onsets(stage: Stage, context: DisplayContext) -> OnsetShares:
    """Plan some onsets as a trial plans them, and count those that fail."""
    scene = page(
        context, "check", "strooplab check", "Measuring the display. Please wait.", go_on=""
    )
    refresh, flags = stage.refresh(), []
    show(stage, scene)
    for _ in range(_ONSETS):
        stage.find_beat()
        planned = show(stage, scene) + refresh.seconds(100)
        onset, _ = show_at(stage, replace(scene, name="stimulus"), planned)
        flags.append({*onset_flags((onset - planned) * 1000, refresh.frame_ms), *stage.faults()})
    return OnsetShares(
        late=sum("late-onset" in own for own in flags) / _ONSETS,
        unsure=sum(bool(own & {"early-onset", "unsure-onset"}) for own in flags) / _ONSETS,
    )


def findings(refresh: Refresh, screen: Mapping[str, Any], onsets: OnsetShares) -> list[CheckItem]:
    display = screen["display"]
    software = any(name in display["renderer"].lower() for name in _SOFTWARE)
    queue = screen["keyboard"] == "psychtoolbox"
    return [
        *_display_findings(refresh),
        _graded(
            "onsets",
            f"{onsets.late:.0%} late",
            "good" if onsets.late <= 0.05 else "fair",
            "Close other programs, plug in the power, and switch off power saving.",
        ),
        _graded(
            "time stamps",
            f"{onsets.unsure:.0%} early or unsure",
            "good" if onsets.unsure <= 0.05 else "poor",
            "An RT may be off by a frame. Close other programs, and switch off triple buffering "
            "in the graphics settings.",
        ),
        _graded(
            "graphics",
            display["renderer"],
            "fair" if software else "good",
            "The processor draws the screen. Install the graphics card's driver, and use no "
            "virtual machine or remote desktop.",
        ),
        _graded(
            "window",
            f"{display['width_px']} × {display['height_px']}"
            + (", full screen" if display["full_screen"] else ", windowed"),
            "good" if display["full_screen"] else "fair",
            "A desktop shows a window a frame late. Run studies in full screen.",
        ),
        _graded(
            "keyboard back end",
            "Psychtoolbox queue, stamped at key down" if queue else "window, stamped when polled",
            "good" if queue else "poor",
            f"Leave out '{option('keyboard', 'window')}'. If the queue does not work, use an X11 "
            "session on Linux, or allow Input Monitoring on macOS.",
        ),
    ]


def _display_findings(refresh: Refresh) -> list[CheckItem]:
    if refresh.hz is None or refresh.jitter_ms is None or refresh.dropped_share is None:
        advice = (
            "Flips do not wait for the screen, so an onset may be off by a frame. Switch on "
            "vertical sync in the graphics settings, and switch off variable refresh "
            "(G-Sync, FreeSync)."
        )
        return [
            CheckItem("vertical blank", "none", "poor", advice),
            CheckItem("refresh rate", "unknown without a vertical blank", "poor"),
            CheckItem("frame jitter", "unknown without a vertical blank", "poor"),
        ]
    steady = refresh.jitter_ms <= 0.5 and refresh.dropped_share <= 0.01
    queue = f"; the driver queues {counted(refresh.queued, 'frame')}, which is allowed for"
    return [
        CheckItem("vertical blank", "yes" + queue * bool(refresh.queued), "good"),
        _graded(
            "refresh rate",
            f"{refresh.hz:.2f} Hz",
            "good" if refresh.hz > 58 else "fair",
            "Set the display to 60 Hz or more.",
        ),
        _graded(
            "frame jitter",
            f"{refresh.jitter_ms:.2f} ms, {refresh.dropped_share:.1%} of frames dropped",
            "good" if steady else "fair" if refresh.jitter_ms <= MOST_JITTER_MS else "poor",
            "Close other programs, and unplug a second monitor.",
        ),
    ]


def _graded(name: str, value: str, grade: Grade, advice: str) -> CheckItem:
    return CheckItem(name, value, grade, "" if grade == "good" else advice)


def overall(found: list[CheckItem]) -> Grade:
    return max((finding.grade for finding in found), key=list(VERDICTS).index)

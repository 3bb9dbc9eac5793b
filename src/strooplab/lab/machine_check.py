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
from strooplab.text.messages import Message, Option, Text, message

Grade = Literal["good", "fair", "poor"]
VERDICTS: dict[Grade, Message] = {
    "good": message("check.fit_for_study"),
    "fair": message("check.fit_for_teaching"),
    "poor": message("check.fit_for_demonstrations"),
}
CANNOT_KNOW = message("check.cannot_know")
FRAMES = 240
_ONSETS = 20
_SOFTWARE = ("llvmpipe", "softpipe", "swrast", "software", "gdi generic", "basic render")


@dataclass(frozen=True)
class CheckItem:
    name: str
    value: Text
    grade: Grade
    advice: Text = ""


@dataclass(frozen=True)
class OnsetShares:
    late: float = 0
    unsure: float = 0  # the time stamp may be wrong


def try_onsets(stage: Stage, context: DisplayContext) -> OnsetShares:
    """Plan some onsets as a trial plans them, and count those that fail."""
    scene = page(context, "check", "strooplab check", str(message("check.measuring")), go_on="")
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
            message("check.close_programs"),
        ),
        _graded(
            "time stamps",
            message("check.early_or_unsure", unsure=onsets.unsure),
            "good" if onsets.unsure <= 0.05 else "poor",
            message("check.triple_buffering"),
        ),
        _graded(
            "graphics",
            display["renderer"],
            "fair" if software else "good",
            message("check.software_renderer"),
        ),
        _graded(
            "window",
            f"{display['width_px']} × {display['height_px']}"
            + (", full screen" if display["full_screen"] else ", windowed"),
            "good" if display["full_screen"] else "fair",
            message("check.full_screen"),
        ),
        _graded(
            "keyboard back end",
            message("check.queue") if queue else message("check.polled"),
            "good" if queue else "poor",
            message(
                "check.use_queue", message("check.mend_queue"), option=Option("keyboard", "window")
            ),
        ),
    ]


def _display_findings(refresh: Refresh) -> list[CheckItem]:
    if refresh.hz is None or refresh.jitter_ms is None or refresh.dropped_share is None:
        advice = message("check.no_vblank")
        return [
            CheckItem("vertical blank", "none", "poor", advice),
            CheckItem("refresh rate", message("check.unknown"), "poor"),
            CheckItem("frame jitter", message("check.unknown"), "poor"),
        ]
    steady = refresh.jitter_ms <= 0.5 and refresh.dropped_share <= 0.01
    blank = message("check.queued", frames=refresh.queued) if refresh.queued else "yes"
    return [
        CheckItem("vertical blank", blank, "good"),
        _graded(
            "refresh rate",
            f"{refresh.hz:.2f} Hz",
            "good" if refresh.hz > 58 else "fair",
            message("check.slow_display"),
        ),
        _graded(
            "frame jitter",
            f"{refresh.jitter_ms:.2f} ms, {refresh.dropped_share:.1%} of frames dropped",
            "good" if steady else "fair" if refresh.jitter_ms <= MOST_JITTER_MS else "poor",
            message("check.second_monitor"),
        ),
    ]


def _graded(name: str, value: Text, grade: Grade, advice: Message) -> CheckItem:
    return CheckItem(name, value, grade, "" if grade == "good" else advice)


def overall(found: list[CheckItem]) -> Grade:
    return max((finding.grade for finding in found), key=list(VERDICTS).index)

"""The daily test's last screen: today against the person's usual."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from strooplab.stimuli.display_context import DisplayContext
from strooplab.stimuli.headline_result import HeadlineResult, HeadlineWords, leading_words
from strooplab.stimuli.lettering import label, paragraph
from strooplab.stimuli.palette import MUTED, PANEL, TEXT
from strooplab.stimuli.scene import Box, Lines, Picture, Scene, column, grid, overlay, place
from strooplab.stimuli.screens import page

_BAND, _FASTER, _SLOWER = "#27496b", "#4fd1a5", "#ffb057"
_CHART_HEIGHT = 230


@dataclass(frozen=True)
class Today:
    name: str
    verdict: str  # usual, faster, slower or too-early
    clear: bool  # far outside the usual range
    rts_ms: Sequence[float]  # of the recent sessions in this setup; the last is today's
    usual_ms: tuple[float, float] | None
    to_go: int  # sessions until the first verdict
    new_setup: bool
    careless: bool
    best: bool
    simple_rt_ms: float | None
    accuracy: float
    lapses: int
    streak: int
    headline: HeadlineResult  # of the task that followed the simple reactions
    # Only the vigilance test has these. Its RTs are shown as speeds.
    false_starts: int | None = None


def today_screen(
    context: DisplayContext,
    today: Today,
    note: str = "",
    buttons: Callable[[float], Picture] = lambda _: Picture(),
    news: str = "",
) -> Scene:
    """`buttons` draws what goes under the figures, within a width. `news` is of an experiment."""
    vigilance = today.false_starts is not None
    verdict = today.verdict.replace("-", "_")
    title = context.say(f"track.clearly_{verdict}" if today.clear else f"track.{verdict}")
    if today.usual_ms:
        low, high = (
            _figure(context, today, ms) for ms in sorted(today.usual_ms, reverse=vigilance)
        )
        lines = [
            context.say("track.speed_range" if vigilance else "track.range", low=low, high=high)
        ]
    else:
        lines = [context.say("track.to_go", count=today.to_go)]
    remarks = {
        "chance": today.verdict in ("faster", "slower") and not today.clear,
        "new_setup": today.new_setup,
        "careless": today.careless,
        "best": today.best,
    }
    lines += [context.say(f"track.{name}") for name, applies in remarks.items() if applies]
    if today.headline.score:
        lines += filter(None, [leading_words(today.headline, context.language).interval])
    values = {**_values(context, today), "streak": str(today.streak)}
    tiles = [_tile(context, context.say(f"track.{name}"), value) for name, value in values.items()]
    figures = grid(tiles, 2 if context.portrait else len(tiles), 20)
    width = figures.width
    chart = _chart(context, today, width) if len(today.rts_ms) > 1 else Picture()
    small_print = Picture() if vigilance else _small_print(context, today, width)
    picture = column((chart, figures, small_print, buttons(width)), 20)
    caption = "\n".join(filter(None, [news, note]))
    name = "" if context.font.missing(today.name) else today.name
    text = "\n".join(lines)
    return page(
        context, "today", title, text, picture, caption, go_on="session.finish", note=name[:12]
    )


def _figure(context: DisplayContext, today: Today, ms: float) -> str:
    if today.false_starts is None:
        return f"{ms:.0f}"
    return context.language.decimal(1000 / ms, 2)


def _values(context: DisplayContext, today: Today) -> dict[str, str]:
    latest = _figure(context, today, today.rts_ms[-1])
    if today.false_starts is not None:
        counts = {"lapse_count": str(today.lapses), "false_starts": str(today.false_starts)}
        return {"speed": f"{latest} /s", **counts}
    words = leading_words(today.headline, context.language)
    return {
        **({"score": words.figure} if today.headline.score else {}),
        "task_rt": f"{latest} ms",
        "simple_rt": "–" if today.simple_rt_ms is None else f"{today.simple_rt_ms:.0f} ms",
        "accuracy": f"{today.accuracy:.0%}",
    }


def no_result_screen(context: DisplayContext) -> Scene:
    title, text = context.say("session.thanks"), context.say("track.no_result")
    return page(context, "today", title, text, go_on="session.finish")


def _small_print(context: DisplayContext, today: Today, width: float) -> Picture:
    lines = [context.say("track.lapses", count=today.lapses)] if today.lapses else []
    if today.headline.is_difference and today.headline.ci95_ms:
        words = HeadlineWords(today.headline, context.language)
        figures = {"effect": words.name, "figure": words.figure, "interval": words.interval}
        lines.append(context.say("track.noisy", **figures))
    return paragraph(context, "\n".join(lines), 25, width, MUTED)


def _tile(context: DisplayContext, name: str, value: str) -> Picture:
    body = column(
        (label(context, name, 27, MUTED, room=270), label(context, value, 54, bold=True)), 0
    )
    return overlay(Picture((Box(0, 0, 300, 130, PANEL, 20),), (), 300, 130), body)


def _chart(context: DisplayContext, today: Today, width: float) -> Picture:
    """The recent sessions from left to right, and today's in front of its usual range."""
    values = [*today.rts_ms, *(today.usual_ms or ())]
    middle, span = (max(values) + min(values)) / 2, max(max(values) - min(values), 80)

    up = 1 if today.false_starts is None else -1  # a speed rises as the time falls

    def y(ms: float) -> float:
        return 18 + up * (middle - ms) / span * (_CHART_HEIGHT - 100)

    left, right = 50 - width / 2, width / 2 - 150
    step = min((right - left) / (len(today.rts_ms) - 1), 120)
    points = [(right - step * ago, y(ms)) for ago, ms in enumerate(reversed(today.rts_ms))]
    shapes: list[Box | Lines] = [Box(0, 0, width, _CHART_HEIGHT, PANEL, 20)]
    heading = label(
        context, context.say("track.recent" if up > 0 else "track.recent_speeds"), 24, MUTED
    )
    labels = [place(heading, left - 20 + heading.width / 2, 30 - _CHART_HEIGHT / 2)]
    if today.usual_ms:
        bottom, top = map(y, today.usual_ms)
        shapes.append(Box(right, (top + bottom) / 2, 48, abs(bottom - top), _BAND, 10))
        for ms, shift in zip(today.usual_ms, (4 * up, -4 * up), strict=True):
            end = label(context, _figure(context, today, ms), 24, MUTED)
            labels.append(place(end, right + 70, y(ms) + shift))
    shapes.append(Lines(0, 0, (tuple(points),), "#5d6472", 3))
    shapes += [Box(*point, 12, 12, MUTED, 6) for point in points[1:]]
    colour = {"faster": _FASTER, "slower": _SLOWER}.get(today.verdict, TEXT)
    shapes.append(Box(*points[0], 26, 26, colour, 13))
    return overlay(Picture(tuple(shapes), (), width, _CHART_HEIGHT), *labels)

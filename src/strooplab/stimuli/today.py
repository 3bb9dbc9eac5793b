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
_COLOURS = {"faster": _FASTER, "better": _FASTER, "slower": _SLOWER, "worse": _SLOWER}
_CHART_HEIGHT = 230
_LEAST_SPAN = {"rt": 80, "score": 10, "speed": 1}  # so that steady days look steady


@dataclass(frozen=True)
class Today:
    name: str
    measure: str  # rt, score or speed
    verdict: str  # such as usual, too-early, slower or clearly-better
    values: Sequence[float]  # of the recent sessions in this setup; the last is today's
    usual: tuple[float, float] | None
    to_go: int  # sessions until the first verdict
    new_setup: bool
    careless: bool
    best: bool
    task_rt_ms: float
    simple_rt_ms: float | None
    accuracy: float
    lapses: int
    streak: int
    headline: HeadlineResult  # of the task that followed the simple reactions
    false_starts: int = 0


def today_screen(
    context: DisplayContext,
    today: Today,
    note: str = "",
    buttons: Callable[[float], Picture] = lambda _: Picture(),
    news: str = "",
) -> Scene:
    """`buttons` draws what goes under the figures, within a width. `news` is of an experiment."""
    title = context.say(f"track.{today.verdict.replace('-', '_')}")
    if today.usual:
        low, high = (_figure(context, today, end) for end in today.usual)
        name = "track.range" if today.measure == "rt" else f"track.{today.measure}_range"
        lines = [context.say(name, low=low, high=high)]
    else:
        lines = [context.say("track.to_go", count=today.to_go)]
    remarks = {
        "chance": today.verdict in ("faster", "slower", "better", "worse"),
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
    chart = _chart(context, today, width) if len(today.values) > 1 else Picture()
    small_print = Picture() if today.measure == "speed" else _small_print(context, today, width)
    picture = column((chart, figures, small_print, buttons(width)), 20)
    caption = "\n".join(filter(None, [news, note]))
    name = "" if context.font.missing(today.name) else today.name
    text = "\n".join(lines)
    return page(
        context, "today", title, text, picture, caption, go_on="session.finish", note=name[:12]
    )


def _figure(context: DisplayContext, today: Today, value: float) -> str:
    return context.language.decimal(value, 2 if today.measure == "speed" else 0)


def _values(context: DisplayContext, today: Today) -> dict[str, str]:
    if today.measure == "speed":
        latest = _figure(context, today, today.values[-1])
        counts = {"lapse_count": str(today.lapses), "false_starts": str(today.false_starts)}
        return {"speed": f"{latest} /s", **counts}
    words = leading_words(today.headline, context.language)
    return {
        **({"score": words.figure} if today.headline.score else {}),
        "task_rt": f"{context.language.decimal(today.task_rt_ms, 0)} ms",
        "simple_rt": "–" if today.simple_rt_ms is None else f"{today.simple_rt_ms:.0f} ms",
        "accuracy": f"{today.accuracy:.0%}",
    }


def no_result_screen(context: DisplayContext) -> Scene:
    title, text = context.say("session.thanks"), context.say("track.no_result")
    return page(context, "today", title, text, go_on="session.finish")


def _small_print(context: DisplayContext, today: Today, width: float) -> Picture:
    lines = [context.say("track.lapses", count=today.lapses)] if today.lapses else []
    if today.false_starts:
        lines.append(context.say("track.too_soon", count=today.false_starts))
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
    values = [*today.values, *(today.usual or ())]
    middle = (max(values) + min(values)) / 2
    span = max(max(values) - min(values), _LEAST_SPAN[today.measure])

    def y(value: float) -> float:
        return 18 + (middle - value) / span * (_CHART_HEIGHT - 100)

    left, right = 50 - width / 2, width / 2 - 150
    step = min((right - left) / (len(today.values) - 1), 120)
    points = [(right - step * ago, y(value)) for ago, value in enumerate(reversed(today.values))]
    shapes: list[Box | Lines] = [Box(0, 0, width, _CHART_HEIGHT, PANEL, 20)]
    name = "track.recent" if today.measure == "rt" else f"track.recent_{today.measure}s"
    heading = label(context, context.say(name), 24, MUTED)
    labels = [place(heading, left - 20 + heading.width / 2, 30 - _CHART_HEIGHT / 2)]
    if today.usual:
        bottom, top = map(y, today.usual)
        shapes.append(Box(right, (top + bottom) / 2, 48, abs(bottom - top), _BAND, 10))
        for value, shift in zip(today.usual, (4, -4), strict=True):
            end = label(context, _figure(context, today, value), 24, MUTED)
            labels.append(place(end, right + 70, y(value) + shift))
    shapes.append(Lines(0, 0, (tuple(points),), "#5d6472", 3))
    shapes += [Box(*point, 12, 12, MUTED, 6) for point in points[1:]]
    colour = _COLOURS.get(today.verdict.removeprefix("clearly-"), TEXT)
    shapes.append(Box(*points[0], 26, 26, colour, 13))
    return overlay(Picture(tuple(shapes), (), width, _CHART_HEIGHT), *labels)

"""The screens around the trials: instructions, feedback, breaks and the result."""

import re
from collections.abc import Sequence
from dataclasses import replace

from strooplab.rules.base import Game, Stimulus
from strooplab.stimuli.art import art_of
from strooplab.stimuli.display_context import LEGIBLE, DisplayContext
from strooplab.stimuli.headline_result import (
    HeadlineResult,
    HeadlineWords,
    ScoreWords,
    leading_words,
)
from strooplab.stimuli.lettering import button, label, paragraph, wrap
from strooplab.stimuli.palette import MUTED, PANEL, TEXT
from strooplab.stimuli.pieces import bar
from strooplab.stimuli.scene import (
    Box,
    Picture,
    Scene,
    Shape,
    Text,
    column,
    fit,
    grid,
    overlay,
    place,
    row,
)
from strooplab.stimuli.trial_scenes import solved

CONTINUE, COUNTDOWN = "continue", "321"
_LINES_OVER_A_PICTURE = 4
_BAR, _MARGIN = 116, 24  # of a sideways page


def page(
    context: DisplayContext,
    name: str,
    title: str,
    text: str = "",
    picture: Picture | None = None,
    caption: str = "",
    *,
    go_on: str = "session.continue",
    note: str = "",
    foot: Picture | None = None,
) -> Scene:
    """A title, a text, a picture with its caption, and the button that Space presses.

    `go_on` names the button's text; if it is empty there is no button, but maybe another `foot`.
    """
    foot = button(context, context.say(go_on), CONTINUE, "space") if go_on else foot or Picture()
    size, width, _ = _text_measures(context)
    body, x = paragraph(context, text, size, width), context.width / 2
    if context.sideways:
        below, large = paragraph(context, caption, size, width), paragraph(context, text, 46, width)
        if not (picture and picture.height) and large.height + below.height < 450:
            body = large
        middle = _sideways_middle(context, body, picture or Picture(), below)
        return context.scene(name, middle, context.drawn(_sideways_bar, title, note, foot))
    top, bottom = (100, context.height - 200) if context.portrait else (72, context.height - 135)
    below = paragraph(context, caption, 34 if context.portrait else 31, width, bold=True)
    room = bottom - top - 60
    left = max(room - body.height - below.height - 70, room / 3)
    middle = column((body, fit(picture or Picture(), 0, 0, width + 30, left), below), 35)
    return context.scene(
        name,
        place(context.drawn(_title, title, width), x, top),
        fit(middle, x, top + 60 + room / 2, context.width, room),
        place(foot, x, context.height - (105 if context.portrait else 70)),
        place(label(context, note, 26, MUTED), context.width - 90, 36 if context.portrait else top),
    )


def _title(text: str, room: float, context: DisplayContext) -> Picture:
    return label(context, text, 54, bold=True, room=room)


def _text_measures(context: DisplayContext) -> tuple[float, float, int]:
    """The size and width of a page's text, and how many lines of it fill the page."""
    if context.sideways:
        return LEGIBLE, context.width - 2 * _MARGIN, 13
    return (38, context.width - 70, 19) if context.portrait else (36, context.width - 200, 14)


def _sideways_bar(title: str, note: str, foot: Picture, context: DisplayContext) -> Picture:
    """Title, note and button share one line, since a phone on its side has little height."""
    page_number = label(context, note, LEGIBLE, MUTED)
    right = context.width - _MARGIN - foot.width
    name = label(context, title, 50, bold=True, room=right - page_number.width - 4 * _MARGIN)
    y = _BAR / 2 + 4
    return overlay(
        place(name, _MARGIN + name.width / 2 if foot.shapes else context.width / 2, y),
        place(page_number, right - _MARGIN - page_number.width / 2, y),
        place(foot, right + foot.width / 2, y),
    )


def _sideways_middle(
    context: DisplayContext, body: Picture, picture: Picture, below: Picture
) -> Picture:
    """The gaps close up before anything is shrunk."""
    room = context.height - _BAR - 8
    left = max(room - body.height - below.height, room / 3)
    picture = fit(picture, 0, 0, context.width, left)
    middle = column((body, picture, below), min((left - picture.height) / 2, 35))
    return fit(middle, context.width / 2, _BAR + room / 2, context.width, room)


def instruction(
    game: Game, context: DisplayContext, title: str, text: str, example: Stimulus | None, note: str
) -> list[Scene]:
    """One page or, where that would be too small to read, the text and then the example."""
    picture = solved(game, example, context, *game.forbidden(example)) if example else Picture()
    why = art_of(game).why(game, example, context) if example else ""
    whole = page(context, "instruction", title, text, picture, why, note=note)
    sizes = (shape.size for shape in whole.shapes if isinstance(shape, Text))
    if all(context.legible(size) == size for size in sizes):
        return [whole]
    pages = [
        page(context, "instruction", title, part, note=note) for part in _pagefuls(context, text)
    ]
    if example:
        pages.append(page(context, "instruction", title, "", picture, why, note=note))
    return pages


def correction(
    game: Game, stimulus: Stimulus, context: DisplayContext, response: str, error: str
) -> Scene:
    """Feedback on a wrong answer: what went wrong, and what was right and why."""
    title = context.say("session.too_late" if error == "too-late" else "session.wrong")
    picture = solved(game, stimulus, context, response)
    why = context.once(art_of(game).why, game, stimulus)
    return page(context, "correction", title, context.say(f"mistakes.{error}"), picture, why)


def block_start(context: DisplayContext, title: str, text: str, done: int, total: int) -> Scene:
    """The screen before a block, with the share of the session's test trials that are done."""
    progress = Picture()
    if done:
        words = context.say("session.progress", done=done, total=total)
        count = label(context, words, context.legible(30), MUTED)
        progress = column((bar(done / total, context.width * 0.6), count), 20)
    return page(context, "block", title, text, progress, go_on="session.start")


def announcement(context: DisplayContext, name: str, text: str, points: int | None = None) -> Scene:
    """One large word, such as a number of the countdown, with any score under it."""
    lines = [label(context, text, 180, bold=True, room=context.width - 100)]
    if points is not None:
        lines.append(label(context, score_text(context, _signed(points)), 64, MUTED, bold=True))
    return context.scene(name, place(column(lines, 20), context.width / 2, context.height / 2))


def score_text(context: DisplayContext, points: str) -> str:
    return context.say("clock.score", points=points)


def _signed(points: int) -> str:
    return str(points).replace("-", "−")


def scoreboard(
    context: DisplayContext, seconds: int | None, points: int | None
) -> tuple[Shape, ...]:
    """The time left and the score, in the top corners.

    Each letter is a shape, so that no new picture has to be made in the middle of a block.
    """
    left = "" if seconds is None else context.say("clock.time", seconds=str(seconds))
    right = "" if points is None else score_text(context, _signed(points))
    shapes: list[Picture] = []
    # The time keeps clear of the sync patch in the corner.
    for text, start in ((left, 170.0), (right, None)):
        parts = re.findall(r"\d|−|[^\d−]+", text)
        words = row((label(context, part, 52, MUTED, bold=True) for part in parts), 0)
        x = context.width - 50 - words.width / 2 if start is None else start + words.width / 2
        shapes.append(place(words, x, 60))
    return context.scene("scoreboard", *shapes).shapes


def scoreboard_samples(context: DisplayContext) -> list[Scene]:
    """Scenes with all that a scoreboard and a countdown are made of, to be loaded ahead."""
    board = replace(context.scene("gap"), shapes=scoreboard(context, 1234567890, -1))
    return [board, *(announcement(context, "countdown", number) for number in COUNTDOWN)]


def reading_pages(
    context: DisplayContext,
    title: str,
    text: str,
    picture: Picture | None = None,
    wait: str = "",
    name: str = "reading",
) -> list[Scene]:
    """A text over as many pages as it needs, and a picture. `wait` stands for the last button."""
    size, width, _ = _text_measures(context)
    parts = _pagefuls(context, text)
    if picture and len(wrap(context, text.strip(), size, width)) > _LINES_OVER_A_PICTURE:
        parts.append("")
    foot = label(context, wait, context.legible(30), MUTED, room=context.width / 1.1)
    return [
        page(
            context,
            name,
            title,
            part,
            picture if number == len(parts) else None,
            go_on="" if wait and number == len(parts) else "session.continue",
            note=f"{number}/{len(parts)}" if len(parts) > 1 else "",
            foot=foot,
        )
        for number, part in enumerate(parts, 1)
    ]


def _pagefuls(context: DisplayContext, text: str) -> list[str]:
    # The width and size are the page's own, so that it does not wrap the lines again.
    size, width, most = _text_measures(context)
    lines = wrap(context, text.strip(), size, width)
    if len(lines) <= most:
        return [text.strip()]
    return ["\n".join(lines[i : i + most]).strip("\n") for i in range(0, len(lines), most)]


def closing(
    context: DisplayContext, headlines: Sequence[tuple[str, HeadlineResult]], note: str = ""
) -> Scene:
    """The person's own result with its uncertainty, from each task's title and headline."""
    worded = [
        (context.language.title(t), leading_words(headline, context.language))
        for t, headline in headlines
    ]
    tiles = [_headline_tile(context, title, words) for title, words in worded]
    columns = (1 if len(tiles) < 3 else 2) if context.portrait else (3 if len(tiles) < 7 else 5)
    lines = [*dict.fromkeys(words.meaning for _, words in worded if words.meaning)]
    if not all(headline.score for _, headline in headlines):
        lines.append(context.say("result.uncertain"))
    lines = lines or [context.say("session.over")]
    picture, title = grid(tiles, columns, 28), context.say("session.thanks")
    return page(context, "closing", title, "\n".join(lines), picture, note, go_on="session.finish")


def _headline_tile(
    context: DisplayContext, title: str, words: HeadlineWords | ScoreWords
) -> Picture:
    def line(text: str, size: float, fill: str = TEXT, bold: bool = False) -> Picture:
        return label(context, text, size, fill, bold=bold, room=410)

    name, interval = line(words.name, 28, MUTED), line(words.interval, 26, MUTED)
    figure = column((name, line(words.figure, 80, bold=True), interval), 0)
    details = [line(detail, 28) for detail in words.details]
    body = column((line(title, 36, bold=True), figure, column(details, 2)), 24)
    # A headline with no speed to show has a line less, and its tile is as high as the others.
    height = body.height + 60 + (2 - len(details)) * (details[0].height + 2)
    tile = Picture((Box(0, 0, 450, height, PANEL, 24),), (), 450, height)
    return overlay(tile, place(body, 0, 30 + (body.height - height) / 2))

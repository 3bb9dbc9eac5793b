"""The scenes of one trial, and a trial pictured with its right answer."""

from dataclasses import dataclass, replace

from strooplab.errors import StrooplabError
from strooplab.rules.base import Game, Stimulus
from strooplab.stimuli.art import art_of
from strooplab.stimuli.look import Look
from strooplab.stimuli.palette import TEXT
from strooplab.stimuli.pieces import badge
from strooplab.stimuli.scene import Box, Picture, Scene, column, fit, overlay, place


@dataclass(frozen=True, slots=True)
class TrialScenes:
    before: Scene
    stimulus: Scene
    after: Scene  # while a call may still come
    gap: Scene
    right: Scene  # brief feedback
    wrong: Scene


def trial_scenes(game: Game, stimulus: Stimulus, look: Look) -> TrialScenes:
    art = art_of(game)
    x = look.width / 2
    y, room = (380, 600) if look.portrait else (370, 420 if stimulus.hand else 540)
    low, low_room = (1030, 660) if look.portrait else (775, 400)
    answers = fit(art.answers(game, stimulus, look), x, low, look.width - 40, low_room)
    shown = art.shown(game, stimulus, look)
    scale = min(1, (look.width - 40) / shown.width)
    if look.letter_height is not None:
        scale = look.letter_height / (art.word_size(game, look) * look.font.cap_height)
        excess = max(shown.width * scale / look.width, shown.height * scale / room)
        if excess > 1:
            raise StrooplabError(
                f"at 'letter_height_deg' the stimulus does not fit this window. Make it at most "
                f"{int(100 / excess)}% as large, or shorten 'viewing_distance_cm'."
            )
    # A legend stays in view between trials. A hand is dealt anew.
    legend = Picture() if stimulus.hand else answers
    return TrialScenes(
        look.scene("before", answers, place(art.before(game, stimulus, look), x, y, scale)),
        look.scene("stimulus", answers, place(shown, x, y, scale)),
        look.scene("after", answers),
        look.scene("gap", legend),
        look.scene("right", legend, place(badge("tick", 130), x, y)),
        look.scene("wrong", legend, place(badge("cross", 130), x, y)),
    )


def solved(game: Game, stimulus: Stimulus, look: Look, response: str = "") -> Picture:
    """The trial with a tick on each right answer, and a cross on a wrong response."""
    art = art_of(game)
    marks = dict.fromkeys(game.expected(stimulus), "tick")
    answers = marked(art.answers(game, stimulus, look), {response: "cross", **marks})
    whole = column((art.shown(game, stimulus, look), answers), 30)
    return Picture(whole.shapes, (), whole.width, whole.height)


def marked(answers: Picture, marks: dict[str, str]) -> Picture:
    """The answers with a badge on those named, and a frame around the ticked ones."""
    drawn = []
    for t in answers.targets:
        if marks.get(t.answer) == "tick":
            drawn.append(Picture((Box(t.x, t.y, t.width + 24, t.height + 24, "", 26, TEXT, 5),)))
        if t.answer in marks:
            corner = (t.x + t.width / 2 - 4, t.y - t.height / 2 + 4)
            drawn.append(place(badge(marks[t.answer], 64), *corner))
    return replace(overlay(answers, *drawn), width=answers.width + 60, height=answers.height + 40)

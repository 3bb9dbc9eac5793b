"""The scenes of one trial, and a trial pictured with its right answer."""

from dataclasses import dataclass, replace
from functools import lru_cache

from strooplab.errors import failure
from strooplab.rules.base import Game, Stimulus
from strooplab.rules.stroop import Stroop
from strooplab.stimuli.art import art_of
from strooplab.stimuli.display_context import DisplayContext
from strooplab.stimuli.games.stroop import alone
from strooplab.stimuli.palette import TEXT
from strooplab.stimuli.pieces import badge
from strooplab.stimuli.scene import (
    Box,
    Picture,
    Scene,
    Target,
    column,
    fit,
    overlay,
    place,
    stamped,
)

SIDEWAYS_TRIAL = (225, 340, 580, 340)  # the stimulus's y and height, and those of the answers


@dataclass(frozen=True, slots=True)
class Cue:
    """A scene with its time from the onset, which is below zero for one that comes before."""

    ms: float
    scene: Scene


@dataclass(frozen=True, slots=True)
class TrialScenes:
    before: Scene
    stimulus: Scene
    after: Scene  # while a call may still come
    gap: Scene
    right: Scene  # brief feedback
    wrong: Scene
    lead: Cue | None = None  # the feature to ignore, if it comes first
    rest: Cue | None = None  # the whole stimulus, if the feature to ignore comes second
    end: Cue | None = None  # where the exposure is limited

    @property
    def timed(self) -> list[Scene]:
        """The scenes that must appear on time."""
        return [self.stimulus, *(cue.scene for cue in (self.lead, self.rest, self.end) if cue)]


def trial_scenes(game: Game, stimulus: Stimulus, context: DisplayContext) -> TrialScenes:
    art = art_of(game)
    x = context.width / 2
    y, room = (380.0, 600) if context.portrait else (370, 420 if stimulus.hand else 540)
    low, low_room = (1030, 660) if context.portrait else (775, 400)
    if context.sideways:
        y, room, low, low_room = SIDEWAYS_TRIAL
    answers = fit(art.answers(game, stimulus, context), x, low, context.width - 40, low_room)
    if not (context.legend_in_trials or stimulus.hand):
        answers, y = Picture(targets=tuple(map(_by_key_alone, answers.targets))), context.height / 2
    answers = _for_input(answers, context.input)
    shown = art.shown(game, stimulus, context)
    scale = min(1, (context.width - 40) / shown.width)
    if context.letter_height is not None:
        scale = context.letter_height / (art.word_size(game, context) * context.font.cap_height)
        excess = max(shown.width * scale / context.width, shown.height * scale / room)
        if excess > 1:
            raise failure("stimuli.too_large", percent=int(100 / excess))
    # A legend stays in view between trials. A hand is dealt anew.
    legend = Picture() if stimulus.hand else answers
    scenes = TrialScenes(
        context.scene("before", answers, place(art.before(game, stimulus, context), x, y, scale)),
        context.scene("stimulus", answers, place(shown, x, y, scale)),
        context.scene("after", answers),
        *context.once(_between_trials, legend, x, y),
    )
    if stimulus.exposure_ms:
        scenes = replace(scenes, end=Cue(stimulus.exposure_ms, scenes.after))
    if not stimulus.soa_ms or not isinstance(game, Stroop):
        return scenes
    first, ms = "word" if stimulus.soa_ms > 0 else "colour", abs(stimulus.soa_ms)
    part = place(alone(game, stimulus, context, first), x, y, scale)
    # RT runs from the feature that is to be answered, whether it comes first or second.
    if first != stimulus.rule:
        return replace(scenes, lead=Cue(-ms, context.scene("lead", answers, part)))
    return replace(
        scenes, stimulus=context.scene("stimulus", answers, part), rest=Cue(ms, scenes.stimulus)
    )


def _between_trials(
    legend: Picture, x: float, y: float, context: DisplayContext
) -> tuple[Scene, Scene, Scene]:
    return (
        context.scene("gap", legend),
        context.scene("right", legend, place(badge("tick", 130), x, y)),
        context.scene("wrong", legend, place(badge("cross", 130), x, y)),
    )


def _by_key_alone(target: Target) -> Target:
    """The target with no area, in a place where no pointer can be."""
    return replace(target, x=-1e5, y=-1e5, width=0, height=0)


def _for_input(answers: Picture, input: str) -> Picture:
    if input == "keyboard":
        return replace(answers, targets=tuple(map(_by_key_alone, answers.targets)))
    if input == "pointer":
        return replace(answers, targets=tuple(replace(t, key="") for t in answers.targets))
    return answers


def solved(game: Game, stimulus: Stimulus, context: DisplayContext, *wrong: str) -> Picture:
    """The trial with a tick on each right answer, and a cross on each of the `wrong` ones."""
    art = art_of(game)
    marks = dict.fromkeys(wrong, "cross") | dict.fromkeys(game.expected(stimulus), "tick")
    answers = marked(art.answers(game, stimulus, context), marks)
    pictured = Picture(answers.shapes, (), answers.width, answers.height)
    return column((art.shown(game, stimulus, context), pictured), 0 if context.sideways else 30)


def marked(answers: Picture, marks: dict[str, str]) -> Picture:
    """The answers with a badge on those named, and a frame around the ticked ones."""
    drawn = []
    for t in answers.targets:
        if marks.get(t.answer) == "tick":
            drawn.append(place(_frame(t.width, t.height), t.x, t.y))
        if t.answer in marks:
            corner = (t.x + t.width / 2 - 4, t.y - t.height / 2 + 4)
            drawn.append(place(badge(marks[t.answer], 64), *corner))
    return overlay(answers, *drawn, Picture(width=answers.width + 60, height=answers.height + 40))


@lru_cache(maxsize=64)
def _frame(width: float, height: float) -> Picture:
    return stamped(Picture((Box(0, 0, width + 24, height + 24, "", 26, TEXT, 5),)))

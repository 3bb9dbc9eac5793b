"""Have the participant try each answer, so that no session times out on dead keys."""

import sys

from strooplab.errors import StrooplabError, failure
from strooplab.experiments.session.stage import Stage, pause, show
from strooplab.rules.base import Game
from strooplab.stimuli import forms
from strooplab.stimuli.display_context import DisplayContext
from strooplab.stimuli.screens import CONTINUE
from strooplab.text.messages import Option, message

HINT_AFTER_S, FAIL_AFTER_S = 10, 60


def withheld_keys() -> StrooplabError:
    cause = {
        "darwin": message("window.keys_on_macos"),
        "linux": message("window.keys_on_linux"),
    }.get(sys.platform, message("window.keys_elsewhere"))
    return failure(
        "window.key_test_failed",
        message("window.use_window_keys", option=Option("keyboard", "window")),
        cause=cause,
    )


def key_test(stage: Stage, game: Game, context: DisplayContext) -> list[str]:
    """Runs until all answers were tried or Space is pressed. Returns the keys left untried."""
    stimulus = game.cells()[0].stimulus
    scene = forms.key_test(game, stimulus, context, (), "")
    keys = {t.answer: t.key for t in scene.targets if t.key and t.answer != CONTINUE}
    tried: set[str] = set()
    only_keys = context.input == "keyboard"
    silent = context.say("keys.silent_keyboard" if only_keys else "keys.silent")
    began = stage.now()
    while untried := [key for answer, key in keys.items() if answer not in tried]:
        show(stage, scene)
        press = stage.next_press(stage.now() + 1)
        answer = press.answer(scene) if press and press.time >= began else ""
        # Where only keys answer trials, a click must not pass for a key that works.
        if press and (press.key or not only_keys):
            tried |= {answer} - {CONTINUE, ""}
        # Clicking the continue button does not show that keys arrive, so alone it ends nothing.
        alive = stage.any_key_seen or bool(tried)
        if answer == CONTINUE and alive:
            return untried
        waited = 0 if alive else stage.now() - began
        if waited > FAIL_AFTER_S:
            raise withheld_keys()
        hint = silent if waited > HINT_AFTER_S or answer == CONTINUE else ""
        scene = forms.key_test(game, stimulus, context, tried, hint)
    if tried:
        shown = show(stage, forms.key_test(game, stimulus, context, keys, context.say("keys.good")))
        pause(stage, shown + 0.7)
    return []

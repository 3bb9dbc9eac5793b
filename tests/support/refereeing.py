"""Games at the table on the simulated stage."""

import json
from contextlib import suppress

from strooplab.experiments.session.stage import Stopped
from strooplab.experiments.table.referee import Referee
from strooplab.experiments.table.seat import Venue
from strooplab.stimuli.scene import Text
from support.stage import SimulatedStage


def play(folder, table, answer, *, rounds=None, hz=60, animate=False, on_keys=None, on=None):
    """`answer(stage, scene, index)` is called at each onset. Escape follows `rounds` rounds.

    `on` has a function of the stage for each screen that needs more than Space.
    """
    names = [""]
    on = {"leaving": lambda stage: stage.press("escape"), "keys": on_keys, **(on or {})}

    def player(stage, scene):
        new, index = scene.name != names[-1], len(table.match.rounds)
        names.append(scene.name)
        if scene.name == "stimulus" and new:
            stage.press("escape", 0.9) if index == rounds else answer(stage, scene, index)
        elif new and on.get(scene.name):
            on[scene.name](stage)
        elif scene.name == "instruction" or (new and scene.answer_for("space")):
            stage.press("space")

    stage = SimulatedStage(player, hz)
    with table.create_file(folder) as file, suppress(Stopped):
        Referee(table, Venue(stage, table.task, table.context, file), animate).run()
    return stage


def facts(folder):
    return json.loads(next(folder.glob("game_*.json")).read_text("utf-8"))


def texts(scene):
    return [shape.text for shape in scene.shapes if isinstance(shape, Text)]


def last(stage, name):
    return next(scene for _, scene in reversed(stage.shown) if scene.name == name)


def pressing(*keys):
    """Presses the keys one after another on the screen that has just appeared."""
    return lambda stage, *_: [stage.press(key, 0.1 * i) for i, key in enumerate(keys, 1)]

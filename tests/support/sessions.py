"""Sessions on the simulated stage, and their rows."""

import csv

from strooplab.experiments.design.study import load_study
from strooplab.experiments.session.loop import run_session
from strooplab.experiments.session.recording import start
from strooplab.experiments.session.responder import KeysAndPointer
from support.stage import SimulatedStage


def rows_of(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def right_target(recording, scene):
    """The target that answers the trial now due, or None on no-go."""
    block = recording.next_block()
    right = block.task.game.expected(block.trials[len(recording.correct) - block.start].stimulus)
    return next((target for target in scene.targets if target.answer in right), None)


def diligent(recording, **screens):
    """A player who is right after 400 ms. A keyword names a screen, and what to do on it."""

    def play(stage, scene):
        if act := screens.get(scene.name.replace("-", "_")):
            act(stage, scene)
        elif scene.is_stimulus:
            if target := right_target(recording, scene):
                stage.press(target.key, 0.4, (target.x, target.y))
        elif target := next((t for t in scene.targets if t.answer == "continue"), None):
            stage.press(target.key)

    return play


def begin(folder, target="stroop", settings=None, **keys):
    return start(load_study(target, {"practice": 0, "trials": 6, **keys}, settings), folder, seed=1)


def run(recording, hz=None, markers=None, size_px=(1600, 1000), display=None, **screens):
    """Returns the stage, which knows what was shown, and the file's rows."""
    stage = SimulatedStage(diligent(recording, **screens), hz, size_px, **(display or {}))
    with recording.file:
        run_session(stage, recording, KeysAndPointer(), markers)
    return stage, rows_of(recording.file.path)

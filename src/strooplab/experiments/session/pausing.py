"""The pause after another window took the keyboard, or the computer slept."""

from strooplab.experiments.session.stage import Stage, choose, show
from strooplab.stimuli.display_context import DisplayContext
from strooplab.stimuli.scene import Scene
from strooplab.stimuli.screens import page


def wait_for_return(stage: Stage, context: DisplayContext) -> float:
    """Wait until the participant goes on. Returns when the empty screen after that appeared."""
    choose(
        stage,
        page(context, "paused", context.say("session.paused"), context.say("session.paused_text")),
    )
    return show_afresh(stage, context.scene("gap"))


def show_afresh(stage: Stage, scene: Scene) -> float:
    """Show the scene after one that waited, where leaving the window did no harm."""
    stage.faults()
    return show(stage, scene)

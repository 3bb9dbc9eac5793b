"""The last screen of a session in the window."""

from strooplab.experiments.session.recording import Recording
from strooplab.stimuli.display_context import DisplayContext
from strooplab.stimuli.scene import Scene
from strooplab.stimuli.screens import closing
from strooplab.store.row import SIMULATED


def own_result(recording: Recording, context: DisplayContext) -> Scene:
    """The participant's code and, unless the protocol hides it, a headline for each variant."""
    simulated = recording.who.source == SIMULATED
    note = context.say("session.code", code=recording.who.participant)
    if context.font.missing(note) or simulated:
        note = context.say("session.simulated") if simulated else ""
    if not recording.plan.study.protocol.show_result:
        return closing(context, [], note)

    # Imported only here, as pandas would delay the first screen.
    from strooplab.analysis.results.headlines import headlines_of_files

    headlines = headlines_of_files([recording.file.path])
    titles = {task.variant.name: task.variant.title for task in recording.plan.tasks}
    return closing(
        context, [(titles[name], headlines[name]) for name in titles if name in headlines], note
    )

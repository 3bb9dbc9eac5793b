"""The last screen of a session in the window."""

from dataclasses import replace

from strooplab.errors import StrooplabError
from strooplab.experiments.session.recording import Recording
from strooplab.stimuli.display_context import DisplayContext
from strooplab.stimuli.headline_result import HeadlineResult
from strooplab.stimuli.scene import Scene
from strooplab.stimuli.screens import closing
from strooplab.store.record import SessionRecord
from strooplab.store.row import SIMULATED
from strooplab.store.sessions import Store
from strooplab.store.settings.stored import stored_parts


def own_result(recording: Recording, context: DisplayContext) -> Scene:
    """The participant's code and, unless the protocol hides it, a headline for each variant."""
    simulated = recording.who.source == SIMULATED
    note = context.say("session.code", code=recording.who.participant)
    if context.font.missing(note) or simulated:
        note = context.say("session.simulated") if simulated else ""
    if not recording.plan.study.protocol.show_result:
        return closing(context, [], note)

    headlines = own_headlines(recording)
    titles = {task.variant.name: task.variant.title for task in recording.plan.tasks}
    return closing(
        context, [(titles[name], headlines[name]) for name in titles if name in headlines], note
    )


def own_headlines(recording: Recording) -> dict[str, HeadlineResult]:
    """By variant. A score comes with the best that the person had before in the same game."""
    # Imported only here, as pandas would delay the first screen.
    from strooplab.analysis.results.headlines import headlines_of_files

    found = headlines_of_files([recording.file.path])
    for variant, headline in found.items():
        if headline.score:
            score = replace(headline.score, earlier_best=_earlier_best(recording, variant))
            found[variant] = replace(headline, score=score)
    return found


def _earlier_best(recording: Recording, variant: str) -> float | None:
    from strooplab.analysis.core.columns import USED
    from strooplab.analysis.results.summary import summarise
    from strooplab.data.readers import read

    def contest(record: SessionRecord) -> list[object]:
        parts = (own for own in stored_parts(record) if own.part.variant == variant)
        return [(o.game, o.part.points, o.part.time_limit_s, o.part.trials) for o in parts]

    today = recording.file
    try:
        paths = [
            each.path
            for each in Store(today.path.parent).sessions()
            if each.counts
            and each.participant == recording.who.participant
            and each.record.id != today.record.id
            and contest(each.record) == contest(today.record)
        ]
        if not paths:
            return None
        scores = summarise(read(paths, columns=USED)).session_scores
    except StrooplabError:  # another file's fault must not cost today's result
        return None
    return max(scores.loc[scores["variant"] == variant, "score"], default=None)

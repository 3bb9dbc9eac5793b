"""The daily test's closing screens, with today's result from the same analysis as `trend`."""

import math
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import TYPE_CHECKING

from strooplab.app.closing_screen import own_headlines, own_result
from strooplab.app.diary.tagging import change_tag, known_tags
from strooplab.errors import StrooplabError
from strooplab.experiments.session.questions import Dialogue
from strooplab.experiments.session.recording import Recording
from strooplab.stimuli import tagging
from strooplab.stimuli.display_context import DisplayContext
from strooplab.stimuli.headline_result import HeadlineResult
from strooplab.stimuli.screens import CONTINUE
from strooplab.stimuli.today import Today, no_result_screen, today_screen
from strooplab.store.diary.edits import change_day
from strooplab.store.diary.experiment import ANSWERED, ENDED, experiment_in
from strooplab.store.row import SIMULATED

if TYPE_CHECKING:
    from strooplab.analysis.trend.experiments import ExperimentState
    from strooplab.analysis.trend.person import PersonHistory

_CHARTED = 21  # sessions


@dataclass
class DayResult:
    """Nothing is read or imported until the session is over."""

    recording: Recording
    edited: bool = False
    left_out: bool = False

    @cached_property
    def person(self) -> "PersonHistory | None":
        """The history up to this session, or None if this session does not count."""
        from strooplab.analysis.trend.everyone import own_history

        who = self.recording.who
        person = own_history(self.recording.file.path.parent, who.participant, who.session)
        return None if person.sessions["left_out"].iloc[-1] else person

    def closing(self, recording: Recording, context: DisplayContext) -> Dialogue[None]:
        """The result, on which the day can be tagged or left out. Each change is saved at once."""
        try:
            person = self.person
        except StrooplabError:  # another file's fault, which the caller meets again and reports
            yield own_result(recording, context)
            return
        if person is None:
            yield no_result_screen(context)
            return
        path, who = recording.file.path, recording.who
        today = _today(person, own_headlines(recording)[recording.plan.tasks[-1].variant.name])
        note = context.say("session.simulated") if who.source == SIMULATED else ""
        self._close_experiment(person)
        known = known_tags(context, person)
        tags, left_out = dict(person.latest["tags"]), False
        while True:
            buttons = partial(tagging.tag_buttons, context, list(known), tags)
            result = today_screen(context, today, note, buttons, _news(context, person))
            answer = yield tagging.left_out_screen(context) if left_out else result
            if answer == CONTINUE:
                return
            if answer == tagging.LEAVE_OUT:
                left_out = not left_out
            else:
                yield from change_tag(context, answer, tags, known)
            change_day(path, recording.file.record.id, tags, left_out)
            self.edited, self.left_out = True, left_out

    def final(self) -> "PersonHistory | None":
        """As `person`, with what the closing screen has changed."""
        return DayResult(self.recording).person if self.edited else self.person

    def _close_experiment(self, person: "PersonHistory") -> None:
        """An answer that has been shown must end its experiment, whatever becomes of this day."""
        own, state = experiment_in(self.recording.file.record), _experiment(person)
        if own and own.day and state and not state.more_days:
            self.recording.file.note(experiment=replace(own, over=ANSWERED).stored())


def _experiment(person: "PersonHistory") -> "ExperimentState | None":
    """The one that the latest session belongs to."""
    own = person.latest["experiment"]
    return next((s for s in person.experiments if own and s.experiment.began == own.began), None)


def _news(context: DisplayContext, person: "PersonHistory") -> str:
    """What is next in the experiment that this session belongs to, or its answer."""
    state = _experiment(person)
    if state is None or state.experiment.over == ENDED:
        return ""
    tag = tagging.drawable(context, state.experiment.tag)
    if state.more_days:
        name = "track.next_with" if state.next_with else "track.next_without"
        return (
            f"{context.say(name, tag=tag)} {context.say('track.more_days', count=state.more_days)}"
        )
    if not state.effect:
        return ""
    from strooplab.analysis.trend.wording import answer_name

    size, name = abs(state.effect.size), f"track.answer_{answer_name(state)}"
    return context.say(name, tag=tag, ms=round(size), points=context.language.decimal(size, 1))


def _today(person: "PersonHistory", headline: HeadlineResult) -> Today:
    from strooplab.analysis.trend import wording

    now, best = person.latest, person.bests.get("task_rt_ms")
    low, high = wording.usual_range(now)
    return Today(
        name=person.name,
        measure=person.measure.name,
        verdict=wording.verdict_name(now),
        values=person.measure.of_cost(person.current["task_cost"].tail(_CHARTED)).tolist(),
        usual=None if math.isnan(low) else (low, high),
        to_go=wording.sessions_to_go(now),
        new_setup=bool(now["changed"]),
        careless=wording.careless(person),
        best=len(person.current) > 1 and best is not None and best.session == now["session"],
        task_rt_ms=now["task_rt_ms"],
        simple_rt_ms=None if math.isnan(now["simple_rt_ms"]) else now["simple_rt_ms"],
        accuracy=now["accuracy"],
        lapses=int(now["lapses"]),
        streak=person.streak.days,
        headline=headline,
        false_starts=int(now["false_starts"]) if now["false_starts"] > 0 else 0,
    )

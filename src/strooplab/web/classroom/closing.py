"""A pupil's last screens: their own result and, once the teacher reveals it, the class's."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from strooplab.experiments.design.plan import Plan
from strooplab.stimuli.display_context import DisplayContext
from strooplab.stimuli.headline_difference import DifferenceWords, worth_showing
from strooplab.stimuli.headline_result import HeadlineResult, HeadlineWords, ScoreWords
from strooplab.stimuli.lettering import label
from strooplab.stimuli.palette import MUTED, PANEL, TEXT
from strooplab.stimuli.scene import Box, Picture, Scene, column, overlay, place, row
from strooplab.stimuli.screens import page
from strooplab.stimuli.task_titles import headline_titles, is_letter
from strooplab.web.classroom.pupil_run import PupilRun
from strooplab.web.classroom.reveal.class_result import ClassResult, Rank

_OWN = "#ffb454"
_WIDTH = 660


@dataclass(frozen=True)
class ClassNews:
    """What a pupil's last screens depend on, besides their own runs."""

    result: ClassResult
    revealed: bool
    titles: Mapping[str, str]  # by variant
    next_task: str  # its title, if the pupil can begin it


def closing_pages(
    context: DisplayContext, runs: Sequence[PupilRun], news: ClassNews
) -> list[Scene]:
    """A page for each of the pupil's headlines and, once revealed, for each difference."""
    shown = [run for run in runs if run.recording.plan.study.protocol.show_result]
    contents = [
        _own(context, run, key, news)
        for run in shown
        for key in news.result.keys_of(run.name, run.variants)
    ]
    if len(news.titles) == 1:
        contents = [content._replace(title=context.say("session.thanks")) for content in contents]
    if shown and news.revealed:
        titles = headline_titles(context.language, news.titles, news.result.together)
        differences = worth_showing(news.result.differences, list(titles))
        words = (DifferenceWords(headline, context.language, titles) for headline in differences)
        contents += [_difference(context, each) for each in words]
    if news.next_task and not news.revealed:
        contents = contents[-1:]
    thanks = _Content(context.say("session.thanks"), context.say("session.over"), Picture(), "")
    pages, last = [], len(contents or [thanks])
    for number, content in enumerate(contents or [thanks], 1):
        go_on = "session.continue" if last > 1 else ""
        if news.next_task and number == last:
            go_on = "lesson.next_task"
            content = content._replace(caption=context.say("lesson.next_up", task=news.next_task))
        note = f"{number}/{last}" if last > 1 else ""
        pages.append(page(context, "closing", *content, go_on=go_on, note=note))
    return pages


class _Content(NamedTuple):
    title: str
    text: str
    picture: Picture
    caption: str


def _own(context: DisplayContext, run: PupilRun, key: str, news: ClassNews) -> _Content:
    result = news.result
    # A pupil's figure must not change because a classmate has finished another task.
    shared = result.pupils[key][run.name]
    variant = shared.variant
    alone = HeadlineWords(result.alone.get(key, {}).get(run.name, shared), context.language)
    own = HeadlineWords(shared, context.language) if news.revealed else alone
    together = result.together.get(key) if news.revealed else None
    if together and (together.ms is None or together.measure != own.headline.measure):
        together = None
    others = [ms for _, ms in result.counted[key]] if together else []
    group = shared.group or _sole_group(run.recording.plan, variant)
    caption = "" if news.revealed else context.say("classroom.class_later")
    caption = context.say("classroom.dropped") if run.dropped else caption
    if score := own.headline.score:
        words = ScoreWords(score, own)
        ranks = result.rankings.get(key, []) if news.revealed else []
        return _Content(
            news.titles[variant], words.meaning, _score(context, words, run, ranks), caption
        )
    parts = [
        p
        for p in (_figure(context, own), _chart(context, own, together, others, group))
        if p.shapes
    ]
    text = f"{own.meaning} {context.say('result.uncertain')}".strip()
    if own.headline.measure != alone.headline.measure:
        text = context.say("classroom.shared_measure", name=alone.name, figure=alone.figure)
    return _Content(
        news.titles[variant],
        text,
        column(parts, 40) if context.portrait else row(parts, 70),
        caption,
    )


def _score(
    context: DisplayContext, words: ScoreWords, run: PupilRun, ranking: Sequence[Rank]
) -> Picture:
    places = [
        context.say("clock.place", place=rank.place, pupils=len(ranking))
        for rank in ranking
        if rank.run.name == run.name
    ]
    lines = [
        label(context, words.name, 34, MUTED),
        label(context, words.figure, 120, _OWN, bold=True),
        *(label(context, text, context.legible(40), room=_WIDTH) for text in places),
        *(label(context, text, context.legible(30), MUTED, room=_WIDTH) for text in words.details),
    ]
    return column(lines, 6)


def _sole_group(plan: Plan, variant: str) -> str:
    """The pupil's group, if no other takes this variant and its name gives nothing away."""
    alone = any(task.design.group for task in plan.tasks if task.variant.name == variant)
    return plan.group if alone and is_letter(plan.group) else ""


def _difference(context: DisplayContext, words: DifferenceWords) -> _Content:
    lines = [label(context, words.figure, 100, bold=True)]
    lines += (
        [label(context, words.interval, context.legible(32), room=_WIDTH)] if words.interval else []
    )
    text = f"{words.title}\n{words.basis}"
    return _Content(
        context.say("difference.of_class"), text, column(lines, 6), "\n".join(words.verdicts)
    )


def _figure(context: DisplayContext, own: HeadlineWords) -> Picture:
    room = 800 if context.sideways else _WIDTH
    lines = [label(context, own.name, 34, MUTED, room=room)]
    if own.headline.ms is None:
        lines.append(label(context, own.interval, 44, bold=True, room=room))
    else:
        lines.append(label(context, own.figure, 100, _OWN, bold=True))
        lines.append(label(context, own.interval, context.legible(32), room=room))
    details = own.details if context.sideways else [" · ".join(own.details)]
    lines += [label(context, detail, context.legible(30), MUTED, room=room) for detail in details]
    return column(lines, 6)


def _chart(
    context: DisplayContext,
    words: HeadlineWords,
    together: HeadlineResult | None,
    others: Sequence[float],
    group: str,
) -> Picture:
    """The pupil's interval above the class's, on one axis."""
    own = words.headline
    shown = [ms for c in (own, together) if c and c.ms is not None for ms in _span(c, c.ms)]
    if not shown:
        return Picture()
    values = [*others, *shown, *([0] if own.is_difference else [])]
    low, high = min(values) - 1, max(values) + 1

    def x(ms: float) -> float:
        return ((ms - low) / (high - low) - 0.5) * (_WIDTH - 60)

    def strip(headline: HeadlineResult, ms: float, colour: str, *dots: Box) -> Picture:
        left, right = map(x, _span(headline, ms))
        zero = [Box(x(0), 0, 3, 64, MUTED)] if own.is_difference else []
        bar = Box((left + right) / 2, -6, max(right - left, 8), 8, colour, 4)
        return Picture((*zero, *dots, bar, Box(x(ms), -6, 32, 32, colour, 16)), (), _WIDTH, 64)

    rows, print_size = [], context.legible(32)
    if own.ms is not None:
        rows += [label(context, context.say("classroom.you"), print_size, _OWN, bold=True)]
        rows += [strip(own, own.ms, _OWN)]
    if together and together.ms is not None:
        whose = "classroom.group" if group else "classroom.class"
        text = context.say(whose, group=group, ms=words.number(together.ms))
        # Dots that would coincide are sent once.
        dots = (Box(8 * at, 22, 12, 12, MUTED, 6) for at in {round(x(ms) / 8) for ms in others})
        rows += [
            label(context, text, print_size, bold=True, room=_WIDTH),
            strip(together, together.ms, TEXT, *dots),
        ]
    if own.is_difference:
        rows.append(place(label(context, "0", context.legible(28), MUTED), x(0), 0))
    body = column(rows, 8)
    size = (_WIDTH + 30, body.height + 50)
    return overlay(Picture((Box(0, 0, *size, PANEL, 24),), (), *size), body)


def _span(headline: HeadlineResult, ms: float) -> tuple[float, float]:
    return headline.ci95_ms or (ms, ms)

"""Sentences for the methods on a protocol's manipulations and questionnaires."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from textwrap import shorten

from strooplab.store.settings.steps import Step
from strooplab.text.messages import Message, message

_MOST_LETTERS = 400  # of a screen's text


def described(steps: Sequence[Step]) -> Iterator[Message]:
    for step in (step for step in steps if step.group and step.has_screen):
        text = shorten(f"{step.text} {step.picture}", _MOST_LETTERS, placeholder=" …")
        key = "procedure.step.later" if step.after else "procedure.step.before"
        yield message(key, group=step.group, text=text)
        if step.seconds:
            yield message("procedure.step.least", group=step.group, seconds=step.seconds)
    if not (asked := [step for step in steps if step.questions]):
        return
    # Groups that each have a copy of one questionnaire are asked its questions once.
    questions = {row.name: row for step in asked for row in step.questions}.values()
    count = len({step.questions for step in asked})
    yield message("procedure.questionnaires", n=count, questions=len(questions))
    scales = defaultdict(list)
    for row in (row for row in questions if row.scale):
        scales[row.scale].append(row)
    for name, rows in scales.items():
        reverse, points = sum(row.reverse for row in rows), max(len(row.choices) for row in rows)
        yield message(
            "procedure.step.scale", scale=name, n=len(rows), reverse=reverse, points=points
        )
    if checks := sum(bool(row.expected) for row in questions):
        yield message("procedure.step.checks", n=checks)

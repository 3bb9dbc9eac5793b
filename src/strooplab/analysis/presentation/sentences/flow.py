"""The flow of participants and trials, in sentences and as a table."""

from collections.abc import Iterator

import pandas as pd

from strooplab.analysis.core.trimming import TRIMMED
from strooplab.analysis.presentation.model import ColumnView, TableView, table
from strooplab.analysis.presentation.sentences import anova_findings, dropout
from strooplab.analysis.results.dropout import starters
from strooplab.analysis.results.flow import START, FlowStep, stage_of
from strooplab.analysis.results.summary import Summary
from strooplab.text import numbers as f
from strooplab.text.messages import Message, Text, joined, message

_Lines = Iterator[Message]
_NOT_OF_PEOPLE = ("practice", "bot")  # what these take was never a participant's test trial


def of_sample(summary: Summary) -> _Lines:
    start, *losses, end = stage_of(summary.flow, "sample")
    left_out = [step for step in losses if step.step not in _NOT_OF_PEOPLE or step.sessions]
    # Drop-out is told of those who did not withdraw, since nothing is kept of the others.
    withdrawal = [step for step in left_out if step.step == "withdrawn"]
    online = len(starters(summary.reading))
    if start.participants > online > 0:
        yield message("flow.began", n=start.participants)
    elif left_out and not online:
        yield message("flow.tested", n=start.participants)
    yield from map(loss, withdrawal)
    yield from dropout.sentences(summary)
    if online and (others := start.participants - summary.reading.withdrawn - online) > 0:
        yield message("flow.not_online", n=others)
    yield from (loss(step) for step in left_out if step not in withdrawal)
    counts = {"n": end.participants, "sessions": end.sessions, "trials": end.trials}
    yield message("flow.remained" if left_out else "flow.all", **counts)
    if summary.reading.unread:
        yield message("flow.unread", n=summary.reading.unread)
    elif any(record.lesson for record in summary.reading.records.values()):
        yield message("flow.in_class")
    elif not left_out and not any(step.is_loss and step.participants for step in summary.flow):
        yield message("flow.nobody")
    for step in losses:
        if step not in left_out:
            yield message(f"flow.besides.{step.step}", n=step.trials)


def loss(step: FlowStep) -> Message:
    return message(f"flow.left_out.{step.step}", amount=_amount(step), detail=step.detail)


def _amount(step: FlowStep) -> Message:
    size = message("flow.trials" if step.are_trials else "flow.rows", n=step.trials)
    if step.participants:
        key = "flow.amount.participants" if step.trials else "terms.participants"
        return message(key, n=step.participants, size=size)
    if step.sessions:
        return message("flow.amount.sessions", n=step.sessions, size=size)
    return message("flow.amount.trials", n=step.affected, size=size) if step.affected else size


def of_rts(summary: Summary) -> _Lines:
    start, *losses, _ = stage_of(summary.flow, "rts")
    for step in losses:
        if step.step not in TRIMMED:
            share = f.percent(step.trials / start.trials)
            yield message(f"flow.no_rt.{step.step}", n=step.trials, share=share)


def trimmed(summary: Summary) -> Message:
    """The trimming rule, and how many RTs it removed."""
    *steps, end = stage_of(summary.flow, "rts")
    if all(own.trim == "none" for own in summary.options_by_study.values()):
        return summary.trimming_rule
    removed = sum(step.trials for step in steps if step.step in TRIMMED)
    share = f.percent(removed / max(removed + end.trials, 1))
    counts = {"n": removed, "share": share, "kept": end.trials}
    return joined([summary.trimming_rule, message("flow.trimmed", **counts)])


def of_analysis(summary: Summary, number: int) -> _Lines:
    _, *losses, end = stage_of(summary.flow, "analysis", str(number))
    for step in losses:
        if step.participants:
            yield message("flow.analysis.incomplete", n=step.participants, detail=step.detail)
        else:
            yield message("flow.analysis.outside", n=step.trials)
    yield message("flow.analysis.used", n=end.participants, trials=end.trials)


def of_effects(summary: Summary) -> _Lines:
    for step in summary.flow:
        if step.stage == "effect" and step.is_loss:
            effect = summary.label(step.of, summary.headline[step.of])
            variant = summary.title(step.of)
            yield message("flow.no_effect", n=step.participants, effect=effect, variant=variant)


def view(summary: Summary) -> TableView:
    def heading(step: FlowStep) -> Text:
        if step.stage == "analysis":
            return anova_findings.title(
                summary.factorials[int(step.of) - 1], summary.factorials, summary.titles
            )
        return message(f"flow.stage.{step.stage}", variant=step.of and summary.title(step.of))

    def name(step: FlowStep) -> Text:
        if step.step == START:
            were_tested = step.stage == "sample" and summary.dropout.empty
            return message("flow.step.tested" if were_tested else "flow.step.start")
        if step.stage == "rts" and step.is_loss:
            return message(f"terms.status.{step.step}")
        return message(f"flow.step.{step.step}", detail=step.detail)

    def count(key: str) -> ColumnView:
        def cell(step: FlowStep) -> Text:
            n = getattr(step, key)
            return f.number(-n if step.is_loss else n) if n else ""

        return ColumnView(message(f"flow.head.{key}"), lambda row: cell(row["step"]))

    rows = pd.DataFrame({"stage": list(map(heading, summary.flow)), "step": summary.flow})
    names = ColumnView(message("flow.head.step"), lambda row: name(row["step"]), numeric=False)
    counts = map(count, ("participants", "sessions", "trials"))
    return table(rows, [names, *counts], "flow", by="stage")

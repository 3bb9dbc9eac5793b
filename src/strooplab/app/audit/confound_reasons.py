"""Which differences between cells belong to a design, and how to mend the others."""

from strooplab.analysis.results.factorial import ALL_VARIANTS
from strooplab.app.audit.planned_effects import Pairs, PlannedTest
from strooplab.experiments.design.study import Study
from strooplab.experiments.design.task import Task
from strooplab.store.row import ORDER
from strooplab.store.settings.trial_settings import NO_STIMULUS_TWICE
from strooplab.text.messages import Message, message

_TIME_FACTORS = ("session", "block", "trial")
_TIME_LEVELS = {"before", "after", "pre", "post", "pretest", "posttest", "follow-up"}
_OF_CONDITIONS = message("audit.built_in.conditions")


def built_in(study: Study, test: PlannedTest, measure: str, pairs: Pairs) -> Message | None:
    """Why a difference in this contrast is no fault of the design. None if it is one."""
    if measure == "ink":
        return None
    if measure == "position":
        if ORDER in pairs:
            return message("audit.built_in.order")
        timed = any(n in _TIME_FACTORS or _is_time(levels) for n, levels in pairs.items())
        if timed and not pairs.keys() & test.design.between:
            return message("audit.built_in.time")
        return None
    if "variant" in pairs and len({task.game for task in _tasks(study, *pairs["variant"])}) > 1:
        return message("audit.built_in.tasks")
    if list(pairs) != ["condition"]:
        return None
    conditions, tasks = set(pairs["condition"]), _tasks(study, test.variant)
    if measure == "repetition":
        return message("audit.built_in.actions") if "action" in conditions else None
    rows = [row for task in tasks for row in task.rows]
    if not rows or "congruent" in conditions:
        return _OF_CONDITIONS
    # A colour word is shared with the congruent trials, or else it rules out one answer. Neutral
    # words can be given any frequency, but a single string such as XXXX cannot.
    strings = {row.text for row in rows if row.condition == "neutral"}
    usual = conditions == {"incongruent", "neutral"}
    return _OF_CONDITIONS if usual and (measure == "contingency" or len(strings) < 2) else None


def _is_time(levels: tuple[str, str]) -> bool:
    return all(level.casefold() in _TIME_LEVELS for level in levels)


def _tasks(study: Study, *variants: str) -> list[Task]:
    return [task for task in study.tasks if {task.variant.name, ALL_VARIANTS} & {*variants}]


def advice(study: Study, variant: str, measure: str, effect: tuple[str, ...] = ()) -> Message:
    protocol, tasks = study.protocol, _tasks(study, variant)
    if measure == "position" and any(task.design.order == "fixed" for task in tasks):
        return message("audit.advice.written_position")
    if measure == "repetition" and any(task.chunks("test") for task in tasks):
        return message("audit.advice.written_repetition")
    if measure == "repetition":
        return _for_repetition(study, tasks)
    if measure == "ink":
        return message("audit.advice.inks")
    if measure == "position":
        if "order" not in protocol.counterbalance and len(study.tasks) > 1:
            return message("audit.advice.counterbalance")
        if protocol.seed is not None:
            return message("audit.advice.seed")
        return message("audit.advice.lengths")
    if "condition" in effect and len(effect) > 1:
        return message("audit.advice.diagnostic")
    if measure == "contingency":
        return message("audit.advice.contingency")
    return message("audit.advice.counts")


def _for_repetition(study: Study, tasks: list[Task]) -> Message:
    if any(task.design.repeats in (NO_STIMULUS_TWICE, "free") for task in tasks):
        return message("audit.advice.matched")
    if study.protocol.seed is not None:
        return message("audit.advice.seed")
    if len({task.design.repeats for task in tasks}) > 1:
        return message("audit.advice.same_repeats")
    if any(task.design.shares != tasks[0].design.shares for task in tasks):
        return message("audit.advice.tables")
    if any(task.rows for task in tasks):
        return message("audit.advice.same_inks")
    return message("audit.advice.more_trials")

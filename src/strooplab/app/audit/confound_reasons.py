"""Which differences between cells belong to a design, and how to mend the others."""

from strooplab.analysis.results.factorial import ALL_VARIANTS
from strooplab.app.audit.planned_effects import Pairs, PlannedTest
from strooplab.experiments.design.study import Study
from strooplab.experiments.design.task import Task
from strooplab.store.row import ORDER
from strooplab.store.settings.trial_settings import NO_STIMULUS_TWICE

_TIME_FACTORS = ("session", "block", "trial")
_TIME_LEVELS = {"before", "after", "pre", "post", "pretest", "posttest", "follow-up"}
_OF_CONDITIONS = (
    "Each condition fills its share of the trials with its own number of items, so this is part of "
    "the effect as it is usually measured. Showing each word equally often in each ink avoids it."
)
_ONE_SEED = "With 'seed', everybody gets this one sequence. Leave it out, or try another."


def built_in(study: Study, test: PlannedTest, measure: str, pairs: Pairs) -> str:
    """Why a difference in this contrast is no fault of the design. Empty if it is one."""
    if measure == "ink":
        return ""
    if measure == "position":
        if ORDER in pairs:
            return "An effect of 'order' is the test of what position does."
        timed = any(n in _TIME_FACTORS or _is_time(levels) for n, levels in pairs.items())
        if timed and not pairs.keys() & test.design.between:
            return "Later means more practised. Only a comparison of groups can tell the two apart."
        return ""
    if "variant" in pairs and len({task.game for task in _tasks(study, *pairs["variant"])}) > 1:
        return "The tasks have different items and answers."
    if list(pairs) != ["condition"]:
        return ""
    conditions, tasks = set(pairs["condition"]), _tasks(study, test.variant)
    if measure == "repetition":
        return "Actions have other keys than cards." * ("action" in conditions)
    rows = [row for task in tasks for row in task.rows]
    if not rows or "congruent" in conditions:
        return _OF_CONDITIONS
    # A colour word is shared with the congruent trials, or else it rules out one answer. Neutral
    # words can be given any frequency, but a single string such as XXXX cannot.
    strings = {row.text for row in rows if row.condition == "neutral"}
    usual = conditions == {"incongruent", "neutral"}
    return _OF_CONDITIONS * (usual and (measure == "contingency" or len(strings) < 2))


def _is_time(levels: tuple[str, str]) -> bool:
    return all(level.casefold() in _TIME_LEVELS for level in levels)


def _tasks(study: Study, *variants: str) -> list[Task]:
    return [task for task in study.tasks if {task.variant.name, ALL_VARIANTS} & {*variants}]


def advice(study: Study, variant: str, measure: str, effect: tuple[str, ...] = ()) -> str:
    protocol, tasks = study.protocol, _tasks(study, variant)
    if measure == "repetition":
        return _for_repetition(study, tasks)
    if measure == "ink":
        return (
            "Inks and fingers differ in speed. Use the same inks on both sides, or 'rotate' them."
        )
    if measure == "position":
        if "order" not in protocol.counterbalance and len(study.tasks) > 1:
            return (
                'Add counterbalance = ["order"], or mix the trials in one part. If the order is '
                "the point, call the levels before and after."
            )
        if protocol.seed is not None:
            return _ONE_SEED
        return "Give every group parts of the same lengths, or mix the trials in one part."
    if "condition" in effect and len(effect) > 1:
        return (
            "Add diagnostic items with the same counts on both sides, and name them under "
            "[analysis] with 'keep'. The ready studies list-wide and item-specific show how."
        )
    if measure == "contingency":
        return "Show the words on both sides in equally many inks, and equally often in each."
    return "Give the items on both sides the same count. For more trials, add items."


def _for_repetition(study: Study, tasks: list[Task]) -> str:
    if any(task.design.repeats in (NO_STIMULUS_TWICE, "free") for task in tasks):
        return 'repeats = "matched" makes them equal.'
    if study.protocol.seed is not None:
        return _ONE_SEED
    if len({task.design.repeats for task in tasks}) > 1:
        return "Give the parts the same 'repeats'."
    if any(task.design.shares != tasks[0].design.shares for task in tasks):
        return "Parts with other 'shares' repeat at other rates. Give them tables of 'items'."
    if any(task.rows for task in tasks):
        return "Give both sides the same inks, in equal numbers, or use more trials."
    return "These trials cannot be dealt otherwise. Use more, or less extreme 'shares'."

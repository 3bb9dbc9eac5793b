"""What a protocol compares within one of its tasks, as the displays that a page averages."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from strooplab.experiments.design.task import Task
from strooplab.stimuli.headline_result import (
    BASELINES,
    MOST_LEVELS,
    Pairs,
    cell_weights,
    contrasts_among,
)
from strooplab.web.published.deals import Deals

Contrasts = dict[Pairs, list[tuple[int, list[int]]]]  # for each cell, its sign and its displays
_Levels = Mapping[str, str]  # by factor


def contrasts_of(deals: Deals, task: Task) -> Contrasts:
    """There are none where the usual effect is among what is compared, or nothing is."""
    if not task.rows or task.design.points:
        return {}
    name, plan = task.variant.name, deals.study.protocol.planned_anova
    shown = {
        place: {"variant": name, "condition": item.condition, **dict(display.trial.extra)}
        for place, display in enumerate(deals.displays)
        if display.block.task.variant.name == name and display.block.phase == "test"
        if (item := display.trial.stimulus.item)
    }
    conditions = {levels["condition"] for levels in shown.values()}
    has_effect = "incongruent" in conditions and not conditions.isdisjoint(BASELINES.values())
    within = plan.within if plan else _first_varying(task)
    if not within or (has_effect and (not plan or "condition" in within)):
        return {}
    return _contrasts(shown, within, plan.keep if plan else {})


def _first_varying(task: Task) -> tuple[str, ...]:
    rows = [{"condition": row.condition, **row.factors} for row in task.rows]
    for name in dict.fromkeys(name for row in rows for name in row if name != task.design.rotate):
        if 1 < len({row.get(name, "") for row in rows} - {""}) <= MOST_LEVELS:
            return (name,)
    return ()


def _contrasts(
    shown: Mapping[int, _Levels], within: Sequence[str], keep: Mapping[str, Sequence[str]]
) -> Contrasts:
    # Imported late, since most pages are published without the libraries of the analysis.
    from strooplab.analysis.core.columns import level_order
    from strooplab.data.readers.core.labels import level_key

    cells = defaultdict(list)
    for place, levels in shown.items():
        kept = (level_key(levels[n]) in map(level_key, keep[n]) for n in keep if n in levels)
        if all(kept) and all(map(levels.get, within)):
            cells["\n".join(levels[name] for name in within)].append(place)
    factors = [
        sorted({shown[places[0]][name] for places in cells.values()}, key=level_order)
        for name in within
    ]
    return {
        pairs: [(sign, cells[cell]) for cell, sign in cell_weights(pairs).items()]
        for pairs in contrasts_among(factors)
    }

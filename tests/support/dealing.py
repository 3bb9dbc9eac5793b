"""A dealt sequence as the cells of its trial file."""

from strooplab.experiments.design.display_contexts import base_context, task_context
from strooplab.experiments.design.plan import make_plan
from strooplab.experiments.design.study import load_study
from strooplab.experiments.session.rows import Identity, Response, make_row
from strooplab.store.row import named_cells


def dealt(target, seed, game_settings=None, **keys):
    study = load_study(target, {"practice": 0, **keys}, game_settings)
    return rows_dealt(make_plan(study, seed))


def rows_dealt(plan):
    rows, who = [], Identity("a", "", "simulated")
    while block := plan.next_block([True] * len(rows)):
        name, game = block.task.variant.name, block.task.game
        shown = task_context(base_context(plan.study.protocol), plan, block.task).shown
        made = (
            make_row(who, name, game, trial, Response(), shown=shown(trial.stimulus))
            for trial in block.trials
        )
        rows += map(named_cells, made)
    return rows

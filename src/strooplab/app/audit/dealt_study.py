"""A study dealt to whole cycles of people who are always right, for the audit and for `power`."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from random import Random

import numpy as np
import pandas as pd

from strooplab.analysis.results.summary import Summary, summarise
from strooplab.experiments.design.display_contexts import base_context, task_context
from strooplab.experiments.design.experience import Experience, experiences
from strooplab.experiments.design.plan import Plan, cycle_length, full_cycle, make_plan
from strooplab.experiments.design.study import Study
from strooplab.experiments.session.rows import Identity, Response, make_row
from strooplab.store.row import SIMULATED, Row

MOST_IN_CYCLE = 100_000  # trials. Of a longer cycle, only a participant of each group is dealt
_TRIALS, _FEWEST, _MOST = 16_000, 6, 300  # how much is dealt: trials in all, and participants


@dataclass(frozen=True, eq=False)
class DealtStudy:
    study: Study
    cycle: int  # the participants that it takes to give each group each order and item set
    whole: bool  # whether whole cycles were dealt
    people: int  # each is named by their number from 0, so that their place is `number % cycle`
    rows: list[Row]  # of test trials, with `session` counting from 1
    summary: Summary
    # By row: contingency, frequency, and position in sessions from the start of the first.
    measures: pd.DataFrame


def deal(study: Study, *, briefly: bool = False) -> DealtStudy:
    """Two cycles if `briefly`, and otherwise enough to tell a bias from chance."""
    protocol, cycle = study.protocol, cycle_length(study)
    longest = max(
        sum(task.typical_trials for task in study.tasks_of(group))
        for group in protocol.groups or ("",)
    )
    each = longest * protocol.sessions
    whole = cycle * each <= MOST_IN_CYCLE
    places = list(islice(full_cycle(study), cycle if whole else len(protocol.groups) or 1))
    wanted = min(max(_TRIALS // each, min(_FEWEST, MOST_IN_CYCLE // each)), _MOST)
    rounds = 2 if briefly or protocol.seed is not None else max(wanted // len(places), 2)
    rows: list[Row] = []
    measures: list[tuple[float, ...]] = []
    for person, place in enumerate(places * rounds):
        for nth in range(protocol.sessions if whole else 1):
            seed = person * protocol.sessions + nth if protocol.seed is None else protocol.seed
            who = Identity(str(person), str(nth + 1), SIMULATED)
            trials = list(_right_answers(make_plan(study, seed, *place), who))
            positions = nth + (np.arange(len(trials)) + 0.5) / len(trials)
            rows += [row for row, _ in trials]
            measures += [(*own, at) for (_, own), at in zip(trials, positions, strict=True)]
    table = pd.DataFrame(measures, columns=[*Experience._fields, "position"])
    return DealtStudy(study, cycle, whole, len(places) * rounds, rows, summarise(rows), table)


def _right_answers(plan: Plan, who: Identity) -> Iterator[tuple[Row, Experience]]:
    parts: dict[int, list[Row]] = {place: [] for place in range(len(plan.tasks))}
    base, done, stops = base_context(plan.study.protocol), 0, Random(plan.seed)
    contexts = [task_context(base, plan, task) for task in plan.tasks]
    while block := plan.next_block([True] * done):
        done += len(block.trials)
        name, game = block.task.variant.name, block.task.game
        # The clock stops each person somewhere else.
        reached = math.ceil(block.task.typical_trials * stops.uniform(0.6, 1.4))
        for trial in (
            block.trials[: reached if block.seconds else None] if block.phase == "test" else ()
        ):
            right, shown = (
                game.expected(trial.stimulus),
                contexts[block.place].shown(trial.stimulus),
            )
            response = Response(right[0], 500) if right else Response()
            parts[block.place].append(make_row(who, name, game, trial, response, shown=shown))
    for place, rows in parts.items():
        stimuli = (trial.stimulus for block in plan.blocks(place, "test") for trial in block)
        part = [(stimulus, row.shown) for stimulus, row in zip(stimuli, rows, strict=False)]
        yield from zip(rows, experiences(plan.tasks[place].game, part), strict=True)

"""Effects that are planted on chosen trials of simulated people."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from strooplab.errors import failure, nearest
from strooplab.experiments.design.display_contexts import base_context, task_context
from strooplab.experiments.design.plan import Trial, full_cycle, make_plan
from strooplab.experiments.design.study import Study
from strooplab.experiments.design.task import Task
from strooplab.experiments.session.rows import Identity, Response, make_row
from strooplab.store.row import SIMULATED, factor_name, named_cells
from strooplab.text.messages import Option

MOST_MS = 2000
# These columns are not known until the trial is over, or say nothing about the design.
_OUTCOMES = (
    *("response", "called", "correct", "rt_ms", "error", "call_ms", "input", "timestamp", "flags"),
    *("starter", "points", "bot", "source", "heard", "confidence", "audio", "format"),
    *("planned_onset_ms", "onset_ms", "duration_ms", "dropped_frames", "real_soa_ms"),
    "participant",
)


@dataclass(frozen=True)
class Plant:
    where: tuple[tuple[str, str], ...]  # columns, each with the value that a trial must have
    ms: float

    @classmethod
    def parse(cls, text: str) -> "Plant":
        cells, _, amount = text.rpartition(":")
        pairs = [cell.partition("=") for cell in cells.split(",")]
        try:
            ms = float(amount.replace("−", "-").strip().removesuffix("ms"))
        except ValueError:
            ms = math.nan
        if not abs(ms) <= MOST_MS or not all(name.strip() and sign for name, sign, _ in pairs):
            raise failure(
                "simulate.plant_form", option=Option("plant"), most=MOST_MS, text=text[:80]
            )
        return cls(tuple((factor_name(name), value.strip()) for name, _, value in pairs), ms)

    def __str__(self) -> str:
        return f"{','.join(map('='.join, self.where))}:{self.ms:g}"

    def hits(self, cells: Mapping[str, str]) -> bool:
        return all(cells.get(name, "").casefold() == value.casefold() for name, value in self.where)


def design_cells(task: Task, trial: Trial, shown: str, nth: int) -> dict[str, str]:
    """The trial's cells before it is answered. `session` counts the person's sessions from 1."""
    who = Identity("", str(nth), SIMULATED)
    row = make_row(who, task.variant.name, task.game, trial, Response(), shown=shown)
    return {name: cell for name, cell in named_cells(row).items() if name not in _OUTCOMES}


def check_plants(study: Study, plants: Sequence[Plant]) -> None:
    """A plant that hits no trial would pass for an effect that the study cannot find."""
    missed, values = list(plants), dict[str, set[str]]()
    for cells in _every_trial(study):
        if not (missed := [plant for plant in missed if not plant.hits(cells)]):
            return
        for name, cell in cells.items():
            values.setdefault(name, set()).add(cell)
    for name, value in missed[0].where:
        if name not in values:
            raise failure("simulate.no_column", nearest(name, values), name=name)
        if value.casefold() not in map(str.casefold, values[name]):
            advice = nearest(value, sorted(values[name] - {""}))
            raise failure("simulate.no_value", advice, name=name, value=value)
    raise failure("simulate.no_trial", name=study.name, plant=missed[0])


def _every_trial(study: Study) -> Iterator[dict[str, str]]:
    base = base_context(study.protocol)
    for number, allotment in full_cycle(study):
        plan, done = make_plan(study, 0, number, allotment), 0
        while block := plan.next_block([True] * done):
            done += len(block.trials)
            context = task_context(base, plan, block.task)
            for nth in range(1, study.protocol.sessions + 1):
                for trial in block.trials:
                    yield design_cells(block.task, trial, context.shown(trial.stimulus), nth)

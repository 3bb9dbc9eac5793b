"""Whole sessions from simulated people, in the same rows as a real session's."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from random import Random

from strooplab.experiments.design.display_contexts import base_context, task_context
from strooplab.experiments.design.groups import Allotment, allot
from strooplab.experiments.design.plan import Block, Plan, Trial, make_plan
from strooplab.experiments.design.study import Study
from strooplab.experiments.design.task import Task
from strooplab.experiments.session.block_screens import feedback_kind
from strooplab.experiments.session.recording import plan_record
from strooplab.experiments.session.rows import Identity, Response, make_row
from strooplab.experiments.session.timed.clock import with_try_begun, with_try_ended
from strooplab.experiments.simulation.answers import simulated_steps
from strooplab.experiments.simulation.people import Person, Population, draw_person, respond
from strooplab.experiments.simulation.plants import design_cells
from strooplab.rules.base import Stimulus
from strooplab.store.record import JsonTable, ScannerRun, SessionRecord
from strooplab.store.row import SIMULATED, Row
from strooplab.store.settings.protocol import Scanner


@dataclass(frozen=True)
class SimulatedSession:
    rows: list[Row]
    record: SessionRecord


def simulate(
    study: Study, participants: int, seed: int, population: Population
) -> Iterator[SimulatedSession]:
    """Each participant's sessions. One seed gives the same people, whatever the study."""
    start = made_up_start(study, f"{seed}/{population.name}")
    taken: list[Allotment] = []
    for number in range(1, participants + 1):
        rng, answering = Random(f"{seed}/person/{number}"), Random(f"{seed}/{study.name}/{number}")
        person = draw_person(rng, population)
        truth = {
            "seed": seed,
            **population.describe(),
            "own_interference_ms": person.interference_ms,
        }
        allotment = allot(study.protocol, taken, Random(f"{seed}/group/{number}"))
        taken += [allotment] if allotment else []
        for nth in range(1, study.protocol.sessions + 1):
            began = (start + timedelta(weeks=nth - 1)).isoformat(timespec="milliseconds")
            who = Identity(f"sim{number:03}", began, SIMULATED)
            plan = make_plan(study, rng.randrange(10**9), number, allotment)
            steps = simulated_steps(plan, f"{seed}/{number}", nth)
            rows, timing = simulated_rows(plan, who, person, answering, nth=nth)
            keys = {"finished": True, "simulation": truth, **steps, **timing}
            yield SimulatedSession(rows, plan_record(plan, who).changed(**keys))


def made_up_start(study: Study, arguments: str) -> datetime:
    """A start time from the study and the arguments alone, so that a seed reproduces the files."""
    stamp = Random(f"{arguments}/{study.protocol.model_dump_json()}")
    return datetime(2000, 1, 1, tzinfo=UTC) + timedelta(seconds=stamp.randrange(365 * 86_400))


def simulated_rows(
    plan: Plan,
    who: Identity,
    person: Person,
    rng: Random,
    extra_ms: Mapping[str, float] | None = None,
    nth: int = 1,
) -> tuple[list[Row], JsonTable]:
    """The rows of the person's `nth` session, and the keys that its clock or scanner would add.

    `extra_ms` makes them slower in the variants that it names.
    """
    rows: list[Row] = []
    base, scanner = base_context(plan.study.protocol), plan.study.protocol.scanner
    clock_ms, record = 0.0, SessionRecord()
    while block := plan.next_block([row.correct for row in rows], record.timed):
        context, slower_ms = task_context(base, plan, block.task), extra_ms or {}
        answering = _Answering(person, rng, nth, slower_ms.get(block.task.variant.name, 0))
        in_scanner = scanner if block.phase == "test" else None
        began, due = clock_ms, clock_ms + in_scanner.lead_in_ms if in_scanner else None
        for trial in block.trials:
            shown, design = context.shown(trial.stimulus), block.task.design
            response = answering.to(block.task, trial, shown)
            clock_ms += trial.gap_ms + trial.fixation_ms + trial.stimulus.lead_ms
            onset_ms = clock_ms if due is None else due
            taken_ms = float(response.rt_ms or trial.deadline_ms)
            if block.seconds and onset_ms + taken_ms > began + 1000 * block.seconds:
                clock_ms = began + 1000 * block.seconds
                break
            stays_ms = trial.deadline_ms if design.stimulus_stays else taken_ms
            timing = {
                "planned_onset_ms": onset_ms,
                "onset_ms": onset_ms,
                "duration_ms": min(stays_ms, trial.stimulus.exposure_ms or stays_ms),
                "apart_ms": abs(trial.stimulus.soa_ms),
            }
            row = make_row(
                who, design.variant, block.task.game, trial, response, shown=shown, **timing
            )
            if design.points:
                so_far = [each.correct for each in (*rows, row)]
                row = replace(row, points=block.points_after(so_far))
            rows.append(row)
            marked = block.seconds and feedback_kind(block, row.correct)
            clock_ms = onset_ms + taken_ms + (design.feedback_ms if marked else 0)
            due = onset_ms + trial.interval_ms if trial.interval_ms else None
        if block.seconds:
            record = record.changed(**with_try_begun(record.timed, block))
            record = record.changed(**with_try_ended(record.timed, len(rows), whole=True))
        if in_scanner:
            clock_ms = (due or clock_ms) + in_scanner.lead_out_ms
            runs = [*record.runs, _run(block, in_scanner, began, clock_ms - began)]
            record = record.changed(runs=[run.model_dump() for run in runs])
    return rows, record.content or {}


@dataclass
class _Answering:
    """One person through one block."""

    person: Person
    rng: Random
    nth: int
    slower_ms: float
    previous: Stimulus | None = None

    def to(self, task: Task, trial: Trial, shown: str) -> Response:
        slower_ms, plants = self.slower_ms, self.person.plants
        if plants:
            cells = design_cells(task, trial, shown, self.nth)
            slower_ms += sum(plant.ms for plant in plants if plant.hits(cells))
        previous, self.previous = self.previous, trial.stimulus
        return respond(
            self.person,
            task.game,
            trial.stimulus,
            self.rng,
            typical_ms=task.variant.typical_rt_ms + slower_ms,
            deadline_ms=trial.deadline_ms,
            call_window_ms=task.design.call_ms,
            previous=previous,
        )


def _run(block: Block, scanner: Scanner, zero_ms: float, length_ms: float) -> ScannerRun:
    volumes = range(-scanner.dummy_volumes, math.ceil(length_ms / scanner.tr_ms))
    return ScannerRun(
        variant=block.task.variant.name,
        block=block.trials[0].block,
        first_trial=block.trials[0].number,
        zero_ms=zero_ms,
        length_ms=length_ms,
        pulses_ms=[volume * scanner.tr_ms for volume in volumes],
        simulated=True,
    )

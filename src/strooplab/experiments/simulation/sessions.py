"""Whole sessions from simulated people, in the same rows as a real session's."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from random import Random

from strooplab.experiments.design.display_contexts import base_context, task_context
from strooplab.experiments.design.groups import Allotment, allot
from strooplab.experiments.design.plan import Plan, make_plan
from strooplab.experiments.design.study import Study
from strooplab.experiments.session.recording import plan_record
from strooplab.experiments.session.rows import Identity, make_row
from strooplab.experiments.simulation.answers import simulated_steps
from strooplab.experiments.simulation.people import Person, Population, draw_person, respond
from strooplab.experiments.simulation.plants import design_cells
from strooplab.store.record import SessionRecord
from strooplab.store.row import SIMULATED, Row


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
            record = plan_record(plan, who).changed(finished=True, simulation=truth, **steps)
            yield SimulatedSession(simulated_rows(plan, who, person, answering, nth=nth), record)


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
) -> list[Row]:
    """The person's `nth` session. `extra_ms` makes them slower in the variants that it names."""
    rows: list[Row] = []
    clock_ms, base = 0.0, base_context(plan.study.protocol)
    while block := plan.next_block([row.correct for row in rows]):
        task, previous = block.task, None
        context = task_context(base, plan, task)
        for trial in block.trials:
            shown, slower_ms = (
                context.shown(trial.stimulus),
                (extra_ms or {}).get(task.variant.name, 0),
            )
            if person.plants:
                cells = design_cells(task, trial, shown, nth)
                slower_ms += sum(plant.ms for plant in person.plants if plant.hits(cells))
            response = respond(
                person,
                task.game,
                trial.stimulus,
                rng,
                typical_ms=task.variant.typical_rt_ms + slower_ms,
                deadline_ms=trial.deadline_ms,
                call_window_ms=task.design.call_ms,
                previous=previous,
            )
            clock_ms += trial.gap_ms + trial.fixation_ms + trial.stimulus.lead_ms
            duration_ms = float(response.rt_ms or trial.deadline_ms)
            timing = {
                "planned_onset_ms": clock_ms,
                "onset_ms": clock_ms,
                "duration_ms": min(duration_ms, trial.stimulus.exposure_ms or duration_ms),
                "apart_ms": abs(trial.stimulus.soa_ms),
            }
            rows.append(
                make_row(who, task.variant.name, task.game, trial, response, shown=shown, **timing)
            )
            clock_ms, previous = clock_ms + duration_ms, trial.stimulus
    return rows

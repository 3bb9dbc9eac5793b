"""Write the rows of a study from simulated people, with no window."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from strooplab.app.options.callbacks import ShowProgress, no_progress
from strooplab.app.options.limits import check_number, check_whole
from strooplab.app.options.study_choice import StudyChoice
from strooplab.app.options.tags import parsed_tags
from strooplab.errors import failure, nearest
from strooplab.experiments.design.study import Study
from strooplab.experiments.simulation import sessions
from strooplab.experiments.simulation.days import CURVES, History, courses, simulate_history
from strooplab.experiments.simulation.people import INTERFERENCE_MS, Population
from strooplab.experiments.simulation.plants import Plant, check_plants
from strooplab.store.writer import writable_folder, write_session
from strooplab.text.messages import Option, message

MAX_ROWS = 20_000_000
# The fields that shape a history, each with its name in History.
_HISTORY = {
    "curve": "curve",
    "gain": "gain_ms",
    "day_sd": "day_sd_ms",
    "bad_days": "bad_days",
    "bad_day_ms": "bad_day_ms",
    "days_off": "days_off",
}


@dataclass(frozen=True, kw_only=True)
class SimulateRequest:
    study: StudyChoice
    participants: int | None = None  # by default 24, or 1 with `days`
    interference: float = INTERFERENCE_MS
    repetition_benefit: float = 0
    plant: Sequence[str] = ()  # each as COLUMN=VALUE,COLUMN=VALUE:MS
    out: Path = Path("simulated")  # apart from real data
    days: int | None = None
    # The rest need `days`. None stands for the default in History.
    curve: str | None = None
    gain: float | None = None
    day_sd: float | None = None
    bad_days: int | None = None
    bad_day_ms: float | None = None
    days_off: float | None = None
    tag: Sequence[str] = ()  # a tag's number is its effect in ms

    def __post_init__(self) -> None:
        check_whole("participants", self.participants, 1, 20_000)
        check_number("interference", self.interference, -300, 1000)
        check_number("repetition_benefit", self.repetition_benefit, -300, 300)
        check_whole("days", self.days, 1, 20_000)
        check_number("gain", self.gain, 0, 1000)
        check_number("day_sd", self.day_sd, 0, 200)
        check_whole("bad_days", self.bad_days, 0, 20_000)
        check_number("bad_day_ms", self.bad_day_ms, -300, 1000)
        check_number("days_off", self.days_off, 0, 0.9)
        self.history()
        each = sum(task.design.trials + task.design.practice for task in self.loaded.tasks)
        if (rows := self.people * (self.days or self.loaded.protocol.sessions) * each) > MAX_ROWS:
            raise failure("simulate.many_rows", rows=rows, most=MAX_ROWS)

    @cached_property
    def loaded(self) -> Study:
        """Read once, so that the study that is simulated is the one whose rows were counted."""
        return self.study.load()

    @property
    def people(self) -> int:
        return self.participants or (1 if self.days else 24)

    def history(self) -> History | None:
        effects = {name: 0.0 if ms is True else ms for name, ms in parsed_tags(self.tag).items()}
        given = [name for name in _HISTORY if getattr(self, name) is not None]
        if self.days is None:
            if given or effects:
                name = Option(next(iter(given), "tag"))
                raise failure("simulate.needs_days", name=name, option=Option("days", "N"))
            return None
        if self.curve is not None and self.curve not in CURVES:
            raise failure("simulate.no_curve", nearest(self.curve, CURVES), curve=self.curve)
        if any(abs(ms) > 1000 for ms in effects.values()):
            raise failure("simulate.tag_effect")
        return History(self.days, tags=effects, **{_HISTORY[n]: getattr(self, n) for n in given})


@dataclass(frozen=True)
class Simulation:
    folder: Path
    participants: int
    seed: int
    bad_days: tuple[str, ...]  # the dates of those that were planted


def simulate(request: SimulateRequest, *, progress: ShowProgress = no_progress) -> Simulation:
    study, people = request.loaded, request.people
    seed = request.study.seed_for(study)
    plants = tuple(map(Plant.parse, request.plant))
    if plants:
        check_plants(study, plants)
    population = Population(float(request.interference), float(request.repetition_benefit), plants)
    if history := request.history():
        days = courses(history, people, seed)
        made, total = simulate_history(study, days, seed, population), sum(map(len, days))
    else:
        made = sessions.simulate(study, people, seed, population)
        total = people * study.protocol.sessions
    folder, planted = writable_folder(request.out), []
    with progress(message("steps.simulating")) as advance:
        for done, session in enumerate(made, 1):
            record = session.record
            write_session(folder, record, session.rows)
            if record.simulation and record.simulation.bad_day:
                planted.append(record.session[:10])
            advance(done, total)
    return Simulation(folder, people, seed, tuple(planted))

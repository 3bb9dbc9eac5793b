"""Plan the participants and trials that a study needs."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from strooplab.analysis.core.columns import USED
from strooplab.analysis.power.planning import PowerQuestion, plan
from strooplab.analysis.power.sample_size import pilot
from strooplab.analysis.presentation.sentences import caveats
from strooplab.analysis.results.summary import plans_of, summarise
from strooplab.app.audit.study_power import StudyPower, study_power
from strooplab.app.options.callbacks import ShowProgress, no_progress
from strooplab.app.options.limits import check_choice, check_number, check_whole
from strooplab.app.options.reading_choice import ReadingChoice
from strooplab.app.options.study_choice import StudyChoice
from strooplab.app.options.trim_choice import TrimChoice
from strooplab.errors import failure
from strooplab.experiments.simulation.plants import Plant
from strooplab.text.messages import Option, Text

_RANGES = {
    "power": (0.0001, 0.9999),
    "alpha": (1e-9, 0.5),
    "reliability": (0.0001, 0.9999),
    "dz": (-100, 100),
    "effect_ms": (-100_000, 100_000),
    "sd_ms": (0.001, 100_000),
    "true_sd_ms": (0, 100_000),
    "trial_sd_ms": (0.001, 100_000),
}


def _check_question(question: PowerQuestion) -> None:
    for name, (low, high) in _RANGES.items():
        check_number(name, getattr(question, name), low, high)
    check_whole("participants", question.participants, 2, 1_000_000)
    check_whole("trials", question.trials, 1, 1_000_000)


@dataclass(frozen=True, kw_only=True)
class PowerRequest:
    question: PowerQuestion = field(default_factory=PowerQuestion)
    pilot: Sequence[Path] = ()  # trial files, for whatever the question does not state
    # The rest are about the pilot.
    variant: str | None = None
    score: str | None = None
    trimming: TrimChoice = field(default_factory=TrimChoice)
    reading: ReadingChoice = field(default_factory=ReadingChoice)

    def __post_init__(self) -> None:
        _check_question(self.question)
        check_choice("score", self.score, ("interference", "stroop_effect", "facilitation"))
        if self.pilot:
            self.trimming.options()
        elif self.variant or self.score:
            raise failure(
                "power.needs_pilot",
                variant=Option("variant"),
                score=Option("score"),
                pilot=Option("pilot"),
            )


@dataclass(frozen=True)
class PowerOutcome:
    answer: dict[str, Any]  # with the keys of the JSON output
    notes: tuple[Text, ...] = ()  # on how the pilot's files were read
    warnings: tuple[Text, ...] = ()


def power(request: PowerRequest, *, progress: ShowProgress = no_progress) -> PowerOutcome:
    if not request.pilot:
        return PowerOutcome(plan(request.question))
    reading = request.reading.read(request.pilot, progress, USED)
    summary = summarise(reading, request.trimming.options(), plans=plans_of(reading))
    answer = plan(request.question, pilot(summary, request.variant, request.score))
    return PowerOutcome(answer, tuple(summary.reading.notes), tuple(caveats.warnings(summary)))


@dataclass(frozen=True, kw_only=True)
class StudyPowerRequest:
    study: StudyChoice
    plant: Sequence[str] = ()  # each as COLUMN=VALUE,COLUMN=VALUE:MS
    question: PowerQuestion = field(default_factory=PowerQuestion)
    simulations: int = 1000
    seed: int = 1

    def __post_init__(self) -> None:
        _check_question(self.question)
        check_whole("simulations", self.simulations, 100, 20_000)
        check_whole("seed", self.seed, 0, 2**63 - 1)
        if self.study.target is None:
            raise failure("power.name_a_protocol")
        for name in ("dz", "effect_ms", "sd_ms", "trials"):
            if getattr(self.question, name) is not None:
                raise failure(
                    "power.not_with_protocol",
                    option=Option(name),
                    plant=Option("plant"),
                    true_sd=Option("true_sd_ms"),
                )
        if not self.plant:
            example = Option("plant", "condition=incongruent:30")
            raise failure("power.name_an_effect", example=example)
        if self.question.power <= self.question.alpha:
            raise failure("power.below_alpha", power=Option("power"), alpha=Option("alpha"))


def power_of_study(
    request: StudyPowerRequest, *, progress: ShowProgress = no_progress
) -> StudyPower:
    return study_power(
        request.study.load(),
        list(map(Plant.parse, request.plant)),
        request.question,
        simulations=request.simulations,
        seed=request.seed,
        progress=progress,
    )

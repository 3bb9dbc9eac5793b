"""What a participant would get: the design, its duration and an audit. Nothing is written."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from strooplab.app.audit.design_checks import DesignChecks, design_checks
from strooplab.app.audit.scanner_runs import ScannerPreview, scanner_preview
from strooplab.app.options.study_choice import DATA, StudyChoice
from strooplab.experiments.design.audit import Audit, audit, duration_s, worst_imbalance
from strooplab.experiments.design.display_contexts import base_context, task_context
from strooplab.experiments.design.plan import Plan, balanced_after, make_plan
from strooplab.experiments.design.task import Task
from strooplab.experiments.session.allotting import allotment_in, allotments, place_in
from strooplab.stimuli.trial_scenes import trial_scenes
from strooplab.store.sessions import Store
from strooplab.store.settings.steps import Step
from strooplab.text.messages import Message, Quoted, Text, joined, message

_INTAKE_STEP_S = 15  # allowed for the consent, for each question and for the colour check
_WORDS_PER_S, _QUESTION_S = 3, 6  # of a screen and a questionnaire


@dataclass(frozen=True, kw_only=True)
class DryRunRequest:
    study: StudyChoice
    participant: str | None = None  # by default whoever comes next in `out`
    group: str | None = None  # by default theirs, or else the groups in turn
    out: Path = DATA

    def __post_init__(self) -> None:
        self.study.require_target()


@dataclass(frozen=True)
class TaskPreview:
    task: Task
    blocks: int  # of test trials
    seconds: float
    keys: tuple[tuple[str, str], ...]  # each with its answer, which is empty if that changes
    audit: Audit
    item_set: str  # empty unless the part's items rotate
    worst_imbalance: float  # trials, wherever the first block is stopped


@dataclass(frozen=True)
class DryRun:
    plan: Plan
    intake: tuple[Text, ...]  # what comes before the tasks
    minutes: int
    tasks: tuple[TaskPreview, ...]
    checks: DesignChecks
    balanced_after: int  # participants, or any multiple of that
    steps: Sequence[Sequence[Step]]  # before each task, and after the last
    scanner: ScannerPreview | None


def dry_run(request: DryRunRequest) -> DryRun:
    store, study = Store(request.out), request.study.load()
    number, known = place_in(store, study, request.participant).number, allotments(store, study)
    allotment = known.get(request.participant or "")
    if request.group is not None:
        allotment = allotment_in(store, study, request.participant or "", request.group)
    plan = make_plan(study, request.study.seed, number, allotment)
    protocol = plan.study.protocol
    intake: list[Text] = [message("preview.consent")] if protocol.consent else []
    intake += [question.name for question in protocol.questions]
    if protocol.colour_check:
        intake.append(message("preview.colour_check"))
    tasks = tuple(_preview(plan, place) for place in range(len(plan.tasks)))
    seconds = sum(task.seconds for task in tasks) + len(intake) * _INTAKE_STEP_S
    steps = [[protocol.steps[n] for n in plan.steps_before(at)] for at in range(len(tasks) + 1)]
    seconds += sum(_seconds(step) for own in steps for step in own)
    minutes = max(round(seconds / 60), 1)
    return DryRun(
        plan,
        tuple(intake),
        minutes,
        tasks,
        design_checks(study),
        balanced_after(study),
        steps,
        scanner_preview(plan),
    )


def _seconds(step: Step) -> float:
    reading = len(step.text.split()) / _WORDS_PER_S + (_QUESTION_S if step.has_screen else 0)
    return max(reading, step.seconds) + len(step.questions) * _QUESTION_S


def _preview(plan: Plan, place: int) -> TaskPreview:
    task, blocks = plan.tasks[place], plan.blocks(place, "test")
    worst = worst_imbalance(task, blocks[0])
    blocks = [block[: task.typical_trials] for block in blocks]
    stimulus = blocks[0][0].stimulus
    context = task_context(base_context(plan.study.protocol), plan, task)
    targets = trial_scenes(task.game, stimulus, context).stimulus.targets
    places = task.game.fixed_places(stimulus)
    keys = tuple((t.key, places.get(t.answer, "")) for t in targets if t.key)
    seconds, item_set = duration_s(plan, place), plan.item_set(place)
    return TaskPreview(task, len(blocks), seconds, keys, audit(task, blocks), item_set, worst)


def described_step(step: Step) -> Iterator[Message]:
    if step.has_screen:
        begins = Quoted(step.title or " ".join(step.text.split()) or Path(step.picture).name, 60)
        key = "preview.timed_screen" if step.seconds else "preview.screen"
        yield message(key, begins=begins, seconds=step.seconds)
    if rows := step.questions:
        said = [message("preview.questionnaire", file=step.questionnaire, n=len(rows))]
        for scale in dict.fromkeys(row.scale for row in rows if row.scale):
            turned = [row.reverse for row in rows if row.scale == scale]
            said.append(message("preview.scale", name=scale, n=len(turned), reversed=sum(turned)))
        if checks := sum(bool(row.expected) for row in rows):
            said.append(message("preview.checks", n=checks))
        yield joined(said)

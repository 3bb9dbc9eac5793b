"""Take the three-minute daily test."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from strooplab.app.diary.closing import DayResult
from strooplab.app.diary.typed_tags import typed_tags
from strooplab.app.options.callbacks import Tell, ignore
from strooplab.app.options.limits import check_whole
from strooplab.app.options.study_choice import StudyChoice, VoiceChoice
from strooplab.app.options.tags import parsed_tags, parted, plain_tag
from strooplab.app.options.window_choice import WindowChoice
from strooplab.app.window_runs.session import SessionOutcome, run_in_window
from strooplab.errors import StrooplabError, cause_of, failure
from strooplab.experiments.design import daily, self_experiment
from strooplab.experiments.design.display_contexts import base_context
from strooplab.experiments.design.study import Study
from strooplab.experiments.session.loop import Opening
from strooplab.experiments.session.recording import start
from strooplab.lab.display import require_display
from strooplab.rules.simple import VIGILANCE
from strooplab.stimuli.tagging import drawable
from strooplab.store import writer
from strooplab.store.diary.experiment import ENDED, Experiment
from strooplab.store.diary.folder import daily_folder
from strooplab.store.participants import checked_name
from strooplab.store.record import SessionRecord
from strooplab.store.sessions import Store
from strooplab.store.settings.trial_settings import MAX_PRACTICE
from strooplab.text.messages import Option, Text, message

if TYPE_CHECKING:
    from strooplab.analysis.trend.person import PersonHistory

ME = "me"


@dataclass(frozen=True, kw_only=True)
class TrackRequest:
    participant: str = ME
    out: Path | None = None  # by default the user's data folder
    # These five are remembered for each person.
    variant: str | None = None
    language: str | None = None
    palette: str | None = None
    keys: Sequence[str] | None = None
    settings: Mapping[str, Any] = field(default_factory=dict)
    # The rest are for today only.
    tag: Sequence[str] = ()
    trials: int | None = None
    practice: int | None = None
    spoken: VoiceChoice = field(default_factory=VoiceChoice)
    window: WindowChoice = field(default_factory=WindowChoice)
    # An experiment runs on by itself, until it has its answer or is ended.
    experiment: str | None = None  # the tag to deal to days at random
    end_experiment: bool = False

    def __post_init__(self) -> None:
        check_whole("trials", self.trials, 1, 1000)
        check_whole("practice", self.practice, 0, MAX_PRACTICE)
        parsed_tags([*map(parted, self.tag)])
        if self.experiment is not None:
            object.__setattr__(self, "experiment", plain_tag("experiment", self.experiment))
        object.__setattr__(self, "participant", checked_name(self.participant))


@dataclass(frozen=True)
class TrackStart:
    participant: str
    title: str  # of the task that follows the simple reactions
    others: tuple[str, ...]  # whom the folder knows, if this name is new and may be a typing slip
    experiment: Experiment | None = None


@dataclass(frozen=True)
class TrackOutcome:
    session: SessionOutcome
    person: "PersonHistory | None" = None  # the history up to today, if this session counts
    history_fault: Text = ""  # why there is no history, although the session is saved
    left_out: bool = False  # on the closing screen


def track(
    request: TrackRequest,
    *,
    began: Callable[[TrackStart], None] = ignore,
    warn: Tell = ignore,
    failed: Callable[[SessionOutcome], None] = ignore,
) -> TrackOutcome:
    name, folder = request.participant, request.out or daily_folder()
    store = Store(folder)
    past = daily.past_sessions(store, name)
    last = daily.last_choices(past)
    choices = daily.chosen(last or {}, _to_remember(request))
    variant = VIGILANCE if daily.is_vigilance(request.variant) else choices["variant"]
    study = _study(request, choices, first_time=not daily.knows(past, variant))
    experiment = _experiment(request, past, study.tasks[-1].variant.name)
    require_display()
    others = daily.people(store) if last is None else []
    began(TrackStart(name, study.tasks[-1].variant.title, tuple(others), experiment))

    tags = typed_tags(request.tag, store, name)
    if experiment and experiment.day and experiment.is_with(experiment.day):
        tags.setdefault(experiment.tag, True)
    keys = {
        "tags": tags,
        daily.PROTOCOL: choices,
        **({"experiment": experiment.stored()} if experiment else {}),
    }
    # A microphone must learn the voice anew each day, so spoken answers keep their screens.
    brief = daily.is_practised(past, variant, choices) and not study.protocol.voice
    opening = Opening(brief, _notice(study, experiment))
    recording = start(study, folder, name, keys=keys)
    result, options = DayResult(recording), request.window.options()
    session = run_in_window(
        recording, options, warn=warn, failed=failed, opening=opening, closing=result.closing
    )
    if session.ending != "finished":
        # An empty file would be warned of for ever, unless it records an experiment's start or end.
        if not (request.experiment or request.end_experiment):
            recording.discard()
        return TrackOutcome(session)
    try:
        return TrackOutcome(session, result.final(), left_out=result.left_out)
    except StrooplabError as error:
        return TrackOutcome(session, history_fault=cause_of(error))


def _experiment(
    request: TrackRequest, past: Sequence[SessionRecord], variant: str
) -> Experiment | None:
    """The experiment as today's session stores it."""
    now, asked = writer.now(), request.experiment
    running = self_experiment.running(past, now)
    if request.end_experiment and not running:
        raise failure("diary.no_experiment", participant=request.participant)
    if asked and (not running or request.end_experiment):
        return self_experiment.begun(asked, variant, now)
    if not running:
        return None
    if asked and asked != running.tag:
        raise failure(
            "diary.experiment_under_way",
            message("diary.end_experiment", option=Option("end_experiment", True)),
            tag=running.tag,
        )
    if request.end_experiment:
        return replace(running, day=0, over=ENDED)
    return running if variant == running.variant else replace(running, day=0)


def _notice(study: Study, experiment: Experiment | None) -> str:
    if not experiment or not experiment.day:
        return ""
    context = base_context(study.protocol)
    name = "track.today_with" if experiment.is_with(experiment.day) else "track.today_without"
    return context.say(name, tag=drawable(context, experiment.tag))


def _to_remember(request: TrackRequest) -> dict[str, Any]:
    names = ("variant", "language", "palette", "keys", "settings")
    given = {name: value for name in names if (value := getattr(request, name)) is not None}
    return given | ({"keys": list(request.keys)} if request.keys is not None else {})


def _study(request: TrackRequest, choices: dict[str, Any], *, first_time: bool) -> Study:
    # The trials, keys and settings go into the parts, since simple reactions have their own.
    if daily.is_vigilance(request.variant):
        parts = daily.vigilance_parts(choices, request.trials)
    else:
        parts = daily.parts(choices, first_time=first_time, trials=request.trials)
        parts[-1]["settings"] = choices["settings"]
    return StudyChoice(
        daily.PROTOCOL,
        practice=request.practice,
        language=choices.get("language"),
        palette=choices.get("palette"),
        spoken=request.spoken,
    ).load(part=parts)

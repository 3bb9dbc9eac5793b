"""Run a session in the window, or go on with a stopped one."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from strooplab.app.options.callbacks import Tell, ignore
from strooplab.app.options.study_choice import DATA, StudyChoice
from strooplab.app.options.window_choice import WindowChoice
from strooplab.app.window_runs.session import SessionOutcome, run_in_window
from strooplab.errors import failure
from strooplab.experiments.session.recording import Recording, resume, start
from strooplab.experiments.session.steps import is_complete
from strooplab.lab.display import require_display
from strooplab.store.row import WINDOW
from strooplab.store.sessions import Store
from strooplab.store.writer import writable_folder
from strooplab.text.messages import Option, listed, message


@dataclass(frozen=True, kw_only=True)
class RunRequest:
    study: StudyChoice = field(default_factory=StudyChoice)
    participant: str | None = None  # by default the next free code
    group: str | None = None  # by default drawn, or the one that the participant had before
    out: Path | None = None
    resume: Path | None = None  # with it, the fields above must agree with that session
    simulate_scanner: bool = False  # rehearse a study with `[scanner]`, on pulses of our own
    window: WindowChoice = field(default_factory=WindowChoice)

    def __post_init__(self) -> None:
        if self.resume is None:
            self.study.require_target()


@dataclass(frozen=True)
class RunStart:
    participant: str
    seed: int
    group: str = ""  # empty in a study without groups


def run(
    request: RunRequest,
    *,
    began: Callable[[RunStart], None] = ignore,
    warn: Tell = ignore,
    failed: Callable[[SessionOutcome], None] = ignore,
) -> SessionOutcome:
    """`failed` is told what is saved when an error ends the session, before that is raised."""
    recording = (
        _resumed(request, request.resume, warn) if request.resume else _started(request, warn)
    )
    if is_complete(recording):
        with recording.file:
            recording.file.note(finished=True)
        return SessionOutcome.of(recording, "already-complete", warn)
    began(RunStart(recording.who.participant, recording.plan.seed, recording.plan.group))
    options = request.window.options(recording.file.record.window)
    return run_in_window(
        recording, options, warn=warn, failed=failed, rehearsal=request.simulate_scanner
    )


def _started(request: RunRequest, warn: Tell) -> Recording:
    study = request.study.load()
    if request.simulate_scanner and not study.protocol.scanner:
        raise failure("window.no_scanner", option=Option("simulate_scanner", True))
    folder = writable_folder(request.out) if request.out else DATA
    require_display()
    for warning in study.warnings:
        warn(warning)
    return start(study, folder, request.participant, request.study.seed, group=request.group)


def _resumed(request: RunRequest, path: Path, warn: Tell) -> Recording:
    recording = resume(path)
    if recording.who.source != WINDOW:
        recording.file.close()
        raise failure("window.other_source", file=path, source=recording.who.source)
    if changed := _changed(request, recording):
        recording.file.close()
        raise failure("window.keeps_options", changed=listed(changed, 200, "comma"))
    for each in Store(recording.file.path.parent).sessions():
        if each.path == recording.file.path and each.why_not:
            warn(message("sessions.resumed_aside", why=each.why_not))
    if recording.file.torn:
        warn(message("window.torn_line"))
    return recording


def _changed(request: RunRequest, recording: Recording) -> list[object]:
    """What the request asks for that the session does not have."""
    plan, asked, out = recording.plan, request.study, request.out
    target = asked.target
    same: dict[object, bool] = {
        Option("participant"): request.participant in (None, recording.who.participant),
        Option("group"): (request.group or plan.group).casefold() == plan.group.casefold(),
        Option("seed"): asked.seed in (None, plan.seed),
        Option("out"): out is None or out.resolve() == recording.file.path.resolve().parent,
        message("window.own_variant"): target is None
        or plan.study.name in (target, Path(target).stem),
    }
    stored = plan.study.protocol.model_dump(mode="json")
    for key, value in asked.overrides().items():
        same[Option(key)] = all(part.get(key, stored[key]) == value for part in stored["part"])
    for key, value in asked.settings.items():
        same[key] = any(part["settings"].get(key) == value for part in stored["part"])
    if (spoken := asked.spoken.table()) is not None:
        voice = stored["voice"]
        same[message("window.own_voice")] = bool(voice) and spoken.items() <= voice.items()
    return [name for name, equal in same.items() if not equal]

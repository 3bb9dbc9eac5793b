"""A session in the window, for `run`, `demo` and `track`: open, run, show the result, close."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Literal

from strooplab.app.closing_screen import own_result
from strooplab.app.options.callbacks import Tell
from strooplab.errors import StrooplabError
from strooplab.experiments.design.display_contexts import all_text, base_context
from strooplab.experiments.session.intake import Declined
from strooplab.experiments.session.loop import IN_FULL, Opening, run_session, stage_context
from strooplab.experiments.session.questions import Dialogue, converse
from strooplab.experiments.session.recording import Recording
from strooplab.experiments.session.responder import KeysAndPointer, Responder
from strooplab.experiments.session.stage import Stage, Stopped, show
from strooplab.lab.marker_ports import open_markers
from strooplab.lab.opening import WindowOptions, open_window
from strooplab.stimuli.display_context import DisplayContext
from strooplab.stimuli.font import require_shaping
from strooplab.store.scanner_runs import pulse_warnings

# Given the open stage, it yields the stage to run on and whoever answers there.
WhoAnswers = Callable[[Stage], AbstractContextManager[tuple[Stage, Responder]]]
Ending = Literal["finished", "stopped", "declined", "failed", "already-complete"]


@dataclass(frozen=True)
class SessionOutcome:
    """How a session ended, and what its file holds."""

    ending: Ending
    path: Path  # there is no such file if consent was declined
    trials: int
    to_review: int  # unsure spoken answers whose sound was kept
    failed_colour_check: bool

    @classmethod
    def of(cls, recording: Recording, ending: Ending, warn: Tell) -> "SessionOutcome":
        """First makes certain that the file does hold the trials, and tells `warn` what it took."""
        for warning in recording.file.secure():
            warn(warning)
        for warning in pulse_warnings(recording.file.record):
            warn(warning)
        voice = recording.plan.study.protocol.voice
        checked = recording.file.record.colour_check
        return cls(
            ending,
            recording.file.path,
            trials=len(recording.correct),
            to_review=recording.correct.count(None) if voice and voice.keep_audio else 0,
            failed_colour_check=bool(checked and not checked.passed),
        )


@contextmanager
def _in_person(stage: Stage, recording: Recording) -> Iterator[tuple[Stage, Responder]]:
    settings = recording.plan.study.protocol.voice
    if settings is None:
        yield stage, KeysAndPointer()
        return
    # Imported late, so that a session by keys need not wait for SciPy's filters.
    from strooplab.lab.voice.responder import VoiceResponder
    from strooplab.lab.voice.voice import open_voice

    with open_voice(stage, settings) as voice:
        yield stage, VoiceResponder(voice)


def _own_result(recording: Recording, context: DisplayContext) -> Dialogue[None]:
    yield own_result(recording, context)


def run_in_window(
    recording: Recording,
    options: WindowOptions,
    *,
    warn: Tell,
    failed: Callable[[SessionOutcome], None],
    answering: WhoAnswers | None = None,
    opening: Opening = IN_FULL,
    rehearsal: bool = False,
    closing: Callable[[Recording, DisplayContext], Dialogue[None]] = _own_result,
) -> SessionOutcome:
    """Run the recording's session and close its file.

    If an error or Ctrl+C ends a session that has trials, `failed` is told before it is raised.
    """
    protocol, participant = recording.plan.study.protocol, recording.who.participant
    with recording.file, ExitStack() as stack:
        try:
            require_shaping(all_text(recording.plan.study))
            recording.file.note(window=asdict(options))
            markers = stack.enter_context(open_markers(protocol.markers, participant, warn))
            window = stack.enter_context(open_window(options, base_context(protocol).font, warn))
            playing = answering(window) if answering else _in_person(window, recording)
            stage, responder = stack.enter_context(playing)
            if markers:
                markers.clock = stage.now
            run_session(stage, recording, responder, markers, opening, rehearsal=rehearsal)
        except Declined:
            recording.discard()
            return SessionOutcome.of(recording, "declined", warn)
        except Stopped:
            return SessionOutcome.of(recording, "stopped", warn)
        except (StrooplabError, OSError, MemoryError, KeyboardInterrupt):
            if recording.correct:
                failed(SessionOutcome.of(recording, "failed", warn))
            recording.discard()
            raise
        context = stage_context(stage, protocol)
        with suppress(Stopped):
            show(stage, context.scene("gap"))
            converse(stage, closing(recording, context), typing=True)
    return SessionOutcome.of(recording, "finished", warn)

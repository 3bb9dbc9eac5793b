"""A person on the simulated stage, in place of the window that a use case would open."""

from contextlib import nullcontext
from types import SimpleNamespace

from strooplab.app.window_runs import session
from support.sessions import diligent, right_target
from support.stage import SimulatedStage


def seat(
    monkeypatch, use_case, *, seconds=0.6, stop_after=None, fail_after=None, wrong=False, **screens
):
    """`use_case` is a module. Once it has run, what is returned holds its `stage` and `path`.

    Further keywords are those of `diligent`. Its `meanwhile(recording)` runs during each stimulus.
    """
    taken = SimpleNamespace(meanwhile=lambda recording: None)

    def run_in_window(recording, *rest, **named):
        def answer(stage, scene):
            taken.meanwhile(recording)
            if len(recording.correct) == fail_after:
                raise OSError(28, "No space left on device")
            if len(recording.correct) == stop_after:
                stage.press("escape")
            elif not wrong and (target := right_target(recording, scene)):
                stage.press(target.key, seconds, (target.x, target.y))

        taken.stage = SimulatedStage(diligent(recording, stimulus=answer, **screens))
        taken.path = recording.file.path
        monkeypatch.setattr(session, "open_window", lambda *_: nullcontext(taken.stage))
        return session.run_in_window(recording, *rest, **named)

    monkeypatch.setattr(use_case, "require_display", lambda: None)
    monkeypatch.setattr(use_case, "run_in_window", run_in_window)
    return taken

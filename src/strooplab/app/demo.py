"""Two minutes of all three tasks, by a person or a robot, and then the report."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

from strooplab.app.options.callbacks import Tell, ignore
from strooplab.app.options.study_choice import DATA, StudyChoice
from strooplab.app.options.window_choice import WindowChoice
from strooplab.app.window_runs.session import SessionOutcome, run_in_window
from strooplab.experiments.session.recording import start
from strooplab.lab.display import display_fault
from strooplab.lab.libraries import naming_the_cause, require_psychopy
from strooplab.lab.virtual_screen import virtual_screen
from strooplab.store.row import SIMULATED
from strooplab.store.writer import writable_folder
from strooplab.text.wording import Edge

if TYPE_CHECKING:
    from strooplab.app.analyze import Analysis

PROTOCOL = "demo"


@dataclass(frozen=True, kw_only=True)
class DemoRequest:
    study: StudyChoice = field(default_factory=lambda: StudyChoice(PROTOCOL))
    participant: str | None = None
    out: Path | None = None  # by default a new folder under data/
    robot: bool = False  # it also plays whenever there is no display
    window: WindowChoice = field(default_factory=WindowChoice)

    def __post_init__(self) -> None:
        self.study.require_target()


@dataclass(frozen=True)
class DemoStart:
    robot: bool


@dataclass(frozen=True)
class DemoOutcome:
    session: SessionOutcome
    robot: bool
    analysis: "Analysis | None"  # of a finished session


def demo(
    request: DemoRequest,
    *,
    began: Callable[[DemoStart], None] = ignore,
    warn: Tell = ignore,
    failed: Callable[[SessionOutcome], None] = ignore,
) -> DemoOutcome:
    study, seed, options = request.study.load(), request.study.seed, request.window.options()
    require_psychopy()
    folder = writable_folder(request.out or DATA / f"demo-{datetime.now():%Y%m%d-%H%M%S}")
    robot = request.robot or bool(display_fault())
    if robot:
        # A robot needs no rest between trials, and no practice to learn the rules.
        study = request.study.load(gap_ms=50, fixation_ms=100, practice=1)
        with _own_display() as display:
            began(DemoStart(robot))
            with naming_the_cause():
                from strooplab.lab.robot import robot_at

            recording = start(study, folder, "robot", seed, source=SIMULATED, keys={"robot": True})
            session = run_in_window(
                recording,
                options,
                warn=warn,
                failed=failed,
                answering=lambda stage: robot_at(stage, display, recording.plan.seed),
            )
    else:
        began(DemoStart(robot))
        recording = start(study, folder, request.participant, seed)
        session = run_in_window(recording, options, warn=warn, failed=failed)
    if session.ending != "finished":
        return DemoOutcome(session, robot, None)

    # Imported late, so that the first screen need not wait for pandas.
    from strooplab.app.analyze import AnalyzeRequest, analyze

    edge = Edge("terminal", study.protocol.language)
    analysis = analyze(AnalyzeRequest(paths=[session.path], out=folder, edge=edge))
    return DemoOutcome(session, robot, analysis)


@contextmanager
def _own_display() -> Iterator[str]:
    """Inside this, windows open on a virtual screen. Yields its name."""
    earlier = os.environ.get("DISPLAY")
    with virtual_screen(1280, 800) as display:
        os.environ["DISPLAY"] = display
        try:
            yield display
        finally:
            if earlier is None:
                del os.environ["DISPLAY"]
            else:
                os.environ["DISPLAY"] = earlier

"""Test this machine's display and keyboard."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from strooplab import __version__
from strooplab.app.options.callbacks import Tell, ignore
from strooplab.app.options.study_choice import DATA
from strooplab.app.options.window_choice import WindowChoice
from strooplab.errors import failure
from strooplab.experiments.design.display_contexts import base_context
from strooplab.experiments.design.study import load_study
from strooplab.experiments.session.recording import machine
from strooplab.experiments.session.stage import Stopped
from strooplab.lab import machine_check
from strooplab.lab.display import require_display
from strooplab.lab.opening import WindowOptions, open_window
from strooplab.store.writer import now, writable_folder
from strooplab.text.wording import TERMINAL, worded

FORMAT = 1


@dataclass(frozen=True, kw_only=True)
class CheckRequest:
    out: Path = DATA
    window: WindowChoice = field(default_factory=WindowChoice)


@dataclass(frozen=True)
class CheckOutcome:
    result: dict[str, Any]  # as the file holds it
    path: Path


def check(request: CheckRequest, *, warn: Tell = ignore) -> CheckOutcome:
    require_display()
    folder = writable_folder(request.out)
    result = _measured(request.window.options(), warn)
    path = folder / f"machine-check_{''.join(filter(str.isdigit, result['checked'][:23]))}.json"
    with path.open("x", encoding="utf-8") as file:
        file.write(json.dumps(result, indent=1, ensure_ascii=False) + "\n")
    return CheckOutcome(result, path)


def _measured(options: WindowOptions, warn: Tell) -> dict[str, Any]:
    context = base_context(load_study("stroop").protocol)
    try:
        with open_window(options, context.font, warn) as window:
            window.draw(context.scene("gap"))
            window.flip()
            refresh = window.refresh(machine_check.FRAMES)
            onsets, screen = machine_check.try_onsets(window, context), window.describe()
    except Stopped:
        raise failure("check.stopped") from None
    found = machine_check.findings(refresh, screen, onsets)
    verdict = machine_check.overall(found)
    return {
        "machine_check": FORMAT,
        "checked": now(),
        "strooplab": __version__,
        "machine": machine(),
        "verdict": verdict,
        "meaning": worded(machine_check.VERDICTS[verdict], TERMINAL),
        **screen,
        "late_onsets": onsets.late,
        "unsure_onsets": onsets.unsure,
        "cannot_know": worded(machine_check.CANNOT_KNOW, TERMINAL),
        "findings": [
            {key: worded(text, TERMINAL) for key, text in vars(finding).items()}
            for finding in found
        ],
    }

"""The daily test on the simulated stage, one day after another."""

import json
from datetime import datetime, timedelta

from strooplab.analysis.trend.json_output import as_json
from strooplab.app import track as use_case
from strooplab.app.trend import TrendRequest, trend
from strooplab.experiments.session import recording as recordings
from strooplab.stimuli.scene import Text
from strooplab.store import writer
from support.simulated_window import seat


def daily_tests(monkeypatch):
    """A function that takes the test, `days_later` than the last. `closing` are keys to press."""
    clock = [datetime.now().astimezone().replace(hour=8) - timedelta(90)]

    def take(
        seconds=0.6, stop_after=None, wrong=False, days_later=1, closing=(), screens=(), **request
    ):
        clock[0] += timedelta(days_later, minutes=1)
        for module in (recordings, writer):
            monkeypatch.setattr(module, "now", lambda: clock[0].isoformat(timespec="milliseconds"))
        keys = iter(closing)

        def close(stage, scene):
            stage.press(next(keys, "space"))

        person = {"today": close, "tag": close, **dict(screens)}
        taken = seat(
            monkeypatch, use_case, seconds=seconds, stop_after=stop_after, wrong=wrong, **person
        )
        taken.outcome = use_case.track(use_case.TrackRequest(**request))
        if not taken.outcome.session.path.exists():
            return taken
        taken.record = json.loads(taken.path.with_suffix(".json").read_text())
        taken.scenes = [scene for _, scene in taken.stage.shown]
        taken.scene = taken.scenes[-1]
        taken.words = words_of(taken.scene)
        taken.task = taken.record["protocol"]["part"][-1]
        return taken

    return take


def words_of(scene):
    return " ".join(shape.text for shape in scene.shapes if isinstance(shape, Text))


def history(**request):
    return as_json(trend(TrendRequest(daily_page=False, **request)).trend)


def sessions():
    return history()["sessions"]

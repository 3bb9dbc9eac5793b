"""Each request refuses a value outside its range when it is made, and names the field."""

import math
from functools import partial
from pathlib import Path

import pytest

from strooplab.analysis.power.planning import PowerQuestion
from strooplab.app.analyze import AnalyzeRequest
from strooplab.app.classroom import ClassRequest
from strooplab.app.export import ExportRequest
from strooplab.app.options.study_choice import StudyChoice
from strooplab.app.options.trim_choice import TrimChoice
from strooplab.app.options.window_choice import WindowChoice
from strooplab.app.play import PlayRequest
from strooplab.app.power import PowerRequest
from strooplab.app.review import ReviewRequest
from strooplab.app.score_audio import ScoreAudioRequest
from strooplab.app.simulate import SimulateRequest
from strooplab.app.track import TrackRequest
from strooplab.errors import BadValue

STUDY, HERE = StudyChoice("confusion", trials=4), Path()
playing = partial(PlayRequest, study=StudyChoice("confusion"))
simulating = partial(SimulateRequest, study=STUDY, days=1)


def planning(**question):
    return PowerRequest(question=PowerQuestion(**question))


@pytest.mark.parametrize(
    ("make", "name", "good", "bad"),
    [
        (StudyChoice, "trials", [1, 10_000], [0, 10_001, 1.5, True, "many"]),
        (StudyChoice, "practice", [0, 500], [-1, 501]),
        (StudyChoice, "seed", [0, 2**63 - 1], [-1, 2**63]),
        (WindowChoice, "size", [(200, 8192)], [(199, 800), (800, 8193), (800,), "800x600"]),
        (WindowChoice, "screen", [1, 16], [0, 17]),
        (WindowChoice, "keyboard", ["window"], ["usb", ""]),
        (TrimChoice, "trim", ["mad"], ["iqr"]),
        (TrimChoice, "max_rt", [0, 3_600_000], [-1, math.inf, math.nan, "1s", True]),
        (TrimChoice, "cutoff", [0.5, 100], [0.4, 101]),
        (TrackRequest, "trials", [1, 1000], [0, 1001]),
        (playing, "bots", [0, 99], [-1, 100]),
        (playing, "levels", [["easy", "hard"]], [[], ["easy", "ghost"]]),
        (partial(ClassRequest, study=STUDY), "port", [0, 65_535], [-1, 65_536]),
        (partial(ReviewRequest, paths=[HERE]), "port", [0, 65_535], [-1, 65_536]),
        (simulating, "participants", [1, 20_000], [0, 20_001]),
        (simulating, "days_off", [0, 0.9], [-0.1, 1]),
        (planning, "sd_ms", [0.001, 100_000], [0, 100_001]),
        (planning, "participants", [2, 1_000_000], [1, 1_000_001]),
        (AnalyzeRequest, "paths", [[HERE]], [[]]),
        (partial(ExportRequest, paths=[HERE], out=HERE), "to", ["bids"], ["pdf"]),
        (partial(ScoreAudioRequest, examples=HERE), "files", [["a.wav"]], [[]]),
    ],
)
def test_the_limits_pass_and_what_is_beyond_them_is_refused(make, name, good, bad):
    for value in good:
        make(**{name: value})
    for value in bad:
        with pytest.raises(BadValue, match=f"^argument '{name}': "):
            make(**{name: value})

"""One file gives one number: in the window, on a phone, on the projector, daily and in a report."""

import json
import re
from random import Random

import pytest

from strooplab import analysis
from strooplab.app.analyze import AnalyzeRequest, analyze
from strooplab.app.closing_screen import own_result
from strooplab.app.diary.closing import DayResult
from strooplab.cli import main
from strooplab.experiments.design.display_contexts import base_context
from strooplab.experiments.design.study import load_study
from strooplab.experiments.session.recording import resume
from strooplab.stimuli.scene import Text
from support.classroom import Caller, served, timed
from support.sessions import rows_of

# A third of these lie between the floor for simple reactions and the floor for choices.
SIMPLE_MS = [150.0, 170.0, 180.0, 220.0, 230.0, 240.0, 250.0, 260.0, 280.0]


def take(class_):
    """One pupil, with a guess and a lapse among the answers. Returns the pupil and their file."""
    pupil, rng = Caller(class_), Random(1)
    recording = class_.room.roster.runs[0].recording
    while (leg := pupil.leg())["kind"] == "trials":
        block = recording.plan.next_block(recording.correct)
        game, answers = block.task.game, []
        for i, trial in enumerate(block.trials):
            cost = {"neutral": 30, "incongruent": 110}.get(game.condition(trial.stimulus), 0)
            ms = {3: 150.0, 4: 1900.0}.get(i, rng.gauss(600 + cost, 40))
            ms = SIMPLE_MS[i] if game.name == "simple" else ms
            answers.append(timed(leg, i, game.expected(trial.stimulus)[0], ms))
        pupil.send(*answers).raise_for_status()
    return pupil, recording.file.path


def on_every_screen(study, folder, capsys):
    with served(study, folder) as class_:
        pupil, path = take(class_)
        projector = " ".join(f"{e['title']} {e['figure']}" for e in class_.results())
        shown = {"projector": projector, "phone": pupil.closing_text()}
    recording, context = resume(path), base_context(study.protocol)
    recording.file.close()
    daily = next(DayResult(recording).closing(recording, context))
    for name, scene in (("window", own_result(recording, context)), ("daily", daily)):
        texts = (shape.text for shape in scene.shapes if isinstance(shape, Text))
        shown[name] = " ".join(texts)
    analyze(AnalyzeRequest(paths=[path], out=folder / "report"))
    assert main(["trend", str(path), "--json"]) == 0
    report = (folder / "report" / "report.html").read_text("utf-8")
    return path, shown, report, json.loads(capsys.readouterr().out)


def mean_ms(path, condition):
    rts = [float(row["rt_ms"]) for row in rows_of(path) if row["condition"] == condition]
    kept = [ms for ms in rts if ms >= 200]
    return sum(kept) / len(kept)


@pytest.mark.parametrize(
    ("variant", "keys", "name", "effect", "baseline"),
    [
        ("stroop", {}, "Stroop effect", "stroop_effect", "congruent"),
        ("stroop-reverse", {}, "Reverse Stroop effect", "stroop_effect", "congruent"),
        (
            "stroop",
            {"shares": {"neutral": 1, "incongruent": 1}},
            "Interference",
            "interference",
            "neutral",
        ),
        ("confusion", {}, "Interference", "interference", "neutral"),
    ],
)
def test_the_headline_effect(variant, keys, name, effect, baseline, tmp_path, capsys):
    study = load_study(variant, {"trials": 36, "practice": 0, **keys})
    path, shown, report, trend = on_every_screen(study, tmp_path, capsys)
    ms = mean_ms(path, "incongruent") - mean_ms(path, baseline)
    figure = f"{round(ms):+d} ms".replace("-", "−")
    for place, text in shown.items():
        assert re.search(f"{name}( today:)? {re.escape(figure)}", text), place
    assert f"Answers were {abs(round(ms))} ms " in report
    assert f"that is the {name}.".lower() in report.lower()
    (person,) = trend["participants"].values()
    assert (person["pooled"]["effect"], person["pooled"]["ms"]) == (effect, round(ms, 2))


@pytest.mark.journeys
def test_simple_reactions_count_from_100_ms_beside_a_task_that_counts_from_200(tmp_path, capsys):
    parts = [{"variant": "simple-rt", "trials": 9}, {"variant": "stroop", "trials": 24}]
    study = load_study("daily", {"part": parts, "practice": 0})
    path, shown, report, trend = on_every_screen(study, tmp_path, capsys)
    ms = round(mean_ms(path, "incongruent") - mean_ms(path, "neutral"))
    for place, text in shown.items():
        assert re.search("(Reaction time|Simple reaction) 220 ms", text), place
        assert re.search(f"Interference( today:)? [+−]{abs(ms)} ms", text), place
    assert trend["sessions"][0]["simple_rt_ms"] == 220
    assert "to 5,000 ms. For simple reactions, the lower limit was 100 ms" in report

    def simple_ms(**options):
        means = analysis.condition_means(analysis.read_trials(path), analysis.Options(**options))
        return means.set_index("condition")["mean_rt_ms"]["simple"]

    assert simple_ms() == simple_ms(trim="sd") == 220
    assert simple_ms(min_rt=200) == pytest.approx(246.667, abs=0.001)


def test_the_junior_game_is_not_explained_by_a_clash_of_word_and_colour(tmp_path):
    with served(load_study("meschugge-junior", {"trials": 24, "practice": 0}), tmp_path) as class_:
        take(class_)
        (entry,) = class_.results()
    assert "clash" not in json.dumps(entry)
    assert entry["sentences"][0].startswith("With a copy of the big card in the hand")

"""The recipe in docs/development.md, followed in a copy of the project with support/new_game/."""

import json
import os
import shutil
import time

import pytest

from support.classroom import Caller, command, protocol_file, timed
from support.command import ROOT, strooplab
from support.sessions import rows_of


@pytest.fixture(scope="module")
def env(tmp_path_factory):
    copy = tmp_path_factory.mktemp("project")
    for folder in ("src", "rules", "stimuli", "experiments"):
        shutil.copytree(ROOT / folder, copy / folder)
    shutil.copytree(ROOT / "tests" / "support" / "new_game", copy, dirs_exist_ok=True)
    listing = copy / "src" / "strooplab" / "rules" / "__init__.py"
    text = listing.read_text().replace("(Stroop, ", "(Flanker, Stroop, ")
    listing.write_text(f"from strooplab.rules.flanker import Flanker\n{text}")
    return {**os.environ, "PYTHONPATH": str(copy / "src")}


def said(env, *words):
    done = strooplab(*words, env=env)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.journeys
def test_it_is_listed_explained_and_audited(env):
    assert "ignore the words" in said(env, "variants")
    assert "disc in the middle" in said(env, "variants", "flanker")
    assert "alone" in said(env, "run", "flanker", "--dry-run")


@pytest.mark.journeys
def test_its_report_speaks_of_it_in_its_own_words(env, tmp_path):
    said(env, "simulate", "flanker", "--participants", 12, "--seed", 1, "--out", tmp_path / "data")
    found = json.loads(said(env, "analyze", tmp_path / "data", "--json", "--out", tmp_path))
    flanker = found["variants"]["flanker"]
    assert flanker["interference"]["ms"] == pytest.approx(80, abs=25)
    assert flanker["scores"]["clutter_cost"]["ms"] == pytest.approx(0, abs=25)
    assert flanker["scores"]["red_cost"]["ms"] == pytest.approx(0, abs=40)
    report = (tmp_path / "report.html").read_text("utf-8")
    for sentence in (
        "That is the flanker effect.",
        "The <b>flanker effect</b> is the RT of incongruent trials minus that of neutral ones.",
        "A disc stood between two words",
        "The keys were F, J and K. Three discs showed the keys.",
        "the disc has no words beside it",
        "Clutter is XXXX against none.",
    ):
        assert sentence in report
    assert "Stroop effect</b>" not in report


@pytest.mark.journeys
def test_it_runs_in_the_window(env, screen, tmp_path):
    words = ("--trials", 3, "--practice", 0, "--sync-patch", "--out", tmp_path)
    process = screen.launch("run", "flanker", *words, env={"PYTHONPATH": env["PYTHONPATH"]})
    for _ in range(3):
        assert screen.next_stimulus(process), process.communicate()
        time.sleep(0.2)
        screen.tap("f")
    screen.finish(process)
    rows = rows_of(next(tmp_path.glob("*.csv")))
    assert {row["condition"] for row in rows} == {"neutral", "incongruent", "alone"}
    assert [row["correct"] == "1" for row in rows] == [row["colour"] == "red" for row in rows]


def test_it_runs_in_a_class(env, tmp_path):
    protocol = protocol_file(tmp_path, variant="flanker", part="trials = 27\npractice = 0")
    with command(protocol, tmp_path / "out", env=env) as class_:
        pupil = Caller(class_)
        leg = pupil.leg()
        pupil.send(*(timed(leg, i, "red", 500.0 + i) for i in range(27))).raise_for_status()
        assert "Flanker effect: the extra time" in pupil.closing_text()
        assert class_.results()[0]["title"] == "Flanker effect"


def test_a_language_that_lacks_its_text_says_where_to_add_it(env):
    done = strooplab("run", "flanker", "--dry-run", "--language", "de", env=env)
    assert done.returncode == 1
    assert "Add 'why' under [flanker] in a file of stimuli/languages/de/" in done.stderr

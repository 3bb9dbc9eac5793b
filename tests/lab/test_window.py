"""Real key and pointer events, sent from this process to the PsychoPy window of another."""

import json
import signal
import subprocess
import sys
import time
from random import Random
from statistics import median

import numpy as np
import pytest
from Xlib import X

from strooplab.cli import main
from strooplab.experiments.design.display_contexts import base_context, task_context
from strooplab.experiments.design.plan import make_plan
from strooplab.experiments.design.study import load_study
from strooplab.experiments.session.stage import INTERRUPTIONS
from strooplab.stimuli.raster import Viewport, render
from strooplab.stimuli.trial_scenes import trial_scenes
from support.command import ROOT
from support.cue_rig import watched
from support.marks import only_first


def stimulus_scenes(variant, trials, settings=None, **keys):
    """What the window should show with seed 1."""
    plan = make_plan(load_study(variant, {"trials": trials, "practice": 0, **keys}, settings), 1)
    task = plan.tasks[0]
    context = task_context(base_context(plan.study.protocol), plan, task)
    stimuli = [trial.stimulus for trial in plan.blocks(0, "test")[0]]
    return [
        (trial_scenes(task.game, s, context).stimulus, task.game.expected(s), context)
        for s in stimuli
    ]


@pytest.mark.parametrize("variant", only_first(["stroop", "confusion", "meschugge-1988"]))
def test_logged_rts_match_the_true_delays_and_make_a_report(lab, variant):
    screen, rng, delays = lab.screen, Random(1), []
    process = lab.run(variant=variant, trials=24, part="nogo_ms = 300\ncall_ms = 20")
    for scene, right, _ in stimulus_scenes(variant, 24):
        # Space would be a call once trials run, so it is pressed only to reach the first.
        if delays:
            screen.wait(lambda: not screen.patch(), process)
        seen = (
            screen.wait(screen.patch, process, every=0.0001)
            if delays
            else screen.next_stimulus(process)
        )
        key = next((t.key for t in scene.targets if t.answer in right), None)
        if key:
            time.sleep(rng.uniform(0.21, 0.3))
        delays.append(key and (screen.key(key, True) - seen) * 1000)
        if key:
            screen.key(key, False)  # a tap far shorter than a poll
    out, errors = screen.finish(process)
    assert (process.returncode, errors) == (0, "")
    assert str(lab.file) in out

    rows = lab.rows()
    assert [row["correct"] for row in rows[1:]] == ["1"] * 23
    timed = [(row, delay) for row, delay in zip(rows, delays, strict=True) if delay]
    assert abs(median(float(row["rt_ms"]) - delay for row, delay in timed)) < 2
    assert {(r["source"], r["input"], r["timestamp"]) for r, _ in timed} == {
        ("window", "keyboard", "psychtoolbox")
    }
    assert all("no-vblank" in row["flags"] for row in rows)
    facts = json.loads(lab.file.with_suffix(".json").read_text())
    assert (facts["finished"], facts["keyboard"], facts["seed"]) == (True, "psychtoolbox", 1)
    assert (facts["display"]["full_screen"], facts["display"]["vblank"]) == (True, False)
    assert main(["analyze", str(lab.file), "--out", str(lab.folder / "report")]) == 0
    assert "interference" in (lab.folder / "report" / "report.html").read_text()


def test_the_window_paints_the_scene_and_the_pointer_answers(lab):
    screen, full = lab.screen, {"hand": "full", "nogo": False}
    part = 'settings = { hand = "full", nogo = false }'
    process = lab.run("--language", "de", variant="meschugge-2009", trials=3, part=part)
    for scene, right, context in stimulus_scenes("meschugge-2009", 3, full, language="de"):
        screen.next_stimulus(process)
        time.sleep(0.1)
        wanted = np.array(render(scene, screen.width, screen.height, context.font), int)
        wanted[:60, :60] = 255
        # All but the mouse cursor.
        assert (np.abs(np.array(screen.image()) - wanted).max(axis=2) > 8).sum() < 200
        target = next(t for t in scene.targets if t.answer in right)
        screen.click(
            *Viewport.fitting(scene, screen.width, screen.height).pixel(target.x, target.y)
        )
    screen.finish(process)
    assert [(r["correct"], r["input"], r["timestamp"]) for r in lab.rows()] == [
        ("1", "pointer", "poll")
    ] * 3


@pytest.mark.journeys
def test_early_and_held_keys_never_answer(lab):
    screen = lab.screen
    process = lab.run(trials=5, part="fixation_ms = 900\ngap_ms = 20\ndeadline_ms = 1500")
    screen.next_stimulus(process)
    time.sleep(0.1)
    screen.key("d", True)  # answers the first trial, and stays down through two more
    screen.next_stimulus(process)
    lab.answer(process, "f")
    screen.key("d", False)
    screen.wait(lambda: not screen.patch())
    time.sleep(0.5)
    screen.tap("j")  # during the cross
    lab.answer(process, "k", "d")
    screen.finish(process)
    rows = lab.rows()
    assert [row["response"] for row in rows] == ["red", "", "blue", "green", "red"]
    assert ["held-key" in row["flags"] for row in rows] == [False, True, True, False, False]
    assert ["early-press" in row["flags"] for row in rows] == [False, False, False, True, False]
    assert float(rows[3]["rt_ms"]) > 150
    assert float(rows[3]["onset_ms"]) - float(rows[3]["planned_onset_ms"]) < 150


@pytest.mark.parametrize("keyboard", ["psychtoolbox", "window"])
@pytest.mark.journeys
def test_on_a_french_keyboard_the_keys_stay_in_their_places(lab, keyboard):
    subprocess.run(["setxkbmap", "fr"], env=lab.screen.env, check=True)
    process = lab.run("--keys", "a", "semicolon", "1", "2", "--keyboard", keyboard)
    lab.answer(process, "a", "semicolon", "1", "2")
    lab.screen.finish(process)
    assert [row["response"] for row in lab.rows()] == ["red", "blue", "yellow", "green"]


@pytest.mark.journeys
def test_layout_caps_lock_shift_and_the_number_pad_change_no_answer(lab):
    screen = lab.screen
    subprocess.run(["setxkbmap", "de"], env=screen.env, check=True)
    process = lab.run("--keys", "y", "z", "1", "2", trials=6)
    lab.answer(process, "y", "z")  # by place; a German keyboard has Z and Y there
    screen.tap("Caps_Lock")
    lab.answer(process, "y")
    screen.key("Shift_L", True)
    lab.answer(process, "1")
    screen.key("Shift_L", False)
    lab.answer(process, "KP_End", "KP_Down")  # the number pad's 1 and 2
    screen.finish(process)
    assert [r["response"] for r in lab.rows()] == [
        "red",
        "blue",
        "red",
        "yellow",
        "yellow",
        "green",
    ]
    code = "from strooplab.lab import layouts; k = layouts.current_layout().labels\n"
    code += "print(k['y'], k['semicolon'])"
    assert screen.launch(command=[sys.executable, "-c", code]).communicate()[0].split()[-2:] == [
        "Z",
        "Ö",
    ]


def patched(change):
    """The command, with a part of the machine replaced first."""
    return [sys.executable, "-c", f"{change}\nfrom strooplab.cli import main\nexit(main())"]


@pytest.mark.journeys
def test_without_the_queue_keys_come_from_the_window_with_a_warning(lab):
    no_keyboards = "from psychtoolbox import hid\nhid.get_keyboard_indices = lambda: ([], [], [])"
    process = lab.run(trials=2, command=patched(no_keyboards))
    lab.answer(process, "d", "k")
    assert "Warning: keys come from the window" in lab.screen.finish(process)[1]
    assert [(r["response"], r["timestamp"]) for r in lab.rows()] == [
        ("red", "poll"),
        ("green", "poll"),
    ]


@pytest.mark.journeys
def test_a_system_that_withholds_keys_fails_before_the_first_trial(lab):
    silent = "from psychtoolbox import hid\nhid.Keyboard.flush = lambda self: 0"
    process = lab.run(command=patched(silent))
    errors = lab.screen.finish(process)[1]
    assert process.returncode == 1
    assert "the key test failed" in errors
    assert "Wayland" in errors
    assert list(lab.out.glob("*.csv")) == []


@pytest.mark.parametrize("queue", only_first([2, 0]))
def test_the_real_window_on_a_simulated_vertical_blank(lab, queue):
    # Slow, so that a busy test machine keeps the beat. test_flips.py has the faster displays.
    blank = f"""
import sys, time
sys.path.insert(0, {str(ROOT / "tests")!r})
from psychopy import clock, visual
from support.display import ModelDisplay
swap, display = visual.Window.flip, ModelDisplay(30, {queue})
def flip(window, **options):
    origin = clock.monotonicClock.getLastResetTime()
    returns = display.flip(swap(window, **options) + origin)
    time.sleep(max(returns - clock.getTime(), 0))
    return returns - origin
visual.Window.flip = flip
"""
    process = lab.run(trials=5, command=patched(blank))
    lab.answer(process, *"dfjkd")
    lab.screen.finish(process)
    display = json.loads(lab.file.with_suffix(".json").read_text())["display"]
    assert (display["vblank"], display["refresh_hz"]) == (True, pytest.approx(30, abs=0.1))
    assert display["queued_frames"] == queue
    for row in lab.rows():
        late_ms = float(row["onset_ms"]) - float(row["planned_onset_ms"])
        assert late_ms == pytest.approx(int(row["dropped_frames"]) * 1000 / 30, abs=0.5)


@pytest.mark.journeys
def test_check_gives_a_verdict_and_saves_it(screen, tmp_path):
    out, _ = screen.launch("check", "--out", tmp_path).communicate()
    (saved,) = (json.loads(path.read_text()) for path in tmp_path.glob("machine-check_*.json"))
    assert (saved["verdict"], saved["keyboard"]) == ("poor", "psychtoolbox")
    assert "Verdict: poor" in out
    assert "vertical sync" in out


@pytest.mark.journeys
def test_text_still_shows_after_more_shapes_than_the_window_keeps(screen):
    code = """
from strooplab.lab.opening import WindowOptions, open_window
from strooplab.experiments.session.stage import show
from strooplab.stimuli.font import load_font
from strooplab.stimuli.scene import Scene, Text
def scene(text):
    return Scene("", 800, 500, "#000000", (Text(400, 300, text, 100, "#ff0000", True),), ())
with open_window(WindowOptions(), load_font(), print) as window:
    window.load(scene(text) for text in ["█", *map(str, range(650))])
    show(window, scene("█"))
    input("shown\\n")
"""
    process = screen.launch(command=[sys.executable, "-c", code], stdin=subprocess.PIPE)
    assert process.stdout.readline() == "shown\n", process.communicate()
    assert screen.pixel(400, 270) == (255, 0, 0)


@pytest.mark.journeys
def test_a_key_that_is_pressed_as_the_window_opens_ends_nothing(lab):
    early = """
from strooplab.lab import opening
start = opening._keyboard
def late(*args):
    input("open\\n")
    return start(*args)
opening._keyboard = late
"""
    process = lab.run(trials=1, command=patched(early), stdin=subprocess.PIPE)
    assert "open\n" in iter(process.stdout.readline, "")
    for key in ("space", "d", "Escape"):
        lab.screen.tap(key)
    print(file=process.stdin, flush=True)
    time.sleep(3)
    lab.answer(process, "d")
    lab.screen.finish(process)
    assert (process.returncode, len(lab.rows())) == (0, 1)


@pytest.mark.journeys
def test_typing_elsewhere_answers_nothing_and_a_suspended_trial_is_flagged(lab):
    screen = lab.screen
    process = lab.run(trials=4, part="deadline_ms = 2500")
    lab.answer(process, "d")
    screen.next_stimulus(process)
    root = screen.server.screen().root
    other = root.create_window(0, screen.height - 10, 10, 10, 0, X.CopyFromParent)
    other.map()
    other.set_input_focus(X.RevertToParent, X.CurrentTime)
    screen.server.sync()
    time.sleep(0.3)
    for key in ("f", "Escape"):
        screen.tap(key)
    screen.wait(lambda: not screen.patch(), process)
    for _ in range(5):
        screen.tap("space", 0.2)
    assert (len(lab.rows()), screen.patch()) == (2, False)

    screen.click(screen.width / 2, screen.height / 3)
    screen.next_stimulus(process)
    time.sleep(0.05)
    process.send_signal(signal.SIGSTOP)
    screen.tap("j", 0.6)
    process.send_signal(signal.SIGCONT)
    lab.answer(process, "k")
    screen.finish(process)
    rows = lab.rows()
    assert [row["response"] for row in rows] == ["red", "", "yellow", "green"]
    assert [INTERRUPTIONS.intersection(row["flags"].split("|")) for row in rows] == [
        set(),
        {"focus-lost"},
        {"suspended"},
        set(),
    ]


@pytest.mark.journeys
def test_the_logged_soa_and_exposure_are_what_the_screen_showed(screen, tmp_path):
    seen, logged = map(np.array, watched(screen, tmp_path, 10, soa_ms=150, exposure_ms=200))
    assert np.abs(np.median(logged - seen, axis=0)).max() < 4
    assert np.median(seen, axis=0) == pytest.approx([150, 200], abs=25)

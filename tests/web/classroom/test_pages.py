"""Whole lessons in Chromium, with real taps and keys, and with what goes wrong in a classroom."""

import io
import zipfile
from itertools import count

import numpy as np
import psutil
import pytest
from PIL import Image

from strooplab.experiments.design.study import load_study
from strooplab.web.common.addresses import qr_modules
from support.classroom import Player, command, protocol_file, served, stroop_seen, until

# Headless Chromium never hides a page, so a locked phone is acted out.
LOCK = """(hidden) => {
  Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
  document.dispatchEvent(new Event("visibilitychange"));
}"""


def lesson(tmp_path, top, **part):
    return served(load_study(str(protocol_file(tmp_path, top, **part))), tmp_path / "out")


def saved(class_, player, column="response"):
    return [row[column] for row in class_.rows(player.name)]


def test_phones_and_a_laptop_go_from_the_qr_code_to_the_reveal(devices, tmp_path):
    with lesson(tmp_path, "trials = 9\npractice = 0") as class_:
        teacher = devices.laptop(class_.projector)
        url, modules = class_.join, np.array(qr_modules(class_.join))
        picture = Image.open(io.BytesIO(teacher.locator("#qr[src]").screenshot())).convert("L")
        dark = np.array(picture.resize(modules.shape, Image.Resampling.NEAREST)) < 128
        assert (dark == modules)[1:-1, 1:-1].all()  # the corners are rounded
        assert class_.secret not in teacher.url + teacher.content()
        assert "same Wi-Fi" in teacher.inner_text("#help")

        waits = count()

        def like_a_person(scene):
            ink, condition = stroop_seen(scene)
            teacher.wait_for_timeout(200 + 60 * (condition == "incongruent") + next(waits))
            return ink

        pages = (devices.phone(), devices.laptop(), devices.phone())
        pupils = [Player(page, url, like_a_person) for page in pages]
        teacher.wait_for_selector("text=3 joined · 0 finished")
        until(lambda: {pupil.step("closing") for pupil in pupils} == {"closing"})
        teacher.wait_for_selector("text=3 joined · 3 finished")
        for pupil, device in zip(pupils, ("touch", "keyboard", "touch"), strict=True):
            assert saved(class_, pupil) == pupil.given == saved(class_, pupil, "colour")
            assert set(saved(class_, pupil, "input")) == {device}
            assert min(map(float, saved(class_, pupil, "rt_ms"))) >= 200
            assert pupil.screens == ["welcome", "instruction", "block"]
        until(lambda: "95% range" in pupils[0].text())
        assert "Class:" not in pupils[0].text()
        assert teacher.locator(".dot").count() == 0

        teacher.reload()  # the cookie holds the secret
        teacher.click("#reveal")
        until(lambda: teacher.locator(".dot").count() == 3)
        teacher.click(f"[aria-label='Drop this run: {pupils[2].name}']")
        until(lambda: teacher.locator(".dot").count() == 2)
        until(lambda: f"Class: {teacher.inner_text('.figure')}" in pupils[1].text())
        with teacher.expect_download(timeout=200_000) as download:
            teacher.click("#download")
        names = zipfile.ZipFile(download.value.path()).namelist()
        assert "report/report.html" in names
        assert sum(name.startswith("data/") and name.endswith(".csv") for name in names) == 2

        first = pupils[0].name
        pages[0].click("#next")
        with pages[0].expect_navigation():
            pages[0].click("#newcomer")
        assert until(lambda: pages[0].text_content("#name")) != first


@pytest.mark.journeys
def test_no_fault_loses_or_doubles_a_trial(devices, tmp_path):
    protocol = protocol_file(tmp_path, "trials = 16\nblock_size = 4\npractice = 0")
    with command(protocol, tmp_path / "out") as class_:
        teacher, page = devices.laptop(class_.projector), devices.phone()
        pupil = Player(page, class_.join)

        def is_level():
            return saved(class_, pupil) == pupil.given

        pupil.answer(1)
        page.reload()
        pupil.answer(1)

        page.evaluate(LOCK, True)
        page.evaluate(LOCK, False)
        pupil.step()
        pupil.go_to("paused")
        pupil.go_to("stimulus")

        # Without Wi-Fi the pupil gets into the next block, which was loaded ahead.
        until(is_level)
        page.context.set_offline(True)
        pupil.answer(3)
        assert len(saved(class_, pupil)) == 3
        page.context.set_offline(False)
        until(is_level)

        # The server stores a trial, but its reply is lost, and then the page is reloaded.
        page.route("**/trials?*", lambda route: (route.fetch(), route.abort()))
        pupil.answer(1)
        until(lambda: page.wait_for_timeout(1) or is_level())
        page.unroute_all(behavior="ignoreErrors")
        page.route("**/trials?*", lambda route: route.abort())
        pupil.answer(2)
        page.reload()
        assert len(saved(class_, pupil)) == 7
        page.unroute_all(behavior="ignoreErrors")
        pupil.answer(1)
        until(is_level)
        helpers = psutil.Process(class_.process.pid).children()

    pupil.answer(1)
    teacher.wait_for_selector("#lost")
    with command(protocol, tmp_path / "out") as again:
        assert (again.join, again.projector) == (class_.join, class_.projector)
        until(is_level)

        # A second tab takes over, and the first steps back.
        given, pupil = pupil.given, Player(page.context.new_page(), again.join)
        pupil.given = given
        page.wait_for_url("**/elsewhere")
        pupil.go_to("closing")
        teacher.wait_for_selector("text=1 joined · 1 finished")
    assert is_level()
    assert saved(class_, pupil, "trial") == [str(number) for number in range(1, 17)]
    assert set(saved(class_, pupil, "correct")) == {"1"}
    flags = saved(class_, pupil, "flags")
    assert [i for i, flag in enumerate(flags) if "page-hidden" in flag] == [2]
    assert [i for i, flag in enumerate(flags) if "resumed" in flag] == [1, 3, 9, 11]
    assert helpers
    until(lambda: all(not p.is_running() or p.status() == psutil.STATUS_ZOMBIE for p in helpers))


@pytest.mark.journeys
def test_a_lab_protocol_runs_by_keyboard_alone(devices, tmp_path):
    top = """consent = "May we?"\nquestions = ["age", "handedness"]\ncolour_check = true
    show_result = false\ntrials = 3\npractice = 2\npractice_criterion = 1"""
    with lesson(tmp_path, top) as class_:
        page = devices.laptop()
        pupil = Player(page, class_.join)
        pupil.go_to("consent")
        until(lambda: "May we?" in pupil.text())
        page.keyboard.press("Space")
        until(lambda: "close this page" in pupil.text())
        assert not list(class_.folder.glob("*.csv"))
        for key in ("k", "1", "5", "Backspace", "Numpad4", "Space", "1"):
            moment = pupil.look()[1]
            page.keyboard.press(key)
            until(lambda moment=moment: pupil.look()[1] != moment)
        scene = pupil.go_to("stimulus")
        wrong = next(colour for colour in ("red", "blue") if colour != stroop_seen(scene)[0])
        pupil.press(scene, wrong)
        until(lambda: pupil.look()[0]["name"] != "stimulus")
        pupil.go_to("closing")
        facts = class_.facts(pupil.name)
        assert facts["answers"] == {"age": "14", "handedness": "left"}
        assert (facts["colour_check"]["passed"], "consented" in facts) == (False, True)
        assert saved(class_, pupil, "phase") == ["practice"] * 4 + ["test"] * 3
        assert "correction" in pupil.screens
        assert " ms" not in until(pupil.text)


@pytest.mark.parametrize(("device", "hand"), [("phone", "full"), ("laptop", "four")])
@pytest.mark.journeys
def test_meschugge_1988_with_calls_and_no_go(devices, tmp_path, device, hand):
    top = "trials = 4\npractice = 0\nnogo_ms = 100\ncall_ms = 100"
    part = f'settings = {{ hand = "{hand}" }}\nshares = {{ incongruent = 1, nogo = 1 }}'
    with lesson(tmp_path, top, variant="meschugge-1988", part=part) as class_:

        def call_and_play_unless_no_go(scene):
            texts = [shape for shape in scene["shapes"] if shape["kind"] == "text"]
            # The command card is painted last.
            _, condition = stroop_seen({"shapes": texts[-1:]})
            return [] if condition == "congruent" else ["call", scene["targets"][0]["answer"]]

        pupil = Player(getattr(devices, device)(), class_.join, call_and_play_unless_no_go)
        pupil.go_to("closing")
        rows = class_.rows(pupil.name)
    played = [row for row in rows if row["condition"] != "nogo"]
    assert [["call", row["response"]] for row in played] == list(filter(None, pupil.given))
    assert all(0 < float(row["call_ms"]) < float(row["rt_ms"]) for row in played)
    assert [row["correct"] for row in rows if row["condition"] == "nogo"] == ["1", "1"]

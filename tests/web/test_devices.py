"""Dark modes, power saving, missing time stamps and turned phones, acted out in Chromium."""

import io

import pytest
from PIL import Image

from strooplab.experiments.design.study import load_study
from strooplab.rules.base import Stimulus
from strooplab.rules.meschugge import Meschugge
from strooplab.stimuli.palette import load_palette
from strooplab.web.classroom.pupil_run import PupilRun
from support.classroom import Caller, Player, protocol_file, served, stroop_answers, until
from support.phone_table import phone_table

INKS = {tuple(bytes.fromhex(load_palette("standard")[ink][1:])) for ink in Meschugge().colours}
COMMAND = Stimulus("red", "blue", "colour", hand=Meschugge().cards())
PATIENT = {"deadline_ms": 30_000, "fixation_ms": 100}

SAVE_POWER = """{
  const next = requestAnimationFrame;
  window.requestAnimationFrame = (then) => next(() => next(then));
}"""
STAMP = "Object.defineProperty(KeyboardEvent.prototype, 'timeStamp', { get: () => %s })"
NO_TAP_STAMP = STAMP.replace("KeyboardEvent", "PointerEvent") % 0
DIM_CANVAS = """{
  const { set } = Object.getOwnPropertyDescriptor(CanvasRenderingContext2D.prototype, "fillStyle");
  Object.defineProperty(CanvasRenderingContext2D.prototype, "fillStyle", {
    set(colour) { set.call(this, `color-mix(in srgb, ${colour} 70%, black)`); },
  });
}"""
DIM_DRAWINGS = """{
  const { drawImage } = CanvasRenderingContext2D.prototype;
  CanvasRenderingContext2D.prototype.drawImage = function (...what) {
    this.filter = "brightness(0.7)";
    drawImage.apply(this, what);
  };
}"""
INVERT = """addEventListener("DOMContentLoaded", () => {
  document.documentElement.style.filter = "invert(1) hue-rotate(180deg)";
})"""
HIDE_PIXELS = (
    """CanvasRenderingContext2D.prototype.getImageData = () => ({ data: [9, 99, 199, 255] })"""
)


@pytest.fixture(scope="module")
def class_(tmp_path_factory):
    folder = tmp_path_factory.mktemp("class")
    study = load_study(str(protocol_file(folder, "trials = 24\npractice = 0")))
    with served(study, folder / "out") as class_:
        yield class_


def pupil_with(page, class_, script=""):
    page.add_init_script(script)
    return Player(page, class_.join)


def rows(class_, pupil, count):
    return until(lambda: len(found := class_.rows(pupil.name)) == count and found)


def colours(page):
    image = Image.open(io.BytesIO(page.screenshot())).convert("RGB")
    return {rgb for count, rgb in image.getcolors(10**6) if count > 20}


def darken(page):
    """Chromium's own dark mode for web pages, as on Android."""
    session = page.context.new_cdp_session(page)
    session.send("Emulation.setAutoDarkModeOverride", {"enabled": True})
    return page


@pytest.mark.journeys
def test_chromiums_dark_and_contrast_modes_leave_the_inks_alone(devices, class_, tmp_path):
    def in_each_mode():
        return darken(devices.phone()), devices.phone(forced_colors="active")

    for page in in_each_mode():
        # The mode is at work: it changes an ink that is not on a canvas.
        page.set_content('<body style="background: #ffd91f">')
        assert not INKS & colours(page)
        pupil = Player(page, class_.join)
        pupil.go_to("stimulus")
        assert colours(page) >= INKS
        pupil.answer(1)
        assert "recoloured" not in rows(class_, pupil, 1)[0]["flags"]

    with phone_table("meschugge-2009", tmp_path, phones=2, protocol=PATIENT) as game:
        pages = in_each_mode()
        for page in pages:
            page.goto(game.url)
        game.start(2, [COMMAND])
        for page in pages:
            page.wait_for_selector("[data-scene=stimulus]")
            assert colours(page) >= INKS


@pytest.mark.parametrize(
    ("script", "changed"),
    [(DIM_CANVAS, True), (DIM_DRAWINGS, True), (INVERT, True), (HIDE_PIXELS, False)],
    ids=["canvas", "drawings", "filter", "only a guard against fingerprinting"],
)
def test_changed_inks_are_noticed_and_said(devices, class_, script, changed):
    pupil = pupil_with(devices.phone(), class_, script)
    pupil.go_to("welcome")
    assert ("dark mode" in pupil.page.inner_text("#device")) == changed
    pupil.answer(1)
    assert pupil.page.is_hidden("#device")
    assert ("recoloured" in rows(class_, pupil, 1)[0]["flags"]) == changed


@pytest.mark.parametrize("stamp", ["0", "Date.now()"])
def test_a_key_without_a_true_time_stamp_counts_and_is_named(devices, class_, stamp):
    pupil = pupil_with(devices.laptop(), class_, STAMP % stamp)
    pupil.go_to("stimulus")
    pupil.page.wait_for_timeout(200)
    pupil.answer(1)
    pupil.page.keyboard.press("x")
    pupil.touch = True  # so that the next answer is a click
    pupil.answer(1)
    by_key, by_mouse = rows(class_, pupil, 2)
    assert (by_key["correct"], by_key["timestamp"]) == ("1", "browser-handler")
    assert 200 < float(by_key["rt_ms"]) <= float(by_key["duration_ms"])
    assert (by_mouse["input"], by_mouse["timestamp"]) == ("mouse", "browser-event")


@pytest.mark.journeys
def test_a_phone_that_saves_power_is_told_listed_and_flagged(devices, class_):
    teacher, pupil = (
        devices.laptop(class_.projector),
        pupil_with(devices.phone(), class_, SAVE_POWER),
    )
    pupil.go_to("welcome")
    assert "power saving" in pupil.page.inner_text("#device")
    item = teacher.locator("#pupils li", has_text=pupil.name)
    assert "Slow screen" in item.inner_text() and "dark mode" not in item.inner_text()
    pupil.answer(1)
    assert "slow-frames" in rows(class_, pupil, 1)[0]["flags"]


@pytest.mark.parametrize(("count", "faults"), [(1, []), (2, ["slow-frames", "recoloured"])])
def test_the_list_names_faults_of_over_5_percent_of_trials_also_after_a_restart(
    class_, count, faults
):
    caller = Caller(class_)
    trials = stroop_answers(caller.leg())
    for trial in trials[:count]:
        trial["flags"] = ["slow-frames", "recoloured"]
    caller.send(*trials).raise_for_status()
    assert class_.teacher("state").json()["pupils"][-1]["device"] == faults
    token_file = class_.room.roster.find(caller.token).latest.token_file
    assert PupilRun.load(class_.room.lesson, token_file).device_faults == faults


@pytest.mark.journeys
def test_a_games_phone_reports_the_same_faults(devices, tmp_path):
    with phone_table("confusion", tmp_path, phones=1, bots=1, protocol=PATIENT) as game:
        page = devices.laptop()
        page.add_init_script(";".join((SAVE_POWER, INVERT, NO_TAP_STAMP)))
        page.goto(game.url)
        page.wait_for_selector("text=Turn off power saving")
        (seat,) = game.hub.joined()
        until(lambda: seat.device_faults == ("slow-frames", "recoloured"))
        page.evaluate("document.documentElement.style.filter = ''")
        until(lambda: seat.device_faults == ("slow-frames",))
        game.start(1, game.setup.table([seat]).match.stimuli[:1])
        page.wait_for_selector("[data-scene=stimulus]")
        page.mouse.click(100, 540)
        row = game.rows(1)[0]
    assert row["timestamp"] == "browser-handler"
    assert "slow-frames" in row["flags"] and "recoloured" not in row["flags"]


@pytest.mark.journeys
def test_a_phone_that_is_turned_gets_the_layout_for_it_and_loses_no_trial(devices, tmp_path):
    top = 'consent = "May we?"\nquestions = ["age"]\ntrials = 3\npractice = 0'
    with served(load_study(str(protocol_file(tmp_path, top))), tmp_path / "out") as class_:
        pupil = Player(devices.phone(), class_.join)

        def turn(width, height, scene_height):
            pupil.page.set_viewport_size({"width": width, "height": height})
            until(lambda: pupil.look()[0]["height"] == scene_height)

        for name in ("consent", "question", "instruction"):
            pupil.go_to(name)
            turn(844, 390, 768)
            turn(390, 750, 1400)
        pupil.go_to("stimulus")
        pupil.page.set_viewport_size({"width": 667, "height": 320})
        assert pupil.answer(1)["height"] == 768
        assert pupil.screens[-1] == "paused"
        pupil.step()
        assert [row["response"] for row in rows(class_, pupil, 2)] == pupil.given

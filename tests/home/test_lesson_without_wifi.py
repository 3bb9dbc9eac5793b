"""A lesson with no shared network: from the form, through phones and a webcam, to the reveal."""

import json
import re
from contextlib import closing

import pytest
from playwright.sync_api import expect

from strooplab.analysis.results.class_headlines import class_headlines
from strooplab.analysis.results.summary import summarise
from strooplab.app.lesson.own_experiment import OwnExperiment, WordList, write_protocol
from strooplab.data.readers import read
from strooplab.stimuli.palette import load_palette
from support.browser import WAIT_MS, Devices, chromium_path
from support.classroom import analysed, protocol_file
from support.home import button, choose, go_to, opened_by, saved_by, see, start_page
from support.photographs import VIEWS, photograph
from support.published import collected, published

pytestmark = pytest.mark.journeys
expect.set_options(timeout=WAIT_MS)
FOOD, ROOM = "cake, rice, soup", "desk, lamp, sofa"
SMALL = {"viewport": {"width": 320, "height": 553}, "device_scale_factor": 2}
COUNT_TONES = """const start = OscillatorNode.prototype.start;
OscillatorNode.prototype.start = function (...at) {
  window.tones = (window.tones ?? 0) + 1;
  start.apply(this, at);
};"""
# The pupil sits in the page, so that a busy machine cannot make six of them miss their deadline.
PUPIL = """(inks, slow) => Object.defineProperty(HTMLDivElement.prototype, "scene", {
  set(scene) {
    const texts = scene.shapes.filter(({ kind }) => kind === "text");
    const word = texts.sort((a, b) => b.size - a.size)[0];
    const due = scene.name === "stimulus" ? inks[word.fill] : "continue";
    const target = scene.targets.find(({ answer }) => answer === due);
    if (!target) return;
    const tap = () => {
      const { clientWidth: width, clientHeight: height } = this;
      const scale = Math.min(width / scene.width, height / scene.height);
      const clientX = width / 2 + (target.x - scene.width / 2) * scale;
      const clientY = height / 2 + (target.y - scene.height / 2) * scale;
      const at = { pointerType: "touch", clientX, clientY };
      this.dispatchEvent(new PointerEvent("pointerdown", at));
    };
    setTimeout(tap, 250 + 60 * slow.includes(word.text) + 40 * Math.random());
  },
})"""


def screens_of(devices, index, count, palette="standard"):
    """By code name, the last screen of each of so many small phones, which all answer at once."""
    inks = json.dumps({shade: name for name, shade in load_palette(palette).items()})
    pages, screens = [devices.phone(**SMALL) for _ in range(count)], {}
    for number, page in enumerate(pages, 1):
        page.add_init_script(f"({PUPIL})({inks}, '{FOOD}')")
        page.goto(f"{index.as_uri()}?number={number}")
    for page in pages:
        page.tap("#enlarge", timeout=5 * WAIT_MS)
        screens[page.text_content("#name")] = page.screenshot()
        page.context.close()
    return screens


@pytest.mark.timeout(600)
def test_the_pupils_own_experiment_is_handed_in_by_showing_the_phone(devices, tmp_path):
    with start_page(tmp_path) as home:
        page = devices.laptop(f"{home.url}#teach")
        page.get_by_text("The pupils' own experiment").click()
        page.get_by_label("Name of the experiment").fill("Hungry?")
        for number, (name, words) in enumerate((("food", FOOD), ("room", ROOM)), 1):
            page.get_by_label(f"Name of list {number}").fill(name)
            page.get_by_label(f"Words of list {number}").fill(words)
        button(page, "Preview and check").click()
        see(page, "one odd word can decide")
        expect(page.get_by_role("img", name="as pupils will see it")).to_have_count(2)
        button(page, "Save the experiment").click()
        see(page, "“Hungry?” is saved, and ticked")
        expect(page.get_by_role("checkbox", name="Hungry?")).to_be_checked()
        page.get_by_text("Homework, or no").click()
        page.get_by_role("combobox", name="Length", exact=True).select_option("24 trials")
        button(page, "Make the page").click()
        see(page, "With 24 trials, the words cannot all come as often")
        screens = screens_of(devices, saved_by(page, "index.html", tmp_path), len(VIEWS) + 1)

        *in_line, (late, late_screen) = screens.items()
        frames = [
            photograph(screen, view) for (_, screen), view in zip(in_line, VIEWS, strict=True)
        ]
        # Unequal times in view, so that no pace of the projector's can miss a phone in every round.
        film = tmp_path / "camera.mjpeg"
        film.write_bytes(b"".join(frame * (20 + 3 * i) for i, frame in enumerate(frames)))
        (tmp_path / "late.jpg").write_bytes(photograph(late_screen, "tilted"))
        (tmp_path / "empty.jpg").write_bytes(b"")

        button(page, "Collect in class").click()
        address = page.get_by_role("link", name="Open the projector").get_attribute("href")
        fake = ["--use-fake-ui-for-media-stream", "--use-fake-device-for-media-stream"]
        with_camera = devices.browser.browser_type.launch(
            executable_path=chromium_path(),
            args=[*fake, f"--use-file-for-fake-video-capture={film}"],
        )
        with closing(with_camera):
            projector = (own := Devices(with_camera)).laptop()
            projector.add_init_script(COUNT_TONES)
            projector.goto(address)
            expect(projector.locator("#collect")).to_be_visible()
            expect(projector.locator("#qr")).to_be_hidden()
            projector.click("#collect button")
            handed_in = projector.locator("#handed-in li")
            expect(handed_in).to_have_count(len(in_line), timeout=3 * WAIT_MS)
            projector.set_input_files(
                "#photographs", [tmp_path / "empty.jpg", tmp_path / "late.jpg"]
            )
            expect(handed_in.first).to_have_text(late)
            expect(projector.locator("#unread")).to_have_text("No result can be read in empty.jpg.")
            assert sorted(handed_in.all_inner_texts()) == sorted(screens)
            assert projector.evaluate("tones") >= 2 * len(screens)
            button(projector, re.compile("^Close$")).click()
            expect(projector.locator("#count")).to_have_text("6 joined · 6 finished")
            projector.click("#reveal")

            (folder,) = home.folder.glob("classes/*")
            (row, *_) = analysed(folder)["analyses"][0]["follow_ups"]
            ms, low, high = (
                f"{round(row[key]):+d}".replace("-", "−")
                for key in ("difference", "ci_low", "ci_high")
            )
            expect(projector.locator("#findings .dot")).to_have_count(row["participants"])
            expect(projector.locator("#findings h2")).to_have_text("Hungry? · room − food")
            expect(projector.locator("#findings .figure")).to_have_text(f"{ms} ms")
            expect(projector.locator("#findings .range")).to_have_text(
                f"95% range: {low} to {high} ms"
            )
            assert (row["participants"], own.faults) == (6, [])

        go_to(page, "Analyse")
        choose(page, "Choose files", tmp_path / "late.jpg")
        expect(page.get_by_label("Add to").locator(":checked")).to_contain_text("Class ·")

        go_to(page, "Teach")
        button(page, "End the class").click()
        page.get_by_role("dialog").get_by_role("button", name="End the class").click()
        see(page, "The class has ended")
        button(page, "Go on").click()
        see(page, "Pupils need no connection to this computer")


def test_homework_of_two_tasks_is_dropped_first_and_then_becomes_a_class(devices, tmp_path):
    with start_page(tmp_path) as home:
        page = devices.laptop(f"{home.url}#teach")
        page.get_by_text("The pupils' own experiment").click()
        page.get_by_text("Load a protocol file").click()
        choose(page, "Choose files", protocol_file(tmp_path, "trials = 9\npractice = 0"))
        see(page, "“quick” is saved")
        guide = opened_by(page, "Guide and lesson plan")
        expect(guide.get_by_role("heading", name="Teacher's guide")).to_be_visible()
        guide.close()
        page.get_by_text("Homework, or no").click()
        page.get_by_role("combobox", name="No. 2").select_option("quick")
        page.get_by_role("checkbox", name="colour-blind").last.check()
        button(page, "Make the page").click()
        screens = screens_of(devices, saved_by(page, "index.html", tmp_path), 2, "colour-blind")
        for name, screen in screens.items():
            (tmp_path / f"{name}.png").write_bytes(screen)

        go_to(page, "Analyse")
        choose(page, "Choose files", *tmp_path.glob("*.png"))
        see(page, "2 participants · 36 test trials")
        button(page, "Make a class of these results").click()
        projector = opened_by(page, "Open the projector")
        projector.click("#reveal")
        expect(projector.locator("#findings .dot")).to_have_count(4)
        expect(projector.locator(".comparison h3")).to_have_text("“Stroop” minus “Stroop (no. 2)”")
        projector.click("#compare")
        expect(projector.locator("#beside")).to_contain_text("Many Labs 3")
        button(page, "End the class").click()
        page.get_by_role("dialog").get_by_role("button", name="End the class").click()
        see(page, "with 36 trials saved")


def test_a_pupil_sees_what_the_class_will_be_shown_of_them(devices, tmp_path):
    lists = [WordList.typed("food", FOOD), WordList.typed("room", ROOM)]
    own = write_protocol(OwnExperiment(title="Hungry?", language="en", lists=lists), tmp_path / "a")
    inks = json.dumps({shade: name for name, shade in load_palette("standard").items()})
    page = devices.phone(**SMALL)
    page.add_init_script(f"({PUPIL})({inks}, '{FOOD}')")
    page.goto(published(own, tmp_path, {"trials": 24}).as_uri())
    with page.expect_download(timeout=6 * WAIT_MS) as download:
        page.tap("#save", timeout=5 * WAIT_MS)
    download.value.save_as(tmp_path / "result.txt")
    (session,) = collected(tmp_path / "data", tmp_path / "result.txt").sessions
    (people,) = class_headlines(summarise(read(session.path))).pupils.values()
    due = people[session.participant]
    name, *figures, _ = page.locator("#cards p").all_text_contents()
    shown = re.findall(r"[-+]\d+", " ".join(figures).replace("−", "-"))
    assert name == "room − food" and "your time with “room” minus" in page.text_content("#meaning")
    assert list(map(int, shown)) == pytest.approx([due.ms, *due.ci95_ms], abs=0.51)

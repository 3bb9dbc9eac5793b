"""Whole lessons in Chromium, from the command to comparisons that equal those of `analyze`."""

import shlex
import signal
import zipfile
from random import Random

import openpyxl
import pytest
from playwright.sync_api import expect

from support.browser import WAIT_MS
from support.classroom import (
    Caller,
    Player,
    analysed,
    command,
    lesson_of,
    like_people,
    protocol_file,
    stroop_seen,
    timed,
    until,
)

pytestmark = pytest.mark.journeys
expect.set_options(timeout=WAIT_MS)
QUICK = "trials = 9\npractice = 0"


def players(devices, class_, count):
    rng, pages = Random(1), [(devices.phone, devices.laptop)[i % 2]() for i in range(count)]

    def like_a_person(scene):
        ink, condition = stroop_seen(scene)
        pages[0].wait_for_timeout(200 + 60 * (condition == "incongruent") + rng.randrange(40))
        return ink

    return [Player(page, class_.join, like_a_person) for page in pages]


def signed(ms):
    return f"{round(ms):+d}".replace("-", "−")


def assert_shown(teacher, ms, low, high, p):
    shown = teacher.locator(".comparison")
    expect(shown.locator(".range")).to_have_text(f"95% range: {signed(low)} to {signed(high)} ms")
    # The figure is the difference of the two whole numbers beside it.
    figure = shown.locator(".figure").inner_text().removesuffix(" ms").replace("−", "-")
    assert int(figure) == pytest.approx(ms, abs=1)
    said = shown.locator(".sentences p").first.inner_text()
    assert f"{max(p, 0.001):.3f})" in said
    assert ("could be chance" in said) == (p >= 0.05)


def test_a_class_takes_two_tasks_and_gets_its_pack(devices, tmp_path):
    task = protocol_file(tmp_path, QUICK)
    with command([task, f"{task}:fr"], tmp_path / "out") as class_:
        teacher = devices.laptop(class_.projector)
        with teacher.expect_popup() as popup:
            teacher.click("#worksheet")
        expect(popup.value.get_by_text("Consent: read this first")).to_be_visible()
        popup.value.close()
        pupils = players(devices, class_, 3)
        names = [pupil.go_to("closing") and pupil.name for pupil in pupils]
        teacher.click("#next")
        teacher.click("[data-kind=planned] button")
        expect(teacher.locator("#task")).to_have_text("Stroop, French words")
        for pupil in pupils:
            until(lambda pupil=pupil: "Next: Stroop, French words" in pupil.text())
            pupil.press(pupil.look()[0], "continue")
            pupil.answer(2)
            pupil.page.reload()
            pupil.go_to("closing")
        assert [pupil.page.text_content("#name") for pupil in pupils] == names
        expect(teacher.locator("#count")).to_have_text("3 joined · 3 finished")
        teacher.click("#reveal")
        expected = analysed(class_.folder)["comparisons"][0]
        assert expected["participants"] == 3
        assert_shown(teacher, expected["difference"], *expected["ci95"], expected["p_holm"])
        assert (teacher.locator("svg").count(), teacher.locator("svg .dot").count()) == (1, 6)

        pupil = pupils[0]
        until(lambda: "Class:" in pupil.text())
        pupil.press(pupil.look()[0], "continue")
        figure = teacher.locator(".comparison .figure").inner_text()
        until(lambda: figure in pupil.text() and "minus" in pupil.text())
        with teacher.expect_download(timeout=200_000) as download:
            teacher.click("#download")
        zipfile.ZipFile(download.value.path()).extractall(tmp_path / "pack")
    sheet = openpyxl.load_workbook(tmp_path / "pack" / "class.xlsx").worksheets[0]
    assert [cell.value for cell in sheet["A"][1:]] == sorted(names)
    assert analysed(tmp_path / "pack")["comparisons"][0]["p"] == pytest.approx(expected["p"])


def test_a_class_is_dealt_into_two_groups(devices, tmp_path):
    task = protocol_file(tmp_path, QUICK)
    with command([task, f"{task}:de"], tmp_path / "out", "--groups") as class_:
        teacher = devices.laptop(class_.projector)
        for pupil in players(devices, class_, 4):
            pupil.go_to("closing")
        expect(teacher.locator("#count")).to_have_text("4 joined · 4 finished")
        assert sorted(teacher.locator("#pupils .group").all_inner_texts()) == list("AABB")
        teacher.click("#reveal")
        found = analysed(class_.folder)
        (planned,) = found["analyses"]
        row = next(
            row
            for row in planned["follow_ups"]
            if (row["compared"], row["measure"]) == ("condition:group", "rt_ms")
        )
        welch = (row[f"{name}_welch"] for name in ("ci_low", "ci_high", "p_holm"))
        assert_shown(teacher, row["difference"], *welch)
        assert teacher.locator("svg .task").all_text_contents() == [
            "Group A: Stroop",
            "Group B: Stroop, German words",
        ]


def test_pupils_who_share_a_device_each_find_their_result(devices, tmp_path):
    with lesson_of(tmp_path / "out", str(protocol_file(tmp_path, QUICK))) as class_:
        (pupil,) = players(devices, class_, 1)
        page = pupil.page
        pupil.go_to("closing")
        first = pupil.name
        class_.teacher("switch", closed=True)
        page.click("#next")
        page.click("#newcomer")
        expect(page.locator("#refused")).to_contain_text("full or closed")
        page.reload()
        pupil.go_to("closing")
        assert page.text_content("#name") == first

        class_.teacher("switch", closed=False)
        page.click("#next")
        with page.expect_navigation():
            page.click("#newcomer")
        pupil.go_to("closing")
        second = page.text_content("#name")
        (result,) = class_.results()
        own = {dot["name"]: dot["ms"] for dot in result["dots"]}
        assert own.keys() == {first, second}
        for name in (first, second):
            page.click("#next")
            with page.expect_navigation():
                page.get_by_role("button", name=name).click()
            pupil.go_to("closing")
            until(lambda: f"Class: {result['figure']}" in pupil.text())
            assert f"{signed(own[name])} ms" in pupil.text()


def test_the_projector_through_a_reveal_a_withdrawal_and_a_stop(devices, tmp_path):
    with command("stroop", None, "--trials", 12, "--practice", 0, cwd=tmp_path) as class_:
        (class_.folder,) = tmp_path.glob("data/class-*")
        teacher = devices.laptop(class_.projector)
        leaves, *stay = like_people([Caller(class_) for _ in range(3)], 100)
        careless = Caller(class_)
        leg = careless.leg()
        careless.send(*(timed(leg, i, "") for i in range(10)))
        teacher.dblclick("#reveal", delay=100)
        expect(teacher.locator(".dot")).to_have_count(3)
        teacher.wait_for_timeout(700)
        assert class_.teacher("state").json()["results"]

        item = teacher.locator("#pupils li", has_text=careless.name)
        expect(item.locator(".doubt")).to_be_visible()
        item.locator("b").evaluate("name => name.append('-88')")
        name, mark, button = (
            item.locator(each).bounding_box() for each in ("b", ".doubt", "button")
        )
        assert item.locator("b").evaluate("name => name.scrollWidth <= name.clientWidth")
        assert mark["y"] >= name["y"] + name["height"] - 1
        assert min(button["width"], button["height"]) >= 40

        for path in class_.folder.glob(f"{leaves.name}_*"):
            path.unlink()
        expect(teacher.locator(".dot")).to_have_count(2)
        expect(teacher.locator("#pupils")).not_to_contain_text(leaves.name)
        figure = (
            f"{signed(analysed(class_.folder)['variants']['stroop']['stroop_effect']['ms'])} ms"
        )
        expect(teacher.locator(".figure")).to_have_text(figure)
        assert class_.teacher("drop", name=leaves.name, dropped=True).status_code == 404
        expect(teacher.locator("#problem")).to_contain_text("Withdrawn")

        class_.process.send_signal(signal.SIGINT)
        class_.process.wait(60)
        expect(teacher.locator("#lost")).to_be_visible()
        words = shlex.split(teacher.inner_text("#lost code"))
    with command([], None, *words[words.index("classroom") + 1 :], cwd=tmp_path):
        expect(teacher.locator("#lost")).to_be_hidden()
        expect(teacher.locator("#pupils")).to_contain_text(stay[0].name)
        expect(teacher.locator(".figure")).to_have_text(figure)

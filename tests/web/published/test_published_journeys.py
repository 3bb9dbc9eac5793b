"""From `publish` to a report, in Chromium."""

import json
import time

import pytest

from strooplab.analysis.results.headlines import headlines_of_files
from strooplab.stimuli.headline_result import HeadlineWords
from strooplab.stimuli.language import load_language
from support.classroom import protocol_file, until
from support.command import strooplab
from support.published import (
    FROZEN,
    Visitor,
    collected,
    facts_of,
    first_answer,
    hosted,
    published,
    rows_of,
    stroop_or_simple,
)

pytestmark = pytest.mark.journeys


def unhurried(scene):
    time.sleep(0.25)  # a faster answer would not count
    return stroop_or_simple(scene)


def headline_lines(page):
    return page.locator(".card p").all_text_contents()


def pythons_headline_lines(*sessions):
    headlines = headlines_of_files(session.path for session in sessions).values()
    words = [HeadlineWords(headline, load_language("en")) for headline in headlines]
    return [line for w in words for line in (w.name, w.figure, w.interval, " · ".join(w.details))]


@pytest.mark.parametrize("variant", ["stroop", "confusion-pro", "meschugge-1988"])
def test_a_game_from_a_host_and_from_a_lone_file_to_its_report(devices, tmp_path, variant):
    protocol = protocol_file(tmp_path, "trials = 12\npractice = 1\ncall_ms = 50", variant)
    index = published(protocol, tmp_path)
    choose = stroop_or_simple if variant == "stroop" else first_answer
    with hosted(index.parent) as host:
        phone = Visitor(devices.phone(), f"{host.url}/?code=Ann", choose)
        laptop = Visitor(devices.laptop(), index.as_uri(), choose)
        for visitor in (phone, laptop):
            visitor.answer(5)
            visitor.page.reload()
            visitor.finish()
        assert set(host.asked) == {"/?code=Ann"}
    files = [phone.save(tmp_path, lambda: phone.page.tap("#save")), laptop.save(tmp_path)]
    done = collected(tmp_path / "data", *files)

    assert (done.damaged, done.warnings) == ([], [])
    assert [session.participant for session in done.sessions] == ["Ann", laptop.name]
    for visitor, session in zip((phone, laptop), done.sessions, strict=True):
        rows = rows_of(session)
        assert [row["response"] for row in rows] == visitor.given
        assert [row["phase"] for row in rows].count("test") == 12
        assert [i for i, row in enumerate(rows) if "resumed" in row["flags"]] == [5]
        assert {row["input"] for row in rows} == {"touch" if visitor is phone else "keyboard"}
        assert all(row["correct"] == "1" for row in rows) or variant != "stroop"
        assert facts_of(session)["finished"]
        assert headline_lines(visitor.page) == pythons_headline_lines(session)
    report = tmp_path / "report"
    told = strooplab("analyze", tmp_path / "data", "--json", "--out", report)
    assert list(json.loads(told.stdout)["variants"]) == [variant]
    assert "Ann" in next(report.glob("*.html")).read_text("utf-8")


def test_a_study_with_all_that_a_protocol_can_ask(devices, tmp_path):
    top = (
        'consent = "May we? </script>"\nquestions = ["age", "handedness"]\ncolour_check = true\n'
        'groups = ["x", "y"]\nassign = "named"\ncounterbalance = ["keys"]\nshow_result = false\n'
        'language = "en"\ntrials = 6\npractice = 1'
    )
    with hosted(tmp_path) as host:
        link, note = f"{host.url}/done?id={{participant}}", "To <b>Ms Li</b>"
        published(protocol_file(tmp_path, top), tmp_path, completion_url=link, note=note)
        page = devices.laptop(f"{host.url}/site/?code=A", permissions=["clipboard-read"])
        page.wait_for_selector("#reason:has-text('missing value: group')")

        url = f"{host.url}/site/?PROLIFIC_PID=A%26B&number=3&group=Y"
        visitor = Visitor(page, url)
        visitor.go_to("question")
        for answer in ("4", "erase", "2", "7", "continue", "1"):
            visitor.choose_on(answer)
        for _ in range(12):
            visitor.choose_on("0")
        visitor.go_to("stimulus")
        visitor.choose = lambda scene: "red" if stroop_or_simple(scene) != "red" else "blue"
        visitor.go_to("correction")
        visitor.choose = stroop_or_simple
        visitor.answer(3)

        # A second tab takes over, and the first can then be closed.
        second = Visitor(page.context.new_page(), url)
        page.wait_for_selector("#elsewhere")
        page.close()
        second.finish()
        page = second.page
        assert headline_lines(page) == [] and note in page.inner_text("#hand-in")
        assert not page.is_visible("#complete")
        page.click("#copy")
        page.wait_for_selector("#complete")
        code = page.evaluate("navigator.clipboard.readText()")
        page.reload()
        page.wait_for_selector("#complete")
        with page.context.expect_page() as opened:
            page.keyboard.press("Space")
        assert opened.value.url == f"{host.url}/done?id=A%26B"
    (session,) = collected(tmp_path / "data", code).sessions
    rows, facts = rows_of(session), facts_of(session)
    assert [row["response"] for row in rows] == visitor.given + second.given
    assert [row["correct"] for row in rows] == ["0"] + ["1"] * 6
    assert {(row["participant"], row["group"]) for row in rows} == {("A&B", "y")}
    assert (facts["number"], facts["key_mapping"], len(facts["resumes"])) == (3, 1, 1)
    assert facts["answers"] == {"age": "27", "handedness": "right"} and facts["consented"]
    assert (facts["colour_check"]["items"], facts["colour_check"]["passed"]) == (12, False)


def test_without_storage_a_page_warns_and_still_shares_its_result(devices, tmp_path):
    index = published(protocol_file(tmp_path, "trials = 3\npractice = 0"), tmp_path)
    page = devices.phone()
    page.add_init_script(
        """Object.defineProperty(window, "localStorage", { get() { throw new Error("denied"); } });
        navigator.canShare = () => true;
        navigator.share = async ({ files }) => void (window.shared = await files[0].text());"""
    )
    visitor = Visitor(page, index.as_uri())
    page.wait_for_selector("#no-storage")
    visitor.finish()
    page.tap("#share")
    shared = until(lambda: page.evaluate("window.shared"))
    assert [session.trials for session in collected(tmp_path / "data", shared).sessions] == [3]


def test_publishing_again_cuts_nobody_short_and_a_device_can_be_passed_on(devices, tmp_path):
    protocol = protocol_file(tmp_path, "trials = 4\npractice = 0")
    visitor = Visitor(devices.laptop(), published(protocol, tmp_path).as_uri())
    visitor.answer(2)
    published(protocol, tmp_path, note="By Friday")
    visitor.page.reload()
    visitor.finish()
    files = [visitor.save(tmp_path)]
    visitor.page.click("#again")
    with visitor.page.expect_navigation():
        visitor.page.click("#yes")
    visitor.finish()
    done = collected(tmp_path / "data", *files, visitor.save(tmp_path))
    assert len(visitor.given) == 8
    assert len({session.participant for session in done.sessions}) == 2 and not done.warnings


def test_two_who_share_a_small_phone_can_both_show_their_qr_code(devices, tmp_path):
    index = published(protocol_file(tmp_path, "trials = 4\npractice = 0"), tmp_path)
    page = devices.phone(viewport={"width": 320, "height": 553}, device_scale_factor=2)
    visitor = Visitor(page, index.as_uri())
    visitor.finish()
    assert page.locator("#enlarge").bounding_box()["y"] < 470  # it begins in view
    names = [page.text_content("#name")]
    page.tap("#again")
    with page.expect_navigation():
        page.tap("#yes")
    visitor.finish()
    names.append(page.text_content("#name"))
    for name, control in zip(names, ("#earlier button", "#enlarge"), strict=True):
        page.tap(control)
        page.screenshot(path=(picture := tmp_path / f"{name}.png"))
        page.tap("#large")
        (session,) = collected(tmp_path / "data", picture, page=[index]).sessions
        assert session.participant == name


def test_a_result_from_the_frozen_page_is_collected(devices, tmp_path):
    visitor = Visitor(devices.laptop(), (FROZEN / "index.html").as_uri())
    visitor.finish()
    (session,) = collected(tmp_path / "data", visitor.save(tmp_path)).sessions
    assert [(row["response"], row["correct"]) for row in rows_of(session)] == [
        (answer, "1") for answer in visitor.given
    ]

"""The daily test as it is shipped, through the phone's page alone, with a simulated person."""

import csv
import json
import re

import pytest
from playwright.sync_api import expect

from strooplab.analysis.trend import wording
from strooplab.analysis.trend.diary import session_rows
from strooplab.analysis.trend.page import page_html
from strooplab.app.trend import TrendRequest, trend
from support.classroom import until
from support.daily_phone import FROZEN, Phone
from support.published import collected, hosted, published

pytestmark = pytest.mark.journeys


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    with hosted(published("daily", tmp_path_factory.mktemp("daily")).parent) as host:
        yield f"{host.url}/"


def trend_of_backups(folder, *backups):
    for backup in backups:
        assert collected(folder / "history", backup).damaged == []
    return trend(TrendRequest(paths=[folder / "history"])).trend


def as_trend_says(found):
    """Each session's figure, verdict and usual range."""
    return [
        None
        if day["left_out"]
        else (wording.score(day), str(wording.headline(day)), wording.usual_ends(day))
        for day in session_rows(found.sessions)
    ]


def as_the_phone_says(figure, verdict, remarks):
    if not remarks:
        return None
    usual = re.search(r"range: (\S+) to (\S+) ", remarks)
    return figure.split()[0], verdict, list(usual.groups()) if usual else ["–", "–"]


def test_thirty_days_an_experiment_a_backup_and_a_restore(devices, url, tmp_path):
    phone = Phone(devices, f"{url}?code=Zoë")
    page, shown, answers = phone.page, [], []
    phone.go_to("experiment")
    page.fill("#experiment-tag", "Coffee")
    page.tap("#begin")
    phone.go_to("today")
    for day in (*range(9), *range(11, 32)):
        phone.return_on(day)
        page.wait_for_selector("#start")
        has_coffee = "today is a day WITH “" in "".join(page.locator("#lot").all_inner_texts())
        ms = {13: 1100, 30: 838}.get(day, 650 + 80 / (day + 1) - 35 * has_coffee)
        shown.append(phone.take_test(ms=ms))
        answers += page.locator(".answer").all_inner_texts()
        if day == 13:
            page.tap("#leave-out")
            shown[-1] = phone.result()
        page.fill("#tag-name", "sleep=6,5" if day == 5 else "")
        phone.done()
        if day == 15:  # the browser has cleared its storage, in the middle of the experiment
            early = phone.save("backup", tmp_path)
            halfway = page_html(trend_of_backups(tmp_path, early))
            assert "“coffee” is not compared here until" in halfway
            phone = Phone(devices, url, day)
            page = phone.page
            assert phone.restore(early, "same-phone").endswith("“Zoë”: 14. New here: 14.")
            until(lambda own=page: own.evaluate("Boolean(navigator.serviceWorker.controller)"))
            page.context.set_offline(True)
            page.reload()
            page.wait_for_selector("section#history")
    assert shown[-2][1] == "Clearly slower than usual"
    assert re.search(r"Days in a row\s+18\s+longest: 18", page.inner_text(".tiles"))

    # A day that was collected already is tagged afterwards. The old backup undoes nothing.
    phone.go_to("history")
    page.locator("#days a").last.tap()
    page.fill("#tag-name", "5k run")
    phone.done()
    rows = phone.listed()
    assert phone.restore(early, "restore-now").endswith("New here: 0.") and phone.listed() == rows
    late, table = phone.save("backup", tmp_path), phone.save("table", tmp_path)

    found = trend_of_backups(tmp_path, early, late, early)
    assert [as_the_phone_says(*each) for each in shown] == as_trend_says(found)
    (zoe,) = found.people
    (state,), tags = zoe.experiments, zoe.sessions["tags"]
    assert (zoe.name, tags[0], tags[5]["sleep"], state.not_kept) == (
        "Zoë",
        {"5k run": True},
        6.5,
        0,
    )
    assert state.effect.low < -35 < state.effect.high < 0
    assert [re.search(r"(\d+) ms faster", each)[1] for each in answers] == [
        f"{-state.effect.size:.0f}"
    ]
    days = list(csv.DictReader(table.read_text("utf-8-sig").splitlines()))
    assert [day["verdict"] for day in days] == zoe.sessions["task_verdict"].tolist()

    # A new phone has all the days, and learns its own usual.
    new = Phone(devices, url, 32)
    new.restore(late, "other-phone")
    assert new.listed() == rows
    new.go_to("today")
    assert "equipment or settings changed" in new.take_test()[2]
    new.done()
    last = trend_of_backups(tmp_path, new.save("backup", tmp_path)).sessions.iloc[-1]
    assert (last["participant"], last["task_verdict"]) == ("Zoë", "too-early")


def test_stroop_squared_and_the_vigilance_test_get_trends_verdicts(devices, url, tmp_path):
    phone = Phone(devices, url)
    page, shown = phone.page, []
    page.evaluate(
        """() => new MutationObserver(() => (window.times ??= []).push(reaction.textContent))
          .observe(reaction, { childList: true })"""
    )
    for day in range(12):
        phone.return_on(day)
        tired = (
            {"ms": 700, "errors": 0.4, "simpleMs": 350}
            if day == 11
            else {"ms": 1100, "simpleMs": 260}
        )
        for measure in ("score", "speed"):
            page.tap(f"#test-{measure}")
            shown.append(phone.take_test(**tired, tapsEarly=5 if measure == "speed" else 0))
            details = " ".join(page.inner_text(".tiles").split())
            phone.done()
    assert [each[1] for each in shown[-2:]] == [
        "Clearly worse than usual",
        "Clearly slower than usual",
    ]
    found = trend_of_backups(tmp_path, phone.save("backup", tmp_path))
    assert [as_the_phone_says(*each) for each in shown] == as_trend_says(found)
    last = found.sessions.iloc[-1]
    assert (
        details.endswith(f"Lapses {last['lapses']:.0f} False starts 3")
        and last["false_starts"] == 3
    )
    newest = max((tmp_path / "history").glob("*.csv")).read_text("utf-8")
    rts = [float(row["rt_ms"]) for row in csv.DictReader(newest.splitlines())]
    times = page.evaluate("times")[-len(rts) :]
    assert times[:5] == ["Too soon"] * 5
    assert [float(each.split()[0]) for each in times[5:]] == pytest.approx(rts[5:], abs=0.51)


def test_early_taps_a_night_of_pause_a_reload_and_a_wrong_clock(devices, url, tmp_path):
    phone = Phone(devices, url)
    page = phone.page
    phone.take_test(tapsEarly=14)
    assert re.search(r"False starts\s+12", page.inner_text(".tiles"))
    page.get_by_role("button", name="coffee").tap()
    page.fill("#tag-name", "5k run")
    page.reload()
    expect(page.locator(".chips [aria-pressed=true]")).to_have_text(["5k run", "coffee"])
    phone.done()

    phone.return_on(1)
    phone.start_until(trialsLeft=30)
    with page.expect_navigation():
        phone.return_on(2)
    phone.become(trialsLeft=None)
    # Here the screen stays on all night, so the page is never told.
    phone.start_until(trialsLeft=30)
    phone.become(clock="2031-05-04T08:00+02:00", trialsLeft=None)
    expect(page.locator("#verdict")).to_have_text("Paused for over an hour")
    phone.done()
    phone.start_until(trialsLeft=30)
    page.reload()
    phone.become(trialsLeft=None)
    expect(page.locator("#verdict")).to_have_text("Too early to tell")
    phone.done()

    phone.return_on(300)
    phone.take_test()
    phone.done()
    phone.return_on(4)
    page.reload()
    expect(page.locator("#today")).to_contain_text(
        "Days dated in the future, which the streak passes over: 1"
    )
    assert re.search(r"Days in a row\s+1\s", page.inner_text(".tiles"))
    found = trend_of_backups(tmp_path, phone.save("backup", tmp_path))
    assert found.sessions["left_out"].tolist() == ["", "stopped", "resumed", "", ""]


def test_sleep_asks_for_its_hours_and_holds_for_the_whole_sitting(devices, url, tmp_path):
    phone = Phone(devices, f"{url}?code=Ann", 20)
    page = phone.page
    phone.take_test()
    page.get_by_role("button", name="sleep").tap()
    page.tap("#done")
    expect(page.locator("#bad-tag")).to_contain_text("Type the number for “sleep”")
    page.fill("#tag-number", "7:30")
    phone.done()
    page.tap("#test-speed")
    phone.take_test()
    phone.done()
    found = trend_of_backups(tmp_path, phone.save("backup", tmp_path))
    assert found.sessions["tags"].tolist() == [{"sleep": 7.5}] * 2
    phone.offer(FROZEN / "backup.txt")
    expect(page.locator("#anothers")).to_contain_text("This diary is that of “Ann”")


def test_the_installed_page_knows_whose_it_is_on_an_iphone_too(devices, url):
    for before, storage_is_shared in (("navigator.standalone = false", False), ("", True)):
        page = Phone(devices, f"{url}?code=Ann", before=before).page
        manifest = page.context.new_cdp_session(page).send("Page.getAppManifest")
        assert manifest["errors"] == []
        page = page if storage_is_shared else devices.phone()
        page.goto(manifest["manifest"]["startUrl"])
        expect(page.locator("#whose")).to_have_text("Ann")


def test_a_history_of_the_released_page_goes_on(devices, url, tmp_path):
    stored = json.dumps((FROZEN / "released-storage.json").read_text("utf-8"))
    phone = Phone(devices, url, 12, f"localStorage['strooplab/published//diary/me'] ??= {stored}")
    assert phone.listed()[-1].startswith("Thu, May 1 coffee")
    phone.go_to("today")
    today = phone.take_test(ms=838)
    assert today[1] == "Clearly slower than usual"
    phone.done()
    found = trend_of_backups(tmp_path, phone.save("backup", tmp_path))
    assert as_the_phone_says(*today) == as_trend_says(found)[-1]


def test_stored_backups_are_restored_and_other_files_change_nothing(devices, url, tmp_path):
    phone = Phone(devices, url, 20)
    text = (FROZEN / "backup.txt").read_text("utf-8")
    for content, said in (
        ("date,sleep\n", "no backup"),
        (text[:-500], "cut short or damaged"),
        (text.replace('"coffee"', '"=1+1"'), "cut short or damaged"),
        (text.replace('"strooplab_backup":1', '"strooplab_backup":2'), "newer strooplab"),
        ((FROZEN.with_name("published-1") / "stroop.txt").read_text("utf-8"), "no daily tests"),
    ):
        (tmp_path / "file.txt").write_text(content, "utf-8")
        phone.offer(tmp_path / "file.txt")
        expect(phone.page.locator("#restore-status")).to_contain_text(said)
        assert phone.listed() == []
    phone.restore(FROZEN / "backup.txt", "same-phone")
    phone.restore(FROZEN.with_name("published-1") / "daily.txt", "other-phone")
    rows = phone.listed()
    assert len(rows) == 6 and "Stopped early" in rows[0] and "Left out" in rows[-1]
    phone.go_to("experiment")
    expect(phone.page.locator("#lot")).to_contain_text("today is a day")
    reminder = phone.save("reminder", tmp_path).read_bytes()
    assert b"DTSTART:20310521T080000\r\n" in reminder and b"RRULE:FREQ=DAILY\r\n" in reminder


def test_no_control_is_cut_off_or_covered_on_a_small_phone(devices, tmp_path):
    faults = """() => [...app.querySelectorAll("button, a, input, select, dd, dt, h1")]
      .filter((each) => each.offsetParent)
      .filter((each) => {
        each.scrollIntoView({ block: "center" });
        const { left, right, top, bottom } = each.getBoundingClientRect();
        const x = (left + right) / 2;
        const isCovered = (y) => !each.contains(document.elementFromPoint(x, y));
        const isCut = left < 0 || right > innerWidth || each.scrollWidth > each.clientWidth + 1;
        return isCut || [top + 2, bottom - 2].some(isCovered);
      })
      .map((each) => each.outerHTML)"""
    for language in ("de", "fr"):
        site = published("daily", tmp_path / language, {"language": language, "trials": 6}).parent
        with hosted(site) as host:
            phone = Phone(devices, host.url, 3, viewport={"width": 320, "height": 553})
            phone.restore(FROZEN / "backup.txt", "same-phone")
            for tab in ("history", "experiment", "data", "today"):
                phone.go_to(tab)
                assert phone.page.evaluate(faults) == [], (language, tab)
            for measure in ("speed", "rt"):
                phone.page.tap(f"#test-{measure}")
                phone.take_test(tapsEarly=3)
                assert phone.page.evaluate(faults) == [], (language, measure)
                phone.done()

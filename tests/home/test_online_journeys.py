"""From a page that the start page makes, through someone who takes it, back to the start page."""

import time
import zipfile

import pytest
from playwright.sync_api import expect

from strooplab.experiments.design.study import load_study
from strooplab.web.classroom.programme import in_groups
from support.classroom import Caller, protocol_file, served, until
from support.home import button, choose, go_to, saved_by, see, start_page
from support.jatos import jatos_with
from support.published import FROZEN, Visitor, hosted, published, stroop_or_simple

pytestmark = pytest.mark.journeys


def unhurried(scene):
    time.sleep(0.25)  # a faster answer would not count
    return stroop_or_simple(scene)


def result_of(devices, index, folder):
    visitor = Visitor(devices.laptop(), index.as_uri(), unhurried)
    visitor.finish()
    assert "Send it to Ms Lee" in visitor.page.text_content("#hand-in")
    return visitor.save(folder)


def test_homework_and_an_online_study_come_back_as_a_report(devices, tmp_path):
    with start_page(tmp_path) as home:
        protocol_file(home.folder, part="trials = 12\npractice = 0")
        page, results = devices.laptop(home.url), []
        for part, title in (("teach", "Homework, or no"), ("study/quick", "Run this study online")):
            page.goto(f"{home.url}#{part}")
            page.get_by_text(title).click()
            if part == "teach":
                page.get_by_role("combobox", name="Task", exact=True).select_option("quick")
            page.get_by_label("Where to hand in").fill("Send it to Ms Lee")
            button(page, "Make the page").click()
            index = saved_by(page, "index.html", tmp_path / part)
            results.append(result_of(devices, index, tmp_path))
        first, second = (path.read_text("utf-8") for path in results)
        with zipfile.ZipFile(tmp_path / "handed in.zip", "w") as archive:
            archive.writestr("ada.txt", first)
            archive.writestr("bo.txt", second[: len(second) // 2])

        go_to(page, "Analyse")
        choose(page, "Choose files", tmp_path / "handed in.zip")
        see(page, "1 participant · 12 test trials")
        expect(page.locator(".fault")).to_contain_text("bo.txt: it is cut short")

        page.get_by_text("Paste codes instead").click()
        page.get_by_label("Any text with result codes").fill(first + second)
        button(page, "Collect").click()
        see(page, "Where should these 2 results go?")
        page.get_by_role("combobox", name="Add to").select_option(index=1)
        button(page, "Go on").click()
        see(page, "Collected 1 new result. Already there: 1.")
        see(page, "2 participants · 24 test trials")
        button(page, "Table for JASP").click()
        assert len(saved_by(page, "participants.csv", tmp_path).read_text().splitlines()) == 3
        assert len(list(home.folder.glob("collected/*/*.csv"))) == 2


def test_a_jatos_study_is_made_and_its_exports_are_dropped_as_it_grows(devices, tmp_path):
    with start_page(tmp_path) as home:
        protocol_file(
            home.folder, 'groups = ["x", "y"]\nblock_size = 6', part="trials = 12\npractice = 0"
        )
        page = devices.laptop(f"{home.url}#study/quick")
        page.get_by_text("Run this study online").click()
        page.get_by_label("participant's code").fill("id")
        button(page, "Make a JATOS study").click()
        see(page, "A place is given again after 20 minutes")
        with jatos_with(saved_by(page, "quick.jzip", tmp_path)) as server:
            visitor = Visitor(devices.laptop(), server.link(id="4711"), unhurried)
            until(lambda: (visitor.step(), len(visitor.given) == 6)[1])  # up to the break
            until(lambda: '"key":5,' in server.text_of())
            go_to(page, "Analyse")
            choose(page, "Choose files", server.export(tmp_path / "first.zip"))
            see(page, "Collected 1 new result. Unfinished among them: 1.")
            see(page, "1 participant")
            visitor.finish("sent")
            choose(page, "Choose files", server.export(tmp_path / "second.zip"))
        page.get_by_role("combobox", name="Add to").select_option(index=1)
        button(page, "Go on").click()
        see(page, "Went on since last time: 1.")
        see(page, "1 participant · 12 test trials")


def test_the_daily_test_goes_to_a_phone_and_its_days_come_into_the_diary(devices, tmp_path):
    # The day itself is taken on a shorter page, since the real one lasts three minutes.
    short = protocol_file(tmp_path, part="trials = 6\npractice = 0").rename(tmp_path / "daily.toml")
    with hosted(published(short, tmp_path).parent) as host:
        visitor = Visitor(devices.phone(), host.url, unhurried)
        visitor.page.tap("#start")
        visitor.finish("day")
        visitor.page.fill("#tag-name", "train")
        visitor.page.tap("#done")
        visitor.page.tap("#unsaved")
        copy = visitor.save(tmp_path, lambda: visitor.page.tap("#backup"))
    with start_page(tmp_path) as home:
        page = devices.laptop(f"{home.url}#track")
        page.get_by_text("The daily test on a phone").click()
        button(page, "Make the page").click()
        with zipfile.ZipFile(saved_by(page, "daily.zip", tmp_path)) as site:
            assert set(site.namelist()) == {path.name for path in (tmp_path / "site").iterdir()}
        go_to(page, "Analyse")
        choose(page, "Choose files", copy)
        see(page, "Whose is this daily test?")
        page.get_by_label("Name").fill("Zoë")
        button(page, "Go on").click()
        page.get_by_role("link", name="See the diary").click()
        see(page, "Too early to tell")
        expect(page.get_by_role("row").nth(1)).to_contain_text("train")
        who = page.get_by_role("combobox", name="Who")
        expect(who).to_have_value("Zoë")
        who.select_option("Someone new")
        go_to(page, "Analyse")
        page.get_by_role("link", name="See the diary").click()
        expect(who).to_have_value("Zoë")


def test_homework_in_a_grouped_class_is_worded_on_every_page(devices, tmp_path):
    with start_page(tmp_path) as home:
        task = load_study(str(protocol_file(tmp_path, "trials = 12\npractice = 0")))
        with served(in_groups([task, task]), home.folder / "classes/20270105-101500_7b") as class_:
            for ms in (60, 70, 85, 90):
                Caller(class_).finish(effect_ms=ms)
        page = devices.laptop(f"{home.url}#analyse")
        choose(page, "Choose files", FROZEN / "stroop.txt")
        page.get_by_role("combobox", name="Add to").select_option(index=1)
        button(page, "Go on").click()
        see(page, "5 participants")
        see(page, "stroop-homework is a task of its own")
        page.get_by_role("link", name="Sessions").first.click()
        see(page, "A task of its own: stroop-homework")
        see(page, "Group B")
        expect(page.get_by_role("main")).not_to_contain_text("-groups")
        button(page, "Withdraw").click()
        expect(page.get_by_role("dialog")).to_contain_text(".csv")
        expect(page.get_by_role("dialog")).not_to_contain_text("classes/")

"""Each part of the start page, taken to its result in a real browser."""

import json
import re
import zipfile
from datetime import date

import openpyxl
import pytest
from playwright.sync_api import expect

from strooplab.cli import main
from support import trial_files
from support.classroom import (
    Caller,
    Player,
    Served,
    lesson_of,
    like_people,
    protocol_file,
    timed,
    until,
)
from support.home import (
    answer_in_window,
    button,
    choose,
    go_to,
    opened_by,
    press_until_ended,
    saved_by,
    see,
    start_page,
)
from support.sessions import rows_of

pytestmark = pytest.mark.journeys


def tab_to(page, text):
    for _ in range(40):
        page.keyboard.press("Tab")
        if page.evaluate("document.activeElement.textContent").startswith(text):
            return
    pytest.fail(f"Tab never reaches {text!r}")


@pytest.mark.timeout(480)
def test_a_class_is_started_by_keyboard_and_ends_in_its_pack(devices, tmp_path):
    with start_page(tmp_path) as home:
        page = devices.laptop(home.url)
        see(page, "What would you like to do?")
        tab_to(page, "Teach")
        page.keyboard.press("Enter")
        see(page, "A new class")
        for keys in ("Tab Tab Space", "Tab Tab Tab ArrowDown ArrowUp", "Tab ArrowDown Tab 7 b"):
            for key in keys.split():
                page.keyboard.press(key)
        see(page, "Stroop → Confusion")
        page.keyboard.press("Enter")
        expect(page.get_by_role("link", name="Open the projector")).to_be_focused(timeout=60_000)
        projector = opened_by(page, "Open the projector")
        join = page.locator(".address").text_content()
        projector.get_by_text(join.rpartition("/")[2]).first.wait_for()

        pupil = Player(devices.phone(), join)
        pupil.page.set_default_timeout(60_000)
        for _ in range(32):
            pupil.go_to("stimulus")
            pupil.page.wait_for_timeout(250)
            given = len(pupil.given)
            until(lambda given=given: (pupil.step(), len(pupil.given) > given)[1])
            until(lambda: pupil.look()[1] != pupil._done)
        (folder,) = (home.folder / "classes").iterdir()
        until(lambda: sum(len(rows_of(path)) for path in folder.glob("*.csv")) == 32)
        page.reload()
        button(page, "End the class").click()
        page.get_by_role("dialog").get_by_role("button", name="End the class").click()
        see(page, "The class has ended, with 32 trials saved.")
        projector.get_by_text("Go on with the class on the start page").wait_for()

        button(page, "Go on").click()
        expect(page.locator(".address")).to_have_text(join, timeout=60_000)
        button(page, "Results").click()
        see(page, "1 participant · 24 test trials")
        expect(page.get_by_role("heading", name="7b")).to_be_visible()
        button(page, "Class pack").click()
        with zipfile.ZipFile(saved_by(page, "class.zip", tmp_path)) as pack:
            assert "class/report/report.html" in pack.namelist()


def test_a_study_from_its_protocol_to_a_withdrawal(devices, screen, tmp_path):
    part = 'items = "words.csv"\npractice = 0'
    protocol = protocol_file(tmp_path, 'title = "<b>Ours</b>"', part=part)
    items = tmp_path / "words.csv"
    items.write_text("text,ink,count\nRED,red,2\nBLUE,red,2\nBLUE,blue,2\nRED,blue,2\n")
    with start_page(tmp_path, screen) as home:
        page, folder = devices.laptop(home.url), home.folder / "studies" / "quick"
        go_to(page, "Run a study")
        choose(page, "Choose files", protocol)
        see(page, "The protocol also needs words.csv")
        choose(page, "Choose files", items)
        see(page, "<b>Ours</b>")
        button(page, "See the audit").click()
        see(page, "A session has 8 test trials")
        button(page, "Check this computer").click()
        see(page, "Fit for demonstrations")

        button(page, "Run the next participant: P001").click()
        answer_in_window(screen, home, folder, slice(3))
        screen.next_stimulus(home.process)
        button(page, "Stop").click()
        page.get_by_role("dialog").get_by_role("button", name="Stop").click()
        see(page, "The session was stopped, with 3 trials saved.")
        button(page, "Resume: P001").click()
        answer_in_window(screen, home, folder, slice(3, None))
        press_until_ended(screen, home, "session")
        see(page, "Done: 1 of 1")
        (first,) = folder.glob("*.csv")
        assert [row["correct"] for row in rows_of(first)] == ["1"] * 8

        button(page, "New session: P001").click()
        answer_in_window(screen, home, folder)
        press_until_ended(screen, home, "session")
        see(page, "The session is complete")
        assert len(list(folder.glob("P001_*.csv"))) == 2
        button(page, "Analyse this study").click()
        see(page, "1 participant · 16 test trials")

        page.go_back()
        button(page, "Withdraw: P001").click()
        expect(page.get_by_role("dialog")).to_contain_text(
            "2 sessions of this person, and 1 report"
        )
        page.keyboard.press("Enter")  # the safe answer has the focus
        assert first.exists()
        button(page, "Withdraw: P001").click()
        button(page, "Delete for good").click()
        expect(page.get_by_role("table")).to_have_count(0, timeout=60_000)
        left = [path for path in home.folder.rglob("*") if path.is_file()]
        assert [p for p in left if "P001" in p.name or b"P001" in p.read_bytes()] == []


def test_another_tools_zip_is_asked_about_and_gives_the_right_effect(devices, tmp_path):
    codes = {"congruent": "A", "incongruent": "B"}
    with zipfile.ZipFile(tmp_path / "their study.zip", "w") as archive:
        for name in ("s1", "s2", "s3"):
            rows = trial_files.plain(subject=name, condition=lambda trial: codes[trial.condition])
            archive.writestr(f"{name}.csv", trial_files.table(rows))
    with start_page(tmp_path) as home:
        page = devices.laptop(home.url)
        go_to(page, "Analyse")
        choose(page, "Choose files", tmp_path / "their study.zip")
        button(page.locator(".job"), "Cancel").click()
        see(page, "Cancelled.")
        button(page, "Analyse again").click()
        see(page, "What do these values mean?")
        page.get_by_role("combobox", name="“A” means").select_option("congruent")
        page.get_by_role("combobox", name="“B” means").select_option("incongruent")
        button(page, "Go on").click()
        see(page, "+438 ms")  # 1,050 less 612
        assert "438" in opened_by(page, "Open the report").text_content("main")
        button(page, "Excel workbook").click()
        book = openpyxl.load_workbook(saved_by(page, "trials.xlsx", tmp_path))
        assert (book["trials"].max_row, book["participants"].max_row) == (25, 4)
        assert len(list((home.folder / "reports").glob("[!.]*"))) == 2

        # A real drop, of a file that is no table of trials.
        make = "(d = new DataTransfer()) => (d.items.add(new File(['hi'], 'a.csv')), d)"
        page.dispatch_event(".zone", "drop", {"dataTransfer": page.evaluate_handle(f"({make})()")})
        expect(page.get_by_role("alert")).to_contain_text("a.csv", timeout=60_000)


def test_a_folder_is_compared_between_the_groups_of_a_participants_sheet(devices, tmp_path):
    for number, slower in enumerate((0, 10, 20, 200, 210, 220), 1):
        rows = trial_files.own_rows(f"P{number}", slower=slower)
        trial_files.save(tmp_path / "lab" / "day 1" / f"P{number}.csv", trial_files.own_text(rows))
    sheet = tmp_path / "people.csv"
    sheet.write_text("participant;Age\nP1;young\nP2;young\nP3;young\nP4;old\nP5;old\nP6;old\n")
    with start_page(tmp_path) as home:
        page = devices.laptop(f"{home.url}#analyse")
        choose(page, "Choose a folder", tmp_path / "lab")
        page.get_by_text("Compare conditions or groups").click()
        choose(page, "Add a participants' sheet", sheet)
        page.get_by_role("group", name="between people").get_by_label("age").check()
        button(page, "Analyse again").click()
        expect(page.get_by_role("heading", level=3)).to_contain_text("200", timeout=60_000)


def test_groups_get_their_tasks_with_words_in_another_language(devices, tmp_path):
    with start_page(tmp_path) as home:
        page = devices.laptop(f"{home.url}#teach")
        page.get_by_text("More tasks").click()
        page.get_by_role("checkbox", name="Stroop (Français)").check()
        page.get_by_label("Deal the pupils into groups").check()
        page.get_by_role("combobox", name="Language of the class").select_option("Deutsch")
        button(page, "Start the class").click()
        see(page, "Only this computer can join")
        (path,) = home.folder.glob("classes/*/.classroom/*/class.json")
        protocol = json.loads(path.read_text())["task"]["protocol"]
        parts = [(part["group"], part["variant"]) for part in protocol["part"]]
        assert (protocol["language"], parts) == ("de", [("A", "stroop"), ("B", "stroop-fr")])
        button(page, "Quit").click()
        page.get_by_role("dialog").get_by_role("button", name="Quit").click()
        see(page, "strooplab has ended")


def test_todays_test_in_the_window_enters_the_diary(devices, screen, tmp_path):
    with start_page(tmp_path, screen) as home:
        page = devices.laptop(home.url)
        go_to(page, "Track")
        page.get_by_label("Name").fill("Zoë")
        page.get_by_label("Tags").fill("Coffee, sleep=6,5")
        page.get_by_label("A shorter test").check()
        page.get_by_text("An experiment on yourself").click()
        page.get_by_label("begin one on").fill("tea")
        button(page, "Start today's test").click()
        answer_in_window(screen, home, home.daily)
        press_until_ended(screen, home, "track")
        see(page, re.compile("Your next test day is one WITH(OUT)? “tea”"))
        row = page.get_by_role("row").nth(1)
        expect(row).to_contain_text(re.compile(r"\d ms.*Too early to tell.*coffee, sleep=6.5"))

        page.get_by_role("combobox", name="Task").select_option("Vigilance test (PVT)")
        page.get_by_label("give up the experiment").check()
        button(page, "Start today's test").click()
        screen.next_stimulus(home.process)
        newest = json.loads(max(home.daily.glob("*.json")).read_text())
        assert (newest["order"], newest["experiment"]["over"]) == (["pvt"], "ended")
        press_until_ended(screen, home, "track", "Escape")
        see(page, "The test was stopped, and does not count.")


def test_the_diary_is_changed_joined_and_exported(devices, tmp_path):
    with start_page(tmp_path) as home:
        words = "simulate daily --days 6 --participants 2 --trials 24 --seed 1 --out"
        assert main([*words.split(), str(home.daily)]) == 0
        raw = {path: path.read_bytes() for path in home.daily.iterdir()}
        page = devices.laptop(home.url)
        go_to(page, "Track")
        see(page, "Simulated data")
        latest = page.get_by_role("row").nth(1)
        button(page, "Change tags").click()
        page.keyboard.type("a=b\n")
        expect(page.get_by_role("alert")).to_contain_text("needs a plain number")
        latest.get_by_role("textbox").fill("ill,5k run, sleep=4")
        page.keyboard.press("Enter")
        expect(button(page, "Change tags")).to_be_focused()
        for name, then in (("Leave out", "Restore"), ("Restore", "Leave out")) * 2:
            latest.get_by_role("button", name=name).click()
            expect(latest).to_contain_text(then)
        page.get_by_role("row").nth(2).get_by_role("button", name="Leave out").click()
        see(page, "Left out")
        assert {path: path.read_bytes() for path in raw} == raw

        # Every date fits both orders, except that of the test, which is spelt without doubt.
        day = max(
            date.fromisoformat(rows_of(p)[0]["session"][:10]) for p in raw if p.suffix == ".csv"
        )
        watch = tmp_path / "watch.csv"
        watch.write_text(f"Date,Steps\n01/02/2020,10\n01/03/2020,20\n{day},8432\n")
        choose(page, "Add a wearable's table", watch)
        see(page, "What comes first in the table's dates?")
        button(page, "The month").click()
        assert "watch.csv has a row for 1 of 6" in opened_by(page, "Open the history").content()
        button(page, "Export the days").click()
        header, *rows = openpyxl.load_workbook(saved_by(page, "days.xlsx", tmp_path))["days"].values
        days = [dict(zip(header, row, strict=True)) for row in rows]
        assert [each["left_out"] or "" for each in days] == [""] * 4 + ["discarded", ""]
        assert (days[-1]["ill"], days[-1]["sleep"], days[-1]["steps"]) == (1, 4, 8432)


def test_a_game_with_a_name_a_bot_and_a_house_rule(devices, screen, tmp_path):
    with start_page(tmp_path, screen) as home:
        page = devices.laptop(home.url)
        go_to(page, "Play")
        page.get_by_label("Name 1").fill("Ada")
        page.get_by_role("combobox", name="Bots").select_option("1")
        page.get_by_role("combobox", name="Their level").select_option("hard")
        page.get_by_text("House rules").click()
        page.get_by_role("combobox", name="Large chips").select_option("1")
        button(page, "Start the game").click()
        see(page, "This opens in a window of its own")
        expect(button(page, "Start the game")).to_be_disabled()
        while home.job("play")["status"] == "running":
            screen.tap("space")
            page.wait_for_timeout(200)
            if screen.patch():
                screen.tap("d")
        see(page, "Won by")
        (game,) = (home.folder / "games").glob("*.csv")
        points = {row["participant"]: row["points"] for row in rows_of(game)}
        assert max(points.values()) == "3"
        cells = page.get_by_role("row", name="Ada").get_by_role("cell")
        expect(cells.first).to_have_text(points["Ada"])


def test_five_people_at_a_real_table_stop_during_their_warm_up(devices, screen, tmp_path):
    with start_page(tmp_path, screen) as home:
        page = devices.laptop(f"{home.url}#play")
        page.get_by_label("At a real table").check()
        for name in ("Bo", "Cem", "Dana", "Eli"):
            button(page, "Add a player").click()
            page.keyboard.type(name)
        expect(button(page, "Add a player")).to_be_disabled()
        page.get_by_text("House rules").click()
        page.get_by_role("combobox", name="Warm-up").select_option("8")
        button(page, "Start the game").click()

        def rows():
            return [row for path in home.folder.glob("games/*.csv") for row in rows_of(path)]

        screen.wait(rows, every=0.2, meanwhile=lambda: screen.tap("space"))
        button(page, "Stop").click()
        page.get_by_role("dialog").get_by_role("button", name="Stop").click()
        see(page, "No round was played.")
        assert [row["participant"] for row in rows()[:5]] == [
            "Player 1",
            "Bo",
            "Cem",
            "Dana",
            "Eli",
        ]
        assert {(row["phase"], row["input"]) for row in rows()} == {("practice", "body")}


def test_each_language_is_whole_fits_a_narrow_window_and_is_remembered(devices, tmp_path):
    with start_page(tmp_path) as home:
        page = devices.laptop(home.url, locale="nl-BE", viewport={"width": 420, "height": 800})
        see(page, "Wat gaan we doen?")
        for language in ("English", "Français", "Español", "Nederlands", "Deutsch"):
            page.locator("header select").select_option(language)
            for part in ("teach", "study", "study/before-after", "analyse", "track", "play"):
                page.goto(f"{home.url}#{part}")
                page.locator(".card").first.wait_for()
                text = " ".join(page.locator("main *").all_text_contents())
                assert not re.search(r"[{}]|undefined|\b[a-z_]{4,}\.[a-z_]{4,}", text), text
                assert page.evaluate("document.documentElement.scrollWidth") <= 420
        page = devices.laptop(home.url)
        home.desktop.mkdir()
        button(page, "Verknüpfung auf den Desktop legen").click()
        see(page, "strooplab.desktop liegt auf dem Desktop")
        assert str(home.folder) in (home.desktop / "strooplab.desktop").read_text()
        button(page, "Beenden").click()
        see(page, "strooplab ist beendet")
        assert home.process.wait(30) == 0


def test_the_columns_of_files_with_no_header_are_asked_for(devices, tmp_path):
    codes = {"congruent": 0, "incongruent": 2}
    for name in ("s1", "s2"):
        rows = trial_files.plain(subject=None, condition=lambda trial: codes[trial.condition])
        text = trial_files.table([{"spare": 7} | row for row in rows]).partition("\n")[2]
        trial_files.save(tmp_path / "lab" / f"{name}.csv", text)
    with start_page(tmp_path) as home:
        page = devices.laptop(f"{home.url}#analyse")
        choose(page, "Choose a folder", tmp_path / "lab")
        for number, role in enumerate(("condition", "right or wrong", "reaction time"), 2):
            page.get_by_role("combobox", name=f"Column {number}:").select_option(role)
        button(page, "Read it this way").click()
        page.get_by_role("combobox", name="“0” means").select_option("congruent")
        page.get_by_role("combobox", name="“2” means").select_option("incongruent")
        button(page, "Go on").click()
        see(page, "+438 ms")

        page.get_by_role("combobox", name="Language of this page").focus()
        for _ in range(2):
            before = page.evaluate("document.documentElement.lang")
            page.keyboard.press("ArrowDown")
            assert page.evaluate("document.documentElement.lang") != before


def test_a_class_with_two_groups_on_one_task_loses_a_pupil_who_withdraws(devices, tmp_path):
    with start_page(tmp_path) as home:
        page = devices.laptop(f"{home.url}#teach")
        page.get_by_label("Deal the pupils into groups").check()
        page.get_by_role("checkbox", name="colour-blind").check()
        button(page, "Start the class").click()
        see(page, "Only this computer can join")
        (path,) = home.folder.glob("classes/*/.classroom/*/class.json")
        protocol = json.loads(path.read_text())["task"]["protocol"]
        assert (protocol["palette"], protocol["groups"]) == ("colour-blind", ["A", "B"])
        results = page.get_by_role("button", name="Results")
        expect(results.first).to_be_disabled()
        opened = home.job("class")
        running = Served(opened["join"], opened["projector"], path.parents[2])
        with running.http:
            pupil = Caller(running)
            pupil.send(timed(pupil.leg(), 0, "")).raise_for_status()
        expect(results.first).to_be_enabled(timeout=60_000)
        home.ask("general/cancel", lane="class")
        home.ended("class")

        folder = home.folder / "classes" / "20260101-080000_7b"
        with lesson_of(folder, "stroop", "stroop:fr", trials=12, practice=0) as class_:
            pupils = like_people([Caller(class_) for _ in range(4)], 90)
            class_.teacher("next", choice="planned")
            for pupil in pupils:
                pupil.go_on()
            like_people(pupils, 20)
            class_.teacher("drop", name=pupils[0].name, dropped=True, task=1)
        page.reload()
        button(page, "Results: 20260101").click()
        see(page, "“Stroop” minus “Stroop, French words”")
        report = opened_by(page, "Open the report").text_content("main")
        assert "dropped in class" in report and "No participant was excluded" not in report

        go_to(page, "Teach")
        page.get_by_role("link", name="Sessions: 20260101").click()
        see(page, "Dropped in class")
        button(page, f"Withdraw: {pupils[0].name}").click()
        expect(page.get_by_role("dialog")).to_contain_text(
            "2 sessions of this person, and 1 report"
        )
        button(page, "Delete for good").click()
        expect(page.get_by_role("row", name=pupils[0].name)).to_have_count(0)
        files = [path.name for path in home.folder.rglob("*") if path.suffix in (".csv", ".json")]
        assert [sum(p.name in name for name in files) for p in pupils] == [0, 4, 4, 4]
        page.get_by_role("link", name="Go back").click()
        button(page, "Go on: 20260101").click()
        opened_by(page, "Open the projector").get_by_text("3 joined").wait_for()


def test_word_ink_and_errors_can_be_named_and_changed_again(devices, tmp_path):
    lines = (f"{t.word},{t.ink},{int(not t.correct)},{t.ms or ''}\n" for t in trial_files.TRIALS)
    path = trial_files.save(tmp_path / "s1.csv", "".join(lines))
    with start_page(tmp_path) as home:
        page = devices.laptop(f"{home.url}#analyse")
        choose(page, "Choose files", path)
        for number, role in enumerate(("word", "ink", "right or wrong", "reaction time"), 1):
            page.get_by_role("combobox", name=f"Column {number}:").select_option(role)
        button(page, "Read it this way").click()
        page.get_by_text("Change the columns' roles").click()
        page.get_by_role("combobox", name="Column 3:").select_option("1 is an error")
        button(page, "Read it this way").click()
        see(page, "+438 ms")

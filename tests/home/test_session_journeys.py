"""Deciding about sessions on the start page: setting aside, correcting, withdrawing and diaries."""

import json
import re
import shutil
from collections import Counter

import pytest
from playwright.sync_api import expect

from strooplab.app import run
from strooplab.app.options.study_choice import StudyChoice
from strooplab.store.sessions import Store
from strooplab.web.published.codes import find_codes
from support.home import button, choose, go_to, opened_by, see, start_page
from support.published import FROZEN, code_of
from support.simulated_window import seat

pytestmark = pytest.mark.journeys


def test_a_withdrawal_counts_what_it_deletes_and_leaves_another_study_open(
    devices, tmp_path, monkeypatch
):
    with start_page(tmp_path) as home:
        for study in ("emotional", "semantic"):
            for code in ("P001", "P002", "P003"):
                seat(monkeypatch, run)
                run.run(run.RunRequest(study=StudyChoice(study), participant=code, out=home.folder))
        page = devices.laptop(f"{home.url}#analyse")
        button(page, "Analyse: semantic").click()
        see(page, "3 participants")
        page.get_by_role("link", name="Sessions: emotional").click()

        button(page, "Set aside: P002").click()
        page.get_by_label("Why?").fill("A fire alarm")
        page.keyboard.press("Enter")
        see(page, "Set aside: A fire alarm")
        button(page, "Reassign: P003").click()
        page.get_by_label("Person").fill("P001")
        page.keyboard.press("Enter")
        see(page, "recorded as P003")

        before = set(home.folder.glob("*.csv"))
        button(page, "Withdraw: P001").click()
        expect(page.get_by_role("dialog")).to_contain_text("2 sessions of this person")
        listed = page.get_by_role("dialog").get_by_role("listitem").all_text_contents()
        button(page, "Delete for good").click()
        expect(page.get_by_role("row")).to_have_count(2)
        assert {path.name for path in before - set(home.folder.glob("*.csv"))} == set(listed)
        assert len(listed) == 2 and all("emotional" in name for name in listed)
        button(page, "Restore: P002").click()
        expect(button(page, "Set aside: P002")).to_be_visible()

        go_to(page, "Analyse")
        see(page, "3 participants")
        report = opened_by(page, "Open the report").content()
        assert "P001" in report and str(tmp_path) not in report


def phone_copy(path, device):
    """The frozen phone's days, as those of another phone."""
    codes = find_codes((FROZEN / "daily.txt").read_text("utf-8"))
    results = [json.loads(code.unpacked()) for code in codes]
    own = [
        {
            **each,
            "diary": device * len(each["diary"]),
            "id": f"{device}{n}".ljust(len(each["id"]), "0"),
        }
        for n, each in enumerate(results)
    ]
    path.write_text("\n".join(map(code_of, own)))
    return path


def test_two_phones_go_to_two_diaries_and_their_days_can_be_moved(devices, tmp_path):
    def owners():
        return Counter(each.participant for each in Store(home.daily).sessions())

    copies = [phone_copy(tmp_path / f"{device}.txt", device) for device in "ab"]
    with start_page(tmp_path) as home:
        page = devices.laptop(f"{home.url}#analyse")
        choose(page, "Choose files", *copies)
        page.get_by_label("Name (1)").fill("Ada")
        page.get_by_label("Name (2)").fill("Bo")
        button(page, "Go on").click()
        see(page, "See the diary")
        days = owners()["Ada"]
        assert owners() == {"Ada": days, "Bo": days} and days > 1
        page.get_by_role("link", name="See the diary: Bo").click()
        expect(page.get_by_role("combobox", name="Who")).to_have_value("Bo")
        page.get_by_role("link", name="Sessions").click()
        button(page, "Reassign: Bo").click()
        page.get_by_label("Person").fill("Cem")
        page.get_by_label("All tests from this phone").check()
        button(page, "Save").click()
        page.get_by_role("heading", name="Cem").wait_for()
        assert owners() == {"Ada": days, "Cem": days}


def test_a_wearables_table_outlasts_a_reload_and_a_refused_one_is_not_joined(devices, tmp_path):
    good, bad = tmp_path / "watch.csv", tmp_path / "shopping.csv"
    good.write_text("Date,Steps\n2026-09-27,8000\n2026-09-28,9000\n")
    bad.write_text("Item,Price\nmilk,1\ntea,3\n")
    with start_page(tmp_path) as home:
        shutil.copytree(FROZEN.with_name("diary-1"), home.daily)
        page = devices.laptop(f"{home.url}#track")
        choose(page, "Add a wearable's table", bad)
        refusal = page.get_by_role("alert").locator(".detail")
        expect(refusal).to_have_text(re.compile(r"^shopping\.csv: it needs dates"), timeout=60_000)
        expect(page.get_by_text("Joined by date")).to_have_count(0)

        choose(page, "Add a wearable's table", good)
        see(page, "Joined by date: watch.csv")
        choose(page, "Add a wearable's table", bad)
        refusal.wait_for()
        page.reload()
        see(page, "Joined by date: watch.csv")
        button(page, "Draw the history").click()
        assert "watch.csv has a row for" in opened_by(page, "Open the history").content()
        button(page, "Remove").click()
        expect(page.get_by_text("Joined by date")).to_have_count(0)

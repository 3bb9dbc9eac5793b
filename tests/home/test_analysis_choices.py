"""The Analyse panel's choices, its exports and its list of earlier reports."""

import zipfile

import pandas as pd
import pytest
from playwright.sync_api import expect

from strooplab.analysis.core.design import Asked
from strooplab.analysis.results.summary import summarise
from strooplab.data.sheets.people import read_people
from strooplab.home.panels.offered_columns import offered_columns
from support.home import button, choose, opened_by, saved_by, start_page
from support.trials import study


def their_files(folder):
    """Another tool's trials of 18 people, and a sheet about them."""
    trials = study(18, 12, 60).drop(columns="variant", errors="ignore")
    trials = trials.assign(side=["left", "right"] * (len(trials) // 2), clock=range(len(trials)))
    trials.assign(lab="ours").to_csv(folder / "trials.csv", index=False)
    codes = trials["participant"].unique()
    about = {"age": [20 + n % 16 for n in range(18)], "diet": ["fed", "fasting"] * 9}
    sheet = pd.DataFrame(
        {"participant": codes, **about, "remark": [f"r{n % 17}" for n in range(18)]}
    )
    sheet.to_csv(folder / "people.csv", index=False)
    return list(map(str, codes))


def test_only_what_could_be_a_factor_is_offered_as_one(tmp_path):
    their_files(tmp_path)
    asked = Asked(people=read_people(tmp_path / "people.csv"))
    offered = offered_columns(summarise(study(18, 12, 60), asked=asked))
    assert offered == {"within": ["condition"], "between": ["diet"], "correlate": ["age"]}


@pytest.mark.journeys
def test_choices_outlast_a_sheet_and_count_for_exports_and_reports(devices, tmp_path):
    first, *_ = their_files(tmp_path)
    with start_page(tmp_path) as home:
        page = devices.laptop(f"{home.url}#analyse")
        choose(page, "Choose files", tmp_path / "trials.csv")
        for fold in ("Compare conditions", "Correlations and", "Trim response", "Leave people out"):
            page.get_by_text(fold).click()
        within = page.get_by_role("group", name="within each person")
        assert within.locator("label").all_inner_texts() == ["Condition", "side"]
        within.get_by_label("condition").check()
        page.get_by_label(first, exact=True).check()
        choose(page, "Add a participants' sheet", tmp_path / "people.csv")
        page.get_by_role("group", name="between people").get_by_label("diet").check()
        expect(within.get_by_label("condition")).to_be_checked()

        button(page, "Folder for R").click()
        with zipfile.ZipFile(saved_by(page, "r.zip", tmp_path)) as archive:
            assert list(pd.read_csv(archive.open("r/design.csv"))["factor"]) == [
                "condition",
                "diet",
            ]
        button(page, "BIDS").click()
        with zipfile.ZipFile(saved_by(page, "bids.zip", tmp_path)) as archive:
            assert len(pd.read_csv(archive.open("bids/participants.tsv"), sep="\t")) == 17

        page.get_by_role("group", name="Correlate the effect").get_by_label("age").check()
        page.get_by_label("Equivalence margin").fill("12.5")
        page.get_by_role("combobox", name="Rule").select_option("Standard deviations")
        page.get_by_label("Number of deviations").fill("0.1")
        button(page, "Analyse again").click()
        expect(page.get_by_role("alert")).to_contain_text("Number of deviations", timeout=60_000)
        page.get_by_label("Number of deviations").fill("2")
        button(page, "Analyse again").click()
        report = opened_by(page, "Open the report").text_content("main")
        for said in ("±12.5 ms", "beyond 2 SD", "with age", "in 17 participants"):
            assert said in report

        expect(page.get_by_text("Tables and figures")).to_have_count(3)
        page.get_by_text("Tables and figures").first.click()
        with page.expect_download() as download:
            page.get_by_role("link", name="true_correlations.csv").click()
        assert "age" in download.value.path().read_text("utf-8")


def test_plain_replies_are_in_the_readers_language(tmp_path):
    with start_page(tmp_path) as home:
        gone = home.http.get("reports/none/report.html", headers={"Accept-Language": "fr-CH, en"})
        assert (gone.status_code, gone.text[:18]) == (404, "Ce fichier n'exist")
        refused = home.http.get("../wrong/jobs", params={"language": "de"})
        assert (refused.status_code, refused.text[:13]) == (403, "Das ist nicht")


@pytest.mark.journeys
def test_a_failed_audit_says_why_and_no_group_stays_selected(devices, screen, tmp_path):
    protocol = tmp_path / "free.toml"
    protocol.write_text(
        'format = 1\ngroups = ["fed", "fasting"]\nassign = "named"\n[[part]]\nvariant = "stroop"\n'
        'trials = 48\n[[part]]\nvariant = "confusion"\ntrials = 48\n'
    )
    with start_page(tmp_path, screen) as home:
        page = devices.laptop(f"{home.url}#study")
        choose(page, "Choose files", protocol)
        button(page, "audit").click()
        expect(page.get_by_text("Confounded").first).to_be_visible(timeout=60_000)
        group = page.get_by_role("combobox", name="Group")
        group.select_option("fed")
        button(page, "P001").click()
        expect(group.locator("option:checked")).to_have_text("–")

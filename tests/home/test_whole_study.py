"""A study from its spreadsheets, through its preregistration and the window, to its report."""

import json
import re
import time

import openpyxl
import pytest

from support.home import button, choose, go_to, opened_by, right_keys, see, start_page

pytestmark = pytest.mark.journeys

PROTOCOL = """groups = ["sad", "glad"]
consent = "We store your answers."
show_result = false

[[part]]
group = "sad"
text = "Think of a sad day."

[[part]]
group = "glad"
text = "Think of a glad day."

[[part]]
variant = "stroop"
items = "words.csv"
practice = 0
keys = ["d", "f"]
deadline_ms = 60000

[[part]]
questionnaire = "mood.xlsx"

[[part]]
text = "Thank you. It was about mood."

[analysis]
hypothesis = "Sad people have a larger Stroop effect."
within = ["condition"]
between = ["group"]
participants = 4
max_rt = 30000
exclude = ["attention"]
"""
WORDS = "text,ink\nRED,red\nBLUE,red\nBLUE,blue\nRED,blue\n"
QUESTIONS = [
    ("name", "text", "choices", "scale", "required", "expected"),
    ("calm", "I feel calm.", "no|a little|very", "mood", "yes", None),
    ("check", "Please choose often.", "never|often", None, "yes", "often"),
]


def take_part(screen, home, folder, before, answer):
    """Consents, takes the task, and gives this answer to each question."""

    def records():
        return sorted(set(folder.glob("*.json")) - before)

    def tap(*keys):
        for key in keys:
            screen.tap(key)

    def has_consented():
        return any(json.loads(path.read_text("utf-8")).get("consented") for path in records())

    screen.wait(has_consented, home.process, every=0.05, meanwhile=lambda: tap("space", "f"))
    (record,) = records()
    for key in right_keys(record):
        screen.next_stimulus(home.process)
        time.sleep(0.25)  # a person's RT: anything much faster is trimmed
        screen.tap(key)
    screen.wait(
        lambda: home.job("session")["status"] != "running",
        every=0.2,
        meanwhile=lambda: tap(answer, "space"),
    )
    return json.loads(record.read_text("utf-8"))


def test_a_whole_study_on_the_start_page(devices, screen, tmp_path):
    (tmp_path / "mood.toml").write_text(PROTOCOL)
    (tmp_path / "words.csv").write_text(WORDS)
    book = openpyxl.Workbook()
    for row in QUESTIONS:
        book.active.append(row)
    book.save(tmp_path / "mood.xlsx")
    with start_page(tmp_path, screen) as home:
        page, folder = devices.laptop(home.url), home.folder / "studies" / "mood"
        go_to(page, "Run a study")
        choose(
            page, "Choose files", *(tmp_path / n for n in ("mood.toml", "words.csv", "mood.xlsx"))
        )
        button(page, "Write the preregistration").click()
        text = opened_by(page, "Open the preregistration").inner_text("main")
        assert "Sad people have a larger Stroop effect." in text
        (fingerprint,) = re.findall("strooplab-sha256:([0-9a-f]+)", text)

        # The fifth person fails the attention check.
        for number, answer in enumerate("22221", 1):
            before = set(folder.glob("*.json"))
            button(page, f"Run the next participant: P00{number}").click()
            record = take_part(screen, home, folder, before, answer)
            assert record["consented"]
            assert record["finished"]
            assert [each["step"] for each in record["steps"]] == [record["group"] == "glad", 2, 3]
            see(page, f"Done: {number} of {number}")

        button(page, "Analyse this study").click()
        see(page, "4 participants · 16 test trials")
        see(page, "There was no deviation from the plan.")
        page.get_by_text("Trim response times").click()
        page.get_by_role("checkbox", name="specification curve").check()
        button(page, "Analyse again").click()
        see(page, "to analyse the data")
        report = opened_by(page, "Open the report").locator("main").text_content()
        for due in (
            f"whose fingerprint is {fingerprint}. The preregistration has the same fingerprint.",
            "We tested 5 participants. We left out 1 participant (4 trials) for a failed attention",
            "Failed an attention check",
            "kept from 200 to 30,000 ms",
            "The specification curve.",
        ):
            assert due in report

import json

import pytest

from strooplab.cli import main
from strooplab.experiments.design.study import ready_protocols
from strooplab.store.settings.fingerprint import fingerprint_in
from support.studies import ITEM_PART, protocol_in, simulate_in

PLAN = f"""groups = ["a", "b"]
{ITEM_PART}
[analysis]
within = "condition"
between = "group"
hypothesis = "Group b is <script>slower</script>, see [this](x)."
participants = 128
trim = "sd"
exclude = ["low-accuracy", "unfinished"]
"""


def written(target, out, *words):
    assert main(["preregister", str(target), "--out", str(out), *words]) == 0
    return out.read_text("utf-8")


def test_it_answers_from_the_protocol_and_marks_the_rest(tmp_path):
    protocol = protocol_in(tmp_path, PLAN)
    text = written(protocol, tmp_path / "a.md", "--plant", "condition=incongruent,group=b:30")
    assert [line[3] for line in text.splitlines() if line.startswith("## ")][:8] == [*"12345678"]
    for due in (
        r"\<script\>slower\</script\>, see [this\](x)",
        "at random to 2 groups: a and b",
        "sessions that were not finished; participants with under 70%",
        "beyond 2.5 SD",
        "80% for a difference of d = 0.50",  # Cohen's 64 in each group
        "condition:group, 30 ms: a power of",
        "Audit of the design",
    ):
        assert due in text
    assert text.count("TO FILL IN") == 3
    page = written(protocol, tmp_path / "a.html", "--language", "de")
    assert ("<script" in page, page.count("AUSZUFÜLLEN")) == (False, 3)
    assert fingerprint_in(tmp_path / "a.html") == fingerprint_in(tmp_path / "a.md")


def test_the_report_tells_whether_the_sessions_ran_the_preregistered_protocol(tmp_path, capsys):
    def kinds(file):
        capsys.readouterr()
        assert main(["analyze", str(data), "--preregistration", str(file), "--json"]) == 0
        return [each["kind"] for each in json.loads(capsys.readouterr().out)["deviations"]]

    other_items = "text,ink,count\nRED,red,12\nBLUE,red,12\nBLUE,blue,12\nRED,blue,12\n"
    written(protocol_in(tmp_path, PLAN, other_items), tmp_path / "other.md")
    written(protocol_in(tmp_path, PLAN), tmp_path / "same.md")
    data = simulate_in(tmp_path, PLAN)
    assert kinds(tmp_path / "same.md") == ["participants"]
    assert kinds(tmp_path / "other.md") == ["preregistration", "participants"]
    assert main(["analyze", str(data), "--preregistration", str(tmp_path / "items.csv")]) == 1
    assert "has no fingerprint" in capsys.readouterr().err


def test_what_the_researcher_filled_in_is_never_replaced(tmp_path, capsys):
    protocol, out = protocol_in(tmp_path, ITEM_PART + "trials = 96"), tmp_path / "a.md"
    text = written(protocol, out)
    assert (text.count("TO FILL IN"), written(protocol, out)) == (5, text)
    out.write_text(mine := text.replace("TO FILL IN", "No", 1), "utf-8")
    assert main(["preregister", protocol, "--out", str(out)]) == 1
    assert main(["preregister", protocol, "--out", str(tmp_path / "a.pdf")]) == 1
    assert (out.read_text("utf-8"), "should end in .md" in capsys.readouterr().err) == (mine, True)


@pytest.mark.journeys
@pytest.mark.parametrize("name", ready_protocols())
def test_every_ready_study_can_be_preregistered(name, tmp_path):
    assert "strooplab-sha256:" in written(name, tmp_path / "a.md")

import json
import re

import numpy as np
import pandas as pd
import pytest

from strooplab.analysis.trend import plots
from strooplab.analysis.trend.page import page_html
from strooplab.cli import main
from support.histories import trend_of, trials_of


def trend(capsys, *args):
    code = main(["trend", *map(str, args)])
    return code, *capsys.readouterr()


@pytest.fixture
def trials():
    return trials_of([[600] * 13 + [750], [700] * 13 + [550]], trials=48, trial_sd=60)


def iso_times(trials):
    return trials.assign(session=trials["session"].astype(str) + "T08:30:00Z")


def with_practice(trials):
    warm_up = trials[::4].assign(rt_ms=trials["rt_ms"][::4] * 2, phase="practice")
    return pd.concat([warm_up, trials.assign(phase="test")]).assign(variant="confusion")


@pytest.mark.parametrize(
    "form",
    [lambda t: t, iso_times, with_practice, lambda t: t.assign(mood="fine")[::-1]],
    ids=["dates", "times", "variant and phase", "a foreign column"],
)
def test_json_gives_every_session_of_a_plain_file_its_verdict(tmp_path, capsys, trials, form):
    table = form(trials)
    table.to_csv(tmp_path / "all.csv", index=False)
    code, output, _ = trend(capsys, tmp_path / "all.csv", "--json")
    found = json.loads(output)
    assert (code, found["warnings"], found["simulated"]) == (0, [], False)
    early = ["too-early"] * 10 + ["usual"] * 3
    assert [s["verdict"] for s in found["sessions"]] == [*early, "slower", *early, "faster"]
    names = {(s["participant"], s["session"]) for s in found["sessions"]}
    assert names == set(zip(table["participant"], table["session"], strict=True))
    assert [path.name for path in tmp_path.iterdir()] == ["all.csv"]


def test_the_page_stands_alone_and_keeps_names_as_text(tmp_path, capsys, trials):
    name = "<script>[bold]$x$"
    trials.assign(participant=name)[: 14 * 48].to_csv(tmp_path / "all.csv", index=False)
    code, output, _ = trend(capsys, tmp_path, "--out", tmp_path)
    page = (tmp_path / "trend.html").read_text()
    assert code == 0
    assert f"{name}: 14 sessions" in output
    assert "&lt;script&gt;" in page
    assert not re.search(r"<script|https?:|\bnan\b", page)
    for text in ("Clearly slower", "Task RT", "Accuracy", "Lapses", "Stroop effect", "no medical"):
        assert text in page
    # A dot is a stroke of no length: one for each session in the panels of accuracy and lapses.
    assert len(re.findall(r"M (\S+ \S+) \nL \1 ", page)) >= 2 * 14


def test_the_figure_marks_a_change_of_setup_and_a_left_out_session(tmp_path, capsys):
    trials = trials_of([600] * 4, trials=24).assign(input=["keyboard"] * 48 + ["voice"] * 48)
    trials[:-20].to_csv(tmp_path / "all.csv", index=False)
    assert "other input device" in trend(capsys, tmp_path, "--out", tmp_path)[1]
    labels = re.findall(r">([^<]+)</text>", (tmp_path / "trend.html").read_text())
    assert {"other setup", "left out"} <= set(labels)


def test_a_left_out_day_is_drawn_at_its_own_value():
    (person,) = trend_of(trials_of([600, 450, 700]), lambda i: {"finished": i != 1}).people
    (mark,) = (x for x in plots.history(person).axes[0].lines if x.get_label() == "left_out")
    assert list(mark.get_ydata()) == [person.sessions["task_rt_ms"][1]]


def test_many_people_get_a_line_each_and_one_can_be_chosen(tmp_path, capsys):
    trials_of([[600] * 2] * 8, trials=12).to_csv(tmp_path / "all.csv", index=False)
    assert len(re.findall(r"p000\d .* too early", trend(capsys, tmp_path)[1])) == 8
    assert set(re.findall(r"p000\d", trend(capsys, tmp_path, "--participant", "p0003")[1])) == {
        "p0003"
    }
    assert "no sessions of 'p3'" in trend(capsys, tmp_path, "--participant", "p3")[2]


def test_a_history_in_which_nothing_counts_still_has_a_page(tmp_path, capsys):
    trials_of([600], trials=3).to_csv(tmp_path / "all.csv", index=False)
    assert "No result yet" in trend(capsys, tmp_path, "--out", tmp_path)[1]
    assert "too few right answers" in (tmp_path / "trend.html").read_text()
    assert json.loads(trend(capsys, tmp_path, "--json")[1])["sessions"][0]["verdict"] is None


def test_with_nothing_to_show_it_says_what_to_do(tmp_path, capsys, monkeypatch, trials):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    assert "Take one: strooplab track" in trend(capsys)[2]
    trials.drop(columns="session").to_csv(tmp_path / "all.csv", index=False)
    code, _, errors = trend(capsys, tmp_path)
    assert code == 1
    assert "a trend needs dates" in errors


def test_a_joined_table_gives_tags_by_date(tmp_path, capsys):
    sleep = np.random.default_rng(0).normal(7, 1, 40).round(1)
    trials_of(700 - 20 * sleep, trial_sd=50).to_csv(tmp_path / "all.csv", index=False)
    dates = pd.date_range("2030-01-01", periods=40).strftime("%m/%d/%Y")
    watch = pd.DataFrame({"Date": dates, "Sleep": sleep, "Nap": ["yes", "no"] * 20})
    watch[2:][::-1].to_csv(tmp_path / "watch.csv", index=False)
    found = json.loads(trend(capsys, tmp_path, "--join", tmp_path / "watch.csv", "--json")[1])
    assert [s["tags"] for s in found["sessions"][1:3]] == [{}, {"sleep": sleep[2], "nap": True}]
    tags = found["participants"]["p0000"]["tags"]
    assert tags["sleep"]["ms"] == pytest.approx(-20, abs=3)
    assert (tags["nap"]["sessions"], tags["nap"]["per_unit"]) == (19, False)
    assert found["warnings"] == [] and "has a row for 38 of 40 sessions" in found["notes"][-1]

    watch[1:9].to_csv(tmp_path / "watch.csv", index=False)
    code, _, errors = trend(capsys, tmp_path / "all.csv", "--join", tmp_path / "watch.csv")
    assert code == 1 and "If the month comes first, give --date-order mdy." in errors
    flags = ["--join", tmp_path / "watch.csv", "--date-order"]
    assert "for 8 of 40" in trend(capsys, tmp_path, *flags, "mdy")[1]
    assert "for 1 of 40" in trend(capsys, tmp_path, *flags, "dmy")[1]
    (tmp_path / "watch.csv").write_text("date,sleep\n2020-01-01,7\n")
    assert "has no row for any session" in trend(capsys, tmp_path, *flags[:2])[2]


def test_one_persons_table_is_not_joined_to_several(tmp_path, capsys, trials):
    trials.to_csv(tmp_path / "all.csv", index=False)
    (tmp_path / "watch.csv").write_text("date,sleep\n2030-01-01,7\n")
    flags = [tmp_path, "--join", tmp_path / "watch.csv"]
    assert "does not say whose it is" in trend(capsys, *flags)[2]
    assert trend(capsys, *flags, "--participant", "p0001")[0] == 0


@pytest.mark.parametrize(
    ("count", "told"),
    [
        (1, []),
        (3, []),
        (6, ["learning curve", "pools"]),
        (14, ["usual range", "learning curve", "other bands", "pools"]),
    ],
)
def test_the_caption_speaks_only_of_what_is_drawn(count, told):
    page = page_html(trend_of(trials_of([600] * count, trials=24)))
    (caption,) = re.findall("<figcaption>(.*?)</figcaption>", page)
    parts = ("usual range", "learning curve", "tag", "other bands", "pools")
    assert [part for part in parts if part in caption] == told


def test_the_page_lists_the_unusual_days_and_marks_the_tags():
    trials = trials_of([600] * 12 + [750, 600, 600], trial_sd=60)
    page = page_html(trend_of(trials, lambda day: {"tags": {"<wine>": True} if day == 12 else {}}))
    unusual = page.partition("Unusual days")[2].partition("</section>")[0]
    assert re.findall(r"2030-\d\d-\d\d", unusual) == ["2030-01-13"]
    assert "&lt;wine&gt;" in unusual and "&lt;wine&gt;</text>" in page

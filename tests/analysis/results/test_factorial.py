"""From trials and a design to its ANOVA: which factor is found where, and who is left out."""

import json
import shutil

import numpy as np
import pandas as pd
import pytest

from strooplab import analysis
from strooplab.analysis.core.design import AnalysisDesign, Asked
from strooplab.analysis.results.headlines import headlines_of_files
from strooplab.analysis.results.summary import summarise
from strooplab.cli import main
from strooplab.data.readers import read
from strooplab.data.sheets.people import people_in
from support.factorial import crossed
from support.report import warnings_of
from support.studies import ITEM_PART, simulate_in

PC = ["low", "high"]


def analysed(trials, within=(), between=(), people=None):
    sheet = None if people is None else people_in(pd.DataFrame(people))
    return summarise(trials, asked=Asked(AnalysisDesign.of(within, between), sheet))


def result_of(*args, **keys):
    (result,) = analysed(*args, **keys).factorials
    return result


def printed(capsys, *words):
    capsys.readouterr()
    assert main(["analyze", *map(str, words)]) == 0
    return capsys.readouterr().out


def test_one_within_factor_is_the_stroop_effect_also_over_unequal_sessions():
    trials = crossed(session=["1", "2"]).drop(index=range(10))
    summary = analysed(trials, "condition")
    ours = summary.factorials[0].follow_ups.iloc[0]
    (due,) = summary.effects.to_dict("records")
    assert [ours[name] for name in ("difference", "ci_low", "t", "d")] == pytest.approx(
        [due[name] for name in ("ms", "ci_low_ms", "t", "dz")]
    )


def test_someone_with_an_empty_cell_is_named_and_counts_in_no_measure():
    trials = crossed(pc=PC)
    lost = trials.eval("participant == 'p2' and pc == 'high' and condition == 'incongruent'")
    summary = analysed(trials.assign(correct=trials["correct"] * ~lost), "condition,pc")
    reason = "p2 (no usable RT with condition = incongruent, pc = high)"
    assert f"Factorial analysis: Dropped 1 of 12 participants: {reason}." in warnings_of(summary)
    without = result_of(trials.query("participant != 'p2'"), "condition,pc")
    pd.testing.assert_frame_equal(summary.factorials[0].anova, without.anova)


def test_session_is_each_persons_nth_and_a_rare_third_is_left_out():
    trials = crossed(visit=[1, 2, 3], effect=lambda t: -50 * t["visit"])
    trials = trials.query("visit < 3 or participant == 'p1'")
    day = trials["visit"] * 5 + trials["participant"].str[1:].astype(int)
    dated = trials.assign(session=[f"2026-03-{n:02}T09:00:00+01:00" for n in day])
    result = result_of(dated.iloc[::-1], "session", people={"participant": ["p1"], "session": [9]})
    assert [*map(str, result.cells.notes)] == ["Left out: session 3, which few participants had."]
    due = result_of(trials.query("visit < 3"), "visit")
    assert list(result.follow_ups["difference"]) == pytest.approx(
        list(due.follow_ups["difference"])
    )


def test_sessions_that_everyone_calls_alike_keep_their_names():
    assert result_of(crossed(session=["post", "pre"]), "session").levels["session"] == (
        "pre",
        "post",
    )


def test_order_follows_from_the_blocks_and_someone_who_stopped_has_none():
    trials = crossed(pc=PC)
    turned = trials["age"] == "old"
    trials = pd.concat([trials[~turned], trials[turned].iloc[::-1]])
    trials = trials.query("participant != 'p2' or pc == 'low'")
    result = result_of(trials, "condition,pc", "order")
    assert result.levels["order"] == ("high > low", "low > high")
    assert {k: str(v) for k, v in result.cells.dropped.items()} == {"p2": "no value of 'order'"}
    assert result.headline == "condition:pc"
    assert list(result.anova["F"]) == pytest.approx(
        list(result_of(trials, "condition,pc", "age").anova["F"])
    )


def test_each_variant_has_its_own_anova_unless_the_variant_is_a_factor():
    trials = crossed(variant=["stroop", "confusion"])
    more = trials.query("variant == 'confusion'").assign(condition="action")
    trials = pd.concat([trials, more])
    assert [r.variant for r in analysed(trials, "condition").factorials] == ["stroop", "confusion"]
    both = result_of(trials, "variant,condition")
    assert (both.variant, both.levels["condition"]) == ("all", ("congruent", "incongruent"))
    assert "the condition action" in str(both.cells.notes[0])


def test_a_factor_may_span_variants_and_a_variant_may_lack_the_design():
    trials = crossed(pc=PC)
    due = list(result_of(trials, "condition,pc").anova["F"])
    spanning = result_of(trials.assign(variant="stroop-" + trials["pc"]), "condition,pc")
    assert (spanning.variant, list(spanning.anova["F"])) == ("all", pytest.approx(due))
    simple = crossed().assign(variant="simple-rt", condition="simple")
    beside = result_of(pd.concat([trials, simple]), "condition,pc")
    assert (list(beside.passed_over), list(beside.anova["F"])) == (
        ["simple-rt"],
        pytest.approx(due),
    )


def test_general_slowing_is_an_interaction_in_ms_alone():
    trials = crossed(60, 30, effect=lambda t: 100 * (t["condition"] == "incongruent"))
    trials["rt_ms"] *= np.where(trials["age"] == "old", 1.6, 1)
    (warning,) = (w for w in warnings_of(analysed(trials, "condition", "age")) if "scale" in w)
    assert "condition × age is significant in ms (p < .001) but not in log RT" in warning


def test_a_sheet_is_joined_by_code_as_a_spreadsheet_leaves_it():
    trials = crossed()
    trials["participant"] = trials["participant"].str[1:].str.zfill(3)
    hands = ["Left", "right", "left", "NA", *["right", "left"] * 4]
    summary = analysed(trials, "condition", "hand", {"participant": range(2, 14), "Hand": hands})
    assert (summary.people.not_in_sheet, summary.people.without_trials) == (("001",), ("13",))
    assert warnings_of(summary)[:2] == [
        "Not in the table of people: 1 participant (001).",
        "In the table of people, but without trials: 1 participant (13).",
    ]
    cells = summary.factorials[0].cells
    assert (cells.levels["hand"], list(cells.dropped)) == (("Left", "right"), ["001", "005"])
    assert list(cells.groups["hand"]) == [0, 1, 0, 1, 0, 1, 0, 1, 0, 1]


@pytest.mark.parametrize(
    ("within", "between", "people", "message"),
    [
        ("pcc", (), None, "no factor 'pcc'. Did you mean 'pc'"),
        ("age", (), None, "nobody has two levels of 'age', so it belongs under 'between'"),
        ((), "pc", None, "'pc' varies within participants"),
        ("session", (), None, "only the level '1'"),
        ("rt_ms", (), None, "the limit is 50"),
        ("pc,twin", (), None, "nobody has a trial with pc = low, twin = high"),
        ("condition", "order", None, "cannot be derived"),
        ("a,b,c", "d,e", None, "1 to 4 factors"),
        ("pc", "PC", None, "'pc' twice"),
        ("pc", "age", {"participant": ["p1"], "age": ["young"]}, "'age' of p1 is 'old' in the"),
        ("pc", "x", {"participant": ["q1"], "x": [1]}, "nobody in the table of people has trials"),
        ("pc", "x", {"participant": ["p1", "p1"], "x": [1, 2]}, "both of 'p1', and differ"),
    ],
)
def test_a_design_that_the_trials_do_not_have_is_refused(within, between, people, message):
    trials = crossed(pc=PC).assign(twin=lambda t: t["pc"])
    with pytest.raises(analysis.StrooplabError, match=message):
        result_of(trials, within, between, people)


@pytest.mark.parametrize(
    ("people", "between", "problem"),
    [
        (1, (), "two participants"),
        (2, "age", "only one participant"),
        (12, "age,old", "nobody has"),
    ],
)
def test_too_few_people_give_the_means_and_a_reason(people, between, problem):
    result = result_of(
        crossed(people).assign(old=lambda t: t["age"] == "old"), "condition", between
    )
    assert problem in str(result.problem)
    assert result.anova.empty
    assert result.cell_means["mean"].notna().sum() == 6 * min(people, 2)


ITEMS = """text,ink,count,pc,role
RED,red,6,high,inducer
RED,blue,6,high,inducer
BLUE,blue,6,high,diagnostic
BLUE,red,6,high,diagnostic
GREEN,green,6,low,diagnostic
GREEN,red,6,low,diagnostic
"""
PLANNED = f"""groups = ["a", "b"]\npractice = 0\n{ITEM_PART}
[analysis]\nwithin = ["pc", "condition"]\nkeep = {{ role = "diagnostic" }}\n"""
WORDS = "text,ink,count,condition\nLOSS,red,8,sad\nLAMP,blue,8,control\n"
BY_WORDS = f'practice = 0\n{ITEM_PART}[analysis]\nwithin = ["condition"]\n'


@pytest.fixture(scope="module")
def planned(tmp_path_factory):
    plants = ["condition=incongruent,pc=high,role=diagnostic:250", "role=inducer:500"]
    return simulate_in(tmp_path_factory.mktemp("study"), PLANNED, ITEMS, 8, plants)


@pytest.fixture(scope="module")
def emotional(tmp_path_factory):
    return simulate_in(tmp_path_factory.mktemp("e"), BY_WORDS, WORDS, 6, ["condition=sad:200"], 2)


def test_a_planned_analysis_runs_by_itself_on_the_trials_that_it_keeps(planned, capsys):
    found = json.loads(printed(capsys, planned, "--json"))
    trials = analysis.read_trials(planned)
    due = analysis.anova(trials.query("role == 'diagnostic'"), ["condition", "pc"])
    assert [row["F"] for row in found["anova"]] == pytest.approx(list(due["F"]))
    assert list(analysis.anova(trials)["F"]) == pytest.approx(list(due["F"]))
    assert all(row["planned"] and row["simulated"] for row in found["anova"])
    assert found["conclusions"][0].startswith("The Stroop effect clearly depended on pc.")
    effect = next(row for row in found["analyses"][0]["follow_ups"] if "×" in row["contrast"])
    assert effect["ci_low"] < 250 < effect["ci_high"]


@pytest.mark.journeys
def test_what_is_asked_afterwards_is_told_from_the_plan(planned, capsys, tmp_path):
    text = printed(
        capsys, planned, "--within", "condition", "--between", "group", "--out", tmp_path
    )
    marks = ["Planned analysis:", "Analysis asked for afterwards:", "pooled over pc and role"]
    assert sorted(marks, key=text.index) == marks
    assert "add --keep role=diagnostic" in text
    page = (tmp_path / "report.html").read_text("utf-8")
    assert "<h1>The Stroop effect clearly depended on pc.</h1>" in page
    assert page.index('id="planned-') < page.index('id="asked-') < page.index('id="effects-')
    table = pd.read_csv(tmp_path / "anova.csv")
    assert table.groupby("planned")["effect"].last().to_dict() == {
        True: "condition:pc",
        False: "condition:group",
    }


def test_a_study_without_congruency_has_its_own_finding_and_a_card(emotional, capsys):
    text = printed(capsys, emotional)
    assert "ms slower on sad trials than on control trials." in text
    assert "congruent" not in text
    (headline,) = headlines_of_files(sorted(emotional.glob("*.csv"))[:1]).values()
    assert (headline.measure, set(headline.condition_rt_ms)) == ("mean_rt", {"control", "sad"})


def test_each_of_two_studies_gets_its_own_plan(planned, emotional):
    together = summarise(read([planned, emotional])).factorials
    alone = [summarise(read(path)).factorials[0] for path in (planned, emotional)]
    assert {len(r.anova): list(r.anova["F"]) for r in together} == {
        len(r.anova): pytest.approx(list(r.anova["F"])) for r in alone
    }


def test_a_file_without_its_json_still_counts_in_the_plan(planned, tmp_path):
    next(shutil.copytree(planned, tmp_path / "data").glob("*.json")).unlink()
    assert summarise(read(tmp_path / "data")).planned[0].participants == 8


def test_a_plan_that_cannot_be_run_yet_stops_nothing(planned, capsys):
    text = printed(capsys, sorted(planned.glob("*.csv"))[0])
    assert "it takes two participants with an RT in every cell, not 1." in text
    text = printed(capsys, planned, "--keep", "role=inducer")
    assert "no trial has role = diagnostic. It has inducer." in text


def test_a_sheet_may_lie_among_the_trial_files_and_reaches_the_wide_table(
    planned, capsys, tmp_path
):
    data = shutil.copytree(planned, tmp_path / "data")
    rows = "".join(f"SIM00{n};{'xy'[n % 2]};2{n}\r\n" for n in range(1, 9))
    (data / "people.csv").write_text(f"Our study\r\n\r\nSubject;Site;Age\r\n{rows}")
    flags = ["--between", "site", "--people", str(data / "people.csv")]
    found = json.loads(printed(capsys, data, *flags, "--json"))
    assert (found["anova"][0]["effect"], found["anova"][0]["df2"]) == ("site", 6)
    assert "people.csv" not in " ".join(found["warnings"])
    assert main(["export", str(data), "--to", "wide", "--out", str(tmp_path), *flags]) == 0
    wide = pd.read_csv(tmp_path / "wide.csv")
    assert list(wide["age"]) == list(range(21, 29))
    cell = found["analyses"][0]["cell_means"][3]
    assert (cell["condition"], cell["pc"]) == ("incongruent", "high")
    column = wide["stroop_planned_condition_incongruent_pc_high_rt_ms"]
    assert column.mean() == pytest.approx(cell["mean"])

"""A study's own columns, from its files to the trials, the analysis and every export."""

import json
import shutil

import pandas as pd
import pytest

from strooplab.analysis import condition_means
from strooplab.analysis.results.summary import summarise
from strooplab.app.export import ExportRequest, export
from strooplab.data.readers import ReadOptions, file_set
from strooplab.experiments.simulation.people import Population
from strooplab.experiments.simulation.sessions import simulate
from support.reading import read
from support.studies import ITEM_PART, simulate_in, study_in

ITEMS = """text,ink,count,condition,Größe 2,share,trial type,soa_ms
SKY,red,4,semantic,groß,0.75,-1,-200
SUN,blue,4,control,groß,0.25,true,200
DOG,red,4,2,klein,0.75,+++,200
CAT,blue,4,gefühl b,klein,0.25,,-200
"""
STUDY = f'groups = ["a", "b"]\npractice = 0\n{ITEM_PART}'
OWN = ["größe_2", "share", "trial_type", "group", "soa_ms", "real_soa_ms"]
CONDITIONS = {"semantic", "control", "2", "gefühl b"}


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    return simulate_in(tmp_path_factory.mktemp("study"), STUDY, ITEMS)


def cells(trials):
    names = ["participant", "trial", "condition", "rt_ms", *OWN]
    return trials[names].astype(object).sort_values(names[:2], ignore_index=True)


def test_they_are_read_as_given_and_in_one_batch(data, monkeypatch):
    monkeypatch.setattr(file_set, "read_table", None)
    trials = read(data).trials
    assert list(trials.columns[-8:]) == [*OWN, "format", "file"]
    sky = trials[trials["shown"] == "SKY"].iloc[0]
    assert list(sky[["condition", *OWN[:3], "soa_ms"]]) == ["semantic", "groß", "0.75", "-1", -200]
    assert set(condition_means(trials)["condition"]) == CONDITIONS
    assert set(read(data, ReadOptions(keep={"share": "0.25"})).trials["shown"]) == {"SUN", "CAT"}


def test_rows_give_the_same_trials_as_their_files(data, tmp_path):
    sessions = simulate(study_in(tmp_path, STUDY, ITEMS), 4, 1, Population())
    summary = summarise(row for session in sessions for row in session.rows)
    pd.testing.assert_frame_equal(cells(summary.marked), cells(read(data).trials), atol=0.001)


def test_a_file_that_a_spreadsheet_saved_again_has_the_same_levels(data, tmp_path):
    path = sorted(shutil.copytree(data, tmp_path / "data").glob("*.csv"))[0]
    saved = pd.read_csv(path, keep_default_na=False, na_values={"rt_ms": ""})
    saved = saved.replace({"trial_type": {"true": "WAHR"}, "condition": {"control": "Control"}})
    saved["soa_ms"] = saved["soa_ms"].map({-200: "(200)", 200: "200,00"})
    saved.rename(columns=str.capitalize).to_csv(
        path, sep=";", decimal=",", index=False, encoding="cp1252"
    )
    found = read(tmp_path / "data")
    pd.testing.assert_frame_equal(cells(found.trials), cells(read(data).trials))
    assert "In 'share', '0.25', '0,25' are taken as one value" in " ".join(found.notes)


def test_spellings_that_one_file_tells_apart_stay_apart(tmp_path):
    items = "text,ink,count,item\nSKY,red,2,1.1\nSUN,blue,2,1.10\n"
    assert set(read(simulate_in(tmp_path, items=items)).trials["item"]) == {"1.1", "1.10"}


def test_another_studys_trials_have_empty_cells_and_are_another_setup(data, tmp_path):
    found = read([data, simulate_in(tmp_path, seed=2)])
    ours = found.trials["share"] != ""
    assert ours.sum() == 64
    assert set(found.trials["pc"][ours]) == {""}
    assert found.trials["soa_ms"][~ours].isna().all()
    assert [len(setup.sessions) for setup in summarise(found).setups] == [4, 4]


@pytest.mark.parametrize("apart", ['factors = { words = "%s" }', 'group = "%s"'])
def test_parts_that_differ_by_a_factor_or_group_are_one_setup(tmp_path, apart):
    text = 'groups = ["de", "fr"]\ncounterbalance = ["order"]\ntrials = 24\npractice = 0\n'
    for code, deadline in (("de", 2000), ("fr", 3000)):
        text += f'[[part]]\nvariant = "stroop"\nword_language = "{code}"\n'
        text += f"deadline_ms = {deadline}\n{apart % code}\n"
    found = read(simulate_in(tmp_path, text))
    assert {"ROT", "ROUGE"} <= set(found.trials["shown"])
    assert summarise(found).setups == summarise(found.trials).setups == []


@pytest.mark.parametrize(("kind", "out"), [("bids", "archive"), ("xlsx", "all.xlsx")])
def test_an_export_of_trials_reads_back_with_them(data, tmp_path, kind, out):
    export(ExportRequest(paths=[data], to=kind, out=tmp_path / out))
    pd.testing.assert_frame_equal(cells(read(tmp_path / out).trials), cells(read(data).trials))
    if kind == "bids":
        about = json.loads((tmp_path / out / "task-stroop_events.json").read_bytes())
        assert list(about["trial_type_factor"]["Levels"]) == ["'+++", "-1", "true"]
        assert about["soa_ms"]["Units"] == "ms"


def test_wide_has_each_persons_group_and_cells(data, tmp_path):
    export(ExportRequest(paths=[data], to="wide", out=tmp_path))
    wide, trials = pd.read_csv(tmp_path / "wide.csv", index_col=0), read(data).trials
    assert wide["group"].to_dict() == trials.groupby("participant")["group"].first().to_dict()
    due = trials.query("shown == 'SKY' and correct == 1").groupby("participant")["rt_ms"].mean()
    name = "stroop_semantic_größe_2_groß_share_0_75_trial_type_minus1_soa_ms_minus200_mean_rt_ms"
    assert wide[name].to_dict() == pytest.approx(due.to_dict())


THEIRS = """subject,Cue Type,hand,block,{name},correct,rt
1,none,left,b,{0},1,500
1,NA,right,b,{1},1,600
1,valid,left,a,{2},1,700
"""


def theirs(tmp_path, factors, name="condition", values=("Congruent", "incongruent", "semantic")):
    (tmp_path / "t.csv").write_text(THEIRS.format(*values, name=name))
    return read(tmp_path / "t.csv", ReadOptions(factors=factors)).trials


def test_another_tools_column_is_kept_only_if_it_is_asked_for(tmp_path):
    assert "cue_type" not in theirs(tmp_path, ())
    trials = theirs(tmp_path, ["cue type", "hand", "block", "condition", "absent"])
    assert trials[["cue_type", "hand_factor", "block_factor", "condition"]].to_numpy().tolist() == [
        ["none", "left", "b", "congruent"],
        ["", "right", "b", "incongruent"],
        ["valid", "left", "a", "semantic"],
    ]
    assert "hand" not in trials


@pytest.mark.parametrize("name", ["condition", "valence"])
def test_a_factor_stands_in_where_nothing_gives_congruency(tmp_path, name):
    trials = theirs(tmp_path, [name], name, ("sad", "neutral", "happy"))
    assert list(trials["condition"]) == ["sad", "neutral", "happy"]

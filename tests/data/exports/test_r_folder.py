import json
import re
import subprocess

import pandas as pd
import pytest

from strooplab.cli import main
from support.command import ROOT
from support.studies import ISPC, ITEM_PART, protocol_in

# Names and levels that would break a script, or run as one, if they were written into it.
ITEMS = ISPC.replace("pc", "Größe").replace("high", '"a""); stop(""x"').replace(",low", ",-200")
STUDY = f"""
groups = ["jung", "älter"]
sessions = 2
practice = 2
{ITEM_PART}
[analysis]
within = ["condition", "größe", "session"]
between = ["group"]
"""


def run(*words):
    assert main(list(map(str, words))) == 0


@pytest.fixture
def study(tmp_path):
    protocol = protocol_in(tmp_path, STUDY, ITEMS)
    run("simulate", protocol, "--participants", 9, "--seed", 1, "--out", tmp_path / "data")
    next((tmp_path / "data").glob("sim004*.csv")).unlink()  # so that person has an empty cell
    return tmp_path / "data"


def test_every_trial_comes_with_its_factors_previous_trial_and_status(study, capsys):
    run("export", study, "--to", "r", "--out", study / "for R")
    trials = pd.read_csv(study / "for R" / "trials.csv")
    assert (len(trials), set(trials["simulated"])) == (17 * 98, {1})
    assert {"practice", "error", "kept"} <= set(trials["status"])
    used = trials.query("in_analysis_1 == 1")
    assert (len(used), "sim004" in set(used["participant"])) == (16 * 96, False)
    before = used.groupby(["file", "block"])[["condition", "rt_ms"]].shift()
    assert list(used["previous_condition"].fillna("")) == list(before["condition"].fillna(""))
    assert list(used["previous_rt_ms"].fillna(0)) == list(before["rt_ms"].fillna(0))
    design = pd.read_csv(study / "for R" / "design.csv")
    assert list(design["column"]) == ["condition", "grosse", "nth_session", "group"]

    capsys.readouterr()
    run("analyze", study, "--json")
    result = json.loads(capsys.readouterr().out)
    assert sum(result["variants"]["stroop"]["trial_status"].values()) == len(trials)


def has_our_differences(follow_ups, out, printed):
    """Each named coefficient is the follow-up of that name, and the mixed model's is near it."""
    ours = follow_ups[(follow_ups["measure"] == "rt_ms") & ~follow_ups["at"].astype(bool)]
    theirs = pd.read_csv(out / "differences_from_r.csv")
    assert len(theirs)
    for row in theirs.itertuples():
        named = row.contrast.replace("'-", "-")  # the CSV file guards such text from spreadsheets
        pairs = [pair.replace(" - ", " − ") for pair in re.findall(r"\[(.*?)\]", named)]
        if not row.contrast.isascii() or "<" in row.contrast:  # R spells these by its locale
            continue
        name = " × ".join(f"({pair})" for pair in pairs) if pairs[1:] else pairs[0]
        own = ours[(ours["variant"] == row.variant) & (ours["contrast"] == name)]
        assert list(own["difference"]) == pytest.approx([row.ms]), row
        fitted = re.findall(rf"^{re.escape(row.contrast)} +(\S+) +(\S+)", printed, re.M)
        assert pairs[1:] or any(abs(float(ms) - row.ms) < float(se) for ms, se in fitted), row


def agrees_with_r(capsys, out, *words):
    run("export", *words, "--to", "r", "--out", out)
    done = subprocess.run(["Rscript", out / "analysis.R"], capture_output=True, errors="replace")
    assert (done.returncode, "Linear mixed model fit by REML" in done.stdout) == (0, True), done
    capsys.readouterr()
    run("analyze", *words, "--json")
    result = json.loads(capsys.readouterr().out)
    has_our_differences(
        pd.DataFrame([r for each in result["analyses"] for r in each["follow_ups"]]),
        out,
        done.stdout,
    )
    ours = pd.DataFrame(result["anova"])
    theirs, numbers = (
        pd.read_csv(out / "anova_from_r.csv"),
        ["F", "df1", "df2", "p_gg", "ges", "pes"],
    )
    ours, theirs = (t.sort_values(["variant", "measure", "F"])[numbers] for t in (ours, theirs))
    assert ours.to_numpy() == pytest.approx(theirs.to_numpy(), rel=1e-6, abs=1e-9)
    return done.stdout


@pytest.mark.r
def test_the_script_reproduces_a_planned_anova(study, tmp_path, capsys):
    assert "SIMULATED" in agrees_with_r(capsys, tmp_path / "my R folder", study)


@pytest.mark.r
def test_the_script_reproduces_an_anova_for_each_variant(tmp_path, capsys):
    flags = ("--within", "condition", "--trim", "sd")
    agrees_with_r(capsys, tmp_path / "r", ROOT / "data" / "sample", *flags)


@pytest.mark.r
def test_the_script_reproduces_prepdat(reference_data, tmp_path, capsys):
    trials, people = (reference_data / f"published/prepdat-{n}.csv" for n in ("trials", "people"))
    flags = ("--within", "condition,pc", "--between", "order", "--people", people)
    assert "31.91" in agrees_with_r(capsys, tmp_path / "r", trials, *flags)

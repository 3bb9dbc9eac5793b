import json
import sys

import numpy as np
import pingouin
import pytest
from scipy import stats

from strooplab import analysis
from strooplab.cli import main
from support.factorial import crossed
from support.true_effects import study


@pytest.fixture
def files(tmp_path):
    scored, _, traits = study(np.random.default_rng(1), people=40, trials=80, true_sd=45, r=0.7)
    trials = scored.dropna().rename(columns={"kept_ms": "rt_ms"}).assign(correct=1)
    trials.to_csv(tmp_path / "trials.csv", index=False)
    people = traits.assign(site="north", same=3).rename_axis("participant")
    people.iloc[0, 0] = np.nan
    people.to_csv(tmp_path / "people.csv", sep=";", decimal=",")
    return [str(tmp_path / "trials.csv"), "--people", str(tmp_path / "people.csv")]


def test_a_sheets_column_is_correlated_and_the_sentences_follow_the_table(files, capsys):
    assert main(["analyze", *files, "--correlate", "Trait,same", "--json"]) == 0
    result = json.loads(capsys.readouterr().out)
    row = next(r for r in result["true_correlations"] if r["between"] == "column")
    assert (row["versus"], row["participants"], row["measure"]) == ("trait", 39, "rt_ms")
    assert 0 < row["ci_low"] < row["raw_r"] < row["r"] < row["ci_high"]
    told = f"with trait is clearly positive in ms (r = {row['r']:.2f}".replace("0.", ".")
    assert any(told in line for line in result["conclusions"])
    assert any("'same' is not correlated" in line for line in result["warnings"])


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--correlate", "site"], "'site' is 'north' for p0: no number"),
        (["--correlate", "triat"], "Did you mean 'trait'"),
        (["--correlate", "condition"], "varies within people"),
        (["--equivalence", "0"], "--equivalence is a margin in ms"),
    ],
)
def test_what_cannot_be_tested_is_refused(files, capsys, flags, message):
    with pytest.raises(SystemExit, match=r"[12]"):
        sys.exit(main(["analyze", *files, *flags]))
    out, errors = capsys.readouterr()
    assert (out, message in errors) == ("", True)


def test_two_groups_get_mann_whitney_and_the_two_sample_tests():
    trials = crossed(people=15, effect=lambda t: 30 * (t["condition"] == "incongruent"))
    table = analysis.evidence(trials, "condition", "age", equivalence=50)
    row = table[table["name"].str.contains("×")].iloc[0]
    right = trials[trials["correct"] == 1]
    own = right.pivot_table("rt_ms", ["age", "participant"], "condition").diff(axis=1)[
        "incongruent"
    ]
    old, young = own["old"], own["young"]
    assert (row["median_ms"], row["versus_median_ms"]) == pytest.approx(
        (old.median(), young.median())
    )
    assert (row["mann_whitney_u"], row["p_mann_whitney"]) == pytest.approx(
        stats.mannwhitneyu(old, young, method="exact")
    )
    sides = (
        stats.ttest_ind(old + m, young, alternative=a, equal_var=False)
        for m, a in ((50, "greater"), (-50, "less"))
    )
    assert row["p_equivalence"] == pytest.approx(max(side.pvalue for side in sides))
    assert row["bf10"] == pytest.approx(pingouin.bayesfactor_ttest(row["t"], 10, 5), rel=1e-2)


def test_the_terminal_gives_a_verdict_on_equivalence(files, capsys):
    verdicts = []
    for margin in ("10", "60", "120"):
        assert main(["analyze", *files, "--equivalence", margin]) == 0
        verdicts += [
            w for w in capsys.readouterr().out.split("The margin")[1].split() if w in WORDS
        ]
    assert verdicts == list(WORDS)


WORDS = ("beyond", "undecided", "within")


def test_an_emotional_stroop_is_correlated_and_a_mistyped_score_is_named(tmp_path, capsys):
    flags = ["--participants", "8", "--seed", "1", "--plant", "valence=negative:40"]
    assert main(["simulate", "emotional", *flags, "--out", str(tmp_path / "data")]) == 0
    rows = [
        f"sim00{n},{score},{sex}"
        for n, score, sex in zip(range(1, 9), SCORES, "ffffmmmx", strict=True)
    ]
    (tmp_path / "people.csv").write_text("\n".join(["participant,anxiety,sex", *rows]))
    capsys.readouterr()
    flags = ["--people", str(tmp_path / "people.csv"), "--correlate", "anxiety", "--between", "sex"]
    assert main(["analyze", str(tmp_path / "data"), *flags, "--json"]) == 0
    result = json.loads(capsys.readouterr().out)
    (fit,) = result["true_effects"]
    assert (fit["effect"], fit["ms"]) == (
        "difference negative − neutral",
        pytest.approx(40, abs=15),
    )
    assert {row["versus"] for row in result["true_correlations"]} == {"anxiety"}
    warnings = " ".join(result["warnings"])
    assert "'anxiety' is 444 for sim003" in warnings
    assert "Only one participant has sex = x" in warnings


SCORES = (40, 35, 444, 52, 47, 31, 38, 60)

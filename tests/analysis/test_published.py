"""Published results, from the authors' files as they are."""

import json

import pandas as pd
import pytest

from strooplab.analysis import Options, ReadOptions, read_trials, report_table
from strooplab.analysis.results.summary import summarise
from support.command import strooplab
from support.trials import HEDGE_FLAGS


def analysed(*words):
    return json.loads(strooplab("analyze", *words, "--json").stdout)


def test_von_bastian(reference_data):
    path = reference_data / "published" / "vonbastian2016.csv"
    result = analysed(path, "--min-rt", 200, "--max-rt", 2000)
    stroop = result["variants"]["stroop"]
    assert (result["format"], result["warnings"], stroop["participants"]) == (1, [], 121)
    effect = stroop["stroop_effect"]
    assert [effect["ms"], effect["sd_ms"], effect["dz"]] == pytest.approx(
        [64.982, 47.373, 1.372], abs=0.0005
    )
    assert effect["ci95_ms"] == pytest.approx([56.5, 73.5], abs=0.05)
    assert (round(effect["t"], 2), effect["df"], round(effect["error_cost"], 4)) == (
        15.09,
        120,
        0.0398,
    )
    assert {k: (v["trials"], round(v["accuracy"], 4)) for k, v in stroop["conditions"].items()} == {
        "congruent": (5808, 0.9921),
        "incongruent": (5808, 0.9523),
        "neutral": (5808, 0.9890),
    }


def test_hedge(reference_data):
    folder = reference_data / "published" / "hedge2018-study1"
    effect = analysed(folder, *HEDGE_FLAGS)["variants"]["stroop"]["stroop_effect"]
    assert round(effect["retest_icc"], 3) == 0.603
    assert round(effect["error_cost_retest_icc"], 3) == 0.479


def test_all_of_hedges_means(reference_data):
    folder = reference_data / "published" / "hedge2018-study1"
    layout = ReadOptions(
        header=["block", "trial", "unused", "condition", "correct", "rt"],
        levels={"congruent": ["0"], "neutral": ["1"], "incongruent": ["2"]},
        name_pattern="Study1_P{participant}Stroop{session}",
    )
    trials = read_trials(folder, layout)
    authors = pd.read_csv(f"{folder}-authors-means.csv", index_col="PPTID")
    ours = report_table(trials, "session_conditions", Options(trim="mad", min_rt=100))
    assert len(ours) == 282
    for cell in ours.to_dict("records"):
        theirs = authors.loc[int(cell["participant"])]
        name = f"Session{cell['session']}_Stroop_{cell['condition']}"
        assert cell["mean_rt_ms"] == pytest.approx(theirs[f"{name}_RT"], abs=0.01)
        assert 100 * cell["accuracy"] == pytest.approx(theirs[f"{name}_%correct"], abs=0.01)
    untrimmed = summarise(trials, Options(trim="none")).reliability.set_index("effect")
    assert round(untrimmed["retest_icc"]["stroop_effect"], 3) == 0.471


# From afex 1.2-1: F, ges and pes of RT, and then F of log RT and of errors.
PREPDAT = {
    "condition": (55.870, 0.1162, 0.8112, 75.409, 11.948),
    "condition:pc": (31.915, 0.0194, 0.7106, 22.318, 8.648),
    "condition:order:pc": (4.788, 0.0030, 0.2692, 1.646, 0.535),
    "order": (0.602, 0.0384, 0.0442, 0.808, 0.984),
}


@pytest.mark.parametrize("sheet", [True, False])
def test_prepdats_anova_with_the_order_from_a_sheet_or_from_the_trials(reference_data, sheet):
    folder = reference_data / "published"
    flags = ["--within", "condition,pc", "--between", "order"]
    flags += ["--people", folder / "prepdat-people.csv"] * sheet
    result = analysed(folder / "prepdat-trials.csv", *flags)
    rows = {(row["effect"], row["measure"]): row for row in result["anova"]}
    for effect, due in PREPDAT.items():
        ms, log, error = (rows[effect, measure] for measure in ("rt_ms", "log_rt", "error"))
        sizes = (round(ms["ges"], 4), round(ms["pes"], 4))
        assert (round(ms["F"], 3), *sizes, round(log["F"], 3), round(error["F"], 3)) == due
        assert (ms["variant"], ms["df1"], ms["df2"]) == ("stroop", 1, 13)
    # The published ANOVA has p = .048 here, and the test that leads does not agree.
    assert "condition × pc × order (p = .052, not .048)" in result["warnings"][0]


def test_prepdats_stroop_effects_and_their_difference(reference_data):
    result = analysed(reference_data / "published/prepdat-trials.csv", "--within", "condition,pc")
    rows = result["analyses"][0]["follow_ups"]
    *simple, both = (r for r in rows if (r["effect"], r["measure"]) == ("condition:pc", "rt_ms"))
    assert {row["at"]: round(row["difference"], 2) for row in simple} == {
        "pc = mostly-congruent": 160.25,
        "pc = mostly-incongruent": 72.74,
    }
    assert (round(both["t"], 3), both["df"]) == (-4.893, 14)


def test_hedges_interaction_with_the_session(reference_data):
    folder = reference_data / "published" / "hedge2018-study1"
    reading = HEDGE_FLAGS[: HEDGE_FLAGS.index("--trim")]
    row = analysed(folder, *reading, "--within", "condition,session")["anova"][2]
    assert (row["effect"], round(row["F"], 3)) == ("condition:session", 9.310)
    assert (row["df1"], row["df2"]) == (2, 92)
    assert (round(row["p"], 6), round(row["p_gg"], 6)) == (0.000208, 0.000397)


def test_prepdats_bayes_factor_and_wilcoxon_test(reference_data):
    path = reference_data / "published/prepdat-trials.csv"
    rows = analysed(path, "--within", "condition,pc", "--ranks")["evidence"]
    (both,) = (row for row in rows if "×" in row["name"])
    # R took the difference the other way round, which makes its V 120 − 4 = 116.
    found = (round(both["bf10"], 2), both["wilcoxon_v"], round(both["p_wilcoxon"], 6))
    assert found == (134.47, 4, 0.000427)


def test_von_bastians_true_effects(reference_data):
    path = reference_data / "published" / "vonbastian2016.csv"
    fit = analysed(path, "--max-rt", 2000, "--hierarchical")["variants"]["stroop"]["stroop_effect"]
    fit, keys = fit["hierarchical"], ("ms", "se_ms", "true_sd_ms", "trial_sd_ms")
    assert [round(fit[key], 3) for key in keys] == [64.680, 4.274, 22.754, 198.178]
    own = [person["shrunken_ms"] for person in fit["people"].values()]
    assert (round(min(own), 2), round(max(own), 2), fit["retest_r"]) == (19.72, 90.41, None)


def test_hedges_true_retest_correlation(reference_data):
    folder = reference_data / "published" / "hedge2018-study1"
    result = analysed(folder, *HEDGE_FLAGS[: HEDGE_FLAGS.index("--trim")], "--hierarchical")
    fit = result["variants"]["stroop"]["stroop_effect"]["hierarchical"]
    assert [round(session["true_sd_ms"], 1) for session in fit["sessions"]] == [30.4, 20.8]
    assert round(fit["retest_r"], 2) == 0.80


def test_hedges_effect_is_robust_and_its_reliability_is_not(reference_data):
    folder = reference_data / "published" / "hedge2018-study1"
    curve = pd.json_normalize(analysed(folder, *HEDGE_FLAGS, "--robustness")["robustness"])
    assert len(curve) >= 48
    assert curve["ms"].between(55, 75).all()
    plain = curve.query("`choices.average` == 'mean' and `choices.min_accuracy` == 0")
    plain = plain[plain["choices.after_errors"]].set_index("choices.trim")
    assert round(plain["retest_icc"]["none"], 3) == 0.471
    assert plain.loc[plain["planned"], "retest_icc"].round(3).tolist() == [0.603]

import numpy as np
import pandas as pd
import pingouin
import pytest

from strooplab.analysis import participant_effects, report_table
from strooplab.analysis.core.stats import icc
from strooplab.analysis.results.summary import summarise
from support.report import warnings_of
from support.trials import study

TRIAL_VARIANCE = 40**2 + 110**2  # of support.trials.study


def interference(trials):
    return report_table(trials, "reliability").set_index("effect").loc["interference"]


@pytest.mark.parametrize("sessions", [2, 3])
@pytest.mark.filterwarnings("ignore:The inplace keyword")  # within pingouin
def test_icc_matches_pingouin(sessions):
    rng = np.random.default_rng(1)
    scores = rng.normal(0, 1, (15, 1)) + rng.normal(np.arange(sessions) / 2, 1, (15, sessions))
    long = pd.DataFrame(scores).stack().rename_axis(["person", "session"]).reset_index(name="score")
    theirs = pingouin.intraclass_corr(long, "person", "session", "score").iloc[1]
    ours = icc(scores)
    assert ours.value == pytest.approx(theirs["ICC"])
    assert [ours.low, ours.high] == pytest.approx(theirs["CI95"], abs=0.0051)  # they round


@pytest.mark.parametrize("true_sd", [25, 80])
def test_both_reliabilities_recover_the_true_one(true_sd):
    trials = study(people=500, trials=20, true_sd=true_sd, sessions=2)
    noise = TRIAL_VARIANCE / (20 * 0.97) + TRIAL_VARIANCE / (20 * 0.93)
    found = interference(trials)
    assert found["retest_icc"] == pytest.approx(true_sd**2 / (true_sd**2 + noise), abs=0.09)
    assert found["split_half"] == pytest.approx(true_sd**2 / (true_sd**2 + noise / 2), abs=0.09)


def test_split_half_is_the_same_each_time():
    assert interference(study())["split_half"] == interference(study())["split_half"]


@pytest.mark.parametrize(
    "names",
    [
        ["2", "9", "10"],
        ["2026-03-01T10:00:00+09:00", "2026-03-01T09:00:00+01:00", "2026-03-01T04:00:00-08:00"],
    ],
)
def test_retest_takes_the_first_two_sessions(names):
    trials = study(sessions=3)
    scores = [
        participant_effects(rows).query("effect == 'interference'")["ms"]
        for _, rows in trials.groupby("session")
    ]
    renamed = trials.assign(session=trials["session"].cat.rename_categories(names).astype(str))
    found = interference(renamed.iloc[::-1])
    assert found["retest_icc"] == pytest.approx(icc(np.transpose(scores[:2])).value)


@pytest.mark.parametrize(("true_sd", "warned"), [(10, True), (150, False)])
def test_a_warning_says_when_single_scores_mean_little(true_sd, warned):
    warnings = warnings_of(summarise(study(30, true_sd=true_sd), resample=True))
    assert any("means little" in warning for warning in warnings) == warned

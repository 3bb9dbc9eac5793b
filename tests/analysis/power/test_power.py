import math

import numpy as np
import pingouin
import pytest

from strooplab.analysis import StrooplabError, effects
from strooplab.analysis.power.planning import PowerQuestion, plan
from strooplab.analysis.power.sample_size import (
    Noise,
    participants_needed,
    pilot,
    power,
    true_sd_interval,
)
from strooplab.analysis.power.terminal import print_plan
from strooplab.analysis.presentation.terminal import worded_for
from strooplab.analysis.results.summary import summarise
from strooplab.text.wording import TERMINAL, Edge, worded
from support.trials import played, study

TRIAL_SD = np.hypot(40, 110) / np.sqrt(0.95)  # of support.trials.study, which loses 5% to errors


@pytest.mark.parametrize(
    ("dz", "goal", "alpha"), [(0.2, 0.8, 0.05), (0.5, 0.95, 0.01), (-1.4, 0.9, 0.05)]
)
def test_power_matches_pingouin(dz, goal, alpha):
    theirs = pingouin.power_ttest(d=dz, power=goal, alpha=alpha, contrast="paired")
    assert participants_needed(dz, goal, alpha) == np.ceil(theirs)
    at_ten = pingouin.power_ttest(d=dz, n=10, alpha=alpha, contrast="paired")
    assert power(dz, 10, alpha) == pytest.approx(at_ten)


def test_extreme_effects():
    assert power(0, 20, 0.05) == pytest.approx(0.05)
    assert participants_needed(0, 0.8, 0.05) is None
    assert participants_needed(100, 0.8, 0.05) == 2
    assert power(100, 1_000_000, 1e-9) == 1


def test_a_planned_study_has_the_power_that_was_promised():
    answer = plan(PowerQuestion(effect_ms=40, true_sd_ms=25, trial_sd_ms=TRIAL_SD, trials=16))
    n = answer["participants_needed"]
    trials = study(people=800 * n, trials=16, effect=40, true_sd=25)
    person = trials["participant"].cat.codes
    found = effects(trials.assign(variant=person // n, participant=person % n))
    significant = (found.query("effect == 'interference'")["p"] < 0.05).mean()
    assert significant == pytest.approx(power(answer["dz"], n, 0.05), abs=0.04)


def test_trials_needed_by_hand():
    noise = Noise(true_sd_ms=25, trial_sd_ms=150)
    assert noise.trials_for_reliability(0.8) == 2 * 150**2 / 25**2 * 4
    trials = noise.trials_for_power(30, 20, 0.8, 0.05)
    assert (
        power(30 / noise.effect_sd(trials - 1), 20, 0.05)
        < 0.8
        <= power(30 / noise.effect_sd(trials), 20, 0.05)
    )
    assert noise.trials_for_power(10, 5, 0.8, 0.05) is None
    assert Noise(0, 150).trials_for_reliability(0.8) is None


def test_a_pilot_recovers_the_effect_and_both_spreads():
    found = pilot(summarise(study(people=1500, trials=40, true_sd=30)), None, "interference")
    assert found.trials == 40
    assert [found.effect_ms, found.true_sd_ms, found.trial_sd_ms] == pytest.approx(
        [60, 30, TRIAL_SD], abs=3
    )
    assert plan(PowerQuestion(effect_ms=20), found)["assumed"]["effect_ms"] == 20


@pytest.mark.parametrize(
    ("question", "message"),
    [
        (PowerQuestion(), "say what you expect"),
        (PowerQuestion(effect_ms=30), "say what you expect"),
        (PowerQuestion(dz=0.5, effect_ms=30), "'dz' already"),
        (PowerQuestion(effect_ms=30, sd_ms=50, trials=20), "To vary the trials"),
        (PowerQuestion(dz=0.5, power=0.04), "above 'alpha'"),
    ],
)
def test_an_unclear_question_is_refused(question, message):
    with pytest.raises(StrooplabError, match=message):
        plan(question)


def test_the_examples_are_in_the_callers_spelling():
    with pytest.raises(StrooplabError, match="\n  effect_ms=30, sd_ms=50\n") as refusal:
        plan(PowerQuestion())
    command = "\n  strooplab power --effect 30 --true-sd 25 --trial-sd 150 --trials 48\n"
    assert command in worded(refusal.value.message, TERMINAL)


def test_an_unclear_pilot_is_refused():
    summary = summarise(played())
    with pytest.raises(StrooplabError, match="Choose one with 'variant'"):
        pilot(summary, None, None)
    with pytest.raises(StrooplabError, match="too few RTs for the Stroop effect"):
        pilot(summary, "meschugge-1988", "stroop_effect")
    with pytest.raises(StrooplabError, match="Add 'true_sd_ms'"):
        plan(PowerQuestion(), pilot(summary, "stroop", None))


def printed_plan(capsys, found, **question):
    answer = plan(PowerQuestion(**question), found)
    print_plan(answer | {"notes": [], "warnings": []})
    return answer, capsys.readouterr().out


def test_a_variance_cut_off_at_zero_gives_ranges_and_no_verdict(capsys):
    found = pilot(summarise(study(8, 16, 30, true_sd=15, seed=1)), None, None)
    assert (found.true_sd_ms, found.true_sd_ci95_ms) == (0, pytest.approx((0, 70.5), abs=0.05))
    answer, shown = printed_plan(capsys, found, participants=6)
    assert answer["trials_for_reliability_range"] == [24, None]
    assert math.ceil(4 * 2 * found.trial_sd_ms**2 / found.true_sd_ci95_ms[1] ** 2) == 24
    assert answer["participants_needed_range"] == [37, 133]
    assert "between .00 and .73. Reaching .80 takes 24 or more trials" in shown
    assert "37 to 133 participants are needed" in shown
    assert "146 or more trials per condition. If people differ much" in shown
    assert "No number of trials" not in shown
    assert "reliability_range" not in printed_plan(capsys, found, true_sd_ms=20)[0]


def test_every_answer_of_a_pilot_lies_within_its_range(capsys):
    found = pilot(summarise(study(30, 40, true_sd=50)), None, None)
    answer, shown = printed_plan(capsys, found, participants=20)
    ranged = [key.removesuffix("_range") for key in answer if key.endswith("_range")]
    assert len(ranged) == 5
    for key in ranged:
        assert answer[f"{key}_range"][0] <= answer[key] <= answer[f"{key}_range"][1]
    assert "(range: {} to {}).".format(*answer["trials_for_reliability_range"]) in shown


def test_a_cautious_effect_cut_off_at_zero_names_no_number(capsys):
    found = pilot(summarise(study(8, 16, 0, seed=4)), None, None)
    assert found.cautious_effect_ms == 0
    assert "Even its 60% interval includes zero" in printed_plan(capsys, found)[1]


@pytest.mark.parametrize(("true_sd", "people"), [(5, 8), (25, 8), (25, 40), (150, 12)])
def test_the_interval_covers_the_true_sd(true_sd, people):
    rng, noise, noise_df = np.random.default_rng(0), 900, 30 * people
    variances = rng.normal(0, (true_sd**2 + noise) ** 0.5, (4000, people)).var(axis=1, ddof=1)
    noises = noise * rng.chisquare(noise_df, 4000) / noise_df
    low, high = np.transpose(
        [
            true_sd_interval(v, people - 1, n, noise_df)
            for v, n in zip(variances, noises, strict=True)
        ]
    )
    assert high.min() > 0
    assert 0.94 < np.mean((low <= true_sd) & (true_sd <= high)) < 0.985
    assert true_sd_interval(0, people - 1, noise, noise_df)[1] > 0


def test_a_plan_comes_in_the_readers_language(capsys):
    answer = {"assumed": {"power": 0.8, "alpha": 0.05}, "dz": 0.5, "participants_needed": 1034}
    with worded_for(Edge("terminal", "de")):
        print_plan(answer | {"pilot": None, "simulated": False, "notes": [], "warnings": []})
    assert " ".join(capsys.readouterr().out.split()) == (
        "1.034 Personen sind nötig, um dz = 0,50 mit 80 % Teststärke zu finden, zweiseitig bei "
        "Alpha = 0,05."
    )

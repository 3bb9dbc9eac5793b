"""A design's own contrast gets its true spread and its reliability."""

import numpy as np
import pytest

from strooplab.analysis.core.design import AnalysisDesign, Asked
from strooplab.analysis.results.summary import summarise
from support.factorial import crossed


def test_a_planted_spread_of_an_interaction_is_recovered_within_groups():
    own = np.random.default_rng(1).normal(0, 30, 150)

    def effect(t):
        gain = own[t["participant"].str[1:].astype(int) - 1] + 80 * (t["age"] == "old")
        return gain * ((t["condition"] == "incongruent") & (t["pc"] == "high"))

    asked = Asked(AnalysisDesign.of("condition,pc", "age"), hierarchical=True)
    summary = summarise(crossed(150, 20, effect=effect, pc=["low", "high"]), asked=asked)
    row = summary.true_effects.effects.iloc[0]
    assert row["effect"] == "contrast (incongruent − congruent) × (high − low)"
    assert row["true_sd_ci_low_ms"] < own.std() < row["true_sd_ci_high_ms"] < 40
    (result,) = summary.factorials
    assert row["ms"] == pytest.approx(result.single("condition:pc")["difference"])
    assert row["trial_sd_ms"] == pytest.approx(60, abs=2)
    noise = 4 * 60**2 / (20 * 0.92)
    (score,) = summary.design_scores[result]
    assert score.effect.reliability == pytest.approx(own.var() / (own.var() + noise), abs=0.12)
    people = summary.true_effects.people.iloc[:150]
    truth = own + 80 * (np.arange(150) % 3 == 0)
    assert np.mean((people["ci_low_ms"] < truth) & (truth < people["ci_high_ms"])) > 0.9

import pandas as pd
import pytest

from strooplab import analysis
from strooplab.analysis.results.summary import summarise
from strooplab.experiments.design.study import load_study
from strooplab.experiments.simulation.people import Population
from strooplab.experiments.simulation.sessions import simulate
from support.dealing import dealt
from support.report import apa_results, warnings_of


def noiseless(trials, people=6, **keys):
    """A constant Stroop effect of 80 ms, and 100 ms saved on a repeated answer."""
    frames = []
    for seed in range(people):
        rows = pd.DataFrame(dealt("stroop", seed, trials=trials, **keys))
        repeated = rows["expected"] == rows.groupby("block")["expected"].shift()
        rt_ms = 600 + 80 * (rows["condition"] == "incongruent") - 100 * repeated
        frames.append(rows.assign(participant=f"p{seed}", correct=1, rt_ms=rt_ms))
    return pd.concat(frames, ignore_index=True)


def sequence_effect(trials):
    (row,) = analysis.report_table(trials, "sequence").to_dict("records")
    return row


OLD = {"shares": {"congruent": 1, "incongruent": 1}, "repeats": "no-stimulus-twice"}


def test_with_enough_trials_the_sequence_effect_is_free_of_repetitions():
    found = sequence_effect(noiseless(240, **OLD))
    assert (found["ms"], found["confounded"], found["participants"]) == (0, False, 6)


def test_with_too_few_it_uses_all_trials_and_is_confounded():
    found = sequence_effect(noiseless(48, 30, **OLD))
    assert found["confounded"]
    assert found["ms"] < -20


def test_a_file_that_does_not_tell_what_repeats_is_confounded_and_has_no_rates():
    bare = noiseless(240, **OLD)[["participant", "condition", "correct", "rt_ms"]]
    assert sequence_effect(bare)["confounded"]
    assert analysis.report_table(bare, "repetitions").empty
    assert not analysis.effects(bare)["confounded"].any()


def test_the_excess_of_repetitions_is_the_whole_bias_and_is_warned_of():
    trials = noiseless(
        96, 12, shares={"congruent": 3, "incongruent": 1}, repeats="no-stimulus-twice"
    )
    (effect,) = analysis.effects(trials).to_dict("records")
    assert effect["confounded"]
    assert effect["ms"] == pytest.approx(80 - 100 * effect["repetition_excess"], abs=0.6)
    assert any("shifts the Stroop effect in stroop (−" in w for w in warnings_of(summarise(trials)))
    # Another tool's file, with only the word and its ink.
    theirs = trials[["participant", "block", "word", "colour", "condition", "correct", "rt_ms"]]
    assert analysis.effects(theirs)["repetition_excess"][0] == effect["repetition_excess"]


def test_in_a_hand_it_is_the_place_that_repeats_and_the_action_cost_is_always_flagged():
    parts = [{"variant": "meschugge-2009"}, {"variant": "confusion"}]
    study = load_study("demo", {"part": parts, "practice": 0})
    summary = summarise([row for s in simulate(study, 12, 1, Population()) for row in s.rows])
    rates = summary.repetition_rates.set_index(["variant", "condition"])["key_repeats"]
    assert rates["meschugge-2009"].to_numpy() == pytest.approx(0.21, abs=0.03)
    assert list(summary.confounds.query("confounded")["effect"]) == ["action_cost"]
    assert not any("Confounded" in warning for warning in warnings_of(summary))


def test_the_sentences_for_a_paper_name_a_confound():
    def said(repeats):
        trials = noiseless(96, 12, shares={"congruent": 3, "incongruent": 1}, repeats=repeats)
        return " ".join(apa_results(summarise(trials)))

    assert "is confounded" in said("no-stimulus-twice")
    assert "is confounded" not in said("matched")

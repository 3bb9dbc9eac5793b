import pandas as pd
import pytest

from strooplab.analysis import Options, StrooplabError, effects, mark_trials, report_table
from strooplab.analysis.results.summary import summarise
from support.report import warnings_of
from support.trials import study, written


def statuses(rts, **options):
    trials = written(*[("neutral", 1, rt) for rt in rts])
    return list(mark_trials(trials, Options(**options))["status"])


def test_each_trial_gets_the_first_status_that_applies():
    trials = written(
        ("neutral", 0, 50, {"phase": "practice", "bot": "easy"}),
        ("neutral", 0, 50, {"bot": "easy"}),
        ("neutral", 0, 50, {"participant": "b"}),
        ("neutral", None, 50),
        ("neutral", 0, None, {"flags": "phone-lost"}),
        ("neutral", 1, 900, {"flags": "clock-step|no-vblank"}),
        ("neutral", 0, 50),
        ("nogo", 1, None),
        ("neutral", 1, 50, {"flags": "late-onset|page-hidden"}),
        ("neutral", 1, 199.9),
        ("neutral", 1, 5000.1),
        ("neutral", 1, 200),
        ("neutral", 1, 5000),
    )
    assert list(mark_trials(trials, Options(exclude="b"))["status"]) == [
        *(
            "practice",
            "bot",
            "excluded",
            "unsure",
            "fault",
            "fault",
            "error",
            "no-rt",
            "page-hidden",
        ),
        *("too-fast", "too-slow", "kept", "kept"),
    ]


def test_none_keeps_every_rt():
    assert set(statuses([1, 500, 90_000], trim="none")) == {"kept"}


def test_mad_drops_the_limit_and_the_slow_side_only():
    # Without the 100, the median is 500 and the MAD 10, so the bound is 544.5.
    rts = [100, 101, 490, 495, 500, 505, 544, 545]
    assert statuses(rts, trim="mad", min_rt=100) == ["too-fast", *["kept"] * 6, "outlier"]


def test_sd_cuts_both_sides():
    rts = [300, *[600, 610] * 10, 900]
    assert statuses(rts, trim="sd") == ["outlier", *["kept"] * 20, "outlier"]
    assert set(statuses(rts, trim="sd", cutoff=4)) == {"kept"}


@pytest.mark.parametrize("rule", ["sd", "mad"])
def test_sd_and_mad_have_an_upper_limit_only_on_request(rule):
    assert statuses([150, 6000, 6100], trim=rule) == ["too-fast", "kept", "kept"]
    assert statuses([6000, 6100], trim=rule, max_rt=6050) == ["kept", "too-slow"]


@pytest.mark.parametrize("rts", [[500], [500, 500, 500]])
def test_a_cell_with_no_spread_loses_nothing(rts):
    assert set(statuses(rts, trim="mad")) == set(statuses(rts, trim="sd")) == {"kept"}


@pytest.mark.parametrize(
    "other", [{"session": "2"}, {"participant": "b"}, {"condition": "congruent"}]
)
def test_outliers_are_judged_within_their_own_cell(other):
    usual = [("neutral", 1, 500 + i) for i in range(20)]
    trials = written(*usual, ("neutral", 1, 2000, other), ("neutral", 1, 2010, other), session="1")
    assert set(mark_trials(trials, Options(trim="mad"))["status"]) == {"kept"}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"trim": "mda"}, "Did you mean 'mad'"),
        ({"trim": "none", "min_rt": 100}, "trim='none' keeps every RT, so it takes no 'min_rt'"),
        ({"max_rt": 2}, "Both are in ms"),
        ({"cutoff": 3}, "goes with trim='sd' or trim='mad'"),
        ({"min_accuracy": 70}, "from 0 to 1"),
        ({"exclude": ["p01"]}, "no participant 'p01'"),
    ],
)
def test_contradictory_options_are_refused(options, message):
    with pytest.raises(StrooplabError, match=message):
        effects(study(2, 3), Options(**options))


@pytest.fixture(scope="module")
def doubtful():
    trials = study(people=20)
    trials.loc[(trials["participant"] == "p1") & (trials["trial"] % 2 == 0), "correct"] = 0
    trials.loc[(trials["participant"] == "p2") & (trials["trial"] % 3 == 0), "rt_ms"] = 90
    trials.loc[trials["participant"] == "p3", "rt_ms"] *= 2.5
    return trials


def test_doubtful_participants_are_flagged_and_kept(doubtful):
    people = report_table(doubtful, "participants").query("flags != ''")
    assert dict(zip(people["participant"], people["flags"], strict=True)) == {
        "p1": "accuracy below 70%",
        "p2": "over 20% of RTs trimmed",
        "p3": "far slower than the others",
    }
    summary = summarise(doubtful)
    assert set(summary.effects["participants"]) == {20}
    assert any("flagged but kept: p1" in warning for warning in warnings_of(summary))


@pytest.mark.parametrize(
    ("source", "spread", "count", "doubt"),
    [
        ("browser", 15, 20, "RTs implausibly even"),
        ("browser", 25, 20, ""),
        ("browser", 15, 18, ""),
        ("window", 15, 20, ""),
    ],
)
def test_rts_that_hardly_vary_are_flagged_where_nobody_watched(source, spread, count, doubt):
    rts = [500 - spread, 500 + spread] * (count // 2)
    trials = written(*[("neutral", 1, rt, {"source": source}) for rt in rts])
    assert set(mark_trials(trials)["doubt"]) == {doubt}


def test_they_are_excluded_on_request(doubtful):
    rest = doubtful[~doubtful["participant"].isin(["p1", "p2", "p3"])]
    options = Options(exclude_flagged=True)
    pd.testing.assert_frame_equal(effects(doubtful, options), effects(rest))
    assert warnings_of(summarise(doubtful, options)) == ["Excluded on request: p1, p2 and p3."]


def test_the_table_of_rules_repeats_the_analysis_under_each(doubtful):
    table = report_table(doubtful, "trimming_rules", Options(exclude=["p3"], min_rt=450))
    for rule, low in (("none", None), ("fixed", 450), ("sd", 450), ("mad", 450)):
        options = Options(trim=rule, min_rt=low, exclude=["p3"])
        (found,) = table[table["trim"] == rule].to_dict("records")
        assert found["ms"] == effects(doubtful, options).set_index("effect")["ms"]["stroop_effect"]
        status = mark_trials(doubtful, options)["status"]
        assert found["removed"] == status.isin(["too-fast", "too-slow", "outlier"]).sum()

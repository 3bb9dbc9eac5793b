"""What a class is shown of a protocol's own design is what `analyze` reports of it."""

import numpy as np
import pytest
from scipy import stats

from strooplab.analysis.class_pack.class_scores import class_scores
from strooplab.analysis.class_pack.pupil_sheet import pupil_columns
from strooplab.analysis.class_pack.questions import questions
from strooplab.analysis.core.design import AnalysisDesign, Asked
from strooplab.analysis.results.class_headlines import class_headlines
from strooplab.analysis.results.summary import summarise
from strooplab.app.options.study_choice import StudyChoice
from strooplab.app.simulate import SimulateRequest, simulate
from strooplab.cli import main
from strooplab.data.readers import read
from support.trials import written

SHARED = {"asked": Asked(AnalysisDesign.of("condition"))}  # so that any condition is read


def summary_of(times, groups=None):
    """From each pupil's time in each condition, with two trials around each."""
    rows = [
        (
            condition,
            1,
            ms + off,
            {"participant": name, **({"group": groups[name]} if groups else {})},
        )
        for name, own in times.items()
        for condition, ms in own.items()
        for off in (-10, 10)
    ]
    return summarise(written(*rows), **SHARED)


def drawn(conditions, count=7):
    rng = np.random.default_rng(1)
    return {f"p{i}": {c: rng.normal(ms, 30) for c, ms in conditions.items()} for i in range(count)}


def test_own_conditions_are_compared_without_any_plan():
    times = drawn({"neutral": 600, "food": 650})
    found = class_headlines(summary_of(times))
    (together,), (pupils,), (test,) = (
        found.together.values(),
        found.pupils.values(),
        found.differences,
    )
    costs = {name: own["food"] - own["neutral"] for name, own in times.items()}
    expected = stats.ttest_1samp(list(costs.values()), 0)
    assert together.contrast == (("food", "neutral"),)
    assert {name: own.ms for name, own in pupils.items()} == pytest.approx(costs)
    assert together.ci95_ms == pytest.approx(tuple(expected.confidence_interval()))
    assert test.verdicts[0].p == pytest.approx(expected.pvalue)


def test_groups_are_compared_and_whoever_has_none_is_shown_apart():
    times = drawn({"neutral": 600, "food": 650})
    groups = dict(zip(times, ["music"] * 3 + ["quiet"] * 3 + [""], strict=True))
    summary = summary_of(times, groups)
    found = class_headlines(summary)
    costs = {name: own["food"] - own["neutral"] for name, own in times.items()}
    by_group = {g: [costs[name] for name in times if groups[name] == g] for g in groups.values()}
    shown = {own.group: own.ms for own in found.together.values()}
    assert shown == pytest.approx({group: np.mean(own) for group, own in by_group.items()})
    *_, (key, alone) = found.together.items()
    assert alone.ci95_ms == found.pupils[key]["p6"].ci95_ms is not None
    (test,) = found.differences
    welch = stats.ttest_ind(by_group["quiet"], by_group["music"], equal_var=False)
    assert (test.verdicts[0].p, *test.ci95_ms) == pytest.approx(
        (welch.pvalue, *welch.confidence_interval())
    )

    scores = class_scores(summary, "en")
    table = {column.title: column.values for column in pupil_columns(scores)}
    assert list(table) == ["Neutral (ms)", "food (ms)", "food − Neutral (ms)", "Right answers (%)"]
    assert table["food − Neutral (ms)"] == {name: round(ms) for name, ms in costs.items()}
    assert [each.paired for each in questions(scores)] == [False, True, True, True]


def test_a_group_of_one_gets_a_difference_but_no_verdict():
    times = drawn({"neutral": 600, "food": 650}, count=4)
    groups = dict(zip(times, ["music"] * 3 + ["quiet"], strict=True))
    (test,) = class_headlines(summary_of(times, groups)).differences
    *others, alone = (own["food"] - own["neutral"] for own in times.values())
    assert test.ms == pytest.approx(alone - np.mean(others))
    assert (test.ci95_ms, [each.p for each in test.verdicts]) == (None, [None, None])


@pytest.mark.parametrize(
    ("other", "measure"), [("stroop-squared", "stroop_effect"), ("confusion", "interference")]
)
def test_stroop_keeps_its_figure_beside_a_game_with_points(tmp_path, other, measure):
    for variant in ("stroop", other):
        assert main(["simulate", variant, "--participants", "2", "--out", str(tmp_path)]) == 0
    found = class_headlines(summarise(read([tmp_path])))
    assert found.together["stroop"].measure == measure
    assert {own.measure for own in found.pupils["stroop"].values()} == {measure}


def test_a_pupil_without_a_time_in_one_condition_has_no_figure_and_is_no_dot():
    times = drawn({"a": 600, "b": 650, "c": 700})
    del times["p0"]["c"]
    found = class_headlines(summary_of(times))
    assert [own.participants for own in found.together.values()] == [6, 6, 6]
    assert [own["p0"].ms for own in found.pupils.values()] == [None] * 3
    assert all(test.corrected for test in found.differences)


@pytest.mark.parametrize(
    "name",
    [
        "emotional",
        *(
            pytest.param(n, marks=pytest.mark.journeys)
            for n in ("depletion", "list-wide", "semantic", "soa")
        ),
    ],
)
def test_each_figure_of_a_ready_design_is_a_follow_up_of_the_report(tmp_path, name):
    simulate(
        SimulateRequest(study=StudyChoice(name, trials=48, seed=1), participants=5, out=tmp_path)
    )
    summary = summarise(read([tmp_path]))
    found, (planned,) = class_headlines(summary), summary.planned
    rows = planned.leading_follow_ups.query("measure == 'rt_ms'")
    reported = rows[["difference", "ci_low", "ci_high"]].to_numpy()
    assert found.differences
    for each in (*found.together.values(), *found.differences):
        assert np.isclose(reported, (each.ms, *each.ci95_ms)).all(axis=1).any()
    for own in found.together.values():
        if own.subtracted:
            first, second = map(own.condition_rt_ms.__getitem__, own.subtracted)
            assert first - second == pytest.approx(own.ms)
    assert all(questions(class_scores(summary, code)) for code in ("en", "de"))

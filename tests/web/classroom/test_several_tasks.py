"""A lesson that goes on from task to task, or deals groups, against the real server."""

import shutil
from collections import Counter
from random import Random

import pytest
from scipy import stats

from strooplab.app.study.withdrawal import WithdrawRequest, withdraw
from strooplab.errors import StrooplabError
from support.classroom import (
    DEVICE,
    Caller,
    analysed,
    lesson_of,
    like_people,
    protocol_file,
    scene_of,
    stroop_answers,
    until,
)
from support.command import ROOT

SHORT = {"trials": 12, "practice": 0}


def texts(leg, places):
    shapes = (shape for place in places for shape in scene_of(leg, place)["shapes"])
    return " ".join(shape["text"] for shape in shapes if shape["kind"] == "text")


def dots(result):
    return {dot["name"]: dot["ms"] for dot in result["dots"]}


@pytest.fixture(scope="module")
def class_(tmp_path_factory):
    """Four take both tasks, one is still in the first, and one came only for the second."""
    with lesson_of(tmp_path_factory.mktemp("class"), "stroop", "stroop:fr", **SHORT) as class_:
        class_.pupils = like_people([Caller(class_) for _ in range(4)], 600)
        class_.slow = Caller(class_)
        class_.first_trials = stroop_answers(class_.slow.leg())
        for _ in range(2):  # as from a double click
            class_.teacher("next", choice="planned", task=2).raise_for_status()
        class_.offer = class_.pupils[0].closing_text()
        class_.began = [pupil.go_on() for pupil in class_.pupils]
        class_.second_leg = class_.pupils[0].leg()
        like_people([*class_.pupils, Caller(class_)], 40, seed=2)
        yield class_


def test_pupils_keep_their_code_name_and_the_instructions_their_language(class_):
    assert class_.teacher("state").json()["tasks"] == ["Stroop", "Stroop, French words"]
    assert "Next: Stroop, French words" in class_.offer
    assert [(me["name"], me["task"]) for me in class_.began] == [(p.name, 2) for p in class_.pupils]
    assert class_.pupils[0].go_on()["stored"] == 12  # asking again begins nothing
    leg = class_.second_leg
    assert " the " in texts(leg, leg["screens"])
    assert f"Task 2 Your code name is {class_.pupils[0].name} Not you?" in texts(
        leg, leg["screens"]
    )
    shown = set(texts(leg, (trial["scenes"]["stimulus"] for trial in leg["trials"])).split())
    assert shown & {"ROUGE", "BLEU", "JAUNE", "VERT"}
    assert not shown & {"RED", "BLUE", "YELLOW", "GREEN"}


def test_the_paired_difference_is_that_of_analyze_and_of_scipy(class_):
    state = class_.revealed()
    (found,), (first, second) = state["comparisons"], map(dots, state["results"])
    in_ms, in_proportion = analysed(class_.folder)["comparisons"]
    assert (found["ms"], *found["ci95_ms"]) == pytest.approx((in_ms["difference"], *in_ms["ci95"]))
    assert found["p"] == pytest.approx({"ms": in_ms["p"], "proportion": in_proportion["p"]})
    both = [pupil.name for pupil in class_.pupils]
    test = stats.ttest_rel([first[name] for name in both], [second[name] for name in both])
    assert found["p"]["ms"] == pytest.approx(test.pvalue)
    assert (len(second), found["basis"]) == (5, "From the 4 people with a result in both.")
    assert "clearly larger in “Stroop”" in found["sentences"][0]
    assert found["figure"] in class_.pupils[0].closing_text()


def test_one_task_of_a_pupil_can_be_dropped_alone(class_):
    class_.revealed()
    name = class_.pupils[0].name
    class_.teacher("drop", name=name, task=2, dropped=True)
    state = class_.revealed()
    assert [name in dots(result) for result in state["results"]] == [True, False]
    expected = analysed(class_.folder)["comparisons"][0]
    assert state["comparisons"][0]["ms"] == pytest.approx(expected["difference"])
    assert expected["participants"] == 3
    class_.teacher("drop", name=name, dropped=False)


def test_a_slow_pupil_finishes_first_and_a_late_upload_stays_with_its_task(class_):
    slow, trials = class_.slow, class_.first_trials
    assert "1 person is still busy" in class_.teacher("choices").json()["note"]
    assert slow.go_on()["task"] == 1
    slow.send(*trials)
    assert slow.go_on()["task"] == 2
    assert slow.ask("trials", {"trials": trials}, task=1).json() == {"stored": 12}
    assert slow.ask("me").json()["stored"] == 0
    assert slow.ask("leg", index=0, task=3).status_code == 409


@pytest.mark.journeys
def test_tasks_chosen_on_the_spot_survive_a_restart(tmp_path):
    with lesson_of(tmp_path, "stroop", language="de", **SHORT) as class_:
        pupil = Caller(class_).finish()
        assert class_.teacher("next", choice="planned").status_code == 409
        assert class_.teacher("next", choice="variant:../x").status_code == 409
        for choice in ("same", "words:en"):
            class_.teacher("switch", revealed=True)
            assert class_.teacher("next", choice=choice).json()["results"] is None
            pupil.go_on()
            pupil.finish()
        class_.teacher("next", choice="variant:stroop-reverse")
        pupil.go_on()
    with lesson_of(tmp_path) as again:
        pupil.class_ = again
        titles = ["Stroop", "Stroop (Nr. 2)", "Stroop, englische Wörter", "Umgekehrter Stroop"]
        assert again.teacher("state").json()["tasks"] == titles
        assert (pupil.ask("me").json()["task"], len(pupil.leg()["trials"])) == (4, 12)
    assert list(analysed(tmp_path)["variants"]) == ["stroop", "stroop-2", "stroop-en"]


def test_groups_are_even_keep_their_pupils_and_are_compared_as_by_analyze(tmp_path):
    with lesson_of(tmp_path, "stroop", "stroop:fr", groups=True, **SHORT) as class_:
        pupils = [Caller(class_) for _ in range(8)]
        groups = {each["name"]: each["group"] for each in class_.teacher("state").json()["pupils"]}
        assert Counter(groups.values()) == {"A": 4, "B": 4}
        leg = pupils[0].leg()
        assert f"You are in group {groups[pupils[0].name]}" in texts(leg, leg["screens"])
        for group, effect_ms in (("A", 250), ("B", 20)):
            like_people([p for p in pupils if groups[p.name] == group], effect_ms, seed=effect_ms)
        state = class_.revealed()
        (found,), (a, b) = state["comparisons"], map(dots, state["results"])
        assert {groups[name] for name in a} == {"A"}
        own = pupils[0].closing_text()
        assert f"Group {groups[pupils[0].name]}: +" in own and "Class: " not in own
        test = stats.ttest_ind(list(b.values()), list(a.values()), equal_var=False)
        assert (found["p"]["ms"], *found["ci95_ms"]) == pytest.approx(
            (test.pvalue, *test.confidence_interval())
        )
        rows = analysed(tmp_path)["anova"]
        anova = {(row["effect"], row["measure"]): row["p_welch"] for row in rows}
        p = {"ms": anova["condition:group", "rt_ms"], "log": anova["condition:group", "log_rt"]}
        assert found["p"] == pytest.approx(p)
        assert "clearly larger in “Group A: Stroop”" in found["sentences"][0]
        class_.teacher("next", choice="same")
        for pupil in pupils:
            pupil.go_on()
        listed = class_.teacher("state").json()["pupils"]
        assert {each["name"]: each["runs"][1]["group"] for each in listed} == groups


def test_a_run_counts_from_half_of_its_trials_and_the_bars_subtract_to_the_figure(tmp_path):
    with lesson_of(tmp_path, "stroop", trials=24, practice=0) as class_:
        for effect_ms in (100.1, 101.1):  # 500.6 and 601.2 would round to a difference of 100
            Caller(class_).finish(effect_ms=effect_ms, base_ms=500.6)
        pupil = Caller(class_)
        trials = stroop_answers(pupil.leg(), effect_ms=-300, base_ms=900, noise=Random(1).random)
        pupil.send(*trials[:11])
        state = class_.revealed()
        (found,) = state["results"]
        assert found["ms"] == pytest.approx(100.6)
        assert analysed(tmp_path)["variants"]["stroop"]["stroop_effect"]["ms"] == found["ms"]
        assert state["notes"] == ["1 run has under half of its rounds, and does not count."]
        assert [bar["text"] for bar in found["conditions"]] == ["500 ms", "526 ms", "601 ms"]
        assert found["sum"] == "601 − 500 = +101 ms"
        pupil.send(trials[11])
        until(lambda: not class_.revealed()["notes"])


@pytest.mark.parametrize(
    ("tasks", "groups", "said"),
    [
        (["stroop"], True, "takes 2 to 4 tasks"),
        (["stroop", "simple-rt"], True, "no effect in common"),
        (["stroop", "compare-games"], True, "several parts"),
        (["stroop:xx"], False, "no language 'xx'"),
        (["simple-rt:fr"], False, "cannot be shown with colour words"),
        (["stroop"] * 11, False, "10 tasks at most"),
        ([], False, "holds no class"),
    ],
)
def test_an_impossible_lesson_is_refused_before_anything_is_written(tmp_path, tasks, groups, said):
    with pytest.raises(StrooplabError, match=said), lesson_of(tmp_path, *tasks, groups=groups):
        pass
    assert not list(tmp_path.iterdir())


def test_only_the_first_task_may_ask_for_consent(tmp_path):
    asking = str(protocol_file(tmp_path, 'consent = "May we?"'))
    with (
        pytest.raises(StrooplabError, match="agree only once"),
        lesson_of(tmp_path, "stroop", asking),
    ):
        pass


@pytest.mark.parametrize(("frozen", "task", "stored"), [("class-1", 1, 3), ("class-2", 2, 2)])
def test_a_stored_class_is_finished_and_goes_on_to_another_task(tmp_path, frozen, task, stored):
    shutil.copytree(ROOT / "tests" / "frozen" / frozen, tmp_path, dirs_exist_ok=True)
    with lesson_of(tmp_path) as class_:
        pupil = Caller(class_, join=False)
        pupil.token = "0" * 32
        me = pupil.ask("me").json()
        assert (me["task"], me["stored"]) == (task, stored)
        pupil.finish()
        choice = class_.teacher("choices").json()["choices"][0]["choice"]
        assert choice == {1: "same", 2: "planned"}[task]
        class_.teacher("next", choice=choice)
        assert pupil.go_on()["name"] == me["name"]
        pupil.finish()
    assert len(analysed(tmp_path)["variants"]) == task + 1


def test_the_places_of_dropped_and_withdrawn_pupils_are_filled_again(tmp_path):
    def groups():
        listed = class_.teacher("state").json()["pupils"]
        return {each["name"]: each["group"] for each in listed if not each["dropped"]}

    with lesson_of(tmp_path, "stroop", "stroop:fr", groups=True, **SHORT) as class_:
        pupils = [Caller(class_).finish() for _ in range(8)]
        *dropped, leaves = (pupil for pupil in pupils if groups()[pupil.name] == "A")
        for pupil in dropped:
            class_.teacher("drop", name=pupil.name, dropped=True).raise_for_status()
        withdraw(WithdrawRequest(folder=tmp_path, participant=leaves.name))
        until(lambda: len(groups()) == 4)
        for _ in range(4):
            Caller(class_)
        assert Counter(groups().values()) == {"A": 4, "B": 4}


def test_a_withdrawn_pupils_open_page_cannot_join_again_even_after_a_restart(tmp_path):
    def comes_back():
        answers = (
            leaves.ask(path, {"consented": True, "device": DEVICE}) for path in ("join", "next")
        )
        return {answer.status_code for answer in answers} != {410}

    with lesson_of(tmp_path, "stroop", **SHORT) as class_:
        stays, leaves = Caller(class_).finish(), Caller(class_)
        leaves.send(*stroop_answers(leaves.leg())[:3])
        withdraw(WithdrawRequest(folder=tmp_path, participant=leaves.name))
        assert not comes_back()
    with lesson_of(tmp_path) as leaves.class_:
        assert not comes_back()
    assert {path.name.partition("_")[0] for path in tmp_path.glob("[!.]*")} == {stays.name}

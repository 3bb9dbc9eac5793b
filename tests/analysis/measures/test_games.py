import pandas as pd
import pytest

from strooplab.analysis import effects, report_table
from strooplab.rules.meschugge import Meschugge
from strooplab.store.row import COLUMNS
from support.trials import frame_of, played, written


def scores(trials):
    return effects(trials).set_index("effect")["ms"].to_dict()


def rates(trials):
    table = report_table(trials, "rates")
    return {row["rate"]: (row["events"], row["trials"]) for row in table.to_dict("records")}


def numbered(*trials, **shared):
    """From (rule, condition, correct, rt_ms), with any other columns last."""
    return written(
        *[
            (condition, correct, rt, {"rule": rule, "block": 1, "trial": n} | dict(*more))
            for n, (rule, condition, correct, rt, *more) in enumerate(trials, 1)
        ],
        **{"source": "window"} | shared,
    )


SWITCHING = [
    ("word", "incongruent", 1, 4000),  # the first of its block
    ("word", "incongruent", 1, 600),  # repeat
    ("colour", "neutral", 1, 3000),  # not incongruent
    ("word", "incongruent", 1, 800),  # switch
    ("word", "incongruent", 0, 500),
    ("colour", "incongruent", 1, 4000),  # after an error
    ("colour", "incongruent", 1, 700),  # repeat
    ("word", "nogo", 1, None),
    ("colour", "incongruent", 1, 900),  # switch
]


def test_switch_cost_and_rule_difference_by_hand():
    found = scores(numbered(*SWITCHING))
    assert found["switch_cost"] == 850 - 650
    assert found["rule_difference"] == pytest.approx(5400 / 3 - 5600 / 3)


@pytest.mark.parametrize(
    "break_",
    [{"block": 2}, {"trial": 11}, {"flags": "resumed"}, {"session": "z"}, {"participant": "b"}],
)
def test_nothing_switches_across_a_break(break_):
    trials = numbered(*SWITCHING, ("word", "incongruent", 1, 4000, break_))
    assert scores(trials)["switch_cost"] == 200


def test_an_unsure_answer_is_a_break():
    unsure = ("colour", "incongruent", None, 500)
    assert (
        scores(numbered(*SWITCHING, unsure, ("word", "incongruent", 1, 4000)))["switch_cost"] == 200
    )


@pytest.mark.parametrize(
    "saved",
    [
        lambda trials: trials.sort_values("rt_ms"),
        lambda trials: trials.drop(columns=["trial", "block"]),
        lambda trials: trials.assign(trial=3 * trials["trial"], source="imported"),
        lambda trials: pd.concat([trials, trials.assign(participant="b")]).sort_values("trial"),
    ],
    ids=["sorted by RT", "not numbered", "numbered by screen", "players interleaved"],
)
def test_the_previous_trial_is_found_however_the_rows_lie(saved):
    assert scores(saved(numbered(*SWITCHING)))["switch_cost"] == 200


def test_a_fixed_rule_has_no_switch_cost():
    trials = numbered(*SWITCHING).assign(rule="word")
    assert set(scores(trials)) == {"interference"}


def test_confusions_kinds_and_actions_by_hand():
    def throw(die, word, colour, rule="word"):
        return {"die_colour": die, "word": word, "colour": colour, "rule": rule}

    found = scores(
        written(
            ("neutral", 1, 700, throw("blue", "red", "")),
            ("incongruent", 1, 900, throw("blue", "red", "blue")),
            ("incongruent", 1, 920, throw("blue", "blue", "red", "colour")),
            ("incongruent", 1, 650, throw("blue", "red", "yellow")),
            ("action", 1, 800, throw("red", "red", "blue")),
            ("action", 1, 760, throw("red", "red", "")),
            ("action", 1, 600, throw("red", "red", "red")),
        )
    )
    assert (found["false_match"], found["answer_shown"], found["kind_difference"]) == (
        210,
        -50,
        260,
    )
    assert (found["action_cost"], found["action_interference"]) == (20, 40)


def test_contra_and_nogo_rates_by_hand():
    command = {"word": "red", "colour": "blue", "rule": "colour", "expected": "blue:red"}
    trials = written(
        ("contra", 1, 700, {"response": "blue:red", "called": 1}),
        ("contra", 1, 700, {"response": "blue:red", "called": 0}),
        ("contra", 0, 700, {"response": "red:green", "called": 1}),
        ("contra", 0, None, {"response": "", "called": 0}),
        ("nogo", 0, 500, {"colour": "red", "expected": "", "response": "blue:red", "called": 0}),
        ("nogo", 1, None, {"colour": "red", "expected": "", "response": "", "called": 0}),
        **command,
    )
    assert rates(trials) == {
        "false_alarms": (1, 2),
        "contra_chosen": (2, 4),
        "contra_called": (1, 2),
        "false_calls": (1, 2),
    }


@pytest.mark.parametrize(
    ("game", "expected"),
    [
        (
            Meschugge(edition=1988),
            {"false_alarms", "contra_chosen", "contra_called", "false_calls"},
        ),
        (Meschugge(edition=2009), {"false_alarms", "contra_chosen"}),
        (Meschugge(edition=2009, hand="full", nogo=False), {"contra_chosen"}),
        (Meschugge(junior=True), set()),
    ],
)
def test_each_edition_has_its_own_rates_whatever_it_is_called(game, expected):
    assert set(rates(frame_of(played(games={"my-game": game})))) == expected


def test_the_fixed_columns_alone_give_the_kinds_and_the_errors_that_the_rules_gave():
    logged = frame_of(played(people=3, trials=96))
    bare = logged[list(COLUMNS[: COLUMNS.index("points") + 1])]
    errors = report_table(bare, "errors").set_index(["variant", "error"])["trials"]
    assert (
        errors.to_dict() == logged.query("error != ''").value_counts(["variant", "error"]).to_dict()
    )
    kinds = report_table(bare, "game_conditions").set_index("condition")["trials"]
    for kind in ("false-match", "answer-shown"):
        assert kinds[kind] == (logged["kind"] == kind).sum() > 0

from collections import Counter

import pytest

from strooplab.rules.base import Stimulus
from support.variants import game_of

THIRD = {
    ("red", "blue"): "yellow",
    ("blue", "red"): "yellow",
    ("red", "yellow"): "blue",
    ("yellow", "red"): "blue",
    ("blue", "yellow"): "red",
    ("yellow", "blue"): "red",
}


def throw(game, die, circle, word, background, action):
    return Stimulus(word, background, game.rule(circle), die, circle, action, "red")


@pytest.mark.parametrize(
    ("name", "dice", "right"),
    [
        ("confusion", ("blue", False, "red", "yellow", "drum"), "yellow"),
        ("confusion", ("red", False, "red", "blue", "clap"), "clap"),
        ("confusion", ("blue", True, "red", "blue", "wow"), "yellow"),
        ("confusion-pro", ("yellow", True, "red", "blue", "psst"), "red"),
        ("confusion-pro", ("blue", True, "red", "blue", "wow"), "wow"),
        ("confusion-pro", ("red", True, "red", "blue", "clap"), "yellow"),
        ("confusion-pro", ("red", False, "red", "blue", "clap"), "clap"),
    ],
)
def test_worked_examples(name, dice, right):
    game = game_of(name)
    assert game.expected(throw(game, *dice)) == (right,)


@pytest.mark.parametrize("name", ["confusion", "confusion-pro", "confusion-action"])
def test_every_throw(name):
    game = game_of(name)
    throws = game.throws()
    assert len(set(throws)) == 6 * 6 * 4 * 3
    for dice in throws:
        compared = dice.colour if dice.circle and name == "confusion-pro" else dice.word
        right = THIRD.get((dice.die_colour, compared), dice.action)
        assert dice.word != dice.colour
        assert [a for a in game.offered(dice) if game.judge(dice, a).correct] == [right]
    kinds = Counter((game.condition(dice), game.kind(dice)) for dice in throws)
    assert kinds == {
        ("action", ""): 144,
        ("incongruent", "false-match"): 144,
        ("incongruent", "answer-shown"): 144,
    }


@pytest.mark.parametrize(
    ("name", "dice", "response", "kind", "error"),
    [
        ("confusion", ("blue", False, "red", "blue", "wow"), "wow", "false-match", "acted"),
        (
            "confusion",
            ("blue", False, "red", "yellow", "wow"),
            "red",
            "answer-shown",
            "ignored-feature",
        ),
        ("confusion", ("blue", False, "red", "yellow", "wow"), "blue", "answer-shown", "other"),
        ("confusion", ("red", False, "red", "blue", "wow"), "drum", "", "wrong-action"),
        ("confusion", ("red", False, "red", "blue", "wow"), "red", "", "missed-action"),
        (
            "confusion-pro",
            ("yellow", True, "red", "blue", "wow"),
            "blue",
            "answer-shown",
            "other-rule",
        ),
    ],
)
def test_errors_are_named(name, dice, response, kind, error):
    game = game_of(name)
    verdict = game.judge(throw(game, *dice), response)
    assert (verdict.correct, verdict.kind, verdict.error) == (False, kind, error)

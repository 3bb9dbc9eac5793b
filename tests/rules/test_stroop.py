from itertools import product

import pytest

from strooplab.rules.base import Stimulus
from support.variants import game_of

COLOURS = ("red", "blue", "yellow", "green")


@pytest.mark.parametrize(("word", "ink"), list(product(COLOURS, COLOURS)))
def test_every_word_in_every_ink(word, ink):
    for name, rule, right, lure in (
        ("stroop", "colour", ink, word),
        ("stroop-reverse", "word", word, ink),
    ):
        game, stimulus = game_of(name), Stimulus(word, ink, rule)
        assert game.rule == rule
        assert game.condition(stimulus) == ("congruent" if word == ink else "incongruent")
        errors = {answer: game.judge(stimulus, answer).error for answer in (*COLOURS, "")}
        others = dict.fromkeys(COLOURS, "other")
        assert errors == {**others, lure: "ignored-feature", right: "", "": "too-late"}


def test_a_neutral_trial_lacks_the_feature_to_ignore():
    def neutral(name):
        cells = game_of(name).cells()
        return {(c.stimulus.word, c.stimulus.colour) for c in cells if c.condition == "neutral"}

    assert neutral("stroop") == {("", colour) for colour in COLOURS}
    assert neutral("stroop-reverse") == {(colour, "") for colour in COLOURS}

from itertools import product

import pytest

from strooplab.rules.base import Stimulus
from support.variants import game_of

COLOURS = ("red", "blue", "yellow", "green")


def command(game, text, rule):
    return Stimulus(*text.split(":"), rule, hand=game.cards())


@pytest.mark.parametrize(
    ("name", "text", "rule", "right"),
    [
        ("meschugge-1988", "red:blue", "colour", "blue:red green:red yellow:red"),
        ("meschugge-1988", "red:blue", "word", "blue:red blue:green blue:yellow"),
        ("meschugge-2009", "red:blue", "colour", "green:red yellow:red"),
        ("meschugge-2009", "red:blue", "word", "blue:green blue:yellow"),
        ("meschugge-junior", "red:blue", "", "blue:red"),
        ("meschugge-1988", "green:green", "word", ""),
        ("meschugge-2009", "green:green", "colour", ""),
    ],
)
def test_worked_examples(name, text, rule, right):
    game = game_of(name)
    assert set(game.expected(command(game, text, rule))) == set(right.split())


@pytest.mark.parametrize(
    ("name", "settings", "year", "faces"),
    [
        ("meschugge-1988", {}, 1988, ("colour", "word")),
        ("meschugge-2009", {}, 2009, ("colour", "word")),
        ("meschugge-colour", {}, 2009, ("colour",)),
        ("meschugge-word", {}, 2009, ("word",)),
        ("meschugge-colour", {"edition": 1988}, 1988, ("colour",)),
        ("meschugge-word", {"edition": 1988}, 1988, ("word",)),
        ("meschugge-junior", {}, 2009, ("",)),
    ],
)
def test_every_command_die_card_and_call(name, settings, year, faces):
    game = game_of(name, **settings)
    assert game.rules == faces
    assert len(set(game.cards())) == 12
    for says, ink, face, card, called in product(
        COLOURS, COLOURS, faces, game.cards(), (False, True)
    ):
        contra = card == (ink, says)
        right = {"colour": card.ink == says, "word": card.word == ink, "": contra}[face]
        if says == ink or (contra and face and year == 2009):
            right = False
        if called and not (contra and year == 1988):
            right = False
        verdict = game.judge(command(game, f"{says}:{ink}", face), str(card), called)
        assert verdict.correct == right, (says, ink, face, card, called)


@pytest.mark.parametrize(
    ("name", "text", "response", "called", "error"),
    [
        ("meschugge-2009", "red:blue", "blue:red", False, "contra-card"),
        ("meschugge-2009", "red:blue", "green:blue", False, "ignored-feature"),
        ("meschugge-2009", "red:blue", "blue:green", False, "other-rule"),
        ("meschugge-2009", "red:blue", "green:yellow", False, "other"),
        ("meschugge-2009", "red:blue", "", False, "too-late"),
        ("meschugge-2009", "red:red", "green:red", False, "false-alarm"),
        ("meschugge-2009", "red:red", "", False, ""),
        ("meschugge-1988", "red:red", "", True, "false-call"),
        ("meschugge-1988", "red:blue", "green:red", True, "false-call"),
        ("meschugge-1988", "red:blue", "blue:red", False, ""),
    ],
)
def test_errors_are_named(name, text, response, called, error):
    game = game_of(name)
    assert game.judge(command(game, text, "colour"), response, called).error == error

"""The chip rules: worked rounds for each rule and setting, then thousands of random games."""

from collections import Counter
from dataclasses import fields, replace
from random import Random

import pytest

from strooplab.errors import StrooplabError
from strooplab.rules.base import Stimulus
from strooplab.rules.chips import UNSURE, Match, Move, Round
from strooplab.rules.chips_confusion import ConfusionChips
from strooplab.rules.chips_meschugge import JuniorCards, MeschuggeChips
from strooplab.rules.confusion import Confusion
from strooplab.rules.meschugge import Meschugge, contra_card
from strooplab.shipped_files import shipped

OLD, NEW, JUNIOR = Meschugge(edition=1988), Meschugge(), Meschugge(junior=True)
THROW = Stimulus("red", "yellow", "word", "blue", False, "drum", "red")  # yellow is right
COMMAND = Stimulus("red", "blue", "colour", hand=OLD.cards())
NOGO = replace(COMMAND, colour="red")
RIGHT, CONTRA, WRONG = "green:red", "blue:red", "green:blue"
NONE = Move()


def after(game, scoring, stimulus, before, *moves):
    """The points after one round, which the first seat starts."""
    verdicts = tuple(game.judge(stimulus, m.answer, m.called) for m in moves)
    played = Round(1, stimulus, 0, moves, verdicts, before)
    return replace(played, changes=tuple(scoring.changes(game, played))).after


def yellow(ms):
    return Move("yellow", ms)


LAST = {"penalty": "wrong-or-last"}


@pytest.mark.parametrize(
    ("settings", "before", "moves", "points"),
    [
        ({}, (0, 2, 1), (yellow(900), yellow(500), Move("red", 400)), (1, 3, 1)),
        ({"penalty": "wrong"}, (2, 4, 1), (Move("red", 1), NONE, yellow(9)), (1, 3, 2)),
        ({"penalty": "wrong"}, (3, 6, 0), (Move("red", 1), NONE, NONE), (3, 6, 0)),
        (LAST, (2, 2), (yellow(1), yellow(2)), (3, 2)),
        (LAST, (2, 2), (yellow(1), Move("red", 2)), (3, 1)),
        (LAST, (2, 2), (Move("red", 1), yellow(2)), (1, 2)),
        (LAST, (1, 1, 1), (yellow(1), yellow(2), NONE), (2, 2, 0)),
        (LAST, (1, 1), (yellow(5), yellow(5)), (2, 2)),
        (LAST, (1,), (yellow(5),), (2,)),
        ({**LAST, "right_but_last": "pays"}, (2, 2), (yellow(1), yellow(2)), (3, 1)),
        ({**LAST, "right_but_last": "pays"}, (2, 3), (yellow(1), yellow(2)), (3, 3)),
    ],
)
def test_a_confusion_round(settings, before, moves, points):
    assert after(Confusion(), ConfusionChips(**settings), THROW, before, *moves) == points


def called(card, ms):
    return Move(card, ms, True)


@pytest.mark.parametrize(
    ("game", "settings", "command", "moves", "points"),
    [
        (NEW, {}, COMMAND, (Move(RIGHT, 801), Move("yellow:red", 800.999)), (4, 5)),
        (NEW, {}, COMMAND, (Move(RIGHT, 800), Move(RIGHT, 800)), (5, 5)),
        (NEW, {}, COMMAND, (Move(RIGHT, 900), Move(WRONG, 500)), (5, 4)),
        (NEW, {"wrong_card_costs": True}, COMMAND, (Move(RIGHT, 900), Move(WRONG, 500)), (5, 3)),
        (NEW, {}, COMMAND, (Move(RIGHT, 900), Move(CONTRA, 500)), (5, 3)),
        (NEW, {"chip_points": 2}, COMMAND, (Move(RIGHT, 900), Move(CONTRA, 500)), (6, 2)),
        (NEW, {}, COMMAND, (NONE, Move(WRONG, 500)), (5, 4)),
        (NEW, {}, NOGO, (NONE, Move(RIGHT, 500)), (4, 3)),
        (NEW, {"starter_on_meschugge": True}, NOGO, (NONE, NONE), (5, 4)),
        (OLD, {}, COMMAND, (Move(RIGHT, 900), called(CONTRA, 500)), (4, 7)),
        (OLD, {}, COMMAND, (Move(RIGHT, 900), Move(CONTRA, 500)), (4, 5)),
        (OLD, {}, COMMAND, (Move(RIGHT, 400), called(CONTRA, 500)), (5, 4)),
        (OLD, {}, COMMAND, (Move(WRONG, 400), called(CONTRA, 500)), (4, 7)),
        (OLD, {}, COMMAND, (Move(RIGHT, 900), called(RIGHT, 500)), (5, 3)),
        (OLD, {}, COMMAND, (Move(RIGHT, 400), called(WRONG, 500)), (5, 3)),
        (OLD, {"false_call_wins": True}, COMMAND, (Move(RIGHT, 900), called(RIGHT, 500)), (4, 4)),
        (OLD, {}, COMMAND, (NONE, called(RIGHT, 500)), (5, 3)),
        (OLD, {"false_call_counts": True}, COMMAND, (NONE, called(RIGHT, 500)), (4, 3)),
        (OLD, {}, NOGO, (NONE, called(RIGHT, 500)), (4, 3)),
        (OLD, {"pay_once": False}, NOGO, (NONE, called(RIGHT, 500)), (4, 2)),
        (OLD, {}, NOGO, (NONE, called("", None)), (4, 3)),
        (OLD, {"bare_call_costs": False}, NOGO, (NONE, called("", None)), (4, 4)),
    ],
)
def test_a_meschugge_round(game, settings, command, moves, points):
    assert after(game, MeschuggeChips(**settings), command, (4, 4), *moves) == points


@pytest.mark.parametrize(
    ("settings", "points"),
    [({}, (1, 0)), ({"pay_first": False}, (0, 0)), ({"debts": True}, (0, -1))],
)
def test_paying_with_no_chips(settings, points):
    moves = (Move(CONTRA, 500), Move(CONTRA, 600))
    assert after(NEW, MeschuggeChips(**settings), COMMAND, (0, 0), *moves) == points


@pytest.mark.parametrize(
    ("settings", "moves", "points"),
    [
        ({}, (Move(RIGHT, 400), Move(CONTRA, 900)), (2, 3)),
        ({}, (Move(RIGHT, 400), NONE), (2, 2)),
        ({"unclaimed": "starter"}, (Move(RIGHT, 400), NONE), (3, 2)),
    ],
)
def test_a_junior_round(settings, moves, points):
    command = replace(COMMAND, rule="")
    assert after(JUNIOR, JuniorCards(**settings), command, (2, 2), *moves) == points


def test_a_spoken_answer_that_was_not_understood_wins_nothing_and_costs_nothing():
    match = Match(Confusion(), ConfusionChips(penalty="wrong"), 2, (THROW,) * 3)
    match = match.played([yellow(5), yellow(6)])
    match = match.played([Move(fault=UNSURE), Move("yellow", 5, fault="missed-call")])
    assert [(s.points, s.right, s.rounds) for s in match.standings()] == [(1, 1, 1), (0, 1, 2)]


def test_all_who_reach_three_large_chips_together_win():
    match = Match(Confusion(), ConfusionChips(), 3, (THROW,) * 20)
    for _ in range(9):
        assert not match.over and match.winners() == []
        match = match.played([yellow(700), NONE, yellow(300)])
    assert match.over and match.winners() == [0, 2]
    assert match.scoring.chips(8) == ("large", "large", "small", "small")
    with pytest.raises(ValueError, match="not over"):
        match.played([NONE] * 3)


@pytest.mark.parametrize(("tie", "winners"), [("shared", [0, 1]), ("faster", [1])])
def test_a_tied_game(tie, winners):
    match = Match(NEW, MeschuggeChips(tie=tie), 2, (COMMAND, COMMAND))
    match = match.played([Move(RIGHT, 900), NONE]).played([NONE, Move(RIGHT, 700)])
    assert match.points == (5, 5) and match.winners() == winners
    assert {(s.right, s.rounds, s.mean_ms) for s in match.standings()} == {(1, 2, 900), (1, 2, 700)}


def test_meschugge_begins_with_a_black_chip_and_two_red():
    assert MeschuggeChips().chips(MeschuggeChips.start_points) == ("black", "red", "red")


@pytest.mark.parametrize("game", [OLD, NEW, Meschugge(die="word")])
def test_the_deck_and_the_hands_of_four(game):
    for seed in range(30):
        scoring, rng = MeschuggeChips(), Random(seed)
        deck = scoring.stimuli(game, rng)
        mismatched = [(c.word, c.colour) for c in deck if c.word != c.colour]
        assert len(deck) == 18 and sorted(mismatched) == sorted(game.cards())
        assert {command.rule for command in deck} <= set(game.rules)
        dealt = scoring.for_keys(game, deck, rng)
        assert [replace(s, hand=game.cards()) for s in dealt] == deck
        assert sum(contra_card(s) in s.hand for s in dealt) == 6
        assert all(len(game.expected(s)) == (s.word != s.colour) for s in dealt)
        assert all(len(set(s.hand)) == 4 for s in dealt)


def test_the_odds_of_the_dice_follow_their_settings():
    def throws(**settings):
        return ConfusionChips(round_limit=1000, **settings).stimuli(Confusion(), Random(1))

    plain = throws()
    assert all(t.word and t.colour and t.word != t.colour for t in plain)
    assert 450 < sum(t.circle for t in plain) < 550
    assert all(200 < n < 300 for n in Counter(t.action for t in plain).values())
    assert not any(t.circle for t in throws(circle_odds=0))
    assert {t.action for t in throws(action_odds=(0, 1, 0, 3))} == {"drum", "wow"}
    assert 280 < sum(t.word == t.colour for t in throws(word_faces="all")) < 390
    deck = MeschuggeChips(colour_odds=1, meschugge_cards=0).stimuli(NEW, Random(1))
    assert [command.rule for command in deck] == ["colour"] * 12


@pytest.mark.parametrize(
    ("kind", "name", "value"),
    [
        (ConfusionChips, "large_chips", 0),
        (ConfusionChips, "circle_odds", 50),
        (ConfusionChips, "action_odds", (0, 0, 0, 0)),
        (ConfusionChips, "action_odds", (1, 1)),
        (MeschuggeChips, "meschugge_cards", -1),
    ],
)
def test_an_impossible_setting_is_named(kind, name, value):
    with pytest.raises(StrooplabError, match=name):
        kind(**{name: value})


@pytest.mark.parametrize("kind", [ConfusionChips, MeschuggeChips, JuniorCards])
def test_the_rule_books_name_every_setting(kind):
    books = "".join(path.read_text("utf-8") for path in shipped("rules").glob("*.md"))
    assert [field.name for field in fields(kind) if f"`{field.name}" not in books] == []


def random_game(game, scoring, rng):
    """Players of any skill, from silent to perfect, whose times often tie."""
    match = Match(game, scoring, rng.choice(scoring.players), tuple(scoring.stimuli(game, rng)))
    skills = [rng.choice((0, 0.3, 0.7, 1)) for _ in range(match.players)]
    for stimulus in match.stimuli:
        right, anything = game.expected(stimulus) or ("",), (*game.offered(stimulus), "")
        answers = [rng.choice(right if rng.random() < skill else anything) for skill in skills]
        match = match.played(
            [
                Move(a, rng.randint(1, 9) if a else None, game.takes_calls and rng.random() < 0.3)
                for a in answers
            ]
        )
        if match.over:
            break
    assert match.over
    assert [r.starter for r in match.rounds] == [
        i % match.players for i in range(len(match.rounds))
    ]
    assert match.winners() == [i for i, p in enumerate(match.points) if p == max(match.points)]
    assert all(points >= 0 for played in match.rounds for points in played.after)
    return match


def test_random_confusion_games():
    rng = Random(1)
    for _ in range(1000):
        scoring = ConfusionChips(
            penalty=rng.choice(("none", "wrong", "wrong-or-last")),
            right_but_last=rng.choice(("even", "pays")),
            round_limit=30,
        )
        match = random_game(Confusion(professional=rng.random() < 0.5), scoring, rng)
        assert max(match.points) == 9 or len(match.rounds) == 30
        for played in match.rounds:
            assert max(played.before) < 9
            for old, new, verdict in zip(played.before, played.after, played.verdicts, strict=True):
                assert new // 3 >= old // 3, "a large chip was lost"
                assert -1 <= new - old <= verdict.correct
                assert scoring.penalty != "none" or new - old == verdict.correct


def test_random_meschugge_games():
    rng = Random(2)
    for _ in range(1000):
        game = rng.choice((OLD, NEW, JUNIOR, Meschugge(edition=1988, die="word")))
        flags = ("wrong_card_costs", "pay_first", "false_call_counts", "bare_call_costs")
        chips = MeschuggeChips(**{flag: rng.random() < 0.5 for flag in flags})
        match = random_game(game, JuniorCards() if game.junior else chips, rng)
        assert len(match.rounds) == (12 if game.junior else 18)
        worth = [sum(1 + (c == "black") for c in match.scoring.chips(p)) for p in match.points]
        assert tuple(worth) == match.points
        for played in match.rounds:
            right = [
                move.time
                for move, verdict in zip(played.moves, played.verdicts, strict=True)
                if move.answer and verdict.correct
            ]
            for seat, (move, verdict) in enumerate(zip(played.moves, played.verdicts, strict=True)):
                gain = played.gain(seat)
                if right and verdict.correct:
                    assert gain == (move.time == min(right)) * (3 if move.called else 1)
                else:
                    assert -1 <= gain <= (not right and seat == played.starter)

"""Every screen of a full table fits and can be read from afar, in every language."""

from dataclasses import fields, replace
from itertools import product

import pytest

from strooplab.experiments.design.instructions import instruction_pages
from strooplab.rules.base import Mistake
from strooplab.rules.chips import Move
from strooplab.stimuli.language import languages
from strooplab.stimuli.raster import render
from strooplab.stimuli.scene import Lines, Text
from strooplab.stimuli.table import opening, phone
from strooplab.stimuli.table.board import Board
from strooplab.stimuli.table.joining import JoinCode, joining, joining_again
from strooplab.stimuli.table.leaving import leaving
from strooplab.stimuli.table.outcome import explanation, outcome
from strooplab.stimuli.table.ticks import tick_screen
from strooplab.stimuli.table.winner import winner
from strooplab.web.common.addresses import qr_modules
from support.table import setup_of

EVERY_HOUSE_RULE = {
    "confusion": {
        "penalty": "wrong-or-last",
        "large_chips": 2,
        "circle_odds": 0.25,
        "word_faces": "all",
        "action_odds": [2, 1, 1, 0.5],
        "right_but_last": "pays",
        "round_limit": 20,
    },
    "meschugge-1988": {
        "tie": "faster",
        "contra_share": 0.5,
        "chip_points": 2,
        "colour_odds": 0.75,
        "meschugge_cards": 2,
        "starter_on_meschugge": True,
        "wrong_card_costs": True,
        "pay_once": False,
        "debts": True,
        "pay_first": False,
        "false_call_wins": True,
        "false_call_counts": True,
        "bare_call_costs": False,
    },
    "meschugge-junior": {"tie": "faster", "unclaimed": "starter"},
}
TABLES = {
    "confusion": {"bodies": True, "rules": EVERY_HOUSE_RULE["confusion"]},
    "confusion-pro": {"names": ["Ada", "Bartholomew"], "bots": 3, "rules": {"penalty": "wrong"}},
    "meschugge-1988": {"names": ["Ada", "Bo", "Cem"], "mouse": "Dana", "hands": "mixed"},
    "meschugge-2009": {"mouse": "Dana"},
    "meschugge-word": {"names": ["Ada", "Bo"], "mouse": "Cem", "settings": {"edition": 1988}},
    "meschugge-junior": {"names": ["Ada"]},
}


def screens(table):
    """Those of a game in which the players go through the answers in turn."""
    match, players, context = table.match, table.players, table.context
    small, names = phone.phone_contexts(context)[0], {"Fox": ("slow-frames", "recoloured")}
    yield opening.how_to_win(match, players, context, 5000)
    yield opening.key_test(
        match, players, table.for_keys[0], context, "qw", context.say("keys.silent")
    )
    code = JoinCode(["http://192.168.100.100:8100/abcdef"], [[True]])
    yield from (
        joining(context, code, names, 4, True, True),
        joining_again(context, code),
        leaving(context),
    )
    for warm_up in (True, False):
        yield opening.warm_up_page(replace(match, warm_up=warm_up), match.game, context)
    if match.game.name == "confusion":
        yield opening.actions_page(match.game, players, context)
        ticks = ["right", "wrong", "last", "right", "wrong"]
        yield tick_screen(match, players, ticks, context, with_last=True)
    board = Board(match, players, table.for_keys[0], context)
    yield from (board.stimulus([0]), board.throw().end, board.waiting([0, 1], code))
    for dealt, held in product(
        (match.stimuli[0], table.for_keys[0]), phone.phone_contexts(context)
    ):
        yield from phone.round_scenes(match.game, dealt, players[0], held).values()
    match = replace(match, stimuli=match.stimuli[:6])
    for number, stimulus in enumerate(match.stimuli):
        answers = [*match.game.expected(stimulus)[:1], "", *match.game.offered(stimulus)[number:]]
        calls = match.game.takes_calls and number % 2 == 0
        moves = [Move(a, 1000.0 + i if a else None, calls) for i, a in enumerate(answers * 2)]
        match = match.played(moves[: len(players)])
        yield outcome(match, players, context, code).end
        yield phone.result(match, players, players[number % 3], small)
    yield winner(match, players, context).end
    yield from (phone.ending(match, players, player, small) for player in players)


@pytest.mark.parametrize("language", languages())
@pytest.mark.parametrize("variant", TABLES)
def test_text_stays_on_the_screen_and_large_enough(variant, language):
    table = setup_of(variant, protocol={"language": language}, **TABLES[variant]).table()
    context = table.context
    # The labels on small cards and tiles repeat what their pictures say.
    on_pieces = {
        t for k, t in context.language.texts.items() if k.startswith(("actions.", "words."))
    }
    for scene in screens(table):
        for text in (shape for shape in scene.shapes if isinstance(shape, Text)):
            half = context.font.width(text.text, text.size, text.bold) / 2
            assert half <= text.x <= scene.width - half and 0 < text.y < scene.height, text
            assert text.size >= 18 or text.text in on_pieces, (scene.name, text)


@pytest.mark.parametrize("language", languages())
def test_every_mistake_has_its_words(language):
    context = setup_of("confusion", protocol={"language": language}).context
    assert (
        len({context.say(f"faults.{name}", trap="") for name in (*Mistake, "lost")})
        == len(Mistake) + 1
    )


@pytest.mark.parametrize("language", languages())
@pytest.mark.parametrize("variant", EVERY_HOUSE_RULE)
def test_every_house_rule_is_on_the_screen_that_says_how_to_win(variant, language):
    def lines(rules):
        table = setup_of(variant, protocol={"language": language}, rules=rules).table()
        scene = opening.how_to_win(table.match, table.players, table.context, 5000)
        return {shape.text for shape in scene.shapes if isinstance(shape, Text)}

    rules, printed = EVERY_HOUSE_RULE[variant], lines({})
    assert set(rules) == {field.name for field in fields(setup_of(variant).scoring)}
    assert all(lines({name: value}) - printed for name, value in rules.items())


@pytest.mark.parametrize(
    ("variant", "trap"),
    [
        ("confusion", "the background"),
        ("meschugge-colour", "the big card's paint"),
        ("meschugge-word", "the big card's word"),
        ("meschugge-junior", "the big card's copy"),
    ],
)
def test_a_trap_is_named(variant, trap):
    table = setup_of(variant, names=["Ada", "Bo"]).table()
    game = table.task.game
    stimulus, answer = next(
        (stimulus, answer)
        for stimulus in table.match.stimuli
        for answer in game.offered(stimulus)
        if game.judge(stimulus, answer).error == Mistake.IGNORED_FEATURE
    )
    match = replace(table.match, stimuli=(stimulus,)).played([Move(answer, 900)] * 2)
    assert explanation(match, 0, table.context)[0] == f"Fell for {trap}!"


@pytest.mark.parametrize(
    ("variant", "crossed"),
    [("meschugge-2009", [0, 0, 0, 1]), ("meschugge-1988", [0] * 4), ("meschugge-junior", [0, 1])],
)
def test_the_forbidden_card_is_crossed_out_on_the_page_that_explains_it(variant, crossed):
    setup = setup_of(variant)
    pages = instruction_pages(setup.task, setup.context)
    # A cross is the only drawing of exactly two straight strokes.
    drawings = [[s.paths for s in page.shapes if isinstance(s, Lines)] for page in pages]
    assert [sum(list(map(len, d)) == [2, 2] for d in page) for page in drawings] == crossed


def test_the_explanation_tells_why_chips_moved_or_did_not():
    table = setup_of("meschugge-2009", bots=4, rules={"meschugge_cards": 0}).table()
    command = table.match.stimuli[0]
    right, contra = table.task.game.expected(command)[0], f"{command.colour}:{command.word}"
    match = table.match.played([Move(right, 9), Move(right, 8), Move(contra, 7), Move(lost=True)])
    assert [explanation(match, seat, table.context) for seat in range(4)] == [
        ("Right!", "But someone was faster."),
        ("Right!", "The fastest right card wins."),
        ("The forbidden contra card!", "Playing it costs a chip."),
        ("No word from the phone.", ""),
    ]


@pytest.mark.parametrize("variant", TABLES)
def test_a_film_needs_few_shapes_and_its_samples_hold_them(variant):
    table = setup_of(variant, **TABLES[variant]).table()
    match, players, context = table.match, table.players, table.context
    stimulus = next(filter(match.game.expected, match.stimuli))
    move = Move(match.game.expected(stimulus)[0], 900)
    over = replace(match, stimuli=(stimulus,)).played([move] * len(players))
    throw = Board(match, players, table.for_keys[0], context).throw()

    def shapes(scenes):
        return {replace(shape, x=0, y=0) for scene in scenes for shape in scene.shapes}

    for film in (throw, outcome(over, players, context), winner(over, players, context)):
        every = shapes(film.at(film.seconds * i / 60) for i in range(60))
        assert len(every) < 150 and len(every - shapes(film.samples())) <= 2


def test_the_qr_code_is_drawn_square_for_square():
    context, url = setup_of("confusion").context, "http://192.168.1.20:8100/abcdef"
    modules = qr_modules(url)
    image = render(
        joining(context, JoinCode([url], modules), {}, 2, False, False), 1024, 640, context.font
    )
    side = 620 / len(modules)
    centres = [(i + 0.5) * side - 310 for i in range(len(modules))]
    dark = [
        [image.getpixel(((450 + x) * 0.64, (460 + y) * 0.64))[0] < 128 for x in centres]
        for y in centres
    ]
    assert dark == modules

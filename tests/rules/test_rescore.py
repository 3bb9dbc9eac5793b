from random import Random

import pytest

from strooplab.experiments.design.plan import Trial
from strooplab.experiments.session.rows import Identity, Response, make_row
from strooplab.rules.rescore import rescore
from strooplab.store.row import COLUMNS, cells
from support.variants import TEN, game_of

OWN_COLOURS = {"colours": ["pink", "red", "white"]}


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        *((name, {}) for name in TEN),
        ("confusion", OWN_COLOURS),
        ("meschugge-word", {"edition": 1988}),
    ],
)
def test_a_row_alone_gives_the_verdict_that_the_game_gave(name, settings):
    game, rng, who = game_of(name, **settings), Random(1), Identity("a", "", "simulated")
    for cell in rng.choices(game.cells(), k=150):
        stimulus = cell.stimulus
        call_ms = rng.choice([None, 1.0]) if game.takes_calls else None
        response = Response(rng.choice([*game.offered(stimulus), ""]), 500.0, call_ms)
        row = make_row(who, name, game, Trial(stimulus, "test", 1, 1, 0, 0, 0), response)
        verdict = rescore(dict(zip(COLUMNS, cells(row), strict=True)))
        assert (verdict.correct, verdict.kind, verdict.error) == (row.correct, row.kind, row.error)

"""Game tables for tests, set up as the use case does."""

import csv
from pathlib import Path

from strooplab.app.window_runs.game import GameSetup
from strooplab.experiments.design.display_contexts import table_context
from strooplab.experiments.design.study import load_study
from strooplab.experiments.design.variants import load_variant, variant_names
from strooplab.experiments.table.seating import Party, completed
from strooplab.experiments.table.table import scoring_of

TABLE_VARIANTS = [v for v in variant_names() if load_variant(v).game in ("confusion", "meschugge")]


def setup_of(
    variant, *, seed=1, rules=None, protocol=None, settings=None, window=True, practice=0, **party
):
    """`rules` are the table's settings, `settings` the game's, and `party` the players."""
    study = load_study(str(variant), protocol, settings)
    (task,) = study.tasks
    scoring = scoring_of(task, rules or {})
    context = table_context(study)
    whole = completed(Party(**party), task, scoring, context, window=window)
    return GameSetup(task, scoring, whole, context, seed, Path(), practice=practice)


def game_rows(folder):
    (path,) = Path(folder).glob("game_*.csv")
    with path.open(encoding="utf-8", newline="") as stream:
        return list(csv.DictReader(stream))


def rounds_saved(folder, players):
    paths = list(Path(folder).glob("game_*.csv"))
    return max(paths[0].read_bytes().count(b"\n") - 1, 0) // players if paths else 0


def key_for(table, player, index, right=True):
    """The player's key for a right or a wrong answer in the round with this index."""
    game, stimulus = table.task.game, table.for_keys[index]
    expected = game.expected(stimulus)
    pairs = zip(player.keys, game.offered(stimulus), strict=False)
    return next((key for key, answer in pairs if (answer in expected) == right), None)

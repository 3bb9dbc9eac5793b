"""Before the first round: the rules, how to win, and everyone tries their keys."""

from dataclasses import replace

from strooplab.experiments.design.instructions import instruction_pages
from strooplab.experiments.session.key_test import FAIL_AFTER_S, HINT_AFTER_S, withheld_keys
from strooplab.experiments.session.stage import choose, show
from strooplab.experiments.table.seat import Venue
from strooplab.experiments.table.table import GameTable
from strooplab.rules.chips_confusion import ConfusionChips
from strooplab.rules.confusion import Confusion
from strooplab.stimuli.screens import CONTINUE
from strooplab.stimuli.table.house_rules import PENALTY
from strooplab.stimuli.table.opening import (
    POINTER,
    actions_page,
    how_to_win,
    key_test,
    with_space_bar,
)
from strooplab.store.spoken import VOICE


def welcome(table: GameTable, venue: Venue, *, rematch: bool) -> None:
    stage, context, game = venue.stage, venue.context, table.task.game
    # The pages name no answer keys, since each player has their own.
    pages = [
        with_space_bar(p, context)
        for p in instruction_pages(table.task, replace(context, touch=True))
    ]
    if isinstance(game, Confusion) and table.players[0].input != VOICE:
        pages.append(actions_page(game, table.players, context))
    for page in () if rematch else pages:
        choose(stage, page)
    _agree_on_rules(table, venue)
    for seat in table.seats:
        seat.prepare(venue)
    if not rematch:
        venue.file.note(untried_keys={table.task.variant.name: _try_keys(table, venue)})


def _agree_on_rules(table: GameTable, venue: Venue) -> None:
    deadline_ms, given = table.task.design.deadline_ms, table.game.scoring
    other = given
    if isinstance(given, ConfusionChips):
        pays = given.penalty == "wrong-or-last"
        other = replace(given, penalty="none" if pays else "wrong-or-last")
    while True:
        scene = how_to_win(table.game, table.players, venue.context, deadline_ms)
        if choose(venue.stage, scene) != PENALTY:
            return
        table.change_rules(other if table.game.scoring is given else given, venue.file)


def _try_keys(table: GameTable, venue: Venue) -> list[str]:
    """Runs until Space is pressed. Returns the keys left untried."""
    stage, context = venue.stage, venue.context
    keys = [key for player in table.players for key in player.keys if key not in ("space", "")]
    wanted = keys + (
        [POINTER] if any(player.input == "pointer" for player in table.players) else []
    )
    stimulus = table.task.game.cells()[0].stimulus
    tried: set[str] = set()
    began = stage.now()
    while wanted:
        silent_s = 0 if stage.any_key_seen or not keys else stage.now() - began
        if silent_s > FAIL_AFTER_S:
            raise withheld_keys()
        hint = (
            "keys.good"
            if tried >= set(wanted)
            else ("keys.silent" if silent_s > HINT_AFTER_S else "")
        )
        scene = key_test(
            table.match, table.players, stimulus, context, tried, hint and context.say(hint)
        )
        show(stage, scene)
        until = stage.now() + 1
        while press := stage.next_press(until):
            until = stage.now()  # take whatever else has come, then draw once
            if press.time < began:
                continue
            if press.answer(scene) != CONTINUE:
                tried.add(press.key or (POINTER if press.answer(scene) else ""))
            elif stage.any_key_seen or not keys:
                return [key for key in keys if key not in tried]
    return []

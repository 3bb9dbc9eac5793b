"""The screens before the first round: the actions, how to win, the keys and the warm-up."""

from collections.abc import Collection, Sequence

from strooplab.rules.base import Game, Stimulus
from strooplab.rules.chips import Match
from strooplab.rules.chips_confusion import LARGE, ConfusionChips
from strooplab.rules.chips_meschugge import MeschuggeChips
from strooplab.rules.confusion import ACTIONS, Confusion
from strooplab.rules.meschugge import Meschugge
from strooplab.stimuli.display_context import DisplayContext
from strooplab.stimuli.games.confusion import deed
from strooplab.stimuli.lettering import key_cap, label, paragraph
from strooplab.stimuli.palette import PANEL
from strooplab.stimuli.pieces import symbol
from strooplab.stimuli.scene import Box, Picture, Scene, column, fit, overlay, place, row
from strooplab.stimuli.screens import CONTINUE, page
from strooplab.stimuli.table.chips import chip, from_left
from strooplab.stimuli.table.hands import hands
from strooplab.stimuli.table.house_rules import house_rules, penalty_switch
from strooplab.stimuli.table.player import Player

POINTER = "pointer"  # stands for the mouse among the keys that were tried


def with_space_bar(scene: Scene, context: DisplayContext) -> Scene:
    """A page that was drawn without keys, with Space beside its button."""
    go_on = next(target for target in scene.targets if target.answer == CONTINUE)
    cap = from_left(key_cap(context, "space"), go_on.x + go_on.width / 2 + 24, go_on.y)
    return scene.under(cap)


def actions_page(game: Confusion, players: Sequence[Player], context: DisplayContext) -> Scene:
    """What to do with one's body for each of the four symbols."""

    def tile(action: str) -> Picture:
        words = fit(
            paragraph(context, deed(game, action, context), 34, 310, bold=True), 0, 135, 320, 140
        )
        box = Picture((Box(0, 0, 340, 440, PANEL, 24),), (), 340, 440)
        return overlay(box, place(symbol(action, 220), 0, -80), words)

    caption = context.say("deeds.no_cards" if not players[0].is_timed else "deeds.also_press")
    title, text = context.say("deeds.title"), context.say("deeds.text")
    return page(context, "instruction", title, text, row(map(tile, ACTIONS), 20), caption)


def how_to_win(
    match: Match, players: Sequence[Player], context: DisplayContext, deadline_ms: float
) -> Scene:
    scoring, rounds = match.scoring, len(match.stimuli)

    def sign(text: str) -> Picture:
        return label(context, text, 30, bold=True)

    if isinstance(scoring, ConfusionChips):
        lines = [context.say("win.confusion"), context.say("win.goal", chips=scoring.large_chips)]
        if scoring.penalty != "none":
            lines.insert(1, context.say(f"win.{scoring.penalty}"))
        pieces = [*[chip("small")] * LARGE, sign("="), chip("large")]
    elif isinstance(scoring, MeschuggeChips):
        edition = 1988 if match.game.takes_calls else 2009
        lines = [context.say("win.meschugge"), context.say(f"win.meschugge_{edition}")]
        lines.append(context.say("win.most", rounds=rounds))
        pieces = [chip("red"), sign("= 1    "), chip("black"), sign("= 2")]
    else:
        lines = [context.say("win.junior"), context.say("win.most", rounds=rounds)]
        pieces = [chip("card"), sign("= 1")]
    if players[0].is_timed:
        seconds = context.language.decimal(deadline_ms / 1000, 1 if deadline_ms % 1000 else 0)
        lines.append(context.say("house.deadline", seconds=seconds))
    rules = house_rules(scoring, context)
    chips = place(row(pieces, 12), 0, 0, 1.4 if rules.shapes else 2.4)
    picture = column((chips, rules, penalty_switch(scoring, context)), 36)
    names = "  ·  ".join(player.name for player in players)
    return page(context, "how-to-win", context.say("win.title"), "\n".join(lines), picture, names)


def key_test(
    match: Match,
    players: Sequence[Player],
    stimulus: Stimulus,
    context: DisplayContext,
    tried: Collection[str],
    hint: str,
) -> Scene:
    lines = [context.say("play.try_keys")] if any(player.keys for player in players) else []
    lines += [context.say("keys.cards_change")] if lines and stimulus.hand else []
    lines += (
        [context.say("play.space_calls")]
        if any("space" in player.keys for player in players)
        else []
    )
    lines += [
        context.say("play.mouse_works" if POINTER in tried else "play.try_mouse", name=player.name)
        for player in players
        if player.input == POINTER
    ]
    picture = hands(match.game, players, stimulus, context, tried)
    # The caption is never empty, or the cards would move under the mouse when it changes.
    title, text = context.say("keys.title"), "\n".join(lines)
    return page(context, "keys", title, text, picture, hint or " ", go_on="session.start")


def warm_up_page(match: Match, game: Game, context: DisplayContext) -> Scene:
    """Before the warm-up's first round, or before the first that counts. `game` is the real one."""
    title, lines = context.say("session.test"), [context.say("warm_up.over")]
    if match.warm_up:
        title = context.say("warm_up.title")
        lines = [context.say("warm_up.text", rounds=len(match.stimuli))]
    if isinstance(game, Meschugge) and len(game.rules) > 1:
        face = context.say(f"die.{match.stimuli[0].rule}")
        lines.append(context.say("warm_up.fixed" if match.warm_up else "warm_up.thrown", face=face))
    return page(context, "warm-up", title, "\n".join(lines), go_on="session.start")

"""The screens before the first round: how to win, and the test of everyone's keys."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from strooplab.rules.base import Stimulus
from strooplab.rules.chips import Match
from strooplab.rules.chips_confusion import LARGE, ConfusionChips
from strooplab.rules.chips_meschugge import MeschuggeChips
from strooplab.stimuli.lettering import key_cap, label
from strooplab.stimuli.look import Look
from strooplab.stimuli.scene import Picture, Scene, place, row
from strooplab.stimuli.screens import CONTINUE, page
from strooplab.stimuli.table.chips import chip, from_left
from strooplab.stimuli.table.hands import hands
from strooplab.stimuli.table.player import Player

POINTER = "pointer"  # stands for the mouse among the keys that were tried


def with_space_bar(scene: Scene, look: Look) -> Scene:
    """A page that was drawn without keys, with Space beside its button."""
    go_on = next(target for target in scene.targets if target.answer == CONTINUE)
    cap = from_left(key_cap(look, "space"), go_on.x + go_on.width / 2 + 24, go_on.y)
    return replace(scene, shapes=scene.shapes + cap.shapes)


def how_to_win(match: Match, players: Sequence[Player], look: Look) -> Scene:
    scoring, rounds = match.scoring, len(match.stimuli)

    def sign(text: str) -> Picture:
        return label(look, text, 30, bold=True)

    if isinstance(scoring, ConfusionChips):
        lines = [look.say("win.confusion"), look.say("win.goal", chips=scoring.large_chips)]
        if scoring.penalty != "none":
            lines.insert(1, look.say(f"win.{scoring.penalty}"))
        pieces = [*[chip("small")] * LARGE, sign("="), chip("large")]
    elif isinstance(scoring, MeschuggeChips):
        edition = 1988 if match.game.takes_calls else 2009
        lines = [look.say("win.meschugge"), look.say(f"win.meschugge_{edition}")]
        lines.append(look.say("win.most", rounds=rounds))
        pieces = [chip("red"), sign("= 1    "), chip("black"), sign("= 2")]
    else:
        lines = [look.say("win.junior"), look.say("win.most", rounds=rounds)]
        pieces = [chip("card"), sign("= 1")]
    picture = place(row(pieces, 12), 0, 0, 2.4)
    names = "  ·  ".join(player.name for player in players)
    return page(look, "how-to-win", look.say("win.title"), "\n".join(lines), picture, names)


def key_test(
    match: Match,
    players: Sequence[Player],
    stimulus: Stimulus,
    look: Look,
    tried: Collection[str],
    hint: str,
) -> Scene:
    lines = [look.say("play.try_keys")] * any(player.keys for player in players)
    lines += [
        look.say("play.mouse_works" if POINTER in tried else "play.try_mouse", name=player.name)
        for player in players
        if player.input == POINTER
    ]
    picture = hands(match.game, players, stimulus, look, tried)
    # The caption is never empty, or the cards would move under the mouse when it changes.
    title, text = look.say("keys.title"), "\n".join(lines)
    return page(look, "keys", title, text, picture, hint or " ", go_on="session.start")

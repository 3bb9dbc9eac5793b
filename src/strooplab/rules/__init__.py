"""Pure logic: throws, cards, right answers and chips. No I/O, no clock, no global random state."""

from strooplab.rules.base import Game
from strooplab.rules.confusion import Confusion
from strooplab.rules.meschugge import Meschugge
from strooplab.rules.simple import SimpleReaction
from strooplab.rules.stroop import Stroop
from strooplab.rules.stroop_squared import StroopSquared

GAMES: dict[str, type[Game]] = {
    game.name: game for game in (Stroop, Confusion, Meschugge, SimpleReaction, StroopSquared)
}

"""What a game's module in this package supplies, and how that module is found."""

from importlib import import_module
from typing import Any, Protocol, cast

from strooplab.errors import failure
from strooplab.rules.base import Game, Stimulus
from strooplab.stimuli.display_context import DisplayContext
from strooplab.stimuli.scene import Picture


class Art(Protocol):
    """The functions of a module named after its game. `game` is that game's own class."""

    def before(self, game: Any, stimulus: Stimulus, context: DisplayContext, /) -> Picture:
        """What stands in the stimulus's place until its onset."""

    def shown(self, game: Any, stimulus: Stimulus, context: DisplayContext, /) -> Picture: ...

    def answers(self, game: Any, stimulus: Stimulus, context: DisplayContext, /) -> Picture:
        """The legend or the hand, with a target for each answer."""

    def word_size(self, game: Any, context: DisplayContext, /) -> float:
        """The size of the stimulus word in `shown`."""

    def why(self, game: Any, stimulus: Stimulus, context: DisplayContext, /) -> str:
        """The right answer and its reason, in a sentence."""


def art_of(game: Game) -> Art:
    name = f"strooplab.stimuli.games.{game.name}"
    try:
        return cast("Art", import_module(name))
    except ModuleNotFoundError as error:
        if error.name != name:
            raise
        raise failure("stimuli.no_art", game=game.name, module=name) from None

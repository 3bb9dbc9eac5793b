"""How one participant sees one task: language, colours, keys and the shape of the screen."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeVar

from strooplab.rules.base import Stimulus
from strooplab.stimuli.backgrounds import on_background
from strooplab.stimuli.font import Font
from strooplab.stimuli.language import Language
from strooplab.stimuli.palette import BACKGROUND
from strooplab.stimuli.scene import Picture, Scene, flattened, stamped
from strooplab.store.settings.trial_settings import KEY_SIGNS

LANDSCAPE = (1600, 1000)
PORTRAIT = (800, 1400)
PHONE_ON_SIDE = (1600, 768)
LEGIBLE = 34  # the least size of text in a sideways scene: 14 px on a screen of 667 × 320
T = TypeVar("T")


@dataclass(frozen=True, kw_only=True)
class DisplayContext:
    language: Language
    palette: Mapping[str, str]
    font: Font
    keys: tuple[str, ...] = ()  # the answer keys from left to right, by their place on a US layout
    key_labels: Mapping[str, str] = field(default_factory=dict)  # where this keyboard's differ
    mapping: int = 0  # which arrangement of the answers on the keys
    word_legend: bool = False
    legend_in_trials: bool = True
    input: str = "any"  # or the one device that answers trials: keyboard or pointer
    printed: Language | None = None  # of the stimuli's colour words, if not that of the texts
    fillers: tuple[str, ...] = ("XXXX",)  # with items, their longest texts
    background: str = BACKGROUND
    portrait: bool = False
    sideways: bool = False  # a screen as low as a phone on its side
    touch: bool = False  # no keyboard: key caps are left out
    letter_height: float | None = None  # of the stimulus word's capitals, in scene units

    @property
    def width(self) -> float:
        return (PORTRAIT if self.portrait else LANDSCAPE)[0]

    @property
    def height(self) -> float:
        return (PORTRAIT if self.portrait else PHONE_ON_SIDE if self.sideways else LANDSCAPE)[1]

    def legible(self, size: float) -> float:
        """The size of small print, raised where the screen is too small for it."""
        return max(size, LEGIBLE) if self.sideways else size

    def say(self, name: str, /, **values: object) -> str:
        return self.language.say(name, **values)

    def word(self, colour: str) -> str:
        return self.say(f"words.{colour}")

    def printed_word(self, colour: str) -> str:
        return (self.printed or self.language).say(f"words.{colour}")

    def shown(self, stimulus: Stimulus) -> str:
        """The stimulus's text: its colour word, or what stands in for one."""
        if stimulus.item:
            return stimulus.item.text
        if stimulus.word:
            return self.printed_word(stimulus.word)
        return self.fillers[stimulus.filler % len(self.fillers)] if stimulus.colour else ""

    def ink(self, colour: str) -> str:
        return self.palette[colour or "grey"]

    def key(self, place: int) -> str:
        return self.keys[place] if place < len(self.keys) else ""

    def key_label(self, key: str) -> str:
        if key == "space":
            return self.say("session.space")
        return self.key_labels.get(key) or KEY_SIGNS.get(key) or key.upper()

    def arranged(self, answers: Sequence[T]) -> list[T]:
        """The answers from left to right. Over all mappings each comes on each key equally."""
        turn = self.mapping % len(answers)
        return [*answers[turn:], *answers[:turn]]

    def word_size(self, colours: Sequence[str], largest: float, room: float) -> float:
        """One size for all of a task's words, so that size tells nothing about the word."""
        words = (*map(self.printed_word, colours), *self.fillers)
        return min(largest, room / max(self.font.width(word, 1, bold=True) for word in words))

    def once(self, make: Callable[..., T], *what: Hashable) -> T:
        """`make(*what, context)`, made once. A published page has it in thousands of scenes."""
        key = (make, *what)
        made: T | None = self._made.get(key)
        if made is None:
            made = self._made[key] = make(*what, self)
        return made

    def drawn(self, draw: Callable[..., Picture], *what: Hashable) -> Picture:
        """The same for a picture, whose shapes are then also made once for each place."""
        return self.once(_stamp, draw, what)

    @cached_property
    def _made(self) -> dict[Hashable, Any]:
        return {}

    def scene(self, name: str, *pictures: Picture) -> Scene:
        shapes = flattened([layer for picture in pictures for layer in picture.shapes])
        targets = tuple([target for picture in pictures for target in picture.targets])
        shown = on_background(tuple(shapes), self.background)
        return Scene(name, self.width, self.height, self.background, shown, targets)


def _stamp(
    draw: Callable[..., Picture], what: tuple[Hashable, ...], context: DisplayContext
) -> Picture:
    return stamped(draw(*what, context))

"""What a game says about itself, so that reports and screens need not tell games apart."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from strooplab.text.messages import Text


@dataclass(frozen=True)
class Score:
    """A difference in RT between two kinds of trial, beyond the three effects that games share."""

    key: str  # in tables and JSON
    name: Text
    level: str
    baseline: str
    meaning: Text = ""  # a sentence for the report
    confound: Text = ""  # a sentence on why no order of the trials makes it a clean comparison


@dataclass(frozen=True, kw_only=True)
class Description:
    """A game with its settings, in words. The defaults fit an unknown task.

    A plain string will do for any text, and stays untranslated.
    """

    shown: Text | tuple[Text, ...] = ()  # sentences on what a trial shows and which answer is right
    keys: Text = ""  # a sentence on what the keys stand for, where that is not one colour each
    legend: bool = False  # whether the screen shows each key's colour, as the protocol sets it
    fillers: bool = False  # whether neutral trials show a text that names no colour
    # What stands in for the keys where the answers are too many for them, as a sentence.
    pointer: Text = ""
    spoken: bool = True  # whether the answers themselves can be given aloud
    # What makes a trial one of each condition. Each is a clause that follows "if".
    conditions: Mapping[str, Text] = field(default_factory=dict)
    # Own names for `interference`, `stroop_effect` or `facilitation`. The keys stay as they are.
    effect_names: Mapping[str, Text] = field(default_factory=dict)
    # The game's own text, by its name in the language files, for a general one that would be false.
    texts: Mapping[str, str] = field(default_factory=dict)

    @property
    def sentences(self) -> tuple[Text, ...]:
        """Those of `shown`."""
        return tuple(filter(None, self.shown if isinstance(self.shown, tuple) else [self.shown]))

"""What a game says about itself, so that reports and screens need not tell games apart."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Score:
    """A difference in RT between two kinds of trial, beyond the three effects that games share."""

    key: str  # in tables and JSON
    name: str
    level: str
    baseline: str
    meaning: str = ""  # a sentence for the report
    confound: str = ""  # why no order of the trials can make it a clean comparison, if so


@dataclass(frozen=True, kw_only=True)
class Description:
    """A game with its settings, in words. The defaults fit an unknown task."""

    shown: str = ""  # sentences on what a trial shows and which answer is right
    # Follows "The keys were D, F, J and K, ". `{legend}` becomes "colour patches" or "words".
    keys: str = ""
    # What stands in for the keys where the answers are too many for them, as a sentence.
    pointer: str = ""
    spoken: bool = True  # whether the answers themselves can be given aloud
    # What makes a trial one of each condition. Each follows "neutral: ".
    conditions: Mapping[str, str] = field(default_factory=dict)
    # Own names for `interference`, `stroop_effect` or `facilitation`. The keys stay as they are.
    effect_names: Mapping[str, str] = field(default_factory=dict)
    # The game's own text, by its name in the language files, for a general one that would be false.
    texts: Mapping[str, str] = field(default_factory=dict)

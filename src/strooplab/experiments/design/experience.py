"""How well a participant can learn each trial: its contingency, and its item's frequency."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from strooplab.rules.base import Game, Stimulus, right_key
from strooplab.rules.stroop import Stroop


class Experience(NamedTuple):
    """Both are counted within the trial's part, since a new list is learnt anew."""

    contingency: float  # how often its feature to ignore goes with its answer, as a share
    frequency: int  # how often its item comes


def experiences(game: Game, part: Sequence[tuple[Stimulus, str]]) -> list[Experience]:
    """For each of a part's stimuli, which come with the text that they show."""
    cues = [(s.rule, _cue(game, s, shown)) for s, shown in part]
    answers = [right_key(s, game.expected(s)) for s, _ in part]
    items = [(shown, *s.outline[1:]) for s, shown in part]
    pairs = list(zip(cues, answers, strict=True))
    of_cue, of_answer = Counter(cues), Counter(answers)
    of_pair, of_item = Counter(pairs), Counter(items)

    def contingency(cue: tuple[str, str], answer: str) -> float:
        # A word that comes only once cannot be learnt, and leaves the answer's own rate to go by.
        if of_cue[cue] == 1:
            return of_answer[answer] / len(part)
        return of_pair[cue, answer] / of_cue[cue]

    return [Experience(contingency(*p), of_item[i]) for p, i in zip(pairs, items, strict=True)]


def _cue(game: Game, stimulus: Stimulus, shown: str) -> str:
    """The feature to ignore. Where the ink is answered, that is the text, colour word or not."""
    by_ink = isinstance(game, Stroop) and stimulus.rule == "colour"
    return shown if by_ink else game.distractor(stimulus)

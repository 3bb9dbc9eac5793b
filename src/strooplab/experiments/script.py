"""Which of a task's answers are given aloud, and which stay on keys."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from strooplab.data.spoken import CONTRA
from strooplab.errors import StrooplabError
from strooplab.experiments.study import Study
from strooplab.experiments.voice_settings import VoiceSettings
from strooplab.rules.base import Game
from strooplab.rules.confusion import ACTIONS, Confusion
from strooplab.rules.meschugge import Meschugge
from strooplab.rules.simple import GO, SimpleReaction
from strooplab.stimuli.confusion import action_name
from strooplab.stimuli.look import Look


@dataclass(frozen=True)
class Script:
    style: str  # colours, confusion, card_and_call, contra or any_sound
    words: Mapping[str, str]  # each spoken answer, and what this participant calls it
    with_card: tuple[str, ...] = ()  # spoken answers that need their key as well

    def takes_key(self, answer: str) -> bool:
        return answer not in self.words or answer in self.with_card


def is_spoken(game: Game) -> bool:
    """Meschugge's cards are played, not named, and only one edition has a call."""
    return game.takes_calls or not isinstance(game, Meschugge)


def check_spoken(study: Study) -> None:
    if study.protocol.voice and not any(is_spoken(task.game) for task in study.tasks):
        raise StrooplabError(
            f"nothing is said aloud in {study.name}: its cards are played by key, and only the "
            'edition of 1988 has the call "contra". Try meschugge-1988, or leave out the voice.'
        )


def script_for(game: Game, look: Look, voice: VoiceSettings) -> Script:
    if game.takes_calls:
        return Script("contra", {CONTRA: look.say("die.call")})
    if isinstance(game, SimpleReaction):
        return Script("any_sound", {GO: look.say("voice.go")})
    words = {colour: look.word(colour) for colour in game.colours}
    if not isinstance(game, Confusion):
        return Script("colours", words)
    words |= {a: action_name(game, a, look) for a in ACTIONS if a not in voice.silent}
    if voice.card_and_call:
        return Script("card_and_call", words, game.colours)
    return Script("confusion", words)


def spoken_look(game: Game, look: Look, voice: VoiceSettings | None) -> Look:
    """The look without the keys of answers that are only spoken."""
    if voice is None or isinstance(game, Meschugge):
        return look
    script = script_for(game, look, voice)
    answers = look.arranged(game.colours) if game.colours else [GO]
    if isinstance(game, Confusion):
        answers += look.arranged(ACTIONS)
    keys = (key if script.takes_key(a) else "" for a, key in zip(answers, look.keys, strict=False))
    return replace(look, keys=tuple(keys))

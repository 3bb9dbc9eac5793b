"""Which of a task's answers are given aloud, and which stay on keys."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from strooplab.errors import failure
from strooplab.experiments.design.study import Study
from strooplab.rules.base import Game
from strooplab.rules.confusion import ACTIONS, Confusion
from strooplab.rules.meschugge import Meschugge
from strooplab.rules.simple import GO, SimpleReaction
from strooplab.stimuli.display_context import DisplayContext
from strooplab.stimuli.games.confusion import action_name
from strooplab.stimuli.language import overlaid
from strooplab.store.settings.protocol import Protocol, VoiceSettings
from strooplab.store.spoken import CONTRA


@dataclass(frozen=True)
class Script:
    """What a participant says in one task."""

    style: str  # colours, confusion, card_and_call, contra or any_sound
    words: Mapping[str, str]  # each spoken answer, and what this participant calls it
    with_card: tuple[str, ...] = ()  # spoken answers that need their key as well

    def takes_key(self, answer: str) -> bool:
        return answer not in self.words or answer in self.with_card

    def stays_open(self, doubt: str) -> bool:
        """Whether a sound in doubt leaves the trial open, as the card or the call may yet come."""
        return bool(doubt and self.with_card)


def is_spoken(game: Game) -> bool:
    """Whether anything is said aloud. In Meschugge that is only the call of one edition."""
    return game.takes_calls or not isinstance(game, Meschugge)


def check_spoken(study: Study) -> None:
    if study.protocol.voice and not any(is_spoken(task.game) for task in study.tasks):
        raise failure("design.nothing_spoken", name=study.name)
    if (
        study.protocol.voice
        and study.protocol.voice.card_and_call
        and not any(isinstance(task.game, Confusion) for task in study.tasks)
    ):
        raise failure("design.no_card_and_call", name=study.name)


def script_for(game: Game, context: DisplayContext, voice: VoiceSettings) -> Script:
    if game.takes_calls:
        return Script("contra", {CONTRA: context.say("die.call")})
    if isinstance(game, SimpleReaction):
        return Script("any_sound", {GO: context.say("voice.go")})
    words = {colour: context.word(colour) for colour in game.colours}
    if not isinstance(game, Confusion):
        return Script("colours", words)
    words |= {a: action_name(game, a, context) for a in ACTIONS if a not in voice.silent}
    if voice.card_and_call:
        return Script("card_and_call", words, game.colours)
    return Script("confusion", words)


def spoken_context(game: Game, context: DisplayContext, protocol: Protocol) -> DisplayContext:
    """The context with the texts for spoken answers, and no keys for what is only spoken."""
    if protocol.voice is None or not is_spoken(game):
        return context
    texts = {**overlaid(context.language, "spoken_").texts, **protocol.texts}
    context = replace(context, language=replace(context.language, texts=texts))
    if game.takes_calls:
        return context
    script = script_for(game, context, protocol.voice)
    answers = context.arranged(game.colours) if game.colours else [GO]
    if isinstance(game, Confusion):
        answers += context.arranged(ACTIONS)
    keys = (
        key if script.takes_key(a) else "" for a, key in zip(answers, context.keys, strict=False)
    )
    return replace(context, keys=tuple(keys))

"""One person's voice through a session or a game: their examples, turns and audio files."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path

from strooplab.experiments.design.spoken_answers import Script, script_for
from strooplab.experiments.design.task import Task
from strooplab.experiments.session.showing import AnswerOf, Showing
from strooplab.experiments.session.stage import Stage
from strooplab.lab.microphone import Microphone
from strooplab.lab.voice.enrolment import Enrolment
from strooplab.lab.voice.keeping import keep_examples, keep_trial
from strooplab.lab.voice.listening import Ear
from strooplab.lab.voice.rows import with_heard
from strooplab.lab.voice.turn import Turn
from strooplab.speech.sound import Sound
from strooplab.stimuli.display_context import DisplayContext
from strooplab.store.row import Row
from strooplab.store.settings.protocol import VoiceSettings
from strooplab.store.writer import SessionFile


class Voice:
    script: Script  # of the task that was last enrolled

    def __init__(self, microphone: Microphone, settings: VoiceSettings) -> None:
        self._microphone, self.settings = microphone, settings
        self._takes: dict[tuple[str, str], list[Sound]] = {}  # by answer and the word for it

    def enrol(self, stage: Stage, task: Task, context: DisplayContext, file: SessionFile) -> None:
        """Say how to answer and what is kept, and take the examples that are still missing."""
        self.script = script = script_for(task.game, context, self.settings)
        known = {a: self._takes[a, w] for a, w in script.words.items() if (a, w) in self._takes}
        enrolment = Enrolment(stage, self._microphone, task.game, context, script)
        enrolment.introduce(self.settings.keep_audio, len(known) < len(script.words))
        self._unkept = examples = enrolment.examples(known)
        self._takes |= {(answer, word): examples[answer] for answer, word in script.words.items()}
        self._ear = Ear(self._microphone, examples, script.style == "any_sound")
        self._path: Path = file.path
        spoken = {**file.record.spoken, task.variant.name: dict(script.words)}
        file.note(spoken=spoken, microphone=self._microphone.describe())

    def turn(self, showing: Showing, answer_of: AnswerOf) -> Turn:
        return Turn(self._ear, self.script, showing, answer_of)

    def completed(self, row: Row, turn: Turn) -> Row:
        """The row with what was heard. Writes the trial's audio file, if audio is kept."""
        heard = turn.heard
        assert heard is not None
        if self.settings.keep_audio:
            # The examples wait for the first trial, so that a session without one leaves no audio.
            keep_examples(self._path, row.variant, self._unkept)
            self._unkept = {}
            row = replace(row, audio=keep_trial(self._path, row, heard.sound))
            heard = heard if row.audio else replace(heard, flags=heard.flags | {"audio-not-saved"})
        return with_heard(row, heard, self.script)


@contextmanager
def open_voice(stage: Stage, settings: VoiceSettings) -> Iterator[Voice]:
    with closing(Microphone(stage.now, settings.microphone)) as microphone:
        yield Voice(microphone, settings)

"""Takes a session's answers from the microphone, and from the keys that go with them."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace

from strooplab.data.record import Row
from strooplab.data.spoken import AUDIO_ONSET, VOICE
from strooplab.experiments.responder import KeysAndPointer, Responder, Setting, Showing
from strooplab.experiments.rows import Response
from strooplab.experiments.script import Script, check_spoken, is_spoken, script_for
from strooplab.experiments.stage import Press, Stage, Stopped
from strooplab.experiments.study import Study
from strooplab.experiments.voice_settings import VoiceSettings
from strooplab.lab.microphone import Microphone
from strooplab.lab.voice.enrolment import Enrolment
from strooplab.lab.voice.keeping import keep_examples, keep_trial
from strooplab.lab.voice.listening import Ear, Heard, Listening
from strooplab.lab.voice.rows import with_heard
from strooplab.speech.sound import Sound
from strooplab.stimuli.meschugge import CALL

_POLL_S = 0.05


class Voice:
    def __init__(self, microphone: Microphone, settings: VoiceSettings) -> None:
        self._microphone, self._settings = microphone, settings
        self._keys = KeysAndPointer()
        self._takes: dict[tuple[str, str], list[Sound]] = {}  # by answer and the word for it
        self._unkept: dict[str, list[Sound]] = {}
        self._script: Script | None = None  # None in a task that is played by keys alone
        self._ear: Ear
        self._listening: Listening
        self._heard: Heard | None = None

    def prepare(self, setting: Setting) -> None:
        game, look = setting.task.game, setting.look
        self._script = None
        if is_spoken(game):
            self._script = script = script_for(game, look, self._settings)
            known = {a: self._takes[a, w] for a, w in script.words.items() if (a, w) in self._takes}
            enrolment = Enrolment(setting.stage, self._microphone, game, look, script)
            enrolment.introduce(self._settings.keep_audio, len(known) < len(script.words))
            self._unkept = examples = enrolment.examples(known)
            self._takes |= {(a, word): examples[a] for a, word in script.words.items()}
            self._ear = Ear(self._microphone, examples, script.style == "any_sound")
            file = setting.recording.file
            spoken = {**file.facts.get("spoken", {}), setting.task.variant.name: dict(script.words)}
            file.note(spoken=spoken, microphone=self._microphone.describe())
        self._keys.prepare(setting)

    def collect(self, setting: Setting, showing: Showing) -> Response:
        if self._script is None:
            return self._keys.collect(setting, showing)
        self._heard = None
        self._listening = listening = Listening(self._ear, showing.onset, showing.deadline)
        stage, script, response = setting.stage, self._script, Response()
        while not self._heard and stage.now() < listening.limit:
            if press := stage.next_press(min(listening.limit, stage.now() + _POLL_S)):
                response = self._pressed(setting, showing, script, response, press)
                if response.answer and script.style == "contra":
                    return response
            elif script.style != "contra" and listening.answered():
                heard = listening.heard()
                if response.answer or heard.answer not in script.with_card:
                    self._heard = heard
        return _spoken(response, self._heard, script) if self._heard else response

    def settle(self, setting: Setting, showing: Showing, response: Response) -> Response:
        if self._script is None:
            return self._keys.settle(setting, showing, response)
        if self._heard:
            return response
        stage, listening, script = setting.stage, self._listening, self._script
        try:
            # Audio arrives late, and a word begun in time may run past the limit.
            while not listening.closed():
                if press := stage.next_press(stage.now() + _POLL_S):
                    response = self._pressed(setting, showing, script, response, press)
        except Stopped:
            if not response.answer and not listening.heard().answer:
                raise
            response = replace(response, flags=response.flags | {"cut-short"})
        self._heard = listening.heard()
        return _spoken(response, self._heard, script)

    def amend(self, setting: Setting, row: Row) -> Row:
        if self._script is None or self._heard is None:
            return row
        heard = self._heard
        if self._settings.keep_audio:
            # Only now, so that a session which never began leaves no voice behind.
            path = setting.recording.file.path
            keep_examples(path, row.variant, self._unkept)
            self._unkept = {}
            row = replace(row, audio=keep_trial(path, row, heard.sound))
            heard = heard if row.audio else replace(heard, flags=heard.flags | {"audio-not-saved"})
        return with_heard(row, heard, self._script)

    def _pressed(
        self, setting: Setting, showing: Showing, script: Script, response: Response, press: Press
    ) -> Response:
        listening, answer = self._listening, press.answer(showing.scene)
        listening.presses.append(press.time)
        if not answer or not script.takes_key(answer) or press.time > listening.limit:
            return response
        if press.time <= showing.onset:
            return replace(response, flags=response.flags | {"early-press"})
        ms = showing.ms(press.time)
        if answer == CALL:
            return replace(response, call_ms=response.call_ms or ms)
        if response.answer:
            return response
        if answer not in script.with_card:
            listening.limit = press.time + setting.task.design.call_ms / 1000
        return Response(answer, ms, response.call_ms, press.input, press.timestamp, response.flags)


def _spoken(keyed: Response, heard: Heard, script: Script) -> Response:
    """The sound as the response, unless a card was played or a silent action came first."""
    if not heard.answer or script.style == "contra" or keyed.answer in script.with_card:
        return keyed
    if keyed.rt_ms is not None and keyed.rt_ms < (heard.onset_ms or 0):
        return keyed
    return Response(heard.answer, heard.onset_ms, None, VOICE, AUDIO_ONSET, keyed.flags)


@contextmanager
def open_responder(stage: Stage, study: Study) -> Iterator[Responder]:
    """The microphone if the protocol asks for it, and otherwise the keys."""
    settings = study.protocol.voice
    if settings is None:
        yield KeysAndPointer()
        return
    check_spoken(study)
    with closing(Microphone(stage.now, settings.microphone)) as microphone:
        yield Voice(microphone, settings)

"""One trial as a person takes it aloud: their sounds, and the keys that go with them."""

from strooplab.experiments.design.spoken_answers import Script
from strooplab.experiments.session.rows import Response
from strooplab.experiments.session.showing import Answering, AnswerOf, Showing
from strooplab.experiments.session.stage import Press
from strooplab.lab.voice.listening import Ear, Heard, Listening
from strooplab.store.spoken import AUDIO_ONSET, VOICE

POLL_S = 0.05  # between checks of the audio. Times come from the audio itself, not from the check


class Turn:
    def __init__(self, ear: Ear, script: Script, showing: Showing, answer_of: AnswerOf) -> None:
        def keyed_answer(press: Press) -> str:
            answer = answer_of(press)
            return answer if script.takes_key(answer) else ""

        self._script, self._showing = script, showing
        self._keys = Answering(showing, keyed_answer)
        clicks = [press.time for press in showing.early]
        self._listening = Listening(ear, showing.onset, showing.deadline, clicks)
        self.heard: Heard | None = None  # set once the turn is over

    def needs_stimulus(self, now: float) -> bool:
        """False once only the end of a word, or a call of "contra", can still come."""
        card_down = self._script.style == "contra" and self._keys.response.answer
        return now < self._listening.limit and not card_down

    def press(self, press: Press) -> None:
        """Take every key and click, even one that is no answer, since the microphone hears it."""
        self._listening.presses.append(press.time)
        if self.heard:
            return
        self._keys.press(press)
        keyed, showing = self._keys.response, self._showing
        # A card that needs its colour said aloud leaves the whole time until the deadline for that.
        if keyed.rt_ms is not None and keyed.answer not in self._script.with_card:
            self._listening.limit = (
                showing.onset + (keyed.rt_ms + showing.task.design.call_ms) / 1000
            )

    def is_over(self) -> bool:
        """Check the audio so far. It arrives with a delay, and a word may outlast the deadline."""
        listening = self._listening
        if not self.heard and listening.closed():
            self.end()
        elif not self.heard and self._script.style != "contra" and listening.answered():
            heard = listening.heard()
            lacks_card = heard.answer in self._script.with_card and not self._keys.response.answer
            if not lacks_card and not self._script.stays_open(heard.doubt):
                self.heard = heard
        return self.heard is not None

    def end(self) -> None:
        self.heard = self._listening.heard()

    def response(self) -> Response:
        """The spoken answer, unless a card was played or a silent action came first."""
        keyed, heard, script = self._keys.response, self.heard, self._script
        if not heard or not heard.answer or script.style == "contra":
            return keyed
        key_first = keyed.rt_ms is not None and keyed.rt_ms < (heard.onset_ms or 0)
        if key_first or keyed.answer in script.with_card:
            return keyed
        return Response(heard.answer, heard.onset_ms, None, VOICE, AUDIO_ONSET, keyed.flags)

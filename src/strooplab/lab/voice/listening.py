"""Listening to one trial: has an answer been given, and which?"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from strooplab.lab.microphone import Clip, Microphone
from strooplab.speech.features import LONGEST_S
from strooplab.speech.onset import PAUSE_S, Span, find_sounds
from strooplab.speech.recogniser import Hearing, Recogniser
from strooplab.speech.sound import Sound
from strooplab.store.spoken import LEAD_MS
from strooplab.text.messages import message

_BELOW_EXAMPLES = 10 ** (-20 / 10)  # a fainter sound is not this person's answer
_OVERHANG_S = 0.2  # an early sound that runs on for so long may have the answer in it
_NOTICE_S = 0.1  # a sound is detected within this time of its start
_WINDOW_S = 4.0


@dataclass(frozen=True)
class Heard:
    answer: str  # empty if nothing was said
    onset_ms: float | None  # from the stimulus
    confidence: float | None
    doubt: str
    flags: frozenset[str]
    sound: Sound  # from LEAD_MS before the stimulus


class Ear:
    """A microphone, and what one person's answers sound like in it."""

    def __init__(
        self, microphone: Microphone, examples: Mapping[str, Sequence[Sound]], any_sound: bool
    ) -> None:
        self.microphone = microphone
        self._recogniser, self._any_sound = Recogniser(examples), any_sound
        powers = [[max(s.power for s in find_sounds(t)) for t in ts] for ts in examples.values()]
        self.faintest = float(np.median(powers, axis=1).min()) * _BELOW_EXAMPLES
        # Without a noise gate, a working microphone never gives digital silence.
        leads = (take.between(0, 0.1).samples for takes in examples.values() for take in takes)
        self.hisses = all(np.ptp(lead) > 0 for lead in leads)

    def hear(self, sound: Sound, spans: Sequence[Span]) -> tuple[Hearing, float | None]:
        """What was said and the confidence in that, which is None if any sound is an answer."""
        if self._any_sound:
            return Hearing(self._recogniser.answers[0], spans[0].start, 1), None
        hearing = self._recogniser.hear(sound, spans)
        return hearing, hearing.confidence


@dataclass
class Listening:
    ear: Ear
    onset: float  # of the stimulus
    limit: float  # a sound that begins later is no answer
    presses: list[float] = field(default_factory=list)

    def answered(self) -> bool:
        """Whether a sound has been made, and is over."""
        now = self.ear.microphone.heard_until()
        # Only the last seconds, so that a long deadline does not slow the loop.
        clip = self._clip(now, now - _WINDOW_S)
        return self._is_over(clip, self._candidates(clip, self._spans(clip)))

    def closed(self) -> bool:
        """Whether the audio has arrived to the end of every sound that began before the limit."""
        now = self.ear.microphone.heard_until()
        if now < self.limit + _NOTICE_S:
            return False
        clip = self._clip(now, now - _WINDOW_S)
        spans = self._candidates(clip, self._spans(clip))
        return not spans or self._is_over(clip, spans)

    def heard(self) -> Heard:
        clip = self._clip(self.ear.microphone.heard_until())
        if self.ear.hisses and np.ptp(clip.sound.samples) == 0:
            raise self.ear.microphone.error(message("voice.gone_silent"))
        found = self._spans(clip)
        spans = self._candidates(clip, found)
        loud = [span for span in found if span.power >= self.ear.faintest]
        flags = {"audio-gap"} if clip.broken else set()
        if loud and clip.start + loud[0].start <= self.onset:
            flags.add("early-sound")
        if not spans:
            flags |= {"faint-sound"} if len(loud) < len(found) else set()
            doubt = "audio-gap" if clip.broken else ""
            return Heard("", None, None, doubt, frozenset(flags), clip.sound)
        hearing, confidence = self.ear.hear(clip.sound, spans)
        onset_ms = (clip.start + (hearing.onset or 0) - self.onset) * 1000
        doubt = "audio-gap" if clip.broken else "early-sound" if onset_ms <= 0 else hearing.doubt
        timed = onset_ms if onset_ms > 0 else None
        return Heard(hearing.answer, timed, confidence, doubt, frozenset(flags), clip.sound)

    def _clip(self, end: float, earliest: float = -np.inf) -> Clip:
        return self.ear.microphone.record(max(self.onset - LEAD_MS / 1000, earliest), end)

    def _spans(self, clip: Clip) -> list[Span]:
        return find_sounds(clip.sound, [press - clip.start for press in self.presses])

    def _candidates(self, clip: Clip, spans: Sequence[Span]) -> list[Span]:
        onset, limit = self.onset - clip.start, self.limit - clip.start
        return [
            span
            for span in spans
            if span.power >= self.ear.faintest
            and span.start <= limit
            and (span.start > onset or span.end > onset + _OVERHANG_S)
        ]

    @staticmethod
    def _is_over(clip: Clip, spans: Sequence[Span]) -> bool:
        if not spans:
            return False
        last = spans[-1]
        return clip.sound.seconds - last.end > PAUSE_S or last.end - last.start > LONGEST_S

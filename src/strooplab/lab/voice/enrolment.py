"""Before practice, the participant gives examples of each spoken answer."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, partial

import numpy as np

from strooplab.experiments.design.spoken_answers import Script
from strooplab.experiments.session.stage import Stage, choose, pause, show
from strooplab.lab.microphone import Microphone, MicrophoneError
from strooplab.rules.base import Game
from strooplab.rules.confusion import ACTIONS, Confusion
from strooplab.speech.examples import TAKES, clashes, strays, take_fault
from strooplab.speech.features import LONGEST_S
from strooplab.speech.onset import PAUSE_S, find_sounds
from strooplab.speech.recogniser import Recogniser
from strooplab.speech.sound import Sound
from strooplab.stimuli import voice as screens
from strooplab.stimuli.display_context import DisplayContext
from strooplab.stimuli.scene import Scene
from strooplab.stimuli.screens import CONTINUE, page
from strooplab.text.messages import message

_REDRAW_S = 0.06
_ROOM_S = 0.4  # of background before a take
_WINDOW_S = 5.0
HINT_AFTER_S, SILENT_AFTER_S, FAIL_AFTER_S = 6, 12, 60
_REPAIRS = 3  # rounds of asking again, so that nobody is held here for ever

Request = tuple[str, int, str]  # an answer, which of its takes, and a hint


@dataclass
class Enrolment:
    stage: Stage
    microphone: Microphone
    game: Game
    context: DisplayContext
    script: Script
    heard_any: bool = False

    def introduce(self, keep_audio: bool, with_examples: bool) -> None:
        say = self.context.say
        lines = [say(f"voice.how_{self.script.style}")]
        if isinstance(self.game, Confusion) and any(map(self.script.takes_key, ACTIONS)):
            lines.append(say("voice.how_silent"))
        if with_examples:
            lines.append(say("voice.first_examples"))
        notice = say("voice.kept" if keep_audio else "voice.not_kept")
        scene_at = partial(screens.introduction, self.context, "\n".join(lines), notice)
        began = self.stage.now()
        while self._redraw(scene_at, began) != CONTINUE:
            pass

    def examples(self, known: Mapping[str, Sequence[Sound]]) -> dict[str, list[Sound]]:
        """Takes of every answer. Those `known` from an earlier task are not asked for again."""
        takes = {(a, i): take for a, given in known.items() for i, take in enumerate(given)}
        # The words alternate, so that the takes of one word vary as later answers will.
        requests = [(a, i, "") for i in range(TAKES) for a in self.script.words if a not in known]
        for _ in range(1 + _REPAIRS):
            self._ask(requests, takes)
            examples = {a: [takes[a, i] for i in range(TAKES)] for a in self.script.words}
            if self.script.style == "any_sound" or not (requests := self._repairs(examples)):
                return examples
        title, text = self.context.say("voice.examples"), self.context.say("voice.still_alike")
        choose(self.stage, page(self.context, "voice-alike", title, text))
        return examples

    def _repairs(self, examples: Mapping[str, Sequence[Sound]]) -> list[Request]:
        recogniser, words = Recogniser(examples), self.script.words
        hints = dict.fromkeys(strays(recogniser), self.context.say("voice.stray"))
        for clash in reversed(clashes(recogniser)):
            hint = self.context.say(
                "voice.alike", first=words[clash.answer], second=words[clash.other]
            )
            hints |= {(clash.answer, take): hint for take in clash.takes}
        return sorted(((a, i, hint) for (a, i), hint in hints.items()), key=lambda r: r[1])

    def _ask(self, requests: Sequence[Request], takes: dict[tuple[str, int], Sound]) -> None:
        done = 0
        while done < len(requests):
            answer, number, hint = requests[done]
            if take := self._good_take(answer, hint, done, len(requests)):
                takes[answer, number] = take
            done += 1 if take else -1

    def _good_take(self, answer: str, hint: str, done: int, total: int) -> Sound | None:
        """A usable take, or None if the participant wants to repeat the previous one."""
        word, began = self.script.words[answer], self.stage.now()
        prompt = partial(
            screens.example, self.game, self.context, answer, word, done=done, total=total
        )
        scene_at = cache(lambda lit, hint: prompt(lit=lit, hint=hint))
        while True:
            # The break shows that a take has arrived, and lets the room go quiet.
            pause(self.stage, show(self.stage, screens.pause_between(self.context)) + _ROOM_S)
            take = self._take(scene_at, hint)
            if take is None or not (fault := take_fault(take)):
                self.heard_any = True
                return take
            hint = self.context.say(f"voice.{fault}")
            if self.stage.now() - began > FAIL_AFTER_S:
                raise MicrophoneError(
                    message(
                        "voice.no_example",
                        name=self.microphone.name,
                        seconds=FAIL_AFTER_S,
                        fault=fault.replace("-", " "),
                    )
                )

    def _take(self, scene_at: Callable[[int, str], Scene], hint: str) -> Sound | None:
        asked = self.stage.now()
        while self._redraw(lambda lit: scene_at(lit, hint), asked) != screens.AGAIN:  # noqa: B023
            now = self.microphone.heard_until()
            clip = self.microphone.record(max(asked - _ROOM_S, now - _WINDOW_S), now)
            spans = [s for s in find_sounds(clip.sound) if clip.start + s.start > asked]
            if spans:
                start, end = spans[0].start, spans[-1].end
                if clip.sound.seconds - end > PAUSE_S or end - start > LONGEST_S:
                    return clip.sound.between(start - _ROOM_S, end + PAUSE_S)
            elif now - asked > HINT_AFTER_S:
                hint = self.context.say("voice.nothing")
                self._check_alive(clip.sound, now - asked)
        return None

    def _check_alive(self, sound: Sound, waited: float) -> None:
        # Once something was heard, digital silence is only a noise gate.
        if waited > SILENT_AFTER_S and not self.heard_any and np.ptp(sound.samples) < 2e-4:
            raise self.microphone.error(message("voice.silent"))
        if waited > FAIL_AFTER_S:
            raise self.microphone.error(message("voice.heard_nothing", seconds=FAIL_AFTER_S))

    def _redraw(self, scene_at: Callable[[int], Scene], since: float) -> str:
        """Show the microphone's current level, and return what was pressed meanwhile."""
        now = self.microphone.heard_until()
        samples = self.microphone.record(now - 0.15, now).sound.samples
        decibels = 20 * math.log10(np.abs(samples - samples.mean()).max() + 1e-6)
        scene = scene_at(max(0, screens.SEGMENTS + round(decibels / 3)))
        press = self.stage.next_press(show(self.stage, scene) + _REDRAW_S)
        return press.answer(scene) if press and press.time >= since else ""

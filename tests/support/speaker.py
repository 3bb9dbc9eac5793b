"""A simulated microphone, and a person who speaks into it, for sessions on a simulated stage."""

import csv

import numpy as np

from strooplab.experiments.design.study import load_study
from strooplab.experiments.session.loop import run_session
from strooplab.experiments.session.recording import start
from strooplab.lab.microphone import Clip, Microphone
from strooplab.lab.voice.responder import VoiceResponder
from strooplab.lab.voice.voice import Voice
from strooplab.speech.sound import Sound
from strooplab.store.row import COLUMNS, Row, cells
from support.sounds import key_click, resampled, take
from support.stage import SimulatedStage

RATE = 16_000
SAID = {"go": "now"}


class SimulatedMicrophone(Microphone):
    def __init__(self, stage):
        self.name, self.rate, self._latency, self._stage = "simulated", RATE, 0.04, stage
        self.noise = np.random.default_rng(0).normal(0, 3e-4, 10 * RATE)
        self.sounds, self.lost_at, self.gap_at = [], np.inf, np.inf

    def play(self, sound, after):
        first = round((self._stage.now() + after) * RATE)
        self.sounds.append((first, resampled(sound, RATE).samples))

    def heard_until(self):
        if self._stage.now() > self.lost_at:
            raise self.error("has stopped delivering sound")
        return self._stage.now() - self._latency

    def record(self, start, end):
        first, last = round(start * RATE), round(min(end, self.heard_until()) * RATE)
        samples = self.noise.take(np.arange(first, last), mode="wrap")
        for at, sound in self.sounds:
            low, high = max(at, first), min(at + len(sound), last)
            if low < high:
                samples[low - first : high - first] += sound[low - at : high - at]
        return Clip(Sound(samples.clip(-1, 1), RATE), first / RATE, start < self.gap_at < end)

    def close(self):
        self.lost_at = 0


class Speaker:
    """Gives examples and moves past every screen. `answer(speaker, trial)` plays each trial."""

    def __init__(self, answer, example=None):
        self.stage = SimulatedStage(self._see)
        self.microphone = SimulatedMicrophone(self.stage)
        self.rng, self.asked, self.trial = np.random.default_rng(3), [], 0
        self._answer, self._example = answer, example or (lambda speaker, name: speaker.say(name))
        self.scene = self.recording = None

    def say(self, answer, after=0.6):
        self.microphone.play(take(SAID.get(answer, answer), self.rng), after)

    def press(self, answer, after=0.6):
        self.type(next(t.key for t in self.scene.targets if t.answer == answer), after)

    def type(self, key, after=0.6):
        """The microphone hears the key too."""
        self.stage.press(key, after)
        self.microphone.play(key_click(self.rng), after)

    def texts(self, name):
        scenes = (scene for _, scene in self.stage.shown if scene.name == name)
        return " ".join(
            {shape.text: 0 for s in scenes for shape in s.shapes if hasattr(shape, "text")}
        )

    def _see(self, stage, scene):
        is_new, self.scene = self.scene is None or scene.name != self.scene.name, scene
        if scene.name == "voice-example":
            if is_new:
                self.asked.append(next(t.answer for t in scene.targets if not t.key))
                self._example(self, self.asked[-1])
        elif scene.is_stimulus and is_new:
            self.trial += 1
            self._answer(self, self.due())
        elif any(t.answer == "continue" for t in scene.targets) and (
            is_new or scene.name != "voice"
        ):
            stage.press("space", 0.2)

    def due(self):
        """The game, and the stimulus on show."""
        correct = self.recording.correct
        block = self.recording.plan.next_block(correct)
        return block.task.game, block.trials[len(correct) - block.start].stimulus

    def sit(self, recording):
        self.recording = recording
        voice = Voice(self.microphone, recording.plan.study.protocol.voice)
        with recording.file:
            run_session(self.stage, recording, VoiceResponder(voice))
        return rows_of(recording.file.path)


def spoken_session(folder, variant, trials, voice=None, **more):
    keys = {"trials": trials, "practice": 0, "voice": voice or {}, **more}
    return start(load_study(variant, keys), folder, "p1", seed=5)


def rows_of(path):
    with path.open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


def spoken_row(trial, **changes):
    """An unsure Stroop trial of the session s.csv, unless `changes` say otherwise."""
    usual = {
        "participant": "p1", "session": "2026-01-01T10:00:00+00:00", "variant": "stroop",
        "game": "stroop", "phase": "test", "block": 1, "word": "blue", "colour": "red",
        "rule": "colour", "condition": "incongruent", "expected": "red", "correct": None,
        "rt_ms": 650.25, "source": "window", "input": "voice", "heard": "blue",
        "flags": "unsure-close-call", "audio": f"s-audio/stroop-test-{trial:04}.wav",
    }  # fmt: skip
    return Row(trial=trial, **usual | changes)


def write_rows(folder, rows):
    path = folder / "s.csv"
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([COLUMNS, *map(cells, rows)])
    return path

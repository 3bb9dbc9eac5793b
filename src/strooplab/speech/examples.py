"""Reads and checks a person's example recordings of each answer. One recording is a "take"."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from strooplab.errors import failure
from strooplab.speech.features import LONGEST_S
from strooplab.speech.onset import find_sounds, sounds_in_file
from strooplab.speech.recogniser import MARGIN, UNRELATED, Recogniser
from strooplab.speech.sound import SUFFIXES, Sound, read_sound
from strooplab.text.messages import message

TAKES = 3
MAX_ANSWERS, MAX_TAKES = 50, 30
_QUIETEST = 10 ** (-50 / 10)  # of full scale
_OVER_ROOM = 10 ** (20 / 10)
_CLIPPED_S = 0.003  # a clap may touch full scale for a moment


def take_fault(take: Sound) -> str:
    """Why a take should be given again: too-quiet, clipped, too-long or several-sounds."""
    spans = find_sounds(take)
    if not spans or max(s.power for s in spans) < max(_QUIETEST, spans[0].background * _OVER_ROOM):
        return "too-quiet"
    if np.count_nonzero(np.abs(take.samples) > 0.98) > _CLIPPED_S * take.rate:
        return "clipped"
    if len(spans) > 1:
        return "several-sounds"
    return "too-long" if spans[0].end - spans[0].start > LONGEST_S else ""


@dataclass(frozen=True)
class Clash:
    """An answer's takes that lie as near to another answer as to their own."""

    answer: str
    other: str
    takes: tuple[int, ...]


def clashes(recogniser: Recogniser) -> list[Clash]:
    """The clashes, worst first. One take is a slip; more mean that two answers are too alike."""
    found = []
    for index, (answer, distances) in enumerate(recogniser.among_examples.items()):
        for other, name in enumerate(recogniser.answers):
            leads = distances[:, other] - distances[:, index]
            # Where the two are alike throughout, no take is to blame.
            takes = np.flatnonzero((leads < 0) | (np.median(leads) < MARGIN))
            if other != index and len(takes):
                found.append(Clash(answer, name, tuple(takes.tolist())))
    return sorted(found, key=lambda clash: -len(clash.takes))


def strays(recogniser: Recogniser) -> list[tuple[str, int]]:
    """Takes with next to nothing in common with the others of their answer, such as a cough."""
    own = {name: d[:, i] for i, (name, d) in enumerate(recogniser.among_examples.items())}
    return [(name, int(d.argmax())) for name, d in own.items() if d.max() > UNRELATED - MARGIN]


def read_examples(folder: Path) -> dict[str, list[Sound]]:
    """A folder of takes per answer. Hidden files, and files that are not sound, are passed over."""
    layout = message("voice.examples_layout")
    if not folder.is_dir():
        raise failure("voice.no_examples_folder", folder=folder, layout=layout)
    answers = [path for path in _visible(folder) if path.is_dir()]
    if not answers:
        raise failure("voice.no_examples", folder=folder, layout=layout)
    if len(answers) > MAX_ANSWERS:
        raise failure("voice.many_answers", folder=folder, most=MAX_ANSWERS)
    return {answer.name: _read_takes(answer) for answer in answers}


def _read_takes(folder: Path) -> list[Sound]:
    paths = [path for path in _visible(folder) if path.suffix.lower() in SUFFIXES]
    if not 1 <= len(paths) <= MAX_TAKES:
        raise failure(
            "voice.many_takes", folder=folder, count=len(paths), most=MAX_TAKES, takes=TAKES
        )
    takes = [read_sound(path) for path in paths]
    for path, take in zip(paths, takes, strict=True):
        if not sounds_in_file(take):
            raise failure("voice.silent_example", file=path)
    return takes


def _visible(folder: Path) -> list[Path]:
    return sorted(path for path in folder.iterdir() if not path.name.startswith((".", "__MACOSX")))

"""Score recordings as a spoken session would."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from strooplab.app.options.callbacks import Tell, ignore
from strooplab.app.options.limits import check_some
from strooplab.errors import StrooplabError
from strooplab.speech.examples import TAKES, clashes, read_examples
from strooplab.speech.recogniser import Hearing, Recogniser
from strooplab.speech.sound import read_sound
from strooplab.text.messages import Text, listed, message


@dataclass(frozen=True, kw_only=True)
class ScoreAudioRequest:
    files: Sequence[str]  # text, so that each score has its file's name exactly as it was given
    examples: Path  # the same speaker's, in a folder for each answer

    def __post_init__(self) -> None:
        check_some("files", self.files)


@dataclass(frozen=True)
class ScoredFile:
    file: str
    heard: Hearing | None
    fault: Text = ""  # why the file could not be scored


def score_audio(
    request: ScoreAudioRequest,
    *,
    warn: Tell = ignore,
    scored: Callable[[ScoredFile], None] = ignore,
) -> tuple[ScoredFile, ...]:
    """`scored` gets each file as soon as it is done. A damaged one does not stop the rest."""
    examples = read_examples(request.examples)
    recogniser = Recogniser(examples)
    if few := [answer for answer, takes in examples.items() if len(takes) < TAKES]:
        warn(message("voice.few_takes", takes=TAKES, few=listed(few, 200, "comma")))
    alike = {tuple(sorted((c.answer, c.other))) for c in clashes(recogniser) if len(c.takes) > 1}
    for first, second in sorted(alike):
        warn(message("voice.alike", first=first, second=second))

    scores = []
    for name in request.files:
        try:
            scores.append(ScoredFile(name, recogniser.hear(read_sound(Path(name)))))
        except StrooplabError as error:
            scores.append(ScoredFile(name, None, error.message))
        scored(scores[-1])
    return tuple(scores)

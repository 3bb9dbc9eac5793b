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
    fault: str = ""  # why the file could not be scored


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
        warn(f"with fewer than {TAKES} takes of {', '.join(few)}, more will be unsure.")
    alike = {tuple(sorted((c.answer, c.other))) for c in clashes(recogniser) if len(c.takes) > 1}
    for first, second in sorted(alike):
        warn(f"the examples of '{first}' and '{second}' are much alike.")

    scores = []
    for name in request.files:
        try:
            scores.append(ScoredFile(name, recogniser.hear(read_sound(Path(name)))))
        except StrooplabError as error:
            scores.append(ScoredFile(name, None, str(error)))
        scored(scores[-1])
    return tuple(scores)

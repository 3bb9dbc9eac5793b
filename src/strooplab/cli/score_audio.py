"""`strooplab score-audio`: score recordings as a spoken session would."""

import argparse
import csv
import sys
from pathlib import Path

from strooplab.errors import StrooplabError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", metavar="WAV", help="recordings, one answer in each")
    parser.add_argument(
        "--examples",
        required=True,
        type=Path,
        metavar="DIR",
        help="the same speaker's examples: a folder of takes per answer, such as DIR/red/1.wav",
    )


def main(args: argparse.Namespace) -> int:
    from strooplab.speech.examples import TAKES, clashes, read_examples
    from strooplab.speech.recogniser import Recogniser
    from strooplab.speech.sound import read_sound

    examples = read_examples(args.examples)
    recogniser = Recogniser(examples)
    if few := [answer for answer, takes in examples.items() if len(takes) < TAKES]:
        _say(f"warning: with fewer than {TAKES} takes of {', '.join(few)}, more will be unsure.")
    alike = {tuple(sorted((c.answer, c.other))) for c in clashes(recogniser) if len(c.takes) > 1}
    for first, second in sorted(alike):
        _say(f"warning: the examples of '{first}' and '{second}' are much alike.")

    table = csv.writer(sys.stdout, lineterminator="\n")
    table.writerow(["file", "response", "onset_ms", "confidence", "sure"])
    failed = False
    for name in args.files:
        try:
            heard = recogniser.hear(read_sound(Path(name)))
        except StrooplabError as error:
            # One damaged file should not cost the scores of the rest.
            _say(str(error))
            failed = True
            continue
        onset = "" if heard.onset is None else f"{heard.onset * 1000:.3f}"
        table.writerow([name, heard.answer, onset, f"{heard.confidence:.3f}", int(heard.sure)])
    return int(failed)


def _say(message: str) -> None:
    print(f"strooplab: {message}", file=sys.stderr)

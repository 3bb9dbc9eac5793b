"""`strooplab score-audio`: score recordings as a spoken session would."""

import argparse
import csv
import sys
from pathlib import Path

from strooplab.cli import terminal
from strooplab.cli.flags.arguments import filled
from strooplab.text.messages import joined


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
    from strooplab.app.score_audio import ScoreAudioRequest, ScoredFile, score_audio

    table = csv.writer(sys.stdout, lineterminator="\n")
    # The header waits for the first file, so that unfit examples leave no output.
    header = [["file", "response", "onset_ms", "confidence", "sure"]]

    def print_score(score: ScoredFile) -> None:
        if header:
            table.writerow(header.pop())
        if (heard := score.heard) is None:
            terminal.note(joined(["strooplab:", score.fault]))
            return
        onset = "" if heard.onset is None else f"{heard.onset * 1000:.3f}"
        confidence = f"{heard.confidence:.3f}"
        table.writerow([score.file, heard.answer, onset, confidence, int(heard.sure)])

    scores = score_audio(
        filled(ScoreAudioRequest, args),
        warn=lambda text: terminal.note(f"strooplab: warning: {text}"),
        scored=print_score,
    )
    return int(any(score.heard is None for score in scores))

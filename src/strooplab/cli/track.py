"""strooplab track: the three-minute daily test."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from strooplab.cli import terminal
from strooplab.cli.flags import study_options, voice_flags, window_options
from strooplab.cli.flags.arguments import filled, whole
from strooplab.errors import StrooplabError
from strooplab.text.option_names import command_line

if TYPE_CHECKING:
    from strooplab.app.track import TrackStart


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "variant",
        nargs="?",
        metavar="VARIANT",
        help="default: your last one, and at first stroop; pvt is the vigilance test",
    )
    parser.add_argument(
        "--tag",
        action="append",
        default=[],
        metavar="NAME[=NUMBER]",
        help="note something about today, such as coffee or sleep=6.5; repeat for more",
    )
    parser.add_argument(
        "--experiment",
        metavar="TAG",
        help="deal the coming days at random, with this tag and without, to learn what it does",
    )
    parser.add_argument(
        "--end-experiment", action="store_true", help="give up the experiment before its answer"
    )
    parser.add_argument("--participant", metavar="NAME", help="whose test it is (default: me)")
    parser.add_argument(
        "--out", type=Path, metavar="DIR", help="where to save (default: your user data folder)"
    )
    parser.add_argument(
        "--trials",
        type=whole,
        metavar="N",
        help="another length for today, which is compared only with sessions of that length",
    )
    parser.add_argument("--practice", type=whole, metavar="N", help="warm-up trials")
    group = parser.add_argument_group("remembered for each person, like the variant")
    study_options.add_display_arguments(group)
    group.add_argument("--keys", nargs="+", metavar="KEY", help="answer keys, from left to right")
    study_options.add_setting_arguments(group)
    voice_flags.add_arguments(parser)
    window_options.add_arguments(parser)


def main(args: argparse.Namespace) -> int:
    from strooplab.app.track import ME, TrackRequest, track

    request = filled(
        TrackRequest,
        args,
        settings=study_options.settings(args),
        spoken=voice_flags.choice(args),
        window=window_options.choice(args),
    )
    day = track(request, began=_print_start, warn=terminal.warn, failed=terminal.print_early_end)
    if day.session.ending != "finished" and not day.session.path.exists():
        print("No trial was finished, so nothing was saved.")
        return 0
    if day.session.ending != "finished":
        terminal.print_early_end(day.session)
        print("A stopped session does not count in your history.")
        return 0
    print(f"Saved in {day.session.path}", flush=True)
    if day.history_fault:
        raise StrooplabError(day.history_fault)
    if day.left_out:
        print("This session is left out of your history. The start page can restore it.")
    elif day.person is None:
        print("There were too few right answers for a result.")
    else:
        from strooplab.analysis.presentation.terminal import plain_console
        from strooplab.analysis.trend.terminal import print_latest

        print_latest(plain_console(), day.person)
    command = ["trend", *([str(request.out)] if request.out else [])]
    command += ["--participant", request.participant] if request.participant != ME else []
    print(f"Your history: {command_line(*command)}")
    return 0


def _print_start(start: "TrackStart") -> None:
    name = start.participant
    if start.others:
        print(f"'{name}' is new here. Known to --participant: {', '.join(start.others)}.")
    print(f"Daily test for {name}: {start.title}. Escape stops.", flush=True)
    if (experiment := start.experiment) and not experiment.over:
        tag, day = experiment.tag, experiment.day
        if day:
            kind = "with" if experiment.is_with(day) else "without"
            said = f"today, day {day}, is one {kind} {tag}."
        else:
            said = "today does not count. After the test you are told what the next day holds."
        print(f"Experiment on {tag}: {said}", flush=True)

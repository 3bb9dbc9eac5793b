"""`strooplab power`: the participants and trials that a study needs."""

import argparse
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

from strooplab.cli import terminal
from strooplab.cli.flags import reading, trimming
from strooplab.cli.flags.arguments import filled, number, whole
from strooplab.errors import failure
from strooplab.text.messages import Text, message

if TYPE_CHECKING:
    from strooplab.analysis.power.simulated_studies import SimulatedRate
    from strooplab.app.audit.study_power import StudyPower


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "target", nargs="?", metavar="STUDY", help="simulate this protocol or variant, with --plant"
    )
    parser.add_argument("--json", action="store_true", help="print JSON alone")
    parser.add_argument(
        "--language", metavar="CODE", help="of the text: en (default), de, fr, es or nl"
    )
    goal = parser.add_argument_group("the goal").add_argument
    goal("--power", type=number, metavar="P", help="default: 0.8")
    goal(
        "--alpha",
        type=number,
        metavar="P",
        help="two-sided (default: 0.05)",
    )
    goal("--reliability", type=number, metavar="R", help="default: 0.8")
    goal(
        "--participants",
        type=whole,
        metavar="N",
        help="give the power of this many, and the trials that they need",
    )
    known = parser.add_argument_group(
        "what you expect",
        "Give --dz; or --effect and --sd; or --true-sd and --trial-sd; or --pilot.",
    ).add_argument
    known("--dz", type=number, help="the effect in SDs of people's measured effects")
    known("--effect", dest="effect_ms", type=number, metavar="MS", help="the mean effect")
    known("--sd", dest="sd_ms", type=number, metavar="MS", help="SD of people's measured effects")
    known(
        "--true-sd",
        dest="true_sd_ms",
        type=number,
        metavar="MS",
        help="SD of people's true effects",
    )
    known(
        "--trial-sd",
        dest="trial_sd_ms",
        type=number,
        metavar="MS",
        help="SD of a person's RTs within a condition",
    )
    known(
        "--trials",
        type=whole,
        metavar="N",
        help="test trials per condition (default: the pilot's, or 32)",
    )
    known(
        "--pilot",
        nargs="+",
        type=Path,
        metavar="PATH",
        help="estimate what you do not state from these trial files",
    )
    known("--variant", help="the pilot's variant to plan for")
    known(
        "--score",
        metavar="{interference,stroop_effect,facilitation}",
        help="the pilot's effect to plan for (default: the report's headline)",
    )
    simulated = parser.add_argument_group(
        "with a STUDY", "Takes --participants, --true-sd and --trial-sd too."
    ).add_argument
    simulated(
        "--plant",
        action="append",
        metavar="COLUMN=VALUE,...:MS",
        help="the effect to expect, as in condition=incongruent,pc=high:30; repeat for more",
    )
    simulated("--simulations", type=whole, metavar="N", help="studies to simulate (default: 1000)")
    simulated("--seed", type=whole, metavar="N", help="default: 1")
    trimming.add_arguments(parser)
    reading.add_options(parser)


def main(args: argparse.Namespace) -> int:
    from strooplab.analysis.presentation.terminal import worded_for
    from strooplab.stimuli.language import load_language

    simulates = args.target or args.plant or args.simulations is not None or args.seed is not None
    if args.language:
        load_language(args.language)  # refuses an unknown one
    with worded_for(terminal.edge_of(args.language)):
        return _simulate(args) if simulates else _plan(args)


def _plan(args: argparse.Namespace) -> int:
    from strooplab.analysis.power.planning import PowerQuestion
    from strooplab.analysis.power.terminal import print_plan
    from strooplab.app.power import PowerRequest, power

    parts = {"question": filled(PowerQuestion, args), "trimming": trimming.choice(args)}
    if args.pilot:
        parts["reading"] = reading.choice(args)
    done = power(filled(PowerRequest, args, **parts), progress=terminal.progress_bar)
    answer = done.answer | {"notes": done.notes, "warnings": done.warnings}
    if args.json:
        terminal.print_json(answer)
    else:
        print_plan(answer)
    return 0


def _simulate(args: argparse.Namespace) -> int:
    from strooplab.analysis.power.planning import FORMAT, PowerQuestion
    from strooplab.app.options.study_choice import StudyChoice
    from strooplab.app.power import StudyPowerRequest, power_of_study

    if args.pilot or args.variant or args.score:
        raise failure("power.protocol_with_pilot")
    parts = {"study": StudyChoice(args.target), "question": filled(PowerQuestion, args)}
    done = power_of_study(filled(StudyPowerRequest, args, **parts), progress=terminal.progress_bar)
    if args.json:
        answer = {"format": FORMAT, "simulated": True, **asdict(done)}
        answer["warnings"] = done.warnings
        terminal.print_json(answer)
    else:
        _print_simulation(done)
    return 0


def _print_simulation(done: "StudyPower") -> None:
    from strooplab.analysis.presentation.terminal import plain_console, print_line, print_table
    from strooplab.app.audit.study_power import OMNIBUS
    from strooplab.cli.preview.audit import under_variants
    from strooplab.text.numbers import MISSING, Numeral

    def percent(rate: "SimulatedRate | None") -> str:
        return Numeral(f"{100 * rate.share:.1f} ± {100 * rate.error:.1f}%") if rate else MISSING

    console, q = plain_console(), done.assumed
    sizes = {"simulations": q.simulations, "participants": q.participants}
    print_line(console, message("power.study.title", study=done.study, **sizes), "bold")
    print_line(console, message("power.study.plants", plants="; ".join(q.plants)))
    rows: list[list[Text]] = [
        [
            each.effect,
            message("findings.contrast.ms", ms=Numeral(f"{round(each.planted_ms, 1):g}")),
            percent(each.power),
            percent(each.false_positives),
            Numeral(f"{each.participants_needed:,}") if each.participants_needed else MISSING,
        ]
        for each in done.effects
    ]
    header = [
        message("preview.head.effect"),
        message("power.study.planted"),
        message("power.study.power"),
        message("power.study.false_positives"),
        message("power.study.needed", power=100 * q.power),
    ]
    print_table(
        console,
        header,
        under_variants([(e.variant, r) for e, r in zip(done.effects, rows, strict=True)]),
    )
    console.print()
    print_line(console, message("power.study.method", alpha=q.alpha))
    sds = {"true_sd": q.true_sd_ms, "trial_sd": q.trial_sd_ms, "person_sd": q.person_sd_ms}
    print_line(console, message("power.study.assumed", **sds))
    if any(each.effect == OMNIBUS for each in done.effects):
        print_line(console, message("power.pairs"))
    for warning in done.warnings:
        print_line(console, message("common.warning", text=warning), "yellow")

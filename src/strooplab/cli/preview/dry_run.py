"""What `strooplab run --dry-run` prints: the design, its duration and an audit."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from rich.console import Console

from strooplab.analysis.core.columns import level_order
from strooplab.analysis.core.labels import (
    factor_label,
    level_label,
)
from strooplab.analysis.power.sample_size import GROUP, TRIAL_SD, TRUE_SD
from strooplab.analysis.presentation.terminal import plain_console, print_line, print_table
from strooplab.app.audit.design_checks import DesignChecks, VariantCheck
from strooplab.app.audit.scanner_runs import ScannerPreview
from strooplab.app.dry_run import DryRun, TaskPreview, described_step
from strooplab.cli.preview.audit import print_audit, say, warn
from strooplab.store.settings.steps import Step
from strooplab.store.settings.trial_settings import spelt_wait
from strooplab.text.messages import Message, Option, Text, command, joined, listed, message
from strooplab.text.numbers import Numeral, percent


def print_dry_run(found: DryRun) -> None:
    study, checks, console = found.plan.study, found.checks, plain_console()
    print_line(console, ": ".join(filter(None, (study.name, study.protocol.title))), "bold")
    say(console, *_overview(found))
    last_of = {preview.task.variant.name: preview for preview in found.tasks}
    for number, preview in enumerate(found.tasks, 1):
        _print_steps(console, found.steps[number - 1])
        name = preview.task.variant.name
        levels = [f"{factor} = {level}" for factor, level in preview.task.design.factors.items()]
        print_line(console, f"\n{number}. {', '.join([name, *levels])}", "bold")
        say(console, *_design(preview))
        _print_sequence(console, preview)
        if preview is last_of[name] and not study.protocol.planned_anova:
            _print_check(console, checks.variants[name], checks)
    _print_steps(console, found.steps[-1])
    if found.scanner and (scanner := study.protocol.scanner):
        say(console, *_in_scanner(found.scanner, scanner.dummy_volumes), after_gap=True)
    if any(check.precision for check in checks.variants.values()):
        say(console, joined(_precision_note(checks.difference_ms)), after_gap=True)
    for name, check in checks.variants.items():
        for warning in check.warnings:
            warn(console, message("audit.in_variant", variant=name, text=warning))
    for warning in study.warnings:
        warn(console, warning)
    print_audit(console, checks, study.protocol.planned_anova)


def _print_steps(console: Console, steps: Sequence[Step]) -> None:
    if steps:
        say(console, *(line for step in steps for line in described_step(step)), after_gap=True)


def _overview(found: DryRun) -> Iterator[Message]:
    plan, protocol, cycle = found.plan, found.plan.study.protocol, found.balanced_after
    style = protocol.model_dump(include={"language", "palette"})
    yield message("preview.participant", number=plan.number, seed=plan.seed, **style)
    if plan.group:
        yield message("preview.groups", groups=listed(protocol.groups), group=plan.group)
    what = list(map(factor_label, protocol.counterbalance))
    if any(preview.item_set for preview in found.tasks):
        what.append(message("preview.item_sets"))
    nothing, orders = message("preview.nothing"), len(plan.orders)
    key = "preview.balanced_in_orders" if orders > 1 else "preview.balanced"
    balanced = message(key, what=listed(what) if what else nothing, orders=orders)
    yield message("preview.multiple", balanced=balanced, cycle=cycle) if cycle > 1 else balanced
    yield message("preview.intake", steps=joined(found.intake or [nothing], ", "))
    key = "preview.durations" if protocol.sessions > 1 else "preview.duration"
    yield message(key, minutes=found.minutes, sessions=protocol.sessions)


def _precision_note(difference_ms: float | None) -> Iterator[Message]:
    yield message("preview.assumed", trial_sd=TRIAL_SD, true_sd=TRUE_SD)
    if difference_ms:
        yield message("preview.difference", people=GROUP, ms=difference_ms)
    yield message("preview.after_pilot", command=command("power", Option("pilot")))


def _print_check(console: Console, check: VariantCheck, checks: DesignChecks) -> None:
    shares = ("key_repeats", "by_chance", "stimulus_repeats")
    header = [message("preview.over", sequences=checks.sequences)]
    header += [message(f"preview.head.{name}") for name in shares]
    rows = [
        [level_label(rates.condition), *(percent(getattr(rates, name)) for name in shares)]
        for rates in check.rates
    ]
    print_table(console, header, rows)
    if precision := check.precision:
        say(console, message("preview.precision", people=GROUP, **vars(precision)), after_gap=True)


def _design(preview: TaskPreview) -> Iterator[Message]:
    design, times = preview.task.design, preview.task.times
    if design.items:
        key = "preview.item_set" if preview.item_set else "preview.items"
        yield message(key, file=design.items, column=design.rotate, value=preview.item_set)
    if design.order == "fixed" or any(row.chunk for row in preview.task.rows):
        yield message("preview.fixed" if design.order == "fixed" else "preview.chunks")
    values = vars(design) | {
        "fixation_ms": Numeral(spelt_wait(design.fixation_ms)),
        "gap_ms": Numeral(spelt_wait(design.gap_ms)),
    }
    key = "preview.length_to_criterion" if design.practice_criterion else "preview.length"
    if design.time_limit_s or design.practice_s:
        key, values["typical"] = "preview.by_the_clock", preview.task.typical_trials
        for name, seconds in (("practice", design.practice_s), ("trials", design.time_limit_s)):
            count = getattr(design, name)
            own = "preview.seconds" if seconds and count else "preview.trials"
            values[name] = message(own, n=count, seconds=seconds)
    yield message(key, blocks=preview.blocks, minutes=preview.seconds / 60, **values)
    yield message("preview.trial", **values)
    yield from _pace(preview)
    if any(soas := sorted({soa for soa, _ in times})):
        yield message("preview.soa", times=listed(soas))
    if exposures := sorted({ms for _, ms in times if ms}):
        yield message("preview.exposure", times=listed(exposures))
    keys = joined((joined([key.upper(), _named(answer)]) for key, answer in preview.keys), ", ")
    yield message("preview.keys" if preview.keys else "preview.no_keys", keys=keys)


def _pace(preview: TaskPreview) -> Iterator[Message]:
    design = preview.task.design
    if design.points:
        yield message("preview.points", right=design.points.right, wrong=design.points.wrong)
    if design.onset_interval_ms:
        yield message("preview.schedule", times=Numeral(spelt_wait(design.onset_interval_ms)))
    if design.time_limit_s:
        yield message("preview.at_any_stop", trials=preview.worst_imbalance)


def _in_scanner(found: ScannerPreview, dummies: int) -> Iterator[Message]:
    for number, run in enumerate(found.runs, 1):
        key = "preview.run_with_dummies" if dummies else "preview.run"
        yield message(key, number=number, dummies=dummies, **vars(run))
    if own := found.efficiency:
        yield message(
            "preview.efficiency",
            level=_named(own.contrast[0]),
            other=_named(own.contrast[1]),
            **vars(own),
        )
        yield message("preview.best_seed", best=own.best, seed=own.best_seed)


def _print_sequence(console: Console, preview: TaskPreview) -> None:
    """The counts in this participant's own sequence. An item table already shows most of them."""
    found = preview.audit
    _print_counts(console, message("preview.head.cells"), found.cells)
    if preview.task.rows:
        return
    lines = []
    if found.best_guess is not None:
        _print_counts(console, message("preview.head.ignored"), found.contingency)
        lines.append(message("preview.contingency", guess=found.best_guess, chance=found.chance))
    counts = (message(f"preview.repeated.{name}", n=n) for name, n in found.repeats.items())
    repeats = joined(counts, ", ")
    lines.append(message("preview.repetitions", steps=found.steps, repeats=repeats))
    lines.append(message("preview.longest_run", count=found.longest_run))
    if (switches := found.switches) is not None:
        lines.append(message("preview.switches", switches=switches, repeats=found.steps - switches))
    say(console, *lines, after_gap=True)


def _print_counts(console: Console, corner: Text, counts: Counter[tuple[str, str]]) -> None:
    names = sorted(
        {name for name, _ in counts}, key=lambda n: list(map(level_order, re.split(", | = ", n)))
    )
    columns = sorted({column for _, column in counts})
    numbers = {name: [counts[name, column] for column in columns] for name in names}
    rows: list[list[Text]] = [
        [_named(name), *map(str, (*own, sum(own)))] for name, own in numbers.items()
    ]
    print_table(console, (corner, *map(_named, columns), message("preview.head.all")), rows)


def _named(cell: str) -> Message:
    """A cell or an answer, with the words that the games share in the reader's language."""
    return joined((level_label(part) for part in cell.split(", ")), ", ")

"""What `strooplab run --dry-run` prints: the design, its duration and an audit."""

import re
from collections import Counter

from rich.console import Console

from strooplab.analysis.core.columns import level_order
from strooplab.analysis.power.sample_size import GROUP, TRIAL_SD, TRUE_SD
from strooplab.analysis.results.terminal import plain_console, print_line, print_table
from strooplab.app.audit.design_checks import DesignChecks, VariantCheck
from strooplab.app.dry_run import DryRun, TaskPreview
from strooplab.cli.preview.audit import print_audit
from strooplab.text.english import counted, listed


def print_dry_run(found: DryRun) -> None:
    study, checks, console = found.plan.study, found.checks, plain_console()
    print_line(console, ": ".join(filter(None, (study.name, study.protocol.title))), "bold")
    print_line(console, _overview(found))
    last_of = {preview.task.variant.name: preview for preview in found.tasks}
    for number, preview in enumerate(found.tasks, 1):
        name = preview.task.variant.name
        levels = [f"{factor} = {level}" for factor, level in preview.task.design.factors.items()]
        print_line(console, f"\n{number}. {', '.join([name, *levels])}", "bold")
        print_line(console, _design(preview))
        _print_sequence(console, preview)
        if preview is last_of[name] and not study.protocol.analysis:
            _print_check(console, checks.variants[name], checks)
    if any(check.precision for check in checks.variants.values()):
        print_line(console, f"\n{_precision_note(checks.difference_ms)}")
    for name, check in checks.variants.items():
        for warning in check.warnings:
            print_line(console, f"\nWarning: in {name}, {warning}", "yellow")
    for warning in study.warnings:
        print_line(console, f"\nWarning: {warning}", "yellow")
    print_audit(console, checks, study.protocol.analysis)


def _overview(found: DryRun) -> str:
    plan, protocol, cycle = found.plan, found.plan.study.protocol, found.balanced_after
    balanced: list[str] = [*protocol.counterbalance]
    balanced += ["item sets"] * any(preview.item_set for preview in found.tasks)
    lines = [
        f"Participant number {plan.number}, seed {plan.seed}, language {protocol.language}, "
        f"palette {protocol.palette}",
        f"Groups: {listed(protocol.groups)}. Shown here: {plan.group}" * bool(plan.group),
        f"Counterbalanced: {listed(balanced) or 'nothing'}"
        + f" ({len(plan.orders)} orders)" * (len(plan.orders) > 1)
        + f". Run a multiple of {cycle:,} participants." * (cycle > 1),
        f"Before the tasks: {', '.join(found.intake) or 'nothing'}",
        f"Expected duration: {found.minutes} min"
        + f" for each of {protocol.sessions} sessions" * (protocol.sessions > 1),
    ]
    return "\n".join(filter(None, lines))


def _precision_note(difference_ms: float | None) -> str:
    note = (
        f"Precision is half a 95% interval. It assumes an SD of {TRIAL_SD:.0%} of the mean RT "
        f"between trials, and of {TRUE_SD:.0%} between people's true effects."
    )
    if difference_ms:
        note += f" {GROUP} participants give a difference of two tasks to ±{difference_ms:.0f} ms."
    return f"{note} After a pilot, use 'strooplab power --pilot'."


def _print_check(console: Console, check: VariantCheck, checks: DesignChecks) -> None:
    corner = f"over {counted(checks.sequences, 'sequence')}"
    rows = [
        [
            r.condition,
            *(f"{share:.1%}" for share in (r.key_repeats, r.by_chance, r.stimulus_repeats)),
        ]
        for r in check.rates
    ]
    print_table(console, (corner, "right key repeats", "by chance", "same stimulus twice"), rows)
    if precision := check.precision:
        print_line(
            console,
            f"\nPrecision to expect for the {precision.effect}: ±{precision.person_ms:.0f} ms for "
            f"one person, ±{precision.group_ms:.0f} ms for {GROUP} participants",
        )


def _design(preview: TaskPreview) -> str:
    design, times = preview.task.design, preview.task.times
    keys = ", ".join(f"{key.upper()} {answer}".strip() for key, answer in preview.keys)
    practice = f"{design.practice} practice trials"
    if design.practice_criterion:
        practice += (
            f" (to {design.practice_criterion:.0%} right, in up to {design.practice_rounds} rounds)"
        )
    soas, exposures = sorted({soa for soa, _ in times}), sorted({ms for _, ms in times if ms})
    lines = [
        f"Items: {design.items}" * bool(design.items)
        + f", with {design.rotate} = {preview.item_set}" * bool(preview.item_set),
        f"{practice}, {design.trials} test trials in {counted(preview.blocks, 'block')}; "
        f"about {preview.seconds / 60:.1f} min",
        f"Fixation {_span(design.fixation_ms)}, deadline {design.deadline_ms:g} ms, "
        f"gap {_span(design.gap_ms)}; feedback: {design.feedback}; repeats: {design.repeats}",
        f"SOA: {listed(f'{ms:g}' for ms in soas)} ms" * any(soas),
        f"Exposure: {listed(f'{ms:g}' for ms in exposures)} ms" * bool(exposures),
        f"Keys: {keys or 'none; mouse or touch'}",
    ]
    return "\n".join(filter(None, lines))


def _span(span: tuple[float, float]) -> str:
    return "–".join(f"{ms:g}" for ms in dict.fromkeys(span)) + " ms"


def _print_sequence(console: Console, preview: TaskPreview) -> None:
    """The counts in this participant's own sequence. An item table already shows most of them."""
    found = preview.audit
    _print_counts(console, "counts per cell", found.cells)
    if preview.task.rows:
        return
    lines = [""]
    if found.best_guess is not None:
        _print_counts(console, "ignored feature", found.contingency)
        lines.append(
            f"Contingency: guessing the answer from the ignored feature is right "
            f"{found.best_guess:.0%} of the time, against {found.chance:.0%} without it."
        )
    repeats = ", ".join(f"{name} {count}" for name, count in found.repeats.items())
    lines.append(f"Repetitions in {found.steps} steps: {repeats}")
    lines.append(f"Longest run of one answer: {found.longest_run}")
    if found.switches is not None:
        lines.append(f"Rule switches: {found.switches}; repeats: {found.steps - found.switches}")
    print_line(console, "\n".join(lines))


def _print_counts(console: Console, corner: str, counts: Counter[tuple[str, str]]) -> None:
    names = sorted(
        {name for name, _ in counts}, key=lambda n: list(map(level_order, re.split(", | = ", n)))
    )
    columns = sorted({column for _, column in counts})
    numbers = {name: [counts[name, column] for column in columns] for name in names}
    rows = [[name, *map(str, (*own, sum(own)))] for name, own in numbers.items()]
    print_table(console, (corner, *columns, "all"), rows)

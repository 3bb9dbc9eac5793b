"""The end of a dry run: a table of the effects, what confounds them, and the verdict."""

from collections.abc import Iterator, Sequence
from itertools import starmap

from rich.console import Console

from strooplab.analysis.measures.design_cells import kept_levels
from strooplab.analysis.presentation.sentences.phrases import remarked
from strooplab.analysis.presentation.terminal import print_line, print_table
from strooplab.analysis.results.factorial import ALL_VARIANTS
from strooplab.app.audit.confounds import EffectAudit, Imbalance
from strooplab.app.audit.design_checks import DesignChecks
from strooplab.store.settings.factors import PlannedAnalysis
from strooplab.text.messages import Message, Text, joined, listed, message
from strooplab.text.numbers import MISSING, Numeral, number, percent

_MEASURES = ("repetition", "contingency", "frequency", "position", "ink")
_MOST_CELLS = 4  # that a sentence lists


def say(console: Console, *lines: Text, style: str = "", after_gap: bool = False) -> None:
    if after_gap:
        console.print()
    print_line(console, joined(lines, "\n"), style)


def warn(console: Console, warning: Text) -> None:
    say(console, message("common.warning", text=warning), style="yellow", after_gap=True)


def print_audit(console: Console, checks: DesignChecks, planned: PlannedAnalysis | None) -> None:
    if not (checks.effects or checks.problems):
        return
    keep = planned.keep if planned else {}
    kept = listed(starmap(kept_levels, keep.items()))
    title = "kept" if keep else "planned" if planned else "usual"
    heading = message(f"preview.audit.{title}", kept=kept, sequences=checks.sequences)
    say(console, heading, style="bold", after_gap=True)
    rows = [(each.variant, _row(each)) for each in checks.effects]
    header = [message(f"preview.head.{name}") for name in ("effect", *_MEASURES)]
    print_table(console, [*header, ""], under_variants(rows))
    found = [own for each in checks.effects for own in each.measures.values()]
    if reasons := dict.fromkeys(own.remark for own in found if own.verdict == "built in"):
        say(
            console,
            message("preview.built_in", reasons=joined(reasons)),
            style="dim",
            after_gap=True,
        )
    confounded = [each for each in checks.effects if each.confounded]
    several = len({each.variant for each in checks.effects}) > 1
    for each in confounded:
        say(console, joined(_explanation(each, several), "\n  "), style="yellow", after_gap=True)
    for problem in checks.problems:
        warn(console, problem)
    verdict = "passed" if checks.passed else "confounded" if confounded else "failed"
    style = "bold green" if checks.passed else "bold red"
    say(
        console,
        message(f"preview.audit.{verdict}", count=len(confounded)),
        style=style,
        after_gap=True,
    )


def _row(effect: EffectAudit) -> list[Text]:
    verdict = message("preview.cell.fail" if effect.confounded else "preview.cell.pass")
    return [effect.label, *(_cell(effect, measure) for measure in _MEASURES), verdict]


def under_variants(rows: Sequence[tuple[str, Sequence[Text]]]) -> list[Sequence[Text]]:
    """The rows of a table, under their variant's name if there are several variants."""
    variants = dict.fromkeys(variant for variant, _ in rows)
    if len(variants) < 2:
        return [row for _, row in rows]
    table: list[Sequence[Text]] = []
    for variant in variants:
        table.append([_variant(variant), *[""] * len(rows[0][1][1:])])
        table += [[joined([" ", name]), *rest] for own, (name, *rest) in rows if own == variant]
    return table


def _variant(name: str) -> Text:
    return message("preview.cell.all_variants") if name == ALL_VARIANTS else name


def _cell(effect: EffectAudit, measure: str) -> Text:
    if (found := effect.measures.get(measure)) is None:
        return MISSING
    if found.verdict == "even":
        return message("preview.cell.even")
    amount = _amount(measure, found) + ("×" if measure == "frequency" else "%")
    return Numeral(f"({amount})" if found.verdict == "built in" else amount)


def _amount(measure: str, found: Imbalance) -> Numeral:
    """A ratio for frequency, and otherwise percentage points."""
    if measure == "frequency":
        return number(found.amount, 1)
    return number(100 * found.amount, 1 if found.amount < 0.1 else 0)


def _explanation(effect: EffectAudit, name_variant: bool) -> Iterator[Message]:
    faults = {m: found for m, found in effect.measures.items() if found.verdict == "confounded"}
    causes = listed(
        message(f"preview.cause.{m}", amount=_amount(m, own)) for m, own in faults.items()
    )
    key = "preview.confounded_in" if name_variant else "preview.confounded"
    yield message(key, effect=effect.label, variant=_variant(effect.variant), causes=causes)
    for measure, found in faults.items():
        if 0 < len(found.cells) <= _MOST_CELLS:
            values = (remarked(_value(measure, value), cell) for cell, value in found.cells)
            yield message(f"preview.cells.{measure}", values=listed(values))
    yield from dict.fromkeys(
        message("preview.what_to_do", advice=f.remark) for f in faults.values()
    )


def _value(measure: str, value: float) -> Text:
    if measure == "frequency":
        times = round(value, 1)
        return message("preview.once") if times == 1 else message("preview.times", count=times)
    return percent(value, 1 if measure == "repetition" else 0)

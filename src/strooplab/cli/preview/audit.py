"""The end of a dry run: a table of the effects, what confounds them, and the verdict."""

from collections.abc import Iterator, Sequence

from rich.console import Console

from strooplab.analysis.presentation.terminal import print_line, print_table
from strooplab.analysis.results.factorial import ALL_VARIANTS
from strooplab.app.audit.confounds import EffectAudit, Imbalance
from strooplab.app.audit.design_checks import DesignChecks
from strooplab.store.settings.factors import PlannedAnalysis
from strooplab.text.messages import Message, Text, joined, listed, message
from strooplab.text.numbers import MISSING, Numeral, number, percent
from strooplab.text.wording import TERMINAL, worded

_MEASURES = ("repetition", "contingency", "frequency", "position", "ink")
_MOST_CELLS = 4  # that a sentence lists


def say(console: Console, *lines: Text, style: str = "", after_gap: bool = False) -> None:
    text = worded(joined(lines, "\n"), TERMINAL)
    print_line(console, f"\n{text}" if after_gap else text, style)


def warn(console: Console, warning: Text) -> None:
    say(console, message("common.warning", text=warning), style="yellow", after_gap=True)


def print_audit(console: Console, checks: DesignChecks, planned: PlannedAnalysis | None) -> None:
    if not (checks.effects or checks.problems):
        return
    keep = planned.keep if planned else {}
    kept = listed(joined([name, listed(own, 50, "or")], " = ") for name, own in keep.items())
    title = "kept" if keep else "planned" if planned else "usual"
    heading = message(f"preview.audit.{title}", kept=kept, sequences=checks.sequences)
    say(console, heading, style="bold", after_gap=True)
    rows = [
        (
            e.variant,
            [e.effect, *(_cell(e, m) for m in _MEASURES), "FAIL" if e.confounded else "pass"],
        )
        for e in checks.effects
    ]
    print_table(console, ["effect", *_MEASURES, ""], under_variants(rows))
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


def under_variants(rows: Sequence[tuple[str, list[str]]]) -> list[list[str]]:
    """The rows of a table, under their variant's name if there are several variants."""
    variants = dict.fromkeys(variant for variant, _ in rows)
    if len(variants) < 2:
        return [row for _, row in rows]
    table = []
    for variant in variants:
        table.append([_variant(variant), *[""] * len(rows[0][1][1:])])
        table += [[f"  {name}", *rest] for own, (name, *rest) in rows if own == variant]
    return table


def _variant(name: str) -> str:
    return "all variants" if name == ALL_VARIANTS else name


def _cell(effect: EffectAudit, measure: str) -> str:
    if (found := effect.measures.get(measure)) is None:
        return MISSING
    if found.verdict == "even":
        return "even"
    amount = _amount(measure, found) + ("×" if measure == "frequency" else "%")
    return f"({amount})" if found.verdict == "built in" else amount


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
    yield message(key, effect=effect.effect, variant=_variant(effect.variant), causes=causes)
    for measure, found in faults.items():
        if 0 < len(found.cells) <= _MOST_CELLS:
            values = (joined([_value(measure, value), f"({cell})"]) for cell, value in found.cells)
            yield message(f"preview.cells.{measure}", values=listed(values))
    yield from dict.fromkeys(
        message("preview.what_to_do", advice=f.remark) for f in faults.values()
    )


def _value(measure: str, value: float) -> Text:
    if measure == "frequency":
        times = round(value, 1)
        return message("preview.once") if times == 1 else message("preview.times", count=times)
    return percent(value, 1 if measure == "repetition" else 0)

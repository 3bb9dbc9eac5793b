"""The end of a dry run: a table of the effects, what confounds them, and the verdict."""

from collections.abc import Iterator, Sequence

from rich.console import Console

from strooplab.analysis.results.factorial import ALL_VARIANTS
from strooplab.analysis.results.terminal import print_line, print_table
from strooplab.app.audit.confounds import EffectAudit, Imbalance
from strooplab.app.audit.design_checks import DesignChecks
from strooplab.store.settings.factors import PlannedAnalysis
from strooplab.text.english import counted, listed
from strooplab.text.numbers import MISSING

# Each measure's heading, its name in a sentence, and what a cell's value is.
_MEASURES = {
    "repetition": ("repetition", "answer repetition", "The right key repeats in"),
    "contingency": ("contingency", "word-answer contingency", "The word goes with its answer in"),
    "frequency": ("frequency", "item frequency", "Each item comes"),
    "position": ("position", "position in the session", "On average, the trials come at"),
    "ink": ("ink", "the ink", "One ink makes up"),
}
_MOST_CELLS = 4  # that a sentence lists


def print_audit(console: Console, checks: DesignChecks, planned: PlannedAnalysis | None) -> None:
    if not (checks.effects or checks.problems):
        return
    keep = planned.keep if planned else {}
    kept = listed(f"{name} = {' or '.join(values)}" for name, values in keep.items())
    title = f"Audit of {'[analysis]' if planned else 'the usual effects'}"
    title += f" on {kept}" * bool(kept) + f", over {counted(checks.sequences, 'sequence')}"
    print_line(console, f"\n{title}", "bold")
    rows = [
        (
            e.variant,
            [e.effect, *(_cell(e, m) for m in _MEASURES), "FAIL" if e.confounded else "pass"],
        )
        for e in checks.effects
    ]
    header = ["effect", *(words[0] for words in _MEASURES.values()), ""]
    print_table(console, header, under_variants(rows))
    found = [own for each in checks.effects for own in each.measures.values()]
    if reasons := dict.fromkeys(own.remark for own in found if own.verdict == "built in"):
        print_line(console, f"\nIn brackets: built in, and no fault. {' '.join(reasons)}", "dim")
    confounded = [each for each in checks.effects if each.confounded]
    several = len({each.variant for each in checks.effects}) > 1
    for each in confounded:
        name = f"'{each.effect}'" + f" in {_variant(each.variant)}" * several
        print_line(console, "\n  ".join(_explanation(name, each)), "yellow")
    for problem in checks.problems:
        print_line(console, f"\nWarning: {problem}", "yellow")
    if checks.passed:
        print_line(console, "\nAudit passed.", "bold green")
    else:
        which = f": {counted(len(confounded), 'effect')} confounded" * bool(confounded)
        print_line(console, f"\nAudit not passed{which}.", "bold red")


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
    amount = _amount(measure, found).replace(" points", "%").replace(" of a session", "")
    return f"({amount})" if found.verdict == "built in" else amount


def _amount(measure: str, found: Imbalance) -> str:
    if measure == "frequency":
        return f"{found.amount:.1f}×"
    points = f"{100 * found.amount:.{int(found.amount < 0.1)}f}"
    return f"{points}% of a session" if measure == "position" else f"{points} points"


def _explanation(name: str, effect: EffectAudit) -> Iterator[str]:
    faults = {m: found for m, found in effect.measures.items() if found.verdict == "confounded"}
    causes = (f"{_MEASURES[m][1]} ({_amount(m, found)})" for m, found in faults.items())
    yield f"\n{name} is confounded with {listed(causes)}."
    for measure, found in faults.items():
        if 0 < len(found.cells) <= _MOST_CELLS:
            values = (f"{_value(measure, value)} ({cell})" for cell, value in found.cells)
            yield f"{_MEASURES[measure][2]} {listed(values)}."
    yield from dict.fromkeys(f"What to do: {found.remark}" for found in faults.values())


def _value(measure: str, value: float) -> str:
    if measure == "frequency":
        return "once" if round(value, 1) == 1 else f"{round(value, 1):g} times"
    return f"{value:.1%}" if measure == "repetition" else f"{value:.0%}"

"""The summary as tables in the terminal."""

from collections.abc import Iterable, Sequence
from functools import partial

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from strooplab.analysis.core.labels import CONFOUNDED, SIMULATED_NOTE
from strooplab.analysis.core.trimming import TRIMMED
from strooplab.analysis.measures import comparison, games
from strooplab.analysis.results import (
    conclusions,
    factorial_terminal,
    factorial_words,
    further_tables,
    true_words,
)
from strooplab.analysis.results.caveats import LABELS
from strooplab.analysis.results.evidence_table import evidence_table
from strooplab.analysis.results.factorial import Factorial
from strooplab.analysis.results.summary import Summary
from strooplab.text import numbers as f
from strooplab.text.english import counted

MAX_COMPARISONS = 10
MAX_SETUPS = 6  # of one variant
MINOR_SCORES = ("action_cost", "action_interference", "contra_cost")  # in the JSON and the report


def plain_console() -> Console:
    """A console that never reads users' text as markup."""
    return Console(markup=False, highlight=False, emoji=False)


def print_line(console: Console, line: str, style: str = "") -> None:
    console.print(Text(_printable(line, console), style), soft_wrap=True)


def print_summary(summary: Summary, console: Console | None = None) -> None:
    console = console or plain_console()
    say = partial(print_line, console)
    for note in summary.reading.notes:
        say(str(note), "dim")
    if summary.simulated:
        say(SIMULATED_NOTE, "bold magenta")
    for line in summary.unlike:
        say(f"Warning: {line}", "bold yellow")
    for result in summary.factorials:
        _print_factorial(result, summary, console)
    for variant in summary.variants:
        own = [setup.name for setup in summary.setups if setup.variant == variant]
        pooled = [f"{len(own)} setups pooled" * bool(own), summary.pooling]
        _print_variant(summary, variant, console, "".join(f", {p}" for p in pooled if p))
        for name in own[:MAX_SETUPS]:
            _print_variant(summary.apart, name, console)
        if own[MAX_SETUPS:]:
            say(f"These are {MAX_SETUPS} of its setups. The report (--out) has all.", "dim")
    if len(summary.comparisons):
        _print_comparisons(summary, console)
    _print_further(summary, console)
    trimmed = summary.steps.loc[summary.steps["status"].isin(TRIMMED), "trials"].sum()
    removed = "" if summary.options.trim == "none" else f", which removed {trimmed:,}"
    if summary.variants:
        say(f"\nRTs of correct trials were {summary.trimming_rule}{removed}.", "dim")
    for gap in summary.gaps:
        say(gap, "dim")
    for warning in summary.doubts:
        say(f"Warning: {warning}", "yellow")


def _print_further(summary: Summary, console: Console) -> None:
    """What only a flag asks for."""
    say, asked = partial(print_line, console), summary.asked
    if len(summary.true_effects.effects):
        pooled = f", {summary.pooling}" * bool(summary.pooling)
        say(f"\nTrue effects, freed of trial noise{pooled}", "bold")
        for line in true_words.conclusions(summary.true_effects, summary.headline, summary.label):
            say(line)
        for header, rows in further_tables.true_effect_tables(summary):
            print_table(console, header, rows)
        if len(summary.true_effects.correlations):
            say(f"\n{true_words.SPEED}", "dim")
    if not (asked.equivalence or asked.ranks):
        return
    evidence = evidence_table(summary)
    if evidence.empty:
        say("\nTests of equivalence and by rank take two participants.", "dim")
    elif asked.equivalence:
        say(f"\nEquivalence: is each difference within ±{asked.equivalence:g} ms?", "bold")
        print_table(console, *further_tables.equivalence_table(evidence))
    if asked.ranks and len(evidence):
        say("\nTests by rank, not corrected for their number", "bold")
        for header, rows in further_tables.rank_tables(evidence):
            print_table(console, header, rows)


def _print_factorial(result: Factorial, summary: Summary, console: Console) -> None:
    say = partial(print_line, console)
    title = factorial_words.title(result, summary.factorials)
    say(f"\n{title}: {factorial_words.described(result)}", "bold")
    say(" ".join(factorial_words.conclusion(result)))
    for header, rows in factorial_terminal.tables(result):
        print_table(console, header, rows)
    for note in factorial_words.notes(result):
        say(note, "dim")


def _print_variant(summary: Summary, variant: str, console: Console, remark: str = "") -> None:
    people = summary.person_cells.loc[summary.person_cells["variant"] == variant, "participant"]
    print_line(console, f"\n{variant}: {counted(people.nunique(), 'participant')}{remark}", "bold")
    for header, rows in _variant_tables(summary, variant):
        print_table(console, header, rows)


def _print_comparisons(summary: Summary, console: Console) -> None:
    say = partial(print_line, console)
    pairs = comparison.side_by_side(summary.comparisons)
    say(f"\nVariants compared: {LABELS[pairs['effect'].iloc[0]]}", "bold")
    if sentences := conclusions.about_variants(summary.comparisons):
        say(" ".join(sentences))
    clearest = pairs[["p_ms", "p_proportion"]].min(axis=1).sort_values().index[:MAX_COMPARISONS]
    shown = pairs.loc[clearest].sort_index().to_dict("records")
    for measure, (unit, factor) in conclusions.UNITS.items():
        rows = [
            [
                f"{row['variant']} − {row['versus']}{' *' * row['scales_disagree']}",
                f.tenths(factor * row[f"difference_{measure}"]),
                f.interval(factor * row[f"ci_low_{measure}"], factor * row[f"ci_high_{measure}"]),
                f.p_value(row[f"p_holm_{measure}"]),
                f.bayes(row[f"bf10_{measure}"]),
            ]
            for row in shown
        ]
        print_table(
            console, [conclusions.SCALES[measure], unit, "95% CI", "p (Holm)", "BF10"], rows
        )
    say("\nPoints are percentage points of each person's baseline RT.", "dim")
    if any(row["scales_disagree"] for row in shown):
        say("* The two scales disagree on this pair.", "dim")
    if len(pairs) > MAX_COMPARISONS:
        rest = "The report (--out) has all."
        say(f"These are the clearest of {len(pairs)} pairs, on either scale. {rest}", "dim")
    say(comparison.caveat(summary.scored), "dim")
    for line, mattered in summary.order_conclusions.items():
        if not mattered:  # otherwise it is among the warnings
            say(line)


def _variant_tables(summary: Summary, variant: str) -> Iterable[tuple[list[str], list[list[str]]]]:
    conditions, effects, rates = (
        table[table["variant"] == variant].to_dict("records")
        for table in (summary.conditions, summary.flagged_effects, summary.rates)
    )
    # The two kinds are compared with each other only where there is no baseline for either.
    baseline = any(row["condition"] == "neutral" for row in conditions)
    minor = {*MINOR_SCORES, *(["kind_difference"] if baseline else [])}
    yield (
        ["condition", "trials", "accuracy", "mean RT, ms"],
        [
            [
                row["condition"],
                f"{row['trials']:,}",
                f.percent(row["accuracy"]),
                f.tenths(row["mean_rt_ms"]),
            ]
            for row in conditions
        ],
    )
    yield (
        ["effect", "ms", "95% CI", "t", "p", "dz", "BF10", "error cost"],
        [
            [
                summary.label(variant, row["effect"]) + CONFOUNDED * row["confounded"],
                f.hundredths(row["ms"]),
                f.interval(row["ci_low_ms"], row["ci_high_ms"]),
                f.hundredths(row["t"]),
                f.p_value(row["p"]),
                f.number(row["dz"], 3),
                f.bayes(row["bf10"]),
                f.percent(row["error_cost"]),
            ]
            for row in effects
            if row["effect"] not in minor
        ],
    )
    yield (
        ["rate", "count", "share"],
        [
            [
                games.RATES[row["rate"]],
                f"{row['events']:,} of {row['trials']:,}",
                f.percent(row["proportion"]),
            ]
            for row in rates
        ],
    )


def print_table(console: Console, header: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    """Names on the left and numbers on the right. Columns with no value at all are dropped."""
    if not rows:
        return
    shown = [i for i in range(len(header)) if any(row[i] != f.MISSING for row in rows)]
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, padding=(0, 0, 0, 1))
    for i in shown:
        # Folded, never cut: half a number is a wrong number.
        longest = max(len(row[i]) for row in rows)
        table.add_column(
            Text(_printable(header[i], console)),
            justify="right" if i else "left",
            overflow="fold",
            min_width=longest if i else None,
        )
    for row in rows:
        table.add_row(*(Text(_printable(row[i], console)) for i in shown))
    console.print()
    console.print(table, crop=False)


def _printable(text: str, console: Console) -> str:
    """Without control characters, and within what the terminal can encode."""
    text = "".join(c if c.isprintable() or c == "\n" else " " for c in text)
    if not console.encoding.startswith("utf"):
        text = text.translate(str.maketrans("−–×“”’ε", '--x""\'e'))
    return text.encode(console.encoding, "replace").decode(console.encoding)

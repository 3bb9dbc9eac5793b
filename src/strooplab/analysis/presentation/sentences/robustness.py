"""Whether a conclusion holds along its specification curve, in sentences and as a table."""

from collections.abc import Callable, Iterator

import numpy as np

from strooplab.analysis.core.stats import ALPHA, Record
from strooplab.analysis.presentation.model import ColumnView, TableView, table
from strooplab.analysis.presentation.sentences.phrases import in_variant, named
from strooplab.analysis.presentation.sentences.plan import short_rule
from strooplab.analysis.results.robustness import WAY, Curve, Way
from strooplab.analysis.results.summary import Summary
from strooplab.text import numbers as f
from strooplab.text.messages import Message, Text, joined, message

RELIABILITIES = ("split_half", "retest_icc")


def title(curve: Curve, summary: Summary) -> Text:
    name = (
        in_variant(curve.label, summary.title(curve.variant)) if summary.curves[1:] else curve.label
    )
    study = curve.points["study"].iloc[0]
    return named(study, name) if study and summary.plans[1:] else name


def holds(curve: Curve) -> bool:
    """Whether all ways agree that the effect is above zero, or below, or not clear."""
    tested = curve.points.dropna(subset="p")
    return len(set(np.sign(tested["ms"]) * (tested["p"] < ALPHA) + 0.0)) == 1


def verdict(curve: Curve, summary: Summary) -> Message:
    tested, effect = curve.points.dropna(subset="p"), title(curve, summary)
    if tested.empty:
        return message("robustness.untested", effect=effect)
    clear = tested.loc[tested["p"] < ALPHA, "ms"]
    kind = "reverses" if clear.min() < 0 < clear.max() else "depends"
    if holds(curve):
        kind = "always" if len(clear) else "never"
    low, high = (f.number(ms) for ms in tested["ms"].agg(["min", "max"]))
    counts = {"n": len(tested), "clear": len(clear)}
    return message(f"robustness.verdict.{kind}", effect=effect, low=low, high=high, **counts)


def details(curve: Curve) -> Iterator[Message]:
    points = curve.points
    for name in RELIABILITIES:
        if len(own := points[name].dropna()):
            low, high = f.coefficient(own.min()), f.coefficient(own.max())
            yield message(f"robustness.range.{name}", low=low, high=high)
    yield message("paper.curve.uncorrected")
    if 0 < (lost := int(points["p"].isna().sum())) < len(points):
        yield message("robustness.too_few", n=lost)


def conclusions(summary: Summary) -> list[Message]:
    """One for each curve, or why there is none."""
    if summary.asked.robustness and not summary.curves:
        return [message("robustness.none")]
    return [joined([verdict(curve, summary), *details(curve)]) for curve in summary.curves]


def choices(way: Way) -> dict[str, Text]:
    """What the way does at each decision."""
    least = 100 * way.min_accuracy
    return {
        "trim": short_rule(way.trimming),
        "average": message(f"robustness.average.{way.average}"),
        "accuracy": message("robustness.at_least" if least else "robustness.all", percent=least),
        "after": message("robustness.kept" if way.after_errors else "robustness.dropped"),
    }


def view(curve: Curve) -> TableView:
    def column(head: str, cell: Callable[[Record], Text], numeric: bool = True) -> ColumnView:
        return ColumnView(message(f"robustness.head.{head}"), cell, numeric)

    def choice(name: str) -> ColumnView:
        def cell(row: Record) -> Text:
            mark = "◆" if row["planned"] else "◇" if row["reported"] else ""
            return joined([mark if name == "trim" else "", choices(row[WAY])[name]])

        return column(name, cell, numeric=False)

    columns = [
        *map(choice, ("trim", "average", "accuracy", "after")),
        column("n", lambda row: f.number(row["participants"])),
        column("ms", lambda row: f.tenths(row["ms"])),
        column("ci", lambda row: f.interval(row["ci_low_ms"], row["ci_high_ms"])),
        column("p", lambda row: f.p_value(row["p"])),
        column("split_half", lambda row: f.coefficient(row["split_half"])),
        column("retest_icc", lambda row: f.coefficient(row["retest_icc"])),
    ]
    return table(curve.points.sort_values("ms", kind="stable"), columns, "robustness", by=None)

"""The tests of equivalence and by rank, in words. Each function takes the table `evidence`."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Literal

import pandas as pd

from strooplab.analysis.core.stats import ALPHA, Record
from strooplab.analysis.results.summary import Summary
from strooplab.text import numbers as f
from strooplab.text.messages import Message, listed, message

_MOST_TOLD = 8  # differences in sentences; the tables have all


def verdict(row: Record) -> Literal["within", "beyond", "undecided", "untested"]:
    if pd.isna(row["p_equivalence"]):
        return "untested"
    if row["p_equivalence"] < ALPHA:
        return "within"
    beyond = row["ci90_low"] > row["margin_ms"] or row["ci90_high"] < -row["margin_ms"]
    return "beyond" if beyond else "undecided"


def counted(tests: pd.DataFrame, margin: float) -> Message:
    if tests.empty:
        return message("findings.equivalence.alone")
    count = Counter[str](map(verdict, tests.to_dict("records")))
    kinds = (kind for kind in ("within", "beyond", "undecided", "untested") if count[kind])
    parts = listed(message(f"findings.margin.{kind}", n=count[kind]) for kind in kinds)
    return message("findings.equivalence.count", n=len(tests), margin=margin, parts=parts)


def for_a_paper(summary: Summary, tests: pd.DataFrame) -> Iterator[list[Message]]:
    """A paragraph for each kind of test that was asked for."""
    told = _main_tests(summary, tests)
    if (margin := summary.asked.equivalence) and len(tests):
        yield [
            counted(tests, margin),
            *(_within(summary, r) for r in told if verdict(r) != "untested"),
        ]
    if summary.asked.ranks:
        yield [line for row in told for line in _by_rank(summary, row)]


def _main_tests(summary: Summary, tests: pd.DataFrame) -> Sequence[Record]:
    """All tests if they are few, or else the headline effects and as many others as fit."""
    rows = tests.to_dict("records")
    if len(rows) <= _MOST_TOLD:
        return rows
    names = {("effect", v, summary.label(v, effect)) for v, effect in summary.headline.items()}
    main = [row for row in rows if (row["test"], row["variant"], row["name"]) in names]
    more = main + [row for row in rows if row["test"] != "effect"]
    return more if len(more) <= _MOST_TOLD else main


def _subject(summary: Summary, row: Record) -> Message:
    kind = "effect" if row["test"] == "effect" else "difference"
    if row["variant"] not in summary.variants:
        return message("paper.tested.over_variants", name=row["name"])
    return message(f"paper.tested.{kind}", variant=summary.title(row["variant"]), name=row["name"])


def _within(summary: Summary, row: Record) -> Message:
    ms, p = f.tenths(row["ms"]), f.p_is(row["p_equivalence"])
    ends = f.interval(row["ci90_low"], row["ci90_high"])
    return message(
        f"paper.margin.{verdict(row)}", subject=_subject(summary, row), ms=ms, ends=ends, p=p
    )


def _by_rank(summary: Summary, row: Record) -> Iterator[Message]:
    shared = {"subject": _subject(summary, row), "median": f.tenths(row["median_ms"])}
    if pd.notna(row["p_mann_whitney"]):
        u, p = f.degrees(row["mann_whitney_u"]), f.p_is(row["p_mann_whitney"])
        other = f.tenths(row["versus_median_ms"])
        yield message("paper.ranks.groups", other=other, u=u, p=p, **shared)
    elif pd.notna(row["p_sign"]):
        signs = {"n": row["above_zero"], "of": row["participants"], "sign_p": f.p_is(row["p_sign"])}
        v, p = f.degrees(row["wilcoxon_v"]), f.p_is(row["p_wilcoxon"])
        yield message("paper.ranks.paired", v=v, p=p, **shared, **signs)

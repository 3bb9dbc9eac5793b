"""True effects, equivalence and tests by rank for a paper: their methods and their results."""

from collections import Counter
from collections.abc import Iterator

import pandas as pd

from strooplab.analysis.presentation.page import Record
from strooplab.analysis.results import true_words
from strooplab.analysis.results.further_tables import equivalence_verdict
from strooplab.analysis.results.summary import Summary
from strooplab.text import numbers as f
from strooplab.text.english import counted, listed

_MOST_TOLD = 8  # differences in sentences; the tables have all
_VERDICTS = {
    "within": "within",
    "beyond": "beyond",
    "undecided": "neither clearly within nor clearly beyond",
}


def bayes(row: Record) -> str:
    """To follow a t test: ", BF10 = 3.20", or nothing if it has none."""
    text = f.bayes(row["bf10"])
    return "" if text == f.MISSING else f", BF10 {text if text[0] in '<>' else f'= {text}'}"


def methods(summary: Summary) -> Iterator[str]:
    asked, found = summary.asked, summary.true_effects
    tests = [summary.effects, *(each.follow_ups for each in summary.factorials)]
    if any((each["participants"] > 1).any() for each in tests if len(each)):
        yield (
            "Bayes factors (BF10) for t tests over participants had a Cauchy prior of scale √2/2 "
            "on the standardised effect."
        )
        if asked.equivalence:
            yield (
                f"Equivalence within ±{asked.equivalence:g} ms was tested by two one-sided t tests "
                "at the 5% level, without correction for the number of differences."
            )
        if asked.ranks:
            groups = any(each.design.between for each in summary.factorials)
            between = ", and those between two groups the Mann-Whitney test" * groups
            yield (
                "Differences within participants also had the sign test and Wilcoxon’s signed-rank "
                f"test{between}, uncorrected."
            )
    if len(found.effects):
        yield (
            "True effects came from a linear mixed model of the single RTs, with a correlated "
            "random intercept and effect for each participant, fitted by REML. Intervals of true "
            "SDs came from a likelihood ratio with Bartlett’s correction."
        )
    if len(found.correlations):
        yield (
            "True correlations came from such models fitted jointly, in ms and in log RT, with "
            "intervals of the same kind."
        )
    if len(traits := found.correlations.query("between == 'column'")["versus"].unique()):
        yield f"We took {listed(traits, 30)} as measured without error."


def results(summary: Summary, evidence: pd.DataFrame) -> Iterator[str]:
    """A paragraph for each analysis that was asked for."""
    yield " ".join(true_words.conclusions(summary.true_effects, summary.headline, summary.label))
    told = _main_tests(summary, evidence)
    if (margin := summary.asked.equivalence) and len(evidence):
        each = (_equivalence(row) for row in told if pd.notna(row["p_equivalence"]))
        yield " ".join([equivalence_count(evidence, margin), *each])
    if summary.asked.ranks:
        yield " ".join(filter(None, map(_by_rank, told)))


def equivalence_count(evidence: pd.DataFrame, margin: float) -> str:
    if evidence.empty:
        return "A test of equivalence takes two participants."
    count = Counter(map(equivalence_verdict, evidence.to_dict("records")))
    ways = {
        "within": "within the margin",
        "beyond": "beyond the margin",
        "undecided": "undecided",
        f.MISSING: "not testable",
    }
    parts = [
        f"{count[key]} {'was' if count[key] == 1 else 'were'} {way}"
        for key, way in ways.items()
        if count[key]
    ]
    tested = counted(len(evidence), "difference")
    return f"Of {tested} tested for equivalence within ±{margin:g} ms, {listed(parts, 4)}."


def _main_tests(summary: Summary, evidence: pd.DataFrame) -> list[Record]:
    """All tests if they are few, or else the headline effects and as many others as fit."""
    rows: list[Record] = list(evidence.to_dict("records"))
    if len(rows) <= _MOST_TOLD:
        return rows
    names = {("effect", v, summary.label(v, effect)) for v, effect in summary.headline.items()}
    main = [row for row in rows if (row["test"], row["variant"], row["name"]) in names]
    others = [row for row in rows if row["test"] != "effect"]
    return main + others * (len(main) + len(others) <= _MOST_TOLD)


def _subject(row: Record) -> str:
    name = row["name"] if row["test"] == "effect" else f"difference “{row['name']}”"
    return f"In {row['variant']}, the {name}"


def _equivalence(row: Record) -> str:
    return (
        f"{_subject(row)} was {_VERDICTS[equivalence_verdict(row)]} the margin, "
        f"{f.tenths(row['ms'])} ms, 90% CI {f.interval(row['ci90_low'], row['ci90_high'])}, "
        f"equivalence {f.p_is(row['p_equivalence'])}."
    )


def _by_rank(row: Record) -> str:
    median = f.tenths(row["median_ms"])
    if pd.notna(row["p_mann_whitney"]):
        return (
            f"{_subject(row)} was between medians of {median} and "
            f"{f.tenths(row['versus_median_ms'])} ms, Mann-Whitney "
            f"U = {f.degrees(row['mann_whitney_u'])}, {f.p_is(row['p_mann_whitney'])}."
        )
    if pd.isna(row["p_sign"]):
        return ""
    return (
        f"{_subject(row)} had a median of {median} ms, and was above zero in "
        f"{row['above_zero']:.0f} of {row['participants']} participants, sign test "
        f"{f.p_is(row['p_sign'])}, Wilcoxon V = {f.degrees(row['wilcoxon_v'])}, "
        f"{f.p_is(row['p_wilcoxon'])}."
    )

"""The results for a paper, with their statistics in APA style."""

import math
from collections.abc import Iterator

import pandas as pd

from strooplab.analysis.core.stats import ALPHA, Record
from strooplab.analysis.measures import comparison
from strooplab.analysis.measures.games import LABELS
from strooplab.analysis.measures.order_effects import TERMS
from strooplab.analysis.presentation.sentences import (
    anova_findings,
    equivalence,
    true_effects,
    variant_pairs,
)
from strooplab.analysis.presentation.sentences.phrases import (
    bayes_factor,
    clauses,
    f_test,
    holm_p,
    in_variant,
    interval_of,
    scale_name,
    statistics,
    t_test,
)
from strooplab.analysis.results.factorial import Factorial
from strooplab.analysis.results.summary import Summary
from strooplab.stimuli.headline_result import BASELINES
from strooplab.text import numbers as f
from strooplab.text.messages import Message, joined, message
from strooplab.text.numbers import Numeral

_MOST_PAIRS = 6  # with more that differ, they are only counted
MOST_FOLLOWED = 6  # contrasts of one effect in running text
_Lines = Iterator[Message]


def results(summary: Summary, tests: pd.DataFrame) -> list[Message]:
    """The paragraphs. `tests` is the table `evidence`."""
    paragraphs = [
        [
            message("paper.anova.title", title=anova_findings.title(each, summary.factorials)),
            *of_anova(each),
        ]
        for each in summary.factorials
        if not each.problem
    ]
    paragraphs += [of_effects(summary), list(true_effects.conclusions(summary))]
    return [joined(own) for own in (*paragraphs, *equivalence.for_a_paper(summary, tests)) if own]


def of_effects(summary: Summary) -> list[Message]:
    """Sentences on each variant's headline effect, on their differences, and on their order.

    A planned analysis takes the place of the headline effects, which pool its cells.
    """
    effects = [
        joined([_effect(each, row), *_qualifications(row)])
        for each in (() if summary.planned else summary.with_setups)
        for row in each.headline_rows(each.flagged_effects).to_dict("records")
    ]
    return [*effects, *_pairs(summary), *_order(summary.order_effects)]


def _outcome(p: float, difference: float) -> str:
    if math.isnan(p):
        return "untested"
    return "unclear" if p >= ALPHA else "larger" if difference > 0 else "smaller"


def _effect(summary: Summary, row: Record) -> Message:
    # The means of those people who are in the test, so that they differ by the effect.
    cells = summary.person_cells[summary.person_cells["variant"] == row["variant"]]
    means = cells.pivot(index="participant", columns="level", values="mean_rt_ms")
    means = means[["incongruent", BASELINES[row["effect"]]]].dropna()
    key = "paper.effect.mean_and_sd" if len(means) > 1 else "paper.effect.mean"
    first, second = (
        message(key, condition=name, mean=f.tenths(own.mean()), sd=f.tenths(own.std()))
        for name, own in means.items()
    )
    dz = "" if math.isnan(row["dz"]) else Numeral(f"dz = {f.hundredths(row['dz'])}")
    ends = interval_of(row["ci_low_ms"], row["ci_high_ms"])
    test = statistics(ends, t_test(row), f.p_is(row["p"]), dz, bayes_factor(row))
    values = {"variant": row["variant"], "first": first, "second": second, "test": test}
    outcome = _outcome(row["p"], row["ms"])
    return message(f"paper.effect.{outcome}", ms=f.tenths(row["ms"]), **values)


def _qualifications(row: Record) -> _Lines:
    """An effect on RT is misread without the errors, or if the sequence may have caused it."""
    cost, p = row["error_cost"], row["error_cost_p"]
    if abs(cost) > 0:
        test = "" if math.isnan(p) else message("paper.errors.test", p=f.p_is(p))
        way = "higher" if cost > 0 else "lower"
        yield message(f"paper.errors.{way}", points=f.tenths(100 * abs(cost)), test=test)
    if row["confounded"]:
        yield message("paper.effect.confounded")


def _pairs(summary: Summary) -> _Lines:
    """A pair that differs on either scale is reported on both."""
    pairs = variant_pairs.tested_pairs(summary)
    yield from variant_pairs.counts(pairs)
    told = pairs if len(pairs) == 1 else pairs[pairs[comparison.SIGNS].abs().max(axis=1) > 0]
    for pair in told.to_dict("records") if len(told) <= _MOST_PAIRS else ():
        ms, proportion = (_difference(pair, scale) for scale in variant_pairs.FACTORS)
        key = "paper.pairs.disagree" if pair["scales_disagree"] else "paper.pairs.both"
        yield message(key, effect=LABELS[pair["effect"]], ms=ms, proportion=proportion)


def _difference(pair: Record, scale: str) -> Message:
    row = {key.removesuffix(f"_{scale}"): value for key, value in pair.items()}
    factor, outcome = variant_pairs.FACTORS[scale], _outcome(row["p_holm"], row["difference"])
    ends = interval_of(factor * row["ci_low"], factor * row["ci_high"])
    return message(
        f"paper.pair.{outcome}",
        first=row["variant"],
        second=row["versus"],
        size=message(f"paper.size.{scale}", size=f.tenths(factor * row["difference"])),
        test=statistics(ends, t_test(row), holm_p(row["p_holm"]), bayes_factor(row)),
    )


def _order(tests: pd.DataFrame) -> _Lines:
    def on_scale(row: Record) -> Message:
        epsilon = Numeral(f"ε = {f.coefficient(row['epsilon'])}")
        test = statistics(f_test(row), epsilon, holm_p(row["p_holm"]))
        key = "paper.order.clear" if row["p_holm"] < ALPHA else "paper.order.unclear"
        return message(key, scale=scale_name(row["measure"]), test=test)

    for (study, term), rows in tests.groupby(["study", "term"], sort=False):
        name = LABELS[rows["effect"].iloc[0]]
        effect = in_variant(name, study) if tests["study"].nunique() > 1 else name
        found = clauses(map(on_scale, rows.to_dict("records")))
        yield message("paper.order.term", term=TERMS[str(term)], effect=effect, found=found)


def of_anova(result: Factorial) -> _Lines:
    """Every effect on RT with the follow-ups of the significant ones, then log RT and errors."""
    if result.problem:
        return
    for effect in result.effects:
        row, followed = result.term(effect), result.explaining(effect)
        yield message("paper.anova.rt", verdict=_verdict(result, row))
        if row["clear"] and len(followed) <= MOST_FOLLOWED:
            yield from (_contrast(each, len(followed) > 1) for each in followed)
    conflicts = {
        effect: kind for effect in result.effects if (kind := result.scale_conflict(effect))
    }
    for effect, kind in conflicts.items():
        key = "paper.anova.log_reversed" if kind == "reversed" else "paper.anova.log_differs"
        yield message(key, verdict=_verdict(result, result.term(effect, "log_rt")))
    if len(conflicts) < len(result.effects):
        yield message("paper.anova.log_otherwise" if conflicts else "paper.anova.log_same")
    clear = [row for effect in result.effects if (row := result.term(effect, "error"))["clear"]]
    yield from (message("paper.anova.errors", verdict=_verdict(result, row)) for row in clear)
    if len(clear) < len(result.effects):
        yield message("paper.anova.no_other_errors" if clear else "paper.anova.no_errors")


def _verdict(result: Factorial, row: Record) -> Message:
    kind = "interaction" if result.effects[row["effect"]][1:] else "main"
    outcome: str = "untested" if pd.isna(row["F"]) else "clear" if row["clear"] else "unclear"
    ges, pes = (f.coefficient(row[name], 3) for name in ("ges", "pes"))
    test = statistics(f_test(row), f.p_is(row["p"]), Numeral(f"ηG² = {ges}, ηp² = {pes}"))
    name = anova_findings.label(result, row["effect"])
    return message(f"paper.term.{kind}_{outcome}", name=name, test=test)


def _contrast(row: Record, corrected: bool) -> Message:
    outcome: str = (
        "untested" if pd.isna(row["p"]) else "clear" if row["p_holm"] < ALPHA else "unclear"
    )
    p = holm_p(row["p_holm"]) if corrected else f.p_is(row["p_holm"])
    test = statistics(interval_of(row["ci_low"], row["ci_high"]), t_test(row), p, bayes_factor(row))
    subject, ms = anova_findings.at_its_cell(anova_findings.subject(row), row), row["difference"]
    return message(f"paper.contrast.{outcome}", subject=subject, ms=f.tenths(ms), test=test)

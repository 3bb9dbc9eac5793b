"""The part of the report that `analyze` prints: the main tables, and every warning."""

from collections.abc import Iterator

import pandas as pd

from strooplab.analysis.core.labels import SIMULATED_NOTE
from strooplab.analysis.measures import comparison
from strooplab.analysis.measures.design_cells import MEASURES
from strooplab.analysis.measures.games import LABELS
from strooplab.analysis.presentation import views
from strooplab.analysis.presentation.model import Heading, Paragraph, TableView
from strooplab.analysis.presentation.sentences import (
    anova_findings,
    caveats,
    flow,
    plan,
    robustness,
    true_effects,
    variant_pairs,
)
from strooplab.analysis.presentation.sentences.phrases import named
from strooplab.analysis.results.evidence_table import evidence_table
from strooplab.analysis.results.factorial import Factorial
from strooplab.analysis.results.summary import Summary
from strooplab.text.messages import Option, Text, joined, message

MAX_COMPARISONS = 10
MAX_SETUPS = 6  # of one variant
MOST_ROWS = 24  # of cell means, or of one family of follow-ups
MINOR_SCORES = ("action_cost", "action_interference", "contra_cost")  # in the JSON and the report
_Blocks = Iterator[Paragraph | Heading | TableView]


def overview(summary: Summary) -> _Blocks:
    yield from (Paragraph(note, "note") for note in summary.reading.notes)
    if summary.simulated:
        yield Paragraph(SIMULATED_NOTE, "simulated")
    yield from map(_warning, caveats.unlike(summary))
    for result in summary.factorials:
        yield from _factorial(result, summary)
    for variant, own_score in summary.scores.groupby("variant", sort=False):
        yield Heading(named(str(variant), message("report.scores.title")))
        yield views.scores(own_score)
    for variant in summary.variants:
        own = [setup.name for setup in summary.setups if setup.variant == variant]
        pooled = message("report.overview.setups", n=len(own)) if own else ""
        yield from _variant(summary, variant, pooled, anova_findings.pooling(summary))
        for name in own[:MAX_SETUPS]:
            yield from _variant(summary.apart, name)
        if own[MAX_SETUPS:]:
            yield Paragraph(
                message("report.overview.more_setups", n=MAX_SETUPS, out=Option("out")), "note"
            )
    if len(summary.comparisons):
        yield from _comparisons(summary)
    if view := views.scales(summary.people.answers.scales):
        yield from (Heading(message("report.scales.title")), view)
    if len(summary.true_effects.effects):
        yield from _true_effects(summary)
    if summary.asked.equivalence or summary.asked.ranks:
        yield from _evidence(summary)
    yield from (*_robustness(summary), *_plan(summary))
    if summary.variants:
        yield Paragraph(flow.trimmed(summary), "note")
    yield from (Paragraph(gap, "note") for gap in caveats.gaps(summary))
    yield from map(_warning, caveats.doubts(summary))


def _robustness(summary: Summary) -> _Blocks:
    if summary.asked.robustness:
        yield Heading(message("robustness.title"))
        yield from map(Paragraph, robustness.conclusions(summary))


def _plan(summary: Summary) -> _Blocks:
    if summary.has_stated_plan:
        yield Heading(message("plan.title"))
        yield from (Paragraph(joined(plan.stated(each))) for each in summary.plans)
        yield Paragraph(joined([*flow.of_sample(summary), plan.verdict(summary)]))


def _warning(text: Text) -> Paragraph:
    return Paragraph(message("common.warning", text=text), "warning")


def _factorial(result: Factorial, summary: Summary) -> _Blocks:
    title = anova_findings.title(result, summary.factorials)
    yield Heading(named(title, anova_findings.described(result)))
    yield Paragraph(joined(anova_findings.conclusion(result)))
    if len(result.cell_means) <= MOST_ROWS * len(MEASURES):
        yield views.cell_means(result, finer=1)
    yield from (views.anova(result, measure, finer=1) for measure in MEASURES)
    # Only those of the headline effect, and of each clear one. The JSON and the report have all.
    families = (
        result.contrasts(effect, depth)
        for effect, factors in ({} if result.problem else result.effects).items()
        if effect == result.headline or result.term(effect)["clear"]
        for depth in range(max(len(factors) - 1, 1), len(factors) + 1)
    )
    if rows := [row for own in families if len(own) <= MOST_ROWS for row in own]:
        yield views.follow_ups(result, pd.DataFrame(rows), finer=1)
    yield from (Paragraph(note, "note") for note in anova_findings.notes(result))


def _variant(summary: Summary, variant: str, *remarks: Text) -> _Blocks:
    cells, conditions, effects, rates = (
        own[own["variant"] == variant]
        for own in (
            summary.person_cells,
            summary.conditions,
            summary.flagged_effects,
            summary.rates,
        )
    )
    people = message("terms.participants", n=cells["participant"].nunique())
    yield Heading(named(variant, joined([people, *remarks], ", ")))
    # The two kinds are compared with each other only where there is no baseline for either.
    has_baseline = "neutral" in set(conditions["condition"])
    minor = (*MINOR_SCORES, "kind_difference") if has_baseline else MINOR_SCORES
    yield views.conditions(conditions, finer=1)
    yield views.effects(summary, effects[~effects["effect"].isin(minor)], finer=1)
    yield views.rates(rates)


def _comparisons(summary: Summary) -> _Blocks:
    pairs = comparison.side_by_side(summary.comparisons)
    yield Heading(named(message("report.compared.title"), LABELS[pairs["effect"].iloc[0]]))
    if sentences := variant_pairs.conclusions(summary):
        yield Paragraph(joined(sentences))
    clearest = pairs[["p_ms", "p_proportion"]].min(axis=1).sort_values().index[:MAX_COMPARISONS]
    shown = pairs.loc[clearest].sort_index()
    yield from (views.pairs_on(scale, shown) for scale in variant_pairs.FACTORS)
    notes = [message("report.overview.points")]
    if shown["scales_disagree"].any():
        notes.append(message("report.compared.starred"))
    if len(pairs) > MAX_COMPARISONS:
        notes.append(message("report.overview.more_pairs", n=len(pairs), out=Option("out")))
    yield from (Paragraph(note, "note") for note in (*notes, variant_pairs.caveat(summary)))
    # An order that mattered is among the warnings.
    yield from (Paragraph(line) for line, found in variant_pairs.about_order(summary) if not found)


def _true_effects(summary: Summary) -> _Blocks:
    yield Heading(message("report.overview.true_effects"))
    if pooled := anova_findings.pooling(summary):
        yield Paragraph(message("report.true-effects.pooled", pooled=pooled), "note")
    yield from map(Paragraph, true_effects.conclusions(summary))
    yield from (*views.true_effect_tables(summary), *views.true_correlations(summary))
    if len(summary.true_effects.correlations):
        yield Paragraph(message("report.true-effects.speed"), "note")


def _evidence(summary: Summary) -> _Blocks:
    tests, margin = evidence_table(summary), summary.asked.equivalence
    if tests.empty:
        yield Paragraph(message("report.overview.alone"), "note")
        return
    if margin:
        yield Heading(message("report.overview.equivalence", margin=margin))
        yield views.within_margin(tests)
    if summary.asked.ranks:
        yield Heading(message("report.overview.ranks"))
        yield from views.ranks(tests)

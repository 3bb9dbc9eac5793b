"""What goes into a paper: its methods and results, and the tables and figures that they rest on."""

from collections.abc import Iterator

import pandas as pd

from strooplab.analysis.core.labels import SIMULATED_NOTE
from strooplab.analysis.measures import comparison
from strooplab.analysis.presentation import opening, views
from strooplab.analysis.presentation.model import (
    Drawing,
    Heading,
    Quotation,
    ReportBlock,
    TableView,
)
from strooplab.analysis.presentation.sentences import anova_findings, apa, flow, methods, robustness
from strooplab.analysis.presentation.sentences.phrases import measure_name, named, scale_name
from strooplab.analysis.results.summary import Summary
from strooplab.text.messages import Text, joined, message


def text(summary: Summary, tests: pd.DataFrame) -> Iterator[ReportBlock]:
    """`tests` is the table `evidence`. Whatever is copied of simulated results says so."""
    yield from (Heading(message("report.paper.methods")), Quotation(methods.methods(summary)))
    curves = robustness.conclusions(summary) if summary.curves else []
    if results := [*apa.results(summary, tests), *curves]:
        mark = SIMULATED_NOTE if summary.simulated else ""
        yield Heading(message("report.paper.results"))
        yield Quotation([joined([mark, paragraph]) for paragraph in results])


def tables(summary: Summary) -> Iterator[tuple[Text, TableView]]:
    """Each with its title."""
    yield message("paper.table.flow"), flow.view(summary)
    for result in summary.factorials:
        own = [(message("report.analysis.cells"), views.cell_means(result, exact=True))]
        if not result.problem:
            own += [
                (message("report.analysis.anova", measure=measure_name(m)), views.anova(result, m))
                for m in ("rt_ms", "error")
            ]
            rows = result.leading_follow_ups.query("measure == 'rt_ms'")
            own.append((message("report.analysis.follow_ups"), views.follow_ups(result, rows)))
        title = anova_findings.title(result, summary.factorials, summary.titles)
        yield from ((named(title, name), view) for name, view in own)
    if not apa.has_planned_test(summary):
        effects = views.effects(summary, summary.flagged_effects)
        yield (
            message("paper.table.conditions"),
            views.titled(summary, views.conditions(summary.conditions, exact=True)),
        )
        yield message("paper.table.effects"), views.titled(summary, effects)
        yield message("paper.table.reliability"), views.titled(summary, views.reliability(summary))
    pairs = comparison.side_by_side(summary.comparisons)
    for scale in comparison.MEASURES if len(pairs) else ():
        names = {side: pairs[side].map(summary.title) for side in ("variant", "versus")}
        view = views.pairs_on(scale, pairs.assign(**names, scales_disagree=False))
        yield message("paper.table.pairs", scale=scale_name(scale)), view


def figures(summary: Summary, cut_intervals: bool) -> Iterator[Drawing]:
    yield from (opening.interaction_figure(summary, planned=own) for own in (True, False))
    if not apa.has_planned_test(summary):
        yield opening.effects_figure(summary, cut_intervals)
        yield conditions_figure(summary)
    if summary.curves:
        yield Drawing("robustness", message("robustness.caption"))


def conditions_figure(summary: Summary) -> Drawing:
    key = "group_conditions" if opening.is_group(summary) else "conditions"
    return Drawing("conditions", message(f"report.caption.{key}"))

"""True effects, equivalence and tests by rank as sections of the report."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import pandas as pd

from strooplab.analysis.presentation import further_text
from strooplab.analysis.presentation.page import TableView, text_table
from strooplab.analysis.results import further_tables, true_words
from strooplab.analysis.results.factorial_terminal import TextTable
from strooplab.analysis.results.summary import Summary


@dataclass(frozen=True)
class FurtherView:
    true_sentences: Sequence[str]  # none unless true effects were asked for
    true_effects: Sequence[TableView]
    correlations: Sequence[TableView]
    verdict: str  # on equivalence, if that was asked for
    equivalence: Sequence[TableView]
    ranks: Sequence[TableView]


def view(summary: Summary, evidence: pd.DataFrame) -> FurtherView:
    asked, found = summary.asked, summary.true_effects
    sentences: list[str] = []
    if asked.true_effects:
        sentences += true_words.conclusions(found, summary.headline, summary.label)
        sentences += true_words.gaps(found, summary.headline, asked.correlate)
    true = list(further_tables.true_effect_tables(summary)) if len(found.effects) else []
    # The last tables are the correlations, one for each scale.
    scales = len(true_words.SCALES)
    return FurtherView(
        sentences,
        _shown(true[:-scales]),
        _shown(true[-scales:]),
        further_text.equivalence_count(evidence, asked.equivalence) if asked.equivalence else "",
        _shown([further_tables.equivalence_table(evidence)] if asked.equivalence else []),
        _shown(further_tables.rank_tables(evidence)),
    )


def _shown(tables: Iterable[TextTable]) -> list[TableView]:
    return [text_table(header, rows) for header, rows in tables if rows]

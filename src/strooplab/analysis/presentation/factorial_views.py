"""A design's analysis as a section of the report."""

from collections.abc import Sequence
from dataclasses import dataclass

from strooplab.analysis.presentation.page import ColumnView, TableView, figure, table, words
from strooplab.analysis.results import factorial_words
from strooplab.analysis.results.factorial import Factorial
from strooplab.analysis.results.factorial_words import MEASURE_NAMES
from strooplab.text import numbers as f


@dataclass(frozen=True)
class FactorialView:
    title: str
    planned: bool
    design: str
    conclusion: str
    detail: str
    notes: Sequence[str]
    anova: dict[str, TableView]  # by the measure's name
    follow_ups: TableView
    means: TableView


def view(result: Factorial, others: Sequence[Factorial]) -> FactorialView:
    labels = {effect: factorial_words.label(result, effect) for effect in result.effects}
    anova, contrasts = result.anova, result.follow_ups
    contrasts = contrasts[contrasts["measure"] == "rt_ms"]
    effect = words("Effect", "effect", labels)
    return FactorialView(
        factorial_words.title(result, others),
        result.design.planned,
        factorial_words.described(result),
        *factorial_words.conclusion(result),
        list(factorial_words.notes(result)),
        {
            name: table(anova[anova["measure"] == measure], [effect, *_ANOVA], by=None)
            for measure, name in MEASURE_NAMES.items()
        },
        table(contrasts.assign(effect=contrasts["effect"].map(labels)), _CONTRASTS, by="effect"),
        _means(result),
    )


def _means(result: Factorial) -> TableView:
    means = result.cell_means
    errors = means.loc[means["measure"] == "error", "mean"].to_numpy()
    rows = means[means["measure"] == "rt_ms"].assign(_errors=errors)
    names = [words(name, result.column_of(name)) for name in result.design.factors]
    return table(rows, [*names, *_MEANS], by=None)


_INTERVAL = ColumnView("95% CI", lambda row: f.interval(row["ci_low"], row["ci_high"]))
_ANOVA = [
    figure("F", "F", f.hundredths),
    ColumnView("df", lambda row: f"{row['df1']}, {row['df2']}"),
    figure("ε", "epsilon", lambda value: f.MISSING if value == 1 else f.coefficient(value)),
    figure("p", "p_gg", f.p_value),
    figure("Generalised η²", "ges", lambda value: f.coefficient(value, 3)),
    figure("Partial η²", "pes", lambda value: f.coefficient(value, 3)),
]
_CONTRASTS = [
    ColumnView("Difference", factorial_words.contrast_name, numeric=False),
    figure("ms", "difference", f.tenths),
    _INTERVAL,
    figure("t", "t", f.hundredths),
    figure("df", "df", f.degrees),
    figure("p, Holm", "p_holm", f.p_value),
    figure("d", "d", f.hundredths),
    figure("BF₁₀", "bf10", f.bayes),
]
_MEANS = [
    figure("N", "participants"),
    figure("Trials", "trials"),
    figure("Mean RT, ms", "mean", f.tenths),
    _INTERVAL,
    figure("SD", "sd", f.tenths),
    figure("Errors", "_errors", f.percent),
]

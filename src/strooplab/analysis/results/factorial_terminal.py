"""A design's analysis as the tables that the terminal shows."""

from collections.abc import Iterator

from strooplab.analysis.results import factorial_words as words
from strooplab.analysis.results.factorial import Factorial
from strooplab.text import numbers as f

MOST_ROWS = 24
TextTable = tuple[list[str], list[list[str]]]  # the header and the rows


def tables(result: Factorial) -> Iterator[TextTable]:
    if 0 < len(result.cell_means) <= MOST_ROWS * len(words.MEASURE_NAMES):
        yield _means(result)
    for measure, name in words.MEASURE_NAMES.items():
        rows = result.anova[result.anova["measure"] == measure].to_dict("records")
        yield (
            [name, "F", "df", "ε", "p", "ges", "pes"],
            [
                [
                    words.label(result, row["effect"]),
                    f.number(row["F"], 3),
                    f"{row['df1']}, {row['df2']}",
                    f.MISSING if row["epsilon"] == 1 else f.coefficient(row["epsilon"]),
                    f.p_value(row["p_gg"]),
                    f.coefficient(row["ges"], 4),
                    f.coefficient(row["pes"], 4),
                ]
                for row in rows
            ],
        )
    if not result.problem:
        yield _follow_ups(result)


def _means(result: Factorial) -> TextTable:
    table, names = result.cell_means, list(map(result.column_of, result.design.factors))
    rts, errors = (table[table["measure"] == m].to_dict("records") for m in ("rt_ms", "error"))
    return (
        [", ".join(result.design.factors), "N", "mean RT, ms", "errors"],
        [
            [
                ", ".join(row[name] for name in names),
                f"{row['participants']:,}",
                f.tenths(row["mean"]),
                f.percent(wrong["mean"]),
            ]
            for row, wrong in zip(rts, errors, strict=True)
        ],
    )


def _follow_ups(result: Factorial) -> TextTable:
    """Those of the headline effect, and of each clear one. The JSON and the report have all."""
    rows = []
    for effect, factors in result.effects.items():
        if effect == result.headline or words.is_clear(words.term(result, effect)):
            for depth in range(max(len(factors) - 1, 1), len(factors) + 1):
                own = words.family(result, effect, depth)
                rows += own if len(own) <= MOST_ROWS else []
    return (
        ["follow-up", "ms", "95% CI", "t", "df", "p (Holm)", "BF10"],
        [
            [
                words.contrast_name(row),
                f.hundredths(row["difference"]),
                f.interval(row["ci_low"], row["ci_high"]),
                f.number(row["t"], 3),
                f.degrees(row["df"]),
                f.p_value(row["p_holm"]),
                f.bayes(row["bf10"]),
            ]
            for row in rows
        ],
    )

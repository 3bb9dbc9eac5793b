"""True effects, equivalence and rank tests as the text tables that the terminal shows."""

from collections.abc import Iterator, Mapping
from typing import Any

import pandas as pd

from strooplab.analysis.core.stats import ALPHA
from strooplab.analysis.results import true_words
from strooplab.analysis.results.factorial_terminal import TextTable
from strooplab.analysis.results.summary import Summary
from strooplab.text import numbers as f

Record = Mapping[Any, Any]


def true_effect_tables(summary: Summary) -> Iterator[TextTable]:
    found = summary.true_effects
    own = found.people.groupby(["variant", "effect"], sort=False)["shrunken_ms"]
    spans = {key: f"{f.hundredths(ms.min())} to {f.hundredths(ms.max())}" for key, ms in own}
    rows = [
        [
            f"{row['variant']}: {summary.label(row['variant'], row['effect'])}"
            + f", session {row['session']}" * (row["session"] != "all"),
            *(f.hundredths(row[name]) for name in ("ms", "se_ms", "true_sd_ms")),
            f.interval(row["true_sd_ci_low_ms"], row["true_sd_ci_high_ms"]),
            f.hundredths(row["trial_sd_ms"]),
        ]
        for row in found.effects.to_dict("records")
    ]
    yield ["effect", "ms", "SE", "true SD", "its 95% CI", "trial SD"], rows
    yield (
        ["people's shrunken effects", "ms"],
        [[f"{v}: {summary.label(str(v), str(e))}", span] for (v, e), span in spans.items()],
    )
    pairs = true_words.main_pairs(found, summary.headline)
    for measure, scale in true_words.SCALES.items():
        rows = [
            [
                true_words.pair_name(row, summary.label),
                f"{row['participants']:,}",
                f.coefficient(row["raw_r"]),
                f.MISSING if true_words.is_open(row) else f.coefficient(row["r"]),
                true_words.r_interval(row),
            ]
            for row in pairs[pairs["measure"] == measure].to_dict("records")
        ]
        yield [f"correlation {scale}", "N", "observed r", "true r", "95% CI"], rows


def _name(row: Record) -> str:
    return f"{row['variant']}: {row['name']}"


def equivalence_verdict(row: Record) -> str:
    if pd.isna(row["p_equivalence"]):
        return f.MISSING
    if row["p_equivalence"] < ALPHA:
        return "within"
    beyond = row["ci90_low"] > row["margin_ms"] or row["ci90_high"] < -row["margin_ms"]
    return "beyond" if beyond else "undecided"


def equivalence_table(evidence: pd.DataFrame) -> TextTable:
    rows = [
        [
            _name(row),
            f.tenths(row["ms"]),
            f.interval(row["ci90_low"], row["ci90_high"]),
            f.p_value(row["p_equivalence"]),
            equivalence_verdict(row),
        ]
        for row in evidence.to_dict("records")
    ]
    return ["difference", "ms", "90% CI", "p", "the margin"], rows


def rank_tables(evidence: pd.DataFrame) -> Iterator[TextTable]:
    def count(value: float) -> str:
        return f.degrees(value) if pd.notna(value) else f.MISSING

    paired, groups = (
        evidence[evidence[name].notna()].to_dict("records") for name in ("p_sign", "p_mann_whitney")
    )
    yield (
        ["difference", "median", "above 0", "sign p", "Wilcoxon V", "p"],
        [
            [
                *(_name(row), f.tenths(row["median_ms"])),
                f"{count(row['above_zero'])} of {row['participants']}",
                *(f.p_value(row["p_sign"]), count(row["wilcoxon_v"]), f.p_value(row["p_wilcoxon"])),
            ]
            for row in paired
        ],
    )
    yield (
        ["two groups", "medians", "Mann-Whitney U", "p"],
        [
            [
                _name(row),
                f"{f.tenths(row['median_ms'])} and {f.tenths(row['versus_median_ms'])}",
                *(count(row["mann_whitney_u"]), f.p_value(row["p_mann_whitney"])),
            ]
            for row in groups
        ],
    )

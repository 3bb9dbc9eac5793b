"""Each t test of RTs in ms, with its Bayes factor, test of equivalence and tests by rank."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from strooplab.analysis.core import evidence
from strooplab.analysis.core.stats import Floats, Record
from strooplab.analysis.measures import comparison
from strooplab.analysis.results.factorial import contrast_name
from strooplab.analysis.results.summary import Summary
from strooplab.text.messages import Text, message

_OF_T = ["participants", "ms", "t", "df", "p", "bf10"]
COLUMNS = [
    *("test", "variant", "name", *_OF_T, "margin_ms", "ci90_low", "ci90_high", "p_equivalence"),
    *("median_ms", "versus_median_ms", "above_zero", "p_sign", "wilcoxon_v", "p_wilcoxon"),
    *("mann_whitney_u", "p_mann_whitney", "exact"),
]


def evidence_table(summary: Summary) -> pd.DataFrame:
    """One person's test is over their trials, and has no row here. A `name` is a `Text`."""
    margin, rows = summary.asked.equivalence, []
    for (test, variant, name), row, samples in _tests(summary):
        if row["participants"] > 1:
            own = {"test": test, "variant": variant, "name": name, **{k: row[k] for k in _OF_T}}
            if margin is not None:
                df = row.get("df_of_se", row["df"])  # between groups, both are Welch's
                found = evidence.equivalence(row["ms"], row["se"], df, margin)
                own |= {"margin_ms": margin, **{k: float(v) for k, v in found.items()}}
            rows.append(own | _by_rank(samples))
    return pd.DataFrame(rows, columns=COLUMNS)


def _tests(summary: Summary) -> Iterator[tuple[tuple[str, str, Text], Record, list[Floats]]]:
    for result in summary.factorials:
        leading = result.leading_follow_ups
        table = result.follow_ups.assign(se=leading["se"], df_of_se=leading["df"])
        rows = table[table["measure"] == "rt_ms"].to_dict("records")
        for row, samples in zip(rows, result.follow_up_scores(), strict=True):
            name = contrast_name(row)
            yield ("follow-up", result.variant, name), {**row, "ms": row["difference"]}, samples
    groups = summary.person_effects.groupby(["variant", "effect"], observed=True)
    own = {key: rows.set_index("participant")["ms"] for key, rows in groups}
    for row in summary.effects.to_dict("records"):
        key, se = (row["variant"], row["effect"]), row["sd_ms"] / max(row["participants"], 1) ** 0.5
        yield (
            ("effect", row["variant"], summary.label(*key)),
            {**row, "se": se},
            [own[key].to_numpy()],
        )
    pairs = summary.comparisons[summary.comparisons["measure"] == next(iter(comparison.MEASURES))]
    for row in pairs.to_dict("records"):
        first, second = (own[row[side], row["effect"]] for side in ("variant", "versus"))
        name = message(
            "terms.less_that_in",
            effect=summary.label(row["variant"], row["effect"]),
            versus=row["versus"],
        )
        more = {"ms": row["difference"], "se": row["sd"] / max(row["participants"], 1) ** 0.5}
        yield ("comparison", row["variant"], name), {**row, **more}, [(first - second).to_numpy()]


def _by_rank(samples: list[Floats]) -> dict[str, Any]:
    medians = dict(zip(("median_ms", "versus_median_ms"), map(np.nanmedian, samples), strict=False))
    if len(samples) == 2:
        test = evidence.mann_whitney(*samples)
        return medians | {
            "mann_whitney_u": test.statistic,
            "p_mann_whitney": test.p,
            "exact": test.exact,
        }
    if not samples:
        return {}
    sign, test = evidence.sign_test(*samples), evidence.wilcoxon(*samples)
    found = {"above_zero": sign.statistic, "p_sign": sign.p, "wilcoxon_v": test.statistic}
    return medians | found | {"p_wilcoxon": test.p, "exact": test.exact}

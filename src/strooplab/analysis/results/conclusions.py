"""What the comparison of variants shows, in the words that report, terminal and JSON share.

A slower task leaves room for a larger effect, so a difference in ms can vanish in proportion to the
baseline RT, and the other way round. Every conclusion therefore speaks of both scales.
"""

from collections.abc import Iterator, Mapping
from typing import Any

import pandas as pd

from strooplab.analysis.core.stats import ALPHA
from strooplab.analysis.measures import comparison
from strooplab.analysis.measures.order_effects import TERMS
from strooplab.analysis.results.caveats import LABELS
from strooplab.text.english import counted, listed

SCALES = {"ms": "in ms", "proportion": "in proportion to baseline RT"}
# What a difference is shown in, and the factor that gives it.
UNITS = {"ms": ("ms", 1), "proportion": ("points", 100)}
_BOTH = " and ".join(SCALES.values())
_EITHER = " or ".join(SCALES.values())
_WHY = "An effect in ms tends to grow with a task’s RT, so say which scale you mean."


def about_variants(comparisons: pd.DataFrame) -> list[str]:
    pairs = comparison.side_by_side(comparisons).dropna(subset=comparison.SIGNS, how="all")
    if pairs.empty:
        return []
    effect = LABELS[pairs["effect"].iloc[0]]
    if len(pairs) == 1:
        return _one_pair(pairs.to_dict("records")[0], effect)
    ms, proportion = (differing(pairs[sign]) for sign in comparison.SIGNS)
    return [
        f"Of {len(pairs)} pairs of variants, the {effect} clearly differs in {ms} when measured "
        f"in ms, and in {proportion} when measured {SCALES['proportion']}.",
        *agreement(pairs),
        *[_WHY] * bool(pairs["scales_disagree"].any()),
    ]


def differing(signs: pd.Series) -> str:
    """How many pairs differ on one scale."""
    tested = f" of the {signs.count()} that can be tested" * bool(signs.hasnans)
    return f"{int(signs.abs().sum()) or 'none'}{tested}"


def agreement(pairs: pd.DataFrame) -> Iterator[str]:
    """Whether the scales disagree, for the rows of `comparison.side_by_side`."""
    opposite = int((pairs["sign_ms"] * pairs["sign_proportion"] < 0).sum())
    if count := int(pairs["scales_disagree"].sum()):
        reverse = f", and point opposite ways on {opposite}" * bool(opposite)
        yield f"The two scales disagree on {counted(count, 'pair')}{reverse}."
    elif pairs[comparison.SIGNS].notna().all(axis=None):
        yield "The two scales agree on every pair."


def _one_pair(pair: Mapping[Any, Any], effect: str) -> list[str]:
    def verdict(measure: str) -> str:
        first, second, sign = pair["variant"], pair["versus"], pair[f"sign_{measure}"]
        if pd.isna(sign):
            return f"cannot be compared between {first} and {second}"
        if not sign:
            return f"does not clearly differ between {first} and {second}"
        larger, smaller = (first, second) if sign > 0 else (second, first)
        return f"is clearly larger in {larger} than in {smaller}"

    ms, proportion = map(verdict, SCALES)
    if ms == proportion:
        return [f"The {effect} {ms}, {f'both {_BOTH}' if pair['sign_ms'] else _EITHER}."]
    each = f"In ms, the {effect} {ms}; {SCALES['proportion']}, it {proportion}."
    return ["The two scales disagree.", each, _WHY] if pair["scales_disagree"] else [each]


def about_order(tests: pd.DataFrame, studies: list[str]) -> Iterator[tuple[str, bool]]:
    """A conclusion for each counterbalanced study, and whether its order mattered."""
    for study in studies:
        rows = tests[tests["study"] == study]
        parts = f"The order of the parts{f' of {study}' * (len(studies) > 1)}"
        if rows.empty:
            need = "two orders or more, and more participants with every part than orders"
            yield f"{parts} was counterbalanced, but cannot be tested: that takes {need}.", False
            continue
        effect, clear = LABELS[rows["effect"].iloc[0]], rows[rows["p_holm"] < ALPHA]
        found = [
            f"{SCALES[str(measure)]} ({listed(map(TERMS.get, own['term']))})"
            for measure, own in clear.groupby("measure")
        ]
        rest = [
            SCALES[name] for name in rows["measure"].unique() if name not in {*clear["measure"]}
        ]
        if not found:
            yield f"{parts} did not clearly change the {effect}, {' or '.join(rest)}.", False
            continue
        disagree = f", but not {rest[0]}, so the two scales disagree" if rest else ""
        yield (
            f"{parts} clearly changed the {effect} {' and '.join(found)}{disagree}. The "
            "differences between variants are averages over the orders.",
            True,
        )

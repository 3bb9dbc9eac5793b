"""Whether the effect differs between variants, and whether their order mattered.

A slower task leaves room for a larger effect, so a difference in ms can vanish in proportion to the
baseline RT, and the other way round. Every conclusion therefore speaks of both scales.
"""

from collections.abc import Iterator

import pandas as pd

from strooplab.analysis.core import columns
from strooplab.analysis.core.stats import ALPHA
from strooplab.analysis.measures import comparison
from strooplab.analysis.measures.games import LABELS
from strooplab.analysis.measures.order_effects import TERMS
from strooplab.analysis.presentation.sentences.phrases import (
    f_test,
    remarked,
    scale_name,
    statistics,
)
from strooplab.analysis.results.differences import scale_verdict
from strooplab.analysis.results.summary import Summary
from strooplab.text import numbers as f
from strooplab.text.messages import Message, joined, listed, message

FACTORS = {"ms": 1, "proportion": 100}  # a proportion is shown in percentage points


def tested_pairs(summary: Summary) -> pd.DataFrame:
    pairs = comparison.side_by_side(summary.comparisons)
    return pairs.dropna(subset=comparison.SIGNS, how="all")


def conclusions(summary: Summary) -> list[Message]:
    """One pair has the verdicts that a class's projector shows. More pairs are counted."""
    pairs = tested_pairs(summary)
    if len(pairs) != 1:
        why = [message("findings.pairs.say_which_scale")] if pairs["scales_disagree"].any() else []
        return [*omnibus(summary), *counts(pairs), *why]
    (pair,) = pairs.to_dict("records")
    names, effect = [summary.title(pair[side]) for side in ("variant", "versus")], pair["effect"]
    verdicts = [scale_verdict(s, pair[f"difference_{s}"], pair[f"p_holm_{s}"]) for s in FACTORS]
    return [
        message("findings.pairs.one", effect=LABELS[effect], first=names[0], second=names[1]),
        *(verdict.sentence(names, effect) for verdict in verdicts),
        *([message("difference.disagree")] if pair["scales_disagree"] else []),
    ]


def in_plain_words(summary: Summary) -> list[Message]:
    """The conclusions without their statistics, for the report's opening."""
    pairs = tested_pairs(summary)
    if len(pairs) < 2:
        return conclusions(summary) if len(pairs) else []
    said = []
    for scale in FACTORS:
        signs = pairs[f"sign_{scale}"].dropna()
        key = "findings.pairs.plain_some" if signs.any() else "findings.pairs.plain_none"
        values = {"n": int(signs.abs().sum()), "of": len(signs)}
        said.append(message(key, scale=message(f"difference.in_{scale}"), **values))
    return [*said, message("difference.disagree")] if pairs["scales_disagree"].any() else said


def omnibus(summary: Summary) -> Iterator[Message]:
    """Whether three or more variants differ at all, on each scale."""
    for row in summary.omnibus.dropna(subset="F").to_dict("records"):
        corrected = {df: row[df] * row["epsilon"] for df in ("df1", "df2")}
        verdict = "clear" if row["p_gg"] < ALPHA else "unclear"
        yield message(
            f"findings.pairs.omnibus_{verdict}",
            variants=row["variants"],
            effect=LABELS[row["effect"]],
            scale=scale_name(row["measure"]),
            test=statistics(f_test(row | corrected), f.p_is(row["p_gg"])),
        )


def counts(pairs: pd.DataFrame) -> Iterator[Message]:
    """How many of several `tested_pairs` differ on each scale, and whether the scales agree."""
    if len(pairs) < 2:
        return
    ms, proportion = (_differing(pairs[sign]) for sign in comparison.SIGNS)
    effect = LABELS[pairs["effect"].iloc[0]]
    yield message("findings.pairs.count", n=len(pairs), effect=effect, ms=ms, proportion=proportion)
    opposite = (pairs["sign_ms"] * pairs["sign_proportion"] < 0).sum()
    if count := pairs["scales_disagree"].sum():
        key = "findings.pairs.opposite" if opposite else "findings.pairs.disagree"
        yield message(key, n=count, opposite=opposite)
    elif pairs[comparison.SIGNS].notna().all(axis=None):
        yield message("findings.pairs.agree")


def _differing(signs: pd.Series) -> object:
    count = int(signs.abs().sum()) or message("findings.pairs.none")
    return (
        message("findings.pairs.of_testable", n=count, of=signs.count()) if signs.hasnans else count
    )


def caveat(summary: Summary) -> Message:
    of_cards = [message("caveats.variants.meschugge")]
    has_cards = columns.filled(summary.scored, "hand").any()
    return joined([message("caveats.variants.not_the_same"), *(of_cards if has_cards else [])])


def about_order(summary: Summary) -> Iterator[tuple[Message, bool]]:
    """A conclusion for each counterbalanced study, and whether its order mattered."""
    for study in summary.orders:
        rows = summary.order_effects[summary.order_effects["study"] == study]
        key = "findings.order.of_study" if len(summary.orders) > 1 else "findings.order.of_parts"
        order = message(key, study=study)
        if rows.empty:
            yield message("findings.order.untested", order=order), False
            continue
        effect, clear = LABELS[rows["effect"].iloc[0]], rows[rows["p_holm"] < ALPHA]
        found = [
            remarked(scale_name(measure), listed(map(TERMS.get, own["term"])))
            for measure, own in clear.groupby("measure")
        ]
        rest = [scale_name(n) for n in rows["measure"].unique() if n not in {*clear["measure"]}]
        key = "findings.order.on_one_scale" if rest else "findings.order.mattered"
        values = {"effect": effect, "found": listed(found), "rest": listed(rest, 2, "or")}
        key = key if found else "findings.order.unclear"
        yield message(key, order=order, **values), bool(found)

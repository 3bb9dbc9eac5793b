"""People's true effects and their correlations, in words."""

from collections.abc import Iterator, Sequence

import pandas as pd

from strooplab.analysis.core.stats import MAD_TO_SD, NO_SPREAD, Record
from strooplab.analysis.models.hierarchical import MIN_PEOPLE
from strooplab.analysis.presentation.sentences.phrases import (
    in_variant,
    interval_of,
    scale_name,
    statistics,
)
from strooplab.analysis.results.summary import Summary
from strooplab.text import numbers as f
from strooplab.text.messages import Message, Text, joined, message
from strooplab.text.numbers import Numeral

SCALES = ("rt_ms", "log_rt")
_PAIR = ["between", "variant", "effect", "versus", "versus_effect"]
_MOST_TOLD = 6  # correlations in sentences; the tables have all
_FAR_SDS = 6  # robust ones


def gaps(summary: Summary) -> Iterator[Message]:
    if not summary.asked.true_effects:
        return
    found = summary.true_effects
    fitted = set(found.effects["variant"])
    for variant in (unfitted := [name for name in summary.headline if name not in fitted]):
        yield message("caveats.true.none_in", variant=variant, least=MIN_PEOPLE)
    if not (fitted or unfitted):
        yield message("caveats.true.none", least=MIN_PEOPLE)
    for name in summary.asked.correlate:
        if fitted and name not in set(found.correlations["versus"]):
            yield message("caveats.true.not_correlated", name=name, least=MIN_PEOPLE)


def far_values(traits: pd.DataFrame) -> Iterator[Message]:
    """One mistyped score can turn a correlation round."""
    for name, values in traits.items():
        distance = (values - (median := values.median())).abs()
        spread = MAD_TO_SD * distance.median()
        for who, value in values[(distance > _FAR_SDS * spread) & (spread > NO_SPREAD)][:5].items():
            yield message("caveats.true.far_value", name=name, value=value, who=who, median=median)


def conclusions(summary: Summary) -> Iterator[Message]:
    """About the designs' own effects, and then each variant's headline effect."""
    effects = summary.true_effects.effects
    for row in effects[effects["session"] == "all"].to_dict("records"):
        variant, low = row["variant"], row["true_sd_ci_low_ms"]
        if is_main(summary, variant, row["effect"]):
            yield message(
                "findings.true.differ" if low > 0 else "findings.true.noise",
                variant=summary.title(variant),
                effect=summary.label(variant, row["effect"]),
                sd=f.tenths(row["true_sd_ms"]),
                interval=interval_of(low, row["true_sd_ci_high_ms"]),
            )
    pairs = list(main_pairs(summary).groupby(_PAIR, sort=False))
    for _, rows in pairs if len(pairs) <= _MOST_TOLD else ():
        yield _correlated(rows.to_dict("records"), summary)


def is_main(summary: Summary, variant: str, effect: str) -> bool:
    return effect in summary.design_labels or summary.headline.get(variant, effect) == effect


def drawn(summary: Summary) -> pd.DataFrame:
    """People's scores on each variant's first main effect, which is its design's if it has one."""
    own = summary.true_effects.people
    own = own.loc[[is_main(summary, *pair) for pair in own[["variant", "effect"]].to_numpy()]]
    return own[own["effect"] == own.groupby("variant")["effect"].transform("first")]


def main_pairs(summary: Summary) -> pd.DataFrame:
    """The correlations between variants, and the other ones of the headline effects."""
    table = summary.true_effects.correlations
    main = [
        between == "variants" or is_main(summary, variant, effect)
        for between, variant, effect in table[_PAIR[:3]].to_numpy()
    ]
    return table.loc[main]


def pair_name(summary: Summary, row: Record) -> Message:
    own = in_variant(summary.label(row["variant"], row["effect"]), summary.title(row["variant"]))
    other: Text = row["versus"] if row["between"] == "column" else summary.title(row["versus"])
    if row["between"] == "sessions":
        return message("findings.true.of_sessions", first=own)
    if row["between"] != "column" and row["effect"] != row["versus_effect"]:
        other = in_variant(summary.label(row["versus"], row["versus_effect"]), other)
    return message("findings.true.pair", first=own, second=other)


def is_open(row: Record) -> bool:
    """Whether every correlation fits the data, so that the estimate means nothing."""
    return bool(row["ci_low"] <= -1 and row["ci_high"] >= 1)


def _sign(row: Record) -> str:
    return "positive" if row["ci_low"] > 0 else "negative" if row["ci_high"] < 0 else "unclear"


def _correlated(rows: Sequence[Record], summary: Summary) -> Message:
    pair = pair_name(summary, rows[0])

    def verdict(row: Record) -> Message:
        r: str = Numeral(f"r = {f.coefficient(row['r'])}") if pd.notna(row["r"]) else ""
        ends = message("terms.interval", ends=f.coefficients(row["ci_low"], row["ci_high"]))
        kind, scale = "open" if is_open(row) else _sign(row), scale_name(row["measure"])
        return message(f"findings.r.{kind}", pair=pair, scale=scale, figures=statistics(r, ends))

    if all(map(is_open, rows)):
        return message("findings.true.cannot_tell", pair=pair)
    disagree = message("findings.true.disagree") if len(set(map(_sign, rows))) > 1 else ""
    return joined([*map(verdict, rows), disagree])

"""People's true effects in words and as text tables, for the terminal, the JSON and the report."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

import pandas as pd

from strooplab.analysis.models.hierarchical import MIN_PEOPLE, TrueEffects
from strooplab.text import numbers as f

Label = Callable[[str, str], str]  # an effect's name, from its variant and its key
Record = Mapping[Any, Any]
SCALES = {"rt_ms": "in ms", "log_rt": "in log RT"}
SPEED = (
    "Slower people have larger effects in ms in every task, which alone makes such effects "
    "correlate. In log RT that is taken out."
)
_PAIR = ["between", "variant", "effect", "versus", "versus_effect"]
_MOST_TOLD = 6  # correlations in sentences; the tables have all


def gaps(found: TrueEffects, headline: Mapping[str, str], traits: Sequence[str]) -> Iterator[str]:
    fitted = set(found.effects["variant"])
    for variant in [name for name in headline if name not in fitted] or [""] * (not fitted):
        yield (
            f"No true effects{f' in {variant}' * bool(variant)}: that takes {MIN_PEOPLE} people "
            "with RTs that vary in two of the conditions congruent, neutral and incongruent, "
            "or in two levels of a within factor."
        )
    for name in (
        name for name in traits if fitted and name not in set(found.correlations["versus"])
    ):
        yield f"'{name}' is not correlated: that takes {MIN_PEOPLE} people whose values differ."


def conclusions(found: TrueEffects, headline: Mapping[str, str], label: Label) -> Iterator[str]:
    """About each variant's headline effect, or all of its design's if it has none."""
    for row in found.effects[found.effects["session"] == "all"].to_dict("records"):
        if headline.get(row["variant"], row["effect"]) == row["effect"]:
            yield _spread(row, label(row["variant"], row["effect"]))
    pairs = list(main_pairs(found, headline).groupby(_PAIR, sort=False))
    for _, rows in pairs if len(pairs) <= _MOST_TOLD else ():
        yield _correlated(rows.to_dict("records"), label)


def main_pairs(found: TrueEffects, headline: Mapping[str, str]) -> pd.DataFrame:
    """The correlations between variants, and the other ones of the headline effects."""
    table = found.correlations
    main = [
        between == "variants" or headline.get(variant, effect) == effect
        for between, variant, effect in table[_PAIR[:3]].to_numpy()
    ]
    return table.loc[main]


def _spread(row: Record, effect: str) -> str:
    low, high = row["true_sd_ci_low_ms"], row["true_sd_ci_high_ms"]
    sd = f"{f.tenths(row['true_sd_ms'])} ms, 95% CI {f.interval(low, high)}"
    if low > 0:
        return f"In {row['variant']}, people differ in their true {effect}, with an SD of {sd}."
    return (
        f"In {row['variant']}, differences between people in the {effect} cannot be told from "
        f"trial noise: their true SD is {sd}."
    )


def pair_name(row: Record, label: Label) -> str:
    own = f"{label(row['variant'], row['effect'])} in {row['variant']}"
    if row["between"] == "sessions":
        return f"{own}, first with second session"
    if row["between"] == "column":
        return f"{own} with {row['versus']}"
    same = row["effect"] == row["versus_effect"]
    other = "" if same else f"{label(row['versus'], row['versus_effect'])} in "
    return f"{own} with {other}{row['versus']}"


def is_open(row: Record) -> bool:
    """Whether every correlation fits the data, so that the estimate means nothing."""
    return bool(row["ci_low"] <= -1 and row["ci_high"] >= 1)


def _sign(row: Record) -> int:
    return int(row["ci_low"] > 0) - int(row["ci_high"] < 0)


def _correlated(rows: Sequence[Record], label: Label) -> str:
    def verdict(row: Record) -> str:
        scale = SCALES[row["measure"]]
        if is_open(row):
            return f"cannot be estimated {scale}"
        word = {1: "clearly positive", -1: "clearly negative", 0: "not clearly different from 0"}
        size = f"r = {f.coefficient(row['r'])}, " * bool(pd.notna(row["r"]))
        return f"is {word[_sign(row)]} {scale} ({size}95% CI {r_interval(row)})"

    if all(map(is_open, rows)):
        return f"These data cannot tell the true correlation of the {pair_name(rows[0], label)}."
    disagree = " The two scales disagree." * (len(set(map(_sign, rows))) > 1)
    told = ", and ".join(map(verdict, rows))
    return f"The true correlation of the {pair_name(rows[0], label)} {told}.{disagree}"


def r_interval(row: Record) -> str:
    return f"[{f.coefficient(row['ci_low'])}, {f.coefficient(row['ci_high'])}]"

"""Variants compared within participants."""

from itertools import combinations

import numpy as np
import pandas as pd

from strooplab.analysis.core.stats import ALPHA, NO_SPREAD, holm, one_sample

# Each measure's column of estimates and of standard errors.
MEASURES = {"ms": ("ms", "se"), "proportion": ("proportion", "proportion_se")}
SIGNS = [f"sign_{measure}" for measure in MEASURES]
MAX_VARIANTS = 30


COLUMNS = {
    **dict.fromkeys(["variant", "versus", "effect", "measure"], "str"),
    "participants": "int",
    **dict.fromkeys(
        ["difference", "sd", "ci_low", "ci_high", "t", "df", "p", "dz", "bf10", "p_holm"], "float"
    ),
    "scales_disagree": "bool",
}
_PAIR = ["variant", "versus", "effect"]


def compared_effect(person_effects: pd.DataFrame) -> pd.DataFrame:
    """The rows of the effect that most variants have."""
    known = person_effects[person_effects["ms"].notna()]
    candidates = [known[known["effect"] == name] for name in ("interference", "stroop_effect")]
    return max(candidates, key=lambda rows: rows["variant"].nunique())


def compare(person_effects: pd.DataFrame) -> pd.DataFrame:
    """Every pair of variants, by the effect that most of them have, in ms and in proportion.

    Holm's correction runs over the pairs, for each measure.
    """
    effects = compared_effect(person_effects)
    variants = list(effects["variant"].drop_duplicates().sort_values())
    if not 2 <= len(variants) <= MAX_VARIANTS:
        return pd.DataFrame(columns=list(COLUMNS)).astype(COLUMNS)
    order = pd.DataFrame(
        list(combinations(variants, 2)), columns=["variant", "versus"], dtype="str"
    )
    effects = effects.astype({"variant": "str"})
    both = order.merge(effects, on="variant").merge(
        effects.rename(columns={"variant": "versus"}),
        on=["versus", "participant", "effect"],
        suffixes=("", "_versus"),
    )
    tables = []
    for measure, (value, se) in MEASURES.items():
        first, second = both[se] ** 2, both[f"{se}_versus"] ** 2
        differences = both[_PAIR].assign(
            difference=both[value] - both[f"{value}_versus"],
            se=np.sqrt(first + second),
            df=(first + second) ** 2 / (first**2 / both["df"] + second**2 / both["df_versus"]),
        )
        table = order.merge(one_sample(differences, _PAIR, "difference"))
        table.insert(len(_PAIR), "measure", measure)
        tables.append(table.assign(p_holm=holm(table["p"])).rename(columns={"mean": "difference"}))
    disagree = (_signs(tables[0]) - _signs(tables[1])).abs() > 0
    return pd.concat([each.assign(scales_disagree=disagree) for each in tables], ignore_index=True)


def _signs(rows: pd.DataFrame) -> pd.Series:
    """1 or -1 where the first variant's effect is clearly larger or smaller, else 0.

    NaN where there is no test, unless the two effects are exactly the same.
    """
    signs = rows["difference"].map(np.sign).where(rows["p_holm"] < ALPHA, 0)
    return signs.where(rows["p_holm"].notna() | (rows["difference"].abs() < NO_SPREAD))


def side_by_side(comparisons: pd.DataFrame) -> pd.DataFrame:
    """A row per pair. Its columns end in _ms and _proportion, and `sign` is among them."""
    signed = comparisons.assign(sign=_signs(comparisons))
    ms, proportion = (signed[signed["measure"] == measure] for measure in MEASURES)
    shared = [*_PAIR, "participants", "scales_disagree"]
    return ms.merge(proportion, on=shared, suffixes=("_ms", "_proportion"))

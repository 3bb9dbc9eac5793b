"""The omnibus test of whether three or more variants differ in their effect."""

from dataclasses import asdict

import pandas as pd

from strooplab.analysis.measures import comparison
from strooplab.analysis.models.anova import anova

COLUMNS = [
    *("effect", "measure", "variants", "participants"),
    *("F", "df1", "df2", "p", "epsilon", "p_gg", "pes"),
]


def omnibus_tests(person_effects: pd.DataFrame) -> pd.DataFrame:
    """A repeated-measures ANOVA on each scale, of those who have the effect in every variant."""
    effects, rows = comparison.compared_effect(person_effects), []
    for measure, (value, _) in comparison.MEASURES.items():
        scores = effects.pivot(index="participant", columns="variant", values=value)
        scores = scores.dropna(axis="columns", how="all").dropna()
        people, variants = scores.shape
        if people > 1 and 2 < variants <= comparison.MAX_VARIANTS:
            term = asdict(anova(scores, {"variant": variants})["variant"])
            which = {"effect": effects["effect"].iloc[0], "measure": measure}
            rows.append(term | which | {"variants": variants, "participants": people})
    return pd.DataFrame(rows, columns=COLUMNS)

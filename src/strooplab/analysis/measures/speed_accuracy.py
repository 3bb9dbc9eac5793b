"""Scores that fold errors into the RT, so that trading one for the other does not pay."""

import numpy as np
import pandas as pd

from strooplab.analysis.core import contrasts
from strooplab.analysis.core.columns import PERSON
from strooplab.analysis.core.contrasts import EFFECTS
from strooplab.analysis.core.stats import one_sample

MEASURES = ("mean_rt_ms", "ies_ms", "lisas_ms")


def with_scores(person_cells: pd.DataFrame, scored: pd.DataFrame) -> pd.DataFrame:
    """The cells with inverse efficiency and LISAS."""
    timed = scored.loc[scored["condition"] != "nogo", [*PERSON, "kept_ms", "correct"]]
    groups = timed.groupby(PERSON, observed=True)
    errors = groups["correct"].std()
    # Someone who made no error has nothing to weigh.
    weight = (groups["kept_ms"].std() / errors).where(errors != 0, 0).rename("weight")
    cells = person_cells.join(weight, on=PERSON)
    return person_cells.assign(
        ies_ms=cells["mean_rt_ms"] / cells["accuracy"],
        lisas_ms=cells["mean_rt_ms"] + cells["weight"] * (1 - cells["accuracy"]),
    )


def effects(cells: pd.DataFrame) -> pd.DataFrame:
    """The three effects in each measure, from `with_scores`."""
    tables = []
    for measure in MEASURES:
        # One person's trials give an interval for the mean RT alone.
        error = cells["error"] if measure == "mean_rt_ms" else np.nan
        own = contrasts.person_effects(
            cells.assign(mean_rt_ms=cells[measure], error=error), EFFECTS
        )
        table = one_sample(own, ["variant", "effect"], "ms")
        table.insert(2, "measure", measure.removesuffix("_ms"))
        tables.append(table.rename(columns=contrasts.IN_MS))
    return pd.concat(tables).sort_values(["variant", "effect"], kind="stable")

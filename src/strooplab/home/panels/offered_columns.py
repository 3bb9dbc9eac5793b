"""Which columns the Analyse panel offers as factors, and which as numbers to correlate."""

import numpy as np
import pandas as pd

from strooplab.analysis.core import factors
from strooplab.analysis.results.summary import Summary
from strooplab.data.readers.core.file_trials import as_numbers
from strooplab.data.readers.dataframes import text_cells
from strooplab.store.row import factor_name

MOST_LEVELS = 12  # beyond this, a column holds items, times or remarks
MOST_NUMBERED_GROUPS = 5  # beyond this, people's numbers are a measure such as age


def offered_columns(summary: Summary) -> dict[str, list[str]]:
    scored, sheet = summary.scored, summary.people.table
    within, of_people = [], {str(name): sheet[name] for name in sheet.columns}
    further = [name for name in factors.own_factors(scored) if not _is_read_already(scored, name)]
    for name in ("condition", "variant", "session", *further):
        levels = factors.levels_of(scored[name])
        people = levels.groupby(scored["participant"], observed=True)
        # A session is known by its time, so its levels are each person's first, second and so on.
        count = people.nunique().max() if name == "session" else levels.nunique()
        if people.nunique().max() > 1:
            within += [factor_name(name)] if count <= MOST_LEVELS else []
        elif name != "session":
            of_people.setdefault(factor_name(name), people.first())
    values = {name: factors.levels_of(column).dropna() for name, column in of_people.items()}
    return {
        "within": within,
        "between": [name for name, own in values.items() if _has_groups(own)],
        "correlate": [n for n, own in values.items() if own.nunique() > 2 and _has_numbers(own)],
    }


def _is_read_already(trials: pd.DataFrame, name: str) -> bool:
    """Whether the column only spells the conditions, or right and wrong, in its tool's own way."""
    return any(
        len(trials[[name, known]].drop_duplicates())
        == trials[name].nunique()
        == trials[known].nunique()
        for known in ("condition", "correct")
    )


def _has_groups(people: pd.Series) -> bool:
    most = MOST_NUMBERED_GROUPS if _has_numbers(people) else MOST_LEVELS
    return 1 < people.nunique() <= min(most, len(people) - 1)


def _has_numbers(people: pd.Series) -> bool:
    return not np.isnan(as_numbers(text_cells(people))).any()

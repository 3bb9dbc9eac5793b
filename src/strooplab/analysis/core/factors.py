"""A study's own columns as factors: their levels, and whether they vary within a person."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from strooplab.analysis.core import columns
from strooplab.analysis.core.columns import Mask
from strooplab.data.readers.dataframes import text_cells
from strooplab.store.row import REAL_SOA, is_own_column


def own_factors(trials: pd.DataFrame) -> list[str]:
    names = (name for name in trials.columns if isinstance(name, str))
    return [name for name in names if is_own_column(name) and name != REAL_SOA]


def have_any(trials: pd.DataFrame) -> Mask:
    """Which trials have a level of any of the study's own factors."""
    found = np.zeros(len(trials), bool)
    for name in own_factors(trials):
        is_text = isinstance(trials[name].dtype, pd.CategoricalDtype)
        filled = trials[name].notna().to_numpy()
        found |= (
            filled & columns.where(trials[name], lambda text: text != "") if is_text else filled
        )
    return found


def levels_of(column: pd.Series) -> pd.Series:
    """Any column as a factor: the levels that occur, as text and in order, and NaN for none."""
    cells = text_cells(column)
    levels = sorted(cells.counts(), key=columns.level_order)
    place = {level: code for code, level in enumerate(levels)}
    codes = np.array([place.get(text, -1) for text in cells.values])[cells.codes]
    factor = pd.Categorical.from_codes(codes, pd.Index(levels, dtype="str"))
    return pd.Series(factor, index=column.index, name=column.name)


def crossed(parts: Sequence[pd.Series], joint: str) -> pd.Series:
    """One factor from several that have no gaps, with the combinations that occur."""
    groups = pd.concat(parts, axis=1, keys=range(len(parts))).groupby(
        list(range(len(parts))), observed=True
    )
    keys = groups.size().index.to_frame().to_numpy()
    names = pd.Series([joint.join(filter(None, key)) for key in keys], dtype="str")
    # Two combinations can spell one name, as "a b" with "c" and "a" with "b c" do.
    names = names.mask(names.duplicated(), names + joint + names.index.astype("str"))
    factor = pd.Categorical.from_codes(groups.ngroup().to_numpy(), pd.Index(names))
    return pd.Series(factor, index=parts[0].index)


def by_kind(trials: pd.DataFrame) -> tuple[list[str], list[str]]:
    """The study's factors that have one level for each participant, and those that vary."""
    kinds: tuple[list[str], list[str]] = ([], [])
    for name in own_factors(trials):
        counts = levels_of(trials[name]).groupby(trials["participant"], observed=True).nunique()
        kinds[bool((counts > 1).any())].append(name)
    return kinds


def of_people(trials: pd.DataFrame, names: Sequence[str]) -> pd.DataFrame:
    """A row per participant, with their level of each of these factors."""
    levels = pd.DataFrame({name: levels_of(trials[name]) for name in names}, index=trials.index)
    people = levels.groupby(trials["participant"], observed=True).first().astype("str")
    return people.set_axis(people.index.astype("str"))

"""Gives a factor's level one spelling, where a spreadsheet has restyled it in some of the files."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np
import pandas as pd

from strooplab.data.readers.core.labels import level_key
from strooplab.data.readers.core.problems import quoted
from strooplab.store.row import is_own_column
from strooplab.text.messages import Message, message


def unify_levels(trials: pd.DataFrame) -> list[Message]:
    """Change the trials in place, and return a note on each column that was changed."""
    notes = []
    for name in ("condition", *filter(is_own_column, trials.columns)):
        column = trials[name]
        if not isinstance(column.dtype, pd.CategoricalDtype):
            continue
        levels, codes = column.cat.categories, column.cat.codes.to_numpy()
        if groups := list(_respelt(levels, codes, trials["file"].cat.codes.to_numpy())):
            target = np.arange(len(levels))
            for group in groups:
                target[group] = group[0]
            joined = pd.Categorical.from_codes(target[codes], levels)
            trials[name] = joined.remove_unused_categories()
            key = "reading.across.spellings" if groups[1:] else "reading.across.spelling"
            notes.append(message(key, name=name, values=quoted(levels[groups[0]])))
    return notes


def _respelt(levels: pd.Index, codes: np.ndarray, files: np.ndarray) -> Iterator[list[int]]:
    """The codes of each level that has several spellings, with the commonest first."""
    alike = defaultdict(list)
    for code, text in enumerate(levels):
        alike[level_key(text)].append(code)
    groups = [group for group in alike.values() if len(group) > 1]
    if not groups:
        return
    pairs = pd.DataFrame({"code": codes, "file": files}).drop_duplicates()
    homes = pairs.groupby("code")["file"].agg(list)
    for group in groups:
        used = [file for code in group for file in homes.get(code, [])]
        # Two spellings within one file, such as the items 1.1 and 1.10, were meant to differ.
        if len(set(used)) == len(used):
            yield sorted(group, key=lambda code: -len(homes.get(code, [])))

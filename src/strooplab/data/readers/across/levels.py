"""Gives a factor's level one spelling, where a spreadsheet has restyled it in some of the files."""

from collections import Counter, defaultdict
from collections.abc import Iterator

import numpy as np
import pandas as pd

from strooplab.data.readers.across.trial_groups import relabel
from strooplab.data.readers.core.labels import level_key
from strooplab.data.readers.core.problems import quoted
from strooplab.store.row import is_own_column
from strooplab.text.messages import Message, message


def unify_levels(trials: pd.DataFrame) -> list[Message]:
    """Change the trials in place, and return a note on each column that was changed."""
    notes = []
    for name in ("condition", *filter(is_own_column, trials.select_dtypes("category").columns)):
        if groups := list(_respelt(trials, name)):
            changes = [(np.flatnonzero(trials[name].isin(own)), own[0]) for own in groups]
            relabel(trials, name, changes)
            key = "reading.across.spellings" if groups[1:] else "reading.across.spelling"
            notes.append(message(key, name=name, values=quoted(groups[0])))
    return notes


def _respelt(trials: pd.DataFrame, name: str) -> Iterator[list[str]]:
    """The spellings of each level that has several, with the commonest first."""
    alike = defaultdict(list)
    for text in trials[name].cat.categories:
        alike[level_key(text)].append(text)
    if groups := [group for group in alike.values() if group[1:]]:
        homes = trials.groupby(name)["file"].unique()
        for group in groups:
            # Two spellings within one file, such as the items 1.1 and 1.10, were meant to differ.
            if max(Counter(file for text in group for file in homes[text]).values()) == 1:
                yield sorted(group, key=lambda text: -len(homes[text]))

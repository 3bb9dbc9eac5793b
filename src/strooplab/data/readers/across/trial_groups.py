"""Divides the trials into groups: those of one participant, session and variant in one file."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

Rows = NDArray[np.intp]
IDENTITY = ("participant", "session", "variant")


@dataclass(frozen=True)
class TrialGroup:
    rows: Rows  # positions among the trials, in the file's order
    file: str
    participant: str
    session: str
    variant: str

    @property
    def identity(self) -> tuple[str, str, str]:
        return self.participant, self.session, self.variant


def group_numbers(trials: pd.DataFrame, names: tuple[str, ...]) -> Rows:
    """A number for each combination of these categories, from 0 in order of appearance."""
    key = np.zeros(len(trials), np.int64)
    for name in names:
        key = key * len(trials[name].cat.categories) + trials[name].cat.codes.to_numpy()
    starts = np.flatnonzero(np.r_[True, key[1:] != key[:-1]])
    return np.repeat(pd.factorize(key[starts])[0], np.diff([*starts, len(key)]))


def trial_groups(trials: pd.DataFrame) -> list[TrialGroup]:
    numbers = group_numbers(trials, ("file", *IDENTITY))
    groups = np.split(np.argsort(numbers, kind="stable"), np.cumsum(np.bincount(numbers))[:-1])
    first = trials[["file", *IDENTITY]].iloc[[rows[0] for rows in groups]].to_numpy().tolist()
    return [TrialGroup(rows, *names) for rows, names in zip(groups, first, strict=True)]


def relabel(trials: pd.DataFrame, name: str, changes: list[tuple[Rows, str]]) -> None:
    """Give these rows another text in a categorical column."""
    if not changes:
        return
    column = trials[name].cat
    texts = sorted({*column.categories, *(text for _, text in changes)})
    place = {text: code for code, text in enumerate(texts)}
    codes = np.array([place[text] for text in column.categories])[column.codes.to_numpy()]
    for rows, text in changes:
        codes[rows] = place[text]
    renamed = pd.Categorical.from_codes(codes, pd.Index(texts, dtype="str"))
    trials[name] = renamed.remove_unused_categories()

"""The factors that follow from when things happened: the nth session, and the order of parts."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from strooplab.analysis.core import columns, factors
from strooplab.store.record import SessionRecord


def nth_session(trials: pd.DataFrame, records: Mapping[str, SessionRecord]) -> pd.Series:
    """Each person's sessions, counted from 1. Names that all share, such as pre and post, stay."""
    number, rank, names = _sessions(trials, records)
    if names.nunique() == rank.max() > 1 and not any(map(columns.is_time, names.unique())):
        return factors.levels_of(trials["session"])
    return factors.levels_of(pd.Series(rank[number], index=trials.index, name="session"))


def _sessions(
    trials: pd.DataFrame, records: Mapping[str, SessionRecord]
) -> tuple[np.ndarray, np.ndarray, pd.Series]:
    """A number for each trial's session; and for each of those, its rank and its name."""
    groups = trials.groupby(["participant", "session"], observed=True)
    heads = groups["file"].first().reset_index().astype("str")
    # A spreadsheet may have rewritten the time in the rows, but not that in the JSON file.
    own = [records.get(file) or SessionRecord() for file in heads["file"]]
    stored = [record.session for record in own]
    names = pd.Series(
        [
            was if columns.is_time(was) and not columns.is_time(name) else name
            for name, was in zip(heads["session"], stored, strict=True)
        ]
    )
    places = {name: n for n, name in enumerate(sorted(set(names), key=columns.chronological))}
    rank = names.map(places).groupby(heads["participant"]).rank(method="dense").to_numpy(int)
    rank = rank + [record.sessions_missing for record in own]
    return groups.ngroup().to_numpy(), rank, names


def order_of(
    trials: pd.DataFrame, candidates: Sequence[pd.Series], records: Mapping[str, SessionRecord]
) -> tuple[pd.Series, list[str]]:
    """By participant, the order in which they met the parts; and the factors that make the parts.

    These are the candidates whose levels come in long stretches. Someone who missed a part has no
    order. Rows count as they stand in the file, unless they have onset times.
    """
    number, rank, _ = _sessions(trials, records)
    person = trials["participant"].cat.codes.to_numpy()
    onset = np.nan_to_num(columns.numbers(trials, "onset_ms").to_numpy(), nan=np.inf)
    timed = np.bincount(number, np.isinf(onset)) == 0
    rows = np.lexsort((np.where(timed[number], onset, 0), rank[number], person))
    blocked = [
        each for each in candidates if _is_blocked(each.cat.codes.to_numpy()[rows], number[rows])
    ]
    if not blocked:
        return pd.Series(dtype="str"), []
    rows = rows[np.logical_and.reduce([each.notna().to_numpy()[rows] for each in blocked])]
    part = factors.crossed([each.iloc[rows] for each in blocked], " ")
    met = pd.DataFrame({"who": trials["participant"].iloc[rows], "part": part}).drop_duplicates()
    parts = met.astype("str").groupby("who")["part"]
    orders = parts.agg(" > ".join)[parts.size() == parts.size().max()]
    return orders, [str(each.name) for each in blocked]


def _is_blocked(codes: np.ndarray, session: np.ndarray) -> bool:
    known = codes >= 0
    codes, session = codes[known], session[known]
    changes = np.count_nonzero((codes[1:] != codes[:-1]) & (session[1:] == session[:-1]))
    return bool(len(np.unique(codes)) > 1 and changes <= len(codes) / 8)

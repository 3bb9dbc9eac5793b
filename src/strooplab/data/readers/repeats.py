"""The same trials met twice: a copied file, or one session saved in two forms."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from strooplab.data.readers.cells import Column
from strooplab.data.readers.finding import Found
from strooplab.data.readers.identity import in_name
from strooplab.data.readers.options import ReadOptions
from strooplab.data.readers.parts import Part
from strooplab.data.readers.problems import Ambiguous, counted, listed, quoted


@dataclass
class Copies:
    """Finds files with the same bytes, holding only a short key for each."""

    options: ReadOptions
    seen: dict[tuple[int, int], list[Found]] = field(default_factory=lambda: defaultdict(list))

    def original(self, file: Found, data: bytes) -> Found | None:
        alike = self.seen[len(data), hash(data[:2048] + data[-2048:])]
        for other in alike:
            names = [in_name(each.path, self.options) for each in (file, other)]
            # Names that say whose file it is are believed.
            if (names[0] == names[1] or not names[0]) and other.read() == data:
                return other
        alike.append(file)
        return None


def drop_nameless_copies(parts: list[Part], copies: dict[str, str]) -> list[Part]:
    """Where the file's name is the participant, a copy in another form would be another person."""
    seen: dict[bytes, str] = {}
    kept = []
    for part in parts:
        times, file = part.columns["rt_ms"], part.files[0]
        if part.nameless and not isinstance(times, Column) and np.unique(times).size > 5:
            original = seen.setdefault(np.nan_to_num(times).round().tobytes(), file)
            if original != file:
                copies[file] = original
                continue
        kept.append(part)
    return kept


def drop_repeats(trials: pd.DataFrame, foreign: Collection[str]) -> tuple[pd.DataFrame, list[str]]:
    """Where a session in one file is the whole or the start of that in another, keep the longer."""
    key = np.zeros(len(trials), np.int64)
    for name in ("participant", "session", "variant"):
        key = key * len(trials[name].cat.categories) + trials[name].cat.codes.to_numpy()
    files = trials["file"].cat.codes.to_numpy()
    starts = np.flatnonzero(np.r_[True, (key[1:] != key[:-1]) | (files[1:] != files[:-1])])
    runs = pd.DataFrame({"key": key[starts], "file": files[starts]}).drop_duplicates()
    shared = np.flatnonzero(np.isin(key, runs["key"][runs["key"].duplicated()]))
    keep = np.ones(len(trials), bool)
    repeated: dict[tuple[str, str], int] = defaultdict(int)
    pooled: dict[str, list[str]] = {}
    sessions = trials.iloc[shared][["participant", "file", "condition", "rt_ms"]]
    for _, session in sessions.groupby(key[shared], sort=False):
        kept: dict[str, pd.DataFrame] = {}
        by_file = session.groupby("file", sort=False, observed=True)
        for file, rows in sorted(by_file, key=lambda item: -len(item[1])):
            if whole := next((name for name in kept if _starts(kept[name], rows)), None):
                keep[rows.index] = False
                repeated[str(file), whole] += len(rows)
            else:
                kept[str(file)] = rows
        if len(kept) > 1 and any(file in foreign and "_run-" not in file for file in kept):
            pooled[str(session["participant"].iloc[0])] = list(kept)
    warnings = [
        f"{file} repeats {counted(count, 'trial')} of {whole}, which are counted once."
        for (file, whole), count in repeated.items()
    ]
    if pooled:
        warnings.append(
            f"Several files have the same participant ({quoted(pooled)}) and session, and are "
            f"pooled: {listed(next(iter(pooled.values())), 3)}. If they are different people or "
            "sessions, tell them apart with --name-pattern, such as '{participant}'."
        )
    return trials if keep.all() else _without(trials, keep), warnings


def _starts(whole: pd.DataFrame, rows: pd.DataFrame) -> bool:
    """A spreadsheet may have rounded the times."""
    start = whole.iloc[: len(rows)]
    same = (start["condition"].to_numpy() == rows["condition"].to_numpy()).all()
    return bool(same) and np.allclose(start["rt_ms"], rows["rt_ms"], 0, 0.501, equal_nan=True)


def _without(trials: pd.DataFrame, keep: np.ndarray) -> pd.DataFrame:
    kept = trials[keep].reset_index(drop=True)
    kept["file"] = kept["file"].cat.remove_unused_categories()
    return kept


def refuse_mixed_tasks(files: Collection[Found], options: ReadOptions) -> None:
    """A BIDS data set may hold a flanker task too, with conditions of the same names."""
    tasks = sorted({in_name(file.path, options).get("task", "") for file in files} - {""})
    mixed = len(tasks) > 1 and not all("stroop" in task.lower() for task in tasks)
    if mixed and "task" not in options.keep:
        raise Ambiguous(
            f"the files are of several tasks: {quoted(tasks)}. Choose with --keep task=NAME."
        )

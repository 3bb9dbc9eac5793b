"""Finds trials that were read twice: within a file, or from a copy that was saved in another form.

A spreadsheet may have rounded the times of a copy, sorted or shortened it, and rewritten its
participant and session. So copies are found by their times. Each group is compared only with
those that share a run of times with it, which keeps the work in proportion to the trials.
"""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from functools import lru_cache
from itertools import product

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from strooplab.data.readers.across.trial_groups import Rows, TrialGroup, relabel, trial_groups
from strooplab.data.readers.core.cells import Mask
from strooplab.data.readers.core.discovery import FoundFile
from strooplab.data.readers.core.file_trials import FileTrials
from strooplab.data.readers.core.problems import Caution
from strooplab.text.messages import Quoted, listed, message

Hashes = NDArray[np.uint64]
CopyRank = tuple[bool, bool, bool]
_MIX = np.uint64(0x9E3779B97F4A7C15)
_RUN = 4  # this many times in a row are not equal by chance
# How many different times it takes to be sure: with the trials' numbers to go by, and without.
_SOME, _MANY = 6, 20
_MOST_COMPARED = 3  # groups under one key, of which there are more only if many share a code
_COPY = re.compile(r"\b(copy|copie|kopie|copia|kopia|backup|conflicted)\b|\(\d+\)$|副本", re.I)


def copy_rank(file: FoundFile) -> CopyRank:
    """Signs that a file is a copy: it has no JSON file, is named like one, or is packed."""
    named_so = bool(_COPY.search(file.plain_path.stem.replace("_", " ")))
    # Path.exists would raise where the longer ending makes the name too long.
    return not os.access(file.home.with_suffix(".json"), os.F_OK), named_so, file.home != file.path


@dataclass(frozen=True)
class _Marks:
    """Each trial's time, condition and number, by which copies are recognised."""

    times: NDArray[np.float64]
    conditions: NDArray[np.int64]
    numbered: Mask
    places: NDArray[np.int64]  # phase, block and trial in one number
    rounded: Hashes

    @classmethod
    def of(cls, trials: pd.DataFrame) -> "_Marks":
        times, trial = trials["rt_ms"].to_numpy(), trials["trial"].to_numpy()
        block, number = (
            np.fmin(np.fmax(each, -1), 1e8).astype(np.int64) + 1
            for each in (trials["block"].to_numpy(), trial)
        )
        places = (trials["phase"].cat.codes.to_numpy(np.int64) << 58) + (block << 29) + number
        rounded = (np.fmin(np.fmax(times, 0), 1e12) + 0.5).astype(np.uint64)
        conditions = trials["condition"].cat.codes.to_numpy().astype(np.int64)
        return cls(times, conditions, ~np.isnan(trial), places, rounded)

    def variety(self, rows: Rows) -> int:
        return len(np.unique(self.rounded[rows[:500]]))


def find_repeats(
    trials: pd.DataFrame, ranks: Mapping[str, CopyRank], chunks: Mapping[str, FileTrials]
) -> tuple[Mask, list[Caution]]:
    """Which trials to keep. What is left of a copy gets its original's participant and session."""
    marks, keep, groups = _Marks.of(trials), np.ones(len(trials), bool), []
    counts: dict[str, Counter[str]] = defaultdict(Counter)  # by copy, and then by original
    for group in trial_groups(trials):
        if (again := _within(marks, group.rows, chunks[group.file].native)) is not None:
            keep[group.rows[again]] = False
            counts[group.file][group.file] += int(again.sum())
            group = replace(group, rows=group.rows[~again])
        groups.append(group)
    groups.sort(
        key=lambda g: (not chunks[g.file].reviewed, ranks[g.file][0], -len(g.rows), ranks[g.file])
    )
    said, leftovers = [], []
    for group, whole, again in _copies(marks, groups, chunks):
        if again is None:
            said.append((group.file, message("reading.across.twins", original=whole.file)))
            continue
        keep[group.rows[again]], count = False, int(again.sum())
        leftovers += [] if again.all() else [(group.rows[~again], whole)]
        if group.file == whole.file and group.participant != whole.participant:
            codes = {"who": Quoted(group.participant), "twin": Quoted(whole.participant)}
            said.append(
                (group.file, message("reading.across.repeats_person", count=count, **codes))
            )
        else:
            counts[group.file][whole.file] += count
    for file, originals in counts.items():
        key = f"reading.across.repeats_{'own' if list(originals) == [file] else 'other'}"
        said.append((file, message(key, count=originals.total(), original=listed(originals, 4))))
    relabel(trials, "participant", [(rows, whole.participant) for rows, whole in leftovers])
    relabel(trials, "session", [(rows, whole.session) for rows, whole in leftovers])
    return keep, [Caution(text, (), file) for file, text in said]


def _within(marks: _Marks, rows: Rows, native: bool) -> Mask | None:
    """The rows that repeat earlier ones of the same group, if there are any."""
    if marks.numbered[rows].all():
        places = marks.places[rows]
        if (places[1:] > places[:-1]).all() or np.diff(np.sort(places)).all():
            return None
        cells = {"place": places, "condition": marks.conditions[rows], "rt": marks.times[rows]}
        again: Mask = pd.DataFrame(cells).duplicated().to_numpy()
        # In another tool's file the count may start again with each block, and then a few times
        # agree by chance.
        sure = native or (again.mean() >= 0.2 and marks.variety(rows[again]) >= _SOME)
        return again if sure and again.any() else None
    runs = _runs(marks.rounded[rows])
    for period in np.flatnonzero(runs == runs[:1])[1:4]:
        later, earlier = rows[period:], rows[:-period]
        same_blocks = (marks.places[later] == marks.places[earlier]).all()
        if same_blocks and _close(marks, later, earlier).all() and marks.variety(later) >= _SOME:
            return np.arange(len(rows)) >= int(period)
    # Once such a table is sorted, it shows only in that every trial is there equally often.
    trials = np.nan_to_num(marks.times[rows]) + 1j * marks.conditions[rows]
    _, kinds, counts = np.unique(trials, return_inverse=True, return_counts=True)
    if len(counts) >= _MANY and (copies := np.gcd.reduce(counts)) > 1:
        return np.asarray(pd.Series(kinds).groupby(kinds).cumcount() % copies > 0)
    return None


def _copies(
    marks: _Marks, ranked: list[TrialGroup], chunks: Mapping[str, FileTrials]
) -> Iterator[tuple[TrialGroup, TrialGroup, Mask | None]]:
    """Each group that repeats a better one, that one, and the rows. None if both must count."""
    index: dict[Hashable, list[TrialGroup]] = defaultdict(list)
    for group, probes, runs in zip(ranked, *_shared_runs(marks, ranked), strict=True):
        own = chunks[group.file]
        person = None if own.nameless else _as_a_spreadsheet_has_it(group.participant)
        # The sum of the times finds a copy that was sorted.
        total = int((marks.rounded[group.rows] ** np.uint64(3)).sum())
        homes = [(person, group.variant), group.variant]
        names: list[Hashable] = [group.identity, (homes[0], "reviewed")]
        keys = [*names, *product(homes, (total, *probes))]
        for whole in {id(w): w for key in keys for w in index[key][:_MOST_COMPARED]}.values():
            if (again := _repeated(marks, whole, group, chunks)) is not None:
                both_ours = own.native and chunks[whole.file].native
                apart = both_ours and not _may_be_one(whole.session, group.session)
                yield group, whole, None if apart else again
                break
        else:
            for key in [*names[: 1 + own.reviewed], *product(homes, (total, *runs))]:
                index[key].append(group)


def _runs(times: Hashes) -> Hashes:
    """A hash of each few times in a row."""
    runs = times[_RUN - 1 :].copy()
    for step in range(_RUN - 1):
        runs *= _MIX
        runs += times[step : step + len(runs)]
    return runs * _MIX


def _shared_runs(marks: _Marks, ranked: list[TrialGroup]) -> tuple[list[set[int]], list[set[int]]]:
    """A few runs of times from each group, and those among all these that each one holds."""
    runs = []
    for group in ranked:
        rows = group.rows  # a sorted copy is put back in order, if its trials are numbered
        runs.append(_runs(marks.rounded[rows[np.argsort(marks.places[rows], kind="stable")]]))
    probes = [own[:: max(_RUN, len(own) // 4)] for own in runs]
    # A table of the runs' first bits lets through a few others too, which do no harm.
    wanted, shift = np.zeros(1 << 22, bool), np.uint64(64 - 22)
    wanted[np.concatenate(probes) >> shift] = True
    held = [set(own[wanted[own >> shift]].tolist()) for own in runs]
    return [set(own.tolist()) for own in probes], held


def _repeated(
    marks: _Marks, whole: TrialGroup, part: TrialGroup, chunks: Mapping[str, FileTrials]
) -> Mask | None:
    """Which rows of `part` are also in `whole`; None if it is no copy."""
    ours, theirs, same = whole.rows, part.rows, whole.identity == part.identity
    codes = {
        chunks[g.file].nameless or _as_a_spreadsheet_has_it(g.participant) for g in (whole, part)
    }
    akin = len(codes) == 1 and whole.file != part.file and _may_be_one(whole.session, part.session)
    fewest = 0 if same else _SOME if akin else _MANY
    shorter = min(len(ours), len(theirs))
    if marks.variety(theirs[:shorter]) < fewest:
        return None
    agree = _close(marks, ours[:shorter], theirs[:shorter])
    # A copy in which someone has changed a few cells is still a copy.
    if agree.all() or (agree.mean() > 0.9 and marks.variety(theirs[:shorter][agree]) >= _MANY):
        return np.arange(len(theirs)) < shorter
    if marks.numbered[theirs].all() and marks.numbered[ours].all():
        ours = ours[np.argsort(marks.places[ours], kind="stable")]
        paired = ours[np.searchsorted(marks.places[ours], marks.places[theirs]) % len(ours)]
        found: Mask = marks.places[paired] == marks.places[theirs]
        alike = _close(marks, paired[found], theirs[found])
        # A listener may have moved every onset.
        moved = same and chunks[whole.file].reviewed
        moved &= (marks.conditions[paired] == marks.conditions[theirs])[found].all()
        if found.sum() >= max(1, fewest) and (alike.mean() > 0.5 or moved):
            return found
    # Whole milliseconds often agree by chance, but not all of them.
    have, sought = (
        marks.rounded[rows] * _MIX + marks.conditions[rows].astype(np.uint64)
        for rows in (ours, theirs)
    )
    if not np.isin(sought, have).all() or marks.variety(theirs) < _SOME:
        return None
    # A slow keyboard's few times may, so under another code their number or order must agree too.
    equal = np.array_equal(np.sort(have), np.sort(sought))
    sure = akin or equal or np.isin(_runs(sought), _runs(have)).mean() > 0.5
    return np.ones(len(theirs), bool) if sure else None


def _close(marks: _Marks, some: Rows, others: Rows) -> Mask:
    one, other = marks.times[some], marks.times[others]
    close: Mask = (np.abs(one - other) <= 0.501) | (np.isnan(one) & np.isnan(other))
    close &= marks.conditions[some] == marks.conditions[others]
    return close


@lru_cache(maxsize=4096)
def _as_a_spreadsheet_has_it(code: str) -> str:
    """A form that 007 shares with 7, a long number with 1.23457E+11, and Zoë with ZoÃ«."""
    try:
        return f"{float(code.replace(',', '.')):.6g}"
    except ValueError:
        return re.sub(r"[^\x00-\x7f]|\?", "", code).casefold()


def _may_be_one(one: str, other: str) -> bool:
    """Whether one session's name may be what a spreadsheet made of the other."""
    if _as_a_spreadsheet_has_it(one) == _as_a_spreadsheet_has_it(other):
        return True
    with suppress(ValueError):
        first, second = map(datetime.fromisoformat, (one, other))
        if first.tzinfo and second.tzinfo:
            return abs((first - second).total_seconds()) < 60
    return all(not text or re.search(r"\d\D+\d|\d{5}|#", text) for text in (one, other))

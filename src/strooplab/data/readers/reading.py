"""Reads files and folders into one table of trials, with notes on how that was done."""

import os
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

import pandas as pd

from strooplab.data.readers.across import levels, neighbours, people, splits
from strooplab.data.readers.across.duplicates import CopyRank, copy_rank, find_repeats
from strooplab.data.readers.across.trial_groups import IDENTITY
from strooplab.data.readers.core.archives import Scratch
from strooplab.data.readers.core.discovery import find
from strooplab.data.readers.core.file_trials import assemble
from strooplab.data.readers.core.options import ReadOptions
from strooplab.data.readers.core.problems import Ambiguous, Caution, Refusal
from strooplab.data.readers.core.removals import Removal, renamed
from strooplab.data.readers.file_set import FileSet, Progress
from strooplab.data.readers.registered import Stored
from strooplab.store.diary.edits import Edits
from strooplab.store.record import SessionRecord
from strooplab.store.row import GROUP
from strooplab.store.standing import StoredSession
from strooplab.text.messages import Text

_NO_OPTIONS = ReadOptions()


@dataclass(frozen=True)
class Reading:
    trials: pd.DataFrame
    notes: tuple[Text, ...]  # how each column was read, and which rows were left out
    warnings: tuple[Text, ...]
    records: Mapping[str, SessionRecord]  # with their corrections, by the trials' `file`
    other_columns: tuple[str, ...] = ()  # of other tools' files, which could be read as factors
    cautions: tuple[Caution, ...] = ()  # the warnings that an option may mend, as data
    edits: Edits = field(default_factory=dict)  # of days in the diary
    left_out: tuple[StoredSession, ...] = ()  # set aside, false starts and the like
    removed: tuple[Removal, ...] = ()  # the rows of those, and what filters left out
    withdrawn: int = 0  # participants
    unread: int = 0  # files that may hold trials, and could not be read
    without_trials: tuple[SessionRecord, ...] = ()  # of files that are empty, filtered or damaged


def read(
    paths: Iterable[str | os.PathLike[str]] | str | os.PathLike[str],
    options: ReadOptions = _NO_OPTIONS,
    *,
    columns: Collection[str] | None = None,
    progress: Progress | None = None,
    skip: Collection[Path] = (),
    with_set_aside: bool = False,
    base: Path | None = None,
) -> Reading:
    """Read every trial file among the paths. `columns` limits the optional columns of format 1.

    `skip` has files that are known to hold no trials, such as a participants' sheet.
    `with_set_aside` is for a class, whose dropped pupils still see their own results.
    Files under `base` are named from there on.
    If an option would help, the error is a `Refusal`, which has the choices as data.
    """
    places = [Path(paths)] if isinstance(paths, str | os.PathLike) else list(map(Path, paths))
    with Scratch() as scratch:
        found, warnings = find(places, scratch)
        if skipped := {path.resolve() for path in skip}:
            found = [file for file in found if file.path.resolve() not in skipped]
        if base:
            found = [replace(file, base=base) for file in found]
        # Originals come first, so that it is their copies that are left out.
        ranks = {file.label: copy_rank(file) for file in found}
        found.sort(key=lambda file: (file.is_second_choice, ranks[file.label]))
        files = FileSet({file.label: file for file in found}, options, warnings)
        files.read(columns, progress)
        try:
            return _joined(files, files.judge(places), ranks, with_set_aside)
        except Refusal as error:
            if not error.example:
                raise
            asked = files.tried(Caution(error.why, error.remedies, error.example), must=True)
            raise Ambiguous(asked.text, *asked.remedies) from None


def _joined(
    files: FileSet, notes: list[Text], ranks: Mapping[str, CopyRank], with_set_aside: bool
) -> Reading:
    """Join the files' trials, count each once, and check what only shows across files."""
    chunks = [chunk for chunk in files.chunks if chunk.size]
    by_file = {label: chunk for chunk in chunks for label in chunk.files}
    trials = assemble(chunks)
    notes += levels.unify_levels(trials)
    keep, repeats = find_repeats(trials, ranks, by_file)
    files.report(repeats)
    every = set(trials["file"].cat.categories)
    copies = set() if keep.all() else every - set(trials["file"][keep].unique())
    ours = [label for chunk in files.chunks if chunk.ours for label in chunk.files]
    ours += [label for label in files.failed if files.by_label[label].plain_path.suffix == ".csv"]
    stored = Stored.of(trials, [files.by_label[f] for f in ours if f not in copies])
    filtered = [each for c in files.chunks for each in c.filtered if each.file not in copies]
    removed = stored.apply(trials, keep, filtered, files.options.study, with_set_aside)
    if not keep.all():
        trials = trials[keep].reset_index(drop=True)
        for name in trials.columns.intersection(["file", *IDENTITY, GROUP]):
            trials[name] = trials[name].cat.remove_unused_categories()
    left = set(trials["file"].cat.categories)
    records = {
        key[0]: s.record for key, s in stored.sessions.items() if not key[1:] and key[0] in left
    }
    codes = trials[["file", "participant"]].copy() if removed else None
    notes += people.separate_simulations(trials, records)
    cautions = splits.check_splits(trials, chunks, keep)
    cautions += people.separate_namesakes(trials, files.by_label, by_file, files.options)
    if codes is not None:
        removed = renamed(removed, codes.assign(new=trials["participant"]))
    cautions = [files.tried(each, must=True) for each in cautions]
    files.warnings += (each.advised for each in cautions)
    files.report(neighbours.odd_files(trials, by_file))
    of_sessions, warnings = stored.remarks()
    return Reading(
        trials,
        (*notes, *of_sessions),
        (*warnings, *files.warnings, *people.lookalikes(trials)),
        records,
        tuple(dict.fromkeys(name for chunk in chunks for name in chunk.names)),
        tuple(each for each in (*files.mendable, *cautions) if each.remedies),
        stored.edits,
        tuple(each for each in stored.sessions.values() if not each.counts),
        tuple(removed),
        stored.withdrawn,
        len(files.failed),
        stored.without_trials,
    )

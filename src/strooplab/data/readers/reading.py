"""Reads files and folders into one table of trials, with notes on how that was done."""

import json
import os
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
import pandas as pd

from strooplab.data.readers import registered
from strooplab.data.readers.across import levels, neighbours, people, splits
from strooplab.data.readers.across.duplicates import CopyRank, copy_rank, find_repeats
from strooplab.data.readers.across.trial_groups import IDENTITY, relabel
from strooplab.data.readers.batching import Loaded, in_batches
from strooplab.data.readers.core.archives import Scratch
from strooplab.data.readers.core.cells import Column
from strooplab.data.readers.core.discovery import SECOND_CHOICES, FoundFile, find, printable
from strooplab.data.readers.core.file_trials import FileTrials, assemble, assemble_clues
from strooplab.data.readers.core.options import ReadOptions
from strooplab.data.readers.core.problems import Ambiguous, Caution, Refusal, advised, first_few
from strooplab.data.readers.core.removals import Removal, counted, renamed
from strooplab.data.readers.file_set import FileSet, folded, judge_failures
from strooplab.data.readers.formats.loading import load
from strooplab.data.readers.one_file import read_table
from strooplab.errors import StrooplabError, failure
from strooplab.store.diary.edits import Edits, read_edits
from strooplab.store.record import SessionRecord
from strooplab.store.row import GROUP
from strooplab.store.standing import StoredSession
from strooplab.text.messages import Text, about, joined, message

Progress = Callable[[int, int], None]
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
        found.sort(key=lambda file: (_is_second_choice(file), ranks[file.label]))
        files = FileSet({file.label: file for file in found}, options, warnings)
        chunks = list(_chunks(files, columns, progress))
        try:
            cautions = judge_failures(files, chunks, places)
            return _joined(files, chunks, ranks, cautions, with_set_aside)
        except Refusal as error:
            if not error.example:
                raise
            raise Ambiguous(error.why, *files.tried(error.example, error.remedies)) from None


def _is_second_choice(file: FoundFile) -> bool:
    return not file.named and file.plain_path.suffix.lower() in SECOND_CHOICES


def _loaded(files: FileSet, progress: Progress | None) -> Iterator[Loaded]:
    other_tasks = neighbours.of_other_tasks(list(files.by_label.values()))
    for done, file in enumerate(files.by_label.values(), 1):
        try:
            if file.label in other_tasks:
                raise failure("reading.file.other_task")
            yield file, file.read()
        except StrooplabError as error:
            files.fail(file, error)
        if progress:
            progress(done, len(files.by_label))


def _chunks(
    files: FileSet, columns: Collection[str] | None, progress: Progress | None
) -> Iterator[FileTrials]:
    has_first_choice = False
    for item in in_batches(_loaded(files, progress), files.options, columns):
        if isinstance(item, FileTrials):
            has_first_choice = True
            yield item
            continue
        file, data = item
        try:
            if has_first_choice and _is_second_choice(file):
                files.warnings.append(about(file.label, message("reading.file.second_choice")))
                continue
            yield read_table(file, load(file, data, files.options), files.options, columns)
            has_first_choice |= not _is_second_choice(file)
        except StrooplabError as error:
            files.fail(file, error)


def _joined(
    files: FileSet,
    chunks: list[FileTrials],
    ranks: Mapping[str, CopyRank],
    of_files: list[Caution],
    with_set_aside: bool,
) -> Reading:
    """Join the files' trials, count each once, and check what only shows across files."""
    options, (notes, idle) = files.options, files.notes(chunks)
    warnings: list[Text] = [*files.warnings, *idle]
    filtered = [each for chunk in chunks for each in chunk.filtered]
    ours = [files.by_label[label] for chunk in chunks if chunk.ours for label in chunk.files]
    ours += [file for file, _ in files.failed if file.plain_path.suffix == ".csv"]
    chunks = [chunk for chunk in chunks if len(chunk)]
    by_file = {label: chunk for chunk in chunks for label in chunk.files}
    if options.variant:
        for chunk in chunks:
            chunk.columns.setdefault("variant", Column.constant(options.variant, len(chunk)))
    foreign = np.repeat([not chunk.native for chunk in chunks], list(map(len, chunks)))
    clues = assemble_clues([chunk for chunk in chunks if not chunk.native])
    trials = assemble(chunks)
    notes += levels.unify_levels(trials)
    repeats = find_repeats(trials, ranks, by_file)
    warnings += folded(repeats.warnings)
    keep = repeats.keep
    every = set(trials["file"].cat.categories)
    remaining = every if keep.all() else set(trials["file"][keep].unique())
    filtered = [each for each in filtered if each.file in remaining or each.file not in every]
    described = [
        f for label, f in files.by_label.items() if label in remaining and by_file[label].ours
    ]
    register = registered.register_of(described)
    sessions = registered.stored_sessions(
        trials, described, _records(described, warnings), register
    )
    cut = registered.in_cut_tries(trials, sessions)
    counts = registered.corrected(trials, sessions)
    if options.study:
        sessions = registered.of_study(sessions, options.study)
        keep = keep & trials["file"].isin([key[0] for key in sessions]).to_numpy()
        filtered = _of_study(filtered, files, options.study)
    removed = registered.corrected_removals(filtered, sessions)
    of_sessions, left_out = registered.remarks(list(sessions.values()))
    if not with_set_aside:
        removed += registered.not_counting(trials, keep & ~counts, sessions)
        removed += counted(trials, keep & counts & cut, reason="cut-try")
        keep = keep & counts & ~cut
    elif cut.any():  # they count nowhere, and yet a pupil in mid-game has a readable file
        relabel(trials, "phase", [(np.flatnonzero(cut), "practice")])
    if not keep.any():
        raise failure("sessions.nothing_counts", why=joined(left_out))
    if not keep.all():
        kept, foreign = keep[foreign], foreign[keep]
        clues = {name: clue.take(kept) for name, clue in clues.items()}
        trials = trials[keep].reset_index(drop=True)
        for name in trials.columns.intersection(["file", *IDENTITY, GROUP]):
            trials[name] = trials[name].cat.remove_unused_categories()
    remaining = set(trials["file"].cat.categories)
    records = {
        key[0]: each.record
        for key, each in sessions.items()
        if len(key) == 1 and key[0] in remaining
    }
    codes = trials[["file", "participant"]].copy() if removed else None
    notes += people.separate_simulations(trials, records)
    cautions: list[Caution] = []
    if clues and foreign.any():
        cautions += splits.check_splits(trials if foreign.all() else trials[foreign], clues)
    cautions += people.separate_namesakes(trials, files.by_label, by_file, options)
    if codes is not None:
        removed = renamed(removed, codes.assign(new=trials["participant"]))
    cautions = [replace(c, remedies=files.tried(c.example, c.remedies)) for c in cautions]
    warnings += [advised(c.text, c.remedies) for c in cautions]
    warnings += folded(neighbours.odd_files(trials, by_file))
    warnings += people.lookalikes(trials)
    offered = dict.fromkeys(name for chunk in chunks for name in chunk.names)
    mendable = tuple(caution for caution in (*of_files, *cautions) if caution.remedies)
    edits, damaged = read_edits(dict.fromkeys(file.home.parent for file in described))
    if damaged:
        names = first_few((printable(path.name) for path in damaged), 3)
        warnings.append(message("reading.file.damaged_edits", names=names))
    # A day's edit names the session as it was recorded, and follows it to its new owner.
    owners = {each.recorded.id[:2]: each.record.id[:2] for each in sessions.values()}
    return Reading(
        trials,
        (*notes, *of_sessions),
        (*left_out, *warnings),
        records,
        tuple(offered),
        mendable,
        {owners.get(key, key): edit for key, edit in edits.items()},
        tuple(each for each in sessions.values() if not each.counts),
        tuple(removed),
        registered.withdrawn(register, sessions.values()),
        len(files.failed),
        registered.records_of([file for file in ours if file.label not in every]),
    )


def _of_study(filtered: list[Removal], files: FileSet, study: str) -> list[Removal]:
    """A file that a filter emptied has not had its record read yet."""
    records = _records((files.by_label[name] for name in {each.file for each in filtered}), [])
    own = {name for name, record in records.items() if record.title.casefold() == study.casefold()}
    return [each for each in filtered if each.file in own]


def _records(files: Iterable[FoundFile], warnings: list[Text]) -> dict[str, SessionRecord]:
    records, broken = {}, []
    for file in files:
        try:
            content = json.loads(file.home.with_suffix(".json").read_bytes())
        except FileNotFoundError:
            continue
        except (OSError, ValueError, RecursionError):
            broken.append(file.named_from_base(file.plain_path.with_suffix(".json")))
            continue
        if isinstance(content, dict) and "format" in content:
            records[file.label] = SessionRecord.of(content)
    if broken:
        warnings.append(message("reading.file.damaged_records", names=first_few(broken, 3)))
    return records

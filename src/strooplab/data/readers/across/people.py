"""Tells people apart who have the same code, and points out codes that may be one person."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Mapping
from itertools import chain

import pandas as pd

from strooplab.data.readers.across.trial_groups import TrialGroup, relabel, trial_groups
from strooplab.data.readers.core import names
from strooplab.data.readers.core.discovery import FoundFile
from strooplab.data.readers.core.file_trials import FileTrials
from strooplab.data.readers.core.options import ReadOptions
from strooplab.data.readers.core.problems import Ambiguous, Caution, Remedy, column_remedy, quoted
from strooplab.store.record import SessionRecord
from strooplab.text.messages import Message, Quoted, listed, message

_NUMBERED = re.compile(r"(subject|subj|sub|participant|person|ppt|pp|vp|p|s)[-_ ]?\d+", re.I)
_PARTS = frozenset(names.words("run block part half teil"))


def separate_simulations(
    trials: pd.DataFrame, records: Mapping[str, SessionRecord]
) -> list[Message]:
    """Each seed draws its own people, but all call them sim001 and so on. Add the seed to those."""
    seeds = {file: own.simulation.seed for file, own in records.items() if own.simulation}
    if len(set(seeds.values())) < 2:
        return []
    simulated = [each for each in trial_groups(trials) if each.file in seeds]
    drawn = defaultdict(set)
    for each in simulated:
        drawn[each.participant].add(seeds[each.file])
    changes = [
        (each.rows, f"{each.participant}-seed{seeds[each.file]}")
        for each in simulated
        if len(drawn[each.participant]) > 1
    ]
    relabel(trials, "participant", changes)
    return [message("reading.across.seeds", code=changes[0][1])] if changes else []


def separate_namesakes(
    trials: pd.DataFrame,
    files: Mapping[str, FoundFile],
    chunks: Mapping[str, FileTrials],
    options: ReadOptions,
) -> list[Caution]:
    """Deal with different trials that several files have under one participant and session."""
    by_identity = defaultdict(list)
    for each in trial_groups(trials):
        by_identity[each.identity].append(each)
    shared = [group for group in by_identity.values() if _is_doubtful(trials, group, files)]
    if not shared:
        return []
    labels = [each.file for group in shared for each in group]
    stems = [files[label].plain_path.stem for label in labels]
    codes = quoted(dict.fromkeys(group[0].participant for group in shared))
    where = {"codes": codes, "files": listed((each.file for each in shared[0]), 4)}
    pooled = message("reading.across.namesakes_pooled", **where)
    apart = [
        column_remedy("participant", [""], "reading.advice.each_a_person"),
        Remedy("name_pattern", (), ("{session}",), "reading.advice.each_a_session"),
    ]
    if any(chunks[label].native for label in labels):
        by_name = Remedy("name_pattern", (), ("{participant}",), apart[0].advice)
        return [Caution(pooled, (by_name, apart[1]), labels[0])]
    if "participant" in options.columns or options.name_pattern:
        return [Caution(pooled)]
    if all(map(_NUMBERED.fullmatch, stems)) and len(set(stems)) == len(set(labels)) == len(labels):
        changes = [(each.rows, files[each.file].person) for group in shared for each in group]
        relabel(trials, "participant", changes)
        return [Caution(message("reading.across.namesakes_numbered", **where))]
    # A session that was started again leaves two files, mostly with the code in their names.
    pairs = all(len(group) == 2 for group in shared)
    if pairs and (len(shared) == 1 or all(_has_code(each, files) for each in chain(*shared))):
        return [Caution(pooled, tuple(apart), labels[0])]
    first, hints = chunks[labels[0]], []
    if len(set(labels)) < len(labels):  # a file has several people
        apart, hints = apart[1:], [message("reading.advice.each_alone")]
    column = ["participant"] if first.ours else first.origins["participant"].roles
    pool = column_remedy("participant", column, "reading.advice.pool")
    said = message("reading.across.namesakes", *hints, **where)
    raise Ambiguous(said, *apart, pool, example=labels[0])


def _has_code(trial_group: TrialGroup, files: Mapping[str, FoundFile]) -> bool:
    return names.key(trial_group.participant) in names.key(files[trial_group.file].plain_path.stem)


def _is_doubtful(
    trials: pd.DataFrame, group: list[TrialGroup], files: Mapping[str, FoundFile]
) -> bool:
    """Whether the files are not simply the parts of one session."""
    if len(group) < 2:
        return False
    words = [names.tokens(files[each.file].plain_path.stem) for each in group]
    if all(not _PARTS.isdisjoint(each) for each in words) and len(set(words)) == len(words):
        return False
    marks = [trials[["phase", "block", "trial", "condition"]].iloc[each.rows] for each in group[:4]]
    for columns in (["phase", "block", "trial"], ["condition"]):
        distinct = pd.concat(mark[columns].drop_duplicates() for mark in marks)
        if not distinct.duplicated().any():
            return False
    return True


def lookalikes(trials: pd.DataFrame) -> list[Message]:
    """Warn of codes such as `Anna` and `ANNA.`, which may be one person. They are never merged."""
    alike = defaultdict(list)
    for code in trials["participant"].cat.categories:
        alike[unicodedata.normalize("NFKC", code).casefold().rstrip(".")].append(code)
    groups = [listed(map(Quoted, codes)) for codes in alike.values() if codes[1:]]
    return [message("reading.across.lookalikes", codes=listed(groups))] if groups else []

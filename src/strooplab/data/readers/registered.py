"""Applies the store's register to the trials: whose they are, and which do not count."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from strooplab.data.readers.across.trial_groups import Rows, relabel, trial_groups
from strooplab.data.readers.core.cells import Mask
from strooplab.data.readers.core.discovery import FoundFile
from strooplab.data.readers.core.removals import Removal, counted
from strooplab.errors import failure, nearest
from strooplab.store.record import SessionRecord, TimedTry, record_if_any
from strooplab.store.register import Register, mark, read_register
from strooplab.store.row import GROUP
from strooplab.store.scanner_runs import pulse_warnings
from strooplab.store.standing import StoredSession, as_found, decided, judged, namesakes
from strooplab.text.messages import Listed, Message, Option, Quoted, command, listed, message

# A session's file, and its participant and start if it has no record, as a merged table has none.
SessionKey = tuple[str, ...]
_MOST_NAMED = 8


def register_of(files: Iterable[FoundFile]) -> Register:
    register = read_register(dict.fromkeys(file.home.parent for file in files))
    if register.damaged:
        raise failure("store.damaged", file=register.damaged[0])
    return register


def stored_sessions(
    trials: pd.DataFrame,
    files: Sequence[FoundFile],
    records: Mapping[str, SessionRecord],
    register: Register,
) -> dict[SessionKey, StoredSession]:
    """Those in these files of ours, as the store judges them."""
    homes = {file.label: file.home for file in files}
    found: dict[SessionKey, StoredSession] = {
        (label,): as_found(homes[label], record) for label, record in records.items()
    }
    if (register.decisions or register.withdrawn) and len(records) < len(homes):
        for file, who, when in trials[["file", "participant", "session"]].drop_duplicates().values:
            if file in homes and file not in records:
                record = SessionRecord.of({"participant": who, "session": when})
                found[file, who, when] = as_found(homes[file], record)
    return dict(zip(found, judged(found.values(), register), strict=True))


def records_of(files: Sequence[FoundFile]) -> tuple[SessionRecord, ...]:
    """With their corrections, and without those of people who withdrew."""
    records = ((file.home, record_if_any(file.home)) for file in files)
    found = [as_found(path, record) for path, record in records if record]
    register = register_of(files)
    sessions = (decided(each, register) for each in found)
    return tuple(each.record for each in sessions if each.standing != "withdrawn")


def corrected(
    trials: pd.DataFrame, sessions: Mapping[SessionKey, StoredSession]
) -> np.ndarray[tuple[int], np.dtype[np.bool_]]:
    """Changes the trials in place, and says which of them count."""
    counts = np.ones(len(trials), bool)
    changed = {key: s for key, s in sessions.items() if not s.counts or s.record != s.recorded}
    changes: dict[str, list[tuple[Rows, str]]] = defaultdict(list)
    for group in trial_groups(trials) if changed else ():
        if own := changed.get((group.file,)) or changed.get((group.file, *group.identity[:2])):
            counts[group.rows] = own.counts
            if own.participant != own.recorded.participant:
                changes["participant"].append((group.rows, own.participant))
            if own.record.group != own.recorded.group and GROUP in trials:
                changes[GROUP].append((group.rows, own.record.group))
            if group.variant in own.renamed:
                changes["variant"].append((group.rows, own.renamed[group.variant]))
    for name, cells in changes.items():
        relabel(trials, name, cells)
    return counts


def in_cut_tries(trials: pd.DataFrame, sessions: Mapping[SessionKey, StoredSession]) -> Mask:
    """The trials of tries against the clock that were interrupted, or still go on."""
    found = np.zeros(len(trials), bool)
    for key, each in sessions.items():
        for cut in _cut_tries(each.recorded):
            rows = (trials["file"] == key[0]) & (trials["variant"] == cut.variant)
            rows &= (trials["phase"] == cut.phase) & (trials["block"] == cut.block)
            if cut.trials is not None or rows.sum() < cut.most:
                found |= rows.to_numpy()
    return found


def _session_of(own: Removal, sessions: Mapping[SessionKey, StoredSession]) -> StoredSession | None:
    return sessions.get((own.file,)) or sessions.get((own.file, own.participant, own.session))


def not_counting(
    trials: pd.DataFrame, rows: Mask, sessions: Mapping[SessionKey, StoredSession]
) -> Iterator[Removal]:
    """These rows, each with the standing of its session."""
    for each in counted(trials, rows, reason=""):
        # `corrected` has already given the rows their new owner.
        own = _session_of(each, sessions) or next(
            s for key, s in sessions.items() if key[::2] == (each.file, each.session)
        )
        yield replace(each, reason=own.standing, detail=(own.reason,) if own.reason else ())


def corrected_removals(
    filtered: Iterable[Removal], sessions: Mapping[SessionKey, StoredSession]
) -> list[Removal]:
    """What filters left out, under its corrected names, and once where two files hold a session."""
    found: dict[Removal, Removal] = {}
    for each in filtered:
        same = replace(each, file="") if each.are_trials and each.session else each
        if own := _session_of(each, sessions):
            moved = own.participant != own.recorded.participant
            who = own.participant if moved else each.participant
            each = replace(
                each, participant=who, variant=own.renamed.get(each.variant, each.variant)
            )
        found.setdefault(same, each)
    return list(found.values())


def withdrawn(register: Register, sessions: Collection[StoredSession]) -> int:
    """How many people have left these sessions' studies, whether or not their files are gone."""
    studies = {each.record.study for each in sessions}
    left = {each.person for each in register.withdrawals if studies & each.studies.keys()}
    left |= {mark(each.participant) for each in sessions if each.standing == "withdrawn"}
    return len(left - {mark(each.participant) for each in sessions if each.counts})


def _cut_tries(record: SessionRecord) -> list[TimedTry]:
    """The tries against the clock that were interrupted, and have trials."""
    return [each for each in record.timed if not each.whole and each.trials != 0]


def of_study(
    sessions: Mapping[SessionKey, StoredSession], name: str
) -> dict[SessionKey, StoredSession]:
    if own := {k: s for k, s in sessions.items() if s.record.title.casefold() == name.casefold()}:
        return own
    studies = sorted({each.record.title for each in sessions.values()} - {""})
    raise failure("sessions.no_such_study", nearest(name, studies), name=Quoted(name))


def _in_several_studies(sessions: Sequence[StoredSession]) -> list[Message]:
    """One person may well take two tasks in two runs, but hardly one task in two studies."""
    studies: dict[tuple[str, object], set[str]] = defaultdict(set)
    # A class is one study, whatever its tasks and its homework are called.
    for record in (s.record for s in sessions if not (s.record.lesson or s.is_homework)):
        for kind in (*record.order, *([True] if record.code_given_out else [])):
            studies[record.participant, kind].add(record.study)
    if not (shared := {code: own for (code, _), own in studies.items() if len(own) > 1}):
        return []
    names = sorted(set().union(*shared.values()))
    remedy = message("sessions.one_study", option=Option("study", names[0]))
    return [message("sessions.shared_codes", remedy, codes=listed(shared), studies=listed(names))]


def remarks(sessions: Sequence[StoredSession]) -> tuple[list[Message], list[Message]]:
    """The notes, and the warnings. Nothing is left out or changed without a word."""
    notes, warnings, by_standing = [], [], defaultdict(list)
    for each in sessions:
        by_standing[each.standing].append(each)
    counting = by_standing.pop("counts", [])
    for standing, own in by_standing.items():
        said = f"sessions.left_out.{standing}"
        warnings.append(message(said, _remedy(own[0]), count=len(own), sessions=_named(own)))
    if twice := namesakes(counting):
        warnings.append(message("sessions.namesakes", codes=listed(twice)))
    warnings += _in_several_studies(counting)
    if cut := [s for s in counting if any(t.phase == "test" for t in _cut_tries(s.record))]:
        warnings.append(message("sessions.cut_tries", count=len(cut), sessions=_named(cut)))
    warnings += (said for each in counting for said in pulse_warnings(each.record))
    if moved := [
        s
        for s in counting
        if s.participant != s.recorded.participant or s.recorded.group not in ("", s.record.group)
    ]:
        notes.append(message("sessions.corrected", count=len(moved), sessions=_named(moved)))
    for old, new in dict.fromkeys(pair for each in counting for pair in each.renamed.items()):
        notes.append(message("sessions.homework_renamed", old=old, new=new))
    return notes, warnings


def _named(sessions: Sequence[StoredSession]) -> Listed:
    names = (
        message("sessions.with_reason", name=s.path.name, reason=s.reason)
        if s.reason
        else s.path.name
        for s in sessions
    )
    return listed(names, _MOST_NAMED)


def _remedy(session: StoredSession) -> Message:
    if session.standing == "withdrawn":
        again = command("withdraw", "DIR", Option("participant", session.participant))
        return message("sessions.withdraw_again", command=again)
    return message("sessions.restore_with", command=command("sessions", "DIR", "--restore", "FILE"))

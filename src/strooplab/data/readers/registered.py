"""Applies the store's register to the trials: whose they are, and which do not count."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from strooplab.data.readers.across.trial_groups import (
    IDENTITY,
    Rows,
    TrialGroup,
    relabel,
    trial_groups,
)
from strooplab.data.readers.core.cells import Mask
from strooplab.data.readers.core.discovery import FoundFile, printable
from strooplab.data.readers.core.removals import Removal, counted
from strooplab.errors import failure, nearest
from strooplab.store.diary.edits import Edits, read_edits
from strooplab.store.record import SessionRecord, TimedTry
from strooplab.store.register import Register, mark, read_register
from strooplab.store.row import GROUP
from strooplab.store.scanner_runs import pulse_warnings
from strooplab.store.standing import StoredSession, as_found, decided, judged, namesakes
from strooplab.text.messages import Message, Option, Quoted, command, joined, listed, message

# A session's file, and its participant and start if it has no record, as a merged table has none.
SessionKey = tuple[str, ...]
Sessions = Mapping[SessionKey, StoredSession]


@dataclass
class Stored:
    """The sessions in files of ours, as the store judges them."""

    sessions: dict[SessionKey, StoredSession]
    register: Register
    records: Mapping[str, SessionRecord]  # as they were written, by file
    without_trials: tuple[SessionRecord, ...]  # corrected, and without those of the withdrawn
    edits: Edits
    damaged: list[Message]

    @classmethod
    def of(cls, trials: pd.DataFrame, files: Sequence[FoundFile]) -> "Stored":
        homes, used = {f.label: f.home for f in files}, set(trials["file"].cat.categories)
        folders = dict.fromkeys(home.parent for home in homes.values())
        if (register := read_register(folders)).damaged:
            raise failure("store.damaged", file=register.damaged[0])
        records, broken = _records(files)
        damaged = []
        if broken:
            damaged.append(message("reading.file.damaged_records", names=listed(broken, 4)))
        found: dict[SessionKey, StoredSession] = {
            (file,): as_found(homes[file], own) for file, own in records.items() if file in used
        }
        if (register.decisions or register.withdrawn) and len(records) < len(homes):
            for file, who, when in trials[["file", *IDENTITY[:2]]].drop_duplicates().values:
                if file in homes and file not in records:
                    record = SessionRecord.of({"participant": who, "session": when})
                    found[file, who, when] = as_found(homes[file], record)
        sessions = dict(zip(found, judged(found.values(), register), strict=True))
        empty = (
            decided(as_found(homes[f], r), register) for f, r in records.items() if f not in used
        )
        without_trials = tuple(each.record for each in empty if each.standing != "withdrawn")
        edits, unread = read_edits(folders)
        if names := [printable(path.name) for path in unread]:
            damaged.append(message("reading.file.damaged_edits", names=listed(names, 4)))
        # A day's edit names the session as it was recorded, and follows it to its new owner.
        owners = {each.recorded.id[:2]: each.record.id[:2] for each in sessions.values()}
        edits = {owners.get(key, key): edit for key, edit in edits.items()}
        return cls(sessions, register, records, without_trials, edits, damaged)

    def apply(
        self,
        trials: pd.DataFrame,
        keep: Mask,
        filtered: list[Removal],
        study: str | None,
        aside: bool,
    ) -> list[Removal]:
        """Corrects `trials`, narrows `keep`, and returns all that is left out.

        With `aside`, sessions that do not count stay in.
        """
        cut, counts = _in_cut_tries(trials, self.sessions), _corrected(trials, self.sessions)
        if study:
            own = {
                f
                for f, record in self.records.items()
                if record.title.casefold() == study.casefold()
            }
            titles = sorted({each.record.title for each in self.sessions.values()} - {""})
            self.sessions = {key: each for key, each in self.sessions.items() if key[0] in own}
            if not self.sessions:
                raise failure("sessions.no_such_study", nearest(study, titles), name=Quoted(study))
            keep &= trials["file"].isin(own).to_numpy()
            filtered = [each for each in filtered if each.file in own]
        removed = _corrected_removals(filtered, self.sessions)
        if not aside:
            removed += _not_counting(trials, keep & ~counts, self.sessions)
            removed += counted(trials, keep & counts & cut, reason="cut-try")
            keep &= counts & ~cut
        elif cut.any():  # they count nowhere, and yet a pupil in mid-game has a readable file
            relabel(trials, "phase", [(np.flatnonzero(cut), "practice")])
        if not keep.any():
            raise failure("sessions.nothing_counts", why=joined(self.remarks()[1]))
        return removed

    @property
    def withdrawn(self) -> int:
        """How many people have left these studies, whether or not their files are gone."""
        sessions = self.sessions.values()
        studies = {each.record.study for each in sessions}
        left = {each.person for each in self.register.withdrawals if studies & each.studies.keys()}
        left |= {mark(each.participant) for each in sessions if each.standing == "withdrawn"}
        return len(left - {mark(each.participant) for each in sessions if each.counts})

    def remarks(self) -> tuple[list[Message], list[Message]]:
        """The notes, and the warnings. Nothing is left out or changed without a word."""
        notes, warnings = [], []
        counting = [each for each in self.sessions.values() if each.counts]
        for standing in dict.fromkeys(s.standing for s in self.sessions.values() if not s.counts):
            own = [each for each in self.sessions.values() if each.standing == standing]
            warnings.append(_naming(f"sessions.left_out.{standing}", own, _remedy(own[0])))
        if twice := namesakes(counting):
            warnings.append(message("sessions.namesakes", codes=listed(twice)))
        warnings += _in_several_studies(counting)
        if cut := [s for s in counting if any(t.phase == "test" for t in _cut_tries(s.record))]:
            warnings.append(_naming("sessions.cut_tries", cut))
        warnings += (said for each in counting for said in pulse_warnings(each.record))
        if moved := list(filter(_is_moved, counting)):
            notes.append(_naming("sessions.corrected", moved))
        for old, new in dict.fromkeys(pair for each in counting for pair in each.renamed.items()):
            notes.append(message("sessions.homework_renamed", old=old, new=new))
        return notes, warnings + self.damaged


def _records(files: Iterable[FoundFile]) -> tuple[dict[str, SessionRecord], list[str]]:
    """By file, and the names of the JSON files that cannot be read."""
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
    return records, broken


def _corrected(trials: pd.DataFrame, sessions: Sessions) -> Mask:
    """Changes the trials in place, and says which of them count."""
    counts = np.ones(len(trials), bool)
    changed = {key: s for key, s in sessions.items() if not s.counts or s.record != s.recorded}
    changes: dict[str, list[tuple[Rows, str]]] = defaultdict(list)
    for group in trial_groups(trials) if changed else ():
        if own := _session_of(group, changed):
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


def _in_cut_tries(trials: pd.DataFrame, sessions: Sessions) -> Mask:
    """The trials of tries against the clock that were interrupted, or still go on."""
    found = np.zeros(len(trials), bool)
    for key, each in sessions.items():
        for cut in _cut_tries(each.recorded):
            rows = (trials["file"] == key[0]) & (trials["variant"] == cut.variant)
            rows &= (trials["phase"] == cut.phase) & (trials["block"] == cut.block)
            if cut.trials is not None or rows.sum() < cut.most:
                found |= rows.to_numpy()
    return found


def _cut_tries(record: SessionRecord) -> list[TimedTry]:
    """The tries against the clock that were interrupted, and have trials."""
    return [each for each in record.timed if not each.whole and each.trials != 0]


def _session_of(own: Removal | TrialGroup, sessions: Sessions) -> StoredSession | None:
    return sessions.get((own.file,)) or sessions.get((own.file, own.participant, own.session))


def _not_counting(trials: pd.DataFrame, rows: Mask, sessions: Sessions) -> Iterator[Removal]:
    """These rows, each with the standing of its session."""
    for each in counted(trials, rows, reason=""):
        # The rows already have their new owner.
        own = _session_of(each, sessions) or next(
            s for key, s in sessions.items() if key[::2] == (each.file, each.session)
        )
        yield replace(each, reason=own.standing, detail=(own.reason,) if own.reason else ())


def _corrected_removals(filtered: Iterable[Removal], sessions: Sessions) -> list[Removal]:
    """What filters left out, under its corrected names, and once where two files hold a session."""
    found: dict[Removal, Removal] = {}
    for each in filtered:
        same = replace(each, file="") if each.are_trials and each.session else each
        if own := _session_of(each, sessions):
            moved = own.participant != own.recorded.participant
            each = replace(each, variant=own.renamed.get(each.variant, each.variant))
            each = replace(each, participant=own.participant) if moved else each
        found.setdefault(same, each)
    return list(found.values())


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


def _is_moved(own: StoredSession) -> bool:
    regrouped = own.recorded.group not in ("", own.record.group)
    return regrouped or own.participant != own.recorded.participant


def _naming(key: str, sessions: Sequence[StoredSession], *remedies: Message) -> Message:
    names = (
        message("sessions.with_reason", name=s.path.name, reason=s.reason)
        if s.reason
        else s.path.name
        for s in sessions
    )
    return message(key, *remedies, count=len(sessions), sessions=listed(names, 8))


def _remedy(session: StoredSession) -> Message:
    if session.standing == "withdrawn":
        again = command("withdraw", "DIR", Option("participant", session.participant))
        return message("sessions.withdraw_again", command=again)
    return message("sessions.restore_with", command=command("sessions", "DIR", "--restore", "FILE"))

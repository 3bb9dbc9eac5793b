"""The register: what has been decided about a folder's sessions. Their own files never change.

A decision lies beside its session, as NAME.decisions, so that it is copied along with it. A
withdrawal must outlast its sessions, and lies in the hidden folder .register. Both name a session
by its `SessionId`, so they hold whatever its files are called.
"""

import hashlib
import secrets
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, TypeVar

from pydantic import BaseModel, ConfigDict, Field

from strooplab.store import disk
from strooplab.store.json_files import write_json
from strooplab.store.record import DAILY, SessionId, SessionRecord

DECISIONS, HIDDEN = ".decisions", ".register"


class _Entry(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)


class Decision(_Entry):
    """One change of one session. What is None stays as it was."""

    at: str = ""
    set_aside: bool | None = None  # False also keeps a false start in the analysis
    reason: str = ""
    participant: str | None = None
    group: str | None = None


class _DecisionFile(_Entry):
    format: Literal[1] = 1
    of: SessionId
    decisions: list[Decision]


class Withdrawal(_Entry):
    """The record that someone withdrew. It holds hashes, and nothing of their name or data."""

    format: Literal[1] = 1
    at: str
    person: str  # the mark of their code
    sessions: list[str]  # marks
    # The studies that they left in this very folder, each with the number whose place fell free.
    studies: dict[str, int | None] = Field(default={})


E = TypeVar("E", bound=_Entry)


def mark(*texts: str) -> str:
    return hashlib.sha256("\n".join(texts).encode(errors="replace")).hexdigest()[:16]


def marks_of(record: SessionRecord) -> list[str]:
    """The hashes that identify a session: as it is, as a hand-in, and without its JSON file."""
    handed_in = [mark(record.handed_in.id)] if record.handed_in else []
    return [mark(*record.id), *handed_in, mark(*record.id._replace(study=""))]


@dataclass(frozen=True)
class Register:
    decisions: Mapping[tuple[str, str], list[tuple[str, Decision]]]  # each with its study
    withdrawn: Mapping[str, Withdrawal]  # by each session's mark, also from the folders above
    withdrawals: tuple[Withdrawal, ...]  # of the folders themselves
    damaged: tuple[Path, ...]

    def decided(self, session: SessionId) -> Decision:
        """All decisions about the session, folded into one."""
        merged = Decision()
        for study, each in self.decisions.get(session[:2], ()):
            if study == session.study or not (study and session.study):
                changes = each.model_dump(exclude_none=True)
                if each.set_aside is None:  # the reason for a correction is only kept on file
                    del changes["reason"]
                merged = merged.model_copy(update=changes)
        return merged

    def withdrawal_of(self, record: SessionRecord) -> Withdrawal | None:
        """The withdrawal that took this very session."""
        if not self.withdrawn:
            return None
        return next(filter(None, map(self.withdrawn.get, marks_of(record)[:-1])), None)

    def has_left(self, participant: str, study: str, began: float = float("inf")) -> bool:
        """Whether the folder takes no session under this code. A diary may be begun anew."""
        return any(
            study != DAILY or began <= SessionRecord(session=each.at).began
            for each in self.withdrawals
            if each.person == mark(participant) and study in each.studies
        )


def read_register(folders: Iterable[Path]) -> Register:
    """The register of these folders together. It is empty if nothing was decided in them."""
    own = list(dict.fromkeys(folder.resolve() for folder in folders))
    damaged: list[Path] = []
    decisions: dict[tuple[str, str], list[tuple[str, Decision]]] = defaultdict(list)
    # macOS leaves files that begin with "._" on other systems' drives.
    paths = (path for folder in own for path in folder.glob(f"[!.]*{DECISIONS}"))
    for file in _read(_DecisionFile, paths, damaged):
        decisions[file.of[:2]] += [(file.of.study, each) for each in file.decisions]
    for entries in decisions.values():
        entries.sort(key=lambda entry: SessionRecord(session=entry[1].at).began)
    above = {parent for folder in own for parent in folder.parents}.difference(own)
    here, higher = (
        _read(Withdrawal, (p for f in each for p in f.glob(f"{HIDDEN}/withdrawal-*.json")), damaged)
        for each in (own, above)
    )
    withdrawn = {session: each for each in (*higher, *here) for session in each.sessions}
    return Register(dict(decisions), withdrawn, tuple(here), tuple(damaged))


def _read(kind: type[E], paths: Iterable[Path], damaged: list[Path]) -> list[E]:
    entries = []
    for path in sorted(paths):
        try:
            entries.append(kind.model_validate_json(disk.patiently(path.read_bytes)))
        except FileNotFoundError:
            continue
        except (OSError, ValueError):
            damaged.append(path)
    return entries


def add_decision(path: Path, session: SessionId, decision: Decision) -> None:
    """Appends to a session's decisions. The caller holds the folder."""
    earlier = [each for file in _read(_DecisionFile, [path], []) for each in file.decisions]
    entries = [each.model_dump(exclude_defaults=True) for each in (*earlier, decision)]
    write_json(path, {"format": 1, "of": session._asdict(), "decisions": entries})


def add_withdrawal(folder: Path, withdrawal: Withdrawal) -> None:
    (folder / HIDDEN).mkdir(exist_ok=True)
    write_json(folder / HIDDEN / f"withdrawal-{secrets.token_hex(6)}.json", withdrawal.model_dump())
    disk.sync_folder(folder / HIDDEN)
    disk.sync_folder(folder)

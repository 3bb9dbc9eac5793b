"""Which sessions count, whose they are, and which is whose nth.

The analysis, the list of sessions, the counterbalancing and the class all ask here, and so agree.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

from strooplab.store.class_files import DROPPED, begun_tasks, grouped_runs
from strooplab.store.homework_tasks import ClassTasks, stand_ins
from strooplab.store.record import DAILY, SessionId, SessionRecord
from strooplab.store.register import Register
from strooplab.text.messages import Message, Quoted, listed, message

Standing = Literal["counts", "set-aside", "dropped", "false-start", "withdrawn"]


@dataclass(frozen=True)
class StoredSession:
    path: Path  # of the trial file
    recorded: SessionRecord  # as it was written
    record: SessionRecord  # with the corrections
    standing: Standing = "counts"
    reason: str = ""  # as whoever set it aside gave it
    nth: int | None = None  # of the person's sessions in the study, if it counts
    renamed: Mapping[str, str] = field(default_factory=dict)  # its variants' names in a class
    players: tuple[str, ...] = ()  # of a file that several people share, such as a game's
    is_homework: bool = False  # handed in to a class
    own_tasks: tuple[str, ...] = ()  # homework's variants that are none of the class's

    @property
    def folder(self) -> Path:
        return self.path.parents[1] if self.path.parent.name == DROPPED else self.path.parent

    @property
    def participant(self) -> str:
        return self.record.participant

    @property
    def counts(self) -> bool:
        return self.standing == "counts"

    @property
    def why_not(self) -> Message | None:
        """Why it does not count."""
        if self.standing == "set-aside":
            return message("store.reason", reason=Quoted(self.reason, 200))
        return None if self.counts else message(f"store.standing.{self.standing}")


def as_found(path: Path, record: SessionRecord, players: Iterable[str] = ()) -> StoredSession:
    return StoredSession(path, record, record, players=tuple(players))


def judged(found: Iterable[StoredSession], register: Register) -> list[StoredSession]:
    """The sessions, in the same order, with all that was decided or follows from the others."""
    sessions = [decided(each, register) for each in found]
    _place_homework(sessions, register)
    people: dict[tuple[Path, str, str], list[int]] = defaultdict(list)
    for place, each in enumerate(sessions):
        if each.participant and each.standing != "withdrawn":
            people[each.folder, each.participant, each.record.study].append(place)
    for places in people.values():
        places.sort(key=lambda place: sessions[place].record.began)
        own = _numbered(_without_false_starts([sessions[place] for place in places], register))
        for place, each in zip(places, own, strict=True):
            sessions[place] = each
    return sessions


def decided(session: StoredSession, register: Register) -> StoredSession:
    """The session with its corrections, and whether it was withdrawn, dropped or set aside."""
    if register.withdrawal_of(session.recorded):
        return replace(session, standing="withdrawn")
    if session.path.parent.name == DROPPED:
        session = replace(session, standing="dropped")
    if not register.decisions:
        return session
    decision = register.decided(session.recorded.id)
    if corrected := decision.model_dump(include={"participant", "group"}, exclude_none=True):
        session = replace(session, record=session.recorded.changed(**corrected))
    if names := stand_ins(session.recorded, session.record.group):
        least = {names.get(name, name): n for name, n in session.record.minimum_trials.items()}
        order = [names.get(name, name) for name in session.record.order]
        record = session.record.changed(minimum_trials=least, order=order)
        session = replace(session, record=record, renamed=names)
    if decision.set_aside:
        return replace(session, standing="set-aside", reason=decision.reason)
    return session


def _place_homework(sessions: list[StoredSession], register: Register) -> None:
    groups: dict[Path, dict[str, dict[str, str]]] = {}
    tasks: dict[Path, ClassTasks] = {}
    handed_in = [place for place, each in enumerate(sessions) if each.record.handed_in]
    for place in sorted(handed_in, key=lambda place: sessions[place].record.began):
        own = sessions[place]
        if own.folder not in tasks:
            runs = [s.record for s in sessions if s.record.lesson and s.folder == own.folder]
            tasks[own.folder] = ClassTasks([*begun_tasks(own.folder), *runs])
            groups[own.folder] = _groups(own.folder, register) if tasks[own.folder] else {}
        if own.record.study != DAILY and (known := tasks[own.folder]):
            record, names = known.placed(own.record, groups[own.folder].get(own.participant, {}))
            variants = dict.fromkeys(str(part.get("variant")) for part, _ in record.parts)
            others = tuple(name for name in variants if name not in known)
            sessions[place] = replace(
                own, record=record, renamed=names, is_homework=True, own_tasks=others
            )


def _groups(folder: Path, register: Register) -> dict[str, dict[str, str]]:
    """Each pupil's group, by study. A pupil keeps it when their run in class does not count."""
    groups: dict[str, dict[str, str]] = defaultdict(dict)
    for path, record in grouped_runs(folder):
        run = decided(as_found(path, record), register)
        if run.standing != "withdrawn":
            groups[run.participant][record.study] = run.record.group
    return groups


def about_own_tasks(sessions: Iterable[StoredSession]) -> list[Message]:
    """What is said wherever homework turns up that is none of its class's tasks."""
    names = sorted({name for each in sessions if each.counts for name in each.own_tasks})
    return [message("sessions.other_homework", tasks=listed(names))] if names else []


def _without_false_starts(own: Sequence[StoredSession], register: Register) -> list[StoredSession]:
    """Of several attempts at one session, the finished one counts, or else the longest.

    The diary has no such attempts: it shows a stopped test, and leaves it out itself.
    """
    if len(own) == 1 or own[0].record.study == DAILY:
        return list(own)
    false: set[SessionId] = set()
    attempts: list[StoredSession] = []
    for each in (each for each in own if each.counts):
        is_kept = register.decided(each.recorded.id).set_aside is False
        if each.record.finished is False and not is_kept:
            attempts.append(each)
        elif each.record.finished:
            false.update(attempt.recorded.id for attempt in attempts)
            attempts = []
    if len(attempts) > 1:
        longest = max(reversed(attempts), key=_size).recorded.id
        false.update({attempt.recorded.id for attempt in attempts} - {longest})
    return [replace(s, standing="false-start") if s.recorded.id in false else s for s in own]


def _size(session: StoredSession) -> int:
    with suppress(OSError):
        return session.path.stat().st_size
    return 0


def _numbered(own: Sequence[StoredSession]) -> list[StoredSession]:
    """A finished session that was set aside keeps its place, until the person has made up for it.

    Otherwise "after" would move up to be "before". Copies of a session share its place.
    """
    counting = {each.recorded.id for each in own if each.counts}
    spare = own[0].record.sessions_due - len(counting)
    seen: dict[SessionId, int] = {}
    missing: set[SessionId] = set()
    numbered = []
    for each in own:
        if each.counts:
            nth = seen.setdefault(each.recorded.id, len(seen) + len(missing) + 1)
            record = each.record.changed(sessions_missing=len(missing)) if missing else each.record
            each = replace(each, nth=nth, record=record)
        elif each.record.finished and len(missing) < spare:
            missing.add(each.recorded.id)
        numbered.append(each)
    return numbered


def namesakes(sessions: Iterable[StoredSession]) -> list[str]:
    """Codes that were given out twice, as by two computers whose folders were merged later."""
    given: dict[tuple[str, str], set[str]] = defaultdict(set)
    for each in sessions:
        if each.counts and each.record.code_given_out and each.record.id == each.recorded.id:
            given[each.participant, each.record.study].add(each.record.session)
    return sorted({code for (code, _), starts in given.items() if len(starts) > 1})

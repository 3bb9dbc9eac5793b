"""Who did what in a folder. Set a session aside, restore it, or correct its person or group."""

from dataclasses import dataclass
from pathlib import Path

from strooplab.errors import failure, nearest
from strooplab.store.class_files import DROPPED
from strooplab.store.homework_tasks import open_groups
from strooplab.store.participants import checked_name
from strooplab.store.register import Decision
from strooplab.store.sessions import Store, stores_under
from strooplab.store.standing import StoredSession, about_own_tasks, namesakes
from strooplab.text.messages import Message, Option, Quoted, command, listed, message
from strooplab.web.classroom.lesson import is_served_in

MOST_REASON = 300  # characters


@dataclass(frozen=True)
class SessionList:
    sessions: tuple[StoredSession, ...]
    warnings: tuple[Message, ...]


def _stores(folder: Path) -> list[Store]:
    if not folder.is_dir():
        raise failure("sessions.no_folder", folder=folder)
    return list(stores_under(folder))


def list_sessions(folder: Path) -> SessionList:
    """The sessions in the folder and those within it, folder by folder and the earliest first."""
    stores = _stores(folder)
    every = [each for store in stores for each in store.sessions_and_remains()]
    warnings = [
        message("store.damaged", file=path)
        for path in dict.fromkeys(path for store in stores for path in store.register().damaged)
    ]
    for who in dict.fromkeys(s.participant for s in every if s.standing == "withdrawn"):
        again = command("withdraw", folder, Option("participant", who))
        remedy = message("sessions.withdraw_again", command=again)
        warnings.append(message("sessions.remains", remedy, who=who))
    warnings += about_own_tasks(every)
    if twice := namesakes(every):
        warnings.append(message("sessions.namesakes", codes=listed(twice)))
    return SessionList(tuple(s for s in every if s.standing != "withdrawn"), tuple(warnings))


def session_named(folder: Path, file: str) -> StoredSession:
    """The session with this path, within the folder or from here, or with this name alone."""
    sessions = [each for store in _stores(folder) for each in store.sessions()]
    name = file.removesuffix(".csv").removesuffix(".json") + ".csv"
    places = {(folder / name).resolve(), Path(name).resolve()}
    found = [each for each in sessions if each.path.resolve() in places]
    found = found or [each for each in sessions if each.path.name == name]
    if not found:
        remedy = message("sessions.see_list", command=command("sessions", folder))
        raise failure("sessions.no_such", remedy, file=Quoted(file, 200), folder=folder)
    if found[1:]:
        paths = listed(each.path.relative_to(folder).as_posix() for each in found)
        raise failure("sessions.several_files", name=name, paths=paths)
    return found[0]


def set_aside(session: StoredSession, reason: str) -> None:
    if not (reason := _checked_reason(reason)):
        raise failure("sessions.no_reason", option=Option("reason"))
    Store(session.folder).decide(session, Decision(set_aside=True, reason=reason))


def restore(session: StoredSession) -> None:
    store, is_dropped = Store(session.folder), session.path.parent.name == DROPPED
    if is_dropped and is_served_in(session.folder):
        raise failure("sessions.class_is_on", who=session.participant)
    if session.standing in ("set-aside", "false-start"):
        store.decide(session, Decision(set_aside=False))
    if is_dropped:
        store.take_back_dropped(session)


def correct(
    session: StoredSession, participant: str | None, group: str | None, reason: str = ""
) -> None:
    """Changes a session's person or group. What is None stays as it is."""
    store, record = Store(session.folder), session.record
    if not session.participant:
        raise failure("sessions.several_people", name=session.path.name)
    if participant is not None:
        participant = checked_name(participant)
        others = {each.participant for each in store.sessions()} - {session.participant}
        for other in (name for name in others if name.casefold() == participant.casefold()):
            if participant not in others:
                raise failure("sessions.other_case", name=Quoted(participant), other=Quoted(other))
        if store.register().has_left(participant, record.study):
            who = Quoted(participant, 64)
            raise failure("sessions.code_withdrawn", who=who, study=record.study)
    if group is not None:
        group = _checked_group(session, group)
    decision = Decision(participant=participant, group=group, reason=_checked_reason(reason))
    # A group is the person's, so it holds for all their sessions of the study.
    for each in store.sessions(record.study) if group else ():
        if each.participant == (participant or session.participant) and each.path != session.path:
            store.decide(each, decision.model_copy(update={"participant": None}))
    store.decide(session, decision)


def _checked_reason(reason: str) -> str:
    reason = " ".join(reason.split())
    if len(reason) > MOST_REASON or not reason.isprintable():
        raise failure("sessions.unfit_reason", most=MOST_REASON)
    return reason


def _checked_group(session: StoredSession, name: str) -> str:
    record = session.recorded
    if not record.groups:
        raise failure("sessions.no_groups", study=record.title)
    group = next((g for g in record.groups if g.casefold() == name.strip().casefold()), None)
    if group is None:
        remedy = nearest(name, record.groups)
        raise failure("sessions.no_such_group", remedy, name=Quoted(name))
    if group not in open_groups(record):
        raise failure("sessions.group_has_tasks", group=record.group)
    return group

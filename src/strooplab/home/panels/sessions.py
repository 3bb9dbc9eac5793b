"""The list of sessions of a study, a class, a collection or a diary, and changes to it."""

from pathlib import Path

from strooplab.app.study import sessions
from strooplab.app.study.withdrawal import WithdrawRequest
from strooplab.errors import failure
from strooplab.home.actions import Home, PageAction, ShortText
from strooplab.home.messages import Json, in_every_language
from strooplab.home.own_folder import latest_first
from strooplab.home.panels import withdrawing
from strooplab.home.panels.protocols import protocol_named, study_store
from strooplab.home.panels.sources import open_to_results, source_named
from strooplab.stimuli.task_titles import labels_of, task_titles
from strooplab.store.diary.folder import daily_folder
from strooplab.store.homework_tasks import open_groups
from strooplab.store.row import SIMULATED
from strooplab.store.sessions import Store
from strooplab.store.standing import StoredSession, about_own_tasks
from strooplab.web.common.guards import Upload


class SourceForm(Upload):
    source: ShortText  # as under Analyse, or "diary:NAME"


class ChangeForm(SourceForm):
    file: ShortText
    reason: ShortText = ""
    participant: ShortText | None = None
    group: ShortText | None = None
    whole_device: bool = False  # correct every daily test that came from the same phone


class LeavingForm(SourceForm):
    participant: ShortText
    study: ShortText | None = None
    sessions: int | None = None  # how many the user has agreed to


def _folder(home: Home, source: str) -> Path:
    kind, _, name = source.partition(":")
    if kind == "diary":
        return daily_folder()
    if kind == "study":
        protocol_named(home.folder, name)
        return study_store(home.folder, name).folder
    # A class or a collection can be listed before it has any trials.
    own = next((each for each in open_to_results(home.folder) if each.key == source), None)
    if kind == "drop":
        raise failure("home.gone")
    return (own or source_named(home, source)).folder


def _sessions(home: Home, source: str) -> list[StoredSession]:
    kind, _, name = source.partition(":")
    return [
        each
        for each in Store(_folder(home, source)).sessions_and_remains()
        if (kind != "study" or each.record.study == name)
        and (kind != "diary" or each.participant == name)
    ]


def listing(home: Home, form: SourceForm) -> Json:
    found = _sessions(home, form.source)
    labels = labels_of(each.record for each in found if each.record.lesson or each.is_homework)
    return {
        "sessions": [*map(_listed, found)],
        "titles": in_every_language(lambda language: task_titles(language, labels)),
        "warnings": about_own_tasks(found),
    }


def _listed(session: StoredSession) -> Json:
    record, groups = session.record, open_groups(session.recorded)
    ran = [p.get("variant") for p, _ in record.parts if p.get("group") in (None, "", record.group)]
    return {
        "file": session.path.name,
        "participant": session.participant,
        "players": session.players,
        "recorded_as": session.recorded.participant,
        "study": record.title,
        "group": record.group,
        "groups": groups if len(groups) > 1 else [],
        "tasks": ran if record.lesson or session.is_homework else [],
        "own_tasks": session.own_tasks,
        "began": record.session if record.began else None,
        "nth": session.nth,
        "finished": record.finished is not False,
        "standing": session.standing.replace("-", "_"),
        "reason": session.reason,
        "simulated": record.source == SIMULATED,
        "from_phone": bool(_device(session)),
    }


def _device(session: StoredSession) -> str | None:
    return session.record.handed_in.diary if session.record.handed_in else None


def _chosen(home: Home, form: ChangeForm) -> StoredSession:
    """The session to change. Any result on the page that may rest on it is closed."""
    for each in _sessions(home, form.source):
        if each.path.name == form.file and each.standing != "withdrawn":
            for lane, job in home.jobs.views().items():
                if _may_hold(lane, job["about"], each):
                    home.jobs.forget(lane)
            return each
    raise failure("home.gone")


def _may_hold(lane: str, about: Json, session: StoredSession) -> bool:
    if lane == "history":
        return session.folder == daily_folder()
    kind, _, name = about.get("source", "").partition(":")
    is_other_study = kind == "study" and name != session.record.study  # two may share a folder
    return about.get("folder") == str(session.folder) and not is_other_study


def set_aside(home: Home, form: ChangeForm) -> Json:
    sessions.set_aside(_chosen(home, form), form.reason)
    return {}


def restore(home: Home, form: ChangeForm) -> Json:
    sessions.restore(_chosen(home, form))
    return {}


def correct(home: Home, form: ChangeForm) -> Json:
    own = [_chosen(home, form)]
    if form.whole_device and (device := _device(own[0])):
        own = [each for each in _sessions(home, form.source) if _device(each) == device]
    for each in own:
        sessions.correct(each, form.participant, form.group, form.reason)
    return {}


def _to_withdraw(home: Home, form: LeavingForm) -> WithdrawRequest:
    kind, _, name = form.source.partition(":")
    root, folder = home.folder.root, _folder(home, form.source)
    # A study's participants may also have taken it on a published page.
    elsewhere = latest_first(home.folder.collected) if kind == "study" else []
    return WithdrawRequest(
        folder=root if folder.is_relative_to(root) else folder,  # the diary lies outside
        within=[folder, *elsewhere],
        participant=form.participant,
        study={"study": name, "class": None}.get(kind, form.study or None),
        start_page=root,
    )


def foresee_withdrawal(home: Home, form: LeavingForm) -> Json:
    return withdrawing.foresee(home, _to_withdraw(home, form))


def withdraw_person(home: Home, form: LeavingForm) -> Json:
    return withdrawing.carry_out(home, _to_withdraw(home, form), form.sessions)


ACTIONS: dict[str, PageAction] = {
    "list": listing,
    "set-aside": set_aside,
    "restore": restore,
    "correct": correct,
    "foresee-withdrawal": foresee_withdrawal,
    "withdraw": withdraw_person,
}

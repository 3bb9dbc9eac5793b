"""Run a study: its audit, the machine check and its participants."""

from contextlib import suppress
from dataclasses import asdict
from pathlib import Path

from strooplab.app.check import CheckRequest, check
from strooplab.app.options.study_choice import StudyChoice
from strooplab.app.run import RunRequest, run
from strooplab.app.study.roll import Roll, roll, sessions_of
from strooplab.app.window_runs.session import SessionOutcome
from strooplab.errors import StrooplabError, failure
from strooplab.experiments.design.study import Study
from strooplab.experiments.session.recording import machine
from strooplab.home.actions import EmptyForm, Home, PageAction, ShortText
from strooplab.home.messages import Json
from strooplab.home.panels import preregistering
from strooplab.home.panels.protocols import (
    add_protocol,
    on_offer,
    own_protocols,
    protocol_named,
    study_store,
)
from strooplab.home.worker import JobLine
from strooplab.store.json_files import read_json
from strooplab.store.sessions import Store
from strooplab.store.settings.toml_file import read_toml
from strooplab.store.standing import StoredSession
from strooplab.text.messages import Text, about, message
from strooplab.web.common.guards import Upload


class StudyForm(Upload):
    study: ShortText


class SessionForm(StudyForm):
    participant: ShortText | None = None  # someone who returns
    resume: ShortText | None = None  # the file of a stopped session
    group: ShortText | None = None
    language: ShortText | None = None


def listing(home: Home, form: EmptyForm) -> Json:
    own, studies, root = own_protocols(home.folder), [], Store(home.folder.root)
    for name, path in on_offer(home.folder).items():
        people = {
            each.participant for each in sessions_of(study_store(home.folder, name, root), name)
        }
        title = ""
        with suppress(StrooplabError):  # the fault is shown when the study is opened
            title = str(read_toml(path).get("title", ""))
        studies.append({"name": name, "title": title, "own": name in own, "people": len(people)})
    return {"studies": studies}


def _opened(home: Home, name: str) -> tuple[Path, Study, Path, Roll]:
    path, store = protocol_named(home.folder, name), study_store(home.folder, name)
    study = StudyChoice(str(path)).load()
    return path, study, store.folder, roll(store, study)


def _fixed_language(path: Path, study: Study, found: Roll) -> str | None:
    """None while the user may still choose. A protocol's own words cannot be translated."""
    protocol = study.protocol
    own_words = protocol.consent or protocol.item_tables or protocol.words or protocol.texts
    if own_words or "language" in read_toml(path):
        return protocol.language
    return found.sessions[-1].record.language if found.people else None


def study_language(home: Home, name: str) -> str | None:
    path, study, _, found = _opened(home, name)
    return _fixed_language(path, study, found)


def details(home: Home, form: StudyForm) -> Json:
    path, study, folder, found = _opened(home, form.study)
    protocol = study.protocol
    people = [
        {
            "code": code,
            "group": sessions[-1].record.group,
            "last": sessions[-1].record.session,
            "finished": found.finished(code),
            "done": found.is_done(code),
            "stopped": next((s.path.name for s in reversed(sessions) if _is_open(s)), None),
            "set_aside": sum(not each.counts for each in sessions),
        }
        for code, sessions in found.people.items()
    ]
    return {
        "name": study.name,
        "title": protocol.title,
        "own": form.study in own_protocols(home.folder),
        "folder": str(folder),
        "people": people,
        "sessions": found.sessions_due,
        "balanced_after": found.balanced_after,
        "newcomer": found.newcomer.participant,
        "replaces": found.newcomer.stands_in,
        "unreadable": [each.name for each in found.unreadable],
        "groups": protocol.groups,
        "names_group": protocol.assign == "named",
        "language": _fixed_language(path, study, found),
        "check": _last_check(home.folder.root),
    }


def _is_open(session: StoredSession) -> bool:
    return session.counts and not session.record.finished


def _last_check(folder: Path) -> Json | None:
    """The latest that was made on this computer."""
    for path in sorted(folder.glob("machine-check_*.json"), reverse=True):
        with suppress(OSError, ValueError, KeyError, TypeError):
            result = read_json(path)
            if result["machine"]["id"] == machine()["id"]:
                findings = [{**f, "advice": _advice(f)} for f in result["findings"]]
                return {key: result[key] for key in ("checked", "verdict")} | {"findings": findings}
    return None


def _advice(finding: Json) -> Text:
    """The stored advice was worded for a terminal, and that on the keyboard names a flag."""
    if finding["name"] == "keyboard back end" and finding["advice"]:
        return message("check.mend_queue")
    return str(finding["advice"])


def audit(home: Home, form: StudyForm) -> Json:
    path, folder = (
        protocol_named(home.folder, form.study),
        study_store(home.folder, form.study).folder,
    )
    return home.jobs.start("audit", "work", _audit, path, folder, about=form.model_dump())


def _audit(line: JobLine, protocol: Path, folder: Path) -> Json:
    from strooplab.app.dry_run import DryRunRequest, dry_run

    found = dry_run(DryRunRequest(study=StudyChoice(str(protocol)), out=folder))
    checks, study = found.checks, found.plan.study
    effects = [
        {
            "name": about(each.variant, each.label)
            if len(checks.variants) > 1 and each.variant in checks.variants
            else each.label,
            "confounds": [
                {"with": message(f"preview.head.{measure}"), "advice": own.remark}
                for measure, own in each.measures.items()
                if own.verdict == "confounded"
            ],
            "built_in": list(
                dict.fromkeys(
                    own.remark for own in each.measures.values() if own.verdict == "built in"
                )
            ),
        }
        for each in checks.effects
    ]
    warnings = [text for own in checks.variants.values() for text in own.warnings]
    return {
        "passed": checks.passed,
        "minutes": found.minutes,
        "trials": sum(preview.task.typical_trials for preview in found.tasks),
        "effects": effects,
        "warnings": [*checks.problems, *warnings, *study.warnings],
    }


def preregister(home: Home, form: preregistering.PreregistrationForm) -> Json:
    return preregistering.start(home, form, study_language(home, form.study))


def check_machine(home: Home, form: StudyForm) -> Json:
    request = CheckRequest(out=home.folder.root, window=home.folder.settings().window())
    home.jobs.cancel("audit")
    return home.jobs.start("check", "window", _check, request, about=form.model_dump())


def _check(line: JobLine, request: CheckRequest) -> Json:
    return {"verdict": check(request).result["verdict"]}


def start_session(home: Home, form: SessionForm) -> Json:
    path, study, folder, found = _opened(home, form.study)
    window = home.folder.settings().window()
    if form.resume is not None:
        stopped = next((each for each in found.sessions if each.path.name == form.resume), None)
        if stopped is None:
            raise failure("home.gone")
        request = RunRequest(resume=stopped.path, window=window)
    else:
        if form.participant not in (None, *found.people):
            raise failure("home.gone")
        language = _fixed_language(path, study, found) or form.language
        request = RunRequest(
            study=StudyChoice(str(path), language=language),
            # Left unnamed, the code is claimed at the start, when no other computer can take it.
            participant=form.participant,
            group=form.group,
            out=folder,
            window=window,
        )
    for lane in ("audit", "preregister"):
        home.jobs.cancel(lane)  # it would compete with the window for the processor
    return home.jobs.start("session", "window", _run, request, about={"study": form.study})


def _run(line: JobLine, request: RunRequest) -> Json:
    session = run(
        request,
        began=lambda start: line.tell(began=asdict(start)),
        warn=line.warn,
        failed=lambda session: line.tell(result=_saved(session)),
    )
    return _saved(session)


def _saved(session: SessionOutcome) -> Json:
    return {**asdict(session), "path": str(session.path)}


ACTIONS: dict[str, PageAction] = {
    "list": listing,
    "add": add_protocol,
    "details": details,
    "audit": audit,
    "preregister": preregister,
    "check": check_machine,
    "run": start_session,
}

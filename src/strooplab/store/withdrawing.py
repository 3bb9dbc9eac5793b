"""Delete all that a folder holds of one person: planned first, then recorded, and then done.

From the record on, the person counts nowhere. So a withdrawal that was killed has taken effect,
and the next plan for that person finds the files that it left.
"""

import io
import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from time import monotonic, sleep

from strooplab.errors import StrooplabError, failure
from strooplab.store import disk, reports
from strooplab.store.class_files import DROPPED, PRIVATE, token_files
from strooplab.store.diary.attached import attached_place
from strooplab.store.folder_lock import held
from strooplab.store.participants import forget_name
from strooplab.store.record import DAILY
from strooplab.store.register import Withdrawal, add_withdrawal, mark, marks_of
from strooplab.store.row import WINDOW
from strooplab.store.sessions import Store, stores_under
from strooplab.store.standing import StoredSession
from strooplab.store.writer import file_part, file_stem, now
from strooplab.text.messages import Message, Option, Quoted, listed, message

_CLASS_LETS_GO_S = 10  # a running class looks for withdrawals once a second
# What follows a session's name in its recordings, corrections, drafts and copies.
_COMPANION = re.compile(r"\.|-audio$| \(\d+\)")


@dataclass(frozen=True)
class Belongings:
    folder: Path
    participant: str
    sessions: tuple[StoredSession, ...]
    paths: tuple[Path, ...]  # all that goes, in the order of deleting
    reports: tuple[Path, ...]  # the start page's folders that hold the person's numbers
    shared: tuple[Path, ...]  # files that stay, since they hold others too
    warnings: tuple[Message, ...] = ()


def belongings(
    folder: Path,
    participant: str,
    study: str | None = None,
    within: Collection[Path] = (),
    start_page: Path | None = None,
) -> Belongings:
    """What a withdrawal would delete, in the folder and those in it. It may be nothing any more.

    With `within`, the code is this person's only in those folders. A copy of their very session
    goes wherever it is.
    """
    stores = {
        store: [*store.sessions_and_remains(), *store.records_without_trials()]
        for store in stores_under(folder)
    }
    every = [each for own in stores.values() for each in own]
    named = [
        each
        for each in every
        if _is_of(each, participant)
        and (not within or each.folder in within or each.standing == "withdrawn")
    ]
    marks = {m for s in _in_study(named, participant, study) for m in marks_of(s.recorded)[:-1]}
    own = [each for each in every if not marks.isdisjoint(marks_of(each.recorded)[:-1])]
    shared = tuple(each.path for each in every if participant in each.players)
    if not own and not any(_has_left(store, participant, study) for store in stores):
        remedies = [message("store.shared", files=listed(shared))] if shared else []
        names = {name for each in every for name in (each.participant, each.record.study)}
        typed = {each.casefold() for each in (participant, study or "") if each not in names}
        alike = sorted(name for name in names if name and name.casefold() in typed)
        remedies += [message("common.did_you_mean", name=name) for name in alike]
        key = "store.nobody_in_study" if study else "store.nobody"
        who = Quoted(participant, 64)
        raise failure(key, *remedies, who=who, folder=folder, study=study)
    paths = [
        path
        for store, sessions in stores.items()
        for path in _files(store.folder, [s for s in own if s.folder == store.folder], sessions)
    ]
    held_in = reports.holding(start_page or reports.start_page_above(folder), own)
    studies = {each.record.study for each in own}
    kept_apart = dict.fromkeys(
        each.participant
        for each in every
        if each.standing != "withdrawn" and each.participant != participant
        if each.record.study in studies and (handed_in := each.record.handed_in)
        if handed_in.participant == participant
    )
    warnings = [message("store.same_code", names=listed(kept_apart))] if kept_apart else []
    if sent := [s.record for s in own if s.record.handed_in and s.record.handed_in.server]:
        warnings.append(message("store.still_on_jatos"))
    # The place of someone who did not finish falls free by itself.
    for number in sorted({record.number for record in sent if record.finished and record.number}):
        warnings.append(message("store.place_on_jatos", number=number))
    return Belongings(
        folder, participant, tuple(own), tuple(paths), tuple(held_in), shared, tuple(warnings)
    )


def _is_of(session: StoredSession, participant: str) -> bool:
    if session.standing != "withdrawn":
        return session.participant == participant
    # A correction of the person may have been deleted already.
    withdrawal = Store(session.folder).register().withdrawal_of(session.recorded)
    return bool(withdrawal and withdrawal.person == mark(participant))


def _has_left(store: Store, participant: str, study: str | None) -> bool:
    return any(
        each.person == mark(participant) and study in (None, *each.studies)
        for each in store.register().withdrawals
    )


def _in_study(own: list[StoredSession], participant: str, study: str | None) -> list[StoredSession]:
    """The named study's sessions. A code is one person only within a study or a class."""
    studies = sorted({each.record.study for each in own} - {""})
    if study is not None:
        # A file that has lost its record may be of any of the code's studies.
        return [s for s in own if s.record.study == study or studies == [study]]
    in_class = all(
        each.record.lesson or (each.record.handed_in and (each.folder / PRIVATE).is_dir())
        for each in own
        if each.record.study and each.standing != "withdrawn"
    )
    if len(studies) > 1 and not (in_class and len({each.folder for each in own}) == 1):
        remedy = message("store.name_the_study", option=Option("study"))
        who = Quoted(participant, 64)
        raise failure("store.several", remedy, who=who, studies=listed(studies))
    return own


def _files(
    folder: Path, own: Sequence[StoredSession], every: Sequence[StoredSession]
) -> Iterator[Path]:
    """The person's files. Their records come last, since a second attempt goes by them."""
    if not own:
        return
    own_paths = {each.path for each in own}
    # A session may have been renamed, while its recordings were not.
    stems = {file_stem(s.recorded): s.path for s in every} | {s.path.stem: s.path for s in every}
    # A crash can leave files of no session. They are the person's if nobody else's begin like that.
    theirs = {_start(each) for each in every if each.path not in own_paths}
    starts = tuple({_start(each) for each in own} - theirs)
    found = []
    for path in sorted([*folder.iterdir(), *folder.glob(f"{DROPPED}/*")]):
        name = path.name.lstrip("._")
        stem = next(filter(stems.__contains__, _possible_stems(name)), None)
        if stems[stem] in own_paths if stem else name.startswith(starts):
            found.append(path)
    if diary := next((each for each in own if each.record.study == DAILY), None):
        made_of_it = (folder / "trend.html", attached_place(folder, diary.participant))
        yield from filter(Path.exists, made_of_it)
    records = {path.with_suffix(".json") for path in own_paths}
    yield from sorted(found, key=lambda path: (path in records, path in own_paths))


def _start(session: StoredSession) -> str:
    return f"{file_part(session.recorded.participant)}_{file_part(session.record.title)}_"


def _possible_stems(name: str) -> list[str]:
    """The session names that a file's name may begin with, the longest first."""
    return [name[: found.start()] for found in _COMPANION.finditer(name)][::-1]


def withdraw(plan: Belongings) -> None:
    folders = {s.folder: [o for o in plan.sessions if o.folder == s.folder] for s in plan.sessions}
    # A session in the window must end first. A class lets go by itself, once it sees the record.
    for session in (each for each in plan.sessions if not each.record.lesson):
        _wait_until_closed(session.path, 0)
    # This one record takes effect in all the folders at once, and in any that are made later.
    top = reports.start_page_above(plan.folder) or plan.folder
    marks = sorted({each for session in plan.sessions for each in marks_of(session.recorded)})
    record = Withdrawal(at=now(), person=mark(plan.participant), sessions=marks)
    if marks and top.resolve() not in map(Path.resolve, folders):
        add_withdrawal(top, record)
    for folder, own in sorted(folders.items(), key=lambda item: len(item[0].parts)):
        with held(folder):
            numbers = {s.record.study: s.record.number for s in own if s.record.source == WINDOW}
            studies = {s.record.study: None for s in own} | numbers
            add_withdrawal(folder, record.model_copy(update={"studies": studies}))
    for session in plan.sessions:
        _wait_until_closed(session.path, _CLASS_LETS_GO_S)
    for report in plan.reports:
        reports.delete(report)
    for folder, own in folders.items():
        _forget(folder, plan.participant, own)
    for path in plan.paths:
        disk.delete(path)


def _forget(folder: Path, participant: str, own: Sequence[StoredSession]) -> None:
    """Take the name out of the files that stay."""
    names = {each.path.name for each in own}
    for token in token_files(folder):
        if token.file in names:
            replace(token, file="").save()
    if all(each.participant != participant for each in Store(folder).sessions()):
        forget_name(folder, participant)


def _wait_until_closed(path: Path, seconds: float) -> None:
    """Waits for the file's session to end, since it would write its files again."""
    latest = monotonic() + seconds
    while True:
        try:
            with suppress(FileNotFoundError), io.FileIO(path, "r+") as stream:
                disk.lock(stream, path)
            return
        except StrooplabError:
            if monotonic() >= latest:
                raise
        sleep(0.1)

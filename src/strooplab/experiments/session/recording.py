"""Start or resume the files of a session."""

import hashlib
import platform
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from typing import Any

from strooplab import __version__
from strooplab.errors import StrooplabError, failure
from strooplab.experiments.design.plan import Block, Plan, make_plan
from strooplab.experiments.design.study import Study, restored, stored
from strooplab.experiments.session.allotting import allotment_in, place_in, stored_allotment
from strooplab.experiments.session.rows import Identity, Response, make_row
from strooplab.store.folder_lock import held
from strooplab.store.participants import claim, release
from strooplab.store.record import JsonTable, SessionRecord, TimedTry, read_record
from strooplab.store.register import read_register
from strooplab.store.row import BROWSER, FORMAT, WINDOW, Row
from strooplab.store.sessions import Store
from strooplab.store.writer import SessionFile, now, writable_folder


@dataclass(frozen=True)
class Recording:
    """A session under way: whose it is, what it runs, and what is on disk."""

    plan: Plan
    who: Identity
    file: SessionFile
    correct: list[bool | None]  # whether each row so far was right
    resumed: bool = False

    def next_block(self) -> Block | None:
        return self.plan.next_block(self.correct, self.file.record.timed)

    def add(self, row: Row) -> None:
        try:
            self.file.append(row)
        finally:
            # A full disk can stop the session and still take this row.
            if self.file.rows > len(self.correct):
                self.correct.append(row.correct)

    def discard(self) -> None:
        """Leave no trace of a session that never began."""
        if not (self.correct or self.resumed or self.file.record.steps):
            self.file.discard()
            release(self.file.path.parent, self.who.participant)


def _first_keys(who: Identity) -> dict[str, Any]:
    """What every session's JSON file begins with. A game's has no single participant."""
    versions = {"strooplab": __version__, "python": platform.python_version()}
    if who.source != BROWSER:
        with suppress(PackageNotFoundError):
            versions["psychopy"] = version("psychopy")
    return {
        "format": FORMAT,
        **({"participant": who.participant} if who.participant else {}),
        "session": who.session,
        "source": who.source,
        "finished": False,
        "versions": versions,
    }


def dealt_keys(plan: Plan) -> dict[str, Any]:
    """What the JSON file says of this participant's way through the study."""
    return {
        "seed": plan.seed,
        "number": plan.number,
        "order": [task.variant.name for task in plan.tasks],
        "key_mapping": plan.mapping,
        **(asdict(plan.allotment) if plan.allotment else {}),
        **({"extra_columns": list(plan.study.extra_columns)} if plan.study.extra_columns else {}),
    }


def _design_keys(plan: Plan) -> dict[str, Any]:
    return {**dealt_keys(plan), **stored(plan.study)}


def plan_record(plan: Plan, who: Identity) -> SessionRecord:
    """The record of a session that runs on no machine, such as a simulated one."""
    return new_record(who, _design_keys(plan))


def new_record(who: Identity, keys: Mapping[str, Any]) -> SessionRecord:
    return SessionRecord.of({**_first_keys(who), **keys})


def machine() -> dict[str, str]:
    """Enough to tell two computers apart. The name is hashed, as it often holds its owner's."""
    identity = f"{platform.node().partition('.')[0]}/{platform.system()}/{platform.machine()}"
    return {"id": hashlib.sha256(identity.encode()).hexdigest()[:8], "system": platform.platform()}


def create_files(folder: Path, who: Identity, keys: Mapping[str, Any]) -> SessionFile:
    """The new CSV and JSON file of a session in the window, in a class or at the game table."""
    # A browser's trials are timed on the pupil's device, so this computer says nothing of them.
    computer = {} if who.source == BROWSER else {"machine": machine()}
    return SessionFile.create(folder, new_record(who, {**keys, **computer}))


def start_planned(plan: Plan, who: Identity, folder: Path, keys: Mapping[str, Any]) -> Recording:
    """New files in `folder`, for a participant who already has a name and a plan."""
    return Recording(plan, who, create_files(folder, who, {**_design_keys(plan), **keys}), [])


def start(
    study: Study,
    folder: Path,
    participant: str | None = None,
    seed: int | None = None,
    *,
    group: str | None = None,
    source: str = WINDOW,
    keys: JsonTable | None = None,
) -> Recording:
    """New files in `folder`. With no participant named, the next free code is given out."""
    store, keys = Store(folder), dict(keys or {})
    if participant is None:
        keys["code_given_out"] = True
    # The new record is itself the claim to the code, the group and the turn.
    with held(writable_folder(folder)):
        place = place_in(store, study, participant)
        allotment = allotment_in(store, study, place.participant, group)
        plan = make_plan(study, seed, place.number, allotment)
        recording = start_planned(plan, Identity(place.participant, now(), source), folder, keys)
        try:
            claim(folder, place)
        except (StrooplabError, OSError):
            recording.discard()
            raise
    return recording


def resume(path: Path) -> Recording:
    """The session in `path`, ready to go on after its last whole row."""
    path = path.with_suffix(".csv") if path.suffix == ".json" else path
    if not path.is_file():
        raise failure("store.no_file", file=path)
    record = read_record(path)
    if record.table:
        raise failure("sessions.is_a_game", file=path)
    if read_register([path.parent]).withdrawal_of(record):
        raise failure("sessions.was_withdrawn", file=path)
    allotment = stored_allotment(record)
    whole = record.parts and record.participant and bool(allotment) == bool(record.groups)
    if record.seed is None or record.number is None or not whole:
        raise failure("sessions.no_plan", file=path)
    plan = Plan(restored(record.design, str(path)), record.seed, record.number)
    plan = replace(plan, allotment=allotment)
    who = Identity(record.participant, record.session, record.source)
    file, rows = SessionFile.reopen(path, record)
    try:
        correct = _replayed(plan, who, rows, path, record.timed)
    except StrooplabError:
        file.close()
        raise
    return Recording(plan, who, file, correct, resumed=True)


def _replayed(
    plan: Plan, who: Identity, rows: list[dict[str, str]], path: Path, tries: list[TimedTry]
) -> list[bool | None]:
    """Whether each row was right, once it is certain that the rows are this plan's."""
    correct: list[bool | None] = []
    while len(correct) < len(rows):
        block = plan.next_block(correct, tries)
        if block is None:
            raise failure("sessions.too_many_rows", file=path)
        for trial, row in zip(block.trials, rows[block.start :], strict=False):
            due = make_row(who, block.task.variant.name, block.task.game, trial, Response())
            keys = ("session", "variant", "phase", "trial", "word", "colour", "hand", "expected")
            cells = {key: str(getattr(due, key)) for key in keys}
            if item := trial.stimulus.item:
                cells["shown"] = item.text
            if not cells.items() <= row.items():
                line = str(len(correct) + 2)
                raise failure("sessions.other_trial", file=path, line=line)
            correct.append({"1": True, "0": False}.get(row["correct"]))
    return correct

"""Start or resume the files of a session."""

import hashlib
import platform
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from datetime import datetime
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from typing import Any

from strooplab import __version__
from strooplab.errors import StrooplabError
from strooplab.experiments.design.plan import Plan, make_plan
from strooplab.experiments.design.study import Study, restored, stored
from strooplab.experiments.session.allotting import allotment_in, stored_allotment
from strooplab.experiments.session.rows import BROWSER, WINDOW, Identity, Response, make_row
from strooplab.store.participants import claim, release
from strooplab.store.row import FORMAT, Row
from strooplab.store.sidecar import read_sidecar
from strooplab.store.writer import SessionFile


@dataclass(frozen=True)
class Recording:
    """A session under way: whose it is, what it runs, and what is on disk."""

    plan: Plan
    who: Identity
    file: SessionFile
    correct: list[bool | None]  # whether each row so far was right
    resumed: bool = False

    def add(self, row: Row) -> None:
        try:
            self.file.append(row)
        finally:
            # A full disk can stop the session and still take this row.
            if self.file.rows > len(self.correct):
                self.correct.append(row.correct)

    def discard(self) -> None:
        """Leave no trace of a session that never began."""
        if not self.correct and not self.resumed:
            self.file.discard()
            release(self.file.path.parent, self.who.participant)


def now() -> str:
    """The date and time as the files spell them."""
    return datetime.now().astimezone().isoformat(timespec="milliseconds")


def _session_facts(who: Identity) -> dict[str, Any]:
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


def dealt_facts(plan: Plan) -> dict[str, Any]:
    """What the JSON file says of this participant's way through the study."""
    return {
        "seed": plan.seed,
        "number": plan.number,
        "order": [task.variant.name for task in plan.tasks],
        "key_mapping": plan.mapping,
        **(asdict(plan.allotment) if plan.allotment else {}),
        **({"extra_columns": list(plan.study.extra_columns)} if plan.study.extra_columns else {}),
    }


def _design_facts(plan: Plan) -> dict[str, Any]:
    return {**dealt_facts(plan), **stored(plan.study)}


def plan_facts(plan: Plan, who: Identity) -> dict[str, Any]:
    """The JSON file's content for a session that runs on no machine, such as a simulated one."""
    return {**_session_facts(who), **_design_facts(plan)}


def machine() -> dict[str, str]:
    """Enough to tell two computers apart. The name is hashed, as it often holds its owner's."""
    identity = f"{platform.node().partition('.')[0]}/{platform.system()}/{platform.machine()}"
    return {"id": hashlib.sha256(identity.encode()).hexdigest()[:8], "system": platform.platform()}


def create_files(
    folder: Path, who: Identity, title: str, design: Mapping[str, Any], facts: Mapping[str, Any]
) -> SessionFile:
    """The new CSV and JSON file of a session in the window, in a browser or at the game table.

    `title` names the study or variant. `design` says what was dealt, and `facts` add to that.
    """
    # A browser's trials are timed on the pupil's device, so this computer says nothing of them.
    computer = {} if who.source == BROWSER else {"machine": machine()}
    about = {**_session_facts(who), **design, **computer, **facts}
    return SessionFile.create(folder, (who.participant or "game", title), about)


def start_planned(plan: Plan, who: Identity, folder: Path, facts: Mapping[str, Any]) -> Recording:
    """New files in `folder`, for a participant who already has a name and a plan."""
    file = create_files(folder, who, plan.study.name, _design_facts(plan), facts)
    return Recording(plan, who, file, [])


def start(
    study: Study,
    folder: Path,
    participant: str | None = None,
    seed: int | None = None,
    *,
    group: str | None = None,
    source: str = WINDOW,
    facts: Mapping[str, Any] | None = None,
) -> Recording:
    """New files in `folder`. With no participant named, the next free code is given out."""
    participant, number = claim(folder, participant)
    try:
        plan = make_plan(study, seed, number, allotment_in(folder, study, participant, group))
        who = Identity(participant, now(), source)
        return start_planned(plan, who, folder, facts or {})
    except StrooplabError:
        release(folder, participant)
        raise


def resume(path: Path) -> Recording:
    """The session in `path`, ready to go on after its last whole row."""
    path = path.with_suffix(".csv") if path.suffix == ".json" else path
    if not path.is_file():
        raise StrooplabError(f"there is no file {path}")
    facts = read_sidecar(path)
    if "table" in facts:
        raise StrooplabError(f"{path} is a game. Its rounds are kept, but it cannot be resumed.")
    try:
        plan = Plan(restored(facts, str(path)), int(facts["seed"]), int(facts["number"]))
        plan = replace(plan, allotment=stored_allotment(facts, plan.study))
        who = Identity(facts["participant"], facts["session"], facts["source"])
    except (KeyError, TypeError, ValueError):
        raise StrooplabError(
            f"{path} cannot be resumed: its JSON file does not hold a protocol and a seed"
        ) from None
    file, rows = SessionFile.reopen(path, facts)
    try:
        correct = _replayed(plan, who, rows, path)
    except StrooplabError:
        file.close()
        raise
    return Recording(plan, who, file, correct, resumed=True)


def _replayed(
    plan: Plan, who: Identity, rows: list[dict[str, str]], path: Path
) -> list[bool | None]:
    """Whether each row was right, once it is certain that the rows are this plan's."""
    correct: list[bool | None] = []
    while len(correct) < len(rows):
        block = plan.next_block(correct)
        if block is None:
            raise StrooplabError(f"{path} cannot be resumed: it has more rows than its protocol")
        for trial, row in zip(block.trials, rows[block.start :], strict=False):
            due = make_row(who, block.task.variant.name, block.task.game, trial, Response())
            keys = ("session", "variant", "phase", "trial", "word", "colour", "hand", "expected")
            cells = {key: str(getattr(due, key)) for key in keys}
            if item := trial.stimulus.item:
                cells["shown"] = item.text
            if not cells.items() <= row.items():
                raise StrooplabError(
                    f"{path} cannot be resumed: line {len(correct) + 2} is not the trial that its "
                    "protocol and seed give. Was the file edited?"
                )
            correct.append({"1": True, "0": False}.get(row["correct"]))
    return correct

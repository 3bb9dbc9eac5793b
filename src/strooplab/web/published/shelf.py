"""A folder that results are collected into. It takes each once, and keeps two people apart."""

from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import Any

from strooplab.experiments.session.recording import create_files
from strooplab.experiments.session.rows import BROWSER, Identity
from strooplab.store.participants import MAX_NAME
from strooplab.store.sidecar import HANDED_IN, read_json
from strooplab.web.published.result import ScoredResult


class Shelf:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._digests: dict[str, str] = {}  # by the result's id
        self._sessions: Counter[tuple[str, str]] = Counter()  # by participant and study
        self._devices: dict[str, set[str]] = {}  # on which each person's daily tests were taken
        # This includes hidden folders, so a run that a teacher has dropped stays dropped.
        for path in folder.rglob("*.json"):
            with suppress(OSError, ValueError, LookupError, TypeError):  # it is some other file
                if path.with_suffix(".csv").exists():
                    self._enter(read_json(path))

    def _enter(self, facts: Mapping[str, Any]) -> None:
        self._sessions[facts["participant"], facts["study"]] += 1
        about = facts[HANDED_IN]
        self._digests[about["id"]] = about["trials"]
        if about["diary"]:
            self._devices.setdefault(facts["participant"], set()).add(about["diary"])

    def has(self, result: ScoredResult) -> bool:
        return result.handed_in.id in self._digests

    def has_other_trials(self, result: ScoredResult) -> bool:
        """Whether the session is here with other answers, which no page can bring about."""
        return self._digests[result.handed_in.id] != result.digest

    def is_new_device(self, result: ScoredResult, name: str) -> bool:
        """Whether this daily test comes from another device than the person's earlier ones."""
        known, own = self._devices.get(name), result.handed_in.diary
        return bool(own and known and own not in known)

    def name_for(self, result: ScoredResult, *, repeated: bool) -> str:
        """The result's own code or, if that may be someone else's, the code with a number.

        A code from the address is one person's for as many sessions as the protocol plans.
        """
        own, study = result.handed_in, result.study
        name, is_given = result.rows[0].participant, "participant" in own.from_address
        taken = self._sessions[name, study.name]
        if own.diary or not taken or (is_given and (repeated or taken < study.protocol.sessions)):
            return name
        names = (f"{name[: MAX_NAME - 8]} ({n})" for n in count(2))
        return next(each for each in names if not self._sessions[each, study.name])

    def add(self, result: ScoredResult, name: str, facts: Mapping[str, Any]) -> Path:
        own = result.handed_in
        who, about = Identity(name, own.session, BROWSER), {**result.facts(), **facts}
        with create_files(self.folder, who, result.study.name, result.design(), about) as file:
            try:
                file.append(*(replace(row, participant=name) for row in result.rows))
                # This comes last, so that a session which was cut short is collected again.
                file.note(finished=result.finished, **{HANDED_IN: result.origin()})
            except BaseException:
                file.discard()
                raise
        self._enter(file.facts)
        return file.path

"""Who has taken part in a study, how far they got, and who comes next."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from strooplab.errors import StrooplabError
from strooplab.experiments.design.plan import balanced_after
from strooplab.experiments.design.study import Study
from strooplab.experiments.session.rows import WINDOW
from strooplab.store.participants import number_of, struck
from strooplab.store.sidecar import read_sidecar
from strooplab.store.writer import file_part


@dataclass(frozen=True)
class StoredSession:
    path: Path
    study: str
    participant: str
    number: int  # which decides the order and the keys, unless the study has groups
    started: str
    finished: bool
    group: str
    language: str
    source: str


@dataclass(frozen=True)
class Roll:
    people: dict[str, list[StoredSession]]  # each person's sessions, the first one first
    sessions_due: int  # from each person
    balanced_after: int  # participants, or any multiple of that
    newcomer: str  # the code that the next new participant gets
    replaces: bool  # whether they take the place of someone who was withdrawn
    unreadable: tuple[Path, ...]  # trial files whose JSON file is missing or damaged

    @property
    def sessions(self) -> list[StoredSession]:
        return [session for own in self.people.values() for session in own]

    def is_done(self, participant: str) -> bool:
        return sum(session.finished for session in self.people[participant]) >= self.sessions_due


def stored_sessions(
    folder: Path, pattern: str = "*.csv", *, in_class: bool = False
) -> Iterator[StoredSession]:
    """The sessions that were taken in the window, or any in a class's folder."""
    for path in sorted(folder.glob(pattern)):
        with suppress(StrooplabError, OSError, KeyError, TypeError, ValueError):
            facts = read_sidecar(path)
            if in_class or facts["source"] == WINDOW:
                yield StoredSession(
                    path.with_suffix(".csv"),
                    study=str(facts["study"]),
                    participant=str(facts["participant"]),
                    number=int(facts["number"]),
                    started=str(facts["session"]),
                    finished=facts["finished"] is True,
                    group=str(facts.get("group", "")),
                    language=str(facts["protocol"]["language"]),
                    source=str(facts["source"]),
                )


def sessions_of(folder: Path, study: str) -> list[StoredSession]:
    found = stored_sessions(folder, _file_pattern(study))
    return sorted((each for each in found if each.study == study), key=lambda each: each.started)


def roll(folder: Path, study: Study) -> Roll:
    people: dict[str, list[StoredSession]] = {}
    for session in sessions_of(folder, study.name):
        people.setdefault(session.participant, []).append(session)
    cycle = balanced_after(study)
    # With groups, the next turn within a group already fills a withdrawn person's place.
    stand_in = _stand_in(folder) if cycle > 1 and not study.protocol.groups else None
    newcomer = stand_in or f"P{number_of(folder, None):03}"
    unreadable = tuple(filter(_lacks_facts, sorted(folder.glob(_file_pattern(study.name)))))
    return Roll(people, study.protocol.sessions, cycle, newcomer, bool(stand_in), unreadable)


def _file_pattern(study: str) -> str:
    return f"*_{file_part(study)}_*.csv"


def _lacks_facts(path: Path) -> bool:
    with suppress(StrooplabError, OSError):
        read_sidecar(path)
        return False
    return True


def _stand_in(folder: Path) -> str | None:
    """A new code that ends in a withdrawn person's number, and so gets their order and keys."""
    if not (vacant := struck(folder)):
        return None
    for session in stored_sessions(folder):
        vacant.pop(session.number, None)
    return f"{'R' * vacant[min(vacant)]}{min(vacant):03}" if vacant else None

"""Who has taken part in a study, how far they got, and who comes next."""

from dataclasses import dataclass
from pathlib import Path

from strooplab.experiments.design.plan import balanced_after
from strooplab.experiments.design.study import Study
from strooplab.experiments.session.allotting import place_in
from strooplab.store.participants import Place
from strooplab.store.row import WINDOW
from strooplab.store.sessions import Store
from strooplab.store.standing import StoredSession


@dataclass(frozen=True)
class Roll:
    people: dict[str, list[StoredSession]]  # each person's sessions, the first one first
    sessions_due: int  # from each person
    balanced_after: int  # participants, or any multiple of that
    newcomer: Place  # that the next new participant gets
    unreadable: tuple[Path, ...]  # trial files whose JSON file is missing or damaged

    @property
    def sessions(self) -> list[StoredSession]:
        return [session for own in self.people.values() for session in own]

    def finished(self, participant: str) -> int:
        return len({s.nth for s in self.people[participant] if s.counts and s.record.finished})

    def is_done(self, participant: str) -> bool:
        return self.finished(participant) >= self.sessions_due


def sessions_of(store: Store, study: str) -> list[StoredSession]:
    """The study's sessions that were taken in the window."""
    return [each for each in store.sessions(study) if each.record.source == WINDOW]


def roll(store: Store, study: Study) -> Roll:
    people: dict[str, list[StoredSession]] = {}
    for session in sessions_of(store, study.name):
        people.setdefault(session.participant, []).append(session)
    unreadable = tuple(each.path for each in store.sessions("") if each.participant)
    newcomer = place_in(store, study, None)
    return Roll(people, study.protocol.sessions, balanced_after(study), newcomer, unreadable)

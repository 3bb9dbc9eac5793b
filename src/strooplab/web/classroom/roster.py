"""Who is in the class. A pupil is known by a token that their own browser made up."""

import hashlib
import secrets
import threading
from collections import Counter, defaultdict
from dataclasses import dataclass
from random import Random
from typing import Any

from strooplab.errors import StrooplabError, cause_of
from strooplab.experiments.design.display_contexts import base_context
from strooplab.experiments.design.groups import Allotment, allot
from strooplab.experiments.design.plan import Plan, make_plan
from strooplab.experiments.session.recording import start_planned
from strooplab.experiments.session.rows import Identity
from strooplab.store.row import BROWSER
from strooplab.store.writer import now
from strooplab.text.messages import Text, message
from strooplab.web.classroom.homework import Homework
from strooplab.web.classroom.lesson import Lesson
from strooplab.web.classroom.pupil_run import PupilRun, Withdrawn, token_file_of
from strooplab.web.classroom.uploads import Joining

MOST_PUPILS = 500


class NoRoom(Exception):
    """The class is full, or closed to new pupils."""


@dataclass(frozen=True)
class Pupil:
    """Someone with a run of each task that they have begun, in the lesson's order."""

    runs: tuple[PupilRun, ...]

    @property
    def latest(self) -> PupilRun:
        return self.runs[-1]

    @property
    def kept(self) -> list[PupilRun]:
        """The runs that have not been withdrawn."""
        return [run for run in self.runs if not run.withdrawn]

    @property
    def name(self) -> str:
        return self.latest.name

    @property
    def number(self) -> int:
        return self.latest.recording.plan.number


class Roster:
    """Several threads may admit pupils at once, so that none waits for another's disk."""

    def __init__(self, lesson: Lesson) -> None:
        self.lesson = lesson
        self.warnings: list[Text] = []
        found = defaultdict(list)
        self._gone: set[str] = set()  # whose latest run was withdrawn before this server began
        # A token's first task has the shortest name, and there are ten tasks at most.
        for token_file in sorted(lesson.home.glob("pupil-*.json"), key=lambda p: (len(p.name), p)):
            key = token_file.stem.split("-")[1]
            try:
                run = PupilRun.load(lesson, token_file)
                found[key].append(run)
                self._gone.discard(key)
            except Withdrawn:
                self._gone.add(key)
            except (StrooplabError, OSError) as error:
                self.warnings.append(message("classroom.pupil_left_out", cause=cause_of(error)))
        # All of these are by the hash of the token.
        self._pupils = {
            key: Pupil(tuple(sorted(runs, key=lambda run: run.task))) for key, runs in found.items()
        }
        self._places = {
            key: (pupil.latest.recording.who.participant, pupil.number)
            for key, pupil in self._pupils.items()
        }
        self._allotments: dict[int, dict[str, Allotment | None]] = defaultdict(dict)  # by task
        for key, runs in found.items():
            for run in runs:
                self._allotments[run.task][key] = run.recording.plan.allotment
        self.homework = Homework(lesson)
        self.follow_store()
        self._other_names = {each.participant for each in lesson.store.sessions()}
        self._starting: dict[str, threading.Lock] = {}
        self._placing = threading.Lock()
        self._animals = base_context(lesson.study.protocol).say("classroom.animals").split()

    @property
    def pupils(self) -> list[Pupil]:
        """The pupils who have not been withdrawn, in the order in which they joined."""
        return [pupil for pupil in self._in_order() if pupil.kept]

    @property
    def runs(self) -> list[PupilRun]:
        return [run for run in self.every_run if not run.withdrawn]

    @property
    def every_run(self) -> list[PupilRun]:
        return [run for pupil in self._in_order() for run in pupil.runs]

    @property
    def has_room(self) -> bool:
        return not self.lesson.state.closed and len(self._places) < MOST_PUPILS

    def follow_store(self) -> None:
        """Find homework that has come or gone, and runs that were set aside or withdrawn."""
        store = self.lesson.store
        register = store.register()
        for run in self.every_run:
            run.follow(register)
        with self.homework.changing:
            sessions = store.sessions()
            self.homework.take(sessions)
        self._regrouped = {s.path.name: s for s in sessions if s.record.group != s.recorded.group}

    def group_of(self, run: PupilRun) -> str:
        moved = self._regrouped.get(run.path.name)
        return moved.record.group if moved else run.recording.plan.group

    def variants_of(self, run: PupilRun) -> tuple[str, ...]:
        """A run that was moved to another group counts for that group's task."""
        moved = self._regrouped.get(run.path.name)
        return tuple(moved.renamed.get(n, n) for n in run.variants) if moved else run.variants

    def find(self, token: str) -> Pupil | None:
        """Raises Withdrawn, so that a phone which is still open cannot join under a new name."""
        if _hashed(token) in self._gone:
            raise Withdrawn
        return self._pupils.get(_hashed(token))

    def has_next_task(self, pupil: Pupil) -> bool:
        """Whoever is still busy finishes first, and then joins the class's current task."""
        return pupil.latest.finished and pupil.latest.task < len(self.lesson.studies) - 1

    def join(self, token: str, joining: Joining) -> Pupil:
        """The pupil, with a run of the class's current task if they are new or ready for it.

        A page asks again when a reply gets lost, and then gets the same.
        """
        key = _hashed(token)
        with self._starting.setdefault(key, threading.Lock()):
            pupil = self._pupils.get(key)
            if pupil and not self.has_next_task(pupil):
                return pupil
            earlier = pupil.runs if pupil else ()
            pupil = Pupil((*earlier, self._start_run(key, earlier, joining)))
            with self._placing:
                # The dictionary is replaced, not changed, since another thread may be reading it.
                self._pupils = {**self._pupils, key: pupil}
            return pupil

    def close(self) -> None:
        for run in self.every_run:
            run.recording.file.close()

    def _in_order(self) -> list[Pupil]:
        return sorted(self._pupils.values(), key=lambda pupil: pupil.number)

    def _start_run(self, key: str, earlier: tuple[PupilRun, ...], joining: Joining) -> PupilRun:
        lesson, task = self.lesson, len(self.lesson.studies) - 1
        with self._placing:
            name, number = self._place(key)
            allotment = self._allotment(key, task)
        plan = make_plan(
            lesson.studies[task], lesson.seed_of(task), number, allotment, in_haste=True
        )
        who = Identity(name, now(), BROWSER)
        keys = {
            "class": lesson.home.name,
            "device": joining.device.model_dump(),
            "minimum_trials": _half_of_the_trials(plan),
            **({"consented": who.session} if lesson.study.protocol.consent else {}),
            **_already_given(plan, earlier),
        }
        recording = start_planned(plan, who, lesson.folder, keys)
        run = PupilRun(lesson, token_file_of(lesson, key, task), recording)
        try:
            run.save_token_file()
        except OSError:
            recording.file.discard()
            raise
        return run

    def _place(self, key: str) -> tuple[str, int]:
        """The pupil's code name and number."""
        if key not in self._places:
            if not self.has_room:
                raise NoRoom
            last = max((number for _, number in self._places.values()), default=0)
            self._places[key] = self._code_name(), last + 1
        return self._places[key]

    def _allotment(self, key: str, task: int) -> Allotment | None:
        """A pupil stays in their group through all tasks that have the same groups."""
        studies, taken = self.lesson.studies, self._allotments[task]
        if key not in taken:
            protocol = studies[task].protocol
            alike = [i for i in range(task) if studies[i].protocol.groups == protocol.groups]
            group = next((own.group for i in alike if (own := self._allotments[i].get(key))), None)
            taken[key] = allot(protocol, self._counting(task), Random(), group)
        return taken[key]

    def _counting(self, task: int) -> list[Allotment]:
        """The place of a pupil who was dropped or withdrawn is free again."""
        free = {
            key
            for key, pupil in self._pupils.items()
            if any(run.task == task and (run.dropped or run.withdrawn) for run in pupil.runs)
        }
        return [own for key, own in self._allotments[task].items() if own and key not in free]

    def _code_name(self) -> str:
        """An animal that few in the class have, and digits that keep classes apart when pooled."""
        taken = {name for name, _ in self._places.values()}
        used = Counter(name.rpartition("-")[0] for name in taken)
        fewest = min(used[animal] for animal in self._animals)
        animal = secrets.choice([each for each in self._animals if used[each] == fewest])
        while (name := f"{animal}-{1000 + secrets.randbelow(9000)}") in taken | self._other_names:
            pass
        return name


def _half_of_the_trials(plan: Plan) -> dict[str, int]:
    trials = Counter[str]()
    for task in plan.tasks:
        trials[task.variant.name] += 1 if task.design.time_limit_s else task.design.trials
    return {variant: (count + 1) // 2 for variant, count in trials.items()}


def _already_given(plan: Plan, earlier: tuple[PupilRun, ...]) -> dict[str, Any]:
    """Nobody is asked twice for consent, the same answers or a colour check."""
    given: dict[str, Any] = {}
    protocol = plan.study.protocol
    for run in earlier:
        record, asked = run.recording.file.record, run.recording.plan.study.protocol
        holds = {
            "consented": True,
            "answers": asked.questions == protocol.questions,
            "colour_check": protocol.colour_check,
        }
        given |= record.model_dump(include={n for n in holds if holds[n]}, exclude_none=True)
    if "answers" in given:  # a questionnaire belongs to its task, and is asked again
        given["answers"] = {q.name: given["answers"].get(q.name, "") for q in protocol.questions}
    return given


def _hashed(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()[:32]

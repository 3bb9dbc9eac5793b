"""One participant's way through a study: the order of tasks, the key mapping and every trial."""

import itertools
import math
import secrets
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from random import Random

from strooplab.experiments.design.dealing.item_sequence import item_sequence
from strooplab.experiments.design.dealing.sequence import block_sizes, sequence
from strooplab.experiments.design.dealing.written_order import chunk_sequence
from strooplab.experiments.design.groups import Allotment
from strooplab.experiments.design.pacing import round_size
from strooplab.experiments.design.study import Study
from strooplab.experiments.design.task import Task
from strooplab.experiments.design.waits import waits
from strooplab.rules.base import Stimulus
from strooplab.store.record import TimedTry
from strooplab.store.row import EXPOSURE, GROUP, ORDER, SOA
from strooplab.store.settings.trial_settings import Design


@dataclass(frozen=True, slots=True)
class Trial:
    stimulus: Stimulus
    phase: str
    block: int
    number: int
    gap_ms: float  # before the fixation
    fixation_ms: float
    deadline_ms: float
    extra: tuple[tuple[str, str], ...] = ()  # its cell in each of the study's own columns
    interval_ms: float = 0  # to the next onset, where there is a schedule


@dataclass(frozen=True)
class Block:
    task: Task
    place: int  # of the task in this participant's order, from 0
    phase: str
    number: int  # within this task and phase, from 1
    start: int  # how many of the session's trials come before it
    trials: tuple[Trial, ...]  # against the clock, more than anyone answers, until it has stopped
    scored_from: int = 0  # the first of the session's trials that counts toward its points
    is_retaken: bool = False  # since a try against the clock was interrupted

    @property
    def seconds(self) -> float | None:
        return _seconds(self.task.design, self.phase)

    def points_after(self, correct: Sequence[bool | None]) -> int | None:
        """The score once the session has these answers, if the task has points."""
        points = self.task.design.points
        return points.total(correct[self.scored_from :]) if points else None


@dataclass(frozen=True)
class Plan:
    study: Study
    seed: int
    number: int = 1  # the participant's, which picks the order, the item set and the key mapping
    allotment: Allotment | None = None  # in a study with groups; its turn then picks those

    @property
    def group(self) -> str:
        return self.allotment.group if self.allotment else ""

    @property
    def _turn(self) -> int:
        return (self.allotment.turn if self.allotment else self.number) - 1

    @cached_property
    def _written(self) -> tuple[Task, ...]:
        return self.study.tasks_of(self.group)

    @property
    def cycle(self) -> int:
        """How many of this group's participants it takes to give each order each item set."""
        return len(self.orders) * math.lcm(*(len(task.item_sets) for task in self._written))

    @cached_property
    def orders(self) -> list[list[int]]:
        size = len(self._written)
        if "order" in self.study.protocol.counterbalance:
            return williams_square(size)
        return [list(range(size))]

    @cached_property
    def tasks(self) -> tuple[Task, ...]:
        return tuple(self._written[i] for i in self._order)

    @property
    def _order(self) -> list[int]:
        return self.orders[self._turn % len(self.orders)]

    @property
    def mapping(self) -> int:
        """By how many places the answers are rotated on the keys."""
        if "keys" not in self.study.protocol.counterbalance:
            return 0
        # Orders and mappings both advance with each participant. The extra step after each
        # joint cycle keeps a given order from always meeting the same mapping.
        counts = (len(task.game.colours) or 1 for task in self._written)
        return self._turn + self._turn // math.lcm(self.cycle, 4, *counts)

    def _item_turn(self, place: int) -> int:
        """Parts that share a table take its sets in turn, so that nobody meets an item twice."""
        earlier, own = self._written[: self._order[place]], self.tasks[place].design.items
        return self._turn // len(self.orders) + sum(task.design.items == own for task in earlier)

    def steps_before(self, place: int) -> list[int]:
        """The steps before the task at this place. They stay put when the tasks take turns."""
        own = [task.design.group in (None, self.group) for task in self.study.tasks]
        return [
            number
            for number, step in enumerate(self.study.protocol.steps)
            if step.group in (None, self.group) and sum(own[: step.after]) == place
        ]

    def item_set(self, place: int) -> str:
        sets = self.tasks[place].item_sets
        return sets[self._item_turn(place) % len(sets)]

    @cached_property
    def _order_name(self) -> str:
        """The parts in this order, each called by what tells it from the others."""
        traits = [
            {"variant": task.variant.name, **task.design.factors, **_times(task.design)}
            for task in self._written
        ]
        names = [
            " ".join(v for k, v in own.items() if any(other.get(k) != v for other in traits))
            for own in traits
        ]
        if len(set(names)) < len(names) or not all(name[:1].isalnum() for name in names):
            names = [f"part {number}" for number in range(1, len(names) + 1)]
        return " > ".join(names[i] for i in self._order)

    def _extra(self, task: Task, stimulus: Stimulus) -> tuple[tuple[str, str], ...]:
        if not (columns := self.study.extra_columns):
            return ()
        cells = {GROUP: self.group, ORDER: self._order_name, **_times(stimulus)}
        cells |= {**task.design.factors, **dict(stimulus.item.factors if stimulus.item else ())}
        return tuple((name, cells.get(name, "")) for name in columns)

    @cached_property
    def _dealt(self) -> dict[tuple[int, str, int], list[list[Trial]]]:
        return {}

    def blocks(self, place: int, phase: str, attempt: int = 1) -> list[list[Trial]]:
        """A task's test blocks, or its one practice block of that attempt.

        The trials' `block` and `number` are 0 here. `next_block` fills them in.
        """
        key = (place, phase, attempt)
        if key not in self._dealt:
            rng = Random(f"{self.seed}/{place}/{phase}/{attempt}")
            task = self.tasks[place]
            dealt = _stimuli(task, phase, self._item_turn(place), rng)
            if _seconds(task.design, phase):
                dealt = [[stimulus for own in dealt for stimulus in own]]
            self._dealt[key] = [
                _spaced(
                    [_trial(task, phase, each, self._extra(task, each), rng) for each in block],
                    task.design,
                    rng,
                )
                for block in dealt
            ]
        return self._dealt[key]

    def next_block(
        self, correct: Sequence[bool | None], tries: Sequence[TimedTry] = ()
    ) -> Block | None:
        """The block that holds the next trial, given whether each trial so far was right.

        The whole course follows from the seed, these answers and where the clock stopped each of
        the `tries`, so a session can be resumed.
        """
        start, stops = 0, iter(tries)
        blocks: Counter[tuple[str, str]] = Counter()
        trials: Counter[tuple[str, str]] = Counter()
        for place, task in enumerate(self.tasks):
            scored_from = start
            for phase, number, block, retaken in self._course(place, correct[start:], stops):
                key = (task.variant.name, phase)
                blocks[key] += bool(block)
                if phase == "practice" or number == 1:
                    scored_from = start
                if len(correct) < start + len(block):
                    numbered = tuple(
                        replace(trial, block=blocks[key], number=i)
                        for i, trial in enumerate(block, trials[key] + 1)
                    )
                    return Block(task, place, phase, number, start, numbered, scored_from, retaken)
                start += len(block)
                trials[key] += len(block)
        return None

    def _course(
        self, place: int, correct: Sequence[bool | None], stops: Iterator[TimedTry]
    ) -> Iterator[tuple[str, int, list[Trial], bool]]:
        """Each block's phase, its number, its trials, and whether it is taken again."""
        design, done, attempts = self.tasks[place].design, 0, itertools.count(1)
        for number in range(1, design.practice_rounds + 1 if design.practice else 0):
            for again, block in enumerate(self._tries(place, "practice", attempts, stops)):
                yield "practice", number, block, bool(again)
                answers, done = correct[done : done + len(block)], done + len(block)
            if not answers or sum(map(bool, answers)) / len(answers) >= design.practice_criterion:
                break
        if design.time_limit_s:
            for again, block in enumerate(self._tries(place, "test", itertools.count(1), stops)):
                yield "test", 1, block, bool(again)
        else:
            for number, block in enumerate(self.blocks(place, "test"), 1):
                yield "test", number, block, False

    def _tries(
        self, place: int, phase: str, attempts: Iterator[int], stops: Iterator[TimedTry]
    ) -> Iterator[list[Trial]]:
        """One block as far as its clock let it come, after any tries that were interrupted."""
        for attempt in attempts:
            stop = next(stops, None) if _seconds(self.tasks[place].design, phase) else None
            yield self.blocks(place, phase, attempt)[0][: stop.trials if stop else None]
            if not stop or stop.whole or stop.trials is None:
                return


def make_plan(
    study: Study,
    seed: int | None = None,
    number: int = 1,
    allotment: Allotment | None = None,
    *,
    in_haste: bool = False,
) -> Plan:
    """A plan with its sequences dealt, so that an impossible design fails before the start.

    Without an allotment, groups go by the number in turn. That is for previews, not for people.
    `in_haste`, a design that no seed can make impossible is dealt only as its blocks are asked for.
    """
    if seed is None:
        seed = study.protocol.seed
    allotment = allotment or _in_turn(study, number)
    plan = Plan(study, secrets.randbelow(10**9) if seed is None else seed, number, allotment)
    if not (in_haste and all(map(_is_easily_dealt, plan.tasks))):
        plan.next_block([True] * sum(t.design.trials + t.design.practice for t in plan.tasks))
    return plan


def _is_easily_dealt(task: Task) -> bool:
    """A game's own shares have each answer equally often, so long runs can always be broken up."""
    design = task.design
    return not task.rows and design.repeats == "matched" and design.shares == task.game.shares()


def cycle_length(study: Study) -> int:
    """How many participants it takes to give every group each order with each item set."""
    if not (groups := study.protocol.groups):
        return Plan(study, 0).cycle
    return len(groups) * math.lcm(*(Plan(study, 0, 1, Allotment(g, 1)).cycle for g in groups))


def balanced_after(study: Study) -> int:
    """The fewest participants who fill whole cycles, and give each answer each key equally."""
    turning = study.tasks if "keys" in study.protocol.counterbalance else ()
    groups = len(study.protocol.groups) or 1
    return math.lcm(cycle_length(study), *(groups * (len(t.game.colours) or 1) for t in turning))


def full_cycle(study: Study) -> Iterator[tuple[int, Allotment | None]]:
    """The numbers and allotments of those participants."""
    for number in range(1, cycle_length(study) + 1):
        yield number, _in_turn(study, number)


def _in_turn(study: Study, number: int) -> Allotment | None:
    if not (groups := study.protocol.groups):
        return None
    return Allotment(groups[(number - 1) % len(groups)], (number - 1) // len(groups) + 1)


def check_dealing(study: Study) -> None:
    """Deal each group's parts once, so that a design which cannot be dealt is refused."""
    for number in range(1, max(len(study.protocol.groups), 1) + 1):
        make_plan(study, number=number)


def _stimuli(task: Task, phase: str, item_turn: int, rng: Random) -> list[list[Stimulus]]:
    design, game = task.design, task.game
    sizes = block_sizes(design.trials, design.block_size) if phase == "test" else [design.practice]
    if _seconds(design, phase):  # in short rounds, so that it is balanced wherever the clock stops
        sizes = block_sizes(sum(sizes), round_size(design.shares, len(game.cells())))
    if chunks := task.chunks(phase, item_turn):
        as_written = design.order == "fixed" and (phase == "test" or task.practice_rows)
        return chunk_sequence(chunks, sizes, None if as_written else rng)
    if items := task.items(phase, item_turn):
        return item_sequence(game, items, sizes, design.repeats, rng)
    blocks = sequence(game, design.shares, sizes, design.repeats, rng)
    if not design.soa_ms and not design.exposure_ms:
        return blocks
    soa_ms, exposure_ms = design.soa_ms or 0, design.exposure_ms
    return [[replace(s, soa_ms=soa_ms, exposure_ms=exposure_ms) for s in own] for own in blocks]


def _trial(
    task: Task, phase: str, stimulus: Stimulus, extra: tuple[tuple[str, str], ...], rng: Random
) -> Trial:
    design = task.design
    return Trial(
        replace(stimulus, filler=rng.randrange(720_720)),  # divisible by 1 to 16
        phase,
        block=0,
        number=0,
        gap_ms=rng.uniform(*design.gap_ms) if isinstance(design.gap_ms, tuple) else 0,
        fixation_ms=rng.uniform(*design.fixation_ms),
        deadline_ms=design.deadline_ms if task.game.expected(stimulus) else design.nogo_ms,
        extra=extra,
    )


def _spaced(block: list[Trial], design: Design, rng: Random) -> list[Trial]:
    """The block with the waits that are spread over it as a whole. Practice has no schedule."""
    if not isinstance(design.gap_ms, tuple):
        gaps = waits(design.gap_ms, len(block), rng)
        block = [replace(trial, gap_ms=ms) for trial, ms in zip(block, gaps, strict=True)]
    if design.onset_interval_ms and block[0].phase == "test":
        intervals = waits(design.onset_interval_ms, len(block), rng)
        block = [replace(trial, interval_ms=ms) for trial, ms in zip(block, intervals, strict=True)]
    return block


def _seconds(design: Design, phase: str) -> float | None:
    return design.time_limit_s if phase == "test" else design.practice_s


def _times(timed: Stimulus | Design) -> dict[str, str]:
    exposure = f"{timed.exposure_ms:g}" if timed.exposure_ms else ""
    return {SOA: f"{timed.soa_ms or 0:g}", EXPOSURE: exposure}


def williams_square(count: int) -> list[list[int]]:
    """Orders in which each task takes each place, and follows each other task, equally often."""
    first = [(i + 1) // 2 if i % 2 else -(i // 2) % count for i in range(count)]
    rows = [[(task + turn) % count for task in first] for turn in range(count)]
    return rows + [row[::-1] for row in rows] if count % 2 and count > 1 else rows
